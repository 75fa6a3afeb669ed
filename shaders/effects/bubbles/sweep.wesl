// Once a tally has found all bubbles that count wiped, this wipes the hidden ones too. Otherwise
// some would peep out of a clean pet's armpits.

import package::gpu::workgroups::WORKGROUP;
import super::life::brushed;
import super::pops::pops;
import super::skin::{HIDDEN_BIT, anchors};

var<storage, read_write> lives: array<f32>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    if thread.x < arrayLength(&lives) && anchors[thread.x].triangle >= HIDDEN_BIT {
        let counted = atomicLoad(&pops.tally[1]);
        if counted > 0u && counted == atomicLoad(&pops.tally[2]) {
            lives[thread.x] = brushed(lives[thread.x], false);
        }
    }
}
