//! An incompressible liquid in real units.
//!
//! Particles carry the liquid and its velocity, and a staggered grid finds the forces, as in Zhu and
//! Bridson, "Animating sand as a fluid" (2005). `substep.rs` has the order, and each kernel its
//! part of the method. Every sum is taken in whole numbers or in a fixed order, so a run repeats
//! exactly.

mod drawing;
mod foam;
mod grid;
mod look;
mod reading;
mod settings;
mod state;
mod substep;
mod viscosity;

use drawing::InView;
use foam::Foam;
use glam::DMat4;
use look::Look;
pub use settings::{LiquidSettings, LiquidSide};
pub use state::LiquidState;
use substep::Stepper;

use crate::gpu::{Edit, Editor, Stage};
use crate::particles::{Packing, Swarm, SwarmState};
use crate::support::check;
use crate::view::PerView;
use crate::{
    BallBuffer, Collider, Context, Frame, Particle, Result, Shape, StepReport, Stream, wgpu,
};

/// Water, honey or mud, simulated wholly on the GPU within a box. [`Metaballs`](crate::Metaballs)
/// draws the liquid, and it draws its own foam.
///
/// Each frame: [`set_colliders`](Self::set_colliders) if they changed, [`step`](Self::step), and
/// then give [`balls`](Self::balls) to the metaballs.
pub struct Liquid {
    context: Context,
    settings: LiquidSettings,
    swarm: Swarm,
    stepper: Stepper,
    look: Look,
    foam: Foam,
    transform: DMat4,
    views: PerView<InView>,
    /// What is to replace the solver's first guess.
    new_pressure: Option<(Edit, wgpu::Buffer)>,
    editor: Editor<1>,
}

footprint!(pub Liquid: swarm, stepper, look, foam, views, editor);

impl Liquid {
    /// Starts with no liquid.
    ///
    /// # Errors
    /// If a setting is out of range, or the device has no compute shaders.
    pub fn new(context: &Context, settings: &LiquidSettings) -> Result<Self> {
        context.require_compute("Liquid")?;
        settings.check()?;
        let mut liquid = Self {
            context: context.clone(),
            settings: settings.clone(),
            swarm: Swarm::new(context, settings.feel(), settings.capacity, settings.seed),
            stepper: Stepper::new(context, settings),
            look: Look::new(context, settings),
            foam: Foam::new(context, settings.foam_capacity),
            transform: DMat4::IDENTITY,
            views: PerView::new(),
            new_pressure: None,
            editor: Editor::new(context),
        };
        liquid.swarm.spout = settings.spout();
        context.compile(&liquid, Stage::Creation);
        Ok(liquid)
    }

    /// The settings in use.
    pub fn settings(&self) -> &LiquidSettings {
        &self.settings
    }

    /// Changes the settings. A new seed counts from the next [`reset`](Self::reset) on.
    ///
    /// # Errors
    /// If one is out of range, or the particle size, the bounds, the time step or a capacity
    /// differs. To keep the liquid then, [load its state](Self::load_state) into a new one.
    pub fn set_settings(&mut self, settings: &LiquidSettings) -> Result<()> {
        settings.check()?;
        let old = &self.settings;
        check::unchanged("particle_size", old.particle_size, settings.particle_size)?;
        check::unchanged("bounds", old.bounds, settings.bounds)?;
        check::unchanged("time_step", old.time_step, settings.time_step)?;
        check::unchanged("capacity", old.capacity, settings.capacity)?;
        check::unchanged("foam_capacity", old.foam_capacity, settings.foam_capacity)?;
        self.settings = settings.clone();
        self.swarm.spout = settings.spout();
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
    /// frame to frame. They add none while the whole box is full.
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
    /// none, and the next substep removes what is in a collider, in no container or outside
    /// the bounds.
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
        let count = self.swarm.spawn(shape, (velocity.into(), color.into()), Packing::ByVolume)?;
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

    /// Removes all liquid and foam, and starts the clock and the seed anew.
    ///
    /// # Errors
    /// If the frame is of another context.
    pub fn reset(&mut self, frame: &mut Frame<'_>) -> Result<()> {
        self.swarm.require_own(frame)?;
        self.start_from(&SwarmState::empty(self.settings.particle_size, self.settings.seed), &[0]);
        self.catch_up(frame)
    }

    /// Replaces all liquid with what [`read_state`](Self::read_state) gave, and removes the foam.
    /// The settings, colliders, streams and drains are the game's to set again, before or after.
    ///
    /// # Errors
    /// If the state has another particle size, more particles than the capacity or any outside
    /// the bounds, or the frame is of another context.
    pub fn load_state(&mut self, frame: &mut Frame<'_>, state: &LiquidState) -> Result<()> {
        self.swarm.require_own(frame)?;
        state.require_fit(&self.settings)?;
        let factor = self.settings.time_step / state.time_step;
        match factor == 1.0 {
            true => self.start_from(&state.swarm, &state.pressure_field(self.settings.cells())),
            false => self.start_from(&state.swarm.for_longer_substeps(factor), &[0]),
        }
        self.catch_up(frame)
    }

    /// Lets `dt` seconds pass, in fixed substeps. The balls move smoothly between those, so a small
    /// `dt` is slow motion, and 0 is a pause. Time beyond `max_steps` is
    /// [dropped](Self::step_report), but colliders still take the liquid along their whole path.
    ///
    /// # Errors
    /// If `dt` is negative or not finite, or the frame is of another context.
    pub fn step(&mut self, frame: &mut Frame<'_>, dt: f32) -> Result<()> {
        self.swarm.require_own(frame)?;
        self.replace_pressure(frame);
        let Self { settings, swarm, stepper, .. } = self;
        swarm.step(frame, dt, settings.max_steps, |frame, swarm, ago| {
            stepper.run(frame, swarm, settings, ago);
        })?;
        swarm.unreported_seconds += swarm.stepped_seconds();
        self.catch_up(frame)?;
        let seconds = dt.min(self.settings.time_step * self.settings.max_steps as f32);
        self.foam.step(frame, (&self.swarm, &self.stepper), &self.settings, seconds);
        self.swarm.pool.measure(frame);
        Ok(())
    }

    /// The time that the latest [`step`](Self::step) dropped, and the colliders that were too fast.
    pub fn step_report(&self) -> StepReport {
        self.swarm.clock.report
    }

    /// For [`Metaballs::set_ball_buffer`](crate::Metaballs::set_ball_buffer), and for
    /// rinsing bubbles. Ask again after each step, since its capacity follows the liquid. Its
    /// previous centres are those from before the latest step, so for motion vectors step once in
    /// every frame, by 0 in a pause.
    pub fn balls(&self) -> BallBuffer {
        BallBuffer { facets: Some(self.look.facets.clone()), ..self.swarm.pool.balls() }
    }

    fn start_from(&mut self, swarm: &SwarmState, pressure: &[u32]) {
        self.swarm.start_from(swarm);
        self.foam.remove_all();
        let pressure = self.context.storage_with("new pressure", pressure);
        self.new_pressure = Some((Edit::new(&self.context), pressure));
    }

    fn replace_pressure(&mut self, frame: &mut Frame<'_>) {
        if self.new_pressure.take_if(|(edit, _)| edit.recorded.is_done()).is_some() {
            self.editor.forget_resources();
        }
        if let Some((edit, source)) = &mut self.new_pressure
            && edit.claim(frame)
        {
            self.editor.apply(frame, edit, [source], [&self.stepper.solver.solution]);
        }
    }

    fn catch_up(&mut self, frame: &mut Frame<'_>) -> Result<()> {
        let showing = self.swarm.catch_up(frame)?;
        self.replace_pressure(frame);
        if let Some(showing) = showing {
            let parts = (&mut self.swarm, &mut self.stepper.cells);
            self.look.show(frame, parts, &self.settings, showing);
        }
        Ok(())
    }
}

opaque_debug!(Liquid);
