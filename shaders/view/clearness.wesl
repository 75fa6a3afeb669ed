// Reading what a clear layer does to the light behind it: see `Clearness` in `src/view/layers.rs`.

import super::lens::Lens;
import super::quad::quad_corner;

// A pixel of the smoothed rim may have no texel on the surface, and then lets all through.
const LEAST_WEIGHT = 1e-5;

struct ThroughParams {
    lens: Lens,
    // Pixels to a texel of `reflected` and `transmitted`.
    downscale: f32,
    // Whether another clear layer follows, which may look through this one.
    has_next: u32,
}

var<uniform> params: ThroughParams;
var layer_color: texture_2d<f32>;
var reflected: texture_2d<f32>;
var transmitted: texture_2d<f32>;
var air_shares: texture_2d<f32>;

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

// One of the four texels around a pixel, which has no weight if it is off the surface.
fn surface_tap(pixel: vec2u, corner: u32) -> Tap {
    let place = (vec2f(pixel) + 0.5) / params.downscale;
    let tap = tap_at(place, corner, textureDimensions(transmitted));
    return Tap(tap.texel, tap.weight * f32(textureLoad(transmitted, tap.texel, 0).r >= 0.0));
}

// `reflected` and `transmitted` at a pixel.
fn clearness_at(pixel: vec2u) -> mat2x4f {
    var sums = mat2x4f(vec4f(0.0), vec4f(LEAST_WEIGHT, LEAST_WEIGHT, LEAST_WEIGHT, 0.0));
    var total = LEAST_WEIGHT;
    for (var corner = 0u; corner < 4u; corner++) {
        let tap = surface_tap(pixel, corner);
        if tap.weight > 0.0 {
            let passed = textureLoad(transmitted, tap.texel, 0);
            sums += mat2x4f(textureLoad(reflected, tap.texel, 0), passed) * tap.weight;
            total += tap.weight;
        }
    }
    return sums * (1.0 / total);
}

// The alpha of `air_shares` at a pixel.
fn air_share_at(pixel: vec2u) -> f32 {
    var sums = vec2f(LEAST_WEIGHT);
    @unroll for (var corner = 0u; corner < 4u; corner++) {
        let tap = surface_tap(pixel, corner);
        sums += tap.weight * vec2f(textureLoad(air_shares, tap.texel, 0).a, 1.0);
    }
    return sums.x / sums.y;
}

// Where a pixel looks in the picture behind it.
fn landing_of(pixel: vec2u, clearness: mat2x4f) -> vec2f {
    return vec2f(pixel) + 0.5 + vec2f(clearness[0].a, clearness[1].a);
}
