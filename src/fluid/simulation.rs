//! Everything that is made for one resolution.

use super::FluidSettings;
use super::advect::Advection;
use super::grid::{Extent, FluidGrid, Grid};
use super::paint::Painter;
use super::project::Projection;
use super::publish::Publisher;
use super::query::Queries;
use super::viscosity::Viscosity;
use super::walls::{Solids, Walls};
use crate::gpu::Once;
use crate::{Context, Frame, pressure};

pub(super) struct Simulation {
    pub grid: Grid,
    pub painter: Painter,
    pub projection: Projection,
    pub publisher: Publisher,
    pub queries: Queries,
    configured: Once,
    walls: Walls,
    advection: Advection,
    viscosity: Viscosity,
}

footprint!(Simulation: grid, painter, projection, publisher, queries, walls, advection, viscosity);

impl Simulation {
    pub fn new(context: &Context, settings: &FluidSettings) -> Self {
        let (context, extent) =
            (&pressure::context_for(context, settings.periodic()), Extent::of(settings));
        let projection = Projection::new(context, extent);
        Self {
            grid: Grid::new(context, extent, &projection.solver),
            painter: Painter::new(context),
            projection,
            publisher: Publisher::new(context, extent),
            queries: Queries::new(context),
            configured: Once::default(),
            walls: Walls::new(context),
            advection: Advection::new(context),
            viscosity: Viscosity::new(context),
        }
    }

    pub fn settings_changed(&mut self, walls_too: bool) {
        self.configured = Once::default();
        if walls_too {
            self.walls.invalidate();
        }
    }

    /// Sends the settings and lays the walls, where they have changed or their frame was dropped.
    /// Returns whether the walls did.
    pub fn sync(
        &mut self,
        frame: &mut Frame<'_>,
        settings: &FluidSettings,
        solids: &mut Solids,
    ) -> bool {
        if self.configured.claim_until_done(frame) {
            frame.upload(&self.grid.uniform, &[FluidGrid::new(settings)]);
        }
        self.walls.sync(frame, settings, solids, &self.grid, &mut self.projection.solver)
    }

    pub fn step(&mut self, frame: &mut Frame<'_>, settings: &FluidSettings, solids: &mut Solids) {
        self.sync(frame, settings, solids);
        self.advection.carry_velocity(frame, &self.grid);
        self.viscosity.run(frame, settings, &self.grid);
        self.projection.run(frame, settings, &self.grid, solids.obstacles.are_pushing());
        self.advection.carry_dye(frame, &self.grid);
        self.publisher.after_step(frame, &self.grid);
    }
}
