//! Shapes that move.

use glam::{Quat, Vec3};

use crate::check::{self, Field};
use crate::shape::PackedShape;
use crate::{Result, Shape};

/// A solid in a [`Fluid`](crate::Fluid) or a [`Collider`](crate::Collider). The host moves it, and says how fast: that pushes the
/// fluid, and lets nothing slip through between one step and the next.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Obstacle {
    /// Where it is at the end of the coming `step`. A fluid makes it at least a cell thick.
    pub shape: Shape,
    /// The velocity of its pivot.
    pub velocity: [f32; 3],
    /// Its axis of rotation, times radians a second.
    pub spin: [f32; 3],
    /// What it turns about, such as a door's hinge. `None` is the shape's centre.
    pub pivot: Option<[f32; 3]>,
}

impl Obstacle {
    /// One that stands still.
    pub fn new(shape: Shape) -> Self {
        Self { shape, velocity: [0.0; 3], spin: [0.0; 3], pivot: None }
    }

    setters! {
        with_velocity => velocity: into [f32; 3],
        with_spin => spin: into [f32; 3],
    }

    /// Sets [`pivot`](Self::pivot).
    #[must_use]
    pub fn with_pivot(self, pivot: impl Into<[f32; 3]>) -> Self {
        Self { pivot: Some(pivot.into()), ..self }
    }

    pub(crate) fn checked(&self, list: &'static str, index: usize) -> Result<Body> {
        let shape = self.shape.pack(list, index)?;
        let pivot = self.pivot.unwrap_or(shape.center().into());
        for (field, vector) in [("velocity", self.velocity), ("spin", self.spin), ("pivot", pivot)]
        {
            check::numbers(Field(list, index, field), &vector, check::ANY)?;
        }
        Ok(Body {
            shape,
            pivot: pivot.into(),
            velocity: self.velocity.into(),
            spin: self.spin.into(),
        })
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Body {
    pub shape: PackedShape,
    pub pivot: Vec3,
    pub velocity: Vec3,
    pub spin: Vec3,
}

impl Body {
    /// Where it was some seconds ago.
    pub fn before(&self, seconds: f32) -> Self {
        let shift = -seconds * self.velocity;
        let shape =
            self.shape.moved(Quat::from_scaled_axis(-seconds * self.spin), self.pivot, shift);
        Self { shape, pivot: self.pivot + shift, ..*self }
    }

    pub fn is_moving(&self) -> bool {
        self.velocity != Vec3::ZERO || self.spin != Vec3::ZERO
    }

    pub fn limited(&self, speed: f32, spin: f32) -> Self {
        Self {
            velocity: self.velocity.clamp_length_max(speed),
            spin: self.spin.clamp_length_max(spin),
            ..*self
        }
    }

    /// The way from where `last` was some seconds ago, unless that is too far to be the same body. A
    /// path that starts where the last one ended has no gap, however the speed has changed.
    pub fn travel_since(&self, last: Option<&Self>, seconds: f32) -> Option<Vec3> {
        let last = last?;
        let speed = last.velocity.length().max(self.velocity.length());
        Some(self.pivot - last.pivot).filter(|travel| travel.length() <= 3.0 * speed * seconds)
    }
}

impl From<Shape> for Obstacle {
    fn from(shape: Shape) -> Self {
        Self::new(shape)
    }
}
