// The coarse lattice on which light is worked out: upright columns of points over the flow texture.

import package::view::light::hook_types::Light;
import super::bank::to_box;

struct ColumnParams {
    size: vec3u,
    // Texels from one row of the light's buffer to the next.
    pitch: u32,
}

var<uniform> lattice: ColumnParams;

// Returns where the height of the walls' shadow is kept for a column and a light.
fn shadow_index(column: vec2u, light: u32) -> u32 {
    return column.x + lattice.size.x * (column.y + lattice.size.y * light);
}

// Returns the way to a light: in xyz the step in box space for each unit of local distance, and in
// w that distance.
fn way_to(light: Light) -> vec4f {
    return vec4f(to_box(light.toward, 0.0), light.distance);
}
