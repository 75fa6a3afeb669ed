// Writes the motion vectors of the flecks, where they hide enough of what is behind them.

import package::view::motion::{motion_vector, placed_before, style};
import package::view::view::view;
import super::sprite::{cover_at, sprite_of};

const LEAST_OPACITY: f32 = 0.1;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) corner: vec2f,
    // In local space, with its opacity.
    @location(1) @interpolate(flat, either) center: vec4f,
    @location(2) @interpolate(flat, either) previous: vec3f,
    @location(3) @interpolate(flat, either) pixels: f32,
    @location(4) @interpolate(flat, either) number: u32,
}

@vertex
fn vertex(
    @builtin(vertex_index) index: u32,
    @builtin(instance_index) number: u32,
    @location(0) fleck: vec4f,
    @location(1) travel_and_opacity: vec4f,
) -> Varyings {
    let sprite = sprite_of(fleck, style.own.x, index);
    let center = (view.local_from_model * vec4f(fleck.xyz, 1.0)).xyz;
    let unmoved = center - (view.local_from_model * vec4f(travel_and_opacity.xyz, 0.0)).xyz;
    let now = vec4f(center, travel_and_opacity.w * sprite.faintness);
    let previous = placed_before(unmoved);
    return Varyings(sprite.clip, sprite.corner, now, previous, sprite.outline.pixels, number);
}

@fragment
fn motion(in: Varyings) -> @location(0) vec4f {
    if cover_at(in.corner, in.center.w, in.pixels, in.number) < LEAST_OPACITY {
        discard;
    }
    return motion_vector(in.center.xyz, in.previous);
}
