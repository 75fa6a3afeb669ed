//! Applying brushes and stamps.

use glam::Vec2;

use super::brush::{PackedBrush, Strokes};
use super::grid::GridBuffers;
use crate::gpu::{Bindable, Features, Kernel, Mirror};
use crate::shaders::effects::fluid as wesl;
use crate::solids::{Atlas, ShapeKernel};
use crate::{Context, Frame, wgpu};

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
    atlas: Atlas,
    flow: ShapeKernel,
    dye: ShapeKernel,
    stamp: Kernel,
}

footprint!(Painter: brushes, atlas, flow, dye, stamp);

impl Painter {
    pub fn new(context: &Context, features: Features) -> Self {
        let [flow, dye] = [&wesl::PAINT_FLOW, &wesl::PAINT_DYE]
            .map(|shader| ShapeKernel::new(context, shader, features, Kernel::optional));
        Self {
            brushes: Mirror::new(context, "fluid brushes", wgpu::BufferUsages::STORAGE),
            sampler: context.bilinear_sampler(),
            atlas: Atlas::new(),
            flow,
            dye,
            stamp: Kernel::optional(context, wesl::STAMP.variant(features)),
        }
    }

    pub fn paint(
        &mut self,
        frame: &mut Frame<'_>,
        grid @ GridBuffers { state, .. }: &GridBuffers,
        Strokes { brushes, fields, samples_per_visit }: &Strokes,
        ground: &dyn Bindable,
    ) {
        self.brushes.set(brushes.iter().copied());
        self.brushes.sync(frame);
        self.atlas.sync(frame, fields);
        let params = PaintParams {
            brush_count: brushes.len() as u32,
            samples_per_visit: *samples_per_visit as f32,
        };
        let bindings = grid
            .bindings()
            .with("brushes", self.brushes.buffer())
            .with("faces", &state.faces)
            .with("ground", ground)
            .with("swell", &state.swell)
            .with("dye", &state.dye);
        if brushes.iter().any(PackedBrush::moves_fluid) {
            self.flow.run(frame, &params, (&bindings, &self.atlas), state.extent.sites());
        }
        if brushes.iter().any(PackedBrush::changes_dye) {
            self.dye.run(frame, &params, (&bindings, &self.atlas), state.extent.texels());
        }
    }

    /// `place` is what [`FlowArea::locate`](crate::FlowArea) gives for the picture.
    pub fn stamp(
        &mut self,
        frame: &mut Frame<'_>,
        grid @ GridBuffers { state, .. }: &GridBuffers,
        picture: &wgpu::Texture,
        place: [glam::DVec2; 3],
        amount: f32,
    ) {
        let [corner, x_step, y_step] = place.map(|place| place.as_vec2());
        let params = StampParams { corner, x_step, y_step, amount, _pad: 0.0 };
        let bindings = grid
            .bindings()
            .with("picture", picture)
            .with("bilinear", &self.sampler)
            .with("dye", &state.dye);
        self.stamp.run(frame, &params, &bindings, state.extent.texels());
    }
}
