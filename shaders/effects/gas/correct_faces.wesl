// Corrects each open face's prediction, as `trace.wesl` says, and gives back the early part of the
// pressure.

import package::support::cube::axis_step;
import super::face_trace::{component_at, component_range, face_center};
import super::faces::{faces_at, set_faces};
import super::grid::{GAS_TILE_SIDE, GAS_TILE_WIDTH, gas, limit_speed};
import super::slope::early_slope;
import super::surroundings::{open_faces, surroundings_of};
import super::trace::{flow_at, is_clear, land, way_from};

var departed: texture_3d<f32>;
var predicted: texture_3d<f32>;

// Draws the faces on the sides that the wind comes from to its velocity, by at most its own speed.
// Otherwise the pressure before a house would turn the flow back out through them.
fn blown_in(site: vec3i, velocity: vec3f) -> vec3f {
    let inward = vec3f(site == vec3i(0)) - vec3f(site == gas.size);
    let most = max(inward * gas.wind, vec3f(0.0));
    return velocity + clamp(gas.wind - velocity, -most, most);
}

@compute @workgroup_size(GAS_TILE_WIDTH, GAS_TILE_SIDE, GAS_TILE_SIDE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let site = vec3i(thread);
    if any(site > gas.size) {
        return;
    }
    let around = surroundings_of(site);
    let own = textureLoad(departed, site, 0).xyz;
    var velocity = textureLoad(predicted, site, 0).xyz;
    @unroll for (var axis = 0u; axis < 3u; axis++) {
        let start = face_center(site, axis);
        let here = flow_at(start);
        let upstream = land(start, around, way_from(start, here, -1.0));
        let downstream = land(start, around, way_from(start, here, 1.0));
        if is_clear(upstream) && is_clear(downstream) {
            let error = component_at(predicted, downstream.place, axis) - own;
            let range = component_range(departed, upstream.place, axis);
            let corrected = clamp(velocity - 0.5 * error, range.xxx, range.yyy);
            velocity = select(velocity, corrected, axis_step(axis) == vec3i(1));
        }
    }
    let arrived = limit_speed(blown_in(site, velocity + early_slope(site)));
    set_faces(site, select(faces_at(site), arrived, open_faces(site, around)));
}
