//! What stirs, dyes and places a fluid.

use bevy::prelude::*;
use ferrofx::Shape;

use crate::EffectShape;
use crate::effects::collider::ToolOwner;
use crate::mirror::Mirror;
use crate::tracking::{Motion, Track};

/// Paints fluids where its shape meets them, all along its entity's path. Its amounts are rates.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default)]
#[require(Transform)]
#[non_exhaustive]
pub struct Brush {
    /// Where it acts.
    pub shape: EffectShape,
    /// The density that it adds in a second.
    pub emit: f32,
    /// Of that dye. In a fog, what it has above 1 glows.
    pub color: Color,
    /// How fast it fades the dye, which cuts a clear trail.
    pub erase: f32,
    /// An acceleration in the entity's space, as of a fan.
    pub push: Vec3,
    /// How fast it draws the fluid toward the entity's own velocity, which pulls a wake along.
    pub drag: f32,
    /// The share of the area under it by which that expands in a second.
    pub swell: f32,
    /// The width of its soft edge.
    pub feather: f32,
}

impl Brush {
    /// A brush that does nothing until it is given an amount.
    pub fn new(shape: impl Into<EffectShape>) -> Self {
        Self { shape: shape.into(), ..default() }
    }

    /// What a figure that walks through fog needs: it clears a trail, and makes that curl.
    pub fn wake(shape: impl Into<EffectShape>) -> Self {
        Self::new(shape).with_drag(3.0).with_erase(12.0)
    }

    setters! {
        with_emit => emit: f32,
        with_color => color: Color,
        with_erase => erase: f32,
        with_push => push: Vec3,
        with_drag => drag: f32,
        with_swell => swell: f32,
        with_feather => feather: f32,
    }

    pub(super) fn placed(&self, shape: Shape, motion: &Motion) -> ferrofx::Brush {
        ferrofx::Brush::new(shape)
            .with_velocity(motion.velocity)
            .with_emit(self.emit)
            .with_color(Mirror::<[f32; 3]>::to_core(&self.color))
            .with_erase(self.erase)
            .with_push(motion.place.transform_vector3(self.push))
            .with_drag(self.drag)
            .with_swell(self.swell)
            .with_feather(self.feather * motion.scale())
    }
}

impl Track for Brush {
    type Owner = ToolOwner;

    fn shape(&self) -> Option<EffectShape> {
        Some(self.shape)
    }
}

/// An explosion, which blows a hole into every fluid that it reaches.
#[derive(Message, Clone, Copy, Debug, PartialEq, TypePath)]
#[non_exhaustive]
pub struct Burst {
    /// In world space.
    pub center: Vec3,
    /// About that of the hole.
    pub radius: f32,
}

impl Burst {
    /// One at this place in the world.
    pub fn new(center: Vec3, radius: f32) -> Self {
        Self { center, radius }
    }
}

/// Keeps a fluid's grid centred under this entity, such as the player, while the fluid in it stays
/// where it is. The fluid's `origin` is then ignored.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Default)]
#[require(Transform)]
pub struct FluidFocus;

impl Track for FluidFocus {
    type Owner = ToolOwner;
}

/// Lays fluids and their fogs on the meshes on and below this entity, such as a terrain. A collider
/// on the same entity is then no wall to them.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default)]
#[require(Transform)]
#[non_exhaustive]
pub struct FluidGround {
    /// As that of [`EffectShape::Mesh`].
    pub resolution: Option<u32>,
}

impl FluidGround {
    setters! {
        with_resolution => resolution: Option<u32>,
    }
}

impl Track for FluidGround {
    type Owner = ToolOwner;

    fn shape(&self) -> Option<EffectShape> {
        Some(EffectShape::Mesh { resolution: self.resolution, is_hollow: false })
    }
}
