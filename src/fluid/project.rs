//! Making the flow incompressible: solve for pressure, then take its gradient away.

use super::domain::{CONSTANTS, Domain, FluidParams};
use super::sweeps::Sweeps;
use crate::gpu::Binding::{Read, ReadWrite};
use crate::gpu::{Kernel, Shader};
use crate::{Context, Frame, wgpu};

pub(super) static DIVERGENCE: Shader = Shader {
    name: "fluid divergence",
    constants: CONSTANTS,
    files: wgsl!["fluid/links", "fluid/read_links", "fluid/domain", "fluid/divergence"],
    bindings: &[Read, Read, ReadWrite, ReadWrite],
};
pub(super) static SUBTRACT: Shader = Shader {
    name: "fluid subtract",
    constants: CONSTANTS,
    files: wgsl!["fluid/links", "fluid/read_links", "fluid/domain", "fluid/subtract"],
    bindings: &[Read, Read, Read, ReadWrite],
};

pub(super) struct Projection {
    solver: Sweeps,
    divergence: Kernel,
    subtract: Kernel,
}

impl Projection {
    pub fn new(context: &Context, domain: Domain) -> Self {
        Self {
            solver: Sweeps::new(context, domain),
            divergence: Kernel::new(context, &DIVERGENCE),
            subtract: Kernel::new(context, &SUBTRACT),
        }
    }

    pub fn run(
        &mut self,
        frame: &mut Frame<'_>,
        params: &FluidParams,
        sweeps: u32,
        links: &wgpu::Buffer,
        cells: &wgpu::Buffer,
        projected: &wgpu::Buffer,
    ) {
        let solver = &mut self.solver;
        self.divergence.run(
            frame,
            params,
            &[links, cells, &solver.inflow, &solver.pressure],
            params.tiles(),
        );
        solver.run(frame, links, sweeps);
        self.subtract.run(
            frame,
            params,
            &[links, cells, &solver.pressure, projected],
            params.tiles(),
        );
    }
}
