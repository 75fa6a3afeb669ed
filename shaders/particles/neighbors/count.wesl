// Counts the particles in each cell. Each thread takes one slot of the pool.

import package::gpu::workgroups::WORKGROUP;
import package::particles::slot::Slot;
import package::spatial::fill_lists::count_in;
import super::table::{TableParams, cell_index, cell_of};

var<uniform> table: TableParams;
var<storage, read> slots: array<Slot>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    if thread.x < table.slot_count && slots[thread.x].is_taken != 0u {
        count_in(cell_index(table, cell_of(slots[thread.x].position)));
    }
}
