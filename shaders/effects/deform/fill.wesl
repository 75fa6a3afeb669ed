// Each thread gives one node of a ring the mean of its neighbours further in, so that the spline
// has values all around the nodes that carry force.

import package::gpu::workgroups::WORKGROUP;
import super::lattice::{lattice, node_index};
import super::rings::{node_at, ring_of};

var<storage, read_write> nodes: array<vec4f>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let node = node_at(thread.x);
    if ring_of(node) == lattice.stage {
        var sum = vec4f(0.0);
        for (var at = 0; at < 27; at++) {
            let other = node + vec3i(at % 3, at / 3 % 3, at / 9) - 1;
            if ring_of(other) < lattice.stage {
                sum += vec4f(nodes[node_index(other)].xyz, 1.0);
            }
        }
        nodes[thread.x] = vec4f(sum.xyz / sum.w, 0.0);
    }
}
