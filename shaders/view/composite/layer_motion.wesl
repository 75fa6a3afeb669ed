// Writes a traced layer's motion vectors. What the camera and the transform did follows from each
// pixel's depth, and the surface's own shift is that of the nearest ray.

import package::view::lens::{pixel_center, unproject};
import package::view::motion::{motion_vector, placed_before, style};
import package::view::view::view;
import super::blocks::BLOCK_TEXELS;
import super::quads::{Varyings, block_corner, layer_color, layer_depth, texel_under};
import super::shift::unpack_shift;

// A texel for each ray. A ray that missed has the far plane's depth.
var ray_depths: texture_2d<f32>;
var ray_shifts: texture_2d<f32>;

struct Fragment {
    @location(0) vector: vec4f,
    @builtin(frag_depth) depth: f32,
}

// Pixels to a ray, each way.
fn downscale() -> f32 {
    return style.own.x;
}

fn has_shifts() -> bool {
    return style.own.y != 0.0;
}

// The shift of the ray around a pixel whose depth is most like the pixel's.
fn shift_at(pixel: vec2u, depth: f32) -> vec3f {
    let center = vec2i(vec2f(pixel) / downscale());
    let last = vec2i(textureDimensions(ray_depths)) - 1;
    var best = center;
    var least_gap = 2.0;
    // The middle one comes first, and is the pixel's own unless there are fewer rays than pixels.
    for (var tap = 4; tap < 13 && least_gap > 0.0; tap++) {
        let ray = clamp(center + vec2i(tap % 3, tap / 3 % 3) - 1, vec2i(0), last);
        let theirs = textureLoad(ray_depths, ray, 0).r;
        let gap = select(abs(theirs - depth), 2.0, theirs == 1.0 - view.lens.near_depth);
        best = select(best, ray, gap < least_gap);
        least_gap = min(least_gap, gap);
    }
    return select(vec3f(0.0), unpack_shift(textureLoad(ray_shifts, best, 0)), least_gap < 2.0);
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Varyings {
    return block_corner(index, instance, f32(BLOCK_TEXELS) * downscale());
}

@fragment
fn motion(in: Varyings) -> Fragment {
    let pixel = texel_under(in);
    if textureLoad(layer_color, pixel, 0).a == 0.0 {
        discard;
    }
    let depth = textureLoad(layer_depth, pixel, 0).r;
    let position = unproject(view.lens, pixel_center(pixel, view.size), depth);
    var unshifted = position;
    if has_shifts() {
        unshifted -= (view.local_from_model * vec4f(shift_at(pixel, depth), 0.0)).xyz;
    }
    return Fragment(motion_vector(position, placed_before(unshifted)), depth);
}
