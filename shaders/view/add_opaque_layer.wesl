// Brings the scene's depth forward to another effect's opaque layer. Each thread takes one pixel.

import package::gpu::workgroups::PIXEL_TILE;
import super::depth_params::params;

var layer_color: texture_2d<f32>;
var layer_depth: texture_2d<f32>;
var nearest: texture_storage_2d<r32float, read_write>;
var farthest: texture_storage_2d<r32float, read_write>;

// A pixel that the layer covers by this share or more hides what is behind it.
const OPAQUE_COVERAGE: f32 = 0.5;

@compute @workgroup_size(PIXEL_TILE, PIXEL_TILE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    if all(thread.xy < params.size) && textureLoad(layer_color, thread.xy, 0).a >= OPAQUE_COVERAGE {
        let own = vec2f(textureLoad(layer_depth, thread.xy, 0).r);
        let range = vec2f(textureLoad(nearest, thread.xy).r, textureLoad(farthest, thread.xy).r);
        let is_depth_reversed = params.near_depth > 0.5;
        let nearer = select(min(range, own), max(range, own), is_depth_reversed);
        textureStore(nearest, thread.xy, nearer.xxxx);
        textureStore(farthest, thread.xy, select(nearer, range, params.is_clear != 0u).yyyy);
    }
}
