//! A liquid's whole state on the CPU, and as bytes.

use glam::{UVec3, Vec3};

use super::settings::{LiquidSettings, TIME_STEPS};
use crate::particles::{Slot, SwarmState};
use crate::pressure::BoxLayout;
use crate::shaders::effects::liquid::parcel::{MAX_CHURN, SEASONED};
use crate::support::check;
use crate::support::saved::{self, Words};
use crate::{Error, Result};

const MAGIC: &[u8; 8] = b"FFXLIQID";
const FORMAT_VERSION: u32 = 1;

/// Everything that a [`Liquid`](crate::Liquid) carries from one step to the next, but its foam.
/// Loaded under the same settings, colliders, streams and drains, it goes on exactly as the original
/// does on the same adapter.
#[derive(Clone, PartialEq)]
pub struct LiquidState {
    pub(super) swarm: SwarmState,
    pub(super) cells: [u32; 3],
    pub(super) time_step: f32,
    /// The solver's next first guess: each cell that has one, and its bits.
    pub(super) pressures: Vec<[u32; 2]>,
}

impl LiquidState {
    /// How many particles it has, and so the least capacity that it needs.
    pub fn count(&self) -> u32 {
        self.swarm.count()
    }

    /// The particle size of the liquids that it can be loaded into.
    pub fn particle_size(&self) -> f32 {
        self.swarm.particle_size
    }

    /// Gives its bytes, for a saved game. Every later release loads these bytes.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut words = Words::new(MAGIC, FORMAT_VERSION);
        words.push(&self.cells);
        words.push(&[self.pressures.len() as u32, self.time_step.to_bits()]);
        self.swarm.write(&mut words);
        words.push(&self.pressures);
        words.into_bytes()
    }

    /// Reads what [`Self::to_bytes`] wrote.
    ///
    /// # Errors
    /// [`Error::InvalidState`] for other, damaged or newer bytes.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let ([x, y, z, pressure_count, time_step], mut rest) =
            saved::header(bytes, "liquid's state", MAGIC, FORMAT_VERSION)?;
        let swarm = SwarmState::take(&mut rest)?;
        let pressures = saved::take(&mut rest, pressure_count as usize)?;
        saved::finish(bytes, rest)?;
        let state =
            Self { swarm, cells: [x, y, z], time_step: f32::from_bits(time_step), pressures };
        state.check().map_err(|error| Error::InvalidState(error.to_string()))?;
        Ok(state)
    }

    fn check(&self) -> Result<()> {
        check::number("its time_step", self.time_step, TIME_STEPS)?;
        // The other words are half floats, any of which is safe.
        self.swarm.check(|slot: &Slot| (0.0..=MAX_CHURN).contains(&slot.third_own_word()))?;
        let check_pressure = |&[_, bits]: &[u32; 2]| {
            check::number("a pressure in it", f32::from_bits(bits), check::ANY)
        };
        self.pressures.iter().try_for_each(check_pressure)
    }

    /// Checks that it can be loaded into a liquid.
    pub(super) fn require_fit(&self, settings: &LiquidSettings) -> Result<()> {
        self.swarm.require_fit(settings.particle_size, settings.capacity)?;
        let [low, high] = settings.whole_bounds().map(Vec3::from);
        // A stream's newest particles may be outside, and are removed as they would have been.
        let seasoned = self.swarm.slots.iter().filter(|slot| slot.is_taken == SEASONED);
        let mut positions = seasoned.map(|slot| slot.position * settings.units().length);
        match positions.find(|at| at.distance(at.clamp(low, high)) > settings.particle_size) {
            Some(outside) => {
                let expected = format_args!("within this liquid's bounds, {low} to {high}");
                Err(check::invalid("a particle of the state", outside.to_array(), expected))
            }
            None => Ok(()),
        }
    }

    /// The pressure in each cell. It is only a guess, so another grid gets none.
    pub(super) fn pressure_field(&self, cells: UVec3) -> Vec<u32> {
        let mut field = vec![0; BoxLayout(cells).padded_len()];
        for &[index, bits] in self.pressures.iter().filter(|_| cells == self.cells.into()) {
            if let Some(cell) = field.get_mut(index as usize) {
                *cell = bits;
            }
        }
        field
    }
}

opaque_debug!(LiquidState);
