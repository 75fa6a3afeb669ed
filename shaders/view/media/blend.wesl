// Blends the media into the host's pass, as a quad over the viewport. With several samples a pixel,
// a second layer goes first: the fog behind the pixel's nearest surface, which the depth test
// leaves to the samples that see past it.

import package::view::lighting::lighting;
import package::view::output::present;
import package::view::quad::quad_corner;
import package::view::view::view;
import super::mixture::beyond;

// The instance that draws the fog before the nearest surface, where there are two layers.
const FRONT_LAYER: u32 = 1u;

// The fog up to each pixel's nearest and farthest surface, premultiplied.
var near: texture_2d<f32>;
var far: texture_2d<f32>;
// The depths of those two surfaces.
var nearest: texture_2d<f32>;
var farthest: texture_2d<f32>;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) pixel: vec2f,
    @location(1) @interpolate(flat, either) instance: u32,
}

struct Fragment {
    @location(0) color: vec4f,
    @builtin(frag_depth) depth: f32,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Varyings {
    let corner = quad_corner(index);
    let ndc = (2.0 * corner - 1.0) * vec2f(1.0, -1.0);
    return Varyings(vec4f(ndc, view.lens.near_depth, 1.0), corner * view.size, instance);
}

fn texel_of(in: Varyings) -> vec2u {
    return vec2u(min(in.pixel, view.size - 1.0));
}

// Converts premultiplied light and opacity to the host's output.
fn present_premultiplied(layer: vec4f) -> vec4f {
    // A thin flame gives far more light than it takes. Tone mapping would cut that off, so the
    // light is spread over more of the pixel, and then hides what it outshines.
    let brightest = lighting.exposure * max(layer.r, max(layer.g, layer.b));
    let cover = min(max(layer.a, brightest), 1.0);
    let shown = present(layer.rgb / max(cover, 1e-6), cover);
    return vec4f(shown.rgb, select(min(layer.a, 1.0), cover, lighting.filmic != 0u));
}

@fragment
fn color(in: Varyings) -> @location(0) vec4f {
    // With one sample a pixel, the front layer is all that there is.
    return present_premultiplied(textureLoad(near, texel_of(in), 0));
}

@fragment
fn color_and_depth(in: Varyings) -> Fragment {
    let texel = texel_of(in);
    let front = textureLoad(near, texel, 0);
    if in.instance == FRONT_LAYER {
        return Fragment(present_premultiplied(front), view.lens.near_depth);
    }
    let behind = beyond(front, textureLoad(far, texel, 0));
    if behind.a == 0.0 {
        discard;
    }
    let depth = 0.5 * (textureLoad(nearest, texel, 0).r + textureLoad(farthest, texel, 0).r);
    return Fragment(present_premultiplied(behind), depth);
}
