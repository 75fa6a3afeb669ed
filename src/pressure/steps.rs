//! The steps of conjugate gradients; `shaders/pressure/steps.wesl` has the algebra.

use crate::gpu::{Bindings, Features, Kernel};
use crate::shaders::pressure as wesl;
use crate::shaders::pressure::steps::WARM_START;
use crate::{Context, Frame, wgpu};

/// The most of the last solution that a solve starts from. The next step sees a solve's error
/// twice, in its guess and in the velocity. Undamped, that would ring like sound.
const MAX_WARM_START: f32 = 0.98;
/// The longest step along a direction, where 1 is what the cycle proposed. Past 2 an error would
/// grow.
const MAX_STEP: f32 = 1.75;

/// The most workgroups that share a field, each of which leaves one partial sum.
pub(super) const MAX_PARTIAL_SUMS: u32 = 512;

/// A layout of cells that the steps can go through, four at a time.
pub(super) trait Quads {
    type Params: bytemuck::Pod;

    /// A step's parameters, and its count of workgroups.
    fn step_params(&self, stage: u32, max_step: f32) -> (Self::Params, u32);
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
    pub fn new(context: &Context, cells: usize, features: Features) -> Self {
        Self {
            direction: context.storage::<f32>("pressure direction", cells),
            applied: context.storage::<f32>("pressure direction applied", cells),
            partials: context
                .storage::<[f32; 8]>("pressure dot products", MAX_PARTIAL_SUMS as usize),
            measure: Kernel::new(context, wesl::MEASURE.variant(features)),
            advance: Kernel::new(context, wesl::ADVANCE.variant(features)),
        }
    }

    /// Two fields that are free between solves.
    pub fn spare_fields(&self) -> [&wgpu::Buffer; 2] {
        [&self.direction, &self.applied]
    }

    /// Takes one step. `stage` is `WARM_START`, `FIRST` or `CONJUGATE`.
    pub fn run(
        &mut self,
        frame: &mut Frame<'_>,
        layout: &impl Quads,
        stage: u32,
        [stencils, proposal, residual, pressure]: [&wgpu::Buffer; 4],
    ) {
        let (direction_from, max_step) =
            if stage == WARM_START { (pressure, MAX_WARM_START) } else { (proposal, MAX_STEP) };
        let (params, groups) = layout.step_params(stage, max_step);
        let shared = Bindings::new()
            .with("stencils", stencils)
            .with("residual", residual)
            .with("direction", &self.direction)
            .with("applied", &self.applied)
            .with("partials", &self.partials);
        let bindings = shared.clone().with("proposal", direction_from);
        self.measure.run(frame, &params, &bindings, [groups]);
        // It writes the pressure, which it therefore cannot also bind as the proposal.
        let bindings = shared.with("proposal", proposal).with("pressure", pressure);
        self.advance.run(frame, &params, &bindings, [groups]);
    }
}
