//! Tone mapping for effects, under a camera without HDR.
//!
//! Bevy then tone maps inside each material, and has no pass for it. So effects draw their linear
//! light into a layer, and `tone.wgsl` takes that through Bevy's own curve on its way into the
//! picture. Glass and fog mix with the light behind them, which it first recovers from the picture.

use bevy::core_pipeline::FullscreenShader;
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

/// Of the layer, and of the recovered light.
pub(super) const LINEAR_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba16Float;

pub(super) fn plugin(app: &mut App) {
    let shader = Shader::from_wgsl(include_str!("tone.wgsl"), "bevy_ferrofx/tone.wgsl");
    let shader = ToneShader(app.world_mut().resource_mut::<Assets<Shader>>().add(shader));
    app.sub_app_mut(RenderApp)
        .insert_resource(shader)
        .init_gpu_resource::<SpecializedRenderPipelines<TonePipeline>>();
}

#[derive(Resource)]
pub(super) struct ToneShader(Handle<Shader>);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Step {
    Recover,
    BlendOpaque,
    BlendClear,
}

/// A camera's way of tone mapping, and the picture that it has.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Curve {
    pub method: Tonemapping,
    pub dither: DebandDither,
    pub format: wgpu::TextureFormat,
    pub samples: u32,
}

pub(super) struct TonePipeline {
    shader: Handle<Shader>,
    fullscreen: FullscreenShader,
}

fn layout(is_multisampled: bool) -> BindGroupLayoutDescriptor {
    let floats = wgpu::TextureSampleType::Float { filterable: false };
    let source = if is_multisampled { texture_2d_multisampled(floats) } else { texture_2d(floats) };
    let [table, sampler] = get_lut_bind_group_layout_entries();
    let entries = (uniform_buffer::<ViewUniform>(true), source, texture_2d(floats), table, sampler);
    let entries = BindGroupLayoutEntries::sequential(wgpu::ShaderStages::FRAGMENT, entries);
    BindGroupLayoutDescriptor::new("ferrofx tone", &entries)
}

impl SpecializedRenderPipeline for TonePipeline {
    type Key = (Curve, Step);

    fn specialize(&self, (curve, step): Self::Key) -> RenderPipelineDescriptor {
        let (entry_point, format, blend, samples) = match step {
            Step::Recover => ("recover", LINEAR_FORMAT, None, 1),
            _ => (
                "blend",
                curve.format,
                Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
                curve.samples,
            ),
        };
        let switches = [
            (crate::compat::tone_mapping_switch(curve.method), true),
            ("DEBAND_DITHER", curve.dither == DebandDither::Enabled),
            ("MULTISAMPLED", samples > 1),
            ("CLEAR", step == Step::BlendClear),
        ];
        let mut shader_defs = vec![
            ShaderDefVal::UInt("TONEMAPPING_LUT_TEXTURE_BINDING_INDEX".into(), 3),
            ShaderDefVal::UInt("TONEMAPPING_LUT_SAMPLER_BINDING_INDEX".into(), 4),
        ];
        shader_defs
            .extend(switches.iter().filter(|(_, is_on)| *is_on).map(|&(name, _)| name.into()));
        RenderPipelineDescriptor {
            label: Some("ferrofx tone".into()),
            layout: vec![layout(samples > 1)],
            vertex: self.fullscreen.to_vertex_state(),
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

/// One camera's pipelines, in the order of the [`Step`]s.
#[derive(Clone, Copy)]
pub(super) struct Tone {
    method: Tonemapping,
    pipelines: [CachedRenderPipelineId; 3],
}

#[derive(SystemParam)]
pub(super) struct ToneFactory<'w> {
    pipelines: ResMut<'w, SpecializedRenderPipelines<TonePipeline>>,
    cache: Res<'w, PipelineCache>,
    shader: Res<'w, ToneShader>,
    fullscreen: Res<'w, FullscreenShader>,
}

impl ToneFactory<'_> {
    pub fn tone(&mut self, curve: Curve) -> Tone {
        let base =
            TonePipeline { shader: self.shader.0.clone(), fullscreen: self.fullscreen.clone() };
        let steps = [Step::Recover, Step::BlendOpaque, Step::BlendClear];
        let pipelines =
            steps.map(|step| self.pipelines.specialize(&self.cache, &base, (curve, step)));
        Tone { method: curve.method, pipelines }
    }
}

#[derive(SystemParam)]
pub(super) struct ToneMapper<'w> {
    cache: Res<'w, PipelineCache>,
    uniforms: Res<'w, ViewUniforms>,
    tables: Res<'w, TonemappingLuts>,
    images: Res<'w, RenderAssets<GpuImage>>,
    fallback: Res<'w, FallbackImage>,
    device: Res<'w, RenderDevice>,
}

impl ToneMapper<'_> {
    /// Bevy compiles its pipelines in the background.
    pub fn is_ready(&self, tone: &Tone) -> bool {
        tone.pipelines.iter().all(|&id| self.cache.get_render_pipeline(id).is_some())
    }

    /// Takes one step from `source` into the pass.
    pub fn draw(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        (tone, step): (&Tone, Step),
        camera: &ViewUniformOffset,
        source: &wgpu::TextureView,
        light_behind: Option<&wgpu::TextureView>,
    ) {
        let pipeline = self.cache.get_render_pipeline(tone.pipelines[step as usize]);
        let Some((pipeline, uniforms)) = pipeline.zip(self.uniforms.uniforms.binding()) else {
            return;
        };
        let (table, sampler) =
            get_lut_bindings(&self.images, &self.tables, &tone.method, &self.fallback);
        let behind = light_behind.unwrap_or(&self.fallback.d2.texture_view);
        let group = self.device.create_bind_group(
            "ferrofx tone",
            &self.cache.get_bind_group_layout(&layout(source.texture().sample_count() > 1)),
            &BindGroupEntries::sequential((uniforms, source, behind, table, sampler)),
        );
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &*group, &[camera.offset]);
        pass.draw(0..3, 0..1);
    }
}
