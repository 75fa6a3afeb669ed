//! What a gas tells the game: what it holds at some points, and the light that it sheds.

use std::f32::consts::PI;

use bevy::camera::Exposure;
use bevy::ecs::entity::EntityHashMap;
use bevy::math::Affine3A;
use bevy::prelude::*;
use ferrofx::Frame;

use super::Gas;
use super::simulation::Tools;
use crate::answers::{Outbox, Questions};
use crate::effects::collider::ToolOwner;
use crate::tracking::{Placed, Track};

/// Insert it, and the plugin keeps it at the gas around its entity, as of a few frames ago. Where
/// several gases overlap, it tells of the hottest, or else the smokiest.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default)]
#[require(Transform)]
#[non_exhaustive]
pub struct GasProbe {
    /// Along the world's axes.
    pub velocity: Vec3,
    /// See [`ferrofx::GasProbe::smoke`].
    pub smoke: f32,
    /// In kelvins over the air.
    pub heat: f32,
    /// From 0 to 1.
    pub fuel: f32,
    /// From 0 to 1: how fiercely the fuel burns.
    pub flame: f32,
}

impl Track for GasProbe {
    type Owner = ToolOwner;
}

/// Makes its entity's `PointLight` the light of a fire: the plugin sets that light's colour and
/// intensity, and the entity's translation. Of several fires, it takes the brightest.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default)]
#[require(PointLight)]
#[non_exhaustive]
pub struct FireLight {
    /// The middle of the light, in the world.
    pub position: Vec3,
    /// In linear RGB: how bright it makes a matt white surface one unit away, after exposure.
    pub brightness: Vec3,
}

impl Track for FireLight {
    type Owner = ToolOwner;
}

#[derive(Default)]
pub(super) struct Readings {
    /// The latest.
    found: Vec<(Entity, GasProbe)>,
    lit: Vec<(Entity, FireLight)>,
    /// Each with the entities that it is for, and the probes with the gas's place then.
    probes: Questions<Vec<ferrofx::GasProbe>, (Affine3A, Vec<Entity>)>,
    lights: Questions<ferrofx::FireLight, Vec<Entity>>,
}

impl Readings {
    pub fn probe(
        &mut self,
        frame: &mut Frame<'_>,
        gas: &mut ferrofx::Gas,
        placed: &Placed<Gas>,
        Tools { probes, faults, .. }: &Tools<'_>,
    ) {
        if let Some((found, (place, askers))) = self.probes.take() {
            let in_world = |ferrofx::GasProbe { velocity, smoke, heat, fuel, flame, .. }| {
                let velocity = place.transform_vector3(velocity.into());
                GasProbe { velocity, smoke, heat, fuel, flame }
            };
            self.found = askers.into_iter().zip(found.into_iter().map(in_world)).collect();
        }
        let volume = gas.volume();
        let is_inside = |point: Vec3| {
            let place = (point - Vec3::from(volume.origin)) / Vec3::from(volume.size);
            place == place.clamp(Vec3::ZERO, Vec3::ONE)
        };
        let (askers, points): (Vec<Entity>, Vec<[f32; 3]>) = (probes.acting_on(placed))
            .filter(|(_, motion)| is_inside(motion.position()))
            .map(|(tool, motion)| (tool.entity, motion.position().to_array()))
            .unzip();
        if askers.is_empty() {
            self.found.clear();
        } else if self.probes.pending() == 0 {
            let asked = gas.read_probes(frame, &points);
            if let Some(readback) = faults.check::<GasProbe, _>(placed.entity, asked) {
                self.probes.push(readback, (placed.place, askers));
            }
        }
    }

    pub fn measure_light(
        &mut self,
        frame: &mut Frame<'_>,
        gas: &mut ferrofx::Gas,
        placed: &Placed<Gas>,
        Tools { lights, faults, .. }: &Tools<'_>,
    ) {
        while let Some((light, lamps)) = self.lights.take() {
            let light =
                FireLight { position: light.position.into(), brightness: light.color.into() };
            self.lit = lamps.into_iter().map(|lamp| (lamp, light)).collect();
        }
        /// Enough for an answer in every frame, so that the light flickers as the fire does.
        const MAX_PENDING: usize = 4;
        let lamps: Vec<Entity> = lights.reaching(placed.entity).map(|tool| tool.entity).collect();
        if lamps.is_empty() || !placed.is_visible {
            self.lit.clear();
        } else if self.lights.pending() < MAX_PENDING
            && let Some(readback) =
                faults.check::<FireLight, _>(placed.entity, gas.read_light(frame))
        {
            self.lights.push(readback, lamps);
        }
    }
}

pub(super) fn publish(all: &[&Readings], outbox: &Outbox) {
    outbox.publish(best(all.iter().flat_map(|it| &it.found), |it| (it.heat, it.smoke)));
    outbox.publish(best(all.iter().flat_map(|it| &it.lit), |it| it.brightness.element_sum()));
}

/// Each entity's answer of the highest rank.
fn best<'a, T: Copy + 'a, Rank: PartialOrd>(
    answers: impl Iterator<Item = &'a (Entity, T)>,
    rank: impl Fn(&T) -> Rank,
) -> EntityHashMap<T> {
    let mut best = EntityHashMap::<T>::new();
    for &(entity, answer) in answers {
        if best.get(&entity).is_none_or(|other| rank(other) < rank(&answer)) {
            best.insert(entity, answer);
        }
    }
    best
}

pub(super) fn place_lamps(
    mut lamps: Query<
        (&FireLight, &mut PointLight, &mut Transform, Option<&ChildOf>),
        Changed<FireLight>,
    >,
    places: Query<&GlobalTransform>,
    cameras: Query<(&Camera, &Exposure)>,
) {
    // Flames are as bright at any exposure, and Bevy's lights are not.
    let exposure =
        cameras.iter().find(|(camera, _)| camera.is_active).map_or(default(), |it| *it.1);
    for (fire, mut lamp, mut transform, parent) in &mut lamps {
        let peak = fire.brightness.max_element();
        // A matt surface gives back its illuminance over pi, and a sphere has 4 pi steradians.
        lamp.intensity = 4.0 * PI * PI * peak / exposure.exposure();
        if peak > 0.0 {
            lamp.color = LinearRgba::from_vec3(fire.brightness / peak).into();
            let parent =
                parent.and_then(|it| places.get(it.parent()).ok()).copied().unwrap_or_default();
            let translation = parent.affine().inverse().transform_point3(fire.position);
            transform.translation = if translation.is_finite() { translation } else { Vec3::ZERO };
        }
    }
}
