// Each thread adds one knot's correction to its motion in the field. The correction's gradient,
// which turns normals, is the one that best fits the knot's edges.

import package::effects::deform::change::{Change, IDENTITY, cofactors, outer, plus};
import package::gpu::workgroups::WORKGROUP;
import super::knot::{Sample, knots, skeleton, ties};

var<storage, read> free: array<Sample>;
var<storage, read> corrections: array<vec4f>;
var<storage, read_write> changes: array<Change>;

// Edges in one plane say nothing of the gradient across it, which this keeps at zero.
const LEAST_SPREAD: f32 = 0.002;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    if thread.x >= skeleton.knot_count {
        return;
    }
    let knot = knots[thread.x];
    let own = corrections[thread.x].xyz;
    var spread = IDENTITY * LEAST_SPREAD;
    var slopes = mat3x3f();
    let is_held = (knot.is_rigid & skeleton.holds_bodies) != 0u;
    for (var index = knot.edges.x; index < knot.edges.y && !is_held; index++) {
        let edge = ties[index];
        let along = (knots[edge.leader].position - knot.position) / skeleton.unit;
        spread += outer(along, edge.share * along);
        slopes += outer(corrections[edge.leader].xyz - own, edge.share * along);
    }
    // The cofactors of a symmetric matrix are its inverse times its determinant.
    let gradient = slopes * cofactors(spread) * (1.0 / determinant(spread));
    changes[thread.x] = plus(free[knot.point].change, 1.0, Change(skeleton.unit * own, gradient));
}
