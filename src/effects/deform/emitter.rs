//! What an artist places: spheres that push and pull, and emitters that lean, twist, taper, bend
//! or push one way.

use std::fmt;
use std::ops::RangeInclusive;

use glam::Vec3;

use crate::Result;
use crate::support::check::{self, Field};

const MAX_EMITTERS: u64 = 1024;
/// Of those that are not spheres. Each vertex works each of them out many times.
const MAX_SHAPERS: u64 = 32;

/// What an [`Emitter`] does.
///
/// Spheres act first, all together, through the lattice. The other kinds then act one after the
/// other, on the mesh as it is by then. What has an axis builds up along it: nothing happens before
/// its start, and what lies beyond its end is carried along.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
#[non_exhaustive]
pub enum EmitterKind {
    /// Pulls toward its centre, or pushes away from it.
    #[default]
    Sphere,
    /// Moves things in its direction, by the distance that is its strength.
    Push,
    /// Tips its axis toward its direction, by an angle. Floors stay level.
    Lean,
    /// Turns the end of its axis by an angle, counter-clockwise as seen from beyond that end.
    Twist,
    /// Narrows the end of its axis by a share of its width. A negative one widens it.
    Taper,
    /// Curves its axis into an arc toward its direction, so that its end turns by an angle.
    Bend,
}

impl EmitterKind {
    /// The strengths that an emitter of this kind may have.
    pub fn strengths(self) -> RangeInclusive<f32> {
        match self {
            Self::Sphere | Self::Push => check::ANY,
            Self::Lean => -1.4..=1.4,
            Self::Twist => -13.0..=13.0,
            Self::Taper => -4.0..=0.9,
            Self::Bend => -3.2..=3.2,
        }
    }

    /// Whether its strength is an angle, in radians.
    pub fn is_angle(self) -> bool {
        matches!(self, Self::Lean | Self::Twist | Self::Bend)
    }

    /// Whether it needs an [`axis`](Emitter::axis).
    pub fn needs_axis(self) -> bool {
        !matches!(self, Self::Sphere | Self::Push)
    }

    /// Whether it needs a [`direction`](Emitter::direction).
    pub fn needs_direction(self) -> bool {
        matches!(self, Self::Push | Self::Lean | Self::Bend)
    }
}

impl fmt::Display for EmitterKind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&format!("{self:?}").to_lowercase())
    }
}

/// One step of an edit: a sphere that pulls or pushes what is near it, or another
/// [kind](EmitterKind).
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
#[non_exhaustive]
pub struct Emitter {
    /// What it does.
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "is_default"))]
    pub kind: EmitterKind,
    /// Its centre, or the start of its axis.
    pub position: [f32; 3],
    /// From the start of its axis to the end. A sphere has none, and a push need have none.
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "is_default"))]
    pub axis: [f32; 3],
    /// Which way a push, a lean or a bend goes. Its length does not matter.
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "is_default"))]
    pub direction: [f32; 3],
    /// A sphere's size as drawn. The other kinds act in full up to this far from their axis, and
    /// fade from there to their reach.
    pub radius: f32,
    /// How many radii far it reaches.
    #[cfg_attr(feature = "serde", serde(default = "Emitter::usual_multiplier"))]
    pub range_multiplier: f32,
    /// For a sphere, a length: about how far it moves what is nearest, toward it if positive and
    /// away if negative. A fifth of its reach looks good, and more than all of it does no more. For
    /// the others, see [`EmitterKind`].
    pub strength: f32,
    /// Makes its force uneven.
    #[cfg_attr(feature = "serde", serde(default))]
    pub noise: EmitterNoise,
}

/// A sphere is saved with only the fields that it uses.
#[cfg(feature = "serde")]
fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Smooth noise that multiplies an emitter's force.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
#[non_exhaustive]
pub struct EmitterNoise {
    /// Bumps in each model unit.
    pub frequency: f32,
    /// From 0 to 1: the share by which the force varies each way.
    pub amplitude: f32,
    /// Shifts the pattern, in bumps.
    pub offset: [f32; 3],
}

impl EmitterNoise {
    /// Noise with no offset.
    pub fn new(frequency: f32, amplitude: f32) -> Self {
        Self { frequency, amplitude, offset: [0.0; 3] }
    }

    setters! {
        with_offset => offset: into [f32; 3],
    }
}

impl Emitter {
    /// The radius of an emitter that does not fade.
    pub const EVERYWHERE: f32 = check::HUGE;

    /// A sphere that reaches twice its radius, without noise.
    pub fn new(position: impl Into<[f32; 3]>, radius: f32, strength: f32) -> Self {
        Self {
            kind: EmitterKind::Sphere,
            position: position.into(),
            axis: [0.0; 3],
            direction: [0.0; 3],
            radius,
            range_multiplier: Self::usual_multiplier(),
            strength,
            noise: EmitterNoise::default(),
        }
    }

    /// A [push](EmitterKind::Push) that acts in full within its radius, and reaches twice as far.
    pub fn push(
        position: impl Into<[f32; 3]>,
        radius: f32,
        direction: impl Into<[f32; 3]>,
        distance: f32,
    ) -> Self {
        let direction = direction.into();
        Self { kind: EmitterKind::Push, direction, ..Self::new(position, radius, distance) }
    }

    /// A [lean](EmitterKind::Lean) of the axis from `start` to `end`, which does not fade.
    pub fn lean(
        start: impl Into<[f32; 3]>,
        end: impl Into<[f32; 3]>,
        direction: impl Into<[f32; 3]>,
        radians: f32,
    ) -> Self {
        Self { direction: direction.into(), ..Self::along(EmitterKind::Lean, start, end, radians) }
    }

    /// A [twist](EmitterKind::Twist) about the axis from `start` to `end`, which does not fade.
    pub fn twist(start: impl Into<[f32; 3]>, end: impl Into<[f32; 3]>, radians: f32) -> Self {
        Self::along(EmitterKind::Twist, start, end, radians)
    }

    /// A [taper](EmitterKind::Taper) along the axis from `start` to `end`, which does not fade.
    pub fn taper(start: impl Into<[f32; 3]>, end: impl Into<[f32; 3]>, share: f32) -> Self {
        Self::along(EmitterKind::Taper, start, end, share)
    }

    /// A [bend](EmitterKind::Bend) of the axis from `start` to `end`, which does not fade.
    pub fn bend(
        start: impl Into<[f32; 3]>,
        end: impl Into<[f32; 3]>,
        direction: impl Into<[f32; 3]>,
        radians: f32,
    ) -> Self {
        Self { direction: direction.into(), ..Self::along(EmitterKind::Bend, start, end, radians) }
    }

    fn along(
        kind: EmitterKind,
        start: impl Into<[f32; 3]>,
        end: impl Into<[f32; 3]>,
        strength: f32,
    ) -> Self {
        let start = start.into();
        let axis = (Vec3::from(end.into()) - Vec3::from(start)).into();
        Self { kind, axis, ..Self::new(start, Self::EVERYWHERE, strength) }
    }

    setters! {
        with_radius => radius: f32,
        with_range_multiplier => range_multiplier: f32,
        with_noise => noise: EmitterNoise,
    }

    fn usual_multiplier() -> f32 {
        2.0
    }

    pub(super) fn check_all(emitters: &[Self]) -> Result<()> {
        let remedy = "bake the earlier ones into the mesh";
        check::at_most("emitters", emitters.len() as u64, MAX_EMITTERS, remedy)?;
        let shapers = emitters.iter().filter(|emitter| emitter.kind != EmitterKind::Sphere);
        check::at_most("emitters other than spheres", shapers.count() as u64, MAX_SHAPERS, remedy)?;
        for (index, emitter) in emitters.iter().enumerate() {
            let name = |field| Field("emitters", index, field);
            check::numbers(name("position"), &emitter.position, check::ANY)?;
            check::number(name("radius"), emitter.radius, check::NOT_NEGATIVE)?;
            check::number(name("range_multiplier"), emitter.range_multiplier, check::NOT_NEGATIVE)?;
            emitter.check_kind(name)?;
            check::number(name("noise.frequency"), emitter.noise.frequency, check::NOT_NEGATIVE)?;
            check::number(name("noise.amplitude"), emitter.noise.amplitude, check::UNIT)?;
            check::numbers(name("noise.offset"), &emitter.noise.offset, check::ANY)?;
        }
        Ok(())
    }

    fn check_kind(&self, name: impl Fn(&'static str) -> Field<'static>) -> Result<()> {
        check::numbers(name("axis"), &self.axis, check::ANY)?;
        check::numbers(name("direction"), &self.direction, check::ANY)?;
        if !self.kind.strengths().contains(&self.strength) {
            let (least, most) = self.kind.strengths().into_inner();
            let unit = if self.kind.is_angle() { " radians" } else { "" };
            let expected = format_args!("from {least:?} to {most:?}{unit} for a {}", self.kind);
            return Err(check::invalid(name("strength"), self.strength, expected));
        }
        if self.kind == EmitterKind::Sphere && [self.axis, self.direction] != [[0.0; 3]; 2] {
            let expected = "another, since it has an axis or a direction";
            return Err(check::invalid(name("kind"), self.kind, expected));
        }
        if self.kind.needs_axis() {
            check::direction(name("axis"), self.axis)?;
        }
        if self.kind.needs_direction() && self.heading().is_none() {
            let expected = "a direction that is not zero, nor along the axis of a lean or a bend";
            return Err(check::invalid(name("direction"), self.direction, expected));
        }
        Ok(())
    }

    /// Where it moves things, at unit length. For a lean or a bend, that is across its axis.
    pub(super) fn heading(&self) -> Option<Vec3> {
        // The sine of an angle that rounding cannot make up.
        const LEAST_ACROSS: f32 = 1e-3;
        let direction = Vec3::from(self.direction).try_normalize()?;
        if !self.kind.needs_axis() {
            return Some(direction);
        }
        let across = direction.reject_from_normalized(Vec3::from(self.axis).try_normalize()?);
        (across.length() > LEAST_ACROSS).then(|| across.normalize())
    }
}
