// Pairs the first gap with the last particle, the second with the last but one, and so on until no
// gap lies before a particle. Each thread takes one slot.

import package::gpu::workgroups::WORKGROUP;
import package::spatial::prefix_sum::inclusive_prefix_sum;
import super::gap::{counts, gap_counts, is_gap, moves, params};

var<workgroup> all_gaps: atomic<u32>;
var<workgroup> earlier_gaps: atomic<u32>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let slot_count = params.slot_count;
    if lane == 0u {
        atomicStore(&all_gaps, 0u);
        atomicStore(&earlier_gaps, 0u);
    }
    workgroupBarrier();
    // Together, the lanes add up the gaps of all workgroups, and of those before this one.
    var share = vec2u(0u);
    for (var other = lane; other * WORKGROUP < slot_count; other += WORKGROUP) {
        share += gap_counts[other] * vec2u(1u, u32(other < group.x));
    }
    if share.x > 0u {
        atomicAdd(&all_gaps, share.x);
        atomicAdd(&earlier_gaps, share.y);
    }
    workgroupBarrier();
    let index = group.x * WORKGROUP + lane;
    let is_empty = is_gap(index);
    let gaps_so_far = atomicLoad(&earlier_gaps) + inclusive_prefix_sum(lane, u32(is_empty));
    let live = counts.end - atomicLoad(&all_gaps);
    if is_empty && index < live {
        moves[2u * (gaps_so_far - 1u) + 1u] = index;
    } else if !is_empty && index >= live && index < counts.end {
        let particles_after = live - (index + 1u - gaps_so_far);
        moves[2u * particles_after] = index;
    }
    if index + 1u == clamp(live, 1u, slot_count) {
        counts.next_end = live;
        counts.move_count = min(gaps_so_far, live);
    }
}
