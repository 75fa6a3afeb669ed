// Measures each particle.

@group(0) @binding(0) var<uniform> params: TallyParams;
@group(1) @binding(0) var<storage, read> slots: array<Slot>;
@group(1) @binding(1) var<storage, read_write> totals: SpeedTotals;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(local_invocation_index) lane: u32) {
    var speed = 0.0;
    if thread.x < params.slot_count && slots[thread.x].is_taken != 0u {
        speed = length(slots[thread.x].velocity) / MAX_SPEED;
    }
    add_speed(lane, speed);
}
