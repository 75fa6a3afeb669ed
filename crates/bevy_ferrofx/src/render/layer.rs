//! Drawing effects into a layer, and that into Bevy's picture. There are two reasons to.
//!
//! Without HDR, Bevy tone maps inside each material and has no pass for it, so `layer.wgsl` takes
//! the effects' light through Bevy's own curve. Glass and fog mix with the light behind them, which
//! it first recovers from the picture.
//!
//! Under MSAA, it turns a surface's smooth outline into covered samples, as a mesh has. Blended in
//! with one depth, the outline would keep all that is drawn later from the rest of its pixels.

use bevy::core_pipeline::FullscreenShader;
use bevy::core_pipeline::core_3d::CORE_3D_DEPTH_FORMAT;
use bevy::core_pipeline::tonemapping::{
    DebandDither, Tonemapping, TonemappingLuts, get_lut_bind_group_layout_entries, get_lut_bindings,
};
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::render::render_asset::RenderAssets;
use bevy::render::render_resource::binding_types::{
    texture_2d, texture_2d_multisampled, uniform_buffer,
};
use bevy::render::render_resource::{
    BindGroupEntries, BindGroupLayoutDescriptor, BindGroupLayoutEntries, CachedRenderPipelineId,
    FragmentState, PipelineCache, RenderPipelineDescriptor, SpecializedRenderPipeline,
    SpecializedRenderPipelines,
};
use bevy::render::renderer::RenderDevice;
use bevy::render::texture::{FallbackImage, GpuImage};
use bevy::render::view::{ViewUniform, ViewUniformOffset, ViewUniforms};
use bevy::render::{GpuResourceAppExt, RenderApp};
use bevy::shader::ShaderDefVal;
use ferrofx::wgpu;

use super::NEARER;

/// Of the layers, and of the recovered light.
pub(super) const LINEAR_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba16Float;

pub(super) fn plugin(app: &mut App) {
    let shader = Shader::from_wgsl(include_str!("layer.wgsl"), "bevy_ferrofx/layer.wgsl");
    let shader = LayerShader(app.world_mut().resource_mut::<Assets<Shader>>().add(shader));
    app.sub_app_mut(RenderApp)
        .insert_resource(shader)
        .init_gpu_resource::<SpecializedRenderPipelines<LayerPipeline>>();
}

#[derive(Resource)]
pub(super) struct LayerShader(Handle<Shader>);

/// An entry point of `layer.wgsl`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Step {
    Cover,
    Recover,
    Blend,
}

/// A camera's picture.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Canvas {
    pub format: wgpu::TextureFormat,
    pub samples: u32,
    /// The tone mapping that Bevy's materials do themselves.
    pub curve: Option<(Tonemapping, DebandDither)>,
}

pub(super) struct LayerPipeline {
    shader: Handle<Shader>,
    fullscreen: FullscreenShader,
}

fn layout(is_multisampled: bool) -> BindGroupLayoutDescriptor {
    let floats = wgpu::TextureSampleType::Float { filterable: false };
    let source = if is_multisampled { texture_2d_multisampled(floats) } else { texture_2d(floats) };
    let [table, sampler] = get_lut_bind_group_layout_entries();
    let entries = (uniform_buffer::<ViewUniform>(true), source, texture_2d(floats), table, sampler);
    let entries = BindGroupLayoutEntries::sequential(wgpu::ShaderStages::FRAGMENT, entries);
    BindGroupLayoutDescriptor::new("ferrofx layer", &entries)
}

impl SpecializedRenderPipeline for LayerPipeline {
    type Key = (Canvas, Step);

    fn specialize(&self, (canvas, step): Self::Key) -> RenderPipelineDescriptor {
        let (entry_point, format, samples) = match step {
            Step::Cover => ("cover", canvas.format, canvas.samples),
            Step::Recover => ("recover", LINEAR_FORMAT, 1),
            Step::Blend => ("blend", canvas.format, canvas.samples),
        };
        let is_multisampled = step == Step::Blend && samples > 1;
        let mut shader_defs = vec![
            ShaderDefVal::UInt("TONEMAPPING_LUT_TEXTURE_BINDING_INDEX".into(), 3),
            ShaderDefVal::UInt("TONEMAPPING_LUT_SAMPLER_BINDING_INDEX".into(), 4),
            ShaderDefVal::UInt("SAMPLES".into(), samples),
        ];
        shader_defs.extend(is_multisampled.then(|| "MULTISAMPLED_SOURCE".into()));
        if let Some((method, dither)) = canvas.curve {
            shader_defs.extend(["CURVE".into(), crate::compat::tone_mapping_switch(method).into()]);
            shader_defs.extend((dither == DebandDither::Enabled).then(|| "DEBAND_DITHER".into()));
        }
        let blend = (step == Step::Blend).then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        RenderPipelineDescriptor {
            label: Some("ferrofx layer".into()),
            layout: vec![layout(is_multisampled)],
            vertex: self.fullscreen.to_vertex_state(),
            depth_stencil: (step == Step::Cover).then(|| wgpu::DepthStencilState {
                format: CORE_3D_DEPTH_FORMAT,
                depth_write_enabled: Some(true),
                depth_compare: Some(NEARER),
                stencil: default(),
                bias: default(),
            }),
            multisample: wgpu::MultisampleState { count: samples, ..default() },
            fragment: Some(FragmentState {
                shader: self.shader.clone(),
                shader_defs,
                entry_point: Some(entry_point.into()),
                targets: vec![Some(wgpu::ColorTargetState {
                    format,
                    blend,
                    write_mask: default(),
                })],
            }),
            ..default()
        }
    }
}

/// One step for one camera.
#[derive(Clone, Copy)]
pub(super) struct LayerDraw {
    pipeline: CachedRenderPipelineId,
    method: Tonemapping,
}

/// The steps that a camera needs. Without one, effects draw straight into its picture.
#[derive(Clone, Copy)]
pub(super) struct Layers {
    /// Takes the opaque layer and its depth, which have one sample.
    pub cover: Option<LayerDraw>,
    /// Takes the picture.
    pub recover: Option<LayerDraw>,
    /// Takes the clear layer and the recovered light.
    pub blend: Option<LayerDraw>,
}

#[derive(SystemParam)]
pub(super) struct LayerFactory<'w> {
    pipelines: ResMut<'w, SpecializedRenderPipelines<LayerPipeline>>,
    cache: Res<'w, PipelineCache>,
    shader: Res<'w, LayerShader>,
    fullscreen: Res<'w, FullscreenShader>,
}

impl LayerFactory<'_> {
    pub fn layers(&mut self, canvas: Canvas) -> Layers {
        let base =
            LayerPipeline { shader: self.shader.0.clone(), fullscreen: self.fullscreen.clone() };
        let method = canvas.curve.map_or(Tonemapping::None, |(method, _)| method);
        let mut draw = |step| LayerDraw {
            pipeline: self.pipelines.specialize(&self.cache, &base, (canvas, step)),
            method,
        };
        Layers {
            cover: (canvas.curve.is_some() || canvas.samples > 1).then(|| draw(Step::Cover)),
            recover: canvas.curve.map(|_| draw(Step::Recover)),
            blend: canvas.curve.map(|_| draw(Step::Blend)),
        }
    }
}

#[derive(SystemParam)]
pub(super) struct Compositor<'w> {
    cache: Res<'w, PipelineCache>,
    uniforms: Res<'w, ViewUniforms>,
    tables: Res<'w, TonemappingLuts>,
    images: Res<'w, RenderAssets<GpuImage>>,
    fallback: Res<'w, FallbackImage>,
    device: Res<'w, RenderDevice>,
}

impl Compositor<'_> {
    /// Bevy compiles its pipelines in the background.
    pub fn is_ready(&self, layers: &Layers) -> bool {
        let mut draws = [layers.cover, layers.recover, layers.blend].into_iter().flatten();
        draws.all(|draw| self.cache.get_render_pipeline(draw.pipeline).is_some())
    }

    pub fn draw(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        draw: LayerDraw,
        camera: &ViewUniformOffset,
        [source, second]: [&wgpu::TextureView; 2],
    ) {
        let pipeline = self.cache.get_render_pipeline(draw.pipeline);
        let Some((pipeline, uniforms)) = pipeline.zip(self.uniforms.uniforms.binding()) else {
            return;
        };
        let (table, sampler) =
            get_lut_bindings(&self.images, &self.tables, &draw.method, &self.fallback);
        let group = self.device.create_bind_group(
            "ferrofx layer",
            &self.cache.get_bind_group_layout(&layout(source.texture().sample_count() > 1)),
            &BindGroupEntries::sequential((uniforms, source, second, table, sampler)),
        );
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &*group, &[camera.offset]);
        pass.draw(0..3, 0..1);
    }
}
