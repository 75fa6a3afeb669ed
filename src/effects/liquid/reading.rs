//! What the host can read from the liquid, without waiting.

use glam::Vec3;

use super::{Liquid, LiquidState};
use crate::particles::Wetting;
use crate::{Census, Frame, Impulse, Impulses, Particle, Readback, Result, Shape, Speeds};

/// Reading it.
impl Liquid {
    /// The count, centre of mass and velocity of all the liquid, and of what is inside each shape.
    /// A count times [`particle_volume`](crate::LiquidSettings::particle_volume) is a volume.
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

    /// How near the liquid is to its limit of twelve particle sizes a substep.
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

    /// The momentum that the liquid has given to each collider since the last such call. They are
    /// known by their places in the list, so call it after `step` and before that changes. For a
    /// body that is light enough to float, pass each result to a
    /// [`FloatingBody`](crate::FloatingBody).
    ///
    /// # Errors
    /// If the frame is of another context, or too many readbacks are pending.
    pub fn read_impulses(&mut self, frame: &mut Frame<'_>) -> Result<Readback<Impulses>> {
        self.catch_up(frame)?;
        let (density, gravity) = (self.settings.density, Vec3::from(self.settings.gravity));
        let [cell, step] = [self.settings.cell(), self.settings.time_step].map(f64::from);
        let momentum = f64::from(density) * cell.powi(4) / step;
        let bodies = self.swarm.scenery.colliders.bodies();
        let motions: Vec<_> = bodies.iter().map(|body| [body.velocity, body.spin]).collect();
        let (accounts, seconds) =
            self.swarm.read_accounts(frame, 2 * motions.len(), [momentum, cell])?;
        // An account of wet areas was scaled as one of impulses, and added to in each substep.
        let to_area =
            if seconds > 0.0 { cell.powi(2) * step / (momentum * f64::from(seconds)) } else { 0.0 };
        let wetting = move |(account, motion): (&Impulse, [Vec3; 2])| {
            let area = Vec3::from(account.linear).as_dvec3() * to_area;
            let moment = Vec3::from(account.angular).as_dvec3() * (to_area * cell);
            Wetting { areas: [area.as_vec3(), moment.as_vec3()], motion, density, gravity }
        };
        Ok(accounts.map(move |all| Impulses {
            colliders: all.iter().step_by(2).copied().collect(),
            magnets: Vec::new(),
            seconds,
            wettings: all.iter().skip(1).step_by(2).zip(motions).map(wetting).collect(),
        }))
    }

    /// All that [`load_state`](Self::load_state) needs to go on from here.
    ///
    /// # Errors
    /// If the frame is of another context, or too many readbacks are pending.
    pub fn read_state(&mut self, frame: &mut Frame<'_>) -> Result<Readback<LiquidState>> {
        self.catch_up(frame)?;
        let (size, cells) = (self.settings.particle_size, self.settings.cells().into());
        let time_step = self.settings.time_step;
        let state = self.swarm.read_state(frame, size, Some(&self.stepper.solver.solution))?;
        Ok(state.map(move |(swarm, field)| {
            let has_pressure = |&(_, bits): &(u32, u32)| f32::from_bits(bits) != 0.0;
            let pressures = (0..).zip(field).filter(has_pressure).map(<[u32; 2]>::from).collect();
            LiquidState { swarm, cells, time_step, pressures }
        }))
    }
}
