// Adds the underlay to a clear layer's picture. Each thread takes one pixel.
//
// The pixel holds R + T B: what the surface reflects, and its share of what it found behind. A
// colour C of opacity a belongs in front of B, which gives R + T (a C + (1 - a) B). That is the
// same as blending R + T C over the pixel, so B need not be known.

import package::gpu::workgroups::PIXEL_TILE;
import package::support::finite::LARGEST_HALF_FLOAT;
import super::clearness::{clearness_at, landing_of, layer_color, params, tap_at};
import super::lens::from_near_plane;

var layer_depth: texture_2d<f32>;
var underlay: texture_2d<f32>;
var underlay_distance: texture_2d<f32>;
var corrected_out: texture_storage_2d<rgba16float, write>;
var next_out: texture_storage_2d<rgba16float, write>;

// What lies nearer than the surface cannot be seen through it. It fades out between these shares of
// the surface's distance, which spares the foam that a ray would meet just beside its entry. Tuned.
const BEHIND_SHARES: vec2f = vec2f(0.9, 0.96);

// The share of the underlay at a pixel that lies behind a surface so far away.
fn share_behind(pixel: vec2u, surface_distance: f32) -> f32 {
    let sums = textureLoad(underlay_distance, pixel, 0).xy;
    let least = BEHIND_SHARES * clamp(surface_distance, 1e-9, LARGEST_HALF_FLOAT);
    // Where there is no distance, it was bent here by a layer before this one.
    return select(1.0, smoothstep(least.x, least.y, sums.x / max(sums.y, 1e-9)), sums.y > 1e-3);
}

fn underlay_at(place: vec2f, surface_distance: f32) -> vec4f {
    var sum = vec4f(0.0);
    for (var corner = 0u; corner < 4u; corner++) {
        let tap = tap_at(place, corner, textureDimensions(underlay));
        let weight = tap.weight * share_behind(tap.texel, surface_distance);
        sum += weight * textureLoad(underlay, tap.texel, 0);
    }
    return sum;
}

@compute @workgroup_size(PIXEL_TILE, PIXEL_TILE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let pixel = thread.xy;
    let size = textureDimensions(layer_color);
    if any(pixel >= size) {
        return;
    }
    var own = textureLoad(layer_color, pixel, 0);
    var next = textureLoad(underlay, pixel, 0);
    if own.a > 0.0 {
        let depth = textureLoad(layer_depth, pixel, 0).r;
        let away = from_near_plane(params.lens, pixel, vec2f(size), depth);
        let clearness = clearness_at(pixel);
        let found = underlay_at(landing_of(pixel, clearness), away);
        let through = vec4f(found.a * clearness[0].rgb + clearness[1].rgb * found.rgb, found.a);
        // The rim's depth hides the underlay from the part of the pixel that it does not cover too.
        let behind = share_behind(pixel, away);
        let beside = (1.0 - own.a) * behind * next;
        let sum = own.a * vec4f(through.rgb + (1.0 - through.a) * own.rgb, 1.0) + beside;
        next = own.a * behind * through + beside + (1.0 - behind) * next;
        own = vec4f(min(sum.rgb / sum.a, vec3f(LARGEST_HALF_FLOAT)), sum.a);
    }
    textureStore(corrected_out, pixel, own);
    if params.has_next != 0u {
        textureStore(next_out, pixel, next);
    }
}
