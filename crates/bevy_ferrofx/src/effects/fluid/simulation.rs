//! A fluid's step.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use ferrofx::{FluidSettings, Frame, Obstacle, View, wgpu};

use super::readings::{self, Readings};
use super::{Brush, Burst, Fluid, FluidFocus, FluidGround, FluidProbe, FluidSheet};
use crate::answers::Outbox;
use crate::effects::collider::obstacle;
use crate::effects::{Drawn, Gpu, Stepper, keep_or_make};
use crate::faults::{Fault, Faults};
use crate::mirror::Mirror;
use crate::shape::Shapes;
use crate::tracking::{Placed, Relayed, Tracked, mean_scale};
use crate::{EffectCollider, EffectForces};

pub(crate) struct Air {
    pub simulation: ferrofx::Fluid,
    pub(in crate::effects) readings: Readings,
    /// As last set. Setting them again would rebuild the solver's levels.
    obstacles: Vec<(Entity, Obstacle)>,
    has_sheet: bool,
}

#[derive(SystemParam)]
pub(crate) struct Tools<'w> {
    sheets: Res<'w, Tracked<FluidSheet>>,
    colliders: Res<'w, Tracked<EffectCollider>>,
    brushes: Res<'w, Tracked<Brush>>,
    bursts: Res<'w, Relayed<Burst>>,
    foci: Res<'w, Tracked<FluidFocus>>,
    grounds: Res<'w, Tracked<FluidGround>>,
    shapes: Shapes<'w>,
    pub(super) probes: Res<'w, Tracked<FluidProbe>>,
    pub(super) forces: Res<'w, Tracked<EffectForces>>,
    pub(super) faults: Res<'w, Faults>,
}

pub(crate) fn step(
    mut stepper: Stepper<Fluid, Air>,
    mut tools: Tools,
    gpu: Res<Gpu>,
    outbox: Res<Outbox>,
) {
    stepper.step(|frame, placed, slot| {
        let ground = (tools.grounds.acting_on(placed).next())
            .and_then(|(tool, motion)| tools.shapes.of(tool, motion.place, placed.value.cell_size));
        let settings = placed.value.to_core().with_ground(ground);
        let make = || {
            let simulation = ferrofx::Fluid::new(&gpu, &settings)?;
            Ok(Air { simulation, readings: default(), obstacles: Vec::new(), has_sheet: false })
        };
        let air = keep_or_make(slot, |_| true, make)?;
        air.follow(frame, placed, settings, &tools)?;
        air.set_obstacles(frame, placed, &mut tools)?;
        air.paint(frame, placed, &mut tools)?;
        air.simulation.step(frame, placed.seconds)?;
        air.readings.probe(frame, &mut air.simulation, placed, &tools);
        air.readings.measure(frame, &mut air.simulation, placed, &air.obstacles, &tools);
        Ok(true)
    });
    if !tools.probes.is_empty() {
        readings::publish(stepper.running.iter().map(|(_, it)| &it.readings), &outbox);
    }
}

impl Air {
    /// Takes on the settings, the place and the look.
    fn follow(
        &mut self,
        frame: &mut Frame<'_>,
        placed: &Placed<Fluid>,
        mut settings: FluidSettings,
        tools: &Tools<'_>,
    ) -> Result<(), Fault> {
        let focus = tools.foci.acting_on(placed).next();
        if focus.is_some() {
            settings.origin = self.simulation.settings().origin;
        }
        if *self.simulation.settings() != settings {
            self.simulation.set_settings(frame, &settings)?;
        }
        if let Some((tool, motion)) = focus {
            let scrolled = self.simulation.scroll_to(frame, motion.position());
            tools.faults.check::<FluidFocus, _>(tool.entity, scrolled);
        }
        self.simulation.set_transform(placed.matrix())?;
        self.has_sheet = tools.sheets.get(placed.entity).is_some_and(|sheet| {
            let styled = self.simulation.set_style(&sheet.value.to_core());
            tools.faults.check::<FluidSheet, _>(placed.entity, styled).is_some()
        });
        Ok(())
    }

    fn set_obstacles(
        &mut self,
        frame: &mut Frame<'_>,
        placed: &Placed<Fluid>,
        Tools { colliders, grounds, shapes, faults, .. }: &mut Tools<'_>,
    ) -> Result<(), Fault> {
        let walls = (colliders.acting_on(placed))
            .filter(|(tool, _)| !tool.value.is_container && !grounds.has(tool.entity));
        let mut list =
            shapes.list(walls, placed.value.cell_size, |_, shape, motion| obstacle(shape, motion));
        if list != self.obstacles {
            faults.sift::<EffectCollider, _, _>(&mut list, |all| {
                self.simulation.set_obstacles(frame, all)
            })?;
            self.obstacles = list;
        }
        Ok(())
    }

    fn paint(
        &mut self,
        frame: &mut Frame<'_>,
        placed: &Placed<Fluid>,
        Tools { brushes, bursts, shapes, faults, .. }: &mut Tools<'_>,
    ) -> Result<(), Fault> {
        let from_world = placed.place.inverse();
        for burst in bursts.iter() {
            let center = from_world.transform_point3(burst.center);
            let brush = ferrofx::Brush::burst(center, burst.radius * mean_scale(&from_world));
            faults.check::<Burst, _>(placed.entity, self.simulation.paint(frame, &[brush], 1.0));
        }
        let mut list =
            shapes.list(brushes.acting_on(placed), placed.value.cell_size, Brush::placed);
        faults
            .sift::<Brush, _, _>(&mut list, |all| self.simulation.paint(frame, all, placed.seconds))
    }
}

impl Drawn for Air {
    fn prepare(&mut self, frame: &mut Frame<'_>, view: &View) -> ferrofx::Result<()> {
        self.simulation.prepare(frame, view)
    }

    fn draw(&self, pass: &mut wgpu::RenderPass<'_>, view: &View) {
        self.simulation.draw(pass, view);
    }

    fn has_look(&self) -> bool {
        self.has_sheet
    }
}
