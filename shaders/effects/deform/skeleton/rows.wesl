// Sums over each row of the net's matrix, which `src/effects/deform/net.rs` builds and explains.
//
// A wall's corner is tied to hundreds of details, and a thread that summed those alone would keep
// all others waiting. So the first workgroups take one long row each, and in the later ones each
// thread takes a short row. The entry file gives the terms, and takes the sums.

import entry::{finish, term};
import package::gpu::workgroups::WORKGROUP;
import super::knot::{Tie, skeleton};

struct MatrixRow {
    entries: vec2u,
    knot: u32,
    is_rigid: u32,
}

// From the longest to the shortest.
var<storage, read> rows: array<MatrixRow>;
var<storage, read> entries: array<Tie>;

var<workgroup> partial_sums: array<vec3f, WORKGROUP>;

fn sum_rows(group: u32, lane: u32) {
    let is_long = group < skeleton.long_row_count;
    let short = skeleton.long_row_count + (group - skeleton.long_row_count) * WORKGROUP + lane;
    let index = select(short, group, is_long);
    let row = rows[min(index, skeleton.knot_count - 1u)];
    let stride = select(1u, WORKGROUP, is_long);
    var sum = vec3f(0.0);
    for (var at = row.entries.x + select(0u, lane, is_long); at < row.entries.y; at += stride) {
        sum += term(row, at, entries[at]);
    }
    partial_sums[lane] = sum;
    workgroupBarrier();
    if is_long && lane == 0u {
        for (var other = 1u; other < WORKGROUP; other++) {
            sum += partial_sums[other];
        }
    }
    if index < skeleton.knot_count && (!is_long || lane == 0u) {
        finish(row, sum);
    }
}
