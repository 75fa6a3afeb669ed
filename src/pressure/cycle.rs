//! One V-cycle from zero: a dispatch for each level on the way down, and one on the way up.

use super::hierarchy::{Hierarchy, Level, by_slots};
use super::{CONSTANTS, Lattice, TILE_BLOCKS};
use crate::gpu::Binding::{Read, ReadWrite};
use crate::gpu::{Kernel, Shader};
use crate::{Context, Frame, wgpu};

/// The cells of a coarse tile that lie inside its halo, each way.
const COARSE_TILE: u32 = 2 * TILE_BLOCKS - 8;
/// The same for a small level, which has at most `SMALL_CELLS`.
const SMALL_TILE: u32 = TILE_BLOCKS - 8;
const SMALL_CELLS: usize = 1 << 15;

fn is_small(level: &Level) -> bool {
    level.number > 1 && level.cells <= SMALL_CELLS
}

pub(super) static FINE_DOWN: Shader = Shader {
    name: "pressure fine down",
    constants: CONSTANTS,
    files: wgsl![
        "pressure/stencil",
        "pressure/level",
        "pressure/rows",
        "pressure/tile",
        "pressure/fine_down"
    ],
    bindings: &[Read, Read, ReadWrite, ReadWrite],
};
pub(super) static FINE_UP: Shader = Shader {
    name: "pressure fine up",
    constants: CONSTANTS,
    files: wgsl![
        "pressure/stencil",
        "pressure/level",
        "pressure/rows",
        "pressure/tile",
        "pressure/fine_up"
    ],
    bindings: &[Read, Read, ReadWrite, Read, Read],
};
pub(super) static DOWN: [Shader; 2] = by_slots!(
    "pressure down",
    ["pressure/site", "pressure/coarse_tile", "pressure/coarse_down"],
    &[Read, Read, Read, ReadWrite, Read, ReadWrite]
);
pub(super) static UP: [Shader; 2] = by_slots!(
    "pressure up",
    ["pressure/site", "pressure/coarse_tile", "pressure/correct", "pressure/coarse_up"],
    &[Read, Read, Read, ReadWrite, Read, Read, Read]
);
pub(super) static SMALL_DOWN: Shader = by_slots!(@ "pressure small down", "four_slots",
    ["pressure/site", "pressure/small_tile", "pressure/small_down"],
    &[Read, Read, Read, ReadWrite, Read, ReadWrite]
);
pub(super) static SMALL_UP: Shader = by_slots!(@ "pressure small up", "four_slots",
    ["pressure/site", "pressure/small_tile", "pressure/correct", "pressure/small_up"],
    &[Read, Read, Read, ReadWrite, Read, Read, Read]
);
pub(super) static BOTTOM: Shader = by_slots!(@ "pressure bottom", "four_slots", ["pressure/site", "pressure/bottom"], &[Read, Read, Read, ReadWrite]);

struct Unknowns {
    sources: wgpu::Buffer,
    smoothed: wgpu::Buffer,
    solved: wgpu::Buffer,
}

footprint!(Unknowns: sources, smoothed, solved);

pub(super) struct Cycle {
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
    pub fn new(context: &Context, grid: Lattice, hierarchy: &Hierarchy) -> Self {
        let levels = &hierarchy.levels;
        let unknowns = |level: &Level| Unknowns {
            sources: level.field(context, "pressure sources"),
            smoothed: level.field(context, "pressure smoothed"),
            solved: level.field(context, "pressure solved"),
        };
        let kernels = |level: &Level| {
            if is_small(level) {
                [&SMALL_DOWN, &SMALL_UP].map(|shader| Kernel::new(context, shader))
            } else {
                [&DOWN, &UP].map(|shaders| level.kernel(context, shaders))
            }
        };
        Self {
            smoothed: grid.field::<f32>(context, "pressure smoothed"),
            fine: [&FINE_DOWN, &FINE_UP].map(|shader| Kernel::new(context, shader)),
            unknowns: levels.iter().map(unknowns).collect(),
            coarse: levels[..levels.len() - 1].iter().map(kernels).collect(),
            bottom: Kernel::new(context, &BOTTOM),
            for_resizing: [&SMALL_DOWN, &SMALL_UP].map(|shader| Kernel::optional(context, shader)),
        }
    }

    /// Fills `proposal` with a pressure that roughly answers `residual`.
    pub fn run(
        &mut self,
        frame: &mut Frame<'_>,
        grid: Lattice,
        hierarchy: &Hierarchy,
        [stencils, residual, proposal]: [&wgpu::Buffer; 3],
    ) {
        let (params, tiles) = grid.tiling(2);
        self.fine[0].run(
            frame,
            &params,
            &[stencils, residual, &self.smoothed, &self.unknowns[0].sources],
            tiles,
        );
        self.visit(frame, grid, &hierarchy.levels, 0);
        self.fine[1].run(
            frame,
            &params,
            &[stencils, residual, proposal, &self.smoothed, &self.unknowns[0].solved],
            tiles,
        );
    }

    fn visit(&mut self, frame: &mut Frame<'_>, grid: Lattice, levels: &[Level], at: usize) {
        let Level { number, couplings, diagonals, parents, .. } = &levels[at];
        let lattice = grid.coarsened(*number);
        let (params, tiles) = (
            lattice.params(),
            lattice.tiles(if is_small(&levels[at]) { SMALL_TILE } else { COARSE_TILE }),
        );
        let own = &self.unknowns[at];
        let Some(next) = self.unknowns.get(at + 1) else {
            return self.bottom.run(
                frame,
                &params,
                &[couplings, diagonals, &own.sources, &own.solved],
                [1, 1],
            );
        };
        self.coarse[at][0].run(
            frame,
            &params,
            &[couplings, diagonals, &own.sources, &own.smoothed, parents, &next.sources],
            tiles,
        );
        self.visit(frame, grid, levels, at + 1);
        let (own, next) = (&self.unknowns[at], &self.unknowns[at + 1]);
        self.coarse[at][1].run(
            frame,
            &params,
            &[
                couplings,
                diagonals,
                &own.sources,
                &own.solved,
                parents,
                &own.smoothed,
                &next.solved,
            ],
            tiles,
        );
    }
}
