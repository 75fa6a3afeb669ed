// Finds the obstacle that covers each cell: one more than its index, or zero. It covers every
// centre that it passed during the step, so however fast it is, no gas gets from one side of it to
// the other.

import package::pressure::volume::stencil::index_in;
import package::solids::column::Column;
import package::solids::obstacle::{obstacles, was_swept};
import super::cull::{find_near_shapes, next_near_shape, swept_clearance};
import super::grid::{GAS_TILE_SIDE, GAS_TILE_WIDTH, gas};

var<storage, read_write> owners_out: array<u32>;

@compute @workgroup_size(GAS_TILE_WIDTH, GAS_TILE_SIDE, GAS_TILE_SIDE)
fn main(
    @builtin(global_invocation_id) thread: vec3u,
    @builtin(workgroup_id) group: vec3u,
    @builtin(local_invocation_index) lane: u32,
) {
    find_near_shapes(group, lane, 1.0);
    if any(vec3i(thread) >= gas.size) {
        return;
    }
    let center = Column(vec3f(thread) + 0.5, vec3f(0.0), 0.0);
    var owner = 0u;
    for (var at = next_near_shape(0u); at < gas.item_count; at = next_near_shape(at + 1u)) {
        let obstacle = obstacles[at];
        let is_near = swept_clearance(obstacle, center.foot) <= 0.0;
        if is_near && was_swept(obstacle, center, 1.0, gas.path_samples) {
            owner = at + 1u;
            // One that stands still wins, so that a figure that walks into a wall moves nothing
            // behind it.
            if obstacle.is_moving == 0u {
                break;
            }
        }
    }
    owners_out[index_in(gas.size, vec3i(thread))] = owner;
}
