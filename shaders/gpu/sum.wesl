// A sum over a workgroup, in a fixed order so that its rounding repeats from run to run.

import super::workgroups::WORKGROUP;

// The lanes are summed as a square of this side, first each row and then the rows: sqrt(WORKGROUP).
const SUM_ROWS: u32 = 16u;

var<workgroup> lane_terms: array<vec4f, WORKGROUP>;
var<workgroup> row_sums: array<vec4f, SUM_ROWS>;

// Returns the sum of all lanes' terms to each. Every lane of the workgroup must call it.
fn sum_lanes(lane: u32, term: vec4f) -> vec4f {
    lane_terms[lane] = term;
    workgroupBarrier();
    if lane < SUM_ROWS {
        var row = vec4f(0.0);
        @unroll for (var column = 0u; column < SUM_ROWS; column++) {
            row += lane_terms[lane + column * SUM_ROWS];
        }
        row_sums[lane] = row;
    }
    workgroupBarrier();
    var sum = vec4f(0.0);
    @unroll for (var row = 0u; row < SUM_ROWS; row++) {
        sum += row_sums[row];
    }
    return sum;
}
