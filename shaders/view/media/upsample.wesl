// Spreads fewer rays over all pixels. A thread gives one pixel the result of the four nearest rays,
// as each found it at that pixel's own depth.

import package::gpu::workgroups::PIXEL_TILE;
import package::view::view::view;
import super::between_rays::between_rays;
import super::rays::scene_distances;

struct SpreadParams {
    downscale: f32,
    reach: f32,
    // Whether anything reads `far_out`.
    keeps_far: u32,
}

var<uniform> params: SpreadParams;
var near_out: texture_storage_2d<rgba16float, write>;
var far_out: texture_storage_2d<rgba16float, write>;

@compute @workgroup_size(PIXEL_TILE, PIXEL_TILE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    if any(vec2f(thread.xy) >= view.size) {
        return;
    }
    let among_rays = (vec2f(thread.xy) + 0.5) / params.downscale - 0.5;
    let colors = between_rays(among_rays, scene_distances(thread.xy, params.reach)).colors;
    textureStore(near_out, thread.xy, colors[0]);
    if params.keeps_far != 0u {
        textureStore(far_out, thread.xy, colors[1]);
    }
}
