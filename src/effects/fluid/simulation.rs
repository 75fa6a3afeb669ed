//! Everything that is made for one resolution.

use super::FluidSettings;
use super::advect::Advection;
use super::confinement::Confinement;
use super::grid::{Extent, FluidGrid, GridBuffers};
use super::paint::Painter;
use super::project::Projection;
use super::publish::Publisher;
use super::query::Queries;
use super::viscosity::Viscosity;
use super::walls::{WallSources, Walls};
use crate::gpu::{Features, Once};
use crate::shaders::COLUMNS;
use crate::{Context, Frame, pressure};

pub(super) struct Simulation {
    pub grid: GridBuffers,
    pub painter: Painter,
    pub projection: Projection,
    pub publisher: Publisher,
    pub queries: Queries,
    configured: Once,
    walls: Walls,
    advection: Advection,
    confinement: Confinement,
    viscosity: Viscosity,
}

footprint!(
    Simulation: grid, painter, projection, publisher, queries, walls, advection, confinement,
    viscosity
);

impl Simulation {
    pub fn new(context: &Context, settings: &FluidSettings) -> Self {
        let (features, extent) =
            (pressure::features_for(settings.periodic()), Extent::of(settings));
        let projection = Projection::new(context, extent, features);
        Self {
            grid: GridBuffers::new(context, extent, &projection.solver),
            painter: Painter::new(context, features_for_shapes(settings)),
            projection,
            publisher: Publisher::new(context, extent, features),
            queries: Queries::new(context, features),
            configured: Once::default(),
            walls: Walls::new(context, features_for_shapes(settings)),
            advection: Advection::new(context, features),
            confinement: Confinement::new(context, extent, features),
            viscosity: Viscosity::new(context, features),
        }
    }

    /// Takes other kernels for shapes, since the grid has gained or lost its depth.
    pub fn depth_changed(&mut self, context: &Context, settings: &FluidSettings) {
        let features = features_for_shapes(settings);
        (self.painter, self.walls) =
            (Painter::new(context, features), Walls::new(context, features));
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
        wall_sources: &mut WallSources,
    ) -> bool {
        if self.configured.claim_until_done(frame) {
            let mut uniform = FluidGrid::new(settings);
            uniform.ground_span = wall_sources.ground_span(settings);
            frame.upload(&self.grid.uniform, &[uniform]);
        }
        self.walls.sync(frame, settings, wall_sources, &self.grid, &mut self.projection.solver)
    }

    pub fn step(
        &mut self,
        frame: &mut Frame<'_>,
        settings: &FluidSettings,
        wall_sources: &mut WallSources,
    ) {
        self.sync(frame, settings, wall_sources);
        self.advection.carry_velocity(frame, &self.grid);
        if settings.vorticity > 0.0 {
            self.confinement.run(frame, &self.grid);
        }
        self.viscosity.run(frame, settings, &self.grid);
        self.projection.run(frame, settings, &self.grid, wall_sources.obstacles.are_pushing());
        self.advection.carry_dye(frame, &self.grid);
        self.publisher.after_step(frame, &self.grid);
    }
}

fn features_for_shapes(settings: &FluidSettings) -> Features {
    pressure::features_for(settings.periodic()).and(COLUMNS.when(settings.has_depth()))
}
