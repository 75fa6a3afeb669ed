//! Pushing, leaning, twisting, tapering and bending a point, in closed form. Lengths are in cells.
//! `shaders/effects/deform/shapers.wesl` is the same on the GPU.

use glam::Vec3;

use super::packed::{PackedEmitter, unevenness};
use crate::shaders::effects::deform::emitter::{LEAN, PUSH, TAPER, TWIST};
use crate::shaders::effects::deform::shapers::{MAX_NARROWING, SMALL_ANGLE};

/// How far the shapers take a point, one after the other, each at a share of its strength.
pub(super) fn displacement(shapers: &[PackedEmitter], start: Vec3, share: f32) -> Vec3 {
    shapers.iter().fold(Vec3::ZERO, |moved, shaper| {
        let offset = start - shaper.center + moved;
        let within = offset.dot(shaper.axis).clamp(0.0, shaper.axis_length);
        let beyond_core = offset.distance(within * shaper.axis) - shaper.core;
        let fade = 1.0 - eased(beyond_core / (shaper.reach - shaper.core));
        let amount = shaper.strength * share * fade * unevenness(shaper, start);
        moved + shaped(shaper, offset, within, amount)
    })
}

/// The smoothstep from 0 to 1.
pub(super) fn eased(t: f32) -> f32 {
    let t = t.clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// How far one shaper takes a point that is `offset` from its start, and `within` along its axis.
fn shaped(shaper: &PackedEmitter, offset: Vec3, within: f32, amount: f32) -> Vec3 {
    let PackedEmitter { axis, direction, .. } = *shaper;
    let (along, built_up) = (offset.dot(axis), amount * within / shaper.axis_length);
    let across = offset - along * axis;
    match shaper.kind {
        PUSH => return amount * direction,
        LEAN => return amount * within * direction,
        TAPER => return -built_up.min(MAX_NARROWING) * across,
        _ => {}
    }
    // By the half angle, so that a small angle loses no digits.
    let (half, half_sinc) = (0.5 * built_up, sinc(0.5 * built_up));
    let (half_sine, half_cosine) = (half * half_sinc, half.cos());
    let (sine, versine) = (2.0 * half_sine * half_cosine, 2.0 * half_sine * half_sine);
    if shaper.kind == TWIST {
        return sine * axis.cross(across) - versine * across;
    }
    let (inward, beyond) = (offset.dot(direction), along - within);
    let to_arc = within * half_sinc * (half_sine * direction + half_cosine * axis) - within * axis;
    to_arc - inward * (versine * direction + sine * axis)
        + beyond * (sine * direction - versine * axis)
}

fn sinc(angle: f32) -> f32 {
    let square = angle * angle;
    if angle.abs() < SMALL_ANGLE {
        1.0 - square / 6.0 * (1.0 - square / 20.0)
    } else {
        angle.sin() / angle
    }
}
