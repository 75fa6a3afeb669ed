// Numbering a cube's axes, sides and corners, for loops over a cell's neighbours in a grid.

fn axis_step(axis: u32) -> vec3i {
    return vec3i(vec3u(axis) == vec3u(0u, 1u, 2u));
}

// Returns the step to the neighbour on a side: -X, +X, -Y, +Y, -Z or +Z. Side 6 is no step.
fn side_step(side: u32) -> vec3i {
    return axis_step(side / 2u) * (2 * i32(side % 2u) - 1);
}

// Returns the offset of one of eight corners, whose number has a bit for each axis.
fn cube_corner(corner: u32) -> vec3i {
    return vec3i((vec3u(corner) >> vec3u(0u, 1u, 2u)) & vec3u(1u));
}
