// What the kernels share that turn a flow into the pages of a blanket. `view/media/blanket.wesl`
// explains those, and box space.

import package::view::media::blanket::span_in_blanket;

struct BankParams {
    box_from_local: mat4x4f,
    // A unit of box space in model units, and the extinction per model unit at density 1.
    size: vec3f,
    extinction: f32,
    // In box space, for each unit of local distance.
    to_sun: vec3f,
    // How far the flow's rectangle is below a z of zero.
    level: f32,
    // The dye beyond the flow.
    distant_dye: vec4f,
    // Where the box's corner lies in the noise, in tiles.
    noise_corner: vec2f,
    // The least and the greatest z.
    heights: vec2f,
    // From box space to what the flow has carried: the corner, and a step along x and y.
    carried_corner: vec2f,
    carried_x_side: vec2f,
    carried_y_side: vec2f,
    carried_size: vec2u,
    noise_frequency: f32,
    // From 0 to 1, and round again.
    churn_phase: f32,
    detail: f32,
    softness: f32,
    // In model units.
    edge_fade: f32,
    // These are in box space. No top is higher over the ground than the last.
    lift: f32,
    wall_height: f32,
    tallest: f32,
    // Whether it is the fog beyond the flow, and whether it has a dye and a ground.
    is_distant: u32,
    has_dye: u32,
    has_ground: u32,
    // Since the view's last frame: how far the settings' drift has taken the billows, and the
    // seconds that have passed.
    drifted: vec2f,
    seconds: f32,
    // The share of the flow's velocity that carries them.
    carry: f32,
}

var<uniform> bank: BankParams;
var clamped: sampler;
// The page of that name.
var ground: texture_2d<f32>;

// Returns the place in box space of a texel's middle.
fn place_of(texel: vec2u, size: vec2u) -> vec2f {
    return (vec2f(texel) + 0.5) / vec2f(size);
}

// Returns the ground's z.
fn ground_under(place: vec2f) -> f32 {
    if bank.has_ground == 0u {
        return 0.0;
    }
    return textureSampleLevel(ground, clamped, place, 0.0).x;
}

// Returns how far a ray in box space goes before it leaves the box.
fn way_out(start: vec3f, direction: vec3f) -> f32 {
    return max(span_in_blanket(bank.heights, start, direction).y, 0.0);
}
