// Counts each workgroup's free slots.

@group(0) @binding(0) var<uniform> params: AdmitParams;
@group(1) @binding(0) var<storage, read> slots: array<Slot>;
@group(1) @binding(1) var<storage, read_write> free_counts: array<u32>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let index = group.x * WORKGROUP + lane;
    let sum = inclusive_prefix_sum(lane, u32(index < params.slot_count && slots[index].is_taken == 0u));
    if lane == WORKGROUP - 1u {
        free_counts[group.x] = sum;
    }
}
