// The walls that a particle lies against, where the surface is theirs and not the liquid's own.

import package::effects::liquid::grid::{are_open, corner_weight, corners_around, nearest_cell};
import package::effects::liquid::sight::{height_over_wall, plane_of};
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
    let to_low = vec3f(!are_open(false)) * touch_at(place);
    let to_high = vec3f(!are_open(true)) * touch_at(vec3f(params.grid.size) - place);
    let corners = corners_around(place, vec3f(0.5));
    var sum = vec4f(0.0, 0.0, 0.0, 1e-6);
    for (var corner = 0u; corner < 8u; corner++) {
        let cell = corners.lowest + cube_corner(corner);
        let distance = dot(plane_of(cell), vec4f(place - vec3f(nearest_cell(cell)) - 0.5, 1.0));
        // A cell on the far side of a thin wall has no say.
        let weight = f32(height_over_wall(cell, place) > 0.0) * corner_weight(corners, corner).w;
        sum += weight * vec4f(-touch_at(vec3f(distance)) * plane_of(cell).xyz, 1.0);
    }
    return limited(to_high - to_low + sum.xyz / sum.w, 1.0);
}
