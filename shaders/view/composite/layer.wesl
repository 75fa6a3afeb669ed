// Blends a traced layer into the host's pass.

import package::view::output::present;
import package::view::view::depth_in_map;
import super::quads::{Varyings, block_corner, layer_color, layer_depth, texel_under};

struct LayerStyle {
    // A block's side in pixels, in every component.
    block_sides: vec4f,
}

var<uniform> style: LayerStyle;

struct Fragment {
    @location(0) color: vec4f,
    @builtin(frag_depth) depth: f32,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Varyings {
    return block_corner(index, instance, style.block_sides.x);
}

// The layer's colour and depth at a pixel. Discards the fragment where the layer is empty.
fn composite(in: Varyings) -> Fragment {
    let texel = texel_under(in);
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
    return depth_in_map(composite(in).depth);
}
