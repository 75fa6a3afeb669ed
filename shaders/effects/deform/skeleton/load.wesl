// Finds the right side of the net's system from the field, and starts the corrections at zero.

import super::knot::{Sample, Tie, knots, skeleton};
import super::rows::{MatrixRow, ROW_GROUP, sum_rows};

var<storage, read> levers: array<vec4f>;
var<storage, read> free: array<Sample>;
var<storage, read_write> right_sides: array<vec4f>;
var<storage, read_write> corrections_out: array<vec4f>;

fn term(row: MatrixRow, index: u32, entry: Tie) -> vec3f {
    let own = free[knots[row.knot].point];
    let other = free[knots[entry.leader].point];
    let apart = (other.change.shift - own.change.shift) / skeleton.unit;
    return other.gap_gradient * levers[index].xyz - levers[index].w * apart;
}

fn finish(row: MatrixRow, sum: vec3f) {
    right_sides[row.knot] = vec4f(sum, 0.0);
    corrections_out[row.knot] = vec4f(0.0);
}

@compute @workgroup_size(ROW_GROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    sum_rows(group.x, lane);
}
