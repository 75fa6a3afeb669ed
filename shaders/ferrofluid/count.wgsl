@group(0) @binding(0) var<uniform> table: Table;
@group(1) @binding(0) var<storage, read> slots: array<Slot>;
@group(1) @binding(1) var<storage, read_write> counts: array<atomic<u32>>;
@group(1) @binding(2) var<storage, read_write> sorted_count: u32;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    if thread.x == 0u {
        sorted_count = 0u;
    }
    if thread.x < table.slot_count && slots[thread.x].is_taken != 0u {
        atomicAdd(&counts[cell_index(table.bits, cell_of(slots[thread.x].position))], 1u);
    }
}
