// Each thread moves one vertex with the field.

import package::gpu::workgroups::WORKGROUP;
import super::change::{DeformedVertex, applied, rest};
import super::field::{by_lattice, by_shapers};
import super::lattice::lattice;
import super::limits::{FoldLimits, shaper_gain, sphere_gain};

var<storage, read> limits: FoldLimits;
var<storage, read_write> vertices_out: array<DeformedVertex>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    if thread.x < lattice.vertex_count {
        let unshaped = by_lattice(thread.x, sphere_gain(limits.squash));
        let change = by_shapers(thread.x, unshaped, shaper_gain(limits.folds));
        vertices_out[thread.x] = applied(change, rest[thread.x]);
    }
}
