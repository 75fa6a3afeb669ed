//! What the host can read from the liquid, without waiting.

use super::{Ferrofluid, FerrofluidState};
use crate::shaders::effects::ferrofluid::magnets::MAX_MAGNETS;
use crate::support::check;
use crate::{Census, Frame, Impulses, Particle, Readback, Result, Shape, Speeds};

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
        let shapes = self.swarm.census_shapes(shapes)?;
        self.catch_up(frame)?;
        self.swarm.read_census(frame, shapes)
    }

    /// How near the liquid is to its limit of 0.6 particle sizes a substep.
    ///
    /// # Errors
    /// If the frame is of another context, or too many readbacks are pending.
    pub fn read_speeds(&mut self, frame: &mut Frame<'_>) -> Result<Readback<Speeds>> {
        self.catch_up(frame)?;
        self.swarm.read_speeds(frame)
    }

    /// All particles after the latest substep, in an order that lasts until some are added or
    /// removed.
    ///
    /// # Errors
    /// If the frame is of another context, or too many readbacks are pending.
    pub fn read_particles(&mut self, frame: &mut Frame<'_>) -> Result<Readback<Vec<Particle>>> {
        self.catch_up(frame)?;
        self.swarm.read_particles(frame)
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
        let count = first + self.swarm.scenery.colliders.list.len();
        let (accounts, seconds) =
            self.swarm.read_accounts(frame, count, [momentum, units.length.into()])?;
        let magnet_count = self.stepper.magnets.items().len();
        Ok(accounts.map(move |all| Impulses {
            colliders: all[first..].to_vec(),
            magnets: all[..magnet_count].to_vec(),
            seconds,
            wettings: Vec::new(),
        }))
    }

    /// All that [`load_state`](Self::load_state) needs to go on from here.
    ///
    /// # Errors
    /// If the frame is of another context, or too many readbacks are pending.
    pub fn read_state(&mut self, frame: &mut Frame<'_>) -> Result<Readback<FerrofluidState>> {
        self.catch_up(frame)?;
        let state = self.swarm.read_state(frame, self.settings.particle_size, None)?;
        Ok(state.map(|(state, _)| FerrofluidState(state)))
    }
}
