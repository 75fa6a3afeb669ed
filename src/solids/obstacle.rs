//! Shapes that move.

use super::{Body, Fields};
use crate::support::check::{self, Field};
use crate::{Result, Shape};

/// A solid in a [`Fluid`](crate::Fluid), a [`Gas`](crate::Gas) or a [`Collider`](crate::Collider).
/// The host moves it, and says how fast: that pushes the fluid, and lets nothing slip through
/// between one step and the next.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Obstacle {
    /// Where it is at the end of the coming `step`. A fluid makes it at least a cell thick.
    pub shape: Shape,
    /// The velocity of its pivot.
    pub velocity: [f32; 3],
    /// Its axis of rotation, times radians a second.
    pub spin: [f32; 3],
    /// What it turns about, such as a door's hinge. `None` is the shape's centre, or the position
    /// of a [solid's instance](crate::Solid::instance).
    pub pivot: Option<[f32; 3]>,
}

serializable! {
    Obstacle(shape: Shape) => Self::new(shape);
    optional: velocity, spin, pivot;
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

    pub(crate) fn checked(
        &self,
        list: &'static str,
        index: usize,
        fields: &Fields,
    ) -> Result<Body> {
        let shape = self.shape.pack(list, index, fields)?;
        let pivot = self.pivot.unwrap_or(self.shape.origin().into());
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

impl From<Shape> for Obstacle {
    fn from(shape: Shape) -> Self {
        Self::new(shape)
    }
}
