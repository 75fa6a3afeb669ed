// Adds the underlay to a clear layer's picture. Each thread takes one pixel.
//
// The pixel holds R + T B: what the surface reflects, and its share of what it found behind. A
// colour C of opacity a belongs in front of B, which gives R + T (a C + (1 - a) B). That is the
// same as blending R + T C over the pixel, so B need not be known.

import package::gpu::workgroups::PIXEL_TILE;
import package::support::finite::LARGEST_HALF_FLOAT;
import super::lens::{Lens, from_near_plane};
import super::quad::quad_corner;

struct ThroughParams {
    lens: Lens,
    // Pixels to a texel of `reflected` and `transmitted`.
    downscale: f32,
    // Whether another clear layer follows, which may look through this one.
    has_next: u32,
}

var<uniform> params: ThroughParams;
var layer_color: texture_2d<f32>;
var layer_depth: texture_2d<f32>;
// See `Clearness` in `src/view/layers.rs`.
var reflected: texture_2d<f32>;
var transmitted: texture_2d<f32>;
var underlay: texture_2d<f32>;
var underlay_distance: texture_2d<f32>;
var corrected_out: texture_storage_2d<rgba16float, write>;
var next_out: texture_storage_2d<rgba16float, write>;

// What lies nearer than the surface cannot be seen through it. It fades out between these shares of
// the surface's distance, which spares the foam that a ray would meet just beside its entry. Tuned.
const BEHIND_SHARES: vec2f = vec2f(0.9, 0.96);

// One of the four texels around a place, and its bilinear weight.
struct Tap {
    texel: vec2u,
    weight: f32,
}

fn tap_at(place: vec2f, corner: u32, size: vec2u) -> Tap {
    let near = floor(place - 0.5) + quad_corner(corner);
    let weights = 1.0 - abs(near + 0.5 - place);
    return Tap(min(vec2u(max(near, vec2f(0.0))), size - 1u), weights.x * weights.y);
}

// `reflected` and `transmitted` at a pixel, filtered among the texels on the surface. A pixel of
// the smoothed rim may have none, and then lets all through.
fn clearness_at(pixel: vec2u) -> mat2x4f {
    const LEAST_WEIGHT = 1e-5;
    var sums = mat2x4f(vec4f(0.0), vec4f(LEAST_WEIGHT, LEAST_WEIGHT, LEAST_WEIGHT, 0.0));
    var total = LEAST_WEIGHT;
    let place = (vec2f(pixel) + 0.5) / params.downscale;
    for (var corner = 0u; corner < 4u; corner++) {
        let tap = tap_at(place, corner, textureDimensions(reflected));
        let passed = textureLoad(transmitted, tap.texel, 0);
        if passed.r >= 0.0 {
            sums += mat2x4f(textureLoad(reflected, tap.texel, 0), passed) * tap.weight;
            total += tap.weight;
        }
    }
    return sums * (1.0 / total);
}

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
        let found = underlay_at(vec2f(pixel) + 0.5 + vec2f(clearness[0].a, clearness[1].a), away);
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
