//! How far a pet has been cleaned.

use std::fmt;

use super::Bubble;
use crate::support::saved::{self, Words};
use crate::{Error, Result};

const MAGIC: &[u8; 8] = b"FFXWIPES";
const FORMAT: u32 = 2;
/// How many pops one [`WipeProgress`] lists.
pub(super) const MAX_POPS: usize = crate::shaders::effects::bubbles::pops::MAX_POPS as usize;

/// What [`Bubbles::read_progress`](crate::Bubbles::read_progress) found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct WipeProgress {
    /// The share of the bubbles that are wiped: exactly 1 when all are, or if there are none. It
    /// leaves out those that [nobody can reach](crate::BubbleSettings::least_exposure), and those
    /// on a part that is scaled to nothing, unless that is all of them.
    pub clean: f32,
    /// How many have vanished since the last read, on the skin or in the air.
    pub pop_count: u32,
    /// Up to 256 of those, in no order, in model space.
    pub pops: Vec<Bubble>,
}

/// The head of the shaders' `Pops`, in the room of one bubble.
#[repr(C)]
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
pub(super) struct Counts {
    pub pops: u32,
    pub wiped: u32,
    pub counted: u32,
    pub counted_and_wiped: u32,
}

impl WipeProgress {
    pub(super) fn new(counts: Counts, bubble_count: u32, pops: Vec<Bubble>) -> Self {
        let clean = match (counts.counted, bubble_count) {
            (_, 0) => 1.0,
            // A pet that grows in from nothing must not start out clean.
            (0, all) => counts.wiped as f32 / all as f32,
            (counted, _) => counts.counted_and_wiped as f32 / counted as f32,
        };
        Self { clean, pop_count: counts.pops, pops }
    }
}

/// What tells one scatter from another in every format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Identity {
    pub bubbles: u32,
    pub triangles: u32,
    pub seed: u64,
}

impl fmt::Display for Identity {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { bubbles, triangles, seed } = self;
        write!(formatter, "bubbles: {bubbles}, triangles: {triangles}, seed: {seed}")
    }
}

/// What does so too from format 2 on: checksums of the mesh, and of the bubbles' places on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Fingerprints {
    pub mesh: u32,
    pub places: u32,
}

/// Which bubbles are wiped, to be put back on the same mesh with the same settings.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BubbleState {
    pub(super) identity: Identity,
    /// `None` if it was read from format 1.
    pub(super) fingerprints: Option<Fingerprints>,
    pub(super) wiped: Vec<bool>,
}

impl BubbleState {
    /// A bit for each bubble. Every later release reads these bytes. A state that was read from an
    /// older format is written in that again.
    pub fn to_bytes(&self) -> Vec<u8> {
        let Identity { bubbles, triangles, seed } = self.identity;
        let mut words = Words::new(MAGIC, if self.fingerprints.is_some() { FORMAT } else { 1 });
        words.push(&[bubbles, triangles, seed as u32, (seed >> 32) as u32]);
        self.fingerprints.iter().for_each(|own| words.push(&[own.mesh, own.places]));
        let byte =
            |eight: &[bool]| eight.iter().rev().fold(0, |byte, &bit| byte << 1 | u8::from(bit));
        words.push_bytes(self.wiped.chunks(8).map(byte));
        if self.fingerprints.is_some() { words.into_bytes() } else { words.without_checksum() }
    }

    /// Reads what [`Self::to_bytes`] wrote.
    ///
    /// # Errors
    /// [`Error::InvalidState`] if the bytes are something else, cut short, damaged, or of a newer
    /// format.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let ([bubbles, triangles, low, high], mut rest) =
            saved::header(bytes, "wipe state", MAGIC, FORMAT)?;
        let fingerprints = match saved::take_one::<u32>(&mut &bytes[MAGIC.len()..])? {
            1 => None,
            _ => Some(
                saved::take_one(&mut rest)
                    .map(|[mesh, places]: [u32; 2]| Fingerprints { mesh, places })?,
            ),
        };
        let wrong_length = Error::InvalidState(format!(
            "it is cut short or has bytes added: {} bytes follow its header, for {bubbles} bubbles",
            rest.len()
        ));
        let bits = match rest.split_at_checked(bubbles.div_ceil(8) as usize) {
            Some((bits, end)) if fingerprints.is_some() => {
                saved::finish(bytes, end).map(|()| bits)?
            }
            Some((bits, [])) => bits,
            _ => return Err(wrong_length),
        };
        Ok(Self {
            identity: Identity { bubbles, triangles, seed: u64::from(high) << 32 | u64::from(low) },
            fingerprints,
            wiped: (0..bubbles as usize)
                .map(|index| bits[index / 8] >> (index % 8) & 1 == 1)
                .collect(),
        })
    }

    /// Whether it was saved from these bubbles, as far as its format tells.
    pub(super) fn check(&self, identity: Identity, fingerprints: Fingerprints) -> Result<()> {
        let saved = self.fingerprints.unwrap_or(fingerprints);
        Err(Error::InvalidState(if self.identity != identity {
            format!(
                "it is for other settings or another mesh ({}) than these ({identity})",
                self.identity
            )
        } else if saved.mesh != fingerprints.mesh {
            "it is for another mesh, whose positions or triangles differ from this one's".into()
        } else if saved.places != fingerprints.places {
            "it is for bubbles elsewhere on this mesh: the region, the spacing or the rest pose \
             differs"
                .into()
        } else {
            return Ok(());
        }))
    }
}
