// Each thread finds how open one site's faces are, and how much room its cell has.
//
// A face that a surface cuts is partly open, so that liquid glides along slopes (Batty, Bertails
// and Bridson, 2007). A wall may be far thinner than a cell, so a face is also shut if there is no
// straight way between the homes of its two cells.

import package::effects::liquid::grid::{
    Corners, are_open, block_step, cell_index, corner_weight, face_offset, is_cell, is_face,
    site_of,
};
@publish import package::effects::liquid::substep::params;
import package::gpu::workgroups::WORKGROUP;
import package::support::cube::{axis_step, cube_corner};
import super::nearest::nearest_bound;
import super::surveyed::{is_parted_from, walls};
import super::wall::{Gate, LEAST_CLEARANCE, NO_OWNER, WALL_REACH, free_share, height_over};

var<storage, read_write> gates_out: array<Gate>;
var<storage, read_write> rooms_out: array<f32>;

// Short enough that no surface is missed at LEAST_CLEARANCE.
const LEAST_STRIDE: f32 = 0.2;
const MAX_STRIDES: u32 = 16u;
// A face that lies along a surface opens within this distance of it.
const LEAST_TILT: f32 = 0.1;

fn gate_at(site: vec3i, axis: u32) -> Gate {
    let across = axis_step(axis);
    let is_high = !is_cell(site);
    let is_side = is_high || !is_cell(site - across);
    let is_shut = is_side && !are_open(is_high)[axis];
    let low = walls[cell_index(site - across)];
    let high = walls[cell_index(site)];
    if min(low.distance, high.distance) > 1.0 {
        return Gate(select(15u, 0u, is_shut) | (NO_OWNER << 4u), 0.0);
    }
    if max(low.distance, high.distance) < -1.0 {
        // Deep in a solid, no particle will ask.
        return Gate(high.owner << 4u, 0.0);
    }
    let start = vec3f(site - across) + 0.5 + low.home;
    let way = vec3f(site) + 0.5 + high.home - start;
    var place = vec3f(site) + face_offset(axis);
    var gate = Gate();
    var along = 0.0;
    // The face's centre, and then the way. One loop, so that `nearest_bound` is compiled once.
    for (var stride = 0u; stride < MAX_STRIDES && along <= length(way); stride++) {
        let bound = nearest_bound(place);
        if is_shut {
            // Where a collider covers the box's side, it is the collider that bears the liquid.
            let is_covered = bound.distance < LEAST_TILT;
            let owner = select(NO_OWNER, bound.owner, is_covered);
            return Gate(owner << 4u, f32(is_covered) * bound.velocity[axis]);
        } else if stride == 0u {
            let tilt = length(bound.normal * vec3f(1 - across));
            let height = bound.distance - LEAST_TILT * (1.0 - tilt);
            let open = saturate(0.5 + height / max(tilt, LEAST_TILT));
            let fifteenths = u32(15.0 * open + 0.5) * low.has_home * high.has_home;
            gate = Gate(fifteenths | (bound.owner << 4u), bound.velocity[axis]);
            if fifteenths == 0u || is_side {
                break;
            }
            along = LEAST_STRIDE;
        } else if bound.distance < LEAST_CLEARANCE {
            return Gate(bound.owner << 4u, bound.velocity[axis]);
        } else {
            along += max(bound.distance - 0.5 * LEAST_STRIDE, LEAST_STRIDE);
        }
        place = start + way * (along / max(length(way), LEAST_STRIDE));
    }
    return gate;
}

// How much of the weight in the middle of an eighth falls on the cells that are not hidden. It is
// in the cell a `step` away, and `hidden` has a bit for each `block_step`.
fn seen_share(hidden: u32, step: vec3i, eighth: u32) -> f32 {
    // Not by `corners_around`: FXC takes that middle for a whole number, and drops its `floor`.
    let is_high = cube_corner(eighth);
    let corners = Corners(step + is_high - 1, 0.75 - 0.5 * vec3f(is_high));
    var seen = 1.0;
    for (var corner = 0u; hidden != 0u && corner < 8u; corner++) {
        let neighbor = u32(dot(corners.lowest + cube_corner(corner) + 1, vec3i(1, 3, 9)));
        seen -= f32((hidden >> neighbor) & 1u) * corner_weight(corners, corner).w;
    }
    return seen;
}

// The mass that `weigh` would find in a cell if all around it were full.
fn room_at(cell: vec3i) -> f32 {
    let wall = walls[cell_index(cell)];
    if abs(wall.distance) >= WALL_REACH {
        return f32(wall.distance > 0.0);
    }
    var hidden = 0u;
    for (var neighbor = 0u; neighbor < 27u; neighbor++) {
        hidden |= u32(is_parted_from(cell, wall.planes, block_step(neighbor))) << neighbor;
    }
    var room = 0.0;
    for (var neighbor = 0u; neighbor < 27u; neighbor++) {
        let step = block_step(neighbor);
        let eighths = walls[cell_index(cell + step)].eighths;
        for (var eighth = 0u; eighth < 8u; eighth++) {
            var offset = vec3f(step) + 0.5 * vec3f(cube_corner(eighth)) - 0.25;
            let shares = max(1.0 - abs(offset), vec3f(0.0));
            let share = shares.x * shares.y * shares.z;
            if share == 0.0 {
                continue;
            }
            let seen = seen_share(hidden, step, eighth);
            // Beyond the box, it is the mirror image of an eighth of the cell inside.
            let is_beyond = (cell + step < vec3i(0)) | (cell + step >= params.grid.size);
            offset = select(offset, vec3f(step) - offset, is_beyond);
            let flips = dot(vec3u(is_beyond), vec3u(1u, 2u, 4u));
            let free = 1.0 - f32((eighths >> (4u * (eighth ^ flips))) & 15u) / 15.0;
            let in_front = free_share(height_over(wall.planes, offset));
            room += share / seen * min(free, in_front);
        }
    }
    return room / 8.0;
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    if thread.x >= params.grid.site_count {
        return;
    }
    let site = site_of(thread.x);
    for (var axis = 0u; axis < 3u; axis++) {
        if is_face(site, axis) {
            gates_out[3u * thread.x + axis] = gate_at(site, axis);
        }
    }
    rooms_out[thread.x] = room_at(site);
}
