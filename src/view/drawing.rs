//! One effect's draw in one view.

use glam::{DMat4, Vec3};

use super::light::LightBuffers;
use super::{Lens, View, ViewState};
use crate::gpu::{BindGroups, Bindings, DrawPipeline, DrawShader};
use crate::support::matrix::{mean_scale, narrow};
use crate::{Context, Frame, Matrix, Result, wgpu};

const MAX_STYLE_BYTES: usize = 256;

twin! {
    pub(crate) struct ViewUniform {
        lens: Lens,
        local_from_model: Matrix,
        size: [f32; 2],
        model_scale: f32,
        depth_stretch: f32,
    }
}

/// Holds its own copy of the view, taken at `prepare`: the draw then agrees with whatever was
/// traced for it, however the view has changed since.
pub(crate) struct Drawing {
    /// A [`ViewUniform`]: the shaders' `view`.
    pub uniform: wgpu::Buffer,
    /// What else the effect tells its draw: the shader's `style`.
    pub style: wgpu::Buffer,
    light: LightBuffers,
    pipeline: Option<(DrawPipeline, BindGroups)>,
    /// Its own group, and that of a light hook.
    bound: Vec<wgpu::BindGroup>,
}

footprint!(Drawing: uniform, style, light);

impl Drawing {
    pub fn new(view: &View, shader: &DrawShader) -> Self {
        Self::of(&view.context, view.context.draw_pipeline(shader, &view.target))
    }

    /// Without a pipeline, it draws nothing.
    pub fn of(context: &Context, pipeline: Option<DrawPipeline>) -> Self {
        let is_lit = pipeline.as_ref().is_some_and(is_lit);
        let groups = pipeline.as_ref().map(|pipeline| BindGroups::new(&pipeline.layout));
        Self {
            uniform: context.array::<ViewUniform>("view", 1, wgpu::BufferUsages::UNIFORM),
            style: context.buffer("style", MAX_STYLE_BYTES as u64, wgpu::BufferUsages::UNIFORM),
            light: LightBuffers::new(context, is_lit),
            pipeline: pipeline.zip(groups),
            bound: Vec::new(),
        }
    }

    /// Starts anew with this pipeline, unless it is the one in use.
    pub fn switch_to(&mut self, context: &Context, pipeline: Option<DrawPipeline>) {
        if self.pipeline.as_ref().map(|(own, _)| &own.raw) != pipeline.as_ref().map(|it| &it.raw) {
            *self = Self::of(context, pipeline);
        }
    }

    /// Sets the draw's resources, after its [`update`](Self::update). `own` are all but the view,
    /// the style and the lighting.
    pub fn bind(&mut self, context: &Context, view: &ViewState, own: Bindings<'_>) {
        let Some((pipeline, groups)) = &mut self.pipeline else { return };
        let bindings = own.with("view", &self.uniform).with("style", &self.style);
        let group = &groups.get(context, &self.light.add_to(bindings, context, &view.light)).group;
        let hook = view.light.hook_group().filter(|_| is_lit(pipeline));
        self.bound = std::iter::once(group).chain(hook).cloned().collect();
    }

    /// Builds the pipeline now, so that [`Self::new`] finds it cached; `context` is the effect's.
    pub fn precompile(context: &Context, view: &View, shader: &DrawShader) -> Result<()> {
        view.require_context(context)?;
        context.draw_pipeline(shader, &view.target);
        Ok(())
    }

    /// Takes the copy. `style` is the twin of the shader's uniform of that name, or `()`.
    pub fn update<S: bytemuck::Pod>(
        &mut self,
        frame: &mut Frame<'_>,
        view: &ViewState,
        world_from_model: DMat4,
        style: &S,
    ) {
        // WebGL2 and ANGLE take only multiples of 16 bytes.
        const { assert!(size_of::<S>() <= MAX_STYLE_BYTES && size_of::<S>().is_multiple_of(16)) };
        let lens = view.lens(DMat4::IDENTITY);
        let pivot = Vec3::from(lens.pivot);
        let local_from_model = DMat4::from_translation(-pivot.as_dvec3()) * world_from_model;
        let uniform = ViewUniform {
            lens,
            local_from_model: narrow(local_from_model),
            size: view.size.map(|side| side as f32),
            model_scale: mean_scale(world_from_model) as f32,
            depth_stretch: view.depth_stretch,
        };
        frame.upload(&self.uniform, &[uniform]);
        self.light.upload(frame, &view.light);
        frame.upload(&self.style, bytemuck::bytes_of(style));
    }

    /// Draws one quad for each instance.
    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>, instances: u32) {
        // Browsers warn of an empty draw.
        if let (Some((pipeline, _)), [_, ..], 1..) = (&self.pipeline, &self.bound[..], instances) {
            pass.set_pipeline(&pipeline.raw);
            (0..)
                .zip(&self.bound)
                .for_each(|(index, group)| pass.set_bind_group(index, group, &[]));
            pass.draw(0..4, 0..instances);
        }
    }
}

/// Whether it works out light, as against showing what a kernel has lit.
fn is_lit(pipeline: &DrawPipeline) -> bool {
    pipeline.layout.declares("lamp_table")
}
