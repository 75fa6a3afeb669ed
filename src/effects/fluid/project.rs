//! Making the flow incompressible: solve for pressure, then take its gradient away.

use super::grid::{Extent, GridBuffers};
use super::{Edge, FluidSettings};
use crate::gpu::{Features, Kernel};
use crate::pressure::Pressure;
use crate::shaders::effects::fluid as wesl;
use crate::{Context, Frame, wgpu};

/// A burst's swell is let out at this time constant, and is spent after `SWELL_LIFETIMES` of them.
const SWELL_SECONDS: f32 = 0.1;
const SWELL_LIFETIMES: f32 = 16.0;

twin! {
    pub(super) struct SwellParams {
        swell_share: f32,
        balances_pockets: u32,
    }
}

twin! {
    pub(super) struct SettleParams {
        share: f32,
    }
}

pub(super) struct Projection {
    pub solver: Pressure,
    /// For how much longer swell may be pending.
    swell_seconds: f32,
    labels: wgpu::Buffer,
    tallies: wgpu::Buffer,
    settle: Kernel,
    pockets: [Kernel; 3],
    divergence: Kernel,
    subtract: Kernel,
}

footprint!(Projection: solver, labels, tallies, settle, pockets, divergence, subtract);

impl Projection {
    pub fn new(context: &Context, extent: Extent, features: Features) -> Self {
        let layout = extent.cell_layout();
        Self {
            solver: Pressure::new(context, layout, features),
            swell_seconds: 0.0,
            labels: layout.field::<u32>(context, "fluid pocket labels"),
            tallies: layout.field::<[u32; 2]>(context, "fluid pocket tallies"),
            settle: Kernel::optional(context, wesl::SETTLE.variant(features)),
            pockets: [&wesl::POCKET_TILES, &wesl::POCKET_JOIN, &wesl::POCKET_SUM]
                .map(|shader| Kernel::optional(context, shader.variant(features))),
            divergence: Kernel::new(context, wesl::DIVERGENCE.variant(features)),
            subtract: Kernel::new(context, wesl::SUBTRACT.variant(features)),
        }
    }

    pub fn expect_swell(&mut self) {
        self.swell_seconds = SWELL_LIFETIMES * SWELL_SECONDS;
    }

    pub fn expects_swell(&self) -> bool {
        self.swell_seconds > 0.0
    }

    fn settle(&mut self, frame: &mut Frame<'_>, settings: &FluidSettings, grid: &GridBuffers) {
        // Swell comes late, so a faster rate would overshoot.
        let rate = settings.settling.min(0.5 / SWELL_SECONDS);
        let params = SettleParams { share: -(-rate * settings.time_step).exp_m1() };
        let state = &grid.state;
        let bindings = grid.bindings().with("dye", &state.dye).with("swell", &state.swell);
        self.settle.run(frame, &params, &bindings, state.extent.cells());
        self.expect_swell();
    }

    /// Makes the spare faces' flow incompressible, and writes that to the state's.
    pub fn run(
        &mut self,
        frame: &mut Frame<'_>,
        settings: &FluidSettings,
        grid @ GridBuffers { state, spare, .. }: &GridBuffers,
        walls_move: bool,
    ) {
        if settings.settling > 0.0 && settings.ambient_density > 0.0 {
            self.settle(frame, settings, grid);
        }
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
        let (solver, cells) = (&mut self.solver, state.extent.cells());
        let shared = grid
            .bindings()
            .with("faces", &spare.faces)
            .with("swell", &state.swell)
            .with("labels", &self.labels)
            .with("tallies", &self.tallies);
        if params.balances_pockets != 0 {
            let bindings =
                shared.clone().with("labels_out", &self.labels).with("tallies_out", &self.tallies);
            self.pockets.iter_mut().for_each(|kernel| kernel.run(frame, &params, &bindings, cells));
        }
        let bindings = shared
            .clone()
            .with("stencils", &solver.stencils)
            .with("inflow_out", &solver.inflow)
            .with("residual_out", &solver.residual);
        self.divergence.run(frame, &params, &bindings, cells);
        solver.solve(frame, settings.solver);
        let bindings = shared.with("pressure", &state.pressure).with("faces_out", &state.faces);
        self.subtract.run(frame, &(), &bindings, state.extent.sites());
    }
}
