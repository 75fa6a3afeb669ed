//! One effect's draw in one view.

use glam::{DMat4, Vec3};

use super::lighting::{LightingUniform, MAX_POINT_LIGHTS};
use super::{Lens, View, ViewState};
use crate::gpu::{BindGroups, Bindable, Constant, DrawShader};
use crate::{Frame, Matrix, Result, wgpu};

/// What `common/view.wgsl` needs printed before it.
pub(crate) const VIEW_CONSTANT: Constant =
    Constant::U32("MAX_POINT_LIGHTS", MAX_POINT_LIGHTS as u32);

const MAX_STYLE_BYTES: usize = 256;

twin! {
    pub(crate) struct ViewUniform {
        lens: Lens,
        local_from_model: Matrix,
        size: [f32; 2],
        model_scale: f32,
        _pad: f32,
        lighting: LightingUniform,
    }
}

/// Holds its own copy of the view, taken at `prepare`: the draw then agrees with whatever was
/// traced for it, however the view has changed since.
pub(crate) struct Drawing {
    /// A [`ViewUniform`], at binding 0 of the draw.
    pub uniform: wgpu::Buffer,
    /// What else the effect tells its shader, at binding 1.
    pub style: wgpu::Buffer,
    encode_srgb: bool,
    pipeline: Option<(wgpu::RenderPipeline, BindGroups)>,
    bound: Option<wgpu::BindGroup>,
}

footprint!(Drawing: uniform, style);

impl Drawing {
    pub fn new(view: &View, shader: &DrawShader) -> Self {
        let context = &view.context;
        let uniform = context.array::<ViewUniform>("view", 1, wgpu::BufferUsages::UNIFORM);
        let style = context.buffer("style", MAX_STYLE_BYTES as u64, wgpu::BufferUsages::UNIFORM);
        let pipeline = (context.draw_pipeline(shader, &view.target))
            .map(|pipeline| (pipeline.raw, BindGroups::new(pipeline.layout)));
        Self {
            uniform,
            style,
            encode_srgb: view.target.shader_encodes_srgb(),
            pipeline,
            bound: None,
        }
    }

    /// `resources` are the shader's bindings from 2 on.
    pub fn bind(&mut self, context: &crate::Context, resources: &[&dyn Bindable]) {
        let resources = [&[&self.uniform as &dyn Bindable, &self.style], resources].concat();
        self.bound =
            (self.pipeline.as_mut()).map(|(_, groups)| groups.get(context, &resources).clone());
    }

    /// Builds the pipeline now, so that [`Self::new`] finds it cached; `context` is the effect's.
    pub fn precompile(context: &crate::Context, view: &View, shader: &DrawShader) -> Result<()> {
        view.require_context(context)?;
        context.draw_pipeline(shader, &view.target);
        Ok(())
    }

    pub fn update<S: bytemuck::Pod>(
        &self,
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
            local_from_model: local_from_model.as_mat4().to_cols_array_2d(),
            size: view.size.map(|side| side as f32),
            model_scale: world_from_model.determinant().abs().cbrt() as f32,
            _pad: 0.0,
            lighting: view.lighting.uniform(pivot, self.encode_srgb),
        };
        frame.upload(&self.uniform, &[uniform]);
        frame.upload(&self.style, bytemuck::bytes_of(style));
    }

    /// Draws one quad for each instance.
    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>, instances: u32) {
        // Browsers warn of an empty draw.
        if let (Some((pipeline, _)), Some(bind_group), 1..) =
            (&self.pipeline, &self.bound, instances)
        {
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, bind_group, &[]);
            pass.draw(0..4, 0..instances);
        }
    }
}
