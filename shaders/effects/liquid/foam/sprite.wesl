// A fleck's quad.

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

// The share of a fleck's opacity that a point of its quad has.
fn cover_at(corner: vec2f) -> f32 {
    return saturate(1.5 * (1.0 - dot(corner, corner)));
}
