//! What the library's two liquids have in common.

use bevy::math::Vec3;
use ferrofx::{
    BallBuffer, Census, Collider, Context, Frame, Impulses, Magnet, Readback, Result, Shape, Stream,
};

/// A liquid's methods of the same names, and what sets it apart from the other kind.
pub(crate) trait Simulation: Sized + Send + Sync + 'static {
    type Settings;

    /// Only a ferrofluid feels magnets, and only the other's impulses serve a `FloatingBody`.
    const IS_FERROFLUID: bool;
    /// Just under the library's limit, in particle sizes a substep.
    const TOP_SPEED: f32;

    fn new(context: &Context, settings: &Self::Settings) -> Result<Self>;
    fn set_settings(&mut self, settings: &Self::Settings) -> Result<()>;
    fn particle_size(&self) -> f32;
    fn top_speed(&self) -> f32;
    fn has_mass(&self) -> bool;
    fn balls(&self) -> BallBuffer;
    fn set_magnets(&mut self, magnets: &[Magnet]) -> Result<()>;
    fn set_colliders(&mut self, colliders: &[Collider]) -> Result<()>;
    fn set_drains(&mut self, drains: &[Shape]) -> Result<()>;
    fn set_streams(&mut self, streams: &[Stream]) -> Result<()>;
    fn spawn(
        &mut self,
        frame: &mut Frame<'_>,
        shape: &Shape,
        velocity: Vec3,
        color: [f32; 3],
    ) -> Result<u32>;
    fn step(&mut self, frame: &mut Frame<'_>, dt: f32) -> Result<()>;
    fn read_census(&mut self, frame: &mut Frame<'_>, shapes: &[Shape]) -> Result<Readback<Census>>;
    fn read_impulses(&mut self, frame: &mut Frame<'_>) -> Result<Readback<Impulses>>;
}

macro_rules! shared_methods {
    () => {
        fn new(context: &Context, settings: &Self::Settings) -> Result<Self> {
            Self::new(context, settings)
        }

        fn set_settings(&mut self, settings: &Self::Settings) -> Result<()> {
            if self.settings() == settings { Ok(()) } else { self.set_settings(settings) }
        }

        fn particle_size(&self) -> f32 {
            self.settings().particle_size
        }

        fn top_speed(&self) -> f32 {
            Self::TOP_SPEED * self.particle_size() / self.settings().time_step
        }

        fn has_mass(&self) -> bool {
            self.settings().density > 0.0
        }

        fn balls(&self) -> BallBuffer {
            self.balls()
        }

        fn set_colliders(&mut self, colliders: &[Collider]) -> Result<()> {
            self.set_colliders(colliders)
        }

        fn set_drains(&mut self, drains: &[Shape]) -> Result<()> {
            self.set_drains(drains)
        }

        fn set_streams(&mut self, streams: &[Stream]) -> Result<()> {
            self.set_streams(streams)
        }

        fn spawn(
            &mut self,
            frame: &mut Frame<'_>,
            shape: &Shape,
            velocity: Vec3,
            color: [f32; 3],
        ) -> Result<u32> {
            self.spawn_colored(frame, shape, velocity, color)
        }

        fn step(&mut self, frame: &mut Frame<'_>, dt: f32) -> Result<()> {
            self.step(frame, dt)
        }

        fn read_census(
            &mut self,
            frame: &mut Frame<'_>,
            shapes: &[Shape],
        ) -> Result<Readback<Census>> {
            self.read_census(frame, shapes)
        }

        fn read_impulses(&mut self, frame: &mut Frame<'_>) -> Result<Readback<Impulses>> {
            self.read_impulses(frame)
        }
    };
}

impl Simulation for ferrofx::Ferrofluid {
    type Settings = ferrofx::FerrofluidSettings;

    const IS_FERROFLUID: bool = true;
    const TOP_SPEED: f32 = 0.599;

    shared_methods!();

    fn set_magnets(&mut self, magnets: &[Magnet]) -> Result<()> {
        self.set_magnets(magnets)
    }
}

impl Simulation for ferrofx::Liquid {
    type Settings = ferrofx::LiquidSettings;

    const IS_FERROFLUID: bool = false;
    const TOP_SPEED: f32 = 11.98;

    shared_methods!();

    fn set_magnets(&mut self, _: &[Magnet]) -> Result<()> {
        Ok(())
    }
}
