// All the light that arrives at a point: from the sun, the lamps that reach it and the user's hook,
// with their shadows, and from the environment.
//
//     let receiver = Receiver(position, normal, 0.0);
//     for (var walk = first_light(receiver); walk.source != NO_SOURCE; walk = next_light(walk)) {
//         let light = light_at(walk.source, receiver);
//     }

import package::support::finite::{HUGE, are_moderate};
import package::support::vector::normalize_or_zero;
import package::view::lens::toward_eye;
import package::view::lighting::{MAX_LAMPS, sky_light};
import package::view::view::view;
import super::hook::{host_light, host_light_count, host_surroundings};
import super::hook_types::{Light, LitPoint};
import super::lamps::{SUN_DISTANCE, lamps_near, source_at};
@if(shadowed) import super::lamps::shadow_span_of;
@if(shadowed) import super::shadows::lit_share;

// Sources are numbered: the sun, the lamps, and then the hook's lights.
const FIRST_HOOK_SOURCE: u32 = 1u + MAX_LAMPS;
const NO_SOURCE: u32 = 0xffffffffu;
const MAX_HOOK_LIGHTS: u32 = 256u;

// A point of a surface; a point of a medium, whose normal is zero; or, with a radius, the point of
// a sphere around `position` that has this normal. Light is worked out at `position`.
struct Receiver {
    position: vec3f,
    normal: vec3f,
    radius: f32,
}

struct LightWalk {
    source: u32,
    // What is still to come.
    lamps: vec4u,
    hook_lights: u32,
}

// The receiver of the latest walk as the hook is told it, and the hook's count of lights there.
var<private> lit_point: LitPoint;
var<private> hook_light_count: u32;

// Starts at the sun. Call it before `environment` too.
fn first_light(receiver: Receiver) -> LightWalk {
    let position = receiver.position + receiver.radius * receiver.normal;
    let clip = view.lens.clip_from_local * vec4f(position, 1.0);
    let pixel = (0.5 + vec2f(0.5, -0.5) * clip.xy / max(clip.w, 1e-9)) * view.size;
    let to_eye = toward_eye(view.lens, position);
    lit_point = LitPoint(view.lens.pivot + position, receiver.normal, to_eye, pixel);
    hook_light_count = min(host_light_count(lit_point), MAX_HOOK_LIGHTS);
    return LightWalk(0u, lamps_near(receiver.position), hook_light_count);
}

fn next_light(walk: LightWalk) -> LightWalk {
    let has_any = walk.lamps != vec4u(0u);
    if !any(has_any) {
        let left = max(walk.hook_lights, 1u) - 1u;
        let source = select(NO_SOURCE, FIRST_HOOK_SOURCE + left, walk.hook_lights > 0u);
        return LightWalk(source, walk.lamps, left);
    }
    let word = select(select(select(3u, 2u, has_any.z), 1u, has_any.y), 0u, has_any.x);
    // WebGL2 has neither `firstTrailingBit`, nor `select` on vectors of integers.
    let in_word = walk.lamps * vec4u(vec4u(word) == vec4u(0u, 1u, 2u, 3u));
    let lowest = in_word & (~in_word + 1u);
    let bit = u32(round(log2(f32(dot(lowest, vec4u(1u))))));
    return LightWalk(1u + 32u * word + bit, walk.lamps ^ lowest, walk.hook_lights);
}

// A colour from the hook, which may return anything.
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

@if(!shadowed)
fn shadow_on(receiver: Receiver, source: u32, light: Light) -> f32 {
    return 1.0;
}

// The share of a source's light that its shadow map lets through.
@if(shadowed)
fn shadow_on(receiver: Receiver, source: u32, light: Light) -> f32 {
    let is_surface = receiver.radius == 0.0 && any(receiver.normal != vec3f(0.0));
    let facing = dot(receiver.normal, light.toward);
    if all(light.color == vec3f(0.0)) || (is_surface && facing <= 0.0) {
        return 0.0;
    }
    // A sphere lets light into itself, so it is looked up on the disc that touches its lit side.
    let on_disc = receiver.normal + (1.0 - facing) * light.toward;
    let position = receiver.position + receiver.radius * on_disc;
    let normal = select(light.toward, receiver.normal, is_surface);
    return lit_share(shadow_span_of(source), position, normal, light.toward);
}

fn light_at(source: u32, receiver: Receiver) -> Light {
    // The second test lets the compiler drop this where there is no hook.
    if source >= FIRST_HOOK_SOURCE && hook_light_count > 0u {
        return hook_light(source - FIRST_HOOK_SOURCE);
    }
    var light = source_at(source, receiver.position);
    light.color *= shadow_on(receiver, source, light);
    return light;
}

// The environment in a direction, blurred as a surface of this roughness reflects it.
fn environment(direction: vec3f, roughness: f32) -> vec3f {
    let base = sky_light(direction, roughness);
    let own = host_surroundings(lit_point, direction, roughness, base);
    // Likewise, without a hook the compiler sees that the bits are the same.
    let is_base = all(bitcast<vec3u>(own) == bitcast<vec3u>(base));
    return select(checked_color(own), base, is_base);
}
