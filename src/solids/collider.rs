//! Solids as a particle liquid touches them.

use super::{Body, Fields, Obstacle};
use crate::Result;
use crate::support::check::{self, Field};

/// A solid that a [`Ferrofluid`](crate::Ferrofluid) or a [`Liquid`](crate::Liquid) cannot enter, or
/// a vessel that it cannot leave. Only a ferrofluid sticks to it, or feels it as a magnet.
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
    /// From -10 to 10: how strongly its whole surface pulls the liquid, which bristles along it. 0
    /// is no magnet, and a negative one repels.
    pub magnet_strength: f32,
    /// How far from its surface that pull ends.
    pub magnet_range: f32,
}

serializable! {
    Collider(obstacle: Obstacle) => Self::new(obstacle);
    optional: is_container, friction, stickiness, magnet_strength, magnet_range;
}

impl Collider {
    /// A solid, from a [`Shape`](crate::Shape) or a moving [`Obstacle`].
    pub fn new(obstacle: impl Into<Obstacle>) -> Self {
        Self {
            obstacle: obstacle.into(),
            is_container: false,
            friction: 0.03,
            stickiness: 1.0,
            magnet_strength: 0.0,
            magnet_range: 0.0,
        }
    }

    /// A vessel that holds the liquid, from a [`Shape`](crate::Shape) or a moving [`Obstacle`].
    pub fn container(obstacle: impl Into<Obstacle>) -> Self {
        Self { is_container: true, ..Self::new(obstacle) }
    }

    setters! {
        with_friction => friction: f32,
        with_stickiness => stickiness: f32,
    }

    /// Makes its surface a magnet, by setting [`magnet_strength`](Self::magnet_strength) and
    /// [`magnet_range`](Self::magnet_range).
    #[must_use]
    pub fn with_magnet(self, strength: f32, range: f32) -> Self {
        Self { magnet_strength: strength, magnet_range: range, ..self }
    }

    pub(crate) fn checked(&self, index: usize, fields: &Fields) -> Result<Body> {
        let name = |field| Field("colliders", index, field);
        check::number(name("magnet_strength"), self.magnet_strength, -10.0..=10.0)?;
        let ranges =
            if self.magnet_strength == 0.0 { check::NOT_NEGATIVE } else { check::POSITIVE };
        check::number(name("magnet_range"), self.magnet_range, ranges)?;
        check::number(name("friction"), self.friction, check::UNIT)?;
        check::number(name("stickiness"), self.stickiness, 0.0..=2.0)?;
        self.obstacle.checked("colliders", index, fields)
    }
}
