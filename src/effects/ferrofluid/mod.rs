//! A particle liquid that magnets pull, and that grows spikes.
//!
//! Particles repel by their density and attract over three spacings, which makes a liquid with
//! surface tension. In a field each carries a magnetic moment, and a dipole-like pair energy
//! favours columns along the field; against cohesion, that gives spikes. The kernels work in the
//! model's own units, in which spacing, mass and surface tension are 1. Sums over neighbours are
//! taken in fixed point, so their order does not matter and a run repeats exactly.

mod magnet;
mod reading;
mod settings;
mod state;
mod substep;

pub use magnet::Magnet;
pub use settings::FerrofluidSettings;
pub use state::FerrofluidState;
use substep::Stepper;

use crate::gpu::Stage;
use crate::particles::{Packing, Swarm, SwarmState, checked};
use crate::support::check;
use crate::{BallBuffer, Collider, Context, Frame, Particle, Result, Shape, StepReport, Stream};

/// A magnetic liquid, simulated wholly on the GPU. [`Metaballs`](crate::Metaballs) draws it.
///
/// Each frame: [`set_magnets`](Self::set_magnets) and [`set_colliders`](Self::set_colliders) if
/// they changed, [`step`](Self::step), and then give [`balls`](Self::balls) to the metaballs.
pub struct Ferrofluid {
    context: Context,
    settings: FerrofluidSettings,
    swarm: Swarm,
    stepper: Stepper,
}

footprint!(pub Ferrofluid: swarm, stepper);

impl Ferrofluid {
    /// Starts with no liquid.
    ///
    /// # Errors
    /// If a setting is out of range, or the device has no compute shaders.
    pub fn new(context: &Context, settings: &FerrofluidSettings) -> Result<Self> {
        context.require_compute("Ferrofluid")?;
        settings.check()?;
        let liquid = Self {
            context: context.clone(),
            settings: settings.clone(),
            swarm: Swarm::new(context, settings.feel(), settings.capacity, settings.seed),
            stepper: Stepper::new(context, settings),
        };
        context.compile(&liquid, Stage::Creation);
        Ok(liquid)
    }

    /// Builds now the pipelines that its readings, colours, spawns and solids need, rather than on
    /// their first use. Call it while loading, on any thread.
    pub fn precompile(&self) {
        self.context.compile(self, self.context.last_stage());
    }

    /// The settings in use.
    pub fn settings(&self) -> &FerrofluidSettings {
        &self.settings
    }

    /// Changes the settings. A new seed counts from the next [`reset`](Self::reset) on.
    ///
    /// # Errors
    /// If one is out of range, or the particle size or capacity differs.
    pub fn set_settings(&mut self, settings: &FerrofluidSettings) -> Result<()> {
        settings.check()?;
        check::unchanged("particle_size", self.settings.particle_size, settings.particle_size)?;
        check::unchanged("capacity", self.settings.capacity, settings.capacity)?;
        if self.settings.measures_impulses() != settings.measures_impulses() {
            self.stepper.switch_kernels(&self.context, settings);
        }
        self.settings = settings.clone();
        self.swarm.set_feel(settings.feel());
        Ok(())
    }

    /// Replaces the magnets.
    ///
    /// # Errors
    /// If one is out of range, or there are more than 256.
    pub fn set_magnets(&mut self, magnets: &[Magnet]) -> Result<()> {
        let size = self.settings.particle_size;
        self.stepper
            .magnets
            .set(checked("magnets", magnets, |magnet, index| magnet.pack(index, size))?);
        Ok(())
    }

    /// Replaces the colliders. Keep them in the same order from frame to frame. A particle pays
    /// only for those near it.
    ///
    /// # Errors
    /// If one is out of range or stale, there are more than 16,384 or more than 256 containers, or
    /// their fields are too large together.
    pub fn set_colliders(&mut self, colliders: &[Collider]) -> Result<()> {
        self.swarm.scenery.set_colliders(&self.context, colliders)
    }

    /// Replaces the streams, which add liquid as time passes. Keep them in the same order from
    /// frame to frame.
    ///
    /// # Errors
    /// If one is out of range, or there are more than 256.
    pub fn set_streams(&mut self, streams: &[Stream]) -> Result<()> {
        self.swarm.set_streams(streams)
    }

    /// Replaces the drains, which remove the particles inside them as time passes.
    ///
    /// # Errors
    /// If one is out of range or stale, or there are more than 256.
    pub fn set_drains(&mut self, drains: &[Shape]) -> Result<()> {
        self.swarm.scenery.set_drains(&self.context, drains)
    }

    /// Fills a shape with liquid that moves at `velocity`. Where there is liquid already it adds
    /// none, and the next substep removes what is in a collider or in no container.
    ///
    /// Returns how many particles the whole shape takes, which is the most that are added; for a
    /// [`Solid`](crate::Solid), how many its box does, up to the capacity. The
    /// [census](Self::read_census) counts any for which there is no room left.
    ///
    /// # Errors
    /// If the shape is a plane, out of range or stale, or holds more than the capacity. A solid
    /// that holds more is instead filled from one end, as far as there is room.
    pub fn spawn(
        &mut self,
        frame: &mut Frame<'_>,
        shape: &Shape,
        velocity: impl Into<[f32; 3]>,
    ) -> Result<u32> {
        self.spawn_colored(frame, shape, velocity, [1.0; 3])
    }

    /// [Spawns](Self::spawn) liquid of a linear RGB, from 0 to 1.
    ///
    /// # Errors
    /// As [`Self::spawn`], or if the colour is out of range.
    pub fn spawn_colored(
        &mut self,
        frame: &mut Frame<'_>,
        shape: &Shape,
        velocity: impl Into<[f32; 3]>,
        color: impl Into<[f32; 3]>,
    ) -> Result<u32> {
        self.swarm.require_own(frame)?;
        let count = self.swarm.spawn(shape, (velocity.into(), color.into()), Packing::Centered)?;
        self.catch_up(frame).map(|()| count)
    }

    /// Adds particles of your own, such as those that [`read_particles`](Self::read_particles)
    /// gave.
    ///
    /// # Errors
    /// If one is out of range, or there are more than the capacity.
    pub fn add_particles(&mut self, frame: &mut Frame<'_>, particles: &[Particle]) -> Result<()> {
        self.swarm.require_own(frame)?;
        self.swarm.add_particles(particles)?;
        self.catch_up(frame)
    }

    /// Removes all liquid, and starts the clock and the seed anew.
    ///
    /// # Errors
    /// If the frame is of another context.
    pub fn reset(&mut self, frame: &mut Frame<'_>) -> Result<()> {
        self.swarm.require_own(frame)?;
        self.swarm.start_from(&SwarmState::empty(self.settings.particle_size, self.settings.seed));
        self.catch_up(frame)
    }

    /// Replaces all liquid with what [`read_state`](Self::read_state) gave. The settings, magnets,
    /// colliders, streams and drains are the game's to set again, before or after.
    ///
    /// # Errors
    /// If the state has another particle size or more particles than the capacity, or the frame is
    /// of another context.
    pub fn load_state(&mut self, frame: &mut Frame<'_>, state: &FerrofluidState) -> Result<()> {
        self.swarm.require_own(frame)?;
        state.0.require_fit(self.settings.particle_size, self.settings.capacity)?;
        self.swarm.start_from(&state.0);
        self.catch_up(frame)
    }

    /// Lets `dt` seconds pass, in fixed substeps. The balls move smoothly between those, so a small
    /// `dt` is slow motion, and 0 is a pause. Time beyond `max_steps` is
    /// [dropped](Self::step_report), but colliders still take the liquid along their whole path.
    ///
    /// # Errors
    /// If `dt` is negative or not finite, or the frame is of another context.
    pub fn step(&mut self, frame: &mut Frame<'_>, dt: f32) -> Result<()> {
        let Self { settings, swarm, stepper, .. } = self;
        swarm.step(frame, dt, settings.max_steps, |frame, swarm, ago| {
            stepper.run(frame, swarm, settings, ago);
        })?;
        if settings.measures_impulses() {
            swarm.unreported_seconds += swarm.stepped_seconds();
        }
        self.catch_up(frame)?;
        self.swarm.pool.measure(frame);
        Ok(())
    }

    /// The time that the latest [`step`](Self::step) dropped, and the colliders that were too fast.
    pub fn step_report(&self) -> StepReport {
        self.swarm.clock.report
    }

    /// For [`Metaballs::set_ball_buffer`](crate::Metaballs::set_ball_buffer). Ask again after each
    /// step, since its capacity grows with the liquid, and shrinks a few frames after that is
    /// drained. Unused places hold balls of no size. Its previous centres are those from before the
    /// latest step, so for motion vectors step once in every frame, by 0 in a pause.
    pub fn balls(&self) -> BallBuffer {
        self.swarm.pool.balls()
    }

    fn catch_up(&mut self, frame: &mut Frame<'_>) -> Result<()> {
        if let Some(showing) = self.swarm.catch_up(frame)? {
            self.stepper.show(frame, &self.swarm.pool, showing);
        }
        Ok(())
    }
}

opaque_debug!(Ferrofluid);
