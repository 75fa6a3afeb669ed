// The walls that a particle lies against, where the surface is theirs and not the liquid's own.

import package::effects::liquid::grid::{cell_index, corner_weight, corners_around};
import package::effects::liquid::weigh::walls;
import package::support::cube::cube_corner;
import package::support::vector::limited;
import super::params::params;

// In cells: a particle touches a wall up to the first distance, and ignores it from the second.
const TOUCHING: vec2f = vec2f(0.45, 0.9);

fn touch_at(distances: vec3f) -> vec3f {
    return 1.0 - smoothstep(vec3f(TOUCHING.x), vec3f(TOUCHING.y), distances);
}

// As a facet has it.
fn way_to_wall(place: vec3f) -> vec3f {
    let bits = vec3u(params.grid.open_sides) >> vec3u(0u, 2u, 4u);
    let to_low = vec3f((bits & vec3u(1u)) == vec3u(0u)) * touch_at(place);
    let from_high = vec3f(params.grid.size) - place;
    let to_high = vec3f((bits & vec3u(2u)) == vec3u(0u)) * touch_at(from_high);
    let corners = corners_around(place, vec3f(0.5));
    var sum = vec4f(0.0, 0.0, 0.0, 1e-6);
    for (var corner = 0u; corner < 8u; corner++) {
        let cell = clamp(corners.lowest + cube_corner(corner), vec3i(0), params.grid.size - 1);
        let normal = walls[cell_index(cell)].normal;
        let distance = walls[cell_index(cell)].distance + dot(place - vec3f(cell) - 0.5, normal);
        // A cell on the far side of a thin wall has no say.
        let weight = f32(distance > 0.0) * corner_weight(corners, corner).w;
        sum += weight * vec4f(-touch_at(vec3f(distance)) * normal, 1.0);
    }
    return limited(to_high - to_low + sum.xyz / sum.w, 1.0);
}
