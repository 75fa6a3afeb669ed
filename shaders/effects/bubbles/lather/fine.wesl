// The fine bubbles in a lather are a pattern: spheres of several sizes fill the space around the
// mesh at rest, and show as circles where the lather's surface cuts them.

import package::support::noise::{hash, unit_float};

// The lattices of fine bubbles: how many, the widest cell in typical radii, and each next one's
// share of that.
const FINE_SIZES: u32 = 5u;
const WIDEST_CELL: f32 = 1.55;
const CELL_RATIO: f32 = 0.62;
// Only this share of the widest cells have a bubble.
const WIDEST_SHARE: f32 = 0.5;
// Turns each lattice against the last, so that their rows do not line up.
const LATTICE_TURN: mat3x3f = mat3x3f(0.36, 0.48, -0.8, -0.8, 0.6, 0.0, 0.48, 0.64, 0.6);
// The radii in pixels between which a fine bubble fades in, so that none sparkles.
const FAINT_PIXELS: f32 = 0.6;
const CLEAR_PIXELS: f32 = 2.4;

struct FineBubble {
    // From its middle, in its radii, along the surface and in the space of the pattern.
    offset: vec3f,
    // How much it shows: zero outside it, and where it is too small to make out.
    clarity: f32,
    // The same, but fading out toward its wall.
    hollow: f32,
    // Its radius.
    pixels: f32,
}

// Shifts each layer and each row of a lattice along, like bricks, so that no grid shows.
fn staggered(point: vec3f) -> vec3f {
    const GOLDEN_SHARE = 0.618034;
    let layer = floor(point.z);
    let y = point.y + fract(GOLDEN_SHARE * layer);
    return vec3f(point.x + fract(GOLDEN_SHARE * (floor(y) + 4.0 * layer)), y, point.z);
}

// Those at a point of a surface, the larger over the smaller. Lengths are in the widest cells.
fn fine_bubble_at(point: vec3f, normal: vec3f, pixel: f32) -> FineBubble {
    var found = FineBubble();
    var turn = LATTICE_TURN;
    var side = 1.0;
    for (var size = 0u; size < FINE_SIZES; size++) {
        let in_cells = staggered(turn * point / side);
        let cell = bitcast<vec3u>(vec3i(floor(in_cells)));
        let bits = hash(cell.x + hash(cell.y + hash(cell.z + size)));
        let random = vec4f((vec4u(bits) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(0xffu)) / 255.0;
        // It stays within its cell, so no other cell need be asked.
        let radius = mix(0.3, 0.5, random.w);
        let middle = mix(vec3f(radius), vec3f(1.0 - radius), random.xyz);
        let offset = (fract(in_cells) - middle) * turn;
        let below = dot(offset, normal);
        let cut = sqrt(max(radius * radius - below * below, 1e-6));
        let across = (offset - below * normal) / cut;
        let pixels = cut * side / pixel;
        let is_there = size > 0u || unit_float(hash(bits)) < WIDEST_SHARE;
        let is_within = saturate((1.0 - length(across)) * pixels) * f32(is_there);
        let clarity = is_within * smoothstep(FAINT_PIXELS, CLEAR_PIXELS, pixels);
        let wall = min(dot(across, across), 1.0);
        let shown = clarity * (1.0 - found.clarity);
        found.offset += shown * across;
        found.clarity += shown;
        found.hollow += shown * (1.0 - wall * wall);
        found.pixels += shown * pixels;
        turn = LATTICE_TURN * turn;
        side *= CELL_RATIO;
    }
    let per_clarity = 1.0 / max(found.clarity, 1e-6);
    found.offset *= per_clarity;
    found.pixels *= per_clarity;
    return found;
}
