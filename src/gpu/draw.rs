//! Pipelines that draw into the host's pass.

use std::sync::Arc;

use super::bind_groups::Layout;
use super::pipelines::Pipeline;
use super::shader::CheckedHook;
use super::{Context, Family, Features, Shader, Target, compat};
use crate::{Result, wgpu};

pub(crate) const DISTANCE_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rg16Float;

pub(crate) type DrawPipeline = Pipeline<wgpu::RenderPipeline>;

/// A shader that draws triangle strips into the host's pass, from its entry point `vertex`.
#[derive(Clone, Copy)]
pub(crate) struct DrawShader {
    pub shader: &'static Shader,
    /// Its vertex buffers, which step by the instance.
    pub instances: &'static [wgpu::VertexBufferLayout<'static>],
    pub coverage: Coverage,
}

impl DrawShader {
    pub fn variant(self, features: Features) -> Self {
        Self { shader: self.shader.variant(features), ..self }
    }

    /// `None` where the draw would leave no mark: a translucent one on a target without colour.
    fn fragment_entry(&self, target: &Target) -> Option<&'static str> {
        Some(match (self.coverage, target.color.is_some(), target.depth.is_some()) {
            (Coverage::Opaque, false, _) => "depth",
            (_, false, _) => return None,
            (Coverage::Motion, ..) => "motion",
            (Coverage::Offscreen, ..) => "color_and_distance",
            (Coverage::Opaque | Coverage::TranslucentAtDepth, _, true) => "color_and_depth",
            (Coverage::TranslucentBySample, ..) if target.has_depth_samples() => "color_and_depth",
            _ => "color",
        })
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Coverage {
    /// Hides what is behind it. The fragment entry points are `color`, `depth` and
    /// `color_and_depth`.
    Opaque,
    /// Tests depth and never writes it. The fragment entry point is `color`.
    Translucent,
    /// The same, but where pixels have several depth samples the entry point is `color_and_depth`.
    TranslucentBySample,
    /// The same, but that is the entry point wherever there is depth.
    TranslucentAtDepth,
    /// Blends the entry point `color_and_distance` into a pass of our own, whose second attachment
    /// has [`DISTANCE_FORMAT`].
    Offscreen,
    /// Multiplies all that was drawn by twice the result of the entry point `color`.
    Filter,
    /// Replaces what was drawn with the result of the entry point `motion`, also where that has the
    /// same depth.
    Motion,
}

impl Coverage {
    fn blend(self) -> Option<wgpu::BlendState> {
        use wgpu::BlendFactor::{Dst, One, Src, Zero};
        let sum = |src_factor, dst_factor| wgpu::BlendComponent {
            src_factor,
            dst_factor,
            operation: wgpu::BlendOperation::Add,
        };
        match self {
            Self::Motion => None,
            Self::Filter => Some(wgpu::BlendState { color: sum(Dst, Src), alpha: sum(Zero, One) }),
            _ => Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
        }
    }

    fn depth_test(self, hosts: wgpu::CompareFunction) -> wgpu::CompareFunction {
        use wgpu::CompareFunction::{Always, Greater, GreaterEqual, Less, LessEqual};
        match (self, hosts) {
            (Self::Filter, _) => Always,
            (Self::Motion, Less) => LessEqual,
            (Self::Motion, Greater) => GreaterEqual,
            _ => hosts,
        }
    }
}

impl Family {
    /// `None` where the draw would leave no mark.
    ///
    /// # Errors
    /// If the platform's compiler refuses it with the family's hooks.
    pub fn draw_pipeline(
        &self,
        context: &Context,
        draw: &DrawShader,
        target: &Target,
    ) -> Result<Option<DrawPipeline>> {
        let Some(fragment) = draw.fragment_entry(target) else { return Ok(None) };
        let build = || context.build_draw(draw, fragment, target, &self.hooks);
        self.draw_once(context, (draw.shader.name, *target), build).map(Some)
    }
}

impl Context {
    /// Likewise, for a draw without a hook.
    pub(crate) fn draw_pipeline(&self, draw: &DrawShader, target: &Target) -> Option<DrawPipeline> {
        self.unhooked().draw_pipeline(self, draw, target).ok().flatten()
    }

    fn build_draw(
        &self,
        draw: &DrawShader,
        fragment: &str,
        target: &Target,
        hooks: &[Arc<CheckedHook>],
    ) -> DrawPipeline {
        let layout = Layout::new(self, draw.shader, wgpu::ShaderStages::VERTEX_FRAGMENT);
        let (module, groups) = self.module(&layout.label, draw.shader, hooks, vec![&layout.raw]);
        let instances: Vec<_> = draw.instances.iter().cloned().map(compat::vertex_slot).collect();
        let can_write_depth = matches!(draw.coverage, Coverage::Opaque | Coverage::Motion);
        let distance = (draw.coverage == Coverage::Offscreen).then_some(DISTANCE_FORMAT);
        let colors = target.color.into_iter().chain(distance).map(|format| {
            Some(wgpu::ColorTargetState {
                format,
                blend: draw.coverage.blend(),
                write_mask: wgpu::ColorWrites::ALL,
            })
        });
        let raw = self.device().create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(&layout.label),
            layout: Some(&groups),
            vertex: wgpu::VertexState {
                module: &module,
                entry_point: Some("vertex"),
                compilation_options: Default::default(),
                buffers: &instances,
            },
            primitive: wgpu::PrimitiveState {
                topology: wgpu::PrimitiveTopology::TriangleStrip,
                ..Default::default()
            },
            depth_stencil: target.depth.map(|(format, compare)| wgpu::DepthStencilState {
                format,
                depth_write_enabled: Some(target.writes_depth && can_write_depth),
                depth_compare: Some(draw.coverage.depth_test(compare)),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState { count: target.samples, ..Default::default() },
            fragment: Some(wgpu::FragmentState {
                module: &module,
                entry_point: Some(fragment),
                compilation_options: Default::default(),
                targets: &colors.collect::<Vec<_>>(),
            }),
            multiview_mask: None,
            cache: None,
        });
        Pipeline { raw, layout }
    }
}
