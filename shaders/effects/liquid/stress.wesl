// The viscous force on a face. It follows the whole stress, and not each part of the velocity by
// itself, so that a thread of honey can turn and fold (Batty and Bridson, 2008).
//
// Each stress is as strong as the emptiest of its faces is full, so none crosses the surface.

import package::support::cube::axis_step;
import super::grid::{face_index, is_face};
import super::substep::params;

struct Guess {
    speed: f32,
    // As a face's, or IN_SOLID.
    mass: f32,
}

const IN_SOLID: f32 = 2.0;

var<storage, read> guesses: array<Guess>;

fn guess_at(site: vec3i, axis: u32) -> Guess {
    if is_face(site, axis) {
        return guesses[face_index(site, axis)];
    }
    let beyond = 2u * vec3u(0u, 1u, 2u) + vec3u(site > vec3i(0));
    let is_outside = (site < vec3i(0)) | (site >= params.grid.size + axis_step(axis));
    let is_open = ((vec3u(params.grid.open_sides) >> beyond) & vec3u(1u)) != vec3u(0u);
    return Guess(0.0, select(IN_SOLID, 0.0, any(is_outside & is_open)));
}

// A wall lies halfway to a face within it, on the whole, so the speed changes twice as steeply.
fn steepness(first: Guess, second: Guess) -> f32 {
    return select(1.0, 2.0, max(first.mass, second.mass) == IN_SOLID);
}

// Returns the force for a viscosity of 1, and how much it falls as the face's own speed rises.
fn viscous_force(site: vec3i, axis: u32) -> vec2f {
    let own = guess_at(site, axis);
    let along = axis_step(axis);
    var force = vec2f(0.0);
    for (var side = 0u; side < 6u; side++) {
        let other = side / 2u;
        let outward = 2 * i32(side % 2u) - 1;
        let next = guess_at(site + outward * axis_step(other), axis);
        var fill = min(own.mass, next.mass);
        var gain = 2.0;
        var turning = 0.0;
        if other != axis {
            let edge = site + max(outward, 0) * axis_step(other);
            let before = guess_at(edge - along, other);
            let after = guess_at(edge, other);
            fill = min(fill, min(before.mass, after.mass));
            gain = steepness(own, next);
            turning = f32(outward) * steepness(before, after) * (after.speed - before.speed);
        }
        let is_in_solid = min(own.mass, next.mass) == IN_SOLID;
        let strength = select(min(fill, 1.0), 0.0, is_in_solid);
        force += strength * vec2f(gain * (next.speed - own.speed) + turning, gain);
    }
    return force;
}
