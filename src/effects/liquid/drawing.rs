//! Drawing the foam and the spray.

use glam::Vec3;

use super::Liquid;
use super::foam::Fleck;
use crate::gpu::{Bindings, Coverage, DrawPipeline, DrawShader};
use crate::shaders::effects::liquid::foam as wesl;
use crate::support::check;
use crate::view::{Drawing, MotionDrawing, PackedLight};
use crate::{Frame, Matrix, Result, View, wgpu};

/// In particle sizes: how much nearer to the eye a fleck is drawn than it is.
const LIFT: f32 = 0.8;

const FLECKS: wgpu::VertexBufferLayout<'_> = wgpu::VertexBufferLayout {
    array_stride: size_of::<Fleck>() as u64,
    step_mode: wgpu::VertexStepMode::Instance,
    attributes: &wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4],
};

static MOTION: DrawShader =
    DrawShader { shader: &wesl::MOTION, instances: &[FLECKS], coverage: Coverage::Motion };

twin! {
    struct FleckUniform {
        up: Vec3,
        lift: f32,
        color: [f32; 3],
        haze_reach: f32,
    }
}

pub(super) struct InView {
    drawing: Drawing,
    motion: Option<MotionDrawing>,
}

footprint!(InView: drawing, motion);

/// Drawing its foam and spray. The liquid itself is drawn by [`Metaballs`](crate::Metaballs).
impl Liquid {
    /// Builds now the pipelines that its readings, colours, spawns, viscosity and solids need, and
    /// those of its foam for a view, rather than on their first use.
    ///
    /// # Errors
    /// If the view is of another context, or the platform's compiler refuses its light hook.
    pub fn precompile(&self, view: &View) -> Result<()> {
        view.require_context(&self.context)?;
        for light in view.likely_lights() {
            self.pipeline(view, &light)?;
        }
        MotionDrawing::precompile(view, &MOTION);
        self.context.compile(self, self.context.last_stage());
        Ok(())
    }

    /// Places the foam in the world. Give the metaballs the same transform. The simulation stays in
    /// its own space.
    ///
    /// # Errors
    /// If the matrix is not affine, or cannot be inverted.
    pub fn set_transform(&mut self, world_from_model: impl Into<Matrix>) -> Result<()> {
        self.transform = check::transform(world_from_model.into())?;
        Ok(())
    }

    /// Readies the foam for one view, after the metaballs and any fog.
    ///
    /// # Errors
    /// If the view has not been updated, it or the frame is of another context, or the platform's
    /// compiler refuses its light hook.
    pub fn prepare(&mut self, frame: &mut Frame<'_>, view: &View) -> Result<()> {
        let state = view.state_for(&self.context, frame)?;
        let pipeline = self.pipeline(view, &state.light)?;
        let (context, lift) = (&self.context, LIFT * self.settings.particle_size);
        let create = || InView { drawing: Drawing::of(context, None), motion: None };
        let InView { drawing, motion } = self.views.prepare(view, |_| true, create);
        if motion.as_ref().map(MotionDrawing::wanted) != view.motion_vectors() {
            *motion = MotionDrawing::new(view, &MOTION);
        }
        if let Some(motion) = motion {
            motion.update(frame, state, self.transform, [lift, 0.0, 0.0, 0.0]);
            motion.bind(context, state, Bindings::new());
        }
        let haze = view.marched_haze(frame, state);
        let style = FleckUniform {
            up: -Vec3::from(self.settings.gravity).normalize_or(Vec3::NEG_Y),
            lift,
            color: self.settings.foam_color,
            haze_reach: haze.as_ref().map_or(0.0, |(_, reach)| *reach),
        };
        drawing.switch_to(context, pipeline);
        drawing.update(frame, state, self.transform, &style);
        let bindings = match &haze {
            Some((stops, _)) => Bindings::new().with("haze_stops", stops),
            None => Bindings::new().with("haze_stops", &context.stand_ins().flat),
        };
        drawing.bind(context, state, bindings);
        Ok(())
    }

    /// Blends the foam into the pass, if it was prepared for this view. Draw it after the metaballs.
    /// It tests depth and writes none, and sets vertex buffer 0.
    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>, view: &View) {
        if let Some(InView { drawing, .. }) = self.views.get(view) {
            pass.set_vertex_buffer(0, self.foam.flecks.slice(..));
            drawing.draw(pass, self.foam.count);
        }
    }

    /// Draws the foam's motion vectors, if the view [has any](View::set_motion_vectors), into the
    /// pass that they describe. They are those of the latest [`step`](Self::step).
    pub fn draw_motion(&self, pass: &mut wgpu::RenderPass<'_>, view: &View) {
        if let Some(InView { motion: Some(motion), .. }) = self.views.get(view) {
            pass.set_vertex_buffer(0, self.foam.flecks.slice(..));
            motion.draw(pass, self.foam.count);
        }
    }

    /// None in a shadow map.
    fn pipeline(&self, view: &View, light: &PackedLight) -> Result<Option<DrawPipeline>> {
        if !view.target().has_color() {
            return Ok(None);
        }
        let flecks = DrawShader {
            shader: &wesl::FLECKS,
            instances: &[FLECKS],
            coverage: Coverage::Translucent,
        };
        light.draw_pipeline(&self.context, flecks, Default::default(), view.target())
    }
}
