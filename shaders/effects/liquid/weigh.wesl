// Sharing a particle's mass among the cells around it. Sums are whole numbers, so that they do not
// depend on the order of threads.

import package::support::cube::cube_corner;
import super::grid::{cell_index, corner_weight, corners_around};
import super::sight::{Sight, seen_weight, sees_cell};

// A particle's whole weight in those sums.
const WEIGHT_ONE: f32 = 65536.0;

var<storage, read_write> masses: array<atomic<u32>>;

fn weigh(sight: Sight, place: vec3f) {
    let corners = corners_around(place, vec3f(0.5));
    let seen = seen_weight(sight, corners, vec3i(0));
    for (var corner = 0u; corner < 8u; corner++) {
        let cell = corners.lowest + cube_corner(corner);
        if sees_cell(sight, cell) {
            let weight = u32(WEIGHT_ONE * corner_weight(corners, corner).w / seen + 0.5);
            atomicAdd(&masses[cell_index(cell)], weight);
        }
    }
}
