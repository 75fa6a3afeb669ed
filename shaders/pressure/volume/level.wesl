// One level of the multigrid for a box of cells. Level 0 is the grid. Each next one has a cell for
// each block of 2x2x2, and the same form of equations, so the same kernels serve all.
//
// Fields run along X first, in rows that are padded to whole quads: four cells that load as one.

import super::stencil::index_in;

struct VolumeLevelParams {
    size: vec3i,
    quads_per_row: i32,
    // For conjugate gradients, as in a planar level.
    partials: u32,
    stage: u32,
    max_step: f32,
    // What a sweep starts from.
    start: u32,
    // Where the grid ends within the last blocks, their middles are nearer to the air beyond, and
    // conduct to it so many times as well.
    last_gains: vec3f,
}

// The last level is no larger than this each way, so that one workgroup can solve it.
const LAST_SIDE: u32 = 8u;
// The values of `level.start`: from no pressure, from `pressure`, or from that plus the coarser
// level's correction. Half a sweep is red, unless it is BLACK.
const FROM_ZERO: u32 = 0u;
const FROM_PRESSURE: u32 = 1u;
const FROM_CORRECTED: u32 = 2u;
const BLACK: u32 = 3u;
// Going this much past each cell's own solution smooths best in three dimensions (Yavneh, 1996).
const OVER_RELAXATION: f32 = 1.15;

var<uniform> level: VolumeLevelParams;

fn is_cell(cell: vec3i) -> bool {
    return all((cell >= vec3i(0)) & (cell < level.size));
}

// Beyond the level, the nearest cell stands in. No equation gives it any weight.
fn nearest_index(cell: vec3i) -> i32 {
    return index_in(level.size, clamp(cell, vec3i(0), level.size - 1));
}

fn block_counts() -> vec3i {
    return (level.size + 1) / 2;
}

fn is_block(block: vec3i) -> bool {
    return all((block >= vec3i(0)) & (block < block_counts()));
}
