// Each thread blends one knot's motion with that of the rigid bodies near it.

import package::effects::deform::change::Change;
import package::gpu::workgroups::WORKGROUP;
import super::blend::blended;
import super::knot::{knots, skeleton};

// Each body's motion at the lattice's origin.
var<storage, read> body_changes: array<Change>;
var<storage, read_write> changes: array<Change>;

fn leader_change(body: u32) -> Change {
    return body_changes[body];
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    if thread.x < skeleton.knot_count {
        let knot = knots[thread.x];
        changes[thread.x] = blended(changes[thread.x], knot.pulls, knot.position - skeleton.origin);
    }
}
