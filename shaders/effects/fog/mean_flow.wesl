// Finds the flow's mean velocity in one workgroup, and moves the noise on by it.

import package::gpu::sum::sum_lanes;
import package::gpu::workgroups::WORKGROUP;
import super::carried::{MeanFlow, PATCH_TILES};
import super::current::{current_at, params};

// Samples each way.
const MEAN_SAMPLES: u32 = 32u;

var<storage, read_write> mean: MeanFlow;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(local_invocation_index) lane: u32) {
    var own = vec4f(0.0);
    for (var index = lane; index < MEAN_SAMPLES * MEAN_SAMPLES; index += WORKGROUP) {
        let node = vec2u(index % MEAN_SAMPLES, index / MEAN_SAMPLES);
        let current = current_at((vec2f(node) + 0.5) / f32(MEAN_SAMPLES));
        own += current.z * vec4f(current.xy, 1.0, 0.0);
    }
    let sum = sum_lanes(lane, own);
    if lane == 0u {
        let velocity = sum.xy / max(sum.z, 1.0);
        let shift = mean.shift + velocity * params.seconds * params.noise_frequency;
        mean = MeanFlow(velocity, shift - PATCH_TILES * round(shift / PATCH_TILES));
    }
}
