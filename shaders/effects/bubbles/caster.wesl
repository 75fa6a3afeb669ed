// Draws each bubble into a shadow map.
//
// A texel either blocks the light or does not, so a bubble is drawn as a ring that takes the share
// of its area that it is opaque. A real bubble's shadow is such a ring. Unlike a dither it does not
// crawl, and overlapping bubbles add up.

import package::view::lighting::trilinear;
import package::view::outline::{GONE, clip_at, on_sphere, outline_of, point_at};
import package::view::quad::quad_corner;
import package::view::view::{depth_in_map, view};
import super::film::{film_shares, foam_of, style};

var sprite: texture_2d<f32>;

// The cosine to the eye at which a film is about as opaque as on average.
const MEAN_FACING: f32 = 0.59;
// A sprite blocks the light where it is at least this opaque.
const BLOCKING_ALPHA: f32 = 0.5;

struct Varyings {
    @builtin(position) clip: vec4f,
    // In radii from the middle.
    @location(0) offset: vec2f,
    @location(1) position: vec3f,
    @location(2) @interpolate(flat, either) sphere: vec4f,
    @location(3) @interpolate(flat, either) opacity: f32,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @location(0) bubble: vec4f) -> Varyings {
    let outline = outline_of(bubble);
    let offset = 2.0 * quad_corner(index) - 1.0;
    let clip = select(clip_at(outline, offset), GONE, bubble.w == 0.0);
    let sphere = vec4f(outline.center, outline.radius);
    let opacity = dot(film_shares(MEAN_FACING, foam_of(bubble.w)), vec2f(1.0));
    return Varyings(clip, offset, point_at(outline, offset), sphere, opacity);
}

@fragment
fn depth(in: Varyings) -> @builtin(frag_depth) f32 {
    let squared = dot(in.offset, in.offset);
    var blocks = squared <= 1.0 && squared >= 1.0 - in.opacity;
    if style.sprite_size > 0.0 {
        let uv = 0.5 + vec2f(0.5, -0.5) * in.offset;
        blocks = textureSampleLevel(sprite, trilinear, uv, 0.0).a >= BLOCKING_ALPHA;
    }
    if !blocks {
        discard;
    }
    let clip = view.lens.clip_from_local * vec4f(on_sphere(in.sphere, in.position), 1.0);
    return depth_in_map(clip.z / clip.w);
}
