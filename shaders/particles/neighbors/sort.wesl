// Each thread copies one slot's particle into its cell's list.

import package::gpu::workgroups::WORKGROUP;
import package::particles::slot::{Slot, at_wall_of};
import package::spatial::fill_lists::take_place;
import super::table::{Place, TableParams, Traits, cell_index, cell_of};

var<uniform> table: TableParams;
var<storage, read> slots: array<Slot>;
var<storage, read_write> places: array<Place>;
var<storage, read_write> traits: array<Traits>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    if thread.x < table.slot_count && slots[thread.x].is_taken != 0u {
        let slot = slots[thread.x];
        let index = take_place(cell_index(table, cell_of(slot.position)));
        places[index] = Place(slot.position, at_wall_of(slot.is_taken).x);
        traits[index] = Traits(slot.moment, thread.x, slot.velocity, slot.tint);
    }
}
