// Puts new particles into the slots after the last that is taken, in their order. It runs as one
// workgroup, so that it can also count them in.

import package::gpu::workgroups::WORKGROUP;
import package::spatial::prefix_sum::inclusive_prefix_sum;
import super::newcomer::newcomers;
import super::slot::{PoolCounts, Slot};

struct AdmitParams {
    newcomer_count: u32,
    // How many more asked for a slot, but were too many for even an empty pool.
    surplus: u32,
    // Their `Slot::is_taken`.
    state: u32,
    // None gets a slot from this one on.
    limit: u32,
}

var<uniform> params: AdmitParams;
var<storage, read_write> slots: array<Slot>;
var<storage, read_write> counts: PoolCounts;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(local_invocation_index) lane: u32) {
    let batch = params;
    let first = counts.end;
    let room = clamp(batch.limit, first, arrayLength(&slots));
    storageBarrier();
    // Each lane takes a run of newcomers.
    let run_length = (batch.newcomer_count + WORKGROUP - 1u) / WORKGROUP;
    let run = min(run_length * vec2u(lane, lane + 1u), vec2u(batch.newcomer_count));
    var accepted = 0u;
    for (var index = run.x; index < run.y; index++) {
        accepted += u32(newcomers[index].is_declined == 0u);
    }
    var slot = first + inclusive_prefix_sum(lane, accepted) - accepted;
    for (var index = run.x; index < run.y; index++) {
        let it = newcomers[index];
        if it.is_declined == 0u {
            if slot < room {
                slots[slot] =
                    Slot(it.position, batch.state, it.velocity, 0u, vec3f(), it.tint, vec4f());
            }
            slot++;
        }
    }
    if lane == WORKGROUP - 1u {
        counts.end = min(slot, room);
        // The count stops at the largest u32.
        counts.turned_away += min(slot - counts.end + batch.surplus, ~counts.turned_away);
    }
}
