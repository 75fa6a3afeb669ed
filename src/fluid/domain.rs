//! The grid's layout in memory, and the parameters that its kernels share.

use super::FluidSettings;
use crate::gpu::Constant;
use crate::{Context, Result, check, wgpu};

/// The side of a workgroup, in cells.
const TILE: u32 = 16;
/// Speeds are clamped to this, which bounds the walk along a trace.
const MAX_CELLS_PER_STEP: u32 = 32;
/// The side of the blocks that the sweeps keep in registers.
pub(super) const BLOCK: u32 = 4;

pub(super) const CONSTANTS: &[Constant] =
    &[Constant::U32("TILE", TILE), Constant::U32("MAX_CELLS_PER_STEP", MAX_CELLS_PER_STEP)];

/// A grid's size. Its fields are padded by at least one cell, and to whole blocks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Domain {
    pub size: [u32; 2],
}

impl Domain {
    pub fn new(context: &Context, size: [u32; 2]) -> Result<Self> {
        context.require_texture_size("resolution", size)?;
        Self { size }.require_room::<Cell>(context)
    }

    pub fn require_room<T>(self, context: &Context) -> Result<Self> {
        let limit = context.max_binding_bytes() / size_of::<T>() as u64;
        let remedy =
            "lower the resolution, or raise the device's `max_storage_buffer_binding_size`";
        check::at_most("fluid cells", self.len() as u64, limit, remedy)?;
        Ok(self)
    }

    pub fn padded(self) -> [u32; 2] {
        self.size.map(|side| (side + 1).next_multiple_of(BLOCK))
    }

    pub fn len(self) -> usize {
        self.padded().iter().map(|&side| side as usize).product()
    }

    /// One zeroed `T` for each cell.
    pub fn field<T>(self, context: &Context, name: &str) -> wgpu::Buffer {
        context.storage::<T>(name, self.len())
    }
}

twin! {
    /// Only the GPU reads and writes it.
    pub(super) struct Cell {
        u: f32,
        v: f32,
        density: f32,
    }
}

twin! {
    pub(super) struct FluidParams {
        origin: [f32; 3],
        cell_size: f32,
        x_axis: [f32; 3],
        stride: u32,
        y_axis: [f32; 3],
        shape_count: u32,
        size: [u32; 2],
        buoyancy: [f32; 2],
        seconds: f32,
        max_speed: f32,
        density_kept: f32,
        velocity_kept: f32,
        vorticity: f32,
        _pad: [f32; 3],
    }
}

impl FluidParams {
    /// For one step.
    pub fn new(settings: &FluidSettings) -> Self {
        const LARGEST_HALF_FLOAT: f32 = 65504.0;
        let [x_axis, y_axis] = settings.unit_axes().map(Into::into);
        let seconds = settings.time_step;
        Self {
            origin: settings.origin,
            cell_size: settings.cell_size,
            x_axis,
            stride: Domain { size: settings.resolution }.padded()[0],
            y_axis,
            shape_count: 0,
            size: settings.resolution,
            buoyancy: settings.in_plane(settings.buoyancy),
            seconds,
            max_speed: (MAX_CELLS_PER_STEP as f32 * settings.cell_size / seconds)
                .min(LARGEST_HALF_FLOAT),
            density_kept: (-settings.density_dissipation * seconds).exp(),
            velocity_kept: (-settings.velocity_dissipation * seconds).exp(),
            vorticity: settings.vorticity,
            _pad: [0.0; 3],
        }
    }

    /// For a kernel that applies `count` shapes for `seconds`.
    pub fn with_shapes(self, count: usize, seconds: f32) -> Self {
        Self { shape_count: count as u32, seconds, ..self }
    }

    /// Workgroups for a thread a cell.
    pub fn tiles(&self) -> [u32; 2] {
        self.size.map(|side| side.div_ceil(TILE))
    }
}
