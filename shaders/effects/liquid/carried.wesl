// Reading what `scatter.wesl` gave the faces.

import package::support::cube::side_step;
import super::grid::{PARTICLES_IN_CELL, TOP_SPEED, face_index};
import super::weigh::WEIGHT_ONE;

var<storage, read> sums: array<vec2i>;

fn carried_mass(face: i32) -> f32 {
    return max(f32(sums[face].y), 0.0) / (WEIGHT_ONE * PARTICLES_IN_CELL);
}

// The particles' mean speed through a face. With none near, it is that of the faces around.
fn carried_speed(site: vec3i, axis: u32) -> f32 {
    var sum = vec2f(sums[face_index(site, axis)]);
    if sum.y == 0.0 {
        for (var side = 0u; side < 6u; side++) {
            sum += vec2f(sums[face_index(site + side_step(side), axis)]);
        }
    }
    return clamp(sum.x / max(sum.y, 1.0), -TOP_SPEED, TOP_SPEED);
}
