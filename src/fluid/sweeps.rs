//! Red-black Gauss-Seidel sweeps, several to a dispatch; `shaders/fluid/sweep.wgsl` tells how.

use super::domain::{BLOCK, Domain};
use crate::gpu::Binding::{Read, ReadWrite};
use crate::gpu::{Constant, Kernel, Shader};
use crate::{Context, Frame, wgpu};

const TILE_BLOCKS: u32 = 16;
/// More would save dispatches and memory traffic, but leave less of each tile inside its halo.
const MAX_SWEEPS_PER_DISPATCH: u32 = 6;

pub(super) static SWEEP: Shader = Shader {
    name: "fluid sweep",
    constants: &[Constant::U32("TILE_BLOCKS", TILE_BLOCKS)],
    files: wgsl!["fluid/links", "fluid/sweep"],
    bindings: &[Read, Read, Read, ReadWrite],
};

twin! {
    pub(super) struct SweepParams {
        size: [u32; 2],
        halo_blocks: u32,
        sweeps: u32,
    }
}

/// Relaxes the pressure: each cell's differences to its open neighbours should sum to its inflow.
pub(super) struct Sweeps {
    pub inflow: wgpu::Buffer,
    /// Must be zero in cells without an open face.
    pub pressure: wgpu::Buffer,
    scratch: wgpu::Buffer,
    blocks: [u32; 2],
    kernel: Kernel,
}

impl Sweeps {
    pub fn new(context: &Context, domain: Domain) -> Self {
        Self {
            inflow: domain.field::<f32>(context, "fluid inflow"),
            pressure: domain.field::<f32>(context, "fluid pressure"),
            scratch: domain.field::<f32>(context, "fluid pressure scratch"),
            blocks: domain.padded().map(|side| side / BLOCK),
            kernel: Kernel::new(context, &SWEEP),
        }
    }

    pub fn run(&mut self, frame: &mut Frame<'_>, links: &wgpu::Buffer, sweeps: u32) {
        // Even, so that the result is back in `pressure` whether or not the frame is submitted.
        let dispatches = sweeps.div_ceil(MAX_SWEEPS_PER_DISPATCH).next_multiple_of(2);
        let (mut source, mut destination) = (&self.pressure, &self.scratch);
        for dispatch in 0..dispatches {
            let sweeps = (sweeps + dispatch) / dispatches;
            let halo_blocks = (2 * sweeps).div_ceil(BLOCK);
            let params = SweepParams { size: self.blocks, halo_blocks, sweeps };
            let tiles = self.blocks.map(|side| side.div_ceil(TILE_BLOCKS - 2 * halo_blocks));
            self.kernel.run(frame, &params, &[links, &self.inflow, source, destination], tiles);
            (source, destination) = (destination, source);
        }
    }
}
