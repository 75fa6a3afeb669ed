// The flow's velocity, for the two kernels that carry the billows; see `carried.wesl`.

import package::support::finite::finite_or_zero;

struct CurrentParams {
    // From the flow's rectangle to that of the last step: the corner, and its two sides.
    last_corner: vec2f,
    last_x_side: vec2f,
    last_y_side: vec2f,
    last_size: vec2u,
    size: vec2u,
    // The rectangle's sides in model units.
    sides: vec2f,
    // For each layer, 0 if it starts anew and otherwise 1.
    kept: vec2f,
    seconds: f32,
    // The share of the velocity that counts.
    carry: f32,
    noise_frequency: f32,
    heave_kept: f32,
}

var<uniform> params: CurrentParams;
var flow: texture_2d<f32>;
var clamped: sampler;

// Returns the velocity at a place from 0 to 1, and the share of fluid there.
fn current_at(place: vec2f) -> vec3f {
    let texel = finite_or_zero(textureSampleLevel(flow, clamped, place, 0.0));
    return vec3f(params.carry * texel.xy, saturate(texel.a));
}
