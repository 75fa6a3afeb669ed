// Covering a traced layer with a quad over each block that shows anything. The layer's texels are
// the viewport's pixels.

import package::view::quad::quad_corner;
import package::view::view::view;

var layer_blocks: texture_2d<f32>;
var layer_color: texture_2d<f32>;
var layer_depth: texture_2d<f32>;

struct Varyings {
    @builtin(position) clip: vec4f,
    // Interpolated, so that it holds wherever the viewport lies in the target.
    @location(0) pixel: vec2f,
}

// A corner of a block's quad. Blocks are `side` pixels wide.
fn block_corner(index: u32, instance: u32, side: f32) -> Varyings {
    let across = textureDimensions(layer_blocks).x;
    let block = vec2u(instance % across, instance / across);
    // The quad of an empty block shrinks to a point.
    let corner = quad_corner(index) * textureLoad(layer_blocks, block, 0).r;
    let pixel = min((vec2f(block) + corner) * side, view.size);
    let ndc = (2.0 * pixel / view.size - 1.0) * vec2f(1.0, -1.0);
    return Varyings(vec4f(ndc, 0.5, 1.0), pixel);
}

// The layer's texel under a fragment.
fn texel_under(in: Varyings) -> vec2u {
    return vec2u(min(in.pixel, view.size - 1.0));
}
