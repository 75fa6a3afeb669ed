// Each thread adds one particle's speed, as a share of the limit, to the totals.

import package::gpu::speeds::add_speed;
import package::gpu::workgroups::WORKGROUP;
import super::slot::Slot;

struct TopSpeedParams {
    slot_count: u32,
    top_speed: f32,
}

var<uniform> params: TopSpeedParams;
var<storage, read> slots: array<Slot>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(local_invocation_index) lane: u32) {
    var speed = 0.0;
    if thread.x < params.slot_count && slots[thread.x].is_taken != 0u {
        speed = length(slots[thread.x].velocity) / params.top_speed;
    }
    add_speed(lane, speed);
}
