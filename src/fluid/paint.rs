//! Applying brushes and stamps.

use glam::Vec2;

use super::brush::{PackedBrush, Strokes};
use super::grid::{Grid, grid_shader};
use crate::gpu::{Constant, Kernel, Mirror, Shader};
use crate::{Context, Frame, wgpu};

/// The most growth in area that can be pending in a cell.
const MAX_SWELL: Constant = Constant::F32("MAX_SWELL", 32.0);

pub(super) static PAINT_FLOW: Shader = grid_shader!(
    "paint flow",
    ["common/shape", "fluid/read_links", "fluid/cull", "fluid/brush", "fluid/paint_flow"],
    [Read, Read, ReadWrite, ReadWrite],
    &[MAX_SWELL]
);
pub(super) static PAINT_DYE: Shader = grid_shader!(
    "paint dye",
    ["common/shape", "fluid/read_links", "fluid/cull", "fluid/brush", "fluid/paint_dye"],
    [Read, Read, ReadWrite]
);
pub(super) static STAMP: Shader = grid_shader!(
    "stamp",
    ["common/finite", "fluid/read_links", "fluid/stamp"],
    [Read, Sample, Sampler, ReadWrite]
);

twin! {
    pub(super) struct PaintParams {
        brush_count: u32,
        samples_per_visit: f32,
    }
}

twin! {
    pub(super) struct StampParams {
        corner: Vec2,
        x_step: Vec2,
        y_step: Vec2,
        amount: f32,
        _pad: f32,
    }
}

pub(super) struct Painter {
    brushes: Mirror<PackedBrush>,
    sampler: wgpu::Sampler,
    flow: Kernel,
    dye: Kernel,
    stamp: Kernel,
}

footprint!(Painter: brushes, flow, dye, stamp);

impl Painter {
    pub fn new(context: &Context) -> Self {
        let [flow, dye, stamp] =
            [&PAINT_FLOW, &PAINT_DYE, &STAMP].map(|shader| Kernel::optional(context, shader));
        Self {
            brushes: Mirror::new(context, "fluid brushes", wgpu::BufferUsages::STORAGE),
            sampler: context.bilinear_sampler(),
            flow,
            dye,
            stamp,
        }
    }

    pub fn paint(
        &mut self,
        frame: &mut Frame<'_>,
        Grid { uniform, state, .. }: &Grid,
        Strokes { brushes, samples_per_visit }: &Strokes,
    ) {
        self.brushes.set(brushes.iter().copied());
        self.brushes.sync(frame);
        let params = PaintParams {
            brush_count: brushes.len() as u32,
            samples_per_visit: *samples_per_visit as f32,
        };
        let buffer = self.brushes.buffer();
        if brushes.iter().any(PackedBrush::moves_fluid) {
            self.flow.run(
                frame,
                &params,
                &[uniform, &state.links, buffer, &state.faces, &state.swell],
                state.extent.sites(),
            );
        }
        if brushes.iter().any(PackedBrush::changes_dye) {
            self.dye.run(
                frame,
                &params,
                &[uniform, &state.links, buffer, &state.dye],
                state.extent.texels(),
            );
        }
    }

    /// `place` is what [`FlowArea::locate`](crate::FlowArea) gives for the picture.
    pub fn stamp(
        &mut self,
        frame: &mut Frame<'_>,
        Grid { uniform, state, .. }: &Grid,
        picture: &wgpu::Texture,
        place: [glam::DVec2; 3],
        amount: f32,
    ) {
        let [corner, x_step, y_step] = place.map(|place| place.as_vec2());
        let params = StampParams { corner, x_step, y_step, amount, _pad: 0.0 };
        self.stamp.run(
            frame,
            &params,
            &[uniform, &state.links, picture, &self.sampler, &state.dye],
            state.extent.texels(),
        );
    }
}
