// Adds each run's sources to its pocket's totals, if that is sealed; see `pocket.wesl`. The run's
// first cell does that, and keeps the root as its parent.

import package::gpu::workgroups::WORKGROUP;
import package::spatial::union_find::root_of;
import super::pocket::{
    FRACTIONS, OUTSIDE, counts, fractions, index_of, label_of, labels, stencil_at, wholes,
};
@publish import super::pocket::parent_of;
import super::stencil::side_bits;

var<storage, read> residual: array<f32>;

// Each lane's source, and 1 if its run goes on from the lane before.
var<workgroup> terms: array<vec2f, WORKGROUP>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(local_invocation_index) lane: u32) {
    let index = thread.x;
    let stencil = stencil_at(index);
    let goes_on = lane > 0u && side_bits(stencil, 0u) != 0u;
    terms[lane] = vec2f(residual[select(0u, index, stencil != 0u)], f32(goes_on));
    workgroupBarrier();
    if stencil == 0u || goes_on {
        return;
    }
    let root = root_of(label_of(index));
    atomicStore(&labels[index], root);
    if root == OUTSIDE {
        return;
    }
    var sum = terms[lane].x;
    var end = lane + 1u;
    for (; end < WORKGROUP && terms[min(end, WORKGROUP - 1u)].y != 0.0; end++) {
        sum += terms[end].x;
    }
    atomicAdd(&wholes[index_of(root)], i32(round(sum)));
    atomicAdd(&fractions[index_of(root)], i32(round((sum - round(sum)) * FRACTIONS)));
    atomicAdd(&counts[index_of(root)], end - lane);
}
