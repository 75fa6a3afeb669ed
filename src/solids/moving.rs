//! Solids as a simulation follows them: from where it last met them to where the host has them now.

use glam::{Quat, Vec3};

use super::PackedShape;

/// A solid that is further from its last place than this many times what its speed explains is
/// taken for another one, or for one that was put there at once.
const MAX_SURPRISE: f32 = 3.0;

/// An [`Obstacle`](crate::Obstacle) that has been checked.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Body {
    pub shape: PackedShape,
    pub pivot: Vec3,
    pub velocity: Vec3,
    pub spin: Vec3,
}

/// The fastest that a simulation's steps can follow.
#[derive(Clone, Copy)]
pub(crate) struct SpeedLimit {
    pub speed: f32,
    /// In radians a second.
    pub spin: f32,
}

impl Body {
    /// Where it was some seconds ago.
    pub fn before(&self, seconds: f32) -> Self {
        let shift = -seconds * self.velocity;
        let shape =
            self.shape.moved(Quat::from_scaled_axis(-seconds * self.spin), self.pivot, shift);
        Self { shape, pivot: self.pivot + shift, ..*self }
    }

    pub fn shifted(&self, shift: Vec3) -> Self {
        let shape = self.shape.moved(Quat::IDENTITY, self.pivot, shift);
        Self { shape, pivot: self.pivot + shift, ..*self }
    }

    /// The body where the units of length and of time are so long.
    pub fn in_units_of(&self, length: f32, seconds: f32) -> Self {
        let mut shape = self.shape.in_units_of(length);
        shape.pose_time /= seconds;
        Self {
            shape,
            pivot: self.pivot / length,
            velocity: self.velocity * (seconds / length),
            spin: self.spin * seconds,
        }
    }

    /// It lies within this of its pivot.
    pub fn arm(&self) -> f32 {
        self.pivot.distance(self.shape.center()) + self.shape.reach()
    }

    pub fn met(&self) -> Met {
        Met { pivot: self.pivot, speed: self.velocity.length() }
    }

    pub fn is_moving(&self) -> bool {
        self.velocity != Vec3::ZERO || self.spin != Vec3::ZERO || self.shape.pose_time > 0.0
    }

    /// The body as a simulation feels it: no faster than the limit.
    pub fn limited(&self, limit: SpeedLimit) -> Self {
        Self {
            velocity: self.velocity.clamp_length_max(limit.speed),
            spin: self.spin.clamp_length_max(limit.spin),
            ..*self
        }
    }
}

/// Where a simulation met a solid, and how fast that was going.
#[derive(Clone, Copy, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct Met {
    pub pivot: Vec3,
    pub speed: f32,
}

/// The host's list of solids. One is known from frame to frame by its place in the list.
#[derive(Default)]
pub(crate) struct MovingSolids {
    /// At the end of the coming step.
    pub bodies: Vec<Body>,
    /// Where the simulation last met each: none, once it starts anew.
    pub last: Vec<Met>,
}

impl MovingSolids {
    pub fn count_too_fast(&self, limit: SpeedLimit) -> u32 {
        self.bodies.iter().filter(|body| body.limited(limit) != **body).count() as u32
    }

    /// The way that solid `index` has come in `seconds`, from where it was last met to `now`. A
    /// path that starts where the last one ended has no gap, however the speed has changed. `None`
    /// if it was not met, or cannot be the same one.
    pub fn travel(&self, index: usize, now: &Body, seconds: f32) -> Option<Vec3> {
        let last = self.last.get(index)?;
        let speed = last.speed.max(now.velocity.length());
        Some(now.pivot - last.pivot).filter(|way| way.length() <= MAX_SURPRISE * speed * seconds)
    }
}
