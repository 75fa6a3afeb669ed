//! The steps of conjugate gradients; `shaders/pressure/steps.wgsl` has the algebra.

use super::Lattice;
use super::lattice::LevelParams;
use crate::gpu::Binding::{Read, ReadWrite};
use crate::gpu::{Bindable, Kernel, Shader};
use crate::{Context, Frame, wgpu};

/// Every workgroup adds up the partial sums of all, so there should not be many.
pub(super) const MAX_WORKGROUPS: u32 = 512;

pub(super) static MEASURE: Shader = Shader {
    name: "pressure measure",
    constants: super::CONSTANTS,
    files: wgsl![
        "common/sum",
        "pressure/stencil",
        "pressure/level",
        "pressure/rows",
        "pressure/operator",
        "pressure/steps",
        "pressure/measure"
    ],
    bindings: &[Read, Read, ReadWrite, ReadWrite, ReadWrite, ReadWrite],
};
pub(super) static ADVANCE: Shader = Shader {
    name: "pressure advance",
    constants: super::CONSTANTS,
    files: wgsl![
        "common/sum",
        "pressure/stencil",
        "pressure/level",
        "pressure/rows",
        "pressure/operator",
        "pressure/steps",
        "pressure/advance"
    ],
    bindings: &[Read, Read, ReadWrite, ReadWrite, ReadWrite, ReadWrite, ReadWrite],
};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stage {
    WarmStart,
    First,
    Conjugate,
}

pub(super) struct Steps {
    direction: wgpu::Buffer,
    applied: wgpu::Buffer,
    partials: wgpu::Buffer,
    measure: Kernel,
    advance: Kernel,
}

footprint!(Steps: direction, applied, partials, measure, advance);

impl Steps {
    pub fn new(context: &Context, lattice: Lattice) -> Self {
        Self {
            direction: lattice.field::<f32>(context, "pressure direction"),
            applied: lattice.field::<f32>(context, "pressure direction applied"),
            partials: context.storage::<[f32; 8]>("pressure dot products", MAX_WORKGROUPS as usize),
            measure: Kernel::new(context, &MEASURE),
            advance: Kernel::new(context, &ADVANCE),
        }
    }

    pub fn run(
        &mut self,
        frame: &mut Frame<'_>,
        lattice: Lattice,
        stage: Stage,
        [stencils, proposal, residual, pressure]: [&wgpu::Buffer; 4],
    ) {
        // The next step sees a solve's error twice, in its guess and in the velocity. Undamped,
        // that would ring like sound.
        let max_step = if stage == Stage::WarmStart { 0.98 } else { 1.75 };
        let mut params: LevelParams = lattice.vector_params();
        (params.stage, params.max_step) = (stage as u32, max_step);
        let mut buffers: [&dyn Bindable; 7] = [
            stencils,
            proposal,
            residual,
            &self.direction,
            &self.applied,
            &self.partials,
            pressure,
        ];
        if stage == Stage::WarmStart {
            buffers[1] = pressure;
        }
        self.measure.run(frame, &params, &buffers[..6], [params.partials, 1]);
        buffers[1] = proposal;
        self.advance.run(frame, &params, &buffers, [params.partials, 1]);
    }
}
