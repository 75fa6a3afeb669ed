//! A particle liquid but for its forces and its look: all that the host can do to any of them.

use super::source::fill;
use super::{
    Census, Feel, Packing, Particle, Pool, Queries, Scenery, Showing, Spout, Stream, Streams,
    SwarmState, read_particles,
};
use crate::shaders::particles::units::STEP;
use crate::solids::{Fields, Ledger, PackedShape};
use crate::support::check;
use crate::support::clock::Clock;
use crate::support::random::Random;
use crate::{Context, Frame, Impulse, Readback, Result, Shape, Speeds};

/// Of magnets, streams, drains, and shapes in a census.
pub(super) const MAX_LIST: u64 = 256;

pub(crate) struct Swarm {
    context: Context,
    pub clock: Clock,
    pub pool: Pool,
    pub scenery: Scenery,
    pub ledger: Ledger,
    /// The simulated time since impulses were last read. Its owner adds to it.
    pub unreported_seconds: f64,
    pub spout: Spout,
    feel: Feel,
    capacity: u32,
    random: Random,
    streams: Streams,
    queries: Queries,
}

footprint!(Swarm: pool, scenery, ledger, queries);

impl Swarm {
    pub fn new(context: &Context, feel: Feel, capacity: u32, seed: u64) -> Self {
        Self {
            context: context.clone(),
            clock: Clock::default(),
            pool: Pool::new(context, capacity),
            scenery: Scenery::new(context, feel.units.length),
            ledger: Ledger::new(context),
            unreported_seconds: 0.0,
            spout: Spout::Layers,
            feel,
            capacity,
            random: Random::new(seed),
            streams: Streams::default(),
            queries: Queries::new(context),
        }
    }

    /// The unit of length must stay.
    pub fn set_feel(&mut self, feel: Feel) {
        if std::mem::replace(&mut self.feel, feel) != feel {
            self.scenery.colliders.feel_changed();
        }
    }

    pub fn require_own(&self, frame: &Frame<'_>) -> Result<()> {
        self.context.require_same(frame.context(), "frame")
    }

    pub fn set_streams(&mut self, streams: &[Stream]) -> Result<()> {
        check::at_most("streams", streams.len() as u64, MAX_LIST, "pass the nearest ones")?;
        self.streams.set(streams, self.feel.units)
    }

    /// `like` is the velocity and the colour. Returns the most particles that are added.
    pub fn spawn(
        &mut self,
        shape: &Shape,
        like: ([f32; 3], [f32; 3]),
        packing: Packing,
    ) -> Result<u32> {
        let room = (self.feel.units, self.capacity, packing);
        let (particles, region) = fill(&self.context, shape, like, room, &mut self.random)?;
        let count = self.capacity.min(particles.len() as u32);
        self.pool.add(particles, Some(region));
        Ok(count)
    }

    pub fn add_particles(&mut self, particles: &[Particle]) -> Result<()> {
        let count = particles.len() as u64;
        check::at_most("particles", count, self.capacity.into(), "raise the capacity")?;
        let pack = |(index, particle): (usize, &Particle)| {
            particle.pack("particles", index, self.feel.units)
        };
        self.pool.add(particles.iter().enumerate().map(pack).collect::<Result<_>>()?, None);
        Ok(())
    }

    pub fn start_from(&mut self, state: &SwarmState) {
        self.pool.replace(&self.context, &state.slots, state.turned_away);
        self.scenery.colliders.restore(state.colliders.clone(), state.calm_substeps_left);
        self.streams.flows.clone_from(&state.flows);
        self.random = Random::new(state.random);
        self.clock = Clock { owed_seconds: state.owed_seconds, ..Clock::default() };
        (self.ledger, self.unreported_seconds) = (Ledger::new(&self.context), 0.0);
    }

    /// Lets `dt` seconds pass. `substep` is told how long before the end of the call it starts, in
    /// the model's time. The owner must then show the balls, and have the pool measured.
    pub fn step(
        &mut self,
        frame: &mut Frame<'_>,
        dt: f32,
        max_steps: u32,
        mut substep: impl FnMut(&mut Frame<'_>, &mut Self, f32),
    ) -> Result<()> {
        self.require_own(frame)?;
        let (feel, units) = (self.feel, self.feel.units);
        let steps = self.clock.advance(dt, units.substep_seconds, max_steps)?;
        self.clock.report.clamped_solids = self.scenery.colliders.count_too_fast(&feel);
        self.pool.shrink();
        self.pool.apply_edits(frame);
        if steps > 0 {
            self.scenery.sync(frame)?;
        }
        let skips = self.scenery.colliders.advance(&feel, &self.clock);
        self.scenery.skip(frame, &self.pool, &feel, skips);
        // From here on in the model's time.
        let simulated = dt.min(units.substep_seconds * max_steps as f32);
        let [simulated, skipped, lag] =
            [simulated, self.clock.skipped_seconds(), self.clock.lag()].map(|it| it / units.time);
        for later in (0..steps).rev() {
            let until = lag + later as f32 * STEP;
            substep(frame, self, until + STEP);
            let emitted =
                self.streams.emit(self.spout, &mut self.random, until, [simulated, skipped]);
            self.pool.admit(frame, &emitted, self.spout.room());
        }
        self.streams.end_call();
        self.pool.pass_time(simulated);
        Ok(())
    }

    /// The seconds that the latest step's substeps cover.
    pub fn stepped_seconds(&self) -> f64 {
        f64::from(self.clock.report.steps) * f64::from(self.feel.units.substep_seconds)
    }

    /// How far before the end of the last substep the liquid is shown, in the model's time.
    pub fn rewind(&self) -> f32 {
        (self.feel.units.substep_seconds - self.clock.lag()).max(0.0) / self.feel.units.time
    }

    /// Records the edits that wait. If it returns a showing, the owner must write the balls.
    pub fn catch_up(&mut self, frame: &mut Frame<'_>) -> Result<Option<Showing>> {
        self.require_own(frame)?;
        self.pool.apply_edits(frame);
        Ok(self.pool.claim_showing(frame, self.feel.units, self.rewind()))
    }
}

/// Reading it, once it has caught up.
impl Swarm {
    /// Checks the shapes of a census.
    pub fn census_shapes(&self, shapes: &[Shape]) -> Result<(Vec<PackedShape>, Fields)> {
        let fields = Fields::of(&self.context, "shapes", shapes)?;
        Ok((packed_shapes("shapes", shapes, &fields, self.feel.units.length)?, fields))
    }

    pub fn read_census(
        &mut self,
        frame: &mut Frame<'_>,
        (shapes, fields): (Vec<PackedShape>, Fields),
    ) -> Result<Readback<Census>> {
        self.queries.census(frame, &self.pool, self.feel.units, (shapes, &fields))
    }

    pub fn read_speeds(&mut self, frame: &mut Frame<'_>) -> Result<Readback<Speeds>> {
        self.queries.speeds(frame, &self.pool, self.feel.units)
    }

    pub fn read_particles(&self, frame: &mut Frame<'_>) -> Result<Readback<Vec<Particle>>> {
        read_particles(frame, &self.pool, self.feel.units)
    }

    /// The ledger's first `count` accounts, and the seconds that they cover.
    pub fn read_accounts(
        &mut self,
        frame: &mut Frame<'_>,
        count: usize,
        momentum_and_length: [f64; 2],
    ) -> Result<(Readback<Vec<Impulse>>, f32)> {
        let accounts = self.ledger.collect(frame, count, momentum_and_length)?;
        Ok((accounts, std::mem::take(&mut self.unreported_seconds) as f32))
    }

    /// Reads the state, and the words of one more buffer along with it.
    pub fn read_state(
        &self,
        frame: &mut Frame<'_>,
        particle_size: f32,
        more: Option<&crate::wgpu::Buffer>,
    ) -> Result<Readback<(SwarmState, Vec<u32>)>> {
        let rest = SwarmState {
            calm_substeps_left: self.scenery.colliders.calm_substeps_left,
            owed_seconds: self.clock.owed_seconds,
            flows: self.streams.flows.clone(),
            colliders: self.scenery.colliders.met().to_vec(),
            ..SwarmState::empty(particle_size, self.random.state())
        };
        let pool = self.pool.read_all(frame, more)?;
        Ok(pool.map(move |(slots, turned_away, more)| {
            (SwarmState { slots, turned_away, ..rest }, more)
        }))
    }
}

/// Checks a list's length, and each of its items.
pub(crate) fn checked<T, U>(
    list: &'static str,
    items: &[T],
    check: impl Fn(&T, usize) -> Result<U>,
) -> Result<Vec<U>> {
    check::at_most(list, items.len() as u64, MAX_LIST, "pass the nearest ones")?;
    items.iter().enumerate().map(|(index, item)| check(item, index)).collect()
}

/// Checks a list of shapes, and takes them into the model's units.
pub(super) fn packed_shapes(
    list: &'static str,
    shapes: &[Shape],
    fields: &Fields,
    particle_size: f32,
) -> Result<Vec<PackedShape>> {
    checked(list, shapes, |shape, index| {
        Ok(shape.pack(list, index, fields)?.in_units_of(particle_size))
    })
}
