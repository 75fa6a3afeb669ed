//! One view's motion vectors.

use super::surface::Surface;
use super::trace::Tracer;
use crate::gpu::{Bindings, Image, Kernel};
use crate::shaders::effects::metaballs as wesl;
use crate::view::composite::{COLOR_FORMAT, COMPOSITE_MOTION, wide_tiles};
use crate::view::{MotionDrawing, Trail, ViewState};
use crate::{Context, Frame, View, wgpu};

pub(super) struct Motion {
    pub drawing: MotionDrawing,
    /// Of the balls.
    versions: Trail<u64>,
    has_shifts: bool,
    /// For each ray.
    shifts: Image,
    follow: Kernel,
}

footprint!(Motion: drawing, shifts);

impl Motion {
    /// `None` if the view has no motion vectors.
    pub fn new(context: &Context, view: &View, rays: [u32; 2]) -> Option<Self> {
        Some(Self {
            drawing: MotionDrawing::new(view, &COMPOSITE_MOTION)?,
            versions: Trail::new(),
            has_shifts: false,
            shifts: context.image("surface shifts", rays, COLOR_FORMAT),
            follow: Self::kernel(context),
        })
    }

    pub fn kernel(context: &Context) -> Kernel {
        Kernel::new(context, &wesl::FOLLOW)
    }

    pub fn upload(
        &mut self,
        frame: &mut Frame<'_>,
        surface: &mut Surface,
        view: &ViewState,
        downscale: u32,
    ) {
        let balls = &mut surface.balls;
        // Balls that have not been replaced since the last frame stand still.
        let are_new = self.versions.advance(view, balls.version) != balls.version;
        self.has_shifts = are_new && balls.shifts.is_some() && surface.shape.is_none();
        balls.were_followed = true;
        let own = [downscale as f32, self.has_shifts.into(), 0.0, 0.0];
        self.drawing.update(frame, view, surface.transform, own);
    }

    /// `layer` is what the colour's draw binds.
    pub fn run(
        &mut self,
        frame: &mut Frame<'_>,
        surface: &Surface,
        view: &ViewState,
        traced: &Tracer,
        block_states: &wgpu::Buffer,
        layer: Bindings<'_>,
    ) {
        if let Some(shifts) = surface.balls.shifts.as_ref().filter(|_| self.has_shifts) {
            let bindings = traced
                .add_to(surface.balls.bindings())
                .with("block_states", block_states)
                .with("shifts", &shifts.buffer)
                .with("shift_out", &self.shifts);
            self.follow.run(frame, &(), &bindings, wide_tiles(traced.size));
        }
        let own = layer.with("ray_depths", &traced.depth).with("ray_shifts", &self.shifts);
        self.drawing.bind(frame.context(), view, own);
    }
}
