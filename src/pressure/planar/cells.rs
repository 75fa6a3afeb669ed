//! A grid's layout in memory.

use crate::pressure::steps::{MAX_PARTIAL_SUMS, Quads};
use crate::shaders::gpu::workgroups::WORKGROUP;
use crate::shaders::pressure::planar::level::TILE_BLOCKS;
use crate::{Context, wgpu};

/// The side of the blocks that the sweeps keep in registers.
const BLOCK: u32 = 4;

/// Its fields are padded by at least one cell, so that the last faces have a place, and to whole
/// blocks. Coarse levels have no padding.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct CellLayout {
    pub size: [u32; 2],
    pub periodic: [bool; 2],
}

twin! {
    pub(crate) struct LevelParams {
        size: [u32; 2],
        periodic: [u32; 2],
        quads_per_row: u32,
        pub sweeps: u32,
        pub halo_blocks: u32,
        pub partials: u32,
        pub stage: u32,
        pub max_step: f32,
    }
}

impl CellLayout {
    pub fn bounded(size: [u32; 2]) -> Self {
        Self { size, periodic: [false; 2] }
    }

    pub fn padded(self) -> [u32; 2] {
        self.size.map(|side| (side + 1).next_multiple_of(BLOCK))
    }

    pub fn padded_len(self) -> usize {
        self.padded().iter().map(|&side| side as usize).product()
    }

    /// One zeroed `T` for each cell.
    pub fn field<T>(self, context: &Context, name: &str) -> wgpu::Buffer {
        context.storage::<T>(name, self.padded_len())
    }

    /// The layout of a level above this one.
    pub(crate) fn coarsened(self, levels: usize) -> Self {
        Self { size: self.size.map(|side| side.div_ceil(1 << levels)), ..self }
    }

    pub(crate) fn params(self) -> LevelParams {
        LevelParams {
            size: self.size,
            periodic: self.periodic.map(u32::from),
            quads_per_row: self.padded()[0] / BLOCK,
            ..Default::default()
        }
    }

    /// The parameters for kernels that go through all cells in `partials` workgroups.
    pub(crate) fn vector_params(self) -> LevelParams {
        let quads = self.padded()[0] / BLOCK * self.size[1];
        LevelParams { partials: quads.div_ceil(WORKGROUP).min(MAX_PARTIAL_SUMS), ..self.params() }
    }

    /// The parameters for this many tiled sweeps, and the workgroups that they take.
    pub(crate) fn tiling(self, sweeps: u32) -> (LevelParams, [u32; 2]) {
        let halo_blocks = (2 * sweeps).div_ceil(BLOCK);
        (
            LevelParams { sweeps, halo_blocks, ..self.params() },
            self.tiles(BLOCK * (TILE_BLOCKS - 2 * halo_blocks)),
        )
    }

    pub(crate) fn tiles(self, cells: u32) -> [u32; 2] {
        self.size.map(|side| side.div_ceil(cells))
    }
}

impl Quads for CellLayout {
    type Params = LevelParams;

    fn step_params(&self, stage: u32, max_step: f32) -> (LevelParams, u32) {
        let params = LevelParams { stage, max_step, ..self.vector_params() };
        (params, params.partials)
    }
}
