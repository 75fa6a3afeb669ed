// Writes the motion vectors of the flecks, where they hide enough of what is behind them.

import package::view::motion::{motion_vector, placed_before, style};
import package::view::view::view;
import super::sprite::{cover_at, sprite_of};

const LEAST_OPACITY: f32 = 0.15;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) corner: vec2f,
    // In local space, with its opacity.
    @location(1) @interpolate(flat, either) center: vec4f,
    @location(2) @interpolate(flat, either) previous: vec3f,
}

@vertex
fn vertex(
    @builtin(vertex_index) index: u32,
    @location(0) fleck: vec4f,
    @location(1) travel_and_opacity: vec4f,
) -> Varyings {
    let sprite = sprite_of(fleck, style.own.x, index);
    let center = (view.local_from_model * vec4f(fleck.xyz, 1.0)).xyz;
    let unmoved = center - (view.local_from_model * vec4f(travel_and_opacity.xyz, 0.0)).xyz;
    let opacity = travel_and_opacity.w * sprite.faintness;
    return Varyings(sprite.clip, sprite.corner, vec4f(center, opacity), placed_before(unmoved));
}

@fragment
fn motion(in: Varyings) -> @location(0) vec4f {
    if in.center.w * cover_at(in.corner) < LEAST_OPACITY {
        discard;
    }
    return motion_vector(in.center.xyz, in.previous);
}
