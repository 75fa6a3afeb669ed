//! Vorticity confinement that adds no energy; see `shaders/effects/fluid/confinement.wesl`.

use glam::Vec4;

use super::grid::{Extent, GridBuffers};
use crate::gpu::{Features, Kernel};
use crate::shaders::effects::fluid as wesl;
use crate::{Context, Frame, wgpu};

twin! {
    struct Account {
        faces: [f32; 2],
        velocity: [f32; 2],
        push: [f32; 2],
        change: [f32; 2],
        energy: f32,
        by_push: f32,
        by_change: f32,
        _pad: f32,
    }
}

pub(super) struct Confinement {
    accounts: wgpu::Buffer,
    repayment: wgpu::Buffer,
    kernels: [Kernel; 3],
}

footprint!(Confinement: accounts, repayment, kernels);

impl Confinement {
    pub fn new(context: &Context, extent: Extent, features: Features) -> Self {
        let [columns, rows] = extent.sites();
        Self {
            accounts: context.storage::<Account>("fluid accounts", (columns * rows) as usize),
            repayment: context.storage::<Vec4>("fluid repayment", 1),
            kernels: [&wesl::CONFINE, &wesl::CONFINE_TOTAL, &wesl::CONFINE_REPAY]
                .map(|shader| Kernel::optional(context, shader.variant(features))),
        }
    }

    /// Adds it to the spare faces, by the curl of the state's.
    pub fn run(&mut self, frame: &mut Frame<'_>, grid: &GridBuffers) {
        let bindings = grid
            .bindings()
            .with("faces", &grid.state.faces)
            .with("carried", &grid.spare.faces)
            .with("accounts_out", &self.accounts)
            .with("accounts", &self.accounts)
            .with("repayment_out", &self.repayment)
            .with("repayment", &self.repayment);
        let sites = grid.state.extent.sites();
        for (kernel, workgroups) in self.kernels.iter_mut().zip([sites, [1, 1], sites]) {
            kernel.run(frame, &(), &bindings, workgroups);
        }
    }
}
