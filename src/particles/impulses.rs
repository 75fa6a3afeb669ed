//! What a particle liquid has done to the things in it.

use glam::Vec3;

use crate::Impulse;

/// What `read_impulses` found in a [`Ferrofluid`](crate::Ferrofluid::read_impulses) or a
/// [`Liquid`](crate::Liquid::read_impulses).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Impulses {
    /// On each collider: pressure, adhesion, friction and, if it is a magnet, the liquid's pull.
    pub colliders: Vec<Impulse>,
    /// The liquid's pull on each [`Magnet`](crate::Magnet).
    pub magnets: Vec<Impulse>,
    /// The simulated time over which they were given.
    pub seconds: f32,
    /// For each collider of a `Liquid`.
    pub(crate) wettings: Vec<Wetting>,
}

/// How a collider lay in the liquid. Each pair is for moving along the axes, and for turning about
/// them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Wetting {
    /// The wet area that faces each way, and its second moment about the pivot.
    pub areas: [Vec3; 2],
    /// The velocity and the spin that the liquid was told of.
    pub motion: [Vec3; 2],
    /// The liquid's.
    pub density: f32,
    pub gravity: Vec3,
}
