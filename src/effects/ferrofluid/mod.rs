//! A particle liquid that magnets pull, and that grows spikes.
//!
//! Particles repel by their density and attract over three spacings, which makes a liquid with
//! surface tension. In a field each carries a magnetic moment, and a dipole-like pair energy
//! favours columns along the field; against cohesion, that gives spikes. The kernels work in the
//! model's own units, in which spacing, mass and surface tension are 1. Sums over neighbours are
//! taken in fixed point, so their order does not matter and a run repeats exactly.

mod course;
mod magnet;
mod settings;
mod substep;

use course::{Colliders, Course};
pub use magnet::Magnet;
pub use settings::FerrofluidSettings;
use substep::Stepper;

use crate::gpu::Stage;
use crate::particles::{Pool, Queries, Sources, read_particles};
use crate::solids::PackedShape;
use crate::support::check;
use crate::support::clock::Clock;
use crate::{
    BallBuffer, Census, Collider, Context, Frame, Particle, Readback, Result, Shape, Speeds,
    StepReport, Stream,
};

/// Of magnets, colliders, streams, drains, and shapes in a census.
const MAX_LIST: u64 = 256;

/// A magnetic liquid, simulated wholly on the GPU. [`Metaballs`](crate::Metaballs) draws it.
///
/// Each frame: [`set_magnets`](Self::set_magnets) and [`set_colliders`](Self::set_colliders) if
/// they changed, [`step`](Self::step), and then give [`balls`](Self::balls) to the metaballs.
pub struct Ferrofluid {
    context: Context,
    settings: FerrofluidSettings,
    clock: Clock,
    pool: Pool,
    sources: Sources,
    colliders: Colliders,
    stepper: Stepper,
    queries: Queries,
}

footprint!(pub Ferrofluid: pool, stepper, queries);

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
            sources: Sources::new(settings.seed),
            colliders: Colliders::default(),
            stepper: Stepper::new(context, settings.capacity),
            queries: Queries::new(context),
        };
        context.compile(&liquid, Stage::Creation);
        Ok(liquid)
    }

    /// Builds now the pipelines that its readings need, rather than on their first use. Call it
    /// while loading, on any thread.
    pub fn precompile(&self) {
        self.context.compile(self, Stage::Precompile);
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
        self.settings = settings.clone();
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

    /// Replaces the colliders.
    ///
    /// # Errors
    /// If one is out of range, or there are more than 256.
    pub fn set_colliders(&mut self, colliders: &[Collider]) -> Result<()> {
        self.colliders.set(colliders, checked("colliders", colliders, Collider::checked)?);
        Ok(())
    }

    /// Replaces the streams, which add liquid as time passes.
    ///
    /// # Errors
    /// If one is out of range, or there are more than 256.
    pub fn set_streams(&mut self, streams: &[Stream]) -> Result<()> {
        check::at_most("streams", streams.len() as u64, MAX_LIST, "pass the nearest ones")?;
        self.sources.set_streams(streams, self.settings.units())
    }

    /// Replaces the drains, which remove the particles inside them as time passes.
    ///
    /// # Errors
    /// If one is out of range, or there are more than 256.
    pub fn set_drains(&mut self, drains: &[Shape]) -> Result<()> {
        self.stepper.drains.set(self.packed("drains", drains)?);
        Ok(())
    }

    /// Fills a shape with liquid that moves at `velocity`, and returns how many particles that
    /// takes. The [census](Self::read_census) counts any for which there is no room left.
    ///
    /// # Errors
    /// If the shape is a plane, out of range, or holds more than the capacity.
    pub fn spawn(
        &mut self,
        frame: &mut Frame<'_>,
        shape: &Shape,
        velocity: impl Into<[f32; 3]>,
    ) -> Result<u32> {
        self.context.require_same(frame.context(), "frame")?;
        let particles = self.sources.fill(
            shape,
            velocity.into(),
            self.settings.units(),
            self.settings.capacity,
        )?;
        let count = particles.len() as u32;
        self.pool.add(particles);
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
        self.pool.add(particles.iter().enumerate().map(pack).collect::<Result<_>>()?);
        self.catch_up(frame)
    }

    /// Removes all liquid, and starts the clock and the seed anew.
    ///
    /// # Errors
    /// If the frame is of another context.
    pub fn reset(&mut self, frame: &mut Frame<'_>) -> Result<()> {
        self.context.require_same(frame.context(), "frame")?;
        self.pool.clear(&self.context);
        self.colliders.reset();
        self.sources.reseed(self.settings.seed);
        self.clock = Clock::default();
        self.catch_up(frame)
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
        self.clock.report.clamped_solids = self.colliders.count_too_fast(settings);
        self.pool.shrink();
        self.pool.apply_edits(frame);
        let Course { poses, skips } = self.colliders.advance(settings, &self.clock);
        self.stepper.colliders.set(poses);
        let count = skips + steps;
        (0..skips).for_each(|index| self.stepper.skip(frame, &self.pool, [index, count]));
        for index in skips..count {
            let pushing_speed = self.colliders.next_pushing_speed(settings);
            self.stepper.run(frame, &mut self.pool, settings, [index, count], pushing_speed);
            let emitted = self.sources.emit();
            self.pool.admit(frame, &emitted, emitted.len() as u32);
        }
        let simulated = dt.min(settings.time_step * settings.max_steps as f32);
        self.pool.pass_time(simulated / settings.units().time);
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

    /// The count, centre of mass and velocity of all the liquid, and of what is inside each shape.
    ///
    /// # Errors
    /// If a shape is out of range, there are more than 256, or too many readbacks are pending.
    pub fn read_census(
        &mut self,
        frame: &mut Frame<'_>,
        shapes: &[Shape],
    ) -> Result<Readback<Census>> {
        let shapes = self.packed("shapes", shapes)?;
        self.catch_up(frame)?;
        self.queries.census(frame, &self.pool, self.settings.units(), shapes)
    }

    /// How near the liquid is to its limit of 0.6 particle sizes a substep.
    ///
    /// # Errors
    /// If the frame is of another context, or too many readbacks are pending.
    pub fn read_speeds(&mut self, frame: &mut Frame<'_>) -> Result<Readback<Speeds>> {
        self.catch_up(frame)?;
        self.queries.speeds(frame, &self.pool, self.settings.units())
    }

    /// All particles after the latest substep, in an order that lasts until some are added or
    /// removed.
    ///
    /// # Errors
    /// If the frame is of another context, or too many readbacks are pending.
    pub fn read_particles(&mut self, frame: &mut Frame<'_>) -> Result<Readback<Vec<Particle>>> {
        self.catch_up(frame)?;
        read_particles(frame, &self.pool, self.settings.units())
    }

    fn packed(&self, list: &'static str, shapes: &[Shape]) -> Result<Vec<PackedShape>> {
        checked(list, shapes, |shape, index| {
            Ok(shape.pack(list, index)?.in_units_of(self.settings.particle_size))
        })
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

opaque_debug!(Ferrofluid);
