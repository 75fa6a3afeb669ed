// Each thread copies one of the host's balls into the effect's space. Those past its count get no
// size, and bad ones a negative radius.

import package::gpu::workgroups::WORKGROUP;
import package::layout::ball::Ball;
import package::support::finite::are_moderate;
import super::bodies::RED_PER_BODY;

struct ImportParams {
    model_from_body: mat4x4f,
    scale: f32,
    body: u32,
    // Where the first goes.
    first: u32,
    capacity: u32,
    count_word: u32,
    has_count: u32,
}

var<uniform> params: ImportParams;
var<storage, read> given: array<array<vec4u, 2>>;
var<storage, read> counts: array<u32>;
var<storage, read_write> balls_out: array<Ball>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    if thread.x >= params.capacity {
        return;
    }
    let count = select(params.capacity, counts[params.count_word], params.has_count != 0u);
    let is_counted = thread.x < count;
    let bits = given[thread.x];
    let first = bitcast<vec4f>(bits[0]);
    let second = bitcast<vec4f>(bits[1]);
    let center = (params.model_from_body * vec4f(first.xyz, 1.0)).xyz;
    let sizes = params.scale * vec2f(first.w, second.w);
    var ball = Ball(vec3f(0.0), -f32(is_counted), vec3f(0.0), 0.0);
    if is_counted
        && are_moderate(bits[0])
        && are_moderate(bits[1])
        && are_moderate(bitcast<vec4u>(vec4f(center, max(sizes.x, sizes.y))))
        && first.w >= 0.0
        && second.w >= 0.0
    {
        let color = saturate(second.xyz) + vec3f(RED_PER_BODY * f32(params.body), 0.0, 0.0);
        ball = Ball(center, sizes.x, color, sizes.y);
    }
    balls_out[params.first + thread.x] = ball;
}
