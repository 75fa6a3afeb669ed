// Each thread takes one leaf's triangles into the grid's units, and sums them up.

import package::gpu::workgroups::WORKGROUP;
import package::layout::vertex::PosedVertex;
import super::tree::{Bunch, Corners, LEAF_TRIANGLES, doubled_facing, joined, no_bunch, params};

var<storage, read> posed: array<PosedVertex>;
// Three vertices for each triangle, in the tree's order.
var<storage, read> triangles: array<u32>;
var<storage, read_write> corners: array<Corners>;
var<storage, read_write> bunches: array<Bunch>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let bake = params;
    if thread.x >= bake.leaf_count {
        return;
    }
    var leaf = no_bunch();
    let first = LEAF_TRIANGLES * thread.x;
    for (var index = first; index < min(first + LEAF_TRIANGLES, bake.triangle_count); index++) {
        let a = (posed[triangles[3u * index]].position - bake.origin) * bake.per_voxel;
        let b = (posed[triangles[3u * index + 1u]].position - bake.origin) * bake.per_voxel;
        let c = (posed[triangles[3u * index + 2u]].position - bake.origin) * bake.per_voxel;
        corners[index] = Corners(a, b, c);
        let facing = 0.5 * doubled_facing(Corners(a, b, c));
        let area = length(facing);
        let low = min(a, min(b, c));
        let high = max(a, max(b, c));
        leaf = joined(leaf, Bunch(low, area, high, facing, area / 3.0 * (a + b + c)));
    }
    bunches[bake.leaf_count + thread.x] = leaf;
}
