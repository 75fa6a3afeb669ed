//! With particles of size 1 and substeps of 0.075 s, the public units are the model's own.

mod forces;
mod impulses;
mod levels;
mod liquid;
mod long_frames;
mod neighbors;
mod slots;
mod solids;
mod sources;
mod spikes;
mod state;
mod tips;

use ferrofx::*;
use glam::{Vec3, vec3};

use crate::support::*;

const STEP: f32 = 0.075;

fn weightless() -> FerrofluidSettings {
    FerrofluidSettings::new(1.0)
        .with_capacity(4096)
        .with_time_step(STEP)
        .with_max_steps(64)
        .with_gravity(Vec3::ZERO)
}

fn floor() -> Collider {
    Collider::new(Shape::plane(Vec3::ZERO, Vec3::Y))
}

struct Lab {
    gpu: Headless,
    liquid: Ferrofluid,
}

impl Lab {
    fn new(gpu: &Headless, settings: &FerrofluidSettings) -> Self {
        Self { gpu: gpu.clone(), liquid: Ferrofluid::new(gpu.context(), settings).unwrap() }
    }

    /// A drop of this many particle sizes in radius, just over a floor.
    fn pool(gpu: &Headless, settings: &FerrofluidSettings, radius: f32) -> Self {
        let (mut lab, size) = (Self::new(gpu, settings), settings.particle_size);
        lab.liquid.set_colliders(&[floor()]).unwrap();
        lab.spawn(Shape::sphere(size * (radius + 0.6) * Vec3::Y, size * radius), Vec3::ZERO);
        lab
    }

    fn spawn(&mut self, shape: Shape, velocity: Vec3) -> u32 {
        self.gpu.run(|frame| self.liquid.spawn(frame, &shape, velocity)).unwrap()
    }

    fn replace(&mut self, particles: &[Particle]) {
        self.gpu
            .run(|frame| {
                self.liquid.reset(frame).and_then(|()| self.liquid.add_particles(frame, particles))
            })
            .unwrap();
    }

    fn run(&mut self, substeps: u32) -> &mut Self {
        let dt = self.liquid.settings().time_step;
        for done in (0..substeps).step_by(50) {
            let steps = |frame: &mut Frame<'_>| {
                (done..substeps.min(done + 50)).try_for_each(|_| self.liquid.step(frame, dt))
            };
            self.gpu.run(steps).unwrap();
        }
        self
    }

    fn frame(&mut self, colliders: &[Collider], dt: f32) {
        self.liquid.set_colliders(colliders).unwrap();
        self.gpu.run(|frame| self.liquid.step(frame, dt)).unwrap();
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

    fn balls(&self) -> Vec<Ball> {
        let balls = self.liquid.balls();
        ferrofx_kit::plain::read(&self.gpu, &balls.buffer)[..balls.capacity as usize].to_vec()
    }
}
