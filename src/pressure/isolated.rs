//! The solvers without the rest of their effects, for their tests and their benchmarks.

use super::{BoxLayout, CellLayout, Pressure, Solver, VolumePressure};
use crate::{Context, Frame, Readback, Result, wgpu};

/// A pressure problem on fields whose rows and columns are padded as [`Self::padded`] says.
pub struct IsolatedSolver(Pressure);

impl IsolatedSolver {
    /// The size of the fields of a grid.
    pub fn padded(size: [u32; 2]) -> [u32; 2] {
        CellLayout::bounded(size).padded()
    }

    /// A stencil has 1, 2, 4 and 8 for fluid to the west, east, south and north, and 16 for each
    /// face on an open edge.
    pub fn new(
        context: &Context,
        size: [u32; 2],
        periodic: [bool; 2],
        stencils: &[u8],
        inflow: &[f32],
    ) -> Self {
        let mut pressure =
            Pressure::new(context, CellLayout { size, periodic }, super::features_for(periodic));
        pressure.stencils = context.storage_with("stencils", stencils);
        pressure.inflow = context.storage_with("inflow", inflow);
        Self(pressure)
    }

    /// Goes on from the pressure so far, which starts at zero.
    pub fn sweep(&mut self, frame: &mut Frame<'_>, count: u32) {
        let Pressure { sweeps, layout, stencils, inflow, solution, proposal, .. } = &mut self.0;
        sweeps.run(frame, *layout, count, [stencils, inflow, solution, proposal]);
    }

    /// Makes the next solve build the multigrid again, as when a wall has moved.
    pub fn forget_multigrid(&mut self) {
        self.0.stencils_changed(self.0.layout.periodic);
    }

    /// Solves from zero pressure. The first solve also builds the multigrid.
    pub fn solve(&mut self, frame: &mut Frame<'_>, iterations: u32) {
        frame.clear(&self.0.solution);
        frame.copy(&self.0.inflow, &self.0.residual);
        self.0.solve(frame, Solver::Multigrid(iterations));
    }

    /// The pressure so far.
    pub fn read_pressure(&self, frame: &mut Frame<'_>) -> Result<Readback<Vec<f32>>> {
        frame.read_items(&self.0.solution, self.0.layout.padded_len())
    }
}

opaque_debug!(IsolatedSolver);

/// A pressure problem in a box, on fields whose rows are padded to a multiple of four cells.
pub struct IsolatedVolumeSolver {
    pressure: VolumePressure,
    sources: wgpu::Buffer,
    context: Context,
}

footprint!(pub IsolatedVolumeSolver: pressure);

impl IsolatedVolumeSolver {
    /// A stencil has 15 in four bits for each open side, from -X to +Z, and in its top byte 16 for
    /// each face to the air.
    pub fn new(context: &Context, size: [u32; 3], stencils: &[u32], sources: &[f32]) -> Self {
        let mut pressure = VolumePressure::new(context, BoxLayout(size.into()));
        pressure.stencils = context.storage_with("stencils", stencils);
        let sources = context.storage_with("sources", sources);
        Self { pressure, sources, context: context.clone() }
    }

    /// Makes the next solve build the multigrid again, as when a wall has moved.
    pub fn forget_multigrid(&mut self) {
        self.pressure.stencils_changed();
    }

    /// Solves from zero pressure. The first solve also builds the multigrid.
    pub fn solve(&mut self, frame: &mut Frame<'_>, iterations: u32, balances_pockets: bool) {
        frame.clear(&self.pressure.solution);
        frame.copy(&self.sources, &self.pressure.residual);
        if balances_pockets {
            self.pressure.balance_pockets(frame);
        }
        self.pressure.solve(frame, iterations);
    }

    /// The pressure so far.
    pub fn read_pressure(&self, frame: &mut Frame<'_>) -> Result<Readback<Vec<f32>>> {
        frame.read_joined(&[&self.pressure.solution])
    }
}

opaque_debug!(IsolatedVolumeSolver);
