//! Steadying the forces on a body that floats, which reach the game's physics late.
//!
//! A body must move the liquid around it along, and that liquid may weigh far more than it does.
//! The push against each change of speed arrives a few frames later, and is then larger than the
//! change: the body shakes ever harder. So the late forces are smoothed, and the body also feels at
//! once a guess at the push that is still to come. That guess dies away as the real one arrives, so
//! the body settles where the liquid's own forces put it.

use glam::Vec3;

use super::Wetting;
use crate::support::check;
use crate::{Impulse, Impulses, Result};

/// The seconds over which forces are smoothed.
const SMOOTHING: f32 = 0.05;
/// Impulses that are later than four frames at 60 Hz are not planned for.
const LATENESS: f32 = 0.067;
/// The liquid that a flat side moves along is about this many times the root of its area deep.
const CARRIED_DEPTH: f32 = 0.5;
/// A spring whose force is late feeds a swing. The body is damped by so many times that.
const DAMPING_MARGIN: f32 = 1.5;

/// Turns a [`Liquid`](crate::Liquid)'s impulses on one collider into steady ones for the game's
/// physics, even if the body is as light as an empty crate and they arrive frames late.
///
/// Give it each result of [`read_impulses`](crate::Liquid::read_impulses), and ask it for an
/// [`impulse`](Self::impulse) before each step of the physics. Vectors are in the liquid's space,
/// and the collider's pivot must be the body's centre of mass.
#[derive(Clone, Debug, PartialEq)]
pub struct FloatingBody {
    /// Each pair is for moving, and for turning.
    inertia: [f32; 2],
    forces: [Vec3; 2],
    wetting: Wetting,
}

impl FloatingBody {
    /// For a body of some mass, and the least of its moments of inertia.
    ///
    /// # Errors
    /// If either is not positive and finite.
    pub fn new(mass: f32, moment_of_inertia: f32) -> Result<Self> {
        check::number("mass", mass, check::POSITIVE)?;
        check::number("moment_of_inertia", moment_of_inertia, f32::MIN_POSITIVE..=f32::MAX)?;
        let inertia = [mass, moment_of_inertia];
        Ok(Self { inertia, forces: [Vec3::ZERO; 2], wetting: Wetting::default() })
    }

    /// Takes in what the liquid did to the collider at a place in its list.
    ///
    /// # Errors
    /// If the impulses are not a `Liquid`'s, or have no such collider.
    pub fn receive(&mut self, impulses: &Impulses, collider: usize) -> Result<()> {
        let Some((impulse, wetting)) =
            impulses.colliders.iter().zip(&impulses.wettings).nth(collider)
        else {
            let count = impulses.wettings.len();
            let expected = format_args!("one of the {count} that a `Liquid` has reported on");
            return Err(check::invalid("the collider", collider, expected));
        };
        if impulses.seconds > 0.0 {
            let share = 1.0 - (-impulses.seconds / SMOOTHING).exp();
            let toward =
                |old: [Vec3; 2], new: [Vec3; 2]| [0, 1].map(|i| old[i].lerp(new[i], share));
            let forces =
                [impulse.linear, impulse.angular].map(|it| Vec3::from(it) / impulses.seconds);
            self.forces = toward(self.forces, forces);
            // The guess must be ready before the first force that answers a splash.
            let areas = toward(self.wetting.areas, wetting.areas);
            self.wetting = Wetting {
                areas: [0, 1].map(|i| areas[i].max(wetting.areas[i])),
                motion: toward(self.wetting.motion, wetting.motion),
                ..*wetting
            };
        }
        Ok(())
    }

    /// What to apply to the body for a step of `dt` seconds, given its velocity and its spin in
    /// radians a second. The game adds gravity itself, the same as the liquid's. A physics that
    /// takes substeps must spread this over them as it does gravity: as a force.
    ///
    /// # Errors
    /// If `dt` is negative, or anything is not finite.
    pub fn impulse(
        &self,
        dt: f32,
        velocity: impl Into<[f32; 3]>,
        spin: impl Into<[f32; 3]>,
    ) -> Result<Impulse> {
        let (velocity, spin) = (velocity.into(), spin.into());
        check::number("dt", dt, check::NOT_NEGATIVE)?;
        check::numbers("velocity", &velocity, check::ANY)?;
        check::numbers("spin", &spin, check::ANY)?;
        let Wetting { areas, motion, density, gravity } = self.wetting;
        let depth = CARRIED_DEPTH * areas[0].max_element().sqrt();
        let up = gravity.normalize_or_zero().powf(2.0);
        let unpushed = [Vec3::from(velocity) + dt * gravity, Vec3::from(spin)];
        // Buoyancy is a spring for moving up, and for turning about the level axes.
        let springs = [up, 1.0 - up];
        let [linear, angular] = [0, 1].map(|i| {
            let carried = density * depth * areas[i];
            let resistance = (carried - self.inertia[i]).max(Vec3::ZERO) / SMOOTHING;
            let stiffness = density * gravity.length() * areas[i] * springs[i];
            let damping = DAMPING_MARGIN * (LATENESS + SMOOTHING) * stiffness;
            let force =
                self.forces[i] - resistance * (unpushed[i] - motion[i]) - damping * unpushed[i];
            // Both act on the speed at the end of the step, so neither can overshoot.
            (dt * force / (1.0 + dt * (resistance + damping) / self.inertia[i])).into()
        });
        Ok(Impulse { linear, angular })
    }
}
