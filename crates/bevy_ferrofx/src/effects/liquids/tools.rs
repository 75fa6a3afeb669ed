//! What pulls, adds and removes liquid.

use bevy::prelude::*;

use crate::EffectShape;
use crate::effects::collider::ToolOwner;
use crate::mirror::Mirror;
use crate::tracking::{Motion, Track};

/// Pulls ferrofluids toward its entity. It is not solid: add an
/// [`EffectCollider`](crate::EffectCollider) for that.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Default)]
#[require(Transform)]
#[non_exhaustive]
pub struct Magnet {
    /// Toward a dipole's north pole, in the entity's space. With `None` it is an attractor.
    pub axis: Option<Vec3>,
    /// How far away a dipole grows full spikes, or where an attractor's pull ends.
    pub range: f32,
    /// The size of its body, inside which the force is softened.
    pub radius: f32,
    /// From -10 to 10: scales its force. A negative attractor repels.
    pub strength: f32,
}

impl Magnet {
    /// A real magnet along the entity's Y axis, which grows full spikes at `range`.
    pub fn dipole(range: f32) -> Self {
        Self::preset(ferrofx::Magnet::dipole(Vec3::ZERO, Vec3::Y, range))
    }

    /// A plain pull, which fades to nothing at `range`.
    pub fn attractor(range: f32) -> Self {
        Self::preset(ferrofx::Magnet::attractor(Vec3::ZERO, range))
    }

    setters! {
        with_axis => axis: Option<Vec3>,
        with_radius => radius: f32,
        with_strength => strength: f32,
    }

    fn preset(ferrofx::Magnet { axis, range, radius, strength, .. }: ferrofx::Magnet) -> Self {
        Self { axis: axis.map(Vec3::from), range, radius, strength }
    }

    pub(super) fn placed(&self, motion: &Motion) -> ferrofx::Magnet {
        let mut magnet = ferrofx::Magnet::attractor(motion.position(), self.range * motion.scale())
            .with_radius(self.radius * motion.scale())
            .with_strength(self.strength);
        magnet.axis = self.axis.map(|axis| motion.place.transform_vector3(axis).into());
        magnet
    }
}

impl Default for Magnet {
    fn default() -> Self {
        Self::dipole(0.7)
    }
}

impl Track for Magnet {
    type Owner = ToolOwner;
}

/// Fills a shape with liquid, once. It waits for colliders whose meshes are still loading.
///
/// It pours again when it is inserted anew or changed, and when the liquid starts anew.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default)]
#[require(Transform)]
#[non_exhaustive]
pub struct Pour {
    /// What is filled.
    pub shape: EffectShape,
    /// Of the new liquid, in the entity's space.
    pub velocity: Vec3,
    /// Multiplies the material's colour, so it hardly shows on black oil.
    pub color: Color,
}

impl Pour {
    /// White liquid at rest.
    pub fn new(shape: impl Into<EffectShape>) -> Self {
        Self { shape: shape.into(), ..default() }
    }

    setters! {
        with_velocity => velocity: Vec3,
        with_color => color: Color,
    }
}

impl Track for Pour {
    type Owner = ToolOwner;

    fn shape(&self) -> Option<EffectShape> {
        Some(self.shape)
    }
}

/// A jet of liquid from its entity. Its flow is the nozzle's area times the jet's speed.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Default)]
#[require(Transform)]
#[non_exhaustive]
pub struct Stream {
    /// Of the jet, in the entity's space. Zero turns it off.
    pub velocity: Vec3,
    /// Of the nozzle.
    pub radius: f32,
    /// Multiplies the material's colour, so it hardly shows on black oil.
    pub color: Color,
    /// The share of the entity's own velocity that is added to the jet's, and so changes its flow.
    pub inherited_velocity: f32,
}

impl Stream {
    /// A white jet that takes on all of its entity's velocity.
    pub fn new(velocity: Vec3, radius: f32) -> Self {
        Self { velocity, radius, color: Color::WHITE, inherited_velocity: 1.0 }
    }

    setters! {
        with_color => color: Color,
        with_inherited_velocity => inherited_velocity: f32,
    }

    pub(super) fn placed(&self, motion: &Motion, top_speed: f32) -> ferrofx::Stream {
        let own = motion.place.transform_vector3(self.velocity);
        // A jet that is too fast by itself is a bad setting, but a fast swing of it is none.
        let velocity = match own == Vec3::ZERO || own.length() > top_speed {
            true => own,
            false => (own + self.inherited_velocity * motion.velocity).clamp_length_max(top_speed),
        };
        ferrofx::Stream::new(motion.position(), velocity, self.radius * motion.scale())
            .with_color(Mirror::<[f32; 3]>::to_core(&self.color))
    }
}

impl Default for Stream {
    fn default() -> Self {
        Self::new(Vec3::NEG_Y, 0.1)
    }
}

impl Track for Stream {
    type Owner = ToolOwner;
}

/// Removes the liquid that gets inside its shape.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default)]
#[require(Transform)]
#[non_exhaustive]
pub struct Drain {
    /// Where liquid is removed.
    pub shape: EffectShape,
}

impl Drain {
    /// A drain of this shape.
    pub fn new(shape: impl Into<EffectShape>) -> Self {
        Self { shape: shape.into() }
    }
}

impl Track for Drain {
    type Owner = ToolOwner;

    fn shape(&self) -> Option<EffectShape> {
        Some(self.shape)
    }
}
