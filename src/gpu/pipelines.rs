//! Pipelines, each built once per context: kernels by shader, draws by shader and target.

use std::collections::HashMap;
use std::sync::Mutex;

use super::binding::Layout;
use super::context::Build;
use super::{Context, Shader, Target, compat, lock};
use crate::wgpu;

#[derive(Clone)]
pub(crate) struct Pipeline<Raw> {
    pub raw: Raw,
    pub layout: Layout,
}

/// A shader that draws triangle strips into the host's pass, from its entry point `vertex`.
pub(crate) struct DrawShader {
    pub shader: Shader,
    pub instances: Option<wgpu::VertexBufferLayout<'static>>,
    pub coverage: Coverage,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Coverage {
    /// Hides what is behind it. The fragment entry points are `color`, `depth` and `color_and_depth`.
    Opaque,
    /// Tests depth and never writes it. The fragment entry point is `color`.
    Translucent,
    /// The same, but where pixels have several depth samples the entry point is `color_and_depth`.
    TranslucentBySample,
    /// Multiplies all that was drawn by twice the result of the entry point `color`.
    Filter,
}

impl Coverage {
    fn blend(self) -> wgpu::BlendState {
        use wgpu::BlendFactor::{Dst, One, Src, Zero};
        let sum = |src_factor, dst_factor| wgpu::BlendComponent {
            src_factor,
            dst_factor,
            operation: wgpu::BlendOperation::Add,
        };
        match self {
            Self::Filter => wgpu::BlendState { color: sum(Dst, Src), alpha: sum(Zero, One) },
            _ => wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING,
        }
    }
}

/// Kernels whose sources all start with one prelude, such as a user's hook.
#[derive(Default)]
pub(crate) struct KernelFamily {
    prelude: String,
    built: Mutex<HashMap<(&'static str, Build), Pipeline<wgpu::ComputePipeline>>>,
}

impl KernelFamily {
    pub fn new(prelude: String) -> Self {
        Self { prelude, built: Mutex::default() }
    }

    pub(super) fn pipeline(
        &self,
        context: &Context,
        shader: &Shader,
    ) -> Pipeline<wgpu::ComputePipeline> {
        let mut built = lock(&self.built);
        built
            .entry((shader.name, context.1))
            .or_insert_with(|| context.build_kernel(&self.prelude, shader))
            .clone()
    }
}

#[derive(Default)]
pub(super) struct PipelineCache {
    kernels: KernelFamily,
    draws: Mutex<HashMap<(&'static str, Target), Pipeline<wgpu::RenderPipeline>>>,
}

impl Context {
    pub(super) fn kernels(&self) -> &KernelFamily {
        &self.0.pipelines.kernels
    }

    /// `None` where the draw would leave no mark: a translucent one on a target without colour.
    pub(crate) fn draw_pipeline(
        &self,
        draw: &DrawShader,
        target: &Target,
    ) -> Option<Pipeline<wgpu::RenderPipeline>> {
        let fragment = match (draw.coverage, target.color.is_some(), target.depth.is_some()) {
            (Coverage::Opaque, true, true) => "color_and_depth",
            (Coverage::Opaque, false, _) => "depth",
            (Coverage::TranslucentBySample, true, _) if target.has_depth_samples() => {
                "color_and_depth"
            }
            (_, true, _) => "color",
            (_, false, _) => return None,
        };
        let mut draws = lock(&self.0.pipelines.draws);
        let entry = draws.entry((draw.shader.name, *target));
        Some(entry.or_insert_with(|| self.build_draw(draw, fragment, target)).clone())
    }

    fn build_kernel(&self, prelude: &str, shader: &Shader) -> Pipeline<wgpu::ComputePipeline> {
        let layout = Layout::new(self, shader.name, wgpu::ShaderStages::COMPUTE, shader.bindings);
        let groups = [Some(&self.0.staging.params_layout), Some(&layout.raw)];
        let raw = self.device().create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(&layout.label),
            layout: Some(&self.pipeline_layout(&layout.label, &groups)),
            module: &self.module(
                &layout.label,
                prelude.to_owned() + &shader.source_for(self.1 == Build::Lean),
            ),
            entry_point: Some("main"),
            compilation_options: wgpu::PipelineCompilationOptions {
                // Our kernels write workgroup memory before they read it, and clearing it is slow.
                zero_initialize_workgroup_memory: false,
                ..Default::default()
            },
            cache: None,
        });
        Pipeline { raw, layout }
    }

    fn build_draw(
        &self,
        draw: &DrawShader,
        fragment: &str,
        target: &Target,
    ) -> Pipeline<wgpu::RenderPipeline> {
        let stages = wgpu::ShaderStages::VERTEX_FRAGMENT;
        let layout = Layout::new(self, draw.shader.name, stages, draw.shader.bindings);
        let module = self.module(&layout.label, draw.shader.source());
        let instances = draw.instances.clone().map(compat::vertex_slot);
        let color = target.color.map(|format| {
            Some(wgpu::ColorTargetState {
                format,
                blend: Some(draw.coverage.blend()),
                write_mask: wgpu::ColorWrites::ALL,
            })
        });
        let raw = self.device().create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(&layout.label),
            layout: Some(&self.pipeline_layout(&layout.label, &[Some(&layout.raw)])),
            vertex: wgpu::VertexState {
                module: &module,
                entry_point: Some("vertex"),
                compilation_options: Default::default(),
                buffers: instances.as_slice(),
            },
            primitive: wgpu::PrimitiveState {
                topology: wgpu::PrimitiveTopology::TriangleStrip,
                ..Default::default()
            },
            depth_stencil: target.depth.map(|(format, compare)| wgpu::DepthStencilState {
                format,
                depth_write_enabled: Some(target.writes_depth && draw.coverage == Coverage::Opaque),
                depth_compare: Some(if draw.coverage == Coverage::Filter {
                    wgpu::CompareFunction::Always
                } else {
                    compare
                }),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState { count: target.samples, ..Default::default() },
            fragment: Some(wgpu::FragmentState {
                module: &module,
                entry_point: Some(fragment),
                compilation_options: Default::default(),
                targets: color.as_slice(),
            }),
            multiview_mask: None,
            cache: None,
        });
        Pipeline { raw, layout }
    }

    fn module(&self, label: &str, source: String) -> wgpu::ShaderModule {
        self.device().create_shader_module(wgpu::ShaderModuleDescriptor {
            label: Some(label),
            source: wgpu::ShaderSource::Wgsl(source.into()),
        })
    }

    fn pipeline_layout(
        &self,
        label: &str,
        bind_group_layouts: &[Option<&wgpu::BindGroupLayout>],
    ) -> wgpu::PipelineLayout {
        self.device().create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: Some(label),
            bind_group_layouts,
            immediate_size: 0,
        })
    }
}
