// Sums over each row of the net's matrix, which `src/effects/deform/net.rs` builds and explains.
//
// A wall's corner is tied to hundreds of details, and a thread that summed those alone would keep
// all others waiting. So the first workgroups take one long row each, and in the later ones each
// thread takes a short row. The entry file gives the terms, and takes the sums.

import entry::{finish, term};
import super::knot::{Tie, skeleton};

struct MatrixRow {
    entries: vec2u,
    knot: u32,
    is_rigid: u32,
}

// From the longest to the shortest.
var<storage, read> rows: array<MatrixRow>;
var<storage, read> entries: array<Tie>;

// A house has only a few thousand rows, which small workgroups spread over more of the GPU.
const ROW_GROUP: u32 = 64u;

var<workgroup> partial_sums: array<vec3f, ROW_GROUP>;

// Zero from `end` on, without a branch.
fn term_before(row: MatrixRow, index: u32, end: u32) -> vec3f {
    let own = min(index, end - 1u);
    return f32(index < end) * term(row, own, entries[own]);
}

fn sum_rows(group: u32, lane: u32) {
    let is_long = group < skeleton.long_row_count;
    let short = skeleton.long_row_count + (group - skeleton.long_row_count) * ROW_GROUP + lane;
    let index = select(short, group, is_long);
    let row = rows[min(index, skeleton.knot_count - 1u)];
    let stride = select(1u, ROW_GROUP, is_long);
    var sum = vec3f(0.0);
    let end = select(0u, row.entries.y, index < skeleton.knot_count);
    // Four at a time, since each term is two loads of which the second must wait for the first. An
    // inner loop would not do: drivers leave it rolled up.
    for (var at = row.entries.x + select(0u, lane, is_long); at < end; at += 4u * stride) {
        sum += term_before(row, at, end) + term_before(row, at + stride, end)
            + term_before(row, at + 2u * stride, end) + term_before(row, at + 3u * stride, end);
    }
    partial_sums[lane] = sum;
    workgroupBarrier();
    if is_long && lane == 0u {
        for (var other = 1u; other < ROW_GROUP; other++) {
            sum += partial_sums[other];
        }
    }
    if index < skeleton.knot_count && (!is_long || lane == 0u) {
        finish(row, sum);
    }
}
