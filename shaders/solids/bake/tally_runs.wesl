// Each thread goes along one line of samples, and adds each run's vote to the samples in it: its
// score in the first round, and the mean of its samples' scores in the second. See `votes.wesl`.

import package::gpu::workgroups::PIXEL_TILE;
import super::tree::params;
import super::votes::{
    FRONT, MEANS_SHIFT, MEAN_STEPS, OPEN, SCORE_SHIFT, link_of, own_score, score_of_run,
};

var<storage, read_write> votes: array<atomic<u32>>;

// The axis is the thread's z.
@compute @workgroup_size(PIXEL_TILE, PIXEL_TILE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let axis = thread.z;
    let is_second_round = params.first != 0u;
    let all_counts = params.counts;
    let all_strides = vec3u(1u, all_counts.x, all_counts.x * all_counts.y);
    // Across the line in x and y, and along it in z.
    let counts = select(select(all_counts, all_counts.xzy, axis == 1u), all_counts.yzx, axis == 0u);
    let strides =
        select(select(all_strides, all_strides.xzy, axis == 1u), all_strides.yzx, axis == 0u);
    if any(thread.xy >= counts.xy) {
        return;
    }
    let first = dot(thread.xy, strides.xy);
    var run_start = 0u;
    var start_link = OPEN;
    var sum = 0u;
    var vote = atomicLoad(&votes[first]);
    for (var place = 1u; place <= counts.z; place++) {
        let is_last = place == counts.z;
        let next = atomicLoad(&votes[first + min(place, counts.z - 1u) * strides.z]);
        let links = vec2u(link_of(vote, axis, true), link_of(next, axis, false));
        sum += own_score(vote);
        vote = next;
        if !is_last && all(links == vec2u(OPEN)) {
            continue;
        }
        // Rounding may hide a triangle from one of the two samples.
        let ends = select(links, vec2u(FRONT), links == vec2u(OPEN));
        let score = score_of_run(start_link, select(ends.x, OPEN, is_last)) << SCORE_SHIFT;
        let mean = (MEAN_STEPS * sum / (place - run_start)) << MEANS_SHIFT;
        for (; run_start < place; run_start++) {
            atomicAdd(&votes[first + run_start * strides.z], select(score, mean, is_second_round));
        }
        start_link = ends.y;
        sum = 0u;
    }
}
