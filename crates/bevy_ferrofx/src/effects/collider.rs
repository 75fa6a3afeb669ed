//! Solids that the simulations meet, and the forces back on them.

use bevy::ecs::entity::EntityHashMap;
use bevy::math::Affine3A;
use bevy::prelude::*;
use ferrofx::{Obstacle, Shape};

use super::Running;
use super::fluid::Air;
use super::liquids::Liquids;
use crate::answers::Outbox;
use crate::tracking::{Motion, Track, Tracked, track};
use crate::{EffectShape, Ferrofluid, Fluid, Gas, Liquid};

pub(super) fn register(app: &mut App) {
    app.register_type::<EffectCollider>().register_type::<EffectForces>();
}

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((track::<EffectCollider>, track::<EffectForces>));
}

/// The effects that keep the tools below them to themselves.
pub(super) type ToolOwner = Or<(With<Ferrofluid>, With<Liquid>, With<Fluid>, With<Gas>)>;

/// A solid that liquid stays out of, and that fluids and gases flow around. It pushes them as it
/// moves.
///
/// Fluids and gases heed only its `shape`, and ignore a container. Only a ferrofluid sticks to it,
/// or feels it as a magnet.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Default)]
#[require(Transform)]
#[non_exhaustive]
pub struct EffectCollider {
    /// What is solid.
    pub shape: EffectShape,
    /// Keeps the liquid inside the shape instead.
    pub is_container: bool,
    /// From 0 to 1: how much it drags the liquid that touches it along.
    pub friction: f32,
    /// From 0 to 2: multiplies the liquid's own stickiness.
    pub stickiness: f32,
    /// From -10 to 10: how hard its whole surface pulls the liquid.
    pub magnet_strength: f32,
    /// How far from the surface that pull ends.
    pub magnet_range: f32,
}

impl EffectCollider {
    /// A solid of this shape.
    pub fn new(shape: impl Into<EffectShape>) -> Self {
        let usual = ferrofx::Collider::new(Shape::sphere([0.0; 3], 1.0));
        Self {
            shape: shape.into(),
            is_container: false,
            friction: usual.friction,
            stickiness: usual.stickiness,
            magnet_strength: usual.magnet_strength,
            magnet_range: usual.magnet_range,
        }
    }

    /// A solid made from every `Mesh3d` on and below its entity, such as a glTF scene.
    pub fn from_mesh() -> Self {
        Self::new(EffectShape::MESH)
    }

    /// A closed vessel, which the liquid can never leave.
    pub fn container(shape: impl Into<EffectShape>) -> Self {
        Self { is_container: true, ..Self::new(shape) }
    }

    /// Makes it a magnet, which the liquid coats.
    #[must_use]
    pub fn with_magnet(self, strength: f32, range: f32) -> Self {
        Self { magnet_strength: strength, magnet_range: range, ..self }
    }

    setters! {
        with_friction => friction: f32,
        with_stickiness => stickiness: f32,
    }

    pub(super) fn for_liquid(&self, shape: Shape, motion: &Motion) -> ferrofx::Collider {
        let mut collider = ferrofx::Collider::new(obstacle(shape, motion))
            .with_friction(self.friction)
            .with_stickiness(self.stickiness)
            .with_magnet(self.magnet_strength, self.magnet_range * motion.scale());
        collider.is_container = self.is_container;
        collider
    }
}

impl Default for EffectCollider {
    fn default() -> Self {
        Self::from_mesh()
    }
}

impl Track for EffectCollider {
    type Owner = ToolOwner;

    fn shape(&self) -> Option<EffectShape> {
        Some(self.shape)
    }
}

pub(super) fn obstacle(shape: Shape, motion: &Motion) -> Obstacle {
    let moving = Obstacle::new(shape).with_velocity(motion.velocity).with_spin(motion.spin);
    moving.with_pivot(motion.position())
}

/// Insert it beside an [`EffectCollider`] or a [`Magnet`](crate::Magnet), and the plugin keeps it
/// at the latest forces on that, in world space. Torques are about the entity's origin.
///
/// It also turns on the entity's [`LiquidImpulse`](crate::LiquidImpulse) messages.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default)]
#[non_exhaustive]
pub struct EffectForces {
    /// From all liquids and ferrofluids. With metres and kilograms, it is in newtons.
    pub liquid_force: Vec3,
    /// From all liquids and ferrofluids.
    pub liquid_torque: Vec3,
    /// From all fluids, as sheets that have a mass of 1 for each square unit.
    pub fluid_force: Vec3,
    /// From all fluids.
    pub fluid_torque: Vec3,
}

impl Track for EffectForces {
    type Owner = ();
}

/// A force and a torque, or their impulses, on an entity in the world.
#[derive(Clone, Copy)]
pub(super) struct Wrench {
    pub entity: Entity,
    pub linear: Vec3,
    pub angular: Vec3,
}

impl Wrench {
    /// Takes them from the space of an effect that is at `place`.
    pub fn new(entity: Entity, place: Affine3A, linear: [f32; 3], angular: [f32; 3]) -> Self {
        let turn = Mat3::from(place.matrix3);
        // A torque is a cross product, and those follow the cofactors.
        let cofactors = turn.inverse().transpose() * turn.determinant();
        Self { entity, linear: turn * Vec3::from(linear), angular: cofactors * Vec3::from(angular) }
    }
}

pub(super) fn publish_forces(
    askers: Res<Tracked<EffectForces>>,
    liquids: Liquids,
    airs: Res<Running<Air>>,
    outbox: Res<Outbox>,
) {
    if askers.is_empty() {
        return;
    }
    let mut sums = EntityHashMap::<EffectForces>::new();
    for wrench in liquids.readings().flat_map(|it| &it.forces) {
        let sum = sums.entry(wrench.entity).or_default();
        sum.liquid_force += wrench.linear;
        sum.liquid_torque += wrench.angular;
    }
    for wrench in airs.iter().flat_map(|(_, air)| &air.readings.forces) {
        let sum = sums.entry(wrench.entity).or_default();
        sum.fluid_force += wrench.linear;
        sum.fluid_torque += wrench.angular;
    }
    outbox.publish(sums);
}
