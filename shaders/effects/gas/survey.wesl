// Adds up the light that leaves the fire, with a workgroup for each region of the grid. A sample
// stands for a cube of voxels, and follows its light out in one direction. Both are picked at
// random, the same in every step, so that the sums do not flicker.

import package::gpu::sum::sum_lanes;
import package::gpu::workgroups::WORKGROUP;
import package::support::noise::{hash, unit_float};
import package::view::media::fire::{
    AIR_KELVIN, FIRE_REGIONS, FireLook, FireRegion, LUMINANCE, absorption, extinctions, is_glowing,
    radiance_at,
};

struct FireSurveyParams {
    look: FireLook,
    // The side of a sample's cube.
    stride: u32,
}

// The way out is taken in so many steps, each longer than the last.
const ESCAPE_STEPS: u32 = 14u;

var<uniform> params: FireSurveyParams;
var contents: texture_3d<f32>;
var clamped: sampler;
var<storage, read_write> regions_out: array<FireRegion>;

fn random_direction(seed: u32) -> vec3f {
    const TAU = 6.2831853;
    let height = 2.0 * unit_float(seed) - 1.0;
    let angle = TAU * unit_float(hash(seed));
    return vec3f(sqrt(1.0 - height * height) * vec2f(cos(angle), sin(angle)), height);
}

// Returns the share of the light from a place that is not absorbed on its way out. What is
// scattered gets out too.
fn escaping(start: vec3f, direction: vec3f, counts: vec3f) -> f32 {
    let growth = pow(2.0 * length(counts), 1.0 / f32(ESCAPE_STEPS - 1u));
    var span = vec2f(0.0, 0.5);
    var depth = 0.0;
    @unroll for (var step = 0u; step < ESCAPE_STEPS; step++) {
        let place = (start + 0.5 * (span.x + span.y) * direction) / counts;
        let held = textureSampleLevel(contents, clamped, place, 0.0);
        let taken = absorption(extinctions(params.look, held), params.look.color);
        depth += (span.y - span.x) * taken * f32(all(place == saturate(place)));
        span = vec2f(span.y, span.y * growth);
    }
    return exp(-depth);
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let counts = textureDimensions(contents);
    let cubes = (counts + params.stride - 1u) / params.stride;
    let first = group * cubes / FIRE_REGIONS;
    let size = (group + 1u) * cubes / FIRE_REGIONS - first;
    var power = vec4f(0.0);
    var moments = vec4f(0.0);
    for (var index = lane; index < size.x * size.y * size.z; index += WORKGROUP) {
        let cube = first + vec3u(index, index / size.x, index / (size.x * size.y)) % size;
        let seed = hash(cube.x + cubes.x * (cube.y + cubes.y * cube.z));
        let voxel = cube * params.stride + (vec3u(seed) >> vec3u(0u, 8u, 16u)) % params.stride;
        let held = textureLoad(contents, min(voxel, counts - 1u), 0);
        if is_glowing(held) && all(voxel < counts) {
            // Anywhere in the voxel, or a thick fire would have no sample near its surface.
            let place = vec3f(voxel) + unpack4x8unorm(hash(seed + 1u)).xyz;
            let left = escaping(place, random_direction(hash(seed)), vec3f(counts));
            let taken = absorption(extinctions(params.look, held), params.look.color);
            let light = radiance_at(params.look, held.y) * taken * left;
            let luminance = dot(light, LUMINANCE);
            power += vec4f(light, luminance);
            moments += luminance * vec4f(place, AIR_KELVIN + held.y);
        }
    }
    let volume = f32(params.stride * params.stride * params.stride);
    power = volume * sum_lanes(lane, power);
    moments = volume * sum_lanes(lane, moments);
    if lane == 0u {
        let region = group.x + FIRE_REGIONS * (group.y + FIRE_REGIONS * group.z);
        regions_out[region] = FireRegion(power.xyz, power.w, moments.xyz, moments.w);
    }
}
