// Reading how full the cells are: 1 within the liquid, and a half at its surface. A cell on the far
// side of a thin wall tells nothing of this side, and is left out.

import package::support::cube::cube_corner;
import super::grid::{cell_index, corner_weight, corners_around, is_cell};
import super::sight::{Sight, is_walled_off, levels, sees_cell};

// The level of a cell that is deep in a solid.
const NO_ROOM: f32 = -1.0;
const SURFACE_LEVEL: f32 = 0.5;

// Beyond an open side there is air.
fn level_of(cell: vec3i) -> f32 {
    return select(0.0, levels[cell_index(cell)].level, is_cell(cell));
}

fn is_liquid(cell: vec3i) -> bool {
    return level_of(cell) > SURFACE_LEVEL;
}

// The level a step away from a cell, or the cell's own if that tells nothing.
fn level_beside(cell: vec3i, step: vec3i) -> f32 {
    let level = levels[cell_index(cell + step)].level;
    return select(level, level_of(cell), level == NO_ROOM || is_walled_off(cell, step));
}

// A cell's level as it is seen from a place, or NO_ROOM.
fn level_seen(sight: Sight, cell: vec3i) -> f32 {
    return select(NO_ROOM, levels[cell_index(cell)].level, sees_cell(sight, cell));
}

// The level's slope at a place, and in w the level.
fn sloped_level_at(sight: Sight, place: vec3f) -> vec4f {
    let corners = corners_around(place, vec3f(0.5));
    var sum = vec4f(0.0);
    var weights = vec4f(0.0, 0.0, 0.0, 1e-6);
    for (var corner = 0u; corner < 8u; corner++) {
        let level = level_seen(sight, corners.lowest + cube_corner(corner));
        let weight = f32(level != NO_ROOM) * corner_weight(corners, corner);
        sum += weight * level;
        weights += weight;
    }
    let level = sum.w / weights.w;
    return vec4f((sum.xyz - level * weights.xyz) / weights.w, level);
}

fn level_at(sight: Sight, place: vec3f) -> f32 {
    return sloped_level_at(sight, place).w;
}

// How far a place of some level is from a flat surface. This undoes the blur of `weigh`.
fn surface_distance(level: f32) -> f32 {
    return 1.0 - sqrt(2.0 * saturate(min(level, 1.0 - level)));
}
