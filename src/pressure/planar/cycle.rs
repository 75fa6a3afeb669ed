//! One V-cycle from zero: a dispatch for each level on the way down, and one on the way up.

use super::CellLayout;
use super::hierarchy::{Hierarchy, Level};
use crate::gpu::{Bindings, Features, Kernel};
use crate::shaders::pressure::planar as wesl;
use crate::shaders::pressure::planar::level::TILE_BLOCKS;
use crate::{Context, Frame, wgpu};

/// The cells along each side of a tile that two sweeps spoil.
const HALO: u32 = 4;
/// The cells of a coarse tile that lie inside its halo, each way.
const COARSE_TILE: u32 = 2 * TILE_BLOCKS - 2 * HALO;
/// The same for a small level, which has at most `SMALL_CELLS`.
const SMALL_TILE: u32 = TILE_BLOCKS - 2 * HALO;
const SMALL_CELLS: usize = 1 << 16;

fn is_small(level: &Level) -> bool {
    level.number > 1 && level.cells <= SMALL_CELLS
}

struct Unknowns {
    sources: wgpu::Buffer,
    smoothed: wgpu::Buffer,
    solved: wgpu::Buffer,
}

footprint!(Unknowns: sources, smoothed, solved);

impl Unknowns {
    /// Adds the bindings of the finer level's way down: it is smoothed, and its residual becomes
    /// these sources.
    fn handed_down<'a>(&'a self, finer: Bindings<'a>, smoothed: &'a wgpu::Buffer) -> Bindings<'a> {
        finer.with("pressure_out", smoothed).with("coarse_sources_out", &self.sources)
    }

    /// Adds those of its way up: this solution corrects what was smoothed.
    fn correcting<'a>(
        &'a self,
        finer: Bindings<'a>,
        smoothed: &'a wgpu::Buffer,
        solved: &'a wgpu::Buffer,
    ) -> Bindings<'a> {
        finer
            .with("pressure", smoothed)
            .with("coarse_pressure", &self.solved)
            .with("pressure_out", solved)
    }
}

pub(crate) struct Cycle {
    smoothed: wgpu::Buffer,
    fine: [Kernel; 2],
    unknowns: Vec<Unknowns>,
    /// Down and up, for all levels but the last.
    coarse: Vec<[Kernel; 2]>,
    bottom: Kernel,
    /// A tiny grid has no small level, but may be resized to one that has.
    for_resizing: [Kernel; 2],
}

footprint!(Cycle: smoothed, fine, unknowns, coarse, bottom, for_resizing);

impl Cycle {
    pub fn new(
        context: &Context,
        grid: CellLayout,
        hierarchy: &Hierarchy,
        features: Features,
    ) -> Self {
        let levels = &hierarchy.levels;
        let unknowns = |level: &Level| Unknowns {
            sources: level.field(context, "pressure sources"),
            smoothed: level.field(context, "pressure smoothed"),
            solved: level.field(context, "pressure solved"),
        };
        let small = [&wesl::SMALL_DOWN, &wesl::SMALL_UP];
        let kernels = |level: &Level| {
            let shaders =
                if is_small(level) { small } else { [&wesl::COARSE_DOWN, &wesl::COARSE_UP] };
            shaders.map(|shader| level.kernel(context, shader, features))
        };
        Self {
            smoothed: grid.field::<f32>(context, "pressure smoothed"),
            fine: [&wesl::FINE_DOWN, &wesl::FINE_UP]
                .map(|shader| Kernel::new(context, shader.variant(features))),
            unknowns: levels.iter().map(unknowns).collect(),
            coarse: levels[..levels.len() - 1].iter().map(kernels).collect(),
            bottom: Kernel::new(context, wesl::BOTTOM.variant(features)),
            for_resizing: small.map(|shader| Kernel::optional(context, shader.variant(features))),
        }
    }

    /// Fills `proposal` with a pressure that roughly answers `residual`.
    pub fn run(
        &mut self,
        frame: &mut Frame<'_>,
        grid: CellLayout,
        hierarchy: &Hierarchy,
        [stencils, residual, proposal]: [&wgpu::Buffer; 3],
    ) {
        let (params, tiles) = grid.tiling(2);
        let equations = Bindings::new().with("stencils", stencils).with("sources", residual);
        let down = self.unknowns[0].handed_down(equations.clone(), &self.smoothed);
        self.fine[0].run(frame, &params, &down, tiles);
        self.visit(frame, grid, &hierarchy.levels, 0);
        let up = self.unknowns[0].correcting(equations, &self.smoothed, proposal);
        self.fine[1].run(frame, &params, &up, tiles);
    }

    /// Solves one coarse level, roughly, by way of those beyond it.
    fn visit(&mut self, frame: &mut Frame<'_>, grid: CellLayout, levels: &[Level], at: usize) {
        let (level, layout) = (&levels[at], grid.coarsened(levels[at].number));
        let params = layout.params();
        let tiles = layout.tiles(if is_small(level) { SMALL_TILE } else { COARSE_TILE });
        let own = &self.unknowns[at];
        let equations = level.bindings().with("sources", &own.sources);
        let Some(next) = self.unknowns.get(at + 1) else {
            return self.bottom.run(
                frame,
                &params,
                &equations.with("pressure_out", &own.solved),
                [1],
            );
        };
        self.coarse[at][0].run(frame, &params, &next.handed_down(equations, &own.smoothed), tiles);
        self.visit(frame, grid, levels, at + 1);
        let (own, next) = (&self.unknowns[at], &self.unknowns[at + 1]);
        let equations = level.bindings().with("sources", &own.sources);
        let up = next.correcting(equations, &own.smoothed, &own.solved);
        self.coarse[at][1].run(frame, &params, &up, tiles);
    }
}
