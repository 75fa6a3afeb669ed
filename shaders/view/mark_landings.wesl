// Marks the cells of the underlay that a clear layer looks at, so that no others need be drawn.
// Each thread takes one pixel.

import package::gpu::workgroups::PIXEL_TILE;
import super::clearness::{clearness_at, landing_of, layer_color, tap_at};
import super::underlay::UNDERLAY_CELL;

var wanted_out: texture_storage_2d<rgba8unorm, write>;

@compute @workgroup_size(PIXEL_TILE, PIXEL_TILE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let pixel = thread.xy;
    let size = textureDimensions(layer_color);
    if any(pixel >= size) || textureLoad(layer_color, pixel, 0).a == 0.0 {
        return;
    }
    let landing = landing_of(pixel, clearness_at(pixel));
    for (var corner = 0u; corner < 4u; corner++) {
        textureStore(wanted_out, tap_at(landing, corner, size).texel / UNDERLAY_CELL, vec4f(1.0));
    }
    // The rim also shows what lies straight behind it.
    textureStore(wanted_out, pixel / UNDERLAY_CELL, vec4f(1.0));
}
