//! A frame's place in the run: whose turn it is, and where the player walks.

use ferrofx::{Obstacle, Shape};
use glam::{Vec3, vec3};

pub const DT: f32 = 1.0 / 60.0;

/// Counts frames from zero. Whatever recurs happens in frame zero too, so that its shaders and
/// buffers exist before memory is first measured.
#[derive(Clone, Copy)]
pub struct Tick(pub u64);

/// The simulations take turns, which halves the dispatches of a long run.
#[derive(Clone, Copy)]
pub enum Team {
    FerrofluidAndAir,
    WaterAndFire,
}

impl Tick {
    pub fn seconds(self) -> f32 {
        self.0 as f32 * DT
    }

    /// Whether this is one of the first `frames` of a period.
    pub fn is_within(self, frames: u64, period: u64) -> bool {
        self.0 % period < frames
    }

    pub fn is_turn_of(self, team: Team) -> bool {
        const TURN_FRAMES: u64 = 15;
        let turn = self.0 / TURN_FRAMES;
        turn == 0 || turn % 2 == team as u64
    }

    /// A place on the unit circle around Y, and its velocity.
    pub fn orbit(self) -> (Vec3, Vec3) {
        let (sin, cos) = (2.0 * self.seconds()).sin_cos();
        (vec3(cos, 0.0, sin), 2.0 * vec3(-sin, 0.0, cos))
    }

    /// The player, in the space of an effect that is placed at `origin`.
    pub fn player(self, origin: Vec3) -> Obstacle {
        let (place, velocity) = self.orbit();
        Obstacle::new(Shape::sphere(place - origin, 0.2)).with_velocity(velocity)
    }
}
