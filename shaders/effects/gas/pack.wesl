// Copies the voxels into a buffer, for a saved state.

import package::support::halves::packed_halves;
import super::grid::{GAS_TILE_SIDE, GAS_TILE_WIDTH, voxel_counts};

var voxels: texture_3d<f32>;
var<storage, read_write> packed_out: array<vec2u>;

@compute @workgroup_size(GAS_TILE_WIDTH, GAS_TILE_SIDE, GAS_TILE_SIDE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let counts = vec3u(voxel_counts());
    if all(thread < counts) {
        let index = thread.x + counts.x * (thread.y + counts.y * thread.z);
        packed_out[index] = packed_halves(textureLoad(voxels, thread, 0));
    }
}
