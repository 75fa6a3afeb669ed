//! Steady forces for the bodies that float in a `Liquid`.

use bevy::ecs::entity::EntityHashMap;
use bevy::math::Affine3A;
use bevy::prelude::*;
use ferrofx::{FloatingBody, Impulses};

use super::Liquids;
use crate::answers::Outbox;
use crate::effects::collider::Wrench;
use crate::faults::Faults;
use crate::tracking::{Track, Tracked, mean_scale};

/// Beside an [`EffectCollider`](crate::EffectCollider) whose origin is its body's centre of mass:
/// asks for its [`Buoyancy`].
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Default)]
#[require(Buoyancy)]
#[non_exhaustive]
pub struct Floats {
    /// Of the body.
    pub mass: f32,
    /// The least of its three.
    pub moment_of_inertia: f32,
}

impl Floats {
    /// For a body of some mass, and the least of its moments of inertia.
    pub fn new(mass: f32, moment_of_inertia: f32) -> Self {
        Self { mass, moment_of_inertia }
    }
}

impl Default for Floats {
    /// A crate of half a metre, a quarter as dense as water.
    fn default() -> Self {
        Self::new(31.0, 1.3)
    }
}

impl Track for Floats {
    type Owner = ();
}

/// How every [`Liquid`](crate::Liquid) pushes a body that [`Floats`], steadied as by a
/// [`FloatingBody`]. Use it in place of [`LiquidImpulse`](crate::LiquidImpulse)s for a light body,
/// which would shake since those come late.
#[derive(Component, Clone, Debug, Default, PartialEq)]
pub struct Buoyancy(Vec<Afloat>);

impl Buoyancy {
    /// The linear and the angular impulse to apply to the body for a step of `dt` seconds, given its
    /// velocity and its spin. All are in world space. The game adds gravity itself.
    ///
    /// # Errors
    /// If `dt` is negative, or anything is not finite.
    pub fn impulse(&self, dt: f32, velocity: Vec3, spin: Vec3) -> ferrofx::Result<(Vec3, Vec3)> {
        self.0.iter().try_fold((Vec3::ZERO, Vec3::ZERO), |sum, Afloat { body, place, .. }| {
            let turn = Mat3::from(place.matrix3);
            // A spin is not a length, and keeps its sense in a mirror.
            let spin = turn.transpose() * spin * turn.determinant().signum() / mean_scale(place);
            let impulse = body.impulse(dt, turn.inverse() * velocity, spin)?;
            let Wrench { linear, angular, .. } =
                Wrench::new(Entity::PLACEHOLDER, *place, impulse.linear, impulse.angular);
            Ok((sum.0 + linear, sum.1 + angular))
        })
    }
}

/// One body in one liquid.
#[derive(Clone, Debug, PartialEq)]
struct Afloat {
    body: FloatingBody,
    made_for: Floats,
    /// The liquid's.
    place: Affine3A,
}

/// The bodies in one liquid.
#[derive(Default)]
pub(super) struct Floaters(EntityHashMap<Afloat>);

impl Floaters {
    /// Takes in the impulses on the colliders of a liquid that was at `place`.
    pub fn receive(
        &mut self,
        (impulses, place, colliders): (&Impulses, Affine3A, &[Entity]),
        floaters: &Tracked<Floats>,
        faults: &Faults,
    ) {
        let mut last = std::mem::take(&mut self.0);
        for (index, &entity) in colliders.iter().enumerate() {
            let Some(floats) = floaters.get(entity).map(|it| it.value) else { continue };
            let kept = last.remove(&entity).filter(|it| it.made_for == floats).map(|it| it.body);
            let moment = floats.moment_of_inertia / mean_scale(&place).powi(2);
            let body = (kept.map_or_else(|| FloatingBody::new(floats.mass, moment), Ok))
                .and_then(|mut body| body.receive(impulses, index).map(|()| body));
            if let Some(body) = faults.check::<Floats, _>(entity, body) {
                self.0.insert(entity, Afloat { body, made_for: floats, place });
            }
        }
    }
}

pub(super) fn publish(liquids: Liquids, floaters: Res<Tracked<Floats>>, outbox: Res<Outbox>) {
    if floaters.is_empty() {
        return;
    }
    let mut answers = EntityHashMap::<Buoyancy>::new();
    for (&entity, afloat) in liquids.readings().flat_map(|it| &it.floaters.0) {
        answers.entry(entity).or_default().0.push(afloat.clone());
    }
    outbox.publish(answers);
}
