// Each thread moves one particle into the gap that `pair.wesl` chose for it.

import package::gpu::workgroups::WORKGROUP;
import super::gap::{counts, moves, slots};

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    if thread.x < counts.move_count {
        let source = moves[2u * thread.x];
        slots[moves[2u * thread.x + 1u]] = slots[source];
        slots[source].is_taken = 0u;
    }
    if thread.x == 0u {
        counts.end = counts.next_end;
    }
}
