// The viscous force on a face. It follows the whole stress, and not each part of the velocity by
// itself, so that a thread of honey can turn and fold (Batty and Bridson, 2008).
//
// Each stress is as strong as the emptiest of its faces is full, so none crosses the surface.

import package::support::cube::axis_step;
import super::grid::{are_open, face_index, is_face};
import super::substep::params;

struct Guess {
    speed: f32,
    // As a face's, or IN_SOLID.
    mass: f32,
    // That of the nearest solid.
    wall_speed: f32,
}

const IN_SOLID: f32 = 2.0;

var<storage, read> guesses: array<Guess>;

fn guess_at(site: vec3i, axis: u32) -> Guess {
    if is_face(site, axis) {
        return guesses[face_index(site, axis)];
    }
    let is_outside = (site < vec3i(0)) | (site >= params.grid.size + axis_step(axis));
    let is_open = select(are_open(false), are_open(true), site > vec3i(0));
    return Guess(0.0, select(IN_SOLID, 0.0, any(is_outside & is_open)), 0.0);
}

// A wall lies halfway to a face within it, on the whole, so the speed changes twice as steeply.
fn steepness(first: Guess, second: Guess) -> f32 {
    return select(1.0, 2.0, max(first.mass, second.mass) == IN_SOLID);
}

// For a face in the liquid and a viscosity of 1: the force, how much that falls as the face's own
// speed rises, and the part of it that comes from solids.
fn viscous_force(site: vec3i, axis: u32) -> vec3f {
    let own = guess_at(site, axis);
    let along = axis_step(axis);
    var force = vec3f(0.0);
    for (var side = 0u; side < 6u; side++) {
        let other = side / 2u;
        let outward = 2 * i32(side % 2u) - 1;
        var next = guess_at(site + outward * axis_step(other), axis);
        var fill = own.mass;
        var gain = 2.0;
        var turning = 0.0;
        if other != axis {
            let edge = site + max(outward, 0) * axis_step(other);
            let before = guess_at(edge - along, other);
            let after = guess_at(edge, other);
            if min(before.mass, after.mass) == IN_SOLID && next.mass != IN_SOLID {
                // A thin wall lies between.
                next = Guess(own.wall_speed, IN_SOLID, 0.0);
            }
            fill = min(fill, min(before.mass, after.mass));
            gain = steepness(own, next);
            turning = f32(outward) * steepness(before, after) * (after.speed - before.speed);
        }
        let stress = gain * (next.speed - own.speed) + turning;
        force += min(fill, next.mass) * vec3f(stress, gain, stress * f32(next.mass == IN_SOLID));
    }
    return force;
}
