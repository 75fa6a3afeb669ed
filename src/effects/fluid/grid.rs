//! The fluid's fields, and the uniform that all its kernels share.

use glam::{Vec3, Vec4};

use super::{Edge, FluidSettings};
use crate::gpu::Bindings;
use crate::pressure::{CellLayout, Pressure};
use crate::shaders::effects::fluid::grid::{MAX_CELLS_PER_STEP, TILE};
use crate::support::check::{self, LARGEST_HALF_FLOAT};
use crate::{Context, Result, wgpu};

const MAX_DYE_SCALE: u32 = 8;

twin! {
    pub(super) struct FluidGrid {
        origin: [f32; 3],
        cell_size: f32,
        x_axis: [f32; 3],
        stride: u32,
        y_axis: [f32; 3],
        dye_scale: u32,
        size: [u32; 2],
        periodic: [u32; 2],
        edge_kinds: [u32; 4],
        edge_speeds: [f32; 4],
        edge_dyes: [[f32; 4]; 4],
        ambient: [f32; 4],
        buoyancy: [f32; 2],
        gravity: [f32; 2],
        wind: [f32; 2],
        cells_per_speed: f32,
        max_speed: f32,
        dye_kept: f32,
        velocity_kept: f32,
        wind_share: f32,
        vorticity: f32,
        up: Vec3,
        brush_height: f32,
        obstacle_height: f32,
        _pad: f32,
        pub ground_span: [f32; 2],
    }
}

impl FluidGrid {
    pub fn new(settings: &FluidSettings) -> Self {
        let [x_axis, y_axis] = settings.unit_axes().map(Into::into);
        let (seconds, max_speed) = (settings.time_step, max_speed(settings));
        let ambient = dye(settings.ambient_color, settings.ambient_density);
        let up = settings.upward();
        Self {
            origin: settings.origin,
            cell_size: settings.cell_size,
            x_axis,
            stride: CellLayout::bounded(settings.resolution).padded()[0],
            y_axis,
            dye_scale: settings.dye_scale,
            size: settings.resolution,
            periodic: settings.periodic().map(u32::from),
            edge_kinds: settings.edges.map(|edge| edge.kind()),
            edge_speeds: settings.edges.map(|edge| edge.speed().clamp(-max_speed, max_speed)),
            edge_dyes: settings.edges.map(|edge| match edge {
                Edge::Inflow(inflow) => dye(inflow.color, inflow.density),
                _ => ambient,
            }),
            ambient,
            buoyancy: (seconds * settings.in_plane(settings.buoyancy)).into(),
            gravity: (seconds * settings.in_plane(settings.gravity)).into(),
            wind: settings.in_plane(settings.wind).clamp_length_max(max_speed).into(),
            cells_per_speed: settings.cell_speed().recip(),
            max_speed,
            dye_kept: (-settings.density_dissipation * seconds).exp(),
            velocity_kept: (-settings.velocity_dissipation * seconds).exp(),
            wind_share: -(-settings.wind_grip * seconds).exp_m1(),
            vorticity: settings.vorticity * seconds,
            up,
            brush_height: settings.thickness,
            // Obstacles count from their cut on.
            obstacle_height: if settings.thickness > 0.0 {
                (settings.thickness - settings.cut_across().dot(up)).max(0.0)
            } else {
                0.0
            },
            _pad: 0.0,
            ground_span: [0.0; 2],
        }
    }
}

pub(super) fn max_speed(settings: &FluidSettings) -> f32 {
    (MAX_CELLS_PER_STEP as f32 * settings.cell_speed()).min(LARGEST_HALF_FLOAT)
}

pub(super) fn dye(color: [f32; 3], density: f32) -> [f32; 4] {
    (Vec3::from(color).extend(1.0) * density).min(Vec4::splat(LARGEST_HALF_FLOAT)).into()
}

/// The sizes of a fluid's fields.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Extent {
    pub size: [u32; 2],
    pub dye_scale: u32,
}

impl Extent {
    pub fn of(settings: &FluidSettings) -> Self {
        Self { size: settings.resolution, dye_scale: settings.dye_scale }
    }

    pub fn check(self, context: &Context) -> Result<()> {
        context.require_texture_size("resolution", self.size)?;
        context.require_texture_size("resolution times dye_scale", self.dye_size())?;
        let cells = self.cell_layout().padded_len().max(self.dye_len()) as u64;
        let remedy = "lower the resolution or dye_scale, or raise the device's `max_storage_buffer_binding_size`";
        check::at_most(
            "fluid cells with their padding, or texels of dye",
            cells,
            context.max_binding_bytes() / size_of::<Vec4>() as u64,
            remedy,
        )?;
        self.check_for_any_device()
    }

    /// Checks the sizes against the format's own limits. A running fluid is held to them too, so
    /// that whatever is saved can be loaded.
    pub fn check_for_any_device(self) -> Result<()> {
        const MAX_SIDE: u32 = 16_384;
        const MAX_TEXELS: u64 = 1 << 26;
        check_dye_scale(self.dye_scale)?;
        (self.size.iter()).try_for_each(|&side| {
            check::number("resolution", side, 1..=MAX_SIDE / self.dye_scale)
        })?;
        let remedy = "lower the resolution or dye_scale";
        check::at_most("fluid cells", self.dye_len() as u64, MAX_TEXELS, remedy)
    }

    pub fn cell_layout(self) -> CellLayout {
        CellLayout::bounded(self.size)
    }

    pub fn dye_size(self) -> [u32; 2] {
        self.size.map(|side| side * self.dye_scale)
    }

    pub fn dye_len(self) -> usize {
        self.dye_size().iter().map(|&side| side as usize).product()
    }

    /// Workgroups for a thread a cell.
    pub fn cells(self) -> [u32; 2] {
        self.size.map(|side| side.div_ceil(TILE))
    }

    /// Workgroups that also cover the last faces, and the padding.
    pub fn sites(self) -> [u32; 2] {
        self.size.map(|side| (side + 1).div_ceil(TILE))
    }

    /// Workgroups for a thread a texel of dye.
    pub fn texels(self) -> [u32; 2] {
        self.dye_size().map(|side| side.div_ceil(TILE))
    }
}

/// All that lasts from one step to the next; `shaders/effects/fluid/grid.wesl` has the layouts. A
/// step goes through a spare copy and back, so a dropped encoder leaves no doubt which one is
/// current.
#[derive(Clone)]
pub(super) struct Fields {
    pub extent: Extent,
    pub links: wgpu::Buffer,
    pub faces: wgpu::Buffer,
    /// Colour times density, and density.
    pub dye: wgpu::Buffer,
    pub pressure: wgpu::Buffer,
    /// Growth in area that bursts have asked for and steps have not yet made.
    pub swell: wgpu::Buffer,
}

footprint!(Fields: links, faces, dye, pressure, swell);

impl Fields {
    pub fn buffers(&self) -> [&wgpu::Buffer; 5] {
        [&self.faces, &self.dye, &self.pressure, &self.swell, &self.links]
    }
}

/// All that the kernels of a step work on.
#[derive(Clone)]
pub(super) struct GridBuffers {
    /// A [`FluidGrid`].
    pub uniform: wgpu::Buffer,
    pub state: Fields,
    pub spare: Fields,
}

footprint!(GridBuffers: uniform, state, spare);

impl GridBuffers {
    pub fn new(context: &Context, extent: Extent, solver: &Pressure) -> Self {
        let layout = extent.cell_layout();
        let fields = |pressure: &wgpu::Buffer, swell| Fields {
            extent,
            links: layout.field::<u32>(context, "fluid links"),
            faces: layout.field::<Vec4>(context, "fluid faces"),
            dye: context.storage::<Vec4>("fluid dye", extent.dye_len()),
            pressure: pressure.clone(),
            swell,
        };
        Self {
            uniform: context.array::<FluidGrid>("fluid grid", 1, wgpu::BufferUsages::UNIFORM),
            state: fields(&solver.solution, layout.field::<f32>(context, "fluid swell")),
            spare: fields(&solver.proposal, solver.residual.clone()),
        }
    }

    /// What nearly all kernels bind: the uniform, and the links.
    pub fn bindings(&self) -> Bindings<'_> {
        Bindings::new().with("grid", &self.uniform).with("links", &self.state.links)
    }
}

pub(super) fn check_dye_scale(dye_scale: u32) -> Result<()> {
    check::number("dye_scale", dye_scale, 1..=MAX_DYE_SCALE)
}

/// All of a list may lie on one cell, whose thread then visits each.
pub(super) fn check_count(what: &'static str, count: usize) -> Result<()> {
    const MAX_SHAPES: u64 = 16_384;
    check::at_most(what, count as u64, MAX_SHAPES, "use fewer and larger shapes")
}
