// Calls a light hook from both stages of a draw, so that the platform's compiler sees it when it is
// made. It is never drawn.

import super::hook::{host_light, host_light_count, host_surroundings};
import super::hook_types::LitPoint;

fn probe(place: vec3f) -> vec4f {
    let point = LitPoint(place, place, place, place.xy);
    let light = host_light(point, host_light_count(point));
    return vec4f(host_surroundings(point, light.toward, light.distance, light.color), 1.0);
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return probe(vec3f(f32(index)));
}

@fragment
fn color(@builtin(position) place: vec4f) -> @location(0) vec4f {
    return probe(place.xyz);
}
