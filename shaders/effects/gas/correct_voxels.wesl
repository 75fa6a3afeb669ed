// Corrects each voxel's prediction, as `trace.wesl` says.

import super::grid::{GAS_TILE_SIDE, GAS_TILE_WIDTH, gas, voxel_center, voxel_counts};
import super::rounding::store_rounded;
import super::status::status;
import super::surroundings::surroundings_of;
import super::trace::{flow_at, is_clear, land, scratch_at, scratch_range, way_from};
import super::voxel_trace::wisps_at;

var departed: texture_3d<f32>;
var predicted: texture_3d<f32>;

fn corrected(voxel: vec3i, prediction: vec4f) -> vec4f {
    let start = voxel_center(voxel);
    let around = surroundings_of(vec3i(start));
    let here = flow_at(start);
    let wisps = wisps_at(start, here);
    let upstream = land(start, around, way_from(start, here, -1.0) - wisps);
    let downstream = land(start, around, way_from(start, here, 1.0) + wisps);
    if !is_clear(upstream) || !is_clear(downstream) {
        return prediction;
    }
    let scale = f32(gas.scale);
    let returned = scratch_at(predicted, downstream.place * scale, voxel_counts());
    let error = returned - textureLoad(departed, voxel, 0);
    let range = scratch_range(departed, upstream.place * scale, voxel_counts());
    return clamp(prediction - 0.5 * error, range[0], range[1]);
}

@compute @workgroup_size(GAS_TILE_WIDTH, GAS_TILE_SIDE, GAS_TILE_SIDE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let voxel = vec3i(thread);
    if any(voxel >= voxel_counts()) {
        return;
    }
    var held = textureLoad(predicted, voxel, 0);
    // Most voxels come from clear air, and stay clear.
    if any(held != vec4f(0.0)) {
        held = corrected(voxel, held);
        if status.is_occupied == 0u {
            status.is_occupied = 1u;
        }
    }
    store_rounded(voxel, held);
}
