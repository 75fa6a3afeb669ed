//! Balancing sealed pockets; `shaders/pressure/volume/pocket.wesl` has the method.

use super::BoxLayout;
use crate::gpu::{Bindings, Kernel, item_groups};
use crate::shaders::pressure::volume as wesl;
use crate::{Context, Frame, wgpu};

pub(super) struct Pockets {
    kernels: [Kernel; 4],
}

footprint!(Pockets: kernels);

impl Pockets {
    pub fn new(context: &Context) -> Self {
        let shaders =
            [&wesl::POCKET_RUNS, &wesl::POCKET_JOIN, &wesl::POCKET_SUM, &wesl::POCKET_SHARE];
        Self { kernels: shaders.map(|shader| Kernel::optional(context, shader)) }
    }

    /// It leaves whole numbers in the spare fields, but only where the stencil is not zero. The
    /// solve that follows overwrites those before it reads them.
    pub fn balance(
        &mut self,
        frame: &mut Frame<'_>,
        layout: BoxLayout,
        [stencils, residual]: [&wgpu::Buffer; 2],
        [labels, wholes, fractions, counts]: [&wgpu::Buffer; 4],
    ) {
        let bindings = Bindings::new()
            .with("stencils", stencils)
            .with("residual", residual)
            .with("labels", labels)
            .with("wholes", wholes)
            .with("fractions", fractions)
            .with("counts", counts);
        for kernel in &mut self.kernels {
            kernel.run(frame, &layout.params(), &bindings, item_groups(layout.padded_len() as u32));
        }
    }
}
