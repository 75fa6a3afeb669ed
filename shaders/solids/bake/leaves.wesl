// Each thread takes one leaf's triangles into the grid's units, and finds their box.

import package::gpu::workgroups::WORKGROUP;
import package::layout::vertex::PosedVertex;
import package::spatial::box_tree::TreeBox;
import super::tree::{Corners, LEAF_TRIANGLES, empty_box, joined, params};

var<storage, read> posed: array<PosedVertex>;
// Three vertices for each triangle, in the tree's order.
var<storage, read> triangles: array<u32>;
var<storage, read_write> corners: array<Corners>;
var<storage, read_write> nodes: array<TreeBox>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let bake = params;
    if thread.x >= bake.leaf_count {
        return;
    }
    var leaf = empty_box();
    let first = LEAF_TRIANGLES * thread.x;
    for (var index = first; index < min(first + LEAF_TRIANGLES, bake.triangle_count); index++) {
        let a = (posed[triangles[3u * index]].position - bake.origin) * bake.per_voxel;
        let b = (posed[triangles[3u * index + 1u]].position - bake.origin) * bake.per_voxel;
        let c = (posed[triangles[3u * index + 2u]].position - bake.origin) * bake.per_voxel;
        corners[index] = Corners(a, b, c);
        leaf = joined(leaf, TreeBox(min(a, min(b, c)), 0u, max(a, max(b, c))));
    }
    nodes[bake.leaf_count + thread.x] = leaf;
}
