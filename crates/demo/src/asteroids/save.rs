//! A game in progress, as bytes.

use bytemuck::{Pod, Zeroable};
use ferrofx::{Error, FerrofluidState, Result};

use super::{LEVELS, Rock, level};

const MAGIC: &[u8] = b"ASTEROIDS 1\n";

/// How far a game has come.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Progress {
    /// From 1 to [`LEVELS`].
    pub level: u32,
    /// From the levels before this one.
    pub score: u32,
    /// For this level.
    pub seconds_left: f32,
    /// How many particles it began with; 0 until they have been counted.
    pub(super) particles: u32,
}

/// All that [`Game::resume`](super::Game::resume) needs.
#[derive(Clone)]
pub struct SavedGame {
    pub(super) progress: Progress,
    pub(super) rocks: Vec<Rock>,
    pub(super) liquid: FerrofluidState,
}

impl SavedGame {
    /// For a file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let (progress, rocks) =
            (bytemuck::bytes_of(&self.progress), bytemuck::cast_slice(&self.rocks));
        [MAGIC, progress, rocks, &self.liquid.to_bytes()].concat()
    }

    /// Reads what [`Self::to_bytes`] wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let refuse = |why: &str| Error::InvalidState(why.into());
        let mut rest =
            bytes.strip_prefix(MAGIC).ok_or_else(|| refuse("it is no Asteroids game"))?;
        let mut take =
            |length: usize| rest.split_off(..length).ok_or_else(|| refuse("it is cut short"));
        let progress: Progress = bytemuck::pod_read_unaligned(take(size_of::<Progress>())?);
        let rocks = take(level::layout(progress.level).0.len() * size_of::<Rock>())?;
        let mut numbers = rocks.as_chunks().0.iter().map(|&number| f32::from_ne_bytes(number));
        let is_sound = (1..=LEVELS).contains(&progress.level)
            && progress.seconds_left.is_finite()
            && numbers.all(f32::is_finite);
        if !is_sound {
            return Err(refuse("it is damaged"));
        }
        let rocks = rocks.chunks(size_of::<Rock>()).map(bytemuck::pod_read_unaligned).collect();
        Ok(Self { progress, rocks, liquid: FerrofluidState::from_bytes(rest)? })
    }
}
