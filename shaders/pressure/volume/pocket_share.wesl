// Takes a sealed pocket's mean source from each of its cells; see `pocket.wesl`.

import package::gpu::workgroups::WORKGROUP;
import super::pocket::{
    FRACTIONS, OUTSIDE, counts, fractions, index_of, label_of, parent_of, stencil_at, wholes,
};

var<storage, read_write> residual: array<f32>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    if stencil_at(thread.x) == 0u {
        return;
    }
    // A cell's parent is the first of its run, whose parent is the root.
    let root = parent_of(parent_of(label_of(thread.x)));
    if root != OUTSIDE {
        let at = index_of(root);
        let sum = f32(atomicLoad(&wholes[at])) + f32(atomicLoad(&fractions[at])) / FRACTIONS;
        residual[thread.x] -= sum / f32(atomicLoad(&counts[at]));
    }
}
