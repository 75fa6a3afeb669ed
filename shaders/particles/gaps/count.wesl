// Each workgroup counts the gaps among its slots, a thread for each.

import package::gpu::workgroups::WORKGROUP;
import super::gap::{gap_counts, is_gap};

var<workgroup> own_gaps: atomic<u32>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    if lane == 0u {
        atomicStore(&own_gaps, 0u);
    }
    workgroupBarrier();
    if is_gap(group.x * WORKGROUP + lane) {
        atomicAdd(&own_gaps, 1u);
    }
    workgroupBarrier();
    if lane == 0u {
        gap_counts[group.x] = atomicLoad(&own_gaps);
    }
}
