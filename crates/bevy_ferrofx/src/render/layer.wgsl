// Takes the effects' layers into Bevy's picture. `layer.rs` says why.

#import bevy_core_pipeline::tonemapping::{screen_space_dither, tone_mapping}
#import bevy_render::{maths::powsafe, view::View}

@group(0) @binding(0) var<uniform> view: View;
#ifdef MULTISAMPLED_SOURCE
@group(0) @binding(1) var source: texture_multisampled_2d<f32>;
#else
@group(0) @binding(1) var source: texture_2d<f32>;
#endif
// The opaque layer's depth, or the light behind the clear one.
@group(0) @binding(2) var second: texture_2d<f32>;

// Every curve flattens toward white, so the light behind a bright pixel is only known to be much.
const BRIGHTEST: f32 = 8.0;
const GUESSES: u32 = 6u;
// A full correction overshoots where a curve is steep, as ACES is in the dark.
const CORRECTION_SHARE: f32 = 0.8;
const DARKEST: f32 = 1e-4;

fn mapped(light: vec3f) -> vec3f {
#ifdef CURVE
    return saturate(tone_mapping(vec4f(light, 1.0), view.color_grading).rgb);
#else
    return light;
#endif
}

// Undoes Reinhard's curve, which is near enough to the others to guide the search.
fn rough_light(color: vec3f) -> vec3f {
    return (color + DARKEST) / (1.0 + 1.0 / BRIGHTEST - color);
}

// The light that Bevy's materials must have had, to give the picture that they did. Most of its
// curves have no inverse in closed form, so a guess is scaled until it maps to the right colour.
@fragment
fn recover(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let wanted = rough_light(saturate(textureLoad(source, vec2u(pixel.xy), 0).rgb));
    var light = wanted;
    for (var guess = 0u; guess < GUESSES; guess++) {
        let shortfall = clamp(wanted / rough_light(mapped(light)), vec3f(0.25), vec3f(4.0));
        light = min(light * pow(shortfall, vec3f(CORRECTION_SHARE)), vec3f(BRIGHTEST));
    }
    return vec4f(light, 1.0);
}

fn dithered(color: vec3f, pixel: vec2f) -> vec3f {
#ifdef DEBAND_DITHER
    return powsafe(powsafe(color, 1.0 / 2.2) + screen_space_dither(pixel), 2.2);
#else
    return color;
#endif
}

struct Covered {
    @location(0) color: vec4f,
    @builtin(frag_depth) depth: f32,
    @builtin(sample_mask) samples: u32,
}

// Gives opaque surfaces as many of a pixel's samples as they cover of it.
@fragment
fn cover(@builtin(position) pixel: vec4f) -> Covered {
    let layer = textureLoad(source, vec2u(pixel.xy), 0);
    let count = u32(round(saturate(layer.a) * f32(#{SAMPLES})));
    if count == 0u {
        discard;
    }
    let color = dithered(mapped(layer.rgb / max(layer.a, DARKEST)), pixel.xy);
    let depth = textureLoad(second, vec2u(pixel.xy), 0).r;
    return Covered(vec4f(color, 1.0), depth, (1u << count) - 1u);
}

// Blends the clear effects' linear, premultiplied layer into Bevy's tone mapped picture.
@fragment
fn blend(
    @builtin(position) pixel: vec4f,
#ifdef MULTISAMPLED_SOURCE
    @builtin(sample_index) sample: u32,
#endif
) -> @location(0) vec4f {
#ifdef MULTISAMPLED_SOURCE
    let layer = textureLoad(source, vec2u(pixel.xy), i32(sample));
#else
    let layer = textureLoad(source, vec2u(pixel.xy), 0);
#endif
    if all(layer == vec4f(0.0)) {
        discard;
    }
    // Light adds up before the curve. The blend keeps a share of the picture, so that is taken off.
    let behind = textureLoad(second, vec2u(pixel.xy), 0).rgb;
    let kept = 1.0 - layer.a;
    let whole = dithered(mapped(layer.rgb + kept * behind), pixel.xy);
    return vec4f(max(whole - kept * mapped(behind), vec3f(0.0)), layer.a);
}
