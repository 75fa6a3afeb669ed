// Sharing a particle's mass among the cells around it. Sums are whole numbers, so that they do not
// depend on the order of threads.

import package::support::cube::cube_corner;
import super::grid::{cell_index, corner_weight, corners_around};
import entry::params;
import super::walls::wall::Wall;

// A particle's whole weight in those sums.
const WEIGHT_ONE: f32 = 65536.0;

var<storage, read> walls: array<Wall>;
var<storage, read_write> masses: array<atomic<u32>>;

// A cell gets nothing from behind its nearest wall, or liquid would show through a thin one.
fn weigh(place: vec3f) {
    let corners = corners_around(place, vec3f(0.5));
    for (var corner = 0u; corner < 8u; corner++) {
        let cell = clamp(corners.lowest + cube_corner(corner), vec3i(0), params.grid.size - 1);
        let index = cell_index(cell);
        if walls[index].distance + dot(place - vec3f(cell) - 0.5, walls[index].normal) > 0.0 {
            atomicAdd(&masses[index], u32(WEIGHT_ONE * corner_weight(corners, corner).w + 0.5));
        }
    }
}
