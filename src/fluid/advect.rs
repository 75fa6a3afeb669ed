//! Carrying velocity and dye along the flow.

use super::grid::{Grid, grid_shader};
use crate::gpu::{Kernel, Shader};
use crate::{Context, Frame};

pub(super) static ADVECT: Shader = grid_shader!(
    "advect",
    ["fluid/read_links", "fluid/trace", "fluid/curl", "fluid/advect"],
    [Read, Read, Read, ReadWrite]
);
pub(super) static ADVECT_DYE: Shader = grid_shader!(
    "advect dye",
    ["fluid/read_links", "fluid/trace", "fluid/sample_dye", "fluid/advect_dye"],
    [Read, Read, Read, ReadWrite]
);

pub(super) struct Advection {
    velocity: Kernel,
    dye: Kernel,
}

footprint!(Advection: velocity, dye);

impl Advection {
    pub fn new(context: &Context) -> Self {
        Self { velocity: Kernel::new(context, &ADVECT), dye: Kernel::new(context, &ADVECT_DYE) }
    }

    /// Into the spare faces, with the forces added.
    pub fn carry_velocity(&mut self, frame: &mut Frame<'_>, Grid { uniform, state, spare }: &Grid) {
        self.velocity.run(
            frame,
            &(),
            &[uniform, &state.links, &state.faces, &state.dye, &spare.faces],
            state.extent.sites(),
        );
    }

    /// Into the spare dye.
    pub fn carry_dye(&mut self, frame: &mut Frame<'_>, Grid { uniform, state, spare }: &Grid) {
        self.dye.run(
            frame,
            &(),
            &[uniform, &state.links, &state.faces, &state.dye, &spare.dye],
            state.extent.texels(),
        );
    }
}
