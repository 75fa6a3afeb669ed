// Fills a cube that repeats with the noise of billows. A thread writes one texel: how deep a dent
// there is in the top, how thick the medium is, and the dent's slope along x and y.

import package::gpu::workgroups::PIXEL_TILE;
import package::support::noise::{gradient_noise, node_random};
import super::blanket::MAX_DENT_SLOPE;

// In texels. Rows of this length need no padding to be copied into a texture.
const NOISE_SIDE: u32 = 64u;
// Each octave's lattice cells along the cube's side. They share no factor, so that the lattices do
// not line up.
const PERIODS: vec3i = vec3i(4, 9, 19);
// Each octave's strength in the dents and in the thickness. Chosen by eye.
const DENT_AMPLITUDES: vec3f = vec3f(1.0, 0.5, 0.22);
const THICKNESS_AMPLITUDES: vec3f = vec3f(0.8, 0.7, 0.5);
// What `puffs` gives on average, and how softly two of them meet.
const MEAN_PUFF: f32 = 0.25;
const CREASE_SHARPNESS: f32 = 14.0;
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
    var dent = vec3f(0.5, 0.0, 0.0);
    var thickness = 0.5;
    for (var octave = 0u; octave < 3u; octave++) {
        let own = vec3i(vec3u(octave) == vec3u(0u, 1u, 2u));
        let period = dot(own, PERIODS);
        let puff = puffs(point, period) - vec3f(MEAN_PUFF, 0.0, 0.0);
        dent += dot(vec3f(own), DENT_AMPLITUDES) * puff;
        let wave = gradient_noise(point, period, THICKNESS_SEED);
        thickness += dot(vec3f(own), THICKNESS_AMPLITUDES) * wave;
    }
    let fields = vec4f(dent.x, thickness, 0.5 + 0.5 * dent.yz / MAX_DENT_SLOPE);
    noise_out[texel.x + NOISE_SIDE * (texel.y + NOISE_SIDE * texel.z)] = pack4x8unorm(fields);
}
