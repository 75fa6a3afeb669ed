//! What puts smoke, heat and fuel into a gas, and blows it about.

use glam::Vec3;

use super::GasSettings;
use crate::shaders::effects::gas::grid::MAX_SPEED;
use crate::shaders::effects::gas::react::{MAX_HEAT, MAX_SMOKE};
use crate::support::check::{self, Field};
use crate::{Obstacle, Result};

/// A place where a [`Gas`](crate::Gas) is made, blown or removed. Lengths are in its model space.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct GasEmitter {
    /// Its shape, and how that moves. It emits all along its path, and blocks nothing.
    pub source: Obstacle,
    /// How far it reaches beyond the shape. A thing that burns and is an obstacle too needs about
    /// two cells.
    pub margin: f32,
    /// It brings the smoke up to this, which is at most 1,000.
    pub smoke: f32,
    /// And the heat, in kelvins over the air, up to 10,000.
    pub heat: f32,
    /// And the fuel, up to 1.
    pub fuel: f32,
    /// The rate at which it does so. It never lowers any of them.
    pub rate: f32,
    /// From 0 to 1: how much it emits in patches that come and go, rather than evenly.
    pub flicker: f32,
    /// That of its smoke, from 0 to 1, if the gas is [`colored`](GasSettings::colored). `None` is
    /// the style's.
    pub color: Option<[f32; 3]>,
    /// The velocity that it gives the gas, on top of the source's own.
    pub velocity: [f32; 3],
    /// The rate at which it does so. At 0 it leaves the flow alone.
    pub drag: f32,
    /// How many times its own volume of gas it makes in a second. Below 0 it sucks.
    pub swell: f32,
    /// The rate at which it removes smoke, heat and fuel, as water does.
    pub erase: f32,
    /// For how long it acts in a [`burst`](crate::Gas::burst).
    pub burst_seconds: f32,
}

serializable! {
    GasEmitter(source: Obstacle) => Self::new(source);
    optional: margin, smoke, heat, fuel, rate, flicker, color, velocity, drag, swell, erase,
        burst_seconds;
}

impl GasEmitter {
    /// One that does nothing yet, in a [`Shape`](crate::Shape) or a moving [`Obstacle`].
    pub fn new(source: impl Into<Obstacle>) -> Self {
        Self {
            source: source.into(),
            margin: 0.0,
            smoke: 0.0,
            heat: 0.0,
            fuel: 0.0,
            rate: 60.0,
            flicker: 0.0,
            color: None,
            velocity: [0.0; 3],
            drag: 0.0,
            swell: 0.0,
            erase: 0.0,
            burst_seconds: 0.1,
        }
    }

    setters! {
        with_source => source: into Obstacle,
        with_margin => margin: f32,
        with_smoke => smoke: f32,
        with_heat => heat: f32,
        with_fuel => fuel: f32,
        with_rate => rate: f32,
        with_flicker => flicker: f32,
        with_velocity => velocity: into [f32; 3],
        with_drag => drag: f32,
        with_swell => swell: f32,
        with_erase => erase: f32,
        with_burst_seconds => burst_seconds: f32,
    }

    /// Sets [`color`](Self::color).
    #[must_use]
    pub fn with_color(self, color: impl Into<[f32; 3]>) -> Self {
        Self { color: Some(color.into()), ..self }
    }

    /// Checks all but its source. Errors call it `list[index]`.
    pub(super) fn check(&self, list: &str, index: usize) -> Result<()> {
        for (field, value, range) in [
            ("margin (which a preset's height sets)", self.margin, check::NOT_NEGATIVE),
            ("smoke", self.smoke, 0.0..=MAX_SMOKE),
            ("heat", self.heat, 0.0..=MAX_HEAT),
            ("fuel", self.fuel, check::UNIT),
            ("rate", self.rate, check::NOT_NEGATIVE),
            ("flicker", self.flicker, check::UNIT),
            ("drag", self.drag, check::NOT_NEGATIVE),
            ("swell", self.swell, check::ANY),
            ("erase", self.erase, check::NOT_NEGATIVE),
            ("burst_seconds", self.burst_seconds, check::NOT_NEGATIVE),
        ] {
            check::number(Field(list, index, field), value, range)?;
        }
        check::numbers(Field(list, index, "color"), &self.color.unwrap_or_default(), check::UNIT)?;
        check::numbers(Field(list, index, "velocity"), &self.velocity, check::ANY)
    }

    /// For a step in which it acts for so many seconds.
    pub(super) fn pack(&self, settings: &GasSettings, seconds: f32) -> PackedGasEmitter {
        let jet = Vec3::from(self.velocity) / settings.speed_unit();
        PackedGasEmitter {
            amounts: [self.smoke, self.heat, self.fuel],
            rate: self.rate * seconds,
            jet: jet.clamp(Vec3::splat(-MAX_SPEED), Vec3::splat(MAX_SPEED)),
            drag: self.drag * seconds,
            color: self.color.unwrap_or_default(),
            is_colored: self.color.is_some().into(),
            erase: self.erase * seconds,
            expansion: self.swell * seconds,
            flicker: self.flicker,
            _pad: 0.0,
        }
    }
}

twin! {
    pub(super) struct PackedGasEmitter {
        amounts: [f32; 3],
        rate: f32,
        jet: Vec3,
        drag: f32,
        color: [f32; 3],
        is_colored: u32,
        erase: f32,
        expansion: f32,
        flicker: f32,
        _pad: f32,
    }
}
