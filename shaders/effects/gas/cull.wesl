// Going through only those shapes that come near a workgroup's tile.

import package::gpu::workgroups::WORKGROUP;
import package::solids::obstacle::{PackedObstacle, obstacles};
import package::solids::shape::{path_distance, shape_clearance};
import super::grid::{GAS_TILE, gas};

const MAX_SHAPES: u32 = 16384u;

// A bit for each.
var<workgroup> near_shapes: array<atomic<u32>, MAX_SHAPES / 32u>;

// Returns a lower bound on the distance from a place to all that a shape swept.
fn swept_clearance(swept: PackedObstacle, place: vec3f) -> f32 {
    let by_path = path_distance(swept.travel, place - swept.pivot) - swept.arm;
    return max(shape_clearance(swept.shape, place) - swept.path_length, by_path);
}

// Every lane must call it. A thread stands for a cube of side `thread_size`.
fn find_near_shapes(group: vec3u, lane: u32, thread_size: f32) {
    for (var word = lane; 32u * word < gas.item_count; word += WORKGROUP) {
        atomicStore(&near_shapes[word], 0u);
    }
    workgroupBarrier();
    let tile = vec3f(GAS_TILE) * thread_size;
    let middle = (vec3f(group) + 0.5) * tile;
    for (var index = lane; index < gas.item_count; index += WORKGROUP) {
        if swept_clearance(obstacles[index], middle) <= 0.5 * length(tile) {
            atomicOr(&near_shapes[index / 32u], 1u << (index % 32u));
        }
    }
    workgroupBarrier();
}

// Returns the first near shape from this one on, or at least the count if there is none.
fn next_near_shape(first: u32) -> u32 {
    var index = first;
    while index < gas.item_count {
        let later = atomicLoad(&near_shapes[index / 32u]) >> (index % 32u);
        if later != 0u {
            return index + firstTrailingBit(later);
        }
        index = (index | 31u) + 1u;
    }
    return index;
}
