// Writes each bubble's motion vectors. A bubble does not turn, so all of it moves with its centre.

import package::view::motion::{motion_vector, placed_before};
import package::view::quad::quad_corner;
import package::view::view::view;
import super::outline::{GONE, clip_at, on_sphere, outline_of, point_at};

struct Varyings {
    @builtin(position) clip: vec4f,
    // In radii from the middle.
    @location(0) offset: vec2f,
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
    let offset = 2.0 * quad_corner(index) - 1.0;
    // One that was not there before has come with the transform.
    let own_way = select(previous.xyz - bubble.xyz, vec3f(0.0), previous.w == 0.0);
    let unmoved = outline.center + (view.local_from_model * vec4f(own_way, 0.0)).xyz;
    return Varyings(
        select(clip_at(outline, offset), GONE, bubble.w == 0.0),
        offset,
        point_at(outline, offset),
        vec4f(outline.center, outline.radius),
        placed_before(unmoved) - outline.center,
    );
}

@fragment
fn motion(in: Varyings) -> @location(0) vec4f {
    if dot(in.offset, in.offset) > 1.0 {
        discard;
    }
    let position = on_sphere(in.sphere, in.position);
    return motion_vector(position, position + in.back);
}
