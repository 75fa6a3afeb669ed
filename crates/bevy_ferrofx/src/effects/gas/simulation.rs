//! A gas's step.

use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use ferrofx::{Frame, View, wgpu};

use super::readings::{self, Readings};
use super::{FireLight, Gas, GasEmitter, GasFocus, GasProbe};
use crate::EffectCollider;
use crate::answers::Outbox;
use crate::effects::collider::obstacle;
use crate::effects::{Drawn, Gpu, Stepper, keep_or_make};
use crate::faults::{Fault, Faults};
use crate::mirror::Mirror;
use crate::shape::Shapes;
use crate::tracking::{Placed, Tracked};

pub(crate) struct Plume {
    simulation: ferrofx::Gas,
    readings: Readings,
    /// The revision at which each burst last went off.
    fired: EntityHashMap<u64>,
}

#[derive(SystemParam)]
pub(crate) struct Tools<'w> {
    colliders: Res<'w, Tracked<EffectCollider>>,
    emitters: Res<'w, Tracked<GasEmitter>>,
    foci: Res<'w, Tracked<GasFocus>>,
    shapes: Shapes<'w>,
    pub(super) probes: Res<'w, Tracked<GasProbe>>,
    pub(super) lights: Res<'w, Tracked<FireLight>>,
    pub(super) faults: Res<'w, Faults>,
}

pub(crate) fn step(
    mut stepper: Stepper<Gas, Plume>,
    mut tools: Tools,
    gpu: Res<Gpu>,
    outbox: Res<Outbox>,
) {
    stepper.step(|frame, placed, slot| {
        let settings = placed.value.to_core();
        let make = || {
            let simulation = ferrofx::Gas::new(&gpu, &settings)?;
            Ok(Plume { simulation, readings: default(), fired: default() })
        };
        let plume = keep_or_make(slot, |_| true, make)?;
        let gas = &mut plume.simulation;
        if *gas.settings() != settings {
            gas.set_settings(frame, &settings)?;
        }
        gas.set_transform(placed.matrix())?;
        let focus = tools.foci.acting_on(placed).next();
        let (follower, point) = focus
            .map_or((placed.entity, Vec3::ZERO), |(tool, motion)| (tool.entity, motion.position()));
        tools.faults.check::<GasFocus, _>(follower, gas.follow(frame, point));
        plume.set_emitters(placed, &mut tools)?;
        plume.set_obstacles(placed, &mut tools)?;
        plume.simulation.step(frame, placed.seconds)?;
        plume.readings.probe(frame, &mut plume.simulation, placed, &tools);
        plume.readings.measure_light(frame, &mut plume.simulation, placed, &tools);
        Ok(true)
    });
    if !(tools.probes.is_empty() && tools.lights.is_empty()) {
        let all: Vec<_> = stepper.running.iter().map(|(_, it)| &it.readings).collect();
        readings::publish(&all, &outbox);
    }
}

impl Plume {
    fn set_emitters(
        &mut self,
        placed: &Placed<Gas>,
        Tools { emitters, shapes, faults, .. }: &mut Tools<'_>,
    ) -> Result<(), Fault> {
        let (gas, detail) = (&mut self.simulation, placed.value.cell_size);
        let steady = emitters.acting_on(placed).filter(|(tool, _)| !tool.value.is_burst);
        let mut list = shapes.list(steady, detail, GasEmitter::placed);
        faults.sift::<GasEmitter, _, _>(&mut list, |all| gas.set_emitters(all))?;

        self.fired.retain(|&entity, _| emitters.has(entity));
        let due = (emitters.acting_on(placed)).filter(|(tool, _)| {
            tool.value.is_burst && self.fired.get(&tool.entity) != Some(&tool.revision)
        });
        let mut list = shapes.list(due, detail, GasEmitter::placed);
        if !list.is_empty() {
            faults.sift::<GasEmitter, _, _>(&mut list, |all| gas.burst(all))?;
            let fired = list.iter().filter_map(|(entity, _)| emitters.get(*entity));
            self.fired.extend(fired.map(|tool| (tool.entity, tool.revision)));
        }
        Ok(())
    }

    fn set_obstacles(
        &mut self,
        placed: &Placed<Gas>,
        Tools { colliders, shapes, faults, .. }: &mut Tools<'_>,
    ) -> Result<(), Fault> {
        let walls = colliders.acting_on(placed).filter(|(tool, _)| !tool.value.is_container);
        let mut list =
            shapes.list(walls, placed.value.cell_size, |_, shape, motion| obstacle(shape, motion));
        faults.sift::<EffectCollider, _, _>(&mut list, |all| self.simulation.set_obstacles(all))
    }
}

impl Drawn for Plume {
    fn prepare(&mut self, frame: &mut Frame<'_>, view: &View) -> ferrofx::Result<()> {
        self.simulation.prepare(frame, view)
    }

    fn draw(&self, pass: &mut wgpu::RenderPass<'_>, view: &View) {
        self.simulation.draw(pass, view);
    }
}
