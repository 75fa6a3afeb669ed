//! What a fluid tells the game: its flow at some points, and how it pushes back.

use bevy::ecs::entity::EntityHashMap;
use bevy::math::Affine3A;
use bevy::prelude::*;
use ferrofx::{Force, Frame, Obstacle, Probe};

use super::Fluid;
use super::simulation::Tools;
use crate::EffectForces;
use crate::answers::{Outbox, Questions};
use crate::effects::collider::{ToolOwner, Wrench};
use crate::mirror::Mirror;
use crate::tracking::{Placed, Track};

/// Insert it, and the plugin keeps it at the fluid under or over its entity, as of a few frames
/// ago. Where several fluids overlap, it tells of the densest.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default)]
#[require(Transform)]
#[non_exhaustive]
pub struct FluidProbe {
    /// The fluid that it is over. Without one, or before the first answer, the rest means nothing.
    #[entities]
    pub fluid: Option<Entity>,
    /// Along the world's axes.
    pub velocity: Vec3,
    /// How much dye there is.
    pub density: f32,
    /// The dye's colour times its density.
    pub dye: Color,
    /// Whether it is in a wall.
    pub is_solid: bool,
}

impl Track for FluidProbe {
    type Owner = ToolOwner;
}

#[derive(Default)]
pub(in crate::effects) struct Readings {
    /// The latest.
    pub forces: Vec<Wrench>,
    found: Vec<(Entity, FluidProbe)>,
    /// Each with the fluid's place then, and the entities that it is about.
    probes: Questions<Vec<Probe>, (Affine3A, Vec<Entity>)>,
    pushes: Questions<Vec<Force>, (Affine3A, Vec<Entity>)>,
}

impl Readings {
    pub(super) fn probe(
        &mut self,
        frame: &mut Frame<'_>,
        simulation: &mut ferrofx::Fluid,
        placed: &Placed<Fluid>,
        Tools { probes, faults, .. }: &Tools<'_>,
    ) {
        if let Some((found, (place, askers))) = self.probes.take() {
            let in_world = |probe: Probe| FluidProbe {
                fluid: Some(placed.entity),
                velocity: place.transform_vector3(probe.velocity.into()),
                density: probe.density,
                dye: Color::from_core(probe.dye),
                is_solid: probe.is_solid(),
            };
            let inside = askers.into_iter().zip(found).filter(|(_, probe)| !probe.is_outside());
            self.found = inside.map(|(entity, probe)| (entity, in_world(probe))).collect();
        }
        let mut list: Vec<(_, [f32; 3])> = probes
            .acting_on(placed)
            .map(|(tool, motion)| (tool.entity, motion.position().into()))
            .collect();
        if list.is_empty() {
            self.found.clear();
        } else if self.probes.pending() == 0 {
            let asked = faults
                .sift::<FluidProbe, _, _>(&mut list, |all| simulation.read_probes(frame, all));
            if let Some(readback) = faults.check::<FluidProbe, _>(placed.entity, asked) {
                self.probes.push(readback, (placed.place, list.iter().map(|it| it.0).collect()));
            }
        }
    }

    pub(super) fn measure(
        &mut self,
        frame: &mut Frame<'_>,
        simulation: &mut ferrofx::Fluid,
        placed: &Placed<Fluid>,
        obstacles: &[(Entity, Obstacle)],
        Tools { forces, faults, .. }: &Tools<'_>,
    ) {
        if let Some((found, (place, pushed))) = self.pushes.take() {
            let wrench = |(entity, it): (_, Force)| Wrench::new(entity, place, it.force, it.torque);
            self.forces = pushed.into_iter().zip(found).map(wrench).collect();
        }
        if !obstacles.iter().any(|(entity, _)| forces.has(*entity)) {
            self.forces.clear();
        } else if self.pushes.pending() == 0 {
            let asked = simulation.read_forces(frame);
            if let Some(readback) = faults.check::<EffectForces, _>(placed.entity, asked) {
                self.pushes
                    .push(readback, (placed.place, obstacles.iter().map(|it| it.0).collect()));
            }
        }
    }
}

pub(super) fn publish<'a>(readings: impl Iterator<Item = &'a Readings>, outbox: &Outbox) {
    let mut densest = EntityHashMap::<FluidProbe>::new();
    for &(entity, probe) in readings.flat_map(|it| &it.found) {
        if densest.get(&entity).is_none_or(|other| other.density < probe.density) {
            densest.insert(entity, probe);
        }
    }
    outbox.publish(densest);
}
