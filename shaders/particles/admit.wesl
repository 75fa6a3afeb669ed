// Puts new particles into the slots after the last that is taken. It runs as one workgroup, so that
// it can also count them in.

import package::gpu::workgroups::WORKGROUP;
import super::slot::{PoolCounts, Slot};

struct Particle {
    position: vec3f,
    velocity: vec3f,
}

struct AdmitParams {
    newcomer_count: u32,
    // How many more asked for a slot, but were too many for even an empty pool.
    surplus: u32,
}

var<uniform> params: AdmitParams;
var<storage, read_write> slots: array<Slot>;
var<storage, read> newcomers: array<Particle>;
var<storage, read_write> counts: PoolCounts;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(local_invocation_index) lane: u32) {
    let first = counts.end;
    let admitted = min(params.newcomer_count, arrayLength(&slots) - first);
    let left_over = params.newcomer_count - admitted + params.surplus;
    storageBarrier();
    if lane == 0u {
        counts.end = first + admitted;
        // The count stops at the largest u32.
        counts.turned_away += min(left_over, ~counts.turned_away);
    }
    for (var index = lane; index < admitted; index += WORKGROUP) {
        let newcomer = newcomers[index];
        slots[first + index] =
            Slot(newcomer.position, 1u, newcomer.velocity, 0u, vec3f(0.0), vec4f(0.0));
    }
}
