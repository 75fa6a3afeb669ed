struct OpenList {
    start: u32,
    end: atomic<u32>,
}

@group(0) @binding(0) var<uniform> table: Table;
@group(1) @binding(0) var<storage, read> slots: array<Slot>;
@group(1) @binding(1) var<storage, read_write> cells: array<OpenList>;
@group(1) @binding(2) var<storage, read_write> places: array<Place>;
@group(1) @binding(3) var<storage, read_write> traits: array<Traits>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    if thread.x < table.slot_count && slots[thread.x].is_taken != 0u {
        let slot = slots[thread.x];
        let index = atomicAdd(&cells[cell_index(table.bits, cell_of(slot.position))].end, 1u);
        places[index] = Place(slot.position, 0.0);
        traits[index] = Traits(slot.moment, thread.x, slot.velocity);
    }
}
