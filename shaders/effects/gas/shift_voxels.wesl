// Shifts the voxels; see `shift.wesl`. New parts are empty.

import package::gpu::voxels::store_voxel;
import super::grid::{GAS_TILE_SIDE, GAS_TILE_WIDTH, gas, voxel_counts};
import super::shift::{due_shift, is_shift_due};

var voxels: texture_3d<f32>;

@compute @workgroup_size(GAS_TILE_WIDTH, GAS_TILE_SIDE, GAS_TILE_SIDE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let voxel = vec3i(thread);
    if is_shift_due() && all(voxel < voxel_counts()) {
        let old = voxel + due_shift() * gas.scale;
        let nearest = clamp(old, vec3i(0), voxel_counts() - 1);
        store_voxel(voxel, textureLoad(voxels, nearest, 0) * f32(all(old == nearest)));
    }
}
