// Draws each fleck as a patch of white specks, which is lit once.

import package::view::hazed::haze_at;
import package::view::light::arriving::{
    NO_SOURCE, Receiver, environment, first_light, light_at, next_light,
};
import package::view::outline::GONE;
import package::view::output::present;
import package::view::view::view;
import super::sprite::{cover_at, sprite_of};

struct FleckUniform {
    // In model space.
    up: vec3f,
    lift: f32,
    color: vec3f,
    haze_reach: f32,
}

var<uniform> style: FleckUniform;

// Light goes through foam, so it gets this share of a light that does not shine on its top.
const THROUGH_SHARE: f32 = 0.4;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) corner: vec2f,
    // With straight alpha.
    @location(1) @interpolate(flat, either) light: vec4f,
    @location(2) @interpolate(flat, either) pixels: f32,
    @location(3) @interpolate(flat, either) number: u32,
}

@vertex
fn vertex(
    @builtin(vertex_index) index: u32,
    @builtin(instance_index) number: u32,
    @location(0) fleck: vec4f,
    @location(1) travel_and_opacity: vec4f,
) -> Varyings {
    if fleck.w == 0.0 {
        return Varyings(GONE, vec2f(0.0), vec4f(0.0), 0.0, 0u);
    }
    let sprite = sprite_of(fleck, style.lift, index);
    let up = normalize((view.local_from_model * vec4f(style.up, 0.0)).xyz);
    let receiver = Receiver(sprite.outline.center, up, style.lift * view.model_scale);
    var walk = first_light(receiver);
    var arriving = environment(up, 1.0);
    for (; walk.source != NO_SOURCE; walk = next_light(walk)) {
        let light = light_at(walk.source, receiver);
        arriving += light.color * mix(THROUGH_SHARE, 1.0, saturate(dot(up, light.toward)));
    }
    let haze = haze_at(sprite.outline.center, sprite.outline.front, style.haze_reach);
    let seen = style.color * arriving * (1.0 - haze.a) + haze.rgb;
    let opacity = travel_and_opacity.w * sprite.faintness;
    let color = vec4f(seen, opacity);
    return Varyings(sprite.clip, sprite.corner, color, sprite.outline.pixels, number);
}

@fragment
fn color(in: Varyings) -> @location(0) vec4f {
    return present(in.light.rgb, cover_at(in.corner, in.light.a, in.pixels, in.number));
}
