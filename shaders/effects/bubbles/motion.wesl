// Writes each bubble's motion vectors. A bubble does not turn, so all of it moves with its centre.

import package::view::motion::{motion_vector, placed_before, style};
import package::view::outline::{GONE, MIN_PIXELS, clip_at, on_sphere, outline_of, point_at};
import package::view::quad::quad_corner;
import package::view::view::view;
import super::bubble::WOBBLE_DEPTH;

struct Varyings {
    @builtin(position) clip: vec4f,
    // From -1 to 1 across the quad.
    @location(0) corner: vec2f,
    @location(1) position: vec3f,
    @location(2) @interpolate(flat, either) sphere: vec4f,
    // From where it is to where it was.
    @location(3) @interpolate(flat, either) back: vec3f,
}

@vertex
fn vertex(
    @builtin(vertex_index) index: u32,
    @location(0) bubble: vec4f,
    @location(1) previous: vec4f,
) -> Varyings {
    let outline = outline_of(bubble);
    // It covers all that the bubble's colour does, with its smoothed edge and its wobble.
    let wobble = style.own.x;
    let drawn = (max(outline.pixels, MIN_PIXELS) + 0.5) * (1.0 + WOBBLE_DEPTH * wobble);
    let corner = 2.0 * quad_corner(index) - 1.0;
    let offset = corner * drawn / outline.pixels;
    // One that was not there before has come with the transform.
    let own_way = select(previous.xyz - bubble.xyz, vec3f(0.0), previous.w == 0.0);
    let unmoved = outline.center + (view.local_from_model * vec4f(own_way, 0.0)).xyz;
    return Varyings(
        select(clip_at(outline, offset), GONE, bubble.w == 0.0),
        corner,
        point_at(outline, offset),
        vec4f(outline.center, outline.radius),
        placed_before(unmoved) - outline.center,
    );
}

@fragment
fn motion(in: Varyings) -> @location(0) vec4f {
    if dot(in.corner, in.corner) > 1.0 {
        discard;
    }
    let position = on_sphere(in.sphere, in.position);
    return motion_vector(position, position + in.back);
}
