//! What the host can read from the liquid, without waiting.

use super::{Ferrofluid, FerrofluidState, packed_shapes};
use crate::particles::read_particles;
use crate::shaders::effects::ferrofluid::magnets::MAX_MAGNETS;
use crate::solids::Fields;
use crate::support::check;
use crate::{Census, Frame, Impulse, Particle, Readback, Result, Shape, Speeds};

/// What [`Ferrofluid::read_impulses`] found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Impulses {
    /// On each collider: pressure, adhesion, friction and, if it is a magnet, the liquid's pull.
    pub colliders: Vec<Impulse>,
    /// The liquid's pull on each [`Magnet`](crate::Magnet).
    pub magnets: Vec<Impulse>,
    /// The simulated time over which they were given.
    pub seconds: f32,
}

/// Reading it.
impl Ferrofluid {
    /// The count, centre of mass and velocity of all the liquid, and of what is inside each shape.
    ///
    /// # Errors
    /// If a shape is out of range or stale, there are more than 256, or too many readbacks are
    /// pending.
    pub fn read_census(
        &mut self,
        frame: &mut Frame<'_>,
        shapes: &[Shape],
    ) -> Result<Readback<Census>> {
        let fields = Fields::of(&self.context, "shapes", shapes)?;
        let shapes = packed_shapes("shapes", shapes, &fields, self.settings.particle_size)?;
        self.catch_up(frame)?;
        self.queries.census(frame, &self.pool, self.settings.units(), (shapes, &fields))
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

    /// The momentum that the liquid has given to each collider and magnet since the last such call,
    /// for the game's physics. They are known by their places in the lists, so call it after `step`
    /// and before those change. Apply every result that you ask for, and none is lost however late
    /// it comes.
    ///
    /// # Errors
    /// If the settings have no `density`, the frame is of another context, or too many readbacks
    /// are pending.
    pub fn read_impulses(&mut self, frame: &mut Frame<'_>) -> Result<Readback<Impulses>> {
        if !self.settings.measures_impulses() {
            let expected = "above 0 for impulses to be measured: see `with_density`";
            return Err(check::invalid("the settings' density", 0.0, expected));
        }
        self.catch_up(frame)?;
        let (units, first) = (self.settings.units(), MAX_MAGNETS as usize);
        let momentum = f64::from(self.settings.particle_mass()) * f64::from(units.speed());
        let count = first + self.scenery.colliders.list.len();
        let accounts =
            self.stepper.ledger.collect(frame, count, [momentum, units.length.into()])?;
        let magnet_count = self.stepper.magnets.items().len();
        let seconds = std::mem::take(&mut self.unreported_seconds) as f32;
        Ok(accounts.map(move |all| Impulses {
            colliders: all[first..].to_vec(),
            magnets: all[..magnet_count].to_vec(),
            seconds,
        }))
    }

    /// All that [`load_state`](Self::load_state) needs to go on from here.
    ///
    /// # Errors
    /// If the frame is of another context, or too many readbacks are pending.
    pub fn read_state(&mut self, frame: &mut Frame<'_>) -> Result<Readback<FerrofluidState>> {
        self.catch_up(frame)?;
        let rest = FerrofluidState {
            particle_size: self.settings.particle_size,
            turned_away: 0,
            calm_substeps_left: self.scenery.colliders.calm_substeps_left,
            random: self.random.state(),
            owed_seconds: self.clock.owed_seconds,
            slots: Vec::new(),
            flows: self.streams.flows.clone(),
            colliders: self.scenery.colliders.met().to_vec(),
        };
        let pool = self.pool.read_all(frame)?;
        Ok(pool.map(move |(slots, turned_away)| FerrofluidState { slots, turned_away, ..rest }))
    }
}
