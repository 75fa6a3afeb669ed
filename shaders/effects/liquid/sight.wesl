// Which cells and faces a particle has to do with: none that lie on the far side of a wall. Without
// that, a thin wall would let mass and momentum through.

import package::support::cube::{axis_step, cube_corner};
import super::grid::{Corners, block_step, cell_index, corner_weight, nearest_cell};
import super::walls::wall::{WALL_REACH, are_parted, height_over, unpack_plane};

struct CellLevel {
    // As its `Wall` has them.
    planes: vec3u,
    // See `fullness.wesl`.
    level: f32,
}

var<storage, read> levels: array<CellLevel>;

// The normal of a cell's nearest wall, and its distance from the cell's centre.
fn plane_of(cell: vec3i) -> vec4f {
    return unpack_plane(levels[cell_index(cell)].planes.x);
}

// How far a place is in front of a cell's walls.
fn height_over_wall(cell: vec3i, place: vec3f) -> f32 {
    let center = vec3f(nearest_cell(cell)) + 0.5;
    return height_over(levels[cell_index(cell)].planes, place - center);
}

fn is_walled_off(cell: vec3i, step: vec3i) -> bool {
    let other = nearest_cell(cell + step);
    let way = other - nearest_cell(cell);
    return are_parted(levels[cell_index(cell)].planes, way, levels[cell_index(other)].planes);
}

struct Sight {
    // The place's own cell, and a bit for each `block_step` from there.
    cell: vec3i,
    hidden: u32,
}

fn sight_from(place: vec3f) -> Sight {
    var sight = Sight(vec3i(floor(place)), 0u);
    let is_near_wall = plane_of(sight.cell).w < WALL_REACH;
    for (var neighbor = 0u; is_near_wall && neighbor < 27u; neighbor++) {
        let is_hidden = height_over_wall(sight.cell + block_step(neighbor), place) <= 0.0;
        sight.hidden |= u32(is_hidden) << neighbor;
    }
    return sight;
}

// For a cell that touches the place's own.
fn sees_cell(sight: Sight, cell: vec3i) -> bool {
    return ((sight.hidden >> u32(dot(cell - sight.cell + 1, vec3i(1, 3, 9)))) & 1u) == 0u;
}

fn sees_face(sight: Sight, site: vec3i, axis: u32) -> bool {
    return sees_cell(sight, site) || sees_cell(sight, site - axis_step(axis));
}

// The weight of the corners that a place sees, which share all of it: otherwise liquid along a thin
// wall would count for less, and the way to the faces and back could gain energy. The corners are
// faces if `across` is their axis's step, and cells if it is zero.
fn seen_weight(sight: Sight, corners: Corners, across: vec3i) -> f32 {
    var seen = select(1e-3, 1.0, sight.hidden == 0u);
    for (var corner = 0u; sight.hidden != 0u && corner < 8u; corner++) {
        let site = corners.lowest + cube_corner(corner);
        let is_seen = sees_cell(sight, site) || sees_cell(sight, site - across);
        seen += f32(is_seen) * corner_weight(corners, corner).w;
    }
    return seen;
}
