// Gives each voxel what is upstream; see `trace.wesl`. Open sides bring clear air.

import super::grid::{GAS_TILE_SIDE, GAS_TILE_WIDTH, gas, voxel_center, voxel_counts};
import super::near_walls::reachable_blend;
import super::rounding::store_rounded;
import super::surroundings::{NO_WALLS, surroundings_of};
import super::trace::{flow_at, land, scratch_at, way_from};
import super::voxel_trace::wisps_at;

var departed: texture_3d<f32>;

@compute @workgroup_size(GAS_TILE_WIDTH, GAS_TILE_SIDE, GAS_TILE_SIDE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let voxel = vec3i(thread);
    if any(voxel >= voxel_counts()) {
        return;
    }
    let start = voxel_center(voxel);
    let here = flow_at(start);
    let way = way_from(start, here, -1.0) - wisps_at(start, here);
    let landing = land(start, surroundings_of(vec3i(start)), way);
    var found = scratch_at(departed, landing.place * f32(gas.scale), voxel_counts());
    if landing.around != NO_WALLS {
        found = reachable_blend(departed, landing.place, landing.around);
    }
    store_rounded(voxel, found * saturate(1.0 - landing.beyond * f32(gas.scale)));
}
