//! Laying the obstacles and the closed sides into the grid.

use super::GasSettings;
use super::fields::GasFields;
use super::grid::{GasParams, tiles};
use super::shapes::Shapes;
use crate::gpu::{Features, Kernel, Once};
use crate::pressure::VolumePressure;
use crate::shaders::effects::gas as wesl;
use crate::solids::ShapeKernel;
use crate::{Context, Frame};

pub(super) struct Walls {
    /// How many obstacles the surroundings were last laid with.
    pub obstacle_count: u32,
    laid: Once,
    cover: ShapeKernel,
    link: ShapeKernel,
}

footprint!(Walls: cover, link);

impl Walls {
    pub fn new(context: &Context) -> Self {
        let [cover, link] = [&wesl::COVER, &wesl::LINK]
            .map(|shader| ShapeKernel::new(context, shader, Features::default(), Kernel::new));
        Self { obstacle_count: 0, laid: Once::default(), cover, link }
    }

    pub fn invalidate(&mut self) {
        self.laid = Once::default();
    }

    /// Lays obstacles that have been placed, unless that has been done.
    pub fn lay(
        &mut self,
        frame: &mut Frame<'_>,
        (settings, params): (&GasSettings, GasParams),
        obstacles: &Shapes,
        (fields, solver): (&GasFields, &mut VolumePressure),
    ) {
        if !self.laid.claim_until_done(frame) {
            return;
        }
        let (params, atlas) = (obstacles.params(params, settings), &obstacles.atlas);
        self.obstacle_count = params.item_count;
        // Small whole numbers are finite as floats, so the solver can lend this field.
        let owners = &solver.proposal;
        let bindings = (fields.bindings())
            .with("obstacles", obstacles.packed.buffer())
            .with("owners_out", owners)
            .with("owners", owners)
            .with("surroundings_out", &fields.surroundings)
            .with("stencils_out", &solver.stencils)
            .with("pressure", &solver.solution);
        self.cover.run(frame, &params, (&bindings, atlas), tiles(fields.extent.cells));
        self.link.run(frame, &params, (&bindings, atlas), tiles(fields.extent.sites()));
        solver.stencils_changed();
    }
}
