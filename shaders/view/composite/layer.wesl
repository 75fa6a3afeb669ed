// Blends a traced layer into the host's pass, as a quad over each block that shows anything. The
// layer's texels are the viewport's pixels.

import package::view::output::present;
import package::view::quad::quad_corner;
import package::view::view::view;

struct LayerStyle {
    // In xy, a block's sides in pixels.
    block_sides: vec4f,
}

var<uniform> style: LayerStyle;
var layer_blocks: texture_2d<f32>;
var layer_color: texture_2d<f32>;
var layer_depth: texture_2d<f32>;

struct Varyings {
    @builtin(position) clip: vec4f,
    // Interpolated, so that it holds wherever the viewport lies in the target.
    @location(0) pixel: vec2f,
}

struct Fragment {
    @location(0) color: vec4f,
    @builtin(frag_depth) depth: f32,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Varyings {
    let across = textureDimensions(layer_blocks).x;
    let block = vec2u(instance % across, instance / across);
    // The quad of an empty block shrinks to a point.
    let corner = quad_corner(index) * textureLoad(layer_blocks, block, 0).r;
    let pixel = min((vec2f(block) + corner) * style.block_sides.xy, view.size);
    let ndc = (2.0 * pixel / view.size - 1.0) * vec2f(1.0, -1.0);
    return Varyings(vec4f(ndc, 0.5, 1.0), pixel);
}

// The layer's colour and depth at a pixel. Discards the fragment where the layer is empty.
fn composite(in: Varyings) -> Fragment {
    let texel = vec2u(min(in.pixel, view.size - 1.0));
    let traced = textureLoad(layer_color, texel, 0);
    if traced.a == 0.0 {
        discard;
    }
    return Fragment(present(traced.rgb, traced.a), textureLoad(layer_depth, texel, 0).r);
}

@fragment
fn color_and_depth(in: Varyings) -> Fragment {
    return composite(in);
}

@fragment
fn color(in: Varyings) -> @location(0) vec4f {
    return composite(in).color;
}

@fragment
fn depth(in: Varyings) -> @builtin(frag_depth) f32 {
    return composite(in).depth;
}
