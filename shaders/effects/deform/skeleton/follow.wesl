// Each thread moves one vertex with the knots that it follows.

import package::effects::deform::change::{Change, DeformedVertex, IDENTITY, applied, rest};
import package::gpu::workgroups::WORKGROUP;
import super::blend::blended;
import super::knot::{Sample, skeleton};

struct Leaf {
    // From the weighted mean of its knots.
    offset: vec3f,
    ties: vec2u,
}

var<storage, read> leaves: array<Leaf>;
var<storage, read> free: array<Sample>;
var<storage, read> changes: array<Change>;
var<storage, read_write> vertices_out: array<DeformedVertex>;

fn leader_change(knot: u32) -> Change {
    return changes[knot];
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    if thread.x < skeleton.vertex_count {
        let own = free[thread.x].change;
        var change = blended(own, leaves[thread.x].ties, leaves[thread.x].offset);
        // The guards see to the field's gradient alone.
        if determinant(IDENTITY + change.gradient) <= 0.0 {
            change.gradient = own.gradient;
        }
        vertices_out[thread.x] = applied(change, rest[thread.x]);
    }
}
