// Each thread gives the colliders what one site's liquid does to them: its pressure and its drag.

import package::gpu::workgroups::WORKGROUP;
import package::pressure::volume::stencil::index_in;
import package::solids::ledger::{close_ledger, credit, open_ledger};
import package::support::cube::{axis_step, side_step};
import super::accounts::{arm_in_cells, impulse_account, wetting_account};
import super::grid::{face_offset, face_on, is_cell, is_face, site_of};
import super::stress::{IN_SOLID, guesses, viscous_force};
@publish import super::substep::params;
import super::walls::wall::{Gate, NO_OWNER, Wall, openness, owner_of};

var<storage, read> gates: array<Gate>;
var<storage, read> walls: array<Wall>;
var<storage, read> stencils: array<u32>;
var<storage, read> pressure: array<f32>;

// The turns of `push_back`: the six sides, for colliders other than the nearest; the nearest; its
// wet area; and the drag on each of three faces.
const NEAREST_TURN: u32 = 6u;
const WETTING_TURN: u32 = 7u;
const TURNS: u32 = 11u;

// One loop, so that `credit` is compiled once.
fn push_back(site: vec3i, index: u32) {
    let wall = walls[index];
    let cell = index_in(params.grid.size, min(site, params.grid.size - 1));
    let is_wet = is_cell(site) && stencils[cell] != 0u && wall.owner != NO_OWNER;
    let to_wall = -wall.distance * wall.normal;
    // What the nearest collider shuts of the cell's sides adds up to its surface within the cell.
    var surface = vec3f(0.0);
    let last = select(WETTING_TURN + 1u, TURNS, params.viscosity > 0.0);
    for (var turn = select(WETTING_TURN + 1u, 0u, is_wet); turn < last; turn++) {
        var owner = wall.owner;
        var offset = 0.5 + to_wall;
        var push = vec3f(0.0);
        if turn <= WETTING_TURN {
            var area = surface;
            if turn < NEAREST_TURN {
                let gate = gates[face_on(site, turn)];
                area = (1.0 - openness(gate)) * vec3f(side_step(turn));
                if owner_of(gate) == owner {
                    surface += area;
                    continue;
                }
                owner = owner_of(gate);
                offset = 0.5 + 0.5 * vec3f(side_step(turn));
            }
            push = area * pressure_at(pressure[cell], offset - 0.5);
        } else {
            let axis = turn - WETTING_TURN - 1u;
            let mass = guesses[3u * index + axis].mass;
            if !is_face(site, axis) || mass == 0.0 || mass == IN_SOLID {
                continue;
            }
            owner = owner_of(gates[3u * index + axis]);
            offset = face_offset(axis);
            push = -params.viscosity * viscous_force(site, axis).z * vec3f(axis_step(axis));
        }
        if owner == NO_OWNER {
            continue;
        }
        let arm = arm_in_cells(owner, vec3f(site) + offset);
        var account = impulse_account(owner);
        var moment = cross(arm, push);
        if turn == WETTING_TURN {
            let lever = cross(arm, wall.normal);
            account = wetting_account(owner);
            push = abs(surface);
            moment = length(surface) * lever * lever;
        }
        credit(account, push, moment);
    }
}

// The pressure a little way from a cell's centre. In liquid that bears no weight, it stays 0.
fn pressure_at(central: f32, offset: vec3f) -> f32 {
    let deeper = dot(params.grid.gravity, offset);
    // A centre is at least this deep before its pressure counts as that of liquid at rest.
    let resting = saturate(central / max(0.1 * length(params.grid.gravity), 1e-12));
    return max(central + resting * deeper, min(central, 0.0));
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(local_invocation_index) lane: u32) {
    open_ledger(lane);
    if thread.x < params.grid.site_count {
        push_back(site_of(thread.x), thread.x);
    }
    close_ledger(lane);
}
