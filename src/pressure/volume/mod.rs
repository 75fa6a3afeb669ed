//! The solver for a box of cells with walls, open air and sealed pockets.
//!
//! Its multigrid is cell-centred, with two red-black sweeps on each level on the way down and two
//! on the way up, as in McAdams, Sifakis and Teran, "A parallel multigrid Poisson solver for fluids
//! simulation on large grids" (2010). It departs from that paper at thin walls: see
//! `shaders/pressure/volume/parents.wesl`.

mod cells;
mod cycle;
mod pockets;

pub(crate) use cells::BoxLayout;
use cycle::Cycle;
use pockets::Pockets;

use super::steps::Steps;
use crate::gpu::Once;
use crate::shaders::IN_3D;
use crate::shaders::pressure::steps::{CONJUGATE, FIRST, WARM_START};
use crate::{Context, Frame, wgpu};

/// Finds the pressure that drives each cell's source out through its faces.
pub(crate) struct VolumePressure {
    /// A word for each cell; see `shaders/pressure/volume/stencil.wesl`. Call
    /// [`Self::stencils_changed`].
    pub stencils: wgpu::Buffer,
    /// The caller fills it with the sources, which must be zero where the stencil is.
    pub residual: wgpu::Buffer,
    /// Free between solves, as long as it is left with finite floats.
    pub proposal: wgpu::Buffer,
    /// Also the next solve's first guess. It must be zero where the stencil is.
    pub solution: wgpu::Buffer,
    layout: BoxLayout,
    built: Once,
    cycle: Cycle,
    steps: Steps,
    pockets: Pockets,
}

footprint!(VolumePressure: stencils, residual, proposal, solution, cycle, steps, pockets);

impl VolumePressure {
    pub fn new(context: &Context, layout: BoxLayout) -> Self {
        Self {
            stencils: layout.field(context, "pressure stencils"),
            residual: layout.field(context, "pressure residual"),
            proposal: layout.field(context, "pressure proposal"),
            solution: layout.field(context, "pressure"),
            layout,
            built: Once::default(),
            cycle: Cycle::new(context, layout),
            steps: Steps::new(context, layout.padded_len(), IN_3D),
            pockets: Pockets::new(context),
        }
    }

    pub fn stencils_changed(&mut self) {
        self.built = Once::default();
    }

    /// Makes the sources of each sealed pocket add up to zero, without which it has no solution.
    pub fn balance_pockets(&mut self, frame: &mut Frame<'_>) {
        let [direction, applied] = self.steps.spare_fields();
        let spare = [&self.proposal, self.cycle.spare_field(), direction, applied];
        self.pockets.balance(frame, self.layout, [&self.stencils, &self.residual], spare);
    }

    pub fn solve(&mut self, frame: &mut Frame<'_>, iterations: u32) {
        let Self { ref stencils, ref residual, ref proposal, ref solution, layout, .. } = *self;
        if self.built.claim_until_done(frame) {
            self.cycle.build(frame, stencils);
        }
        let fields = [stencils, proposal, residual, solution];
        self.steps.run(frame, &layout, WARM_START, fields);
        for iteration in 0..iterations {
            self.cycle.run(frame, [stencils, residual, proposal]);
            self.steps.run(frame, &layout, if iteration == 0 { FIRST } else { CONJUGATE }, fields);
        }
    }

    /// After a solve, roughly solves the same equations for other sources, with one iteration. The
    /// solution must start at zero.
    pub fn estimate(&mut self, frame: &mut Frame<'_>, [sources, solution]: [&wgpu::Buffer; 2]) {
        let Self { ref stencils, ref proposal, layout, .. } = *self;
        self.cycle.run(frame, [stencils, sources, proposal]);
        self.steps.run(frame, &layout, FIRST, [stencils, proposal, sources, solution]);
    }
}
