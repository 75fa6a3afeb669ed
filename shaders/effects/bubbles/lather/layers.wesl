// The lather's picture in a view: two layers, each with its own distance.
//
// The host's depth is only tested when they are drawn. Through the thin edge of the front layer one
// sees the back layer, unless the pet itself is in between.

import package::view::lens::{toward_eye, unproject};
import package::view::view::view;

struct FoamLayer {
    // Premultiplied light.
    color: vec4f,
    // Along the pixel's ray, from its origin.
    distance: f32,
}

struct PixelRay {
    origin: vec3f,
    direction: vec3f,
}

// It starts at the eye, or on an orthographic camera's near plane.
fn pixel_ray(ndc: vec2f) -> PixelRay {
    let near = unproject(view.lens, ndc, view.lens.near_depth);
    let origin = select(near, view.lens.eye.xyz, view.lens.eye.w != 0.0);
    return PixelRay(origin, -toward_eye(view.lens, near));
}

// A colour is kept as three nine-bit numbers, which share a five-bit exponent with this bias.
const COLOR_BIAS: f32 = 24.0;
const BRIGHTEST: f32 = 65000.0;
const COLOR_SHIFTS: vec3u = vec3u(0u, 9u, 18u);

fn packed_color(color: vec4f) -> u32 {
    let light = clamp(color.rgb / max(color.a, 1e-6), vec3f(0.0), vec3f(BRIGHTEST));
    let most = max(max(light.r, light.g), max(light.b, 1e-9));
    let exponent = clamp(ceil(log2(most / 511.0)) + COLOR_BIAS, 0.0, 31.0);
    let rounded = vec3u(round(light * exp2(COLOR_BIAS - exponent)));
    let digits = min(rounded, vec3u(511u)) << COLOR_SHIFTS;
    return digits.r | digits.g | digits.b | (u32(exponent) << 27u);
}

fn unpacked_color(word: u32) -> vec3f {
    return vec3f((vec3u(word) >> COLOR_SHIFTS) & vec3u(511u)) * exp2(f32(word >> 27u) - COLOR_BIAS);
}

// A texel has the two straight colours and the front's distance. Its last word has a byte for each
// opacity, under the upper half of the float that says how much farther the back is.
fn packed_layers(front: FoamLayer, back: FoamLayer) -> vec4u {
    let gap = bitcast<u32>(back.distance - front.distance) & 0xffff0000u;
    let last = gap | pack4x8unorm(vec4f(front.color.a, back.color.a, 0.0, 0.0));
    let colors = vec2u(packed_color(front.color), packed_color(back.color));
    return vec4u(colors, bitcast<u32>(front.distance), last);
}

// Here the colour is straight.
fn unpacked_layer(texel: vec4u, is_back: bool) -> FoamLayer {
    let opacity = f32((texel.w >> select(0u, 8u, is_back)) & 0xffu) / 255.0;
    let gap = select(0.0, bitcast<f32>(texel.w & 0xffff0000u), is_back);
    let color = unpacked_color(select(texel.x, texel.y, is_back));
    return FoamLayer(vec4f(color, opacity), bitcast<f32>(texel.z) + gap);
}

// A tile's word has these bits where a layer has anything. Without either, its texels are stale.
const HAS_FRONT: u32 = 1u;
const HAS_BACK: u32 = 2u;
