//! A gas's fields, and the order of the passes over them.

use super::GasSettings;
use super::contents::Contents;
use super::edits::Edits;
use super::fields::GasFields;
use super::grid::{Extent, GasParams, Progress};
use super::shapes::{Moment, Shapes};
use super::sources::Sources;
use super::velocity::Velocity;
use super::walls::Walls;
use crate::pressure::VolumePressure;
use crate::{Context, Frame};

pub(super) struct Simulation {
    pub fields: GasFields,
    pub solver: VolumePressure,
    pub walls: Walls,
    pub edits: Edits,
    pub progress: Progress,
    velocity: Velocity,
    contents: Contents,
}

footprint!(Simulation: fields, solver, walls, edits, velocity, contents);

impl Simulation {
    pub fn new(context: &Context, extent: Extent) -> Self {
        Self {
            fields: GasFields::new(context, extent),
            solver: VolumePressure::new(context, extent.layout()),
            walls: Walls::new(context),
            edits: Edits::new(context),
            progress: Progress::default(),
            velocity: Velocity::new(context, extent),
            contents: Contents::new(context, extent),
        }
    }

    pub fn params(&self, settings: &GasSettings) -> GasParams {
        let mut params = GasParams::new(settings, &self.progress);
        params.obstacle_count = self.walls.obstacle_count;
        params
    }

    /// Records the edits that are due, and returns whether there were any.
    pub fn sync(&mut self, frame: &mut Frame<'_>, settings: &GasSettings, is_asleep: bool) -> bool {
        let params = self.params(settings);
        let is_edited =
            self.edits.sync(frame, &params, (&self.fields, &self.solver.solution), is_asleep);
        if is_edited {
            self.walls.invalidate();
            self.velocity.center(frame, &params, &self.fields);
        }
        is_edited
    }

    pub fn calm_if_empty(&mut self, frame: &mut Frame<'_>, settings: &GasSettings) {
        let params = self.params(settings);
        self.edits.calm_if_empty(frame, &params, &self.fields, &self.solver.solution);
        self.velocity.center(frame, &params, &self.fields);
    }

    pub fn step(
        &mut self,
        frame: &mut Frame<'_>,
        settings: &GasSettings,
        (obstacles, sources): (&mut Shapes, &mut Sources),
        moment: Moment,
    ) {
        self.pass_time(settings);
        sources.place(frame, settings, moment);
        if obstacles.place(frame, settings, moment, |_| 0.0) {
            self.walls.invalidate();
        }
        let before = (settings, self.params(settings));
        self.walls.lay(frame, before, obstacles, (&self.fields, &mut self.solver));

        let (fields, now) = (&self.fields, (settings, self.params(settings)));
        self.velocity.push(frame, now, fields, sources);
        self.velocity.carry(frame, now, fields, &self.solver.solution);
        self.velocity.project(frame, now, fields, &mut self.solver);
        self.velocity.center(frame, &now.1, fields);
        self.contents.step(frame, now, fields, sources);
    }

    /// What is left of a step when the gas is asleep.
    pub fn pass_time(&mut self, settings: &GasSettings) {
        self.progress.steps = self.progress.steps.wrapping_add(1);
        self.progress.drift.advance(settings);
    }
}
