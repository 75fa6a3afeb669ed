//! What a liquid tells the game: where it is, and how it pushes back.

use bevy::ecs::entity::EntityHashMap;
use bevy::math::Affine3A;
use bevy::prelude::*;
use ferrofx::{Frame, Tally};

use super::Liquids;
use super::floating::Floaters;
use super::pool::Tools;
use super::simulation::Simulation;
use crate::EffectShape;
use crate::answers::{Outbox, Questions};
use crate::effects::collider::{ToolOwner, Wrench};
use crate::tracking::{Placed, Track, Tracked};

/// Impulses are asked for in every frame, since the lists that they belong to may change. If the
/// GPU is further behind than this, they add up until there is room.
const MAX_PENDING_IMPULSES: usize = 4;

/// How much liquid there is, as of a few frames ago. Insert it beside a
/// [`Ferrofluid`](crate::Ferrofluid) or a [`Liquid`](crate::Liquid) to count all of that.
/// A [`LiquidSensor`] has one for the liquid in its shape.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default)]
#[non_exhaustive]
pub struct Census {
    /// Particles.
    pub count: u32,
    /// In world space. It is zero if there are none.
    pub center_of_mass: Vec3,
    /// Their mean, along the world's axes.
    pub velocity: Vec3,
}

impl Track for Census {
    type Owner = ();
}

/// Counts the liquid inside its shape, into its entity's [`Census`].
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default)]
#[require(Transform, Census)]
#[non_exhaustive]
pub struct LiquidSensor {
    /// Where liquid counts.
    pub shape: EffectShape,
}

impl LiquidSensor {
    /// A sensor of this shape.
    pub fn new(shape: impl Into<EffectShape>) -> Self {
        Self { shape: shape.into() }
    }
}

impl Track for LiquidSensor {
    type Owner = ToolOwner;

    fn shape(&self) -> Option<EffectShape> {
        Some(self.shape)
    }
}

/// The momentum that a liquid gave to a collider or a magnet that has
/// [`EffectForces`](crate::EffectForces). Apply each one to your rigid body, and none is lost.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LiquidImpulse {
    /// The collider or the magnet.
    pub entity: Entity,
    /// The [`Ferrofluid`](crate::Ferrofluid) or the [`Liquid`](crate::Liquid).
    pub liquid: Entity,
    /// In world space. With metres and kilograms, it is in newton seconds.
    pub linear: Vec3,
    /// About the entity's origin.
    pub angular: Vec3,
}

#[derive(Default)]
pub(in crate::effects) struct Readings {
    /// The latest.
    pub forces: Vec<Wrench>,
    pub(super) floaters: Floaters,
    counts: Vec<(Entity, Census)>,
    /// Each with the liquid's place then, and the entities that it is about.
    censuses: Questions<ferrofx::Census, (Affine3A, Vec<Entity>)>,
    impulses: Questions<ferrofx::Impulses, (Affine3A, [Vec<Entity>; 2])>,
}

impl Readings {
    pub(super) fn count(
        &mut self,
        frame: &mut Frame<'_>,
        simulation: &mut impl Simulation,
        placed: &Placed<impl Track>,
        Tools { sensors, censuses, shapes, faults, .. }: &mut Tools<'_>,
    ) {
        if let Some((census, (place, sensed))) = self.censuses.take() {
            let in_world = |(entity, tally): (Entity, Tally)| {
                let center_of_mass = place.transform_point3(tally.center_of_mass.into());
                let velocity = place.transform_vector3(tally.velocity.into());
                (entity, Census { count: tally.count, center_of_mass, velocity })
            };
            let whole = (!sensors.has(placed.entity)).then_some((placed.entity, census.all));
            self.counts =
                sensed.into_iter().zip(census.inside).chain(whole).map(in_world).collect();
        }
        let size = simulation.particle_size();
        let mut list = shapes.list(sensors.acting_on(placed), size, |_, shape, _| shape);
        if list.is_empty() && !censuses.has(placed.entity) {
            self.counts.clear();
            return;
        }
        if self.censuses.pending() == 0 {
            let asked = faults
                .sift::<LiquidSensor, _, _>(&mut list, |all| simulation.read_census(frame, all));
            if let Some(readback) = faults.check::<Census, _>(placed.entity, asked) {
                self.censuses.push(readback, (placed.place, list.iter().map(|it| it.0).collect()));
            }
        }
    }

    /// `pushed` are the entities of its colliders, and of its magnets.
    pub(super) fn measure<S: Simulation>(
        &mut self,
        frame: &mut Frame<'_>,
        simulation: &mut S,
        placed: &Placed<impl Track>,
        pushed: [Vec<Entity>; 2],
        Tools { forces, floaters, faults, outbox, .. }: &Tools<'_>,
    ) {
        while let Some((impulses, (place, [colliders, magnets]))) = self.impulses.take() {
            // A frame without a substep says nothing of the forces.
            if impulses.seconds == 0.0 {
                continue;
            }
            if !S::IS_FERROFLUID {
                self.floaters.receive((&impulses, place, &colliders), floaters, faults);
            }
            let wrenches: Vec<_> = (colliders.into_iter().zip(impulses.colliders))
                .chain(magnets.into_iter().zip(impulses.magnets))
                .filter(|(entity, _)| forces.has(*entity))
                .map(|(entity, impulse)| {
                    Wrench::new(entity, place, impulse.linear, impulse.angular)
                })
                .collect();
            let message = |&Wrench { entity, linear, angular }| {
                let is_felt = (linear, angular) != (Vec3::ZERO, Vec3::ZERO);
                is_felt.then_some(LiquidImpulse { entity, liquid: placed.entity, linear, angular })
            };
            outbox.send(wrenches.iter().filter_map(message).collect());
            let force = |Wrench { entity, linear, angular }| Wrench {
                entity,
                linear: linear / impulses.seconds,
                angular: angular / impulses.seconds,
            };
            self.forces = wrenches.into_iter().map(force).collect();
        }
        if !simulation.has_mass() {
            self.forces.clear();
        } else if self.impulses.pending() < MAX_PENDING_IMPULSES {
            let asked = simulation.read_impulses(frame);
            if let Some(readback) = faults.check::<crate::EffectForces, _>(placed.entity, asked) {
                self.impulses.push(readback, (placed.place, pushed));
            }
        }
    }
}

/// Adds up what each sensor has found of all liquids.
pub(super) fn publish(liquids: Liquids, censuses: Res<Tracked<Census>>, outbox: Res<Outbox>) {
    if censuses.is_empty() {
        return;
    }
    let mut sums = EntityHashMap::<Census>::new();
    for (entity, part) in
        liquids.readings().flat_map(|it| &it.counts).filter(|(_, part)| part.count > 0)
    {
        let sum = sums.entry(*entity).or_default();
        sum.count += part.count;
        let share = part.count as f32 / sum.count as f32;
        sum.center_of_mass = sum.center_of_mass.lerp(part.center_of_mass, share);
        sum.velocity = sum.velocity.lerp(part.velocity, share);
    }
    outbox.publish(sums);
}
