// One sweep of red-black Gauss-Seidel, in tiles. A thread holds a block's four red cells in one
// vector and its four black ones in another, and workgroup memory passes them to its neighbours.
//
// The lanes of both vectors are the rows (y, z) = (0, 0), (1, 0), (0, 1) and (1, 1). In the first
// and the last row the red cell has the lower X, and in the others the black one.

@publish import super::coarse_pressure::coarse_pressure_at;
import super::correction::block_correction;
import super::level::{FROM_CORRECTED, FROM_ZERO, OVER_RELAXATION, is_cell, level};
import super::stencil::{conductances, diagonals, index_in};
import super::tile::{
    TILE_DEPTH, TILE_HEIGHT, TILE_LANES, TILE_STRIDES, TILE_WIDTH, block_of, is_inside_halo,
};

const RED_IS_LOW: vec4<bool> = vec4(true, false, false, true);

// In pairs of cells along X.
var<storage, read> stencils: array<vec2u>;
var<storage, read> sources: array<vec2f>;
var<storage, read> pressure: array<vec2f>;
var<storage, read_write> pressure_out: array<vec2f>;

var<workgroup> reds: array<vec4f, TILE_LANES>;
var<workgroup> blacks: array<vec4f, TILE_LANES>;

struct Pair {
    stencils: vec2u,
    sources: vec2f,
    pressures: vec2f,
}

fn first_of_row(block: vec3i, row: u32) -> vec3i {
    return 2 * block + vec3i(0, i32(row % 2u), i32(row / 2u));
}

// Its loads are in no branch on the cell, so that those of all rows wait together.
fn load_row(block: vec3i, row: u32) -> Pair {
    let cell = first_of_row(block, row);
    let index = select(0, index_in(level.size, cell) >> 1u, is_cell(cell));
    var pair = Pair(stencils[index] * u32(is_cell(cell)), sources[index], vec2f(0.0));
    if level.start != FROM_ZERO {
        pair.pressures = pressure[index];
    }
    return pair;
}

fn store_row(block: vec3i, row: u32, pair: vec2f) {
    let cell = first_of_row(block, row);
    if is_cell(cell) {
        pressure_out[index_in(level.size, cell) / 2] = pair;
    }
}

// The other colour's cells in this block, and in those before and after it along X, Y and Z.
struct Neighbors {
    own: vec4f,
    before: mat3x4f,
    after: mat3x4f,
}

// Returns new pressures for the cells of one colour. `is_low` tells which have the lower X.
fn relaxed(words: vec4u, source: vec4f, old: vec4f, is_low: vec4<bool>, near: Neighbors) -> vec4f {
    let own = near.own;
    let before = near.before;
    let after = near.after;
    let sum = source
        + conductances(words, 0u) * select(own, before[0], is_low)
        + conductances(words, 1u) * select(after[0], own, is_low)
        + conductances(words, 2u) * vec4f(before[1].y, own.x, before[1].w, own.z)
        + conductances(words, 3u) * vec4f(own.y, after[1].x, own.w, after[1].z)
        + conductances(words, 4u) * vec4f(before[2].zw, own.xy)
        + conductances(words, 5u) * vec4f(own.zw, after[2].xy);
    let solved = sum / max(diagonals(words), vec4f(1e-3));
    return select(old + OVER_RELAXATION * (solved - old), vec4f(0.0), words == vec4u(0u));
}

@compute @workgroup_size(TILE_WIDTH, TILE_HEIGHT, TILE_DEPTH)
fn main(
    @builtin(workgroup_id) group: vec3u,
    @builtin(local_invocation_id) local: vec3u,
    @builtin(local_invocation_index) lane: u32,
) {
    let block = block_of(group, local);
    var a = load_row(block, 0u);
    var b = load_row(block, 1u);
    var c = load_row(block, 2u);
    var d = load_row(block, 3u);
    if level.start == FROM_CORRECTED {
        let corrections = block_correction(block);
        a.pressures += corrections[0].xy;
        b.pressures += corrections[0].zw;
        c.pressures += corrections[1].xy;
        d.pressures += corrections[1].zw;
    }
    var black = vec4f(a.pressures.y, b.pressures.x, c.pressures.x, d.pressures.y);
    blacks[lane] = black;
    workgroupBarrier();

    // On the tile's rim these are wrong, which spoils only the halo's outer cells.
    let low = max(vec3u(lane), TILE_STRIDES) - TILE_STRIDES;
    let high = min(lane + TILE_STRIDES, vec3u(TILE_LANES - 1u));
    let red = relaxed(
        vec4u(a.stencils.x, b.stencils.y, c.stencils.y, d.stencils.x),
        vec4f(a.sources.x, b.sources.y, c.sources.y, d.sources.x),
        vec4f(a.pressures.x, b.pressures.y, c.pressures.y, d.pressures.x),
        RED_IS_LOW,
        Neighbors(
            black,
            mat3x4f(blacks[low.x], blacks[low.y], blacks[low.z]),
            mat3x4f(blacks[high.x], blacks[high.y], blacks[high.z]),
        ),
    );
    reds[lane] = red;
    workgroupBarrier();

    if !is_inside_halo(local) {
        return;
    }
    black = relaxed(
        vec4u(a.stencils.y, b.stencils.x, c.stencils.x, d.stencils.y),
        vec4f(a.sources.y, b.sources.x, c.sources.x, d.sources.y),
        black,
        !RED_IS_LOW,
        Neighbors(
            red,
            mat3x4f(reds[low.x], reds[low.y], reds[low.z]),
            mat3x4f(reds[high.x], reds[high.y], reds[high.z]),
        ),
    );
    store_row(block, 0u, vec2f(red.x, black.x));
    store_row(block, 1u, vec2f(black.y, red.y));
    store_row(block, 2u, vec2f(black.z, red.z));
    store_row(block, 3u, vec2f(red.w, black.w));
}
