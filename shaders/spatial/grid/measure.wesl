// Measures the balls for `plan.wesl`. There are WORKGROUP workgroups: each bounds a share of the
// balls, counts them by size class, and empties a share of the tables.

import package::gpu::workgroups::WORKGROUP;
import package::layout::ball::{Ball, is_visible};
import package::spatial::allocate_lists::empty_list;
import package::spatial::demand::is_demanded;
import super::sizes::{Bounds, class_of, listed_radius, merge, merge_lanes, params};

var<storage, read> balls: array<Ball>;
var<storage, read_write> bounds_out: array<Bounds>;
var<storage, read_write> class_counts: array<atomic<u32>, WORKGROUP>;
var<storage, read_write> marks: array<u32>;

// In the whole dispatch.
const THREADS: u32 = WORKGROUP * WORKGROUP;
// Beyond any ball, so that bounds which start inside out take on the first that is merged in.
const FAR: f32 = 1e30;

var<workgroup> own_counts: array<atomic<u32>, WORKGROUP>;

@compute @workgroup_size(WORKGROUP)
fn main(
    @builtin(global_invocation_id) thread: vec3u,
    @builtin(workgroup_id) group: vec3u,
    @builtin(local_invocation_index) lane: u32,
) {
    if !is_demanded(params.ticket) {
        return;
    }
    atomicStore(&own_counts[lane], 0u);
    workgroupBarrier();
    for (var index = thread.x; index < params.cell_capacity; index += THREADS) {
        empty_list(index);
        // There is half a word of marks for each cell, and after them a word of filling for each.
        marks[index / 2u] = 0u;
        marks[params.cell_capacity / 2u + index] = 0u;
    }
    var bounds = Bounds(vec3f(FAR), vec3f(-FAR));
    for (var index = thread.x; index < params.ball_count; index += THREADS) {
        let ball = balls[index];
        if is_visible(ball) {
            let radius = listed_radius(ball);
            bounds = merge(bounds, Bounds(ball.center - radius, ball.center + radius));
            atomicAdd(&own_counts[class_of(radius)], 1u);
        } else if ball.radius < 0.0 {
            atomicAdd(&own_counts[0], 1u);
        }
    }
    let total = merge_lanes(lane, bounds);
    if lane == 0u {
        bounds_out[group.x] = total;
    }
    if atomicLoad(&own_counts[lane]) != 0u {
        atomicAdd(&class_counts[lane], atomicLoad(&own_counts[lane]));
    }
}
