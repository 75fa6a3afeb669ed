//! Bringing what a kernel traced into the host's pass, with depth.

use crate::gpu::Binding::{Load, Store, Uniform};
use crate::gpu::{Constant, Coverage, DrawShader, Image, Kernel, Shader};
use crate::view::{Solid, VIEW_CONSTANT};
use crate::{Context, Frame, wgpu};

pub(crate) const COLOR_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba16Float;
pub(crate) const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::R32Float;

pub(crate) static COMPOSITE: DrawShader = DrawShader {
    shader: Shader {
        name: "composite",
        constants: &[VIEW_CONSTANT],
        files: wgsl![
            "common/lens",
            "common/view",
            "common/output",
            "common/quad",
            "composite/layer"
        ],
        bindings: &[Uniform, Uniform, Load, Load],
    },
    instances: None,
    coverage: Coverage::Opaque,
};

/// In texels: what a texel holds that knows of no silhouette.
pub(crate) const NO_EDGE: Constant = Constant::F32("NO_EDGE", 16.0);

pub(crate) static RESOLVE: Shader = Shader {
    name: "composite resolve",
    constants: &[NO_EDGE],
    files: wgsl!["composite/resolve"],
    bindings: &[Load, Load, Load, Store(COLOR_FORMAT), Store(DEPTH_FORMAT)],
};

twin! {
    pub(crate) struct ResolveParams {
        size: [u32; 2],
        downscale: f32,
        antialiased: u32,
    }
}

/// Brings traced texels to the view's size, and smooths their silhouettes.
pub(crate) struct Resolver {
    pub pixels: Solid,
    size: [u32; 2],
    kernel: Kernel,
}

footprint!(Resolver: pixels);

impl Resolver {
    pub fn new(context: &Context, size: [u32; 2]) -> Self {
        let color = context.image("layer color", size, COLOR_FORMAT);
        let depth = context.image("layer depth", size, DEPTH_FORMAT);
        Self { pixels: Solid { color, depth }, size, kernel: Kernel::new(context, &RESOLVE) }
    }

    pub fn run(
        &mut self,
        frame: &mut Frame<'_>,
        texels: &Solid,
        edges: &Image,
        downscale: u32,
        antialiased: bool,
    ) {
        let params = ResolveParams {
            size: self.size,
            downscale: downscale as f32,
            antialiased: antialiased.into(),
        };
        self.kernel.run(
            frame,
            &params,
            &[&texels.color, edges, &texels.depth, &self.pixels.color, &self.pixels.depth],
            self.size.map(|side| side.div_ceil(8)),
        );
    }
}

#[cfg(test)]
pub(crate) static SHADERS: &[&Shader] = &[&COMPOSITE.shader, &RESOLVE];
