//! The solids that particles touch.

mod course;
mod placement;
mod scenery;

pub(crate) use placement::Surroundings;
pub(crate) use scenery::Scenery;

use super::Units;

/// How a liquid's particles feel the colliders.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Feel {
    pub units: Units,
    pub stickiness: f32,
    /// In the model's units: how far adhesion reaches, and how fast a particle that looks for
    /// colliders is taken to be. A kernel may add its particle's own speed instead.
    pub adhesion_range: f32,
    pub assumed_speed: f32,
}
