// Unites pockets across the tiles' west and south borders; see `pocket.wesl`. A workgroup takes a
// tile, and a thread one face of either border.

import package::pressure::planar::stencil::step_toward;
import super::grid::{TILE, in_grid};
import super::links::{links_at, through_face};
import super::pocket::label_of;
import package::spatial::union_find::unite;
@publish import super::pocket_labels::{lower_parent, parent_of};

@compute @workgroup_size(TILE, 2)
fn main(@builtin(workgroup_id) tile: vec3u, @builtin(local_invocation_id) local: vec3u) {
    let side = 2u * local.y;
    let along = step_toward(3u - side);
    let cell = vec2i(tile.xy * TILE) + i32(local.x) * along;
    if !in_grid(cell) {
        return;
    }
    let next = through_face(cell, side);
    // The pair before this one along the border unites the same two sets.
    let repeats = local.x > 0u && (links_at(cell) & links_at(next) & (1u << (2u - side))) != 0u;
    if any(next != cell) && !repeats {
        unite(label_of(cell), label_of(next));
    }
}
