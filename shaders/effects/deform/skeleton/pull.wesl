// Each thread blends one knot's motion with that of the rigid bodies near it.

import package::effects::deform::change::Change;
import package::gpu::workgroups::WORKGROUP;
import super::blend::blended;
import super::knot::{Sample, knots, skeleton};

// Each body's motion at the lattice's origin.
var<storage, read> body_changes: array<Change>;
var<storage, read_write> changes: array<Change>;
// What the net starts from when it settles again.
var<storage, read_write> free: array<Sample>;

fn leader_change(body: u32) -> Change {
    return body_changes[body];
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    if thread.x < skeleton.knot_count {
        let knot = knots[thread.x];
        let pulled = blended(changes[thread.x], knot.pulls, knot.position - skeleton.origin);
        changes[thread.x] = pulled;
        free[knot.point] = Sample(pulled, pulled.gradient);
    }
}
