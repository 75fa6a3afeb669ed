//! What bends a building.

use bevy::prelude::*;
use ferrofx::{Emitter, EmitterKind};

use crate::Deformable;
use crate::mirror::Mirror;
use crate::tracking::{Motion, Track};

/// Bends [`Deformable`]s from its entity's place. Make it a child of one to bend only that.
///
/// A lean, twist, taper or bend builds up along its axis: nothing happens before the entity, and
/// what lies beyond the axis's end is carried along.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Default)]
#[require(Transform)]
#[non_exhaustive]
pub struct Deformer {
    /// What it does.
    pub kind: DeformerKind,
    /// A distance, an angle in radians or a share, as its constructor says.
    pub strength: f32,
    /// From the entity to the end of its axis, in its own space.
    pub axis: Vec3,
    /// The way that a push, a lean or a bend goes, in its own space.
    pub direction: Vec3,
    /// See [`Emitter::radius`]. With `None`, it has no falloff.
    pub radius: Option<f32>,
    /// How many radii it reaches.
    pub range_multiplier: f32,
    /// Makes the bend lumpy.
    pub noise: DeformNoise,
    /// Spheres act first, all together. The others act one after another, from the lowest order up.
    pub order: i32,
}

impl Deformer {
    /// Pulls the nearest parts in by about `distance`, or with a negative one pushes them out.
    pub fn sphere(radius: f32, distance: f32) -> Self {
        Self::preset(Emitter::new(Vec3::ZERO, radius, distance))
    }

    /// Moves what is near it one way.
    pub fn push(radius: f32, direction: Vec3, distance: f32) -> Self {
        Self::preset(Emitter::push(Vec3::ZERO, radius, direction, distance))
    }

    /// Tips the axis over, by up to 1.4 radians. Floors stay level.
    pub fn lean(axis: Vec3, direction: Vec3, radians: f32) -> Self {
        Self::preset(Emitter::lean(Vec3::ZERO, axis, direction, radians))
    }

    /// Turns the end about the axis, by up to 13 radians.
    pub fn twist(axis: Vec3, radians: f32) -> Self {
        Self::preset(Emitter::twist(Vec3::ZERO, axis, radians))
    }

    /// Narrows the end by up to 0.9 of its width, or with down to -4 widens it.
    pub fn taper(axis: Vec3, share: f32) -> Self {
        Self::preset(Emitter::taper(Vec3::ZERO, axis, share))
    }

    /// Curves the axis into an arc of up to 3.2 radians.
    pub fn bend(axis: Vec3, direction: Vec3, radians: f32) -> Self {
        Self::preset(Emitter::bend(Vec3::ZERO, axis, direction, radians))
    }

    setters! {
        with_radius => radius: Option<f32>,
        with_range_multiplier => range_multiplier: f32,
        with_noise => noise: DeformNoise,
        with_order => order: i32,
    }

    fn preset(emitter: Emitter) -> Self {
        Self {
            kind: DeformerKind::from_core(emitter.kind),
            strength: emitter.strength,
            axis: emitter.axis.into(),
            direction: emitter.direction.into(),
            radius: Some(emitter.radius).filter(|&radius| radius != Emitter::EVERYWHERE),
            range_multiplier: emitter.range_multiplier,
            noise: DeformNoise::from_core(emitter.noise),
            order: 0,
        }
    }

    pub(super) fn placed(&self, motion: &Motion) -> Emitter {
        let (kind, scale) = (self.kind.to_core(), motion.scale());
        let is_distance = matches!(kind, EmitterKind::Sphere | EmitterKind::Push);
        let radius = self.radius.map_or(Emitter::EVERYWHERE, |radius| radius * scale);
        let strength = self.strength * if is_distance { scale } else { 1.0 };
        let mut emitter = Emitter::new(motion.position(), radius, strength)
            .with_range_multiplier(self.range_multiplier)
            .with_noise(self.noise.to_core());
        emitter.kind = kind;
        emitter.axis = motion.place.transform_vector3(self.axis).into();
        emitter.direction = motion.place.transform_vector3(self.direction).into();
        emitter
    }
}

impl Default for Deformer {
    fn default() -> Self {
        Self::sphere(1.0, 0.3)
    }
}

impl Track for Deformer {
    type Owner = With<Deformable>;
}

mirror_enum! {
    /// What a [`Deformer`] does.
    pub enum DeformerKind(EmitterKind) { Sphere, Push, Lean, Twist, Taper, Bend, }
}

mirror! {
    /// A smooth noise that multiplies a [`Deformer`]'s force. It is fixed to the building.
    #[derive(Copy, Default)]
    #[reflect(Default)]
    pub struct DeformNoise(EmitterNoise = ferrofx::EmitterNoise::default()) {
        with_frequency => frequency: f32,
        with_amplitude => amplitude: f32,
        with_offset => offset: Vec3,
    }
}
