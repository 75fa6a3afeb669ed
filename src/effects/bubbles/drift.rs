//! What the host says and learns about free bubbles.

use super::Bubbles;
use super::air::Air;
use crate::support::check::{self, Field};
use crate::{Frame, Result};

/// How bubbles come loose from a character, and how free ones move. All is in world space.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
#[non_exhaustive]
pub struct DriftSettings {
    /// How many bud off in a second while all the bubbles on the skin are there. That takes none
    /// away.
    pub per_second: f32,
    /// From 0 to 1: the share of the wiped bubbles that set a free one off.
    pub wiped_share: f32,
    /// The smallest and the largest radius of those that come loose. `None` follows the largest on
    /// the skin.
    pub radius: Option<[f32; 2]>,
    /// Their velocity in still air. Each is up to 40% faster or slower.
    pub rise: [f32; 3],
    /// The air's velocity.
    pub wind: [f32; 3],
    /// How far each sways from side to side, in its own radii.
    pub sway: f32,
    /// Each pops after between half of this time and all of it.
    pub life_seconds: f32,
}

impl Default for DriftSettings {
    /// None come loose, and emitted ones rise as they would in metres, with +Y up.
    fn default() -> Self {
        Self {
            per_second: 0.0,
            wiped_share: 0.0,
            radius: None,
            rise: [0.0, 0.25, 0.0],
            wind: [0.0; 3],
            sway: 0.8,
            life_seconds: 4.0,
        }
    }
}

impl DriftSettings {
    setters! {
        with_per_second => per_second: f32,
        with_wiped_share => wiped_share: f32,
        with_radius => radius: into Option<[f32; 2]>,
        with_rise => rise: into [f32; 3],
        with_wind => wind: into [f32; 3],
        with_sway => sway: f32,
        with_life_seconds => life_seconds: f32,
    }

    pub(super) fn check(&self) -> Result<()> {
        /// Beyond an hour, an `f32` age would no longer follow short frames.
        const LONGEST_LIFE: f32 = 3600.0;
        check::number("per_second", self.per_second, check::NOT_NEGATIVE)?;
        check::number("wiped_share", self.wiped_share, check::UNIT)?;
        self.radius.map_or(Ok(()), super::settings::check_radii)?;
        check::numbers("rise", &self.rise, check::ANY)?;
        check::numbers("wind", &self.wind, check::ANY)?;
        check::number("sway", self.sway, 0.0..=1e3)?;
        check::number("life_seconds", self.life_seconds, 0.0..=LONGEST_LIFE)
    }

    pub(super) fn sheds(&self) -> bool {
        self.per_second > 0.0 || self.wiped_share > 0.0
    }
}

/// A bubble in the air, in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FreeBubble {
    /// Its middle.
    pub center: [f32; 3],
    /// Its size when it is whole.
    pub radius: f32,
    /// The air slows it to the wind and the rise in about a second.
    pub velocity: [f32; 3],
}

impl FreeBubble {
    /// One that starts at rest.
    pub fn new(center: impl Into<[f32; 3]>, radius: f32) -> Self {
        Self { center: center.into(), radius, velocity: [0.0; 3] }
    }

    setters! {
        with_velocity => velocity: into [f32; 3],
    }

    pub(super) fn check(&self, index: usize) -> Result<()> {
        let name = |field| Field("bubbles", index, field);
        check::numbers(name("center"), &self.center, check::ANY)?;
        check::number(name("radius"), self.radius, check::POSITIVE)?;
        check::numbers(name("velocity"), &self.velocity, check::ANY)
    }
}

/// Letting them float off.
impl Bubbles {
    /// How bubbles come loose, and how free ones move.
    pub fn drift(&self) -> &DriftSettings {
        &self.drift
    }

    /// Changes that, also for those in the air. Call it each frame for a gusty wind.
    ///
    /// # Errors
    /// If a value is out of range.
    pub fn set_drift(&mut self, drift: &DriftSettings) -> Result<()> {
        drift.check()?;
        self.drift = drift.clone();
        Ok(())
    }

    /// Lets free bubbles go, in world space. Where there is no room, they replace those that were
    /// emitted first.
    ///
    /// # Errors
    /// If a number is out of range, or there are more than the settings'
    /// [`free_capacity`](crate::BubbleSettings::free_capacity).
    pub fn emit(&mut self, frame: &mut Frame<'_>, bubbles: &[FreeBubble]) -> Result<()> {
        let (room, remedy) = (self.kind.slots / 2, "raise `free_capacity`");
        check::at_most("bubbles emitted at once", bubbles.len() as u64, room.into(), remedy)?;
        bubbles.iter().enumerate().try_for_each(|(index, bubble)| bubble.check(index))?;
        // The time so far must pass first, or it would move them too.
        self.catch_up(frame)?;
        let air =
            self.air.get_or_insert_with(|| Air::new(&self.context, &self.kind, &self.placement));
        air.emit(frame, &self.kind, bubbles, self.drift.life_seconds);
        self.invalidate();
        Ok(())
    }
}
