// Counts the bubbles, for how clean the pet is. `OnCpu::tally` does the same on the CPU.

import package::gpu::workgroups::WORKGROUP;
import super::pops::pops;
import super::skin::spot_of;

var<storage, read> lives: array<f32>;

var<workgroup> in_group: array<atomic<u32>, 3>;

// The caller has zeroed the tally.
@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(local_invocation_index) lane: u32) {
    if lane < 3u {
        atomicStore(&in_group[lane], 0u);
    }
    workgroupBarrier();
    if thread.x < arrayLength(&lives) {
        let spot = spot_of(thread.x);
        let is_wiped = lives[thread.x] > 0.0;
        let counts = spot.radius > 0.0 && !spot.is_hidden;
        atomicAdd(&in_group[0], u32(is_wiped));
        atomicAdd(&in_group[1], u32(counts));
        atomicAdd(&in_group[2], u32(counts && is_wiped));
    }
    workgroupBarrier();
    if lane < 3u {
        atomicAdd(&pops.tally[lane], atomicLoad(&in_group[lane]));
    }
}
