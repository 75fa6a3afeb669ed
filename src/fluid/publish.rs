//! The textures that the host and other effects read.

use super::grid::{Extent, Grid, grid_shader};
use crate::gpu::{Image, Kernel, Shader};
use crate::{Context, FLOW_FORMAT, Frame, wgpu};

pub(super) static PUBLISH: Shader = grid_shader!(
    "publish",
    ["fluid/read_links", "fluid/curl", "fluid/publish"],
    [Read, Read, Read, ReadWrite, Store(FLOW_FORMAT), Store(FLOW_FORMAT)]
);

twin! {
    pub(super) struct PublishParams {
        keeps_dye: u32,
    }
}

pub(super) struct Publisher {
    pub flow: Image,
    pub dye: Image,
    kernel: Kernel,
}

footprint!(Publisher: flow, dye, kernel);

impl Publisher {
    pub fn new(context: &Context, extent: Extent) -> Self {
        Self {
            flow: context.image("fluid flow", extent.size, FLOW_FORMAT),
            dye: context.image("fluid dye", extent.dye_size(), FLOW_FORMAT),
            kernel: Kernel::new(context, &PUBLISH),
        }
    }

    pub fn after_edit(&mut self, frame: &mut Frame<'_>, grid: &Grid) {
        self.run(frame, grid, [&grid.state.dye, &grid.spare.dye], false);
    }

    /// Also brings the spare dye back into the state.
    pub fn after_step(&mut self, frame: &mut Frame<'_>, grid: &Grid) {
        self.run(frame, grid, [&grid.spare.dye, &grid.state.dye], true);
    }

    fn run(
        &mut self,
        frame: &mut Frame<'_>,
        Grid { uniform, state, .. }: &Grid,
        [dye, copy]: [&wgpu::Buffer; 2],
        keeps_dye: bool,
    ) {
        let params = PublishParams { keeps_dye: keeps_dye.into() };
        self.kernel.run(
            frame,
            &params,
            &[uniform, &state.links, &state.faces, dye, copy, &self.flow, &self.dye],
            state.extent.cells(),
        );
    }
}
