// Hands a level's residual to the next coarser one as its sources. A thread adds up the cells that
// belong to one coarse cell: those of its block, and any lodgers from the six around it.

import package::support::cube::{cube_corner, side_step};
import super::level::{block_counts, is_block, is_cell, nearest_index};
import super::parents::{LODGER, OWN_BLOCK, parent_code};
import super::stencil::{index_in, outlets, sides_of};

const GROUP_WIDTH: u32 = 16u;
const GROUP_HEIGHT: u32 = 4u;
// Eight fine cells make a coarse one, whose faces are four times as large and twice as far apart.
const COARSE_SHARE: f32 = 0.5;

var<storage, read> stencils: array<u32>;
var<storage, read> sources: array<f32>;
var<storage, read> pressure: array<f32>;
var<storage, read> parents: array<u32>;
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
    if !is_block(block) {
        return;
    }
    var sum = 0.0;
    let own_codes = parents[index_in(block_counts(), block)];
    for (var child = 0u; child < 8u; child++) {
        let code = parent_code(own_codes, child);
        let is_own = code == 0u || code == LODGER + OWN_BLOCK;
        sum += f32(is_own) * residual_at(2 * block + cube_corner(child));
    }
    for (var side = 0u; side < 6u; side++) {
        // Its lodgers name the side on which this block is to them.
        let other = block - side_step(side);
        let nearest = clamp(other, vec3i(0), block_counts() - 1);
        let codes = parents[index_in(block_counts(), nearest)] * u32(is_block(other));
        for (var child = 0u; child < 8u && codes != 0u; child++) {
            if parent_code(codes, child) == LODGER + side {
                sum += residual_at(2 * other + cube_corner(child));
            }
        }
    }
    coarse_sources_out[index_in(block_counts(), block)] = COARSE_SHARE * sum;
}
