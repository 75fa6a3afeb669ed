// The surface that bounds the liquid near a place. Liquid may be in any vessel, and in no solid.

import package::effects::liquid::grid::{CELL, from_cells, to_cell_speed};
import package::effects::liquid::substep::params;
import package::particles::colliders::collider::{
    PARTICLE_RADIUS, collider_tree, colliders, contact, is_vessel, next_near,
};
import super::wall::{NO_OWNER, WALL_REACH};

struct Bound {
    normal: vec3f,
    distance: f32,
    velocity: vec3f,
    owner: u32,
}

fn nearest_bound(place: vec3f) -> Bound {
    let around = params.around;
    let position = from_cells(place);
    var solid = Bound(vec3f(0.0), WALL_REACH, vec3f(0.0), NO_OWNER);
    var vessel = solid;
    vessel.distance = select(WALL_REACH, -WALL_REACH, around.vessel_count > 0u);
    var leaf = next_near(around, 0u, position, CELL * WALL_REACH);
    while leaf != 0u {
        let index = collider_tree[leaf].item;
        let touch = contact(colliders[index], position, params.ago);
        let distance = (touch.gap + PARTICLE_RADIUS) / CELL;
        let bound = Bound(touch.normal, distance, to_cell_speed(touch.velocity), index);
        if is_vessel(colliders[index]) {
            if distance > vessel.distance {
                vessel = bound;
            }
        } else if distance < solid.distance {
            solid = bound;
        }
        leaf = next_near(around, leaf, position, CELL * WALL_REACH);
    }
    if vessel.distance < solid.distance {
        return vessel;
    }
    return solid;
}
