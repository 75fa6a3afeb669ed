// Asking the user's light hook, which may return anything.

import package::support::finite::{HUGE, are_moderate};
import package::support::vector::normalize_or_zero;
import package::view::lens::toward_eye;
import package::view::view::view;
import super::hook::{host_light, host_light_count, host_surroundings};
import super::hook_types::{Light, LitPoint};
import super::lamps::SUN_DISTANCE;

const MAX_HOOK_LIGHTS: u32 = 256u;

// What it is asked about.
var<private> lit_point: LitPoint;

// Turns to a point in local space, and returns how many lights the hook has there.
fn hook_lights_at(position: vec3f, normal: vec3f) -> u32 {
    let clip = view.lens.clip_from_local * vec4f(position, 1.0);
    let pixel = (0.5 + vec2f(0.5, -0.5) * clip.xy / max(clip.w, 1e-9)) * view.size;
    let to_eye = toward_eye(view.lens, position);
    lit_point = LitPoint(view.lens.pivot + position, normal, to_eye, pixel);
    return min(host_light_count(lit_point), MAX_HOOK_LIGHTS);
}

fn checked_color(color: vec3f) -> vec3f {
    let is_sound = are_moderate(bitcast<vec4u>(vec4f(color, 0.0)));
    return select(vec3f(0.0), max(color, vec3f(0.0)), is_sound);
}

fn hook_light(index: u32) -> Light {
    let light = host_light(lit_point, index);
    let has_direction = are_moderate(bitcast<vec4u>(vec4f(light.toward, 0.0)));
    let toward = normalize_or_zero(select(vec3f(0.0), light.toward, has_direction));
    let has_distance = light.distance > 0.0 && light.distance < HUGE;
    return Light(
        toward,
        checked_color(light.color) * dot(toward, toward),
        select(SUN_DISTANCE, light.distance, has_distance),
    );
}

fn hook_surroundings(direction: vec3f, roughness: f32, base: vec3f) -> vec3f {
    return checked_color(host_surroundings(lit_point, direction, roughness, base));
}
