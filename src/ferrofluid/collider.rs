use glam::Vec3;

use super::settings::STEP;
use super::{FerrofluidSettings, MAX_SPEED};
use crate::check::{self, Field};
use crate::obstacle::Body;
use crate::shape::PackedShape;
use crate::{Obstacle, Result};

/// A solid that a [`Ferrofluid`](crate::Ferrofluid) cannot enter, or a vessel that it cannot leave.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Collider {
    /// Its shape and motion.
    pub obstacle: Obstacle,
    /// Whether the liquid stays inside the shape.
    pub is_container: bool,
    /// From 0 to 1: how much it drags along the liquid that touches it.
    pub friction: f32,
    /// From 0 to 2. It multiplies the liquid's own.
    pub stickiness: f32,
}

impl Collider {
    /// A solid, from a [`Shape`](crate::Shape) or a moving [`Obstacle`].
    pub fn new(obstacle: impl Into<Obstacle>) -> Self {
        Self { obstacle: obstacle.into(), is_container: false, friction: 0.03, stickiness: 1.0 }
    }

    /// A vessel, likewise.
    pub fn container(obstacle: impl Into<Obstacle>) -> Self {
        Self { is_container: true, ..Self::new(obstacle) }
    }

    setters! {
        with_friction => friction: f32,
        with_stickiness => stickiness: f32,
    }

    pub(super) fn checked(&self, index: usize) -> Result<(Self, Body)> {
        check::number(Field("colliders", index, "friction"), self.friction, check::UNIT)?;
        check::number(Field("colliders", index, "stickiness"), self.stickiness, 0.0..=2.0)?;
        Ok((*self, self.obstacle.checked("colliders", index)?))
    }

    /// For the substep that ends `lag` seconds before now.
    pub(super) fn pack(
        &self,
        body: &Body,
        settings: &FerrofluidSettings,
        lag: f32,
    ) -> PackedCollider {
        let unit = settings.particle_size;
        let body = Body {
            velocity: body.velocity.clamp_length_max(8.0 * MAX_SPEED * settings.speed_unit()),
            spin: body.spin.clamp_length_max(1.0 / settings.time_step),
            ..*body
        };
        let start = body.before(lag + settings.time_step);
        PackedCollider {
            start: start.shape.in_units_of(unit),
            end: body.before(lag).shape.in_units_of(unit),
            pivot: start.pivot / unit,
            side: if self.is_container { -1.0 } else { 1.0 },
            velocity: body.velocity / settings.speed_unit(),
            grip: 1.0 - (-4.0 * self.friction * STEP).exp(),
            spin: body.spin * settings.time_unit(),
            adhesion: 2.0 * settings.stickiness * self.stickiness,
        }
    }
}

twin! {
    pub(super) struct PackedCollider {
        start: PackedShape,
        end: PackedShape,
        pivot: Vec3,
        side: f32,
        velocity: Vec3,
        grip: f32,
        spin: Vec3,
        adhesion: f32,
    }
}
