//! The bubbles' step.

use bevy::ecs::system::SystemParam;
use bevy::math::Affine3A;
use bevy::prelude::*;
use ferrofx::{Frame, Scrub, View, wgpu};

use super::{BubbleDrift, BubblePopped, BubbleStyle, Bubbles, Rinses, Sponge, Wipe, WipeProgress};
use crate::answers::{Outbox, Questions};
use crate::effects::liquids::Liquids;
use crate::effects::{Drawn, Gpu, Stepper, keep_or_make};
use crate::faults::{Fault, Faults};
use crate::mirror::Mirror;
use crate::recent::Recent;
use crate::shape::Shapes;
use crate::tracking::{Placed, Relayed, Tracked, mean_scale};

/// From this `foam` on, hiding what is behind it is less wrong than being painted over by that.
const DENSE_FOAM: f32 = 0.7;

pub(crate) struct Soap {
    bubbles: ferrofx::Bubbles,
    /// The geometry and the settings that it was scattered for.
    scattered: (u64, Bubbles),
    progress: WipeProgress,
    /// Each with the bubbles' place then.
    questions: Questions<ferrofx::WipeProgress, Affine3A>,
}

/// Why each entity's latest scatter failed. Finding that out again would take as long each time.
pub(super) type Refusals = Recent<Entity, Option<((u64, Bubbles), Fault)>>;

#[derive(SystemParam)]
pub(crate) struct Tools<'w> {
    styles: Res<'w, Tracked<BubbleStyle>>,
    drifts: Res<'w, Tracked<BubbleDrift>>,
    sponges: Res<'w, Tracked<Sponge>>,
    rinses: Res<'w, Tracked<Rinses>>,
    liquids: Liquids<'w>,
    wipes: Res<'w, Relayed<Wipe>>,
    askers: Res<'w, Tracked<WipeProgress>>,
    shapes: Shapes<'w>,
    faults: Res<'w, Faults>,
    outbox: Res<'w, Outbox>,
}

pub(crate) fn step(
    mut stepper: Stepper<Bubbles, Soap>,
    mut tools: Tools,
    mut refusals: ResMut<Refusals>,
    gpu: Res<Gpu>,
) {
    stepper.step(|frame, placed, slot| {
        let Some(posed) = placed.figure.ready()? else { return Ok(false) };
        let wanted = (posed.geometry.id, placed.value.clone());
        let make = || {
            let (refusal, _) = refusals.get(placed.entity, || None);
            if let Some((_, fault)) = refusal.as_ref().filter(|(refused, _)| *refused == wanted) {
                return Err(fault.clone());
            }
            let settings = placed.value.to_core().with_pose(posed.pose.clone());
            let bubbles = ferrofx::Bubbles::new(&gpu, &posed.geometry.mesh, &settings)
                .map_err(|error| refusal.insert((wanted.clone(), error.into())).1.clone())?;
            Ok(Soap {
                bubbles,
                scattered: wanted.clone(),
                progress: default(),
                questions: default(),
            })
        };
        let soap = keep_or_make(slot, |soap| soap.scattered == wanted, make)?;
        if !soap.set_look(placed.entity, &tools) {
            return Ok(false);
        }
        soap.bubbles.set_transform(placed.matrix())?;
        soap.bubbles.set_pose(frame, &posed.pose)?;
        soap.bubbles.step(frame, placed.seconds)?;
        soap.wash(frame, placed, &mut tools);
        soap.report(frame, placed, &tools);
        Ok(true)
    });
    for stray in tools.rinses.iter().filter(|it| !tools.liquids.has(it.entity)) {
        tools.faults.check::<Rinses, ()>(
            stray.entity,
            Err("it belongs beside a `Liquid` or a `Ferrofluid`"),
        );
    }
    if !tools.askers.is_empty() {
        let progress = stepper.running.iter().map(|(entity, soap)| (entity, soap.progress));
        tools.outbox.publish(progress.collect());
    }
}

impl Soap {
    /// Returns whether it is sound.
    fn set_look(
        &mut self,
        entity: Entity,
        Tools { styles, drifts, faults, .. }: &Tools<'_>,
    ) -> bool {
        let style = styles.get(entity).map_or_else(default, |style| style.value.to_core());
        let drift = drifts.get(entity).map_or_else(default, |drift| drift.value.to_core());
        faults.check::<BubbleDrift, _>(entity, self.bubbles.set_drift(&drift));
        faults.check::<BubbleStyle, _>(entity, self.bubbles.set_style(&style)).is_some()
    }

    fn wash(
        &mut self,
        frame: &mut Frame<'_>,
        placed: &Placed<Bubbles>,
        Tools { sponges, rinses, liquids, wipes, shapes, faults, .. }: &mut Tools<'_>,
    ) {
        use ferrofx::Bubbles as Core;
        for wipe in
            wipes.iter().filter(|it| it.target.map_or(placed.is_visible, |it| it == placed.entity))
        {
            let stroke = if wipe.lathers { Core::lather } else { Core::wipe };
            faults.check::<Wipe, _>(placed.entity, stroke(&mut self.bubbles, frame, &wipe.swipe()));
        }
        for tool in sponges.reaching(placed.entity) {
            let Sponge { reach, lathers, .. } = tool.value;
            let Some(shape) = shapes.of(tool, tool.place, f32::INFINITY) else { continue };
            let travel = tool.place.translation - tool.last_place.translation;
            let scrub = Scrub::shapes([shape]).with_reach(reach).with_travel(travel);
            let stroke = if lathers { Core::lather_with } else { Core::wipe_with };
            faults.check::<Sponge, _>(tool.entity, stroke(&mut self.bubbles, frame, &scrub));
        }
        for tool in rinses.reaching(placed.entity) {
            let Some((balls, size)) = liquids.particles(tool.entity) else { continue };
            // Liquid that collides with the skin stays about this far off it.
            let reach = 0.5 * size;
            let scrub = Scrub::balls(&balls).with_transform(tool.matrix()).with_reach(reach);
            faults.check::<Rinses, _>(tool.entity, self.bubbles.wipe_with(frame, &scrub));
        }
    }

    fn report(
        &mut self,
        frame: &mut Frame<'_>,
        placed: &Placed<Bubbles>,
        Tools { askers, faults, outbox, .. }: &Tools<'_>,
    ) {
        if let Some((progress, place)) = self.questions.take() {
            self.progress.clean = progress.clean;
            let popped = |bubble: &ferrofx::Bubble| BubblePopped {
                entity: placed.entity,
                position: place.transform_point3(bubble.center.into()),
                radius: bubble.radius * mean_scale(&place),
            };
            outbox.send(progress.pops.iter().map(popped).collect());
        }
        if askers.has(placed.entity) && self.questions.pending() == 0 {
            let asked = self.bubbles.read_progress(frame);
            if let Some(readback) = faults.check::<WipeProgress, _>(placed.entity, asked) {
                self.questions.push(readback, placed.place);
            }
        }
    }
}

impl Drawn for Soap {
    fn prepare(&mut self, frame: &mut Frame<'_>, view: &View) -> ferrofx::Result<()> {
        self.bubbles.prepare(frame, view)
    }

    fn draw(&self, pass: &mut wgpu::RenderPass<'_>, view: &View) {
        self.bubbles.draw(pass, view);
    }

    fn draw_motion(&self, pass: &mut wgpu::RenderPass<'_>, view: &View) {
        self.bubbles.draw_motion(pass, view);
    }

    fn is_dense(&self) -> bool {
        self.bubbles.style().foam >= DENSE_FOAM
    }

    fn casts_shadows(&self) -> bool {
        self.bubbles.style().casts_shadows
    }
}
