// Fills a cube that repeats with the noise of billows. A thread writes one texel: how deep a dent
// there is in the top, how thick the medium is, and the dent's slope along x and y.

import package::gpu::workgroups::PIXEL_TILE;
import package::support::cube::axis_step;
import package::support::noise::{gradient_noise, node_random};
import super::blanket::MAX_DENT_SLOPE;

// In texels. Rows of this length need no padding to be copied into a texture.
const NOISE_SIDE: u32 = 64u;
// Each octave's lattice cells along the cube's side. They share no factor, so that the lattices do
// not line up.
const PERIODS: vec3i = vec3i(4, 9, 19);
// Each octave's strength in the dents and in the thickness. Chosen by eye.
const DENT_AMPLITUDES: vec3f = vec3f(1.05, 0.65, 0.36);
// Light spreads through the smaller ones, so they count less in the slope.
const SLOPE_AMPLITUDES: vec3f = vec3f(0.8, 0.35, 0.12);
const THICKNESS_AMPLITUDES: vec3f = vec3f(0.8, 0.9, 0.9);
// What `puffs` gives on average, and how softly two of them meet.
const MEAN_PUFF: f32 = 0.27;
const CREASE_SHARPNESS: f32 = 14.0;
// Broad waves group the puffs, and bend them out of their rows by about this share of the cube.
const SWELL_PERIOD: i32 = 2;
const SWELL_AMPLITUDE: f32 = 0.9;
const BEND_PERIOD: i32 = 5;
const BEND: f32 = 0.11;
const THICKNESS_SEED: i32 = 100;

var<storage, read_write> noise_out: array<u32>;

// Returns the squared distance to the nearest of some scattered points, one in each cell, and in yz
// its slope. That is Worley's noise, whose round heads meet in creases.
fn puffs(point: vec3f, period: i32) -> vec3f {
    let scaled = point * f32(period);
    var sum = vec3f(0.0);
    for (var index = 0; index < 27; index++) {
        let cell = vec3i(scaled) + vec3i(index % 3, index / 3 % 3, index / 9) - 1;
        let offset = scaled - vec3f(cell) - 0.5 - 0.45 * node_random(cell, period, 0).xyz;
        sum += exp(-CREASE_SHARPNESS * dot(offset, offset)) * vec3f(1.0, offset.xy);
    }
    return vec3f(-log(sum.x) / CREASE_SHARPNESS, 2.0 * f32(period) * sum.yz / sum.x);
}

@compute @workgroup_size(PIXEL_TILE, PIXEL_TILE)
fn main(@builtin(global_invocation_id) texel: vec3u) {
    let point = (vec3f(texel) + 0.5) / f32(NOISE_SIDE);
    // The swell, its slope by differences, and the bend. One loop, so that the noise is compiled
    // once.
    var waves = mat2x3f();
    for (var index = 0; index < 6; index++) {
        let own = vec3f(vec3i(index % 3) == vec3i(0, 1, 2));
        let is_swell = index < 3;
        let place = point + f32(is_swell) * vec3f(own.yz, 0.0) / f32(NOISE_SIDE);
        let period = select(BEND_PERIOD, SWELL_PERIOD, is_swell);
        let wave = own * gradient_noise(place, period, 10 * max(index, 2));
        waves += mat2x3f(wave * f32(is_swell), wave * f32(!is_swell));
    }
    let swell = vec3f(waves[0].x, (waves[0].yz - waves[0].x) * f32(NOISE_SIDE));
    let bent = fract(point + BEND * waves[1]);
    var dent = vec3f(0.5, 0.0, 0.0) + SWELL_AMPLITUDE * swell;
    var thickness = 0.5;
    for (var octave = 0u; octave < 3u; octave++) {
        let own = axis_step(octave);
        let period = dot(own, PERIODS);
        let puff = puffs(bent, period) - vec3f(MEAN_PUFF, 0.0, 0.0);
        dent += puff * (vec3f(own) * mat3x3f(DENT_AMPLITUDES, SLOPE_AMPLITUDES, SLOPE_AMPLITUDES));
        let wave = gradient_noise(bent, period, THICKNESS_SEED);
        thickness += dot(vec3f(own), THICKNESS_AMPLITUDES) * wave;
    }
    let fields = vec4f(dent.x, thickness, 0.5 + 0.5 * dent.yz / MAX_DENT_SLOPE);
    noise_out[texel.x + NOISE_SIDE * (texel.y + NOISE_SIDE * texel.z)] = pack4x8unorm(fields);
}
