//! Plain red-black sweeps, several to a dispatch; `shaders/pressure/tile.wgsl` tells how.

use super::{CONSTANTS, Lattice};
use crate::gpu::Binding::{Read, ReadWrite};
use crate::gpu::{Kernel, Shader};
use crate::{Context, Frame, wgpu};

/// More would save dispatches and memory traffic, but leave less of each tile inside its halo.
const MAX_SWEEPS_PER_DISPATCH: u32 = 4;

pub(super) static SWEEP: Shader = Shader {
    name: "pressure sweep",
    constants: CONSTANTS,
    files: wgsl![
        "pressure/stencil",
        "pressure/level",
        "pressure/rows",
        "pressure/tile",
        "pressure/sweep"
    ],
    bindings: &[Read, Read, ReadWrite, Read],
};

pub(super) struct Sweeps {
    kernel: Kernel,
}

footprint!(Sweeps: kernel);

impl Sweeps {
    pub fn new(context: &Context) -> Self {
        Self { kernel: Kernel::optional(context, &SWEEP) }
    }

    pub fn run(
        &mut self,
        frame: &mut Frame<'_>,
        lattice: Lattice,
        sweeps: u32,
        [stencils, inflow, pressure, scratch]: [&wgpu::Buffer; 4],
    ) {
        // Even, so that the result is back in `pressure` whether or not the frame is submitted.
        let dispatches = sweeps.div_ceil(MAX_SWEEPS_PER_DISPATCH).next_multiple_of(2);
        let (mut source, mut destination) = (pressure, scratch);
        for dispatch in 0..dispatches {
            let (params, tiles) = lattice.tiling((sweeps + dispatch) / dispatches);
            self.kernel.run(frame, &params, &[stencils, inflow, destination, source], tiles);
            (source, destination) = (destination, source);
        }
    }
}
