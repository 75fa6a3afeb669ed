//! Making the flow incompressible: solve for pressure, then take its gradient away.

use super::grid::{Extent, Grid, grid_shader};
use super::{Edge, FluidSettings};
use crate::gpu::{Kernel, Shader};
use crate::pressure::Pressure;
use crate::{Context, Frame, wgpu};

/// A burst's swell is let out at this time constant, and is spent after `SWELL_LIFETIMES` of them.
const SWELL_SECONDS: f32 = 0.1;
const SWELL_LIFETIMES: f32 = 16.0;

pub(super) static POCKET_TILES: Shader = grid_shader!(
    "pocket tiles",
    ["fluid/read_links", "fluid/pocket", "fluid/union_find", "fluid/pocket_tiles"],
    [Read, Read, Read, ReadWrite, ReadWrite]
);
pub(super) static POCKET_JOIN: Shader = grid_shader!(
    "pocket join",
    [
        "fluid/read_links",
        "fluid/pocket",
        "fluid/union_find",
        "fluid/pocket_labels",
        "fluid/pocket_join"
    ],
    [Read, ReadWrite]
);
pub(super) static POCKET_SUM: Shader = grid_shader!(
    "pocket sum",
    ["fluid/pocket", "fluid/union_find", "fluid/pocket_labels", "fluid/pocket_sum"],
    [Read, ReadWrite, ReadWrite]
);
pub(super) static DIVERGENCE: Shader = grid_shader!(
    "divergence",
    ["fluid/pocket", "fluid/divergence"],
    [Read, Read, Read, Read, ReadWrite, ReadWrite, ReadWrite]
);
pub(super) static SUBTRACT: Shader =
    grid_shader!("subtract", ["fluid/read_links", "fluid/subtract"], [Read, Read, Read, ReadWrite]);

twin! {
    pub(super) struct SwellParams {
        swell_share: f32,
        balances_pockets: u32,
    }
}

pub(super) struct Projection {
    pub solver: Pressure,
    /// For how much longer swell may be pending.
    swell_seconds: f32,
    labels: wgpu::Buffer,
    tallies: wgpu::Buffer,
    pockets: [Kernel; 3],
    divergence: Kernel,
    subtract: Kernel,
}

footprint!(Projection: solver, labels, tallies, pockets, divergence, subtract);

impl Projection {
    pub fn new(context: &Context, extent: Extent) -> Self {
        let lattice = extent.lattice();
        Self {
            solver: Pressure::new(context, lattice),
            swell_seconds: 0.0,
            labels: lattice.field::<u32>(context, "fluid pocket labels"),
            tallies: lattice.field::<[u32; 2]>(context, "fluid pocket tallies"),
            pockets: [&POCKET_TILES, &POCKET_JOIN, &POCKET_SUM]
                .map(|shader| Kernel::optional(context, shader)),
            divergence: Kernel::new(context, &DIVERGENCE),
            subtract: Kernel::new(context, &SUBTRACT),
        }
    }

    pub fn expect_swell(&mut self) {
        self.swell_seconds = SWELL_LIFETIMES * SWELL_SECONDS;
    }

    pub fn expects_swell(&self) -> bool {
        self.swell_seconds > 0.0
    }

    /// From the spare faces back into the state's.
    pub fn run(
        &mut self,
        frame: &mut Frame<'_>,
        settings: &FluidSettings,
        Grid { uniform, state, spare }: &Grid,
        walls_move: bool,
    ) {
        let has_inflow = settings.edges.iter().any(|edge| matches!(edge, Edge::Inflow(_)));
        let params = SwellParams {
            swell_share: if self.expects_swell() {
                -(-settings.time_step / SWELL_SECONDS).exp_m1()
            } else {
                0.0
            },
            balances_pockets: (walls_move || has_inflow || self.expects_swell()).into(),
        };
        self.swell_seconds = (self.swell_seconds - settings.time_step).max(0.0);
        let (labels, tallies, solver, cells) =
            (&self.labels, &self.tallies, &mut self.solver, state.extent.cells());
        if params.balances_pockets != 0 {
            let [tiles, join, sum] = &mut self.pockets;
            tiles.run(
                frame,
                &params,
                &[uniform, &state.links, &spare.faces, &state.swell, labels, tallies],
                cells,
            );
            join.run(frame, &params, &[uniform, &state.links, labels], cells);
            sum.run(frame, &params, &[uniform, &state.links, labels, tallies], cells);
        }
        self.divergence.run(
            frame,
            &params,
            &[
                uniform,
                &spare.faces,
                &solver.stencils,
                labels,
                tallies,
                &state.swell,
                &solver.inflow,
                &solver.residual,
            ],
            cells,
        );
        solver.solve(frame, settings.solver);
        self.subtract.run(
            frame,
            &(),
            &[uniform, &state.links, &spare.faces, &state.pressure, &state.faces],
            state.extent.sites(),
        );
    }
}
