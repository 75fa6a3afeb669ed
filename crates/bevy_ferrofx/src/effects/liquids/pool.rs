//! A liquid of either kind among its tools.

use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use ferrofx::{Collider, Context, Frame};

use super::nozzles::Nozzles;
use super::readings::Readings;
use super::simulation::Simulation;
use super::{Census, Drain, Floats, LiquidSensor, Magnet, Pour, Stream};
use crate::answers::Outbox;
use crate::effects::keep_or_make;
use crate::faults::{Fault, Faults};
use crate::figure::Figure;
use crate::mirror::Mirror;
use crate::shape::Shapes;
use crate::tracking::{Placed, Track, Tracked};
use crate::{EffectCollider, EffectForces};

pub(crate) struct Pool<S> {
    pub simulation: S,
    pub(in crate::effects) readings: Readings,
    /// As last set. Setting them again would rebuild their tree.
    colliders: Vec<(Entity, Collider)>,
    nozzles: Nozzles,
    /// The revision of each pour that it has had.
    poured: EntityHashMap<u64>,
    /// Whether all its colliders have once been there.
    has_started: bool,
}

#[derive(SystemParam)]
pub(crate) struct Tools<'w> {
    magnets: Res<'w, Tracked<Magnet>>,
    colliders: Res<'w, Tracked<EffectCollider>>,
    pours: Res<'w, Tracked<Pour>>,
    streams: Res<'w, Tracked<Stream>>,
    drains: Res<'w, Tracked<Drain>>,
    pub(super) sensors: Res<'w, Tracked<LiquidSensor>>,
    pub(super) censuses: Res<'w, Tracked<Census>>,
    pub(super) forces: Res<'w, Tracked<EffectForces>>,
    pub(super) floaters: Res<'w, Tracked<Floats>>,
    pub(super) shapes: Shapes<'w>,
    pub(super) faults: Res<'w, Faults>,
    pub(super) outbox: Res<'w, Outbox>,
}

impl<S: Simulation> Pool<S> {
    /// The pool in `slot`, or a new one if that refuses the settings. So the library alone knows
    /// which are fixed. A setting that is out of range is refused by both, and the old pool stays.
    pub(super) fn with_settings<'a>(
        slot: &'a mut Option<Self>,
        context: &Context,
        settings: &S::Settings,
    ) -> Result<&'a mut Self, Fault> {
        let takes_them = |pool: &mut Self| pool.simulation.set_settings(settings).is_ok();
        keep_or_make(slot, takes_them, || Ok(Self::new(S::new(context, settings)?)))
    }

    fn new(simulation: S) -> Self {
        Self {
            simulation,
            readings: default(),
            colliders: Vec::new(),
            nozzles: default(),
            poured: default(),
            has_started: false,
        }
    }

    pub(super) fn step(
        &mut self,
        frame: &mut Frame<'_>,
        placed: &Placed<impl Track>,
        tools: &mut Tools<'_>,
    ) -> Result<(), Fault> {
        let is_loading = (tools.colliders.reaching(placed.entity))
            .any(|it| it.value.needs_figure() && matches!(it.figure, Figure::Loading));
        self.has_started |= !is_loading;
        if !self.has_started {
            return Ok(());
        }
        let mut magnets: Vec<_> = (tools.magnets.acting_on(placed).filter(|_| S::IS_FERROFLUID))
            .map(|(magnet, motion)| (magnet.entity, magnet.value.placed(&motion)))
            .collect();
        tools.faults.sift::<Magnet, _, _>(&mut magnets, |all| self.simulation.set_magnets(all))?;
        self.set_colliders(placed, tools)?;
        self.set_drains(placed, tools)?;
        self.set_streams(placed, tools)?;
        if !is_loading {
            self.pour(frame, placed, tools);
        }
        self.simulation.step(frame, placed.seconds)?;

        let pushed = [
            self.colliders.iter().map(|(entity, _)| *entity).collect(),
            magnets.iter().map(|(entity, _)| *entity).collect(),
        ];
        self.readings.count(frame, &mut self.simulation, placed, tools);
        self.readings.measure(frame, &mut self.simulation, placed, pushed, tools);
        Ok(())
    }

    fn set_colliders(
        &mut self,
        placed: &Placed<impl Track>,
        Tools { colliders, shapes, faults, .. }: &mut Tools<'_>,
    ) -> Result<(), Fault> {
        let size = self.simulation.particle_size();
        let mut list = shapes.list(colliders.acting_on(placed), size, EffectCollider::for_liquid);
        if list != self.colliders {
            faults.sift::<EffectCollider, _, _>(&mut list, |all| {
                self.simulation.set_colliders(all)
            })?;
            self.colliders = list;
        }
        Ok(())
    }

    fn set_drains(
        &mut self,
        placed: &Placed<impl Track>,
        Tools { drains, shapes, faults, .. }: &mut Tools<'_>,
    ) -> Result<(), Fault> {
        let size = self.simulation.particle_size();
        let mut list = shapes.list(drains.acting_on(placed), size, |_, shape, _| shape);
        faults.sift::<Drain, _, _>(&mut list, |all| self.simulation.set_drains(all))
    }

    fn set_streams(&mut self, placed: &Placed<impl Track>, tools: &Tools<'_>) -> Result<(), Fault> {
        let top_speed = self.simulation.top_speed();
        let mut list: Vec<_> = (tools.streams.acting_on(placed))
            .map(|(tool, motion)| (tool.entity, tool.value.placed(&motion, top_speed)))
            .collect();
        // Bad ones go first, so that leaving one out moves no other.
        tools.faults.sift::<Stream, _, _>(&mut list, |all| self.simulation.set_streams(all))?;
        let has_jumped =
            |entity| placed.has_jumped || tools.streams.get(entity).is_some_and(|it| it.has_jumped);
        Ok(self.simulation.set_streams(&self.nozzles.arrange(&list, has_jumped))?)
    }

    fn pour(
        &mut self,
        frame: &mut Frame<'_>,
        placed: &Placed<impl Track>,
        Tools { pours, shapes, faults, .. }: &mut Tools<'_>,
    ) {
        self.poured.retain(|&entity, had| pours.get(entity).is_some_and(|it| it.revision == *had));
        for (tool, motion) in pours.acting_on(placed) {
            if self.poured.contains_key(&tool.entity) {
                continue;
            }
            let Pour { velocity, color, .. } = tool.value;
            let Some(shape) = shapes.of(tool, motion.place, self.simulation.particle_size()) else {
                continue;
            };
            let (velocity, color): (_, [f32; 3]) =
                (motion.place.transform_vector3(velocity), color.to_core());
            let spawned = self.simulation.spawn(frame, &shape, velocity, color);
            if faults.check::<Pour, _>(tool.entity, spawned).is_some() {
                self.poured.insert(tool.entity, tool.revision);
            }
        }
    }
}
