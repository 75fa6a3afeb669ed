// Turns what covers each cell into its surroundings and its pressure equation, and gives closed
// faces their walls' velocity. A thread takes one site.

import package::pressure::volume::stencil::{FACE_TO_AIR, OPEN_FACE, OUTLET_SHIFT, index_in};
import package::solids::obstacle::{obstacle_velocity, obstacles};
import package::support::cube::axis_step;
import super::faces::{faces, first_face};
import super::grid::{GAS_TILE_SIDE, GAS_TILE_WIDTH, are_open, gas, limit_speed, nearest_cell};
import super::surroundings::NO_WALLS;

// Among a word of surroundings: the cell itself, and the middle layer across each axis.
const MIDDLE: u32 = 0x2000u;
const MIDDLE_LAYERS: vec3u = vec3u(0x2492492u, 0x0e07038u, 0x003fe00u);

var<storage, read> owners: array<u32>;
var<storage, read_write> surroundings_out: array<u32>;
var<storage, read_write> stencils_out: array<u32>;
var<storage, read_write> pressure: array<f32>;

fn owner_of(cell: vec3i) -> u32 {
    return owners[index_in(gas.size, nearest_cell(cell))];
}

// Returns a bit for each of three cells that nothing covers. `columns` are their places in a row.
fn clear_in_row(columns: vec3i, row: i32) -> u32 {
    let held = vec3u(owners[row + columns.x], owners[row + columns.y], owners[row + columns.z]);
    return dot(vec3u(held == vec3u(0u)), vec3u(1u, 2u, 4u));
}

fn reachable_around(cell: vec3i) -> u32 {
    let low = nearest_cell(cell - 1);
    let high = nearest_cell(cell + 1);
    let columns = vec3i(low.x, cell.x, high.x);
    let rows = vec3i(low.y, cell.y, high.y) * index_in(gas.size, vec3i(0, 1, 0));
    var clear = 0u;
    @unroll for (var layer = 0; layer < 3; layer++) {
        let starts = rows + index_in(gas.size, nearest_cell(vec3i(0, 0, cell.z + layer - 1)));
        let bits = clear_in_row(columns, starts.x)
            | (clear_in_row(columns, starts.y) << 3u)
            | (clear_in_row(columns, starts.z) << 6u);
        clear |= bits << u32(9 * layer);
    }
    if clear == NO_WALLS {
        return clear;
    }
    // Each round takes one more step away from the middle, along an axis not yet taken.
    var reached = clear & MIDDLE;
    @unroll for (var round = 0u; round < 3u; round++) {
        let starts = vec3u(reached) & MIDDLE_LAYERS;
        let ends = (starts << vec3u(1u, 3u, 9u)) | (starts >> vec3u(1u, 3u, 9u));
        reached |= clear & (ends.x | ends.y | ends.z);
    }
    return reached;
}

fn stencil_of(cell: vec3i, around: u32) -> u32 {
    let is_first = cell == vec3i(0);
    let is_last = cell == gas.size - 1;
    let low = (vec3u(around) >> vec3u(12u, 10u, 4u)) & vec3u(!is_first);
    let high = (vec3u(around) >> vec3u(14u, 16u, 22u)) & vec3u(!is_last);
    let outlets = vec3u(is_first & are_open(0u)) + vec3u(is_last & are_open(1u));
    let outlet = FACE_TO_AIR * dot(outlets, vec3u(u32(around != 0u)));
    let sides = OPEN_FACE * dot(low + (high << vec3u(4u)), vec3u(1u, 1u << 8u, 1u << 16u));
    return sides | (outlet << OUTLET_SHIFT);
}

@compute @workgroup_size(GAS_TILE_WIDTH, GAS_TILE_SIDE, GAS_TILE_SIDE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let site = vec3i(thread);
    if any(site > gas.size) {
        return;
    }
    if all(site < gas.size) {
        let index = index_in(gas.size, site);
        let around = reachable_around(site);
        let stencil = stencil_of(site, around);
        surroundings_out[index] = around;
        stencils_out[index] = stencil;
        if stencil == 0u {
            pressure[index] = 0.0;
        }
        if around == NO_WALLS && all(site > vec3i(0)) {
            return;
        }
    }
    let is_shut = ((site == vec3i(0)) & !are_open(0u)) | ((site == gas.size) & !are_open(1u));
    @unroll for (var axis = 0u; axis < 3u; axis++) {
        let step = axis_step(axis);
        let owner = max(owner_of(site), owner_of(site - step));
        if is_shut[axis] {
            faces[first_face(site) + i32(axis)] = 0.0;
        } else if owner != 0u {
            let middle = vec3f(site) + 0.5 * vec3f(1 - step);
            let velocity = obstacle_velocity(obstacles[owner - 1u], middle);
            faces[first_face(site) + i32(axis)] = dot(limit_speed(velocity), vec3f(step));
        }
    }
}
