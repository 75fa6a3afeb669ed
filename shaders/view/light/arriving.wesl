// All the light that arrives at a point: from the sun, the lamps that reach it and the user's hook,
// with their shadows, and from the environment.
//
//     let receiver = Receiver(position, normal, 0.0);
//     for (var walk = first_light(receiver); walk.source != NO_SOURCE; walk = next_light(walk)) {
//         let light = light_at(walk.source, receiver);
//     }

import package::view::lighting::{MAX_LAMPS, sky_light};
@if(hooked) import super::from_hook::{hook_light, hook_lights_at, hook_surroundings};
import super::hook_types::Light;
import super::lamps::{lamps_near, source_at};
@if(shadowed) import super::lamps::shadow_span_of;
@if(shadowed) import super::shadows::lit_share;

// Sources are numbered: the sun, the lamps, and then the hook's lights.
const FIRST_HOOK_SOURCE: u32 = 1u + MAX_LAMPS;
const NO_SOURCE: u32 = 0xffffffffu;
const FIRST_SOURCE_OF_WORD: vec4u = vec4u(1u, 33u, 65u, 97u);

const F32_FRACTION_BITS: u32 = 23u;
const F32_EXPONENT_BIAS: u32 = 127u;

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

// Starts at the sun. Call it before `environment` too, which the hook answers for the same
// receiver.
@if(!hooked)
fn first_light(receiver: Receiver) -> LightWalk {
    return LightWalk(0u, lamps_near(receiver.position), 0u);
}

@if(hooked)
fn first_light(receiver: Receiver) -> LightWalk {
    let point = receiver.position + receiver.radius * receiver.normal;
    return LightWalk(0u, lamps_near(receiver.position), hook_lights_at(point, receiver.normal));
}

fn next_light(walk: LightWalk) -> LightWalk {
    // WebGL2 has no `firstTrailingBit`, but a power of two as a float has its bit's number in its
    // exponent. For a word without lamps, the subtraction wraps to beyond every source.
    let lowest = walk.lamps & (~walk.lamps + 1u);
    let exponents = bitcast<vec4u>(vec4f(lowest)) >> vec4u(F32_FRACTION_BITS);
    let sources = FIRST_SOURCE_OF_WORD + exponents - F32_EXPONENT_BIAS;
    let lamp = min(min(sources.x, sources.y), min(sources.z, sources.w));
    let lamps = walk.lamps ^ (lowest * vec4u(sources == vec4u(lamp)));

    let is_lamp = lamp < FIRST_HOOK_SOURCE;
    let is_hooks = !is_lamp && walk.hook_lights > 0u;
    let hook_lights = walk.hook_lights - u32(is_hooks);
    let other = select(NO_SOURCE, FIRST_HOOK_SOURCE + hook_lights, is_hooks);
    return LightWalk(select(other, lamp, is_lamp), lamps, hook_lights);
}

@if(!shadowed)
fn shadow_on(receiver: Receiver, source: u32, light: Light) -> f32 {
    return 1.0;
}

// The share of a source's light that its shadow map lets through.
@if(shadowed)
fn shadow_on(receiver: Receiver, source: u32, light: Light) -> f32 {
    let is_medium = receiver.radius == 0.0 && all(receiver.normal == vec3f(0.0));
    let is_surface = receiver.radius == 0.0 && !is_medium;
    let facing = dot(receiver.normal, light.toward);
    if all(light.color == vec3f(0.0)) || (is_surface && facing <= 0.0) {
        return 0.0;
    }
    // A sphere lets light into itself, so it is looked up on the disc that touches its lit side.
    let on_disc = receiver.normal + (1.0 - facing) * light.toward;
    let position = receiver.position + receiver.radius * on_disc;
    let normal = select(light.toward, receiver.normal, is_surface);
    return lit_share(shadow_span_of(source), position, normal, light.toward, is_medium);
}

fn own_light_at(source: u32, receiver: Receiver) -> Light {
    var light = source_at(source, receiver.position);
    light.color *= shadow_on(receiver, source, light);
    return light;
}

@if(!hooked)
fn light_at(source: u32, receiver: Receiver) -> Light {
    return own_light_at(source, receiver);
}

@if(hooked)
fn light_at(source: u32, receiver: Receiver) -> Light {
    if source >= FIRST_HOOK_SOURCE {
        return hook_light(source - FIRST_HOOK_SOURCE);
    }
    return own_light_at(source, receiver);
}

// The environment in a direction, blurred as a surface of this roughness reflects it.
@if(!hooked)
fn environment(direction: vec3f, roughness: f32) -> vec3f {
    return sky_light(direction, roughness);
}

@if(hooked)
fn environment(direction: vec3f, roughness: f32) -> vec3f {
    return hook_surroundings(direction, roughness, sky_light(direction, roughness));
}
