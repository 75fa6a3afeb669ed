// Gives each open face the velocity from upstream; see `trace.wesl`. Open sides bring the wind.

import package::support::cube::axis_step;
import super::face_trace::{component_at, face_center};
import super::grid::{GAS_TILE_SIDE, GAS_TILE_WIDTH, gas};
import super::rounding::store_rounded;
import super::surroundings::{open_faces, surroundings_of};
import super::trace::{flow_at, land, way_from};

var departed: texture_3d<f32>;

@compute @workgroup_size(GAS_TILE_WIDTH, GAS_TILE_SIDE, GAS_TILE_SIDE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let site = vec3i(thread);
    if any(site > gas.size) {
        return;
    }
    let around = surroundings_of(site);
    var velocity = vec3f(0.0);
    @unroll for (var axis = 0u; axis < 3u; axis++) {
        let start = face_center(site, axis);
        let landing = land(start, around, way_from(start, flow_at(start), -1.0));
        let found = vec3f(component_at(departed, landing.place, axis));
        velocity += vec3f(axis_step(axis)) * mix(found, gas.wind, saturate(landing.beyond));
    }
    let own = textureLoad(departed, site, 0).xyz;
    store_rounded(site, vec4f(select(own, velocity, open_faces(site, around)), 0.0));
}
