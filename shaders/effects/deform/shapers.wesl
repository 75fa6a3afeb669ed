// Pushing, leaning, twisting, tapering and bending a point, in closed form. Lengths are in cells.
// `src/effects/deform/shapers.rs` is the same on the CPU.

import super::emitter::{BEND, LEAN, PUSH, PackedEmitter, TAPER, unevenness};
import super::lattice::lattice;

var<storage, read> shapers: array<PackedEmitter>;

// Noise can double a taper, which must not then pass through its axis.
const MAX_NARROWING: f32 = 0.99;
// Below this, a series is more exact than a GPU's sine.
const SMALL_ANGLE: f32 = 0.25;

fn sinc(angle: f32) -> f32 {
    let square = angle * angle;
    if abs(angle) < SMALL_ANGLE {
        return 1.0 - square / 6.0 * (1.0 - square / 20.0);
    }
    return sin(angle) / angle;
}

// How far one shaper takes a point that is `offset` from its start, and `within` along its axis.
fn shaped_by(shaper: PackedEmitter, offset: vec3f, within: f32, amount: f32) -> vec3f {
    let axis = shaper.axis;
    let direction = shaper.direction;
    let along = dot(offset, axis);
    let across = offset - along * axis;
    let built_up = amount * within / shaper.axis_length;
    if shaper.kind == PUSH || shaper.kind == LEAN {
        return amount * select(within, 1.0, shaper.kind == PUSH) * direction;
    }
    if shaper.kind == TAPER {
        return -min(built_up, MAX_NARROWING) * across;
    }
    // By the half angle, so that a small angle loses no digits.
    let half_angle = 0.5 * built_up;
    let half_sinc = sinc(half_angle);
    let half_sine = half_angle * half_sinc;
    let half_cosine = cos(half_angle);
    let sine = 2.0 * half_sine * half_cosine;
    let versine = 2.0 * half_sine * half_sine;
    if shaper.kind != BEND {
        return sine * cross(axis, across) - versine * across;
    }
    // The axis becomes an arc, and what is beside it or beyond its end turns with it.
    let chord = within * half_sinc * (half_sine * direction + half_cosine * axis);
    let beside = -dot(offset, direction) * (versine * direction + sine * axis);
    let beyond = (along - within) * (sine * direction - versine * axis);
    return chord - within * axis + beside + beyond;
}

// How far the shapers take a point, one after the other, each at a share of its strength.
fn shaped_by_all(start: vec3f, share: f32) -> vec3f {
    var moved = vec3f(0.0);
    for (var index = 0u; index < lattice.shaper_count; index++) {
        let shaper = shapers[index];
        let offset = start - shaper.center + moved;
        let within = clamp(dot(offset, shaper.axis), 0.0, shaper.axis_length);
        let from_axis = distance(offset, within * shaper.axis);
        let fade = 1.0 - smoothstep(shaper.core, shaper.reach, from_axis);
        let amount = shaper.strength * share * fade * unevenness(shaper, start);
        moved += shaped_by(shaper, offset, within, amount);
    }
    return moved;
}
