//! A liquid's whole state on the CPU, and as bytes.

use super::settings::MAX_CAPACITY;
use crate::particles::{Flow, Slot};
use crate::solids::Met;
use crate::support::check;
use crate::support::saved::{self, Words};
use crate::{Error, Result};

const MAGIC: &[u8; 8] = b"FFXFERRO";
const FORMAT_VERSION: u32 = 1;

/// Everything that a [`Ferrofluid`](crate::Ferrofluid) carries from one step to the next. Loaded
/// under the same settings, magnets, colliders, streams and drains, it goes on exactly as the
/// original does on the same adapter, with its spikes standing.
#[derive(Clone, PartialEq)]
pub struct FerrofluidState {
    pub(super) particle_size: f32,
    pub(super) turned_away: u32,
    pub(super) calm_substeps_left: u32,
    pub(super) random: u64,
    /// The time that has passed since the last substep.
    pub(super) owed_seconds: f64,
    pub(super) slots: Vec<Slot>,
    pub(super) flows: Vec<Flow>,
    pub(super) colliders: Vec<Met>,
}

impl FerrofluidState {
    /// How many particles it has, and so the least capacity that it needs.
    pub fn count(&self) -> u32 {
        self.slots.len() as u32
    }

    /// The particle size of the liquids that it can be loaded into.
    pub fn particle_size(&self) -> f32 {
        self.particle_size
    }

    /// Gives its bytes, for a saved game. Every later release loads these bytes.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut words = Words::new(MAGIC, FORMAT_VERSION);
        words.push(&[self.slots.len(), self.flows.len(), self.colliders.len()].map(|n| n as u32));
        words.push(&[self.particle_size.to_bits(), self.turned_away, self.calm_substeps_left]);
        let halves = |long: u64| [long as u32, (long >> 32) as u32];
        words.push(&[self.random, self.owed_seconds.to_bits()].map(halves));
        words.push(&self.slots);
        words.push(&self.flows);
        words.push(&self.colliders);
        words.into_bytes()
    }

    /// Reads what [`Self::to_bytes`] wrote.
    ///
    /// # Errors
    /// [`Error::InvalidState`] for other, damaged or newer bytes.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let ([slots, flows, colliders, size, turned_away, calm_substeps_left], mut rest) =
            saved::header(bytes, "ferrofluid's state", MAGIC, FORMAT_VERSION)?;
        let whole = |[low, high]: [u32; 2]| u64::from(high) << 32 | u64::from(low);
        let [random, owed] = saved::take_one::<[[u32; 2]; 2]>(&mut rest)?.map(whole);
        let state = Self {
            particle_size: f32::from_bits(size),
            turned_away,
            calm_substeps_left,
            random,
            owed_seconds: f64::from_bits(owed),
            slots: saved::take(&mut rest, slots as usize)?,
            flows: saved::take(&mut rest, flows as usize)?,
            colliders: saved::take(&mut rest, colliders as usize)?,
        };
        saved::finish(bytes, rest)?;
        state.check().map(|()| state).map_err(|error| Error::InvalidState(error.to_string()))
    }

    fn check(&self) -> Result<()> {
        check::number("its particle size", self.particle_size, 1e-6..=1e6)?;
        check::number("its number of particles", self.count(), 0..=MAX_CAPACITY)?;
        check::number("the time since its last substep", self.owed_seconds, -1.0..=1.0)?;
        let is_sound = |met: &Met| met.pivot.is_finite() && met.speed.is_finite();
        for (part, damaged) in [
            ("particle", self.slots.iter().position(|slot| !slot.is_sound())),
            ("stream", self.flows.iter().position(|flow| !flow.is_sound())),
            ("collider", self.colliders.iter().position(|met| !is_sound(met))),
        ] {
            if let Some(index) = damaged {
                let (name, expected) = (format!("{part} {index}"), "finite and in range");
                return Err(check::invalid(name, format_args!("damaged"), expected));
            }
        }
        Ok(())
    }
}

opaque_debug!(FerrofluidState);
