//! How the cells of a box lie in a buffer.

use glam::{UVec3, Vec3};

use crate::pressure::steps::{MAX_PARTIAL_SUMS, Quads};
use crate::shaders::gpu::workgroups::WORKGROUP;
use crate::shaders::pressure::volume::tile::{TILE_DEPTH, TILE_HEIGHT, TILE_WIDTH};
use crate::{Context, wgpu};

twin! {
    pub(crate) struct VolumeLevelParams {
        size: UVec3,
        quads_per_row: u32,
        partials: u32,
        stage: u32,
        max_step: f32,
        start: u32,
        last_gains: Vec3,
        _pad: f32,
    }
}

/// X first, then Y and then Z, in rows that are padded to whole quads.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct BoxLayout(pub UVec3);

impl BoxLayout {
    pub fn padded_len(self) -> usize {
        self.0.with_x(self.0.x.next_multiple_of(4)).as_i64vec3().element_product() as usize
    }

    /// A word for each cell.
    pub fn field(self, context: &Context, name: &str) -> wgpu::Buffer {
        context.storage::<u32>(name, self.padded_len())
    }

    pub(super) fn coarser(self) -> Self {
        Self((self.0 + 1) / 2)
    }

    pub(super) fn params(self) -> VolumeLevelParams {
        let quads_per_row = self.0.x.div_ceil(4);
        VolumeLevelParams { size: self.0, quads_per_row, ..Default::default() }
    }

    /// Those for coarsening this level, whose cells are `width` of the grid's each way.
    pub(super) fn coarsening(self, grid: Self, width: u32) -> VolumeLevelParams {
        let last = |width: u32| ((grid.0 - 1) % width + 1).as_vec3() / width as f32;
        VolumeLevelParams { last_gains: last(width) / last(2 * width), ..self.params() }
    }

    /// Those of a sweep.
    pub(super) fn starting(self, start: u32) -> VolumeLevelParams {
        VolumeLevelParams { start, ..self.params() }
    }

    /// The workgroups of a kernel that imports `tile.wesl`.
    pub(super) fn tiles(self) -> [u32; 3] {
        let inside = UVec3::new(TILE_WIDTH, TILE_HEIGHT, TILE_DEPTH) - 2;
        ((self.coarser().0 + inside - 1) / inside).into()
    }
}

impl Quads for BoxLayout {
    type Params = VolumeLevelParams;

    fn step_params(&self, stage: u32, max_step: f32) -> (VolumeLevelParams, u32) {
        let partials = (self.padded_len() as u32 / 4).div_ceil(WORKGROUP).min(MAX_PARTIAL_SUMS);
        (VolumeLevelParams { partials, stage, max_step, ..self.params() }, partials)
    }
}
