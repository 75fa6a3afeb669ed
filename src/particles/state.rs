//! What every particle liquid carries from one step to the next, and that as bytes.

use super::{Flow, Slot};
use crate::Result;
use crate::solids::Met;
use crate::support::check;
use crate::support::saved::{self, Words};

pub(crate) const MAX_CAPACITY: u32 = 1 << 21;

#[derive(Clone, Default)]
pub(crate) struct SwarmState {
    pub particle_size: f32,
    pub turned_away: u32,
    pub calm_substeps_left: u32,
    pub random: u64,
    /// The time that has passed since the last substep.
    pub owed_seconds: f64,
    pub slots: Vec<Slot>,
    pub flows: Vec<Flow>,
    pub colliders: Vec<Met>,
}

// By its bytes, since a slot's floats may hold pairs of halves, which can read as a NaN.
impl PartialEq for SwarmState {
    fn eq(&self, other: &Self) -> bool {
        let bytes = |state: &Self| {
            let mut words = Words::default();
            state.write(&mut words);
            words.without_checksum()
        };
        bytes(self) == bytes(other)
    }
}

impl SwarmState {
    /// That of a liquid that has just been made.
    pub fn empty(particle_size: f32, seed: u64) -> Self {
        Self { particle_size, random: seed, ..Self::default() }
    }

    pub fn count(&self) -> u32 {
        self.slots.len() as u32
    }

    /// The same for substeps that are longer by a factor, since the unit of time is the substep.
    /// It loses what the effect has noted in each slot.
    pub fn for_longer_substeps(&self, factor: f32) -> Self {
        let slots = self.slots.iter().map(|slot| slot.hastened(factor)).collect();
        let mut state = Self { slots, colliders: Vec::new(), ..self.clone() };
        state.flows.iter_mut().for_each(|flow| flow.velocity *= factor);
        state
    }

    pub fn write(&self, words: &mut Words) {
        words.push(&[self.slots.len(), self.flows.len(), self.colliders.len()].map(|n| n as u32));
        words.push(&[self.particle_size.to_bits(), self.turned_away, self.calm_substeps_left]);
        let halves = |long: u64| [long as u32, (long >> 32) as u32];
        words.push(&[self.random, self.owed_seconds.to_bits()].map(halves));
        words.push(&self.slots);
        words.push(&self.flows);
        words.push(&self.colliders);
    }

    /// Takes what [`Self::write`] wrote off the front of the bytes. It must then be checked.
    pub fn take(bytes: &mut &[u8]) -> Result<Self> {
        let [slots, flows, colliders, size, turned_away, calm_substeps_left] =
            saved::take_one::<[u32; 6]>(bytes)?;
        let whole = |[low, high]: [u32; 2]| u64::from(high) << 32 | u64::from(low);
        let [random, owed] = saved::take_one::<[[u32; 2]; 2]>(bytes)?.map(whole);
        Ok(Self {
            particle_size: f32::from_bits(size),
            turned_away,
            calm_substeps_left,
            random,
            owed_seconds: f64::from_bits(owed),
            slots: saved::take(bytes, slots as usize)?,
            flows: saved::take(bytes, flows as usize)?,
            colliders: saved::take(bytes, colliders as usize)?,
        })
    }

    /// `is_own_sound` judges the parts of a slot that are the effect's own.
    pub fn check(&self, is_own_sound: fn(&Slot) -> bool) -> Result<()> {
        check::number("its particle size", self.particle_size, 1e-6..=1e6)?;
        check::number("its number of particles", self.count(), 0..=MAX_CAPACITY)?;
        check::number("the time since its last substep", self.owed_seconds, -1.0..=1.0)?;
        let is_sound = |met: &Met| met.pivot.is_finite() && met.speed.is_finite();
        for (part, damaged) in [
            (
                "particle",
                self.slots.iter().position(|slot| !slot.is_sound() || !is_own_sound(slot)),
            ),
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

    /// Checks that it can be loaded into a liquid.
    pub fn require_fit(&self, particle_size: f32, capacity: u32) -> Result<()> {
        if self.particle_size != particle_size {
            let expected = format_args!("{particle_size}, as this liquid has; make a new one");
            return Err(check::invalid("the state's particle_size", self.particle_size, expected));
        }
        let (what, remedy) = ("particles in the state", "raise the capacity");
        check::at_most(what, self.count().into(), capacity.into(), remedy)
    }
}
