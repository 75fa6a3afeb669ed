// Each thread finds how full one cell is: its mass over its room.

import package::gpu::workgroups::WORKGROUP;
import super::fullness::NO_ROOM;
import super::grid::{PARTICLES_IN_CELL, block_step, cell_index, is_cell, site_of};
import super::sight::CellLevel;
@publish import super::substep::params;
import super::walls::surveyed::{is_parted_from, walls};
import super::weigh::WEIGHT_ONE;

var<storage, read> masses: array<u32>;
var<storage, read> rooms: array<f32>;
var<storage, read_write> levels_out: array<CellLevel>;

// A cell with less room than this holds too few particles to judge by, and asks its neighbours.
const AMPLE_ROOM: f32 = 0.5;
const LEAST_ROOM: f32 = 0.02;

fn mass_and_room(cell: vec3i) -> vec2f {
    let index = cell_index(cell);
    return vec2f(f32(masses[index]) / (WEIGHT_ONE * PARTICLES_IN_CELL), rooms[index]);
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let cell = site_of(thread.x);
    if thread.x >= params.grid.site_count || !is_cell(cell) {
        return;
    }
    var sum = mass_and_room(cell);
    let doubt = 1.0 - sum.y / AMPLE_ROOM;
    let wall = walls[thread.x];
    for (var neighbor = 0u; doubt > 0.0 && wall.has_home != 0u && neighbor < 27u; neighbor++) {
        let step = block_step(neighbor);
        if !is_parted_from(cell, wall.planes, step) {
            sum += doubt * exp2(-f32(dot(step, step))) * mass_and_room(cell + step);
        }
    }
    let level = select(NO_ROOM, sum.x / max(sum.y, LEAST_ROOM), wall.has_home != 0u);
    levels_out[thread.x].level = level;
}
