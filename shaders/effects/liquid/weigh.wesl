// Sharing a particle's mass among the cells around it. Sums are whole numbers, so that they do not
// depend on the order of threads.

import package::support::cube::cube_corner;
import super::grid::{cell_index, corner_weight, corners_around};
import super::sight::{Sight, sees_cell};

// A particle's whole weight in those sums.
const WEIGHT_ONE: f32 = 65536.0;

var<storage, read_write> masses: array<atomic<u32>>;

fn weigh(sight: Sight, place: vec3f) {
    let corners = corners_around(place, vec3f(0.5));
    // The cells that it sees share all of it, or liquid along a thin wall would count for less.
    var seen = select(1e-3, 1.0, sight.hidden == 0u);
    for (var corner = 0u; sight.hidden != 0u && corner < 8u; corner++) {
        let is_seen = sees_cell(sight, corners.lowest + cube_corner(corner));
        seen += f32(is_seen) * corner_weight(corners, corner).w;
    }
    for (var corner = 0u; corner < 8u; corner++) {
        let cell = corners.lowest + cube_corner(corner);
        if sees_cell(sight, cell) {
            let weight = u32(WEIGHT_ONE * corner_weight(corners, corner).w / seen + 0.5);
            atomicAdd(&masses[cell_index(cell)], weight);
        }
    }
}
