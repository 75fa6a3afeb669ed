// Writes the sun's page: how the fog's larger shapes and the walls shade it. A thread looks toward
// the sun from three heights over one texel.

import package::gpu::workgroups::PIXEL_TILE;
import package::support::finite::LARGEST_HALF_FLOAT;
import package::view::media::blanket::mean_cover;
import super::bank::{bank, clamped, ground_under, place_of, way_out};
import super::walls::shadow_height;

const SUN_SAMPLES: f32 = 16.0;

var sheet: texture_2d<f32>;
var sun_out: texture_storage_2d<rgba16float, write>;

// Returns a sheet's top as billows lower it on average.
fn mean_top(texel: vec4f) -> f32 {
    return texel.x - 0.5 * bank.detail * texel.z;
}

@compute @workgroup_size(PIXEL_TILE, PIXEL_TILE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let size = textureDimensions(sun_out);
    if any(thread.xy >= size) {
        return;
    }
    let place = place_of(thread.xy, size);
    let foot = vec3f(place, ground_under(place));
    let own = textureSampleLevel(sheet, clamped, place, 0.0);
    let way = bank.to_sun;
    let end = min(way_out(foot, way), bank.tallest / max(way.z, 1e-20));
    var depths = vec3f(0.0);
    // Samples crowd near the texel, where they shape its own cloud.
    for (var index = 0.0; index < SUN_SAMPLES; index += 1.0) {
        let shares = (index + vec2f(0.0, 1.0)) / SUN_SAMPLES;
        let span = end * shares * shares;
        let middle = place + 0.5 * (span.x + span.y) * way.xy;
        let there = textureSampleLevel(sheet, clamped, middle, 0.0);
        let heights = foot.z + span * way.z - ground_under(middle);
        let fade = bank.softness * there.z;
        let covers = vec3f(
            mean_cover(there.x - heights, fade),
            mean_cover(there.x - 0.5 * own.x - heights, fade),
            mean_cover(mean_top(there) - mean_top(own) - heights, fade),
        );
        depths += there.y * (span.y - span.x) * covers;
    }
    depths = min(depths * bank.extinction * length(way * bank.size), vec3f(LARGEST_HALF_FLOAT));
    textureStore(sun_out, thread.xy, vec4f(depths, shadow_height(foot, way, 1e30)));
}
