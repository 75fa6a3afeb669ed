// Takes a clear layer into the veil, where it is the nearest so far. Each thread takes one pixel.

import package::gpu::workgroups::PIXEL_TILE;
import super::lens::is_nearer;
import super::quad::quad_corner;

struct VeilParams {
    near_depth: f32,
    // Pixels to a texel of `reflected` and `transmitted`.
    downscale: f32,
    // The first layer also empties the pixels that it leaves alone.
    is_first: u32,
}

var<uniform> params: VeilParams;
var layer_color: texture_2d<f32>;
var layer_depth: texture_2d<f32>;
var reflected: texture_2d<f32>;
var transmitted: texture_2d<f32>;
var nearest: texture_storage_2d<r32float, read_write>;
var reflected_out: texture_storage_2d<rgba16float, write>;
var transmitted_out: texture_storage_2d<rgba8unorm, write>;

// Both pictures at a pixel, filtered among the texels on the surface, whose share is in alpha.
fn clearness_at(pixel: vec2u) -> mat2x4f {
    let place = (vec2f(pixel) + 0.5) / params.downscale - 0.5;
    var sums = mat2x4f();
    for (var corner = 0u; corner < 4u; corner++) {
        let near = floor(place) + quad_corner(corner);
        let texel = min(vec2u(max(near, vec2f(0.0))), textureDimensions(reflected) - 1u);
        let weights = 1.0 - abs(near - place);
        let passed = textureLoad(transmitted, texel, 0);
        let weight = weights.x * weights.y * passed.a;
        sums += mat2x4f(textureLoad(reflected, texel, 0), passed) * weight;
    }
    return sums;
}

@compute @workgroup_size(PIXEL_TILE, PIXEL_TILE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let pixel = thread.xy;
    if any(pixel >= textureDimensions(layer_color)) {
        return;
    }
    let far_depth = 1.0 - params.near_depth;
    let so_far = select(textureLoad(nearest, pixel).r, far_depth, params.is_first != 0u);
    let depth = textureLoad(layer_depth, pixel, 0).r;
    let coverage = textureLoad(layer_color, pixel, 0).a;
    let is_nearest = coverage > 0.0 && is_nearer(depth, so_far, params.near_depth);
    textureStore(nearest, pixel, vec4f(select(so_far, depth, is_nearest)));
    if is_nearest {
        let sums = clearness_at(pixel);
        // A pixel of the smoothed rim may have no texel, and then lets all through.
        let share = coverage * f32(sums[1].a > 0.0);
        let mean = sums * (share / max(sums[1].a, 1e-9));
        textureStore(reflected_out, pixel, mean[0]);
        textureStore(transmitted_out, pixel, mean[1] + (1.0 - share));
    }
}
