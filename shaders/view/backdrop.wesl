// Puts another effect's layer over the host's picture, for a clear surface to refract. Each thread
// takes one pixel.

import package::gpu::workgroups::PIXEL_TILE;
import package::support::finite::finite_or_zero;
import super::lens::is_nearer;
import super::output::present;

struct BackdropParams {
    // Of the viewport, in the host's picture.
    corner: vec2u,
    near_depth: f32,
    // The first layer also fills the pixels that it leaves alone.
    is_first: u32,
}

var<uniform> params: BackdropParams;
var scene_color: texture_2d<f32>;
var layer_color: texture_2d<f32>;
var layer_depth: texture_2d<f32>;
var nearest: texture_storage_2d<r32float, read_write>;
var backdrop_out: texture_storage_2d<rgba16float, write>;

@compute @workgroup_size(PIXEL_TILE, PIXEL_TILE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let pixel = thread.xy;
    if any(pixel >= textureDimensions(layer_color)) {
        return;
    }
    let own = textureLoad(layer_color, pixel, 0);
    let depth = textureLoad(layer_depth, pixel, 0).r;
    let shows = own.a > 0.0 && is_nearer(depth, textureLoad(nearest, pixel).r, params.near_depth);
    if shows {
        textureStore(nearest, pixel, vec4f(depth));
    }
    if shows || params.is_first != 0u {
        let over = present(own.rgb, select(0.0, own.a, shows));
        let under = finite_or_zero(textureLoad(scene_color, params.corner + pixel, 0));
        textureStore(backdrop_out, pixel, over + (1.0 - over.a) * under);
    }
}
