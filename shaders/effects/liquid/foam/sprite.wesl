// A fleck's quad.

import package::support::noise::{hash, unit_float};
import package::view::lens::toward_eye;
import package::view::outline::{GONE, MIN_PIXELS, Outline, clip_at, outline_around};
import package::view::quad::quad_corner;
import package::view::view::view;

struct Sprite {
    outline: Outline,
    clip: vec4f,
    // From -1 to 1 across it.
    corner: vec2f,
    // One that is too small to draw is drawn larger, and so much fainter.
    faintness: f32,
}

// `fleck` is its centre and radius. It is drawn `lift` nearer to the eye, so that the lumps of the
// surface that it lies on do not hide it.
fn sprite_of(fleck: vec4f, lift: f32, index: u32) -> Sprite {
    let center = (view.local_from_model * vec4f(fleck.xyz, 1.0)).xyz;
    let lifted = center + lift * view.model_scale * toward_eye(view.lens, center);
    let outline = outline_around(lifted, fleck.w * view.model_scale);
    let growth = max(2.0 * MIN_PIXELS / outline.pixels, 1.0);
    let corner = 2.0 * quad_corner(index) - 1.0;
    let clip = select(clip_at(outline, growth * corner), GONE, fleck.w == 0.0);
    return Sprite(outline, clip, corner, 1.0 / (growth * growth));
}

// A fleck is a patch of specks, in a lattice of so many cells across it.
const SPECKS_ACROSS: f32 = 4.0;
// In cells; and the opacity in the middle of a fleck that is too far away to show them.
const SPECK_RADII: vec2f = vec2f(0.12, 0.36);
const HAZE_OPACITY: f32 = 0.2;

// How much of a point of a fleck is covered, for a fleck of some radius in pixels. From afar it is
// an even haze. As its opacity falls, the specks go out one by one.
fn cover_at(corner: vec2f, opacity: f32, pixels: f32, number: u32) -> f32 {
    let turn = 6.2831853 * unit_float(hash(number));
    let turned = mat2x2f(cos(turn), sin(turn), -sin(turn), cos(turn)) * corner;
    let place = 0.5 * SPECKS_ACROSS * (turned + 2.0);
    let random = unpack4x8unorm(hash(hash(number) + u32(place.x) + 16u * u32(place.y)));
    let radius = mix(SPECK_RADII.x, SPECK_RADII.y, random.z * random.z);
    let center = floor(place) + mix(vec2f(radius), vec2f(1.0 - radius), random.xy);
    let from_middle = length(center / (0.5 * SPECKS_ACROSS) - 2.0);
    let cell_pixels = 2.0 * pixels / SPECKS_ACROSS;
    let in_speck = saturate(0.5 + (radius - distance(place, center)) * cell_pixels);
    let chance = 0.7 * opacity * f32(from_middle < 0.85);
    let specks = in_speck * saturate(8.0 * (chance - random.w));
    let haze = HAZE_OPACITY * opacity * saturate(1.0 - dot(corner, corner));
    return mix(haze, 0.25 * haze + 0.8 * specks, smoothstep(0.8, 2.0, cell_pixels));
}
