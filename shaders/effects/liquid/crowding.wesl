// Each thread finds how much one cell is too full or too empty.
//
// A velocity without divergence does not keep particles evenly spread, and over time the liquid
// would lose or gain volume. So a second pressure moves them without speeding them up, as in
// Kugelstadt, Longva, Thuerey and Bender, "Implicit density projection" (2019).

import package::gpu::workgroups::WORKGROUP;
import package::pressure::volume::stencil::index_in;
import super::fullness::{SURFACE_LEVEL, level_beside, level_of};
import super::grid::{block_step, is_cell, site_of};
@publish import super::substep::params;

var<storage, read> stencils: array<u32>;
var<storage, read> rooms: array<f32>;
var<storage, read_write> sources_out: array<f32>;
var<storage, read_write> spreading_out: array<f32>;

// The share of the error that one substep mends, and the most error that it looks at.
const MENDING_RATE: f32 = 0.5;
const MAX_ERROR: f32 = 0.5;

// Near the air a cell is rightly less than full.
fn is_near_air(cell: vec3i) -> bool {
    var least = 1.0;
    for (var neighbor = 0u; neighbor < 27u; neighbor++) {
        least = min(least, level_beside(cell, block_step(neighbor)));
    }
    return least <= SURFACE_LEVEL;
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let cell = site_of(thread.x);
    if thread.x >= params.grid.site_count || !is_cell(cell) {
        return;
    }
    let index = index_in(params.grid.size, cell);
    var excess = 0.0;
    if stencils[index] != 0u {
        excess = clamp(level_of(cell) - 1.0, -MAX_ERROR, MAX_ERROR) * rooms[thread.x];
        if excess < 0.0 && is_near_air(cell) {
            excess = 0.0;
        }
    }
    sources_out[index] = MENDING_RATE * excess;
    spreading_out[index] = 0.0;
}
