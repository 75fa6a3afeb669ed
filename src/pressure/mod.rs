//! The fluid's pressure solver: a multigrid that sees thin walls, inside conjugate gradients.
//!
//! Ordinary multigrid joins the two sides of a one-cell wall on its coarse levels, and all but
//! stalls. Here a coarse cell has a slot for each connected piece of fluid in it. Every level is
//! smoothed by red-black Gauss-Seidel in tiles. The iteration count is fixed and all scalars stay on
//! the GPU, so nothing is read back.

mod cycle;
mod hierarchy;
pub(crate) mod isolated;
mod lattice;
mod steps;
mod sweeps;

use cycle::Cycle;
use hierarchy::Hierarchy;
pub(crate) use lattice::Lattice;
use steps::{Stage, Steps};
use sweeps::Sweeps;

use crate::gpu::Binding::{Read, ReadWrite};
use crate::gpu::{Constant, Kernel, Once, Shader};
use crate::{Context, Frame, Readback, Result, check, wgpu};

/// The side of a workgroup, in threads.
const TILE_BLOCKS: u32 = 16;
/// The last level is no larger than this, each way.
const BOTTOM_SIDE: u32 = 8;
/// Whether any edge can be periodic.
pub(crate) const MAY_WRAP: Constant = Constant::Optional("MAY_WRAP");
const CONSTANTS: &[Constant] = &[
    MAY_WRAP,
    Constant::U32("TILE_BLOCKS", TILE_BLOCKS),
    Constant::U32("BOTTOM_SIDE", BOTTOM_SIDE),
];

static LEFTOVER: Shader = Shader {
    name: "pressure leftover",
    constants: CONSTANTS,
    files: wgsl![
        "common/sum",
        "pressure/stencil",
        "pressure/level",
        "pressure/rows",
        "pressure/operator",
        "pressure/leftover"
    ],
    bindings: &[Read, Read, Read, ReadWrite],
};

/// How a [`Fluid`](crate::Fluid) is made incompressible in each step. Both kinds start from the
/// last step's pressure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

/// For building the kernels of a grid with these periodic axes.
pub(crate) fn context_for(context: &Context, periodic: [bool; 2]) -> Context {
    if periodic == [false; 2] { context.lean() } else { context.clone() }
}

/// Finds the pressure whose differences to its open neighbours sum to each cell's inflow.
pub(crate) struct Pressure {
    /// A byte for each cell; see `shaders/pressure/stencil.wgsl`. Call [`Self::stencils_changed`].
    pub stencils: wgpu::Buffer,
    /// The caller fills both with the inflow, which must be zero where the stencil is.
    pub inflow: wgpu::Buffer,
    pub residual: wgpu::Buffer,
    /// Free between solves.
    pub proposal: wgpu::Buffer,
    /// Also the next solve's first guess. It must be zero where the stencil is.
    pub solution: wgpu::Buffer,
    lattice: Lattice,
    built: Once,
    hierarchy: Hierarchy,
    cycle: Cycle,
    steps: Steps,
    sweeps: Sweeps,
    leftover: (Kernel, wgpu::Buffer),
}

footprint!(Pressure: stencils, inflow, residual, proposal, solution, hierarchy, cycle, steps, sweeps, leftover);

impl Pressure {
    pub fn new(context: &Context, lattice: Lattice) -> Self {
        let hierarchy = Hierarchy::new(context, lattice);
        Self {
            stencils: lattice.field::<u8>(context, "pressure stencils"),
            inflow: lattice.field::<f32>(context, "inflow"),
            residual: lattice.field::<f32>(context, "pressure residual"),
            proposal: lattice.field::<f32>(context, "pressure proposal"),
            solution: lattice.field::<f32>(context, "pressure"),
            lattice,
            built: Once::default(),
            cycle: Cycle::new(context, lattice, &hierarchy),
            hierarchy,
            steps: Steps::new(context, lattice),
            sweeps: Sweeps::new(context),
            leftover: (
                Kernel::optional(context, &LEFTOVER),
                context.storage::<[f32; 4]>("pressure leftover", steps::MAX_WORKGROUPS as usize),
            ),
        }
    }

    pub fn stencils_changed(&mut self, periodic: [bool; 2]) {
        self.lattice.periodic = periodic;
        self.built = Once::default();
    }

    pub fn solve(&mut self, frame: &mut Frame<'_>, solver: Solver) {
        let Self { ref stencils, ref residual, ref proposal, ref solution, lattice, .. } = *self;
        let mut step = |frame: &mut Frame<'_>, stage| {
            self.steps.run(frame, lattice, stage, [stencils, proposal, residual, solution])
        };
        step(frame, Stage::WarmStart);
        match solver {
            Solver::Sweeps(count) => {
                self.sweeps.run(frame, lattice, count, [stencils, &self.inflow, solution, proposal])
            }
            Solver::Multigrid(iterations) => {
                if self.built.claim_until_done(frame) {
                    self.hierarchy.build(frame, lattice, stencils);
                }
                for iteration in 0..iterations {
                    self.cycle.run(frame, lattice, &self.hierarchy, [stencils, residual, proposal]);
                    step(frame, if iteration == 0 { Stage::First } else { Stage::Conjugate });
                }
            }
        }
    }

    /// The root mean square of the last inflow, and of what the solution leaves of it.
    pub fn read_leftover(&mut self, frame: &mut Frame<'_>) -> Result<Readback<[f32; 2]>> {
        let (kernel, sums) = &mut self.leftover;
        let params = self.lattice.vector_params();
        kernel.run(
            frame,
            &params,
            &[&self.stencils, &self.inflow, &self.solution, sums],
            [params.partials, 1],
        );
        Ok(frame.read_items::<glam::Vec4>(sums, params.partials as usize)?.map(|sums| {
            let sum: glam::DVec4 = sums.iter().map(|sum| sum.as_dvec4()).sum();
            [sum.x, sum.y].map(|squares| (squares / sum.z.max(1.0)).sqrt() as f32)
        }))
    }
}

#[cfg(test)]
pub(crate) static SHADERS: &[&Shader] = &[
    &LEFTOVER,
    &sweeps::SWEEP,
    &steps::MEASURE,
    &steps::ADVANCE,
    &hierarchy::FIRST_LEVEL,
    &hierarchy::COARSEN[0],
    &hierarchy::COARSEN[1],
    &cycle::FINE_DOWN,
    &cycle::FINE_UP,
    &cycle::DOWN[0],
    &cycle::DOWN[1],
    &cycle::UP[0],
    &cycle::UP[1],
    &cycle::SMALL_DOWN,
    &cycle::SMALL_UP,
    &cycle::BOTTOM,
];
#[cfg(test)]
pub(crate) const TWINS: &[crate::shader_tests::Twin] = &[lattice::LevelParams::TWIN];
