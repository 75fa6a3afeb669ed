// One of Chebyshev's steps toward the net's solution.

import super::knot::{Tie, skeleton};
import super::rows::{MatrixRow, ROW_GROUP, sum_rows};

var<storage, read> right_sides: array<vec4f>;
var<storage, read> corrections: array<vec4f>;
// Until it is written, it holds those from before the last step.
var<storage, read_write> corrections_out: array<vec4f>;

fn term(row: MatrixRow, index: u32, entry: Tie) -> vec3f {
    return entry.share * corrections[entry.leader].xyz;
}

fn finish(row: MatrixRow, product: vec3f) {
    let last = corrections[row.knot].xyz;
    let residual = right_sides[row.knot].xyz - product;
    let repeated = skeleton.momentum * (last - corrections_out[row.knot].xyz);
    let is_held = (row.is_rigid & skeleton.holds_bodies) != 0u;
    let next = select(last + skeleton.stride * residual + repeated, vec3f(0.0), is_held);
    corrections_out[row.knot] = vec4f(next, 0.0);
}

@compute @workgroup_size(ROW_GROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    sum_rows(group.x, lane);
}
