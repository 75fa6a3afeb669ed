// The baked field: samples of the level, in a brick for each cell that the surface crosses.
//
// A sample holds the gradient too. Interpolating `level + gradient . (point - sample) / 2` is exact
// for a quadratic, and it is linear in what the samples hold, so the sampler does it all. A drop
// that is two voxels wide then keeps its size as it moves, where plain levels would let it flicker.

import package::spatial::grid::levels::MARK_AXIS_PRIMES;

// How many voxels lie along a cell's side, and how many samples: bricks repeat their faces.
const BRICK_VOXELS: u32 = 4u;
const BRICK_SIDE: u32 = 5u;
// The atlas has a brick's layers side by side, since OpenGL cannot store to a 3D texture. A row of
// it has this many bricks, which nearly fill 2,048 texels.
const ATLAS_ROW_BRICKS: u32 = 81u;
// A cell gets a brick if a sample is within this many voxels of the surface, which may bulge
// between samples. Tuned.
const BAKED_MARGIN: f32 = 0.9;

// What a cell holds. Only the exact sum can tell what is in an unbaked one.
const OUTSIDE_CELL: u32 = 0u;
const INSIDE_CELL: u32 = 1u;
const UNBAKED_CELL: u32 = 2u;
// From here on, a content is this plus the number of a brick.
const FIRST_BRICK: u32 = 3u;

struct BakedCell {
    // Tells the cell from those that wrap onto the same place of the table.
    key: u32,
    content: u32,
}

struct BakeParams {
    candidate_capacity: u32,
    brick_capacity: u32,
    ticket: u32,
}

fn key_of(cell: vec3i) -> u32 {
    return dot(bitcast<vec3u>(cell), MARK_AXIS_PRIMES);
}

// The atlas's texel for a brick's first sample.
fn brick_corner(brick: u32) -> vec2u {
    let place = vec2u(brick % ATLAS_ROW_BRICKS, brick / ATLAS_ROW_BRICKS);
    return place * vec2u(BRICK_SIDE * BRICK_SIDE, BRICK_SIDE);
}
