// Each cell's walls, as the survey has left them.

import package::effects::liquid::grid::{cell_index, nearest_cell};
import super::wall::{Wall, are_parted};

var<storage, read> walls: array<Wall>;

// Whether a wall lies between a cell, which has these planes, and its neighbour.
fn is_parted_from(cell: vec3i, planes: vec3u, step: vec3i) -> bool {
    let other = nearest_cell(cell + step);
    return are_parted(planes, other - nearest_cell(cell), walls[cell_index(other)].planes);
}
