// Hands a level's residual to the next coarser one as its sources, with a thread for each block.

import super::level::{block_counts, is_block, is_cell, nearest_index};
import super::restriction::coarse_source;
import super::stencil::{index_in, outlets, sides_of};

const GROUP_WIDTH: u32 = 16u;
const GROUP_HEIGHT: u32 = 4u;

var<storage, read> stencils: array<u32>;
var<storage, read> sources: array<f32>;
var<storage, read> pressure: array<f32>;
var<storage, read_write> coarse_sources_out: array<f32>;

fn pressures_beside(cell: vec3i, step: i32) -> vec3f {
    return vec3f(
        pressure[nearest_index(cell + vec3i(step, 0, 0))],
        pressure[nearest_index(cell + vec3i(0, step, 0))],
        pressure[nearest_index(cell + vec3i(0, 0, step))],
    );
}

fn residual_at(cell: vec3i) -> f32 {
    let index = nearest_index(cell);
    let own = pressure[index];
    let sides = sides_of(stencils[index]);
    let outflow = dot(sides[0], own - pressures_beside(cell, -1))
        + dot(sides[1], own - pressures_beside(cell, 1))
        + outlets(vec4u(stencils[index])).x * own;
    return select(0.0, sources[index] - outflow, is_cell(cell) && stencils[index] != 0u);
}

@compute @workgroup_size(GROUP_WIDTH, GROUP_HEIGHT)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let block = vec3i(thread);
    if is_block(block) {
        coarse_sources_out[index_in(block_counts(), block)] = coarse_source(block);
    }
}
