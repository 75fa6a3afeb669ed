// Each thread declines one place of a spawn if it is outside the shape, or has liquid already. The
// particles that were there before the spawn have been sorted.

import package::gpu::workgroups::WORKGROUP;
import package::solids::shape::{PackedShape, is_field, is_inside};
import super::neighbors::table::{Place, TableParams, cell_index, cell_of};
import super::newcomer::newcomers;

struct SpawnParams {
    table: TableParams,
    region: PackedShape,
    newcomer_count: u32,
}

var<uniform> params: SpawnParams;
var<storage, read> cells: array<vec2u>;
var<storage, read> places: array<Place>;

// A new particle is no nearer to an old one than this, where their cores start to repel.
const ROOM: f32 = 0.9;
// In a pile of more than this many in a cell, one of them is surely near.
const CROWDED_CELL: u32 = 64u;

fn has_liquid(table: TableParams, position: vec3f) -> bool {
    let first = cell_of(position - ROOM);
    let counts = cell_of(position + ROOM) - first + 1;
    for (var number = 0; number < counts.x * counts.y * counts.z; number++) {
        let cell = first + (number / vec3i(1, counts.x, counts.x * counts.y)) % counts;
        let list = cells[cell_index(table, cell)];
        for (var other = list.x; other < min(list.y, list.x + CROWDED_CELL); other++) {
            if distance(places[other].position, position) < ROOM {
                return true;
            }
        }
    }
    return false;
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let spawn = params;
    if thread.x < spawn.newcomer_count {
        let position = newcomers[thread.x].position;
        let is_outside = is_field(spawn.region) && !is_inside(spawn.region, position);
        let is_filled = spawn.table.slot_count > 0u && has_liquid(spawn.table, position);
        newcomers[thread.x].is_declined = u32(is_outside || is_filled);
    }
}
