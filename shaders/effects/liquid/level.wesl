// Each thread finds how full one cell is: its mass over its room.

import package::gpu::workgroups::WORKGROUP;
import package::support::cube::side_step;
import super::fullness::NO_ROOM;
import super::grid::{PARTICLES_IN_CELL, cell_index, face_on, is_cell, site_of};
@publish import super::substep::params;
import super::walls::wall::{Gate, openness};
import super::weigh::WEIGHT_ONE;

var<storage, read> masses: array<u32>;
var<storage, read> rooms: array<f32>;
var<storage, read> gates: array<Gate>;
var<storage, read_write> levels_out: array<f32>;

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
    if doubt > 0.0 {
        var linked = vec2f(0.0);
        var around = vec2f(0.0);
        for (var side = 0u; side < 6u; side++) {
            let its = mass_and_room(cell + side_step(side));
            linked += openness(gates[face_on(cell, side)]) * its;
            around += its;
        }
        // A solid cell takes no part in the flow. Its level only continues the surface.
        sum += doubt * select(around, linked, linked.y > 0.0);
    }
    levels_out[thread.x] = select(NO_ROOM, sum.x / max(sum.y, LEAST_ROOM), sum.y > LEAST_ROOM);
}
