//! The pipelines that draw props.

use ferrofx::wgpu::{self, CompareFunction};

use crate::gpu::Gpu;
use crate::host::{COLOR, DEPTH};
use crate::lights::{CASCADE_BLEND, Quality, Sun};

pub struct PropPipelines {
    pub shadow: wgpu::RenderPipeline,
    pub color: wgpu::RenderPipeline,
}

impl PropPipelines {
    /// Cut-outs have their own, since a shader that may discard is slower for every prop.
    pub fn new(gpu: &Gpu, quality: Quality, cuts_out: bool) -> Self {
        let Quality { lights, shadow_size, samples, .. } = quality;
        let cascades = if let Sun::Cascades(count) = quality.sun { count } else { 0 };
        let (cut, shadow_stage) = if cuts_out {
            (
                "if texel_of(in).a < in.color.a { discard; }",
                "@fragment fn fragment(in: Varyings) { cut_out(in); }",
            )
        } else {
            ("", "")
        };
        let shared =
            format!("{}\nfn cut_out(in: Varyings) {{ {cut} }}\n", include_str!("prop.wgsl"));
        let lit = format!(
            "const LIGHTS = {lights}u; const SHADOW_SIZE = {shadow_size}u; \
             const CASCADES = {cascades}u; const CASCADE_BLEND = {CASCADE_BLEND};\n{shared}{}",
            include_str!("host.wgsl")
        );
        let layout = |attributes| wgpu::VertexBufferLayout {
            array_stride: 48,
            step_mode: wgpu::VertexStepMode::Vertex,
            attributes,
        };
        let (shape, look) = (
            wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4],
            wgpu::vertex_attr_array![2 => Float32x4, 3 => Float32x4, 4 => Float32x4],
        );
        let depth = |compare, slope_scale| wgpu::DepthStencilState {
            format: DEPTH,
            depth_write_enabled: Some(true),
            depth_compare: Some(compare),
            stencil: Default::default(),
            bias: wgpu::DepthBiasState { slope_scale, ..Default::default() },
        };
        let buffers = [layout(&shape), layout(&look)];
        let [nearer, nearer_reversed] =
            [depth(CompareFunction::Less, 1.5), depth(CompareFunction::Greater, 0.0)].map(Some);
        Self {
            shadow: gpu.pipeline(&(shared + shadow_stage), &buffers, None, nearer, 1),
            color: gpu.pipeline(&lit, &buffers, Some(COLOR), nearer_reversed, samples),
        }
    }
}
