//! A particle liquid that magnets pull, and that grows spikes.
//!
//! Particles repel by their density and attract over three spacings, which makes a liquid with
//! surface tension. In a field each carries a magnetic moment, and a dipole-like pair energy
//! favours columns along the field; against cohesion, that gives spikes. The kernels work in the
//! model's own units, in which spacing, mass and surface tension are 1. Sums over neighbours are
//! taken in fixed point, so their order does not matter and a run repeats exactly.

mod course;
mod magnet;
mod placement;
mod reading;
mod scenery;
mod settings;
mod state;
mod substep;

pub use magnet::Magnet;
pub use reading::Impulses;
use scenery::Scenery;
pub use settings::FerrofluidSettings;
pub use state::FerrofluidState;
use substep::Stepper;

use crate::gpu::Stage;
use crate::particles::{Pool, Queries, Streams, fill};
use crate::shaders::effects::ferrofluid::magnets::MAX_MAGNETS;
use crate::shaders::particles::units::STEP;
use crate::solids::{Fields, Ledger, PackedShape};
use crate::support::check;
use crate::support::clock::Clock;
use crate::support::random::Random;
use crate::{BallBuffer, Collider, Context, Frame, Particle, Result, Shape, StepReport, Stream};

/// Of magnets, streams, drains, and shapes in a census.
const MAX_LIST: u64 = MAX_MAGNETS as u64;

/// A magnetic liquid, simulated wholly on the GPU. [`Metaballs`](crate::Metaballs) draws it.
///
/// Each frame: [`set_magnets`](Self::set_magnets) and [`set_colliders`](Self::set_colliders) if
/// they changed, [`step`](Self::step), and then give [`balls`](Self::balls) to the metaballs.
pub struct Ferrofluid {
    context: Context,
    settings: FerrofluidSettings,
    clock: Clock,
    pool: Pool,
    random: Random,
    streams: Streams,
    scenery: Scenery,
    stepper: Stepper,
    queries: Queries,
    /// The simulated time since impulses were last read.
    unreported_seconds: f64,
}

footprint!(pub Ferrofluid: pool, scenery, stepper, queries);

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
            clock: Clock::default(),
            pool: Pool::new(context, settings.capacity),
            random: Random::new(settings.seed),
            streams: Streams::default(),
            scenery: Scenery::new(context, settings.particle_size),
            stepper: Stepper::new(context, settings),
            queries: Queries::new(context),
            unreported_seconds: 0.0,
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
        let [old, new] =
            [&self.settings, settings].map(|settings| (settings.particle_size, settings.capacity));
        if old != new {
            let expected = format_args!("{old:?} for this liquid; make a new one");
            return Err(check::invalid("the particle_size and capacity", new, expected));
        }
        if self.settings.measures_impulses() != settings.measures_impulses() {
            self.stepper.switch_kernels(&self.context, settings);
        }
        if self.settings != *settings {
            self.settings = settings.clone();
            self.scenery.colliders.settings_changed();
        }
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
        self.scenery.set_colliders(&self.context, colliders)
    }

    /// Replaces the streams, which add liquid as time passes. Keep them in the same order from
    /// frame to frame.
    ///
    /// # Errors
    /// If one is out of range, or there are more than 256.
    pub fn set_streams(&mut self, streams: &[Stream]) -> Result<()> {
        check::at_most("streams", streams.len() as u64, MAX_LIST, "pass the nearest ones")?;
        self.streams.set(streams, self.settings.units())
    }

    /// Replaces the drains, which remove the particles inside them as time passes.
    ///
    /// # Errors
    /// If one is out of range or stale, or there are more than 256.
    pub fn set_drains(&mut self, drains: &[Shape]) -> Result<()> {
        self.scenery.set_drains(&self.context, drains)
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
        self.context.require_same(frame.context(), "frame")?;
        let (like, capacity) = ((velocity.into(), color.into()), self.settings.capacity);
        let (particles, region) =
            fill(&self.context, shape, like, (self.settings.units(), capacity), &mut self.random)?;
        let count = capacity.min(particles.len() as u32);
        self.pool.add(particles, Some(region));
        self.catch_up(frame).map(|()| count)
    }

    /// Adds particles of your own, such as those that [`read_particles`](Self::read_particles)
    /// gave.
    ///
    /// # Errors
    /// If one is out of range, or there are more than the capacity.
    pub fn add_particles(&mut self, frame: &mut Frame<'_>, particles: &[Particle]) -> Result<()> {
        self.context.require_same(frame.context(), "frame")?;
        check::at_most(
            "particles",
            particles.len() as u64,
            self.settings.capacity.into(),
            "raise the capacity",
        )?;
        let pack = |(index, particle): (usize, &Particle)| {
            particle.pack("particles", index, self.settings.units())
        };
        self.pool.add(particles.iter().enumerate().map(pack).collect::<Result<_>>()?, None);
        self.catch_up(frame)
    }

    /// Removes all liquid, and starts the clock and the seed anew.
    ///
    /// # Errors
    /// If the frame is of another context.
    pub fn reset(&mut self, frame: &mut Frame<'_>) -> Result<()> {
        self.context.require_same(frame.context(), "frame")?;
        self.start_from(&FerrofluidState {
            particle_size: self.settings.particle_size,
            turned_away: 0,
            calm_substeps_left: 0,
            random: self.settings.seed,
            owed_seconds: 0.0,
            slots: Vec::new(),
            flows: Vec::new(),
            colliders: Vec::new(),
        });
        self.catch_up(frame)
    }

    /// Replaces all liquid with what [`read_state`](Self::read_state) gave. The settings, magnets,
    /// colliders, streams and drains are the game's to set again, before or after.
    ///
    /// # Errors
    /// If the state has another particle size or more particles than the capacity, or the frame is
    /// of another context.
    pub fn load_state(&mut self, frame: &mut Frame<'_>, state: &FerrofluidState) -> Result<()> {
        self.context.require_same(frame.context(), "frame")?;
        let FerrofluidSettings { particle_size, capacity, .. } = self.settings;
        if state.particle_size != particle_size {
            let expected = format_args!("{particle_size}, as this liquid has; make a new one");
            return Err(check::invalid("the state's particle_size", state.particle_size, expected));
        }
        let (what, remedy) = ("particles in the state", "raise the capacity");
        check::at_most(what, state.count().into(), capacity.into(), remedy)?;
        self.start_from(state);
        self.catch_up(frame)
    }

    fn start_from(&mut self, state: &FerrofluidState) {
        self.pool.replace(&self.context, &state.slots, state.turned_away);
        self.scenery.colliders.restore(state.colliders.clone(), state.calm_substeps_left);
        self.streams.flows.clone_from(&state.flows);
        self.random = Random::new(state.random);
        self.clock = Clock { owed_seconds: state.owed_seconds, ..Clock::default() };
        (self.stepper.ledger, self.unreported_seconds) = (Ledger::new(&self.context), 0.0);
    }

    /// Lets `dt` seconds pass, in fixed substeps. The balls move smoothly between those, so a small
    /// `dt` is slow motion, and 0 is a pause. Time beyond `max_steps` is
    /// [dropped](Self::step_report), but colliders still take the liquid along their whole path.
    ///
    /// # Errors
    /// If `dt` is negative or not finite, or the frame is of another context.
    pub fn step(&mut self, frame: &mut Frame<'_>, dt: f32) -> Result<()> {
        self.context.require_same(frame.context(), "frame")?;
        let settings = &self.settings;
        let steps = self.clock.advance(dt, settings.time_step, settings.max_steps)?;
        self.clock.report.clamped_solids = self.scenery.colliders.count_too_fast(settings);
        self.pool.shrink();
        self.pool.apply_edits(frame);
        if steps > 0 {
            self.scenery.sync(frame)?;
        }
        let skips = self.scenery.colliders.advance(settings, &self.clock);
        self.stepper.skip(frame, &self.pool, &mut self.scenery, settings, skips);
        // From here on in the model's time.
        let simulated = dt.min(settings.time_step * settings.max_steps as f32);
        let [simulated, skipped, lag] = [simulated, self.clock.skipped_seconds(), self.clock.lag()]
            .map(|it| it / settings.units().time);
        for later in (0..steps).rev() {
            let until = lag + later as f32 * STEP;
            self.stepper.run(frame, &mut self.pool, &mut self.scenery, settings, until + STEP);
            let emitted = self.streams.emit(&mut self.random, until, [simulated, skipped]);
            self.pool.admit(frame, &emitted);
        }
        self.streams.end_call();
        if settings.measures_impulses() {
            self.unreported_seconds += f64::from(steps) * f64::from(settings.time_step);
        }
        self.pool.pass_time(simulated);
        self.catch_up(frame)?;
        self.pool.measure(frame);
        Ok(())
    }

    /// The time that the latest [`step`](Self::step) dropped, and the colliders that were too fast.
    pub fn step_report(&self) -> StepReport {
        self.clock.report
    }

    /// For [`Metaballs::set_ball_buffer`](crate::Metaballs::set_ball_buffer). Ask again after each
    /// step, since its capacity grows with the liquid, and shrinks a few frames after that is
    /// drained. Unused places hold balls of no size. Its previous centres are those from before the
    /// latest step, so for motion vectors step once in every frame, by 0 in a pause.
    pub fn balls(&self) -> BallBuffer {
        self.pool.balls()
    }

    fn catch_up(&mut self, frame: &mut Frame<'_>) -> Result<()> {
        self.context.require_same(frame.context(), "frame")?;
        self.pool.apply_edits(frame);
        let behind = (self.settings.time_step - self.clock.lag()).max(0.0);
        self.pool.publish(frame, self.settings.units(), behind / self.settings.units().time);
        Ok(())
    }
}

fn checked<T, U>(
    list: &'static str,
    items: &[T],
    check: impl Fn(&T, usize) -> Result<U>,
) -> Result<Vec<U>> {
    check::at_most(list, items.len() as u64, MAX_LIST, "pass the nearest ones")?;
    items.iter().enumerate().map(|(index, item)| check(item, index)).collect()
}

/// Checks a list of shapes, and takes them into the model's units.
fn packed_shapes(
    list: &'static str,
    shapes: &[Shape],
    fields: &Fields,
    particle_size: f32,
) -> Result<Vec<PackedShape>> {
    checked(list, shapes, |shape, index| {
        Ok(shape.pack(list, index, fields)?.in_units_of(particle_size))
    })
}

opaque_debug!(Ferrofluid);
