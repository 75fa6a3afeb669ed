// Gives each cell the first of its run as its parent, and clears that one's totals; see
// `pocket.wesl`.

import package::gpu::workgroups::WORKGROUP;
import super::pocket::{counts, fractions, label_of, labels, stencil_at, wholes};
import super::stencil::side_bits;

// A bit for each lane at which a run starts.
var<workgroup> run_starts: array<atomic<u32>, WORKGROUP / 32u>;

// Returns the lane at which this lane's run starts. Every lane must call it.
fn first_of_run(lane: u32, stencil: u32) -> u32 {
    if lane < WORKGROUP / 32u {
        atomicStore(&run_starts[lane], u32(lane == 0u));
    }
    workgroupBarrier();
    if side_bits(stencil, 0u) == 0u {
        atomicOr(&run_starts[lane / 32u], 1u << (lane % 32u));
    }
    workgroupBarrier();
    var word = lane / 32u;
    var starts = atomicLoad(&run_starts[word]) & (0xffffffffu >> (31u - lane % 32u));
    while starts == 0u {
        word--;
        starts = atomicLoad(&run_starts[word]);
    }
    return 32u * word + firstLeadingBit(starts);
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(local_invocation_index) lane: u32) {
    let index = thread.x;
    let first = first_of_run(lane, stencil_at(index));
    if stencil_at(index) != 0u {
        atomicStore(&labels[index], label_of(index - lane + first));
        if first == lane {
            atomicStore(&wholes[index], 0);
            atomicStore(&fractions[index], 0);
            atomicStore(&counts[index], 0u);
        }
    }
}
