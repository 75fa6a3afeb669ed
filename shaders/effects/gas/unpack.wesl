// Fills the voxels from a saved state, unless a word forbids it. Past its end they are empty.

import package::gpu::voxels::store_voxel;
import package::support::halves::unpacked_halves;
import super::grid::{GAS_TILE_SIDE, GAS_TILE_WIDTH, voxel_counts};

var<storage, read> is_forbidden: u32;
var<storage, read> packed_voxels: array<vec2u>;

@compute @workgroup_size(GAS_TILE_WIDTH, GAS_TILE_SIDE, GAS_TILE_SIDE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let counts = vec3u(voxel_counts());
    if is_forbidden == 0u && all(thread < counts) {
        let index = thread.x + counts.x * (thread.y + counts.y * thread.z);
        let given = arrayLength(&packed_voxels);
        let words = packed_voxels[min(index, given - 1u)] * u32(index < given);
        store_voxel(vec3i(thread), unpacked_halves(words));
    }
}
