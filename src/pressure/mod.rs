//! The pressure solver: conjugate gradients, each of whose steps follows one cycle of a multigrid.
//!
//! The iteration count is fixed and all scalars stay on the GPU, so nothing is read back.

pub(crate) mod isolated;
mod planar;
mod steps;
mod volume;

pub(crate) use planar::CellLayout;
use planar::{Cycle, Hierarchy, Sweeps};
use steps::{MAX_PARTIAL_SUMS, Steps};
pub(crate) use volume::{BoxLayout, VolumePressure};

use crate::gpu::{Bindings, Features, Kernel, Once};
use crate::shaders::MAY_WRAP;
use crate::shaders::pressure::LEFTOVER;
use crate::shaders::pressure::steps::{CONJUGATE, FIRST, WARM_START};
use crate::support::check;
use crate::{Context, Frame, Readback, Result, wgpu};

/// How a [`Fluid`](crate::Fluid) is made incompressible in each step. Both kinds start from the
/// last step's pressure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
#[non_exhaustive]
pub enum Solver {
    /// This many multigrid iterations, up to 64. Each leaves about a fifth of the error, at any
    /// resolution.
    Multigrid(u32),
    /// This many plain sweeps, up to 4,096. They take few dispatches, but remove wide compression
    /// slowly, so the fluid is springy.
    Sweeps(u32),
}

impl Solver {
    pub(crate) fn check(self) -> Result<()> {
        match self {
            Self::Multigrid(iterations) => {
                check::number("the solver's iterations", iterations, 1..=64)
            }
            Self::Sweeps(sweeps) => check::number("the solver's sweeps", sweeps, 1..=4096),
        }
    }
}

/// The features that the kernels need on a grid with these periodic axes.
pub(crate) fn features_for(periodic: [bool; 2]) -> Features {
    MAY_WRAP.when(periodic.contains(&true))
}

/// Finds the pressure whose differences to its open neighbours sum to each cell's inflow.
pub(crate) struct Pressure {
    /// A byte for each cell; see `shaders/pressure/planar/stencil.wesl`. Call
    /// [`Self::stencils_changed`].
    pub stencils: wgpu::Buffer,
    /// The caller fills both with the inflow, which must be zero where the stencil is.
    pub inflow: wgpu::Buffer,
    pub residual: wgpu::Buffer,
    /// Free between solves.
    pub proposal: wgpu::Buffer,
    /// Also the next solve's first guess. It must be zero where the stencil is.
    pub solution: wgpu::Buffer,
    layout: CellLayout,
    built: Once,
    hierarchy: Hierarchy,
    cycle: Cycle,
    steps: Steps,
    sweeps: Sweeps,
    leftover: (Kernel, wgpu::Buffer),
}

footprint!(
    Pressure: stencils, inflow, residual, proposal, solution, hierarchy, cycle, steps, sweeps,
    leftover
);

impl Pressure {
    pub fn new(context: &Context, layout: CellLayout, features: Features) -> Self {
        let hierarchy = Hierarchy::new(context, layout, features);
        Self {
            stencils: layout.field::<u8>(context, "pressure stencils"),
            inflow: layout.field::<f32>(context, "inflow"),
            residual: layout.field::<f32>(context, "pressure residual"),
            proposal: layout.field::<f32>(context, "pressure proposal"),
            solution: layout.field::<f32>(context, "pressure"),
            layout,
            built: Once::default(),
            cycle: Cycle::new(context, layout, &hierarchy, features),
            hierarchy,
            steps: Steps::new(context, layout.padded_len(), features),
            sweeps: Sweeps::new(context, features),
            leftover: (
                Kernel::optional(context, LEFTOVER.variant(features)),
                context.storage::<[f32; 4]>("pressure leftover", MAX_PARTIAL_SUMS as usize),
            ),
        }
    }

    pub fn stencils_changed(&mut self, periodic: [bool; 2]) {
        self.layout.periodic = periodic;
        self.built = Once::default();
    }

    pub fn solve(&mut self, frame: &mut Frame<'_>, solver: Solver) {
        let Self { ref stencils, ref residual, ref proposal, ref solution, layout, .. } = *self;
        let mut step = |frame: &mut Frame<'_>, stage| {
            self.steps.run(frame, &layout, stage, [stencils, proposal, residual, solution])
        };
        step(frame, WARM_START);
        match solver {
            Solver::Sweeps(count) => {
                self.sweeps.run(frame, layout, count, [stencils, &self.inflow, solution, proposal])
            }
            Solver::Multigrid(iterations) => {
                if self.built.claim_until_done(frame) {
                    self.hierarchy.build(frame, layout, stencils);
                }
                for iteration in 0..iterations {
                    self.cycle.run(frame, layout, &self.hierarchy, [stencils, residual, proposal]);
                    step(frame, if iteration == 0 { FIRST } else { CONJUGATE });
                }
            }
        }
    }

    /// The root mean square of the last inflow, and of what the solution leaves of it.
    pub fn read_leftover(&mut self, frame: &mut Frame<'_>) -> Result<Readback<[f32; 2]>> {
        let (kernel, sums) = &mut self.leftover;
        let params = self.layout.vector_params();
        let bindings = Bindings::new()
            .with("stencils", &self.stencils)
            .with("inflow", &self.inflow)
            .with("pressure", &self.solution)
            .with("sums_out", sums);
        kernel.run(frame, &params, &bindings, [params.partials]);
        Ok(frame.read_items::<glam::Vec4>(sums, params.partials as usize)?.map(|sums| {
            let sum: glam::DVec4 = sums.iter().map(|sum| sum.as_dvec4()).sum();
            [sum.x, sum.y].map(|squares| (squares / sum.z.max(1.0)).sqrt() as f32)
        }))
    }
}
