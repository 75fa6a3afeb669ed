// Each workgroup holds a run of targets against a batch of balls.
//
// Targets that follow each other mostly lie together, since they are in the mesh's order. So the
// threads first take a ball each and keep those that reach the box around the run, and then each
// tries its target against only those.

import package::gpu::workgroups::WORKGROUP;
import package::support::finite::are_moderate;
import package::support::ordered::ordered_bits;
import super::scrub::{params, target_sphere, touch};

// Balls as bits, since the host's may be anything. A centre and a radius come first.
var<storage, read> given: array<array<vec4u, 2>>;
var<storage, read> counts: array<u32>;

// Their list takes half of the memory that a workgroup may have.
const BALLS_PER_BATCH: u32 = 512u;

// The most of each coordinate in the run, and of its negative, as `ordered_bits`.
var<workgroup> extremes: array<atomic<u32>, 6>;
var<workgroup> kept: array<vec4f, BALLS_PER_BATCH>;
var<workgroup> kept_count: atomic<u32>;

fn extreme(first: u32) -> vec3u {
    let x = atomicLoad(&extremes[first]);
    return vec3u(x, atomicLoad(&extremes[first + 1u]), atomicLoad(&extremes[first + 2u]));
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(local_invocation_index) lane: u32) {
    if lane < 6u {
        atomicStore(&extremes[lane], 0u);
    }
    atomicStore(&kept_count, 0u);
    workgroupBarrier();
    let sphere = target_sphere(thread.x);
    if sphere.w >= 0.0 {
        let high = ordered_bits(sphere.xyz + sphere.w);
        let low = ordered_bits(sphere.xyz - sphere.w);
        for (var axis = 0; axis < 3; axis++) {
            atomicMax(&extremes[axis], high[axis]);
            atomicMax(&extremes[3 + axis], ~low[axis]);
        }
    }
    workgroupBarrier();

    let highest = extreme(0u);
    let lowest = ~extreme(3u);
    let counted = select(params.tool_count, counts[params.count_word], params.has_count != 0u);
    let end = min((thread.y + 1u) * BALLS_PER_BATCH, min(counted, params.tool_count));
    for (var index = thread.y * BALLS_PER_BATCH + lane; index < end; index += WORKGROUP) {
        let bits = given[index][0];
        let ball = bitcast<vec4f>(bits);
        let is_near = all(ordered_bits(ball.xyz - ball.w) <= highest)
            && all(ordered_bits(ball.xyz + ball.w) >= lowest);
        if is_near && are_moderate(bits) && ball.w > 0.0 {
            kept[atomicAdd(&kept_count, 1u)] = ball;
        }
    }
    workgroupBarrier();

    let candidates = select(0u, atomicLoad(&kept_count), sphere.w >= 0.0);
    for (var index = 0u; index < candidates; index++) {
        if distance(kept[index].xyz, sphere.xyz) <= kept[index].w + sphere.w {
            touch(thread.x);
            return;
        }
    }
}
