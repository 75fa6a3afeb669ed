//! `Liquid`, in metres and kilograms. `examples/validate` has the published flows at full size.

mod flow;
mod forces;
mod look;
mod solids;
mod sources;
mod state;

use ferrofx::*;
use glam::{Vec3, vec3};

use crate::support::*;

const FRAME: f32 = 1.0 / 60.0;
const GRAVITY: f32 = 9.81;
/// Of the usual particle, so a cell is 0.1 m.
const SIZE: f32 = 0.05;

/// Water in a box from the origin.
fn water(extent: impl Into<[f32; 3]>) -> LiquidSettings {
    LiquidSettings::water(SIZE, Vec3::ZERO, extent).with_capacity(32_768).with_foam_capacity(0)
}

fn between(low: impl Into<Vec3>, high: impl Into<Vec3>) -> Shape {
    let (low, high) = (low.into(), high.into());
    Shape::cuboid(low.midpoint(high), 0.5 * (high - low))
}

struct Tank {
    gpu: Headless,
    liquid: Liquid,
}

impl Tank {
    fn new(gpu: &Headless, settings: &LiquidSettings) -> Self {
        Self { gpu: gpu.clone(), liquid: Liquid::new(gpu.context(), settings).unwrap() }
    }

    /// One with liquid from the origin to a corner.
    fn filled(gpu: &Headless, settings: &LiquidSettings, corner: impl Into<Vec3>) -> Self {
        let mut tank = Self::new(gpu, settings);
        tank.spawn(between(Vec3::ZERO, corner), Vec3::ZERO);
        tank
    }

    fn spawn(&mut self, shape: Shape, velocity: Vec3) -> u32 {
        self.gpu.run(|frame| self.liquid.spawn(frame, &shape, velocity)).unwrap()
    }

    fn add(&mut self, particles: &[Particle]) {
        self.gpu.run(|frame| self.liquid.add_particles(frame, particles)).unwrap();
    }

    fn step(&mut self, dt: f32) {
        self.gpu.run(|frame| self.liquid.step(frame, dt)).unwrap();
    }

    fn run(&mut self, seconds: f32) -> &mut Self {
        (0..(seconds / FRAME).round() as u32).for_each(|_| self.step(FRAME));
        self
    }

    fn particles(&mut self) -> Vec<Particle> {
        self.gpu.read(|frame| self.liquid.read_particles(frame)).unwrap()
    }

    fn positions(&mut self) -> Vec<Vec3> {
        self.particles().iter().map(|particle| particle.position.into()).collect()
    }

    fn census(&mut self, shapes: &[Shape]) -> Census {
        self.gpu.read(|frame| self.liquid.read_census(frame, shapes)).unwrap()
    }

    fn all(&mut self) -> Tally {
        self.census(&[]).all
    }

    fn fastest(&mut self) -> f32 {
        self.gpu.read(|frame| self.liquid.read_speeds(frame)).unwrap().fastest
    }

    fn impulses(&mut self) -> Impulses {
        self.gpu.read(|frame| self.liquid.read_impulses(frame)).unwrap()
    }

    /// The mean force and torque on the first collider over some more seconds.
    fn wrench(&mut self, seconds: f32) -> [Vec3; 2] {
        self.impulses();
        let Impulses { colliders, seconds, .. } = self.run(seconds).impulses();
        [colliders[0].linear, colliders[0].angular].map(|it| Vec3::from(it) / seconds)
    }

    fn state(&mut self) -> LiquidState {
        self.gpu.read(|frame| self.liquid.read_state(frame)).unwrap()
    }

    fn load(&mut self, state: &LiquidState) -> Result<()> {
        self.gpu.run(|frame| self.liquid.load_state(frame, state))
    }
}

#[track_caller]
fn assert_share(actual: f32, expected: f32, share: f32) {
    println!("{actual} against {expected}");
    assert_near(actual, expected, f64::from(share * expected.abs()));
}
