//! A liquid's whole state on the CPU, and as bytes.

use crate::particles::{Slot, SwarmState};
use crate::support::saved::{self, Words};
use crate::{Error, Result};

const MAGIC: &[u8; 8] = b"FFXFERRO";
const FORMAT_VERSION: u32 = 1;

/// Everything that a [`Ferrofluid`](crate::Ferrofluid) carries from one step to the next. Loaded
/// under the same settings, magnets, colliders, streams and drains, it goes on exactly as the
/// original does on the same adapter, with its spikes standing.
#[derive(Clone, PartialEq)]
pub struct FerrofluidState(pub(super) SwarmState);

impl FerrofluidState {
    /// How many particles it has, and so the least capacity that it needs.
    pub fn count(&self) -> u32 {
        self.0.count()
    }

    /// The particle size of the liquids that it can be loaded into.
    pub fn particle_size(&self) -> f32 {
        self.0.particle_size
    }

    /// Gives its bytes, for a saved game. Every later release loads these bytes.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut words = Words::new(MAGIC, FORMAT_VERSION);
        self.0.write(&mut words);
        words.into_bytes()
    }

    /// Reads what [`Self::to_bytes`] wrote.
    ///
    /// # Errors
    /// [`Error::InvalidState`] for other, damaged or newer bytes.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let ([], mut rest) = saved::header(bytes, "ferrofluid's state", MAGIC, FORMAT_VERSION)?;
        let state = SwarmState::take(&mut rest)?;
        saved::finish(bytes, rest)?;
        state
            .check(Slot::has_small_floats)
            .map_err(|error| Error::InvalidState(error.to_string()))?;
        Ok(Self(state))
    }
}

opaque_debug!(FerrofluidState);
