// Each thread finds how far one of the balls of a host's buffer has moved since the last frame.

import package::gpu::workgroups::WORKGROUP;
import package::support::finite::are_moderate;

struct ShiftParams {
    model_from_body: mat4x4f,
    previous_from_body: mat4x4f,
    // Where the first goes.
    first: u32,
    capacity: u32,
    // The vectors from one of `previous` to the next: 2 where it is the balls themselves.
    previous_stride: u32,
}

var<uniform> params: ShiftParams;
var<storage, read> given: array<vec4u>;
var<storage, read> previous: array<vec4u>;
var<storage, read_write> shifts_out: array<vec4f>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    if thread.x < params.capacity {
        let now = vec4f(bitcast<vec3f>(given[2u * thread.x].xyz), 1.0);
        let before = vec4f(bitcast<vec3f>(previous[params.previous_stride * thread.x].xyz), 1.0);
        let shift = params.model_from_body * now - params.previous_from_body * before;
        let is_sound = are_moderate(bitcast<vec4u>(shift));
        shifts_out[params.first + thread.x] = select(vec4f(0.0), shift, is_sound);
    }
}
