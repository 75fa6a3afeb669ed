//! How spheres move the lattice's nodes. `shaders/effects/deform/emit.wesl` is the same on the GPU.

use glam::Vec3;

use super::packed::{PackedEmitter, unevenness};
use crate::shaders::effects::deform::emit::{MAX_FLOW_STEPS, MAX_STEP_STRAIN, MIN_STEEPNESS};

/// Where the emitters take a node, less where it was, and how strongly they cover it.
///
/// The node flows for one unit of time, in steps short enough that neighbours never cross.
pub(super) fn displacement(emitters: &[PackedEmitter], rest: Vec3) -> (Vec3, f32) {
    let (mut moved, mut remaining, mut cover) = (Vec3::ZERO, 1.0, 0.0);
    for step in 0..MAX_FLOW_STEPS {
        let (mut velocity, mut rate, mut steepness) = (Vec3::ZERO, 0.0_f32, MIN_STEEPNESS);
        for emitter in emitters {
            let toward = emitter.center - rest - moved;
            let share = toward.length() / emitter.reach;
            steepness = steepness.max(
                2.0 * emitter.strength.abs() / emitter.reach * (3.0 - 2.0 * share).clamp(0.0, 1.0),
            );
            if share < 1.0 {
                let speed =
                    emitter.strength.abs() * (1.0 - share * share) * unevenness(emitter, rest);
                let own_rate = speed.min(toward.length()) / toward.length().max(1e-9);
                velocity += emitter.strength.signum() * own_rate * toward;
                rate += own_rate;
                cover += if step == 0 { 1.0 - share * share } else { 0.0 };
            }
        }
        let dt = (MAX_STEP_STRAIN / rate.min(1.0).max(steepness)).min(remaining);
        moved += dt * velocity / rate.max(1.0);
        remaining -= dt;
        if remaining <= 0.0 {
            break;
        }
    }
    (moved, f32::min(cover, 1.0))
}
