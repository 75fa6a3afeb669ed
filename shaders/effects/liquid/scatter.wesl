// Each thread gives one particle's mass and momentum to the cells and faces around it. The particle
// also knows how the velocity slopes there, which keeps eddies turning: this is the APIC of Jiang,
// Schroeder, Selle, Teran and Stomakhin (2015).

import package::gpu::workgroups::WORKGROUP;
import package::particles::slot::FREE;
import package::support::cube::{axis_step, cube_corner};
import super::grid::{
    corner_weight, corners_around, face_index, face_offset, is_in_box, to_cell_speed, to_cells,
};
import super::parcel::{Parcel, along_axes};
import super::sight::{seen_weight, sees_face, sight_from};
@publish import super::substep::params;
import super::weigh::{WEIGHT_ONE, weigh};

var<storage, read> slots: array<Parcel>;
// For each face, its momentum and its weight.
var<storage, read_write> sums: array<atomic<i32>>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    if thread.x >= params.slot_count {
        return;
    }
    let parcel = slots[thread.x];
    let place = to_cells(parcel.position);
    if parcel.is_taken == FREE || !is_in_box(place) {
        return;
    }
    let sight = sight_from(place);
    weigh(sight, place);
    let velocity = to_cell_speed(parcel.velocity);
    let slopes = along_axes(parcel);
    for (var axis = 0u; axis < 3u; axis++) {
        let corners = corners_around(place, face_offset(axis));
        let seen = seen_weight(sight, corners, axis_step(axis));
        for (var corner = 0u; corner < 8u; corner++) {
            let step = cube_corner(corner);
            if !sees_face(sight, corners.lowest + step, axis) {
                continue;
            }
            let weight = round(WEIGHT_ONE * corner_weight(corners, corner).w / seen);
            let speed = velocity[axis] + dot(slopes[axis].xyz, vec3f(step) - corners.within);
            let face = face_index(corners.lowest + step, axis);
            atomicAdd(&sums[2 * face], i32(round(weight * speed)));
            atomicAdd(&sums[2 * face + 1], i32(weight));
        }
    }
}
