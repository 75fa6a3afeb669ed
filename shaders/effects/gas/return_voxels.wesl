// Writes the shifted voxels back; see `shift.wesl`.

import package::gpu::voxels::store_voxel;
import super::grid::{GAS_TILE_SIDE, GAS_TILE_WIDTH, voxel_counts};
import super::shift::is_shift_due;

var shifted: texture_3d<f32>;

@compute @workgroup_size(GAS_TILE_WIDTH, GAS_TILE_SIDE, GAS_TILE_SIDE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let voxel = vec3i(thread);
    if is_shift_due() && all(voxel < voxel_counts()) {
        store_voxel(voxel, textureLoad(shifted, voxel, 0));
    }
}
