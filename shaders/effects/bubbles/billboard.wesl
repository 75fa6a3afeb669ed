// Draws each bubble as a quad that faces the eye. With `lathered` only the clear ones are drawn,
// over the lather that the rest have merged into.

import package::support::finite::finite_or_zero;
import package::view::hazed::haze_at;
import package::view::lighting::trilinear;
@if(lathered) import package::view::outline::outline_around;
import package::view::outline::{GONE, MIN_PIXELS, clip_at, outline_of, point_at};
import package::view::quad::quad_corner;
@if(underlaid) import package::view::underlay::{
    UnderlayFragment, belongs_in_underlay, underlay_fragment,
};
@if(lathered) import package::view::view::view;
import super::bubble::{RANDOM_COUNT, RANDOM_MASK, WOBBLE_DEPTH, marked};
import super::film::{film, film_shares, foam_of, style};
import super::finished::finished;
@if(lathered) import super::lather::picture::past_lather;

var sprite: texture_2d<f32>;

// Smaller bubbles show no detail, so they are lit once and not in each pixel.
const DETAILED_PIXELS: f32 = 3.0;
// Where such a bubble is lit, in radii from its middle. Chosen by eye.
const SIMPLIFIED_OFFSET: vec2f = vec2f(0.0, 0.6);
// The cosine to the eye that its rim takes, so that its mean opacity is that of the full film.
const SIMPLIFIED_RIM_FACING: f32 = 0.42;

// A bubble wobbles by being squeezed along an axis that turns. This is how often in one turn of the
// axis, chosen by eye.
const WOBBLES_PER_TURN: f32 = 9.0;
// The radians over which bubbles' random numbers spread the axis and the squeezing.
const WOBBLE_AXIS_SPREAD: f32 = 50.0;
const WOBBLE_PHASE_SPREAD: f32 = 90.0;

// The upper half of an f32's bits, and what rounds to the nearest such half when it is added.
const UPPER_HALF_MASK: u32 = 0xffff0000u;
const UPPER_HALF_ROUNDING: u32 = 0x8000u;

// There are few, since each slows the draw. A small bubble uses them another way: see `simplified`.
struct Varyings {
    @builtin(position) clip: vec4f,
    // In radii from the middle.
    @location(0) offset: vec2f,
    // Its centre, and its radius in pixels.
    @location(1) @interpolate(flat, either) bubble: vec4f,
    // The fog before it, premultiplied, as floats' upper halves; and the bubble's signed radius,
    // with its random number in the lowest bits.
    @location(2) @interpolate(flat, either) more: vec3u,
}

// The varyings of a small bubble, which has one colour. Its opacity and the coverage of its edge
// are both linear in the square of the offset, so `bubble` holds that colour and minus the edge's
// slope, and `more` the opacity in the middle and its slope.
fn simplified(clip: vec4f, offset: vec2f, color: vec3f, pixels: f32, foam: f32) -> Varyings {
    let drawn = max(pixels, MIN_PIXELS);
    let shares = mat2x2f(film_shares(1.0, foam), film_shares(SIMPLIFIED_RIM_FACING, foam));
    // In the middle and at the rim.
    let opacities = min(vec2f(1.0) * shares, vec2f(1.0)) * (pixels * pixels) / (drawn * drawn);
    let more = bitcast<vec3u>(vec3f(opacities.x, opacities.y - opacities.x, 0.0));
    return Varyings(clip, offset, vec4f(color, -0.5 * drawn), more);
}

@if(!lathered)
const IS_LATHERED: bool = false;
@if(lathered)
const IS_LATHERED: bool = true;

@if(!lathered)
fn unhidden(in: Varyings) -> f32 {
    return 1.0;
}

// The share of a fragment that no lather hides.
@if(lathered)
fn unhidden(in: Varyings) -> f32 {
    let outline = outline_around(in.bubble.xyz, abs(bitcast<f32>(in.more.z)));
    let offset = in.offset * max(MIN_PIXELS / in.bubble.w, 1.0);
    return past_lather(point_at(outline, offset), style.puff_radius * view.model_scale);
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @location(0) bubble: vec4f) -> Varyings {
    if bubble.w == 0.0 || (IS_LATHERED && bubble.w > 0.0) {
        return Varyings(GONE, vec2f(0.0), vec4f(0.0), vec3u(0u));
    }
    let outline = outline_of(bubble);
    let center = outline.center;
    let pixels = outline.pixels;
    let drawn = max(pixels, MIN_PIXELS);
    let corner = (2.0 * quad_corner(index) - 1.0) * (drawn + 0.5);

    let random = bitcast<u32>(bubble.w) & RANDOM_MASK;
    let own = f32(random) / RANDOM_COUNT;
    let turn = WOBBLE_AXIS_SPREAD * own + style.phase;
    let swing = sin(WOBBLES_PER_TURN * style.phase + WOBBLE_PHASE_SPREAD * own);
    let squeeze = WOBBLE_DEPTH * style.wobble * swing * vec2f(cos(turn), sin(turn));
    let wobbled = corner + mat2x2f(squeeze, vec2f(squeeze.y, -squeeze.x)) * corner;

    let haze = haze_at(point_at(outline, vec2f(0.0)), outline.front, style.haze_reach);
    let clip = clip_at(outline, wobbled / pixels);
    let radius = marked(sign(bubble.w) * outline.radius, random, RANDOM_MASK);
    if pixels < DETAILED_PIXELS && style.sprite_size == 0.0 && !IS_LATHERED {
        let light = film(center, radius, SIMPLIFIED_OFFSET, 1.0, own).rgb;
        let shown = finished(vec4f(light, 1.0), haze).rgb;
        return simplified(clip, corner / drawn, shown, pixels, foam_of(radius));
    }
    let halves = (bitcast<vec4u>(haze) + UPPER_HALF_ROUNDING) >> vec4u(16u);
    let packed_haze = halves.xy | (halves.zw << vec2u(16u));
    let more = vec3u(packed_haze, bitcast<u32>(radius));
    return Varyings(clip, corner / drawn, vec4f(center, pixels), more);
}

fn shaded(in: Varyings) -> vec4f {
    let is_simplified = in.bubble.w < 0.0;
    if is_simplified {
        let squared = dot(in.offset, in.offset);
        let opacity = bitcast<f32>(in.more.x) + min(squared, 1.0) * bitcast<f32>(in.more.y);
        let coverage = saturate(0.5 + in.bubble.w * (squared - 1.0));
        return vec4f(in.bubble.rgb, 1.0) * (opacity * coverage);
    }
    let pixels = in.bubble.w;
    let drawn = max(pixels, MIN_PIXELS);
    let faintness = unhidden(in) * (pixels * pixels) / (drawn * drawn);
    let from_center = length(in.offset);
    var coverage = saturate((1.0 - from_center) * drawn + 0.5);
    // The rim is kept half a pixel inside, where a pixel's centre can see it.
    let inward = min(from_center, 1.0 - 0.25 / drawn);
    var own: vec4f;
    if style.sprite_size > 0.0 {
        let uv = 0.5 + vec2f(0.5, -0.5) * in.offset;
        let mip_level = log2(0.5 * style.sprite_size / drawn);
        let texel = textureSampleLevel(sprite, trilinear, uv, mip_level);
        own = max(finite_or_zero(texel), vec4f(0.0)) * vec4f(style.color, 1.0);
        coverage = saturate((1.0 - max(abs(in.offset.x), abs(in.offset.y))) * drawn + 0.5);
    } else {
        let offset = in.offset * inward / max(from_center, 1e-6);
        let random = f32(in.more.z & RANDOM_MASK) / RANDOM_COUNT;
        own = film(in.bubble.xyz, bitcast<f32>(in.more.z), offset, drawn, random);
    }
    let haze = bitcast<vec4f>(vec4u(in.more.xy << vec2u(16u), in.more.xy & vec2u(UPPER_HALF_MASK)));
    return finished(vec4f(own.rgb, min(own.a, 1.0) * coverage * faintness), haze);
}

@if(!underlaid)
@fragment
fn color(in: Varyings) -> @location(0) vec4f {
    return shaded(in);
}

@if(underlaid)
@fragment
fn color_and_distance(in: Varyings) -> UnderlayFragment {
    if belongs_in_underlay(in.clip) {
        return underlay_fragment(in.clip, shaded(in));
    }
    // Where `discard` only makes a fragment a helper, shading after it would still cost its time.
    discard;
    return UnderlayFragment();
}
