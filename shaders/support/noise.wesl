// Hashes and noise that need no state, and come out the same on every GPU.

import super::cube::cube_corner;

// 2^32 over the plastic number and over its square: the steps of Roberts' R2 sequence.
const R2_STEP_X: u32 = 3242174889u;
const R2_STEP_Y: u32 = 2447445414u;
// 2^32 over the golden ratio.
const GOLDEN_RATIO_STEP: u32 = 2654435769u;

// Scrambles a number by one step of the PCG generator, whose constants these are.
fn hash(seed: u32) -> u32 {
    let state = seed * 747796405u + 2891336453u;
    let word = ((state >> ((state >> 28u) + 4u)) ^ state) * 277803737u;
    return (word >> 22u) ^ word;
}

// A float in [0, 1), from the top 24 bits.
fn unit_float(bits: u32) -> f32 {
    return f32(bits >> 8u) / 16777216.0;
}

// Noise in [0, 1): the R2 sequence across pixels and the golden ratio across frames, in fixed
// point. Near pixels, and a few frames of one pixel, each cover the range evenly.
fn pixel_noise(pixel: vec2u, frame_index: u32) -> f32 {
    return unit_float(pixel.x * R2_STEP_X + pixel.y * R2_STEP_Y + frame_index * GOLDEN_RATIO_STEP);
}

// One of `count` points that cover the unit disc evenly, like a sunflower's seeds.
fn on_spiral(index: u32, count: u32) -> vec2f {
    const TAU = 6.2831853;
    let angle = TAU * unit_float(index * GOLDEN_RATIO_STEP);
    return sqrt((f32(index) + 0.5) / f32(count)) * vec2f(cos(angle), sin(angle));
}

// Four random numbers from -1 to 1 for a node of a lattice that repeats after `period` cells, and
// is at most that far outside. No two lattices may have the same sum of seed and period, which must
// fit a byte.
fn node_random(node: vec3i, period: i32, seed: i32) -> vec4f {
    let wrapped = node + period * (vec3i(node < vec3i(0)) - vec3i(node >= vec3i(period)));
    // A byte for each coordinate, and one for the lattice.
    let key = dot(wrapped, vec3i(1, 1 << 8u, 1 << 16u)) + ((seed + period) << 24u);
    return unpack4x8snorm(hash(hash(bitcast<u32>(key))));
}

// Smooth noise around zero, mostly within 0.5, that has `period` waves in each unit and repeats.
fn gradient_noise(point: vec3f, period: i32, seed: i32) -> f32 {
    let scaled = fract(point) * f32(period);
    let eased = smoothstep(vec3f(0.0), vec3f(1.0), fract(scaled));
    var sum = 0.0;
    for (var corner = 0u; corner < 8u; corner++) {
        let offset = cube_corner(corner);
        let gradient = node_random(vec3i(scaled) + offset, period, seed).xyz;
        let weights = select(1.0 - eased, eased, offset == vec3i(1));
        sum += weights.x * weights.y * weights.z * dot(gradient, fract(scaled) - vec3f(offset));
    }
    return sum;
}
