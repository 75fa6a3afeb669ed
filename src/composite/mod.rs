//! Bringing what a kernel traced into the host's pass, with depth.

use crate::gpu::Binding::{Load, Uniform};
use crate::gpu::{Coverage, DrawShader, Image, Shader};
use crate::view::{Drawing, VIEW_CONSTANT};
use crate::{Context, View, wgpu};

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

/// A view-sized picture for kernels to fill.
pub(crate) struct Layer {
    pub size: [u32; 2],
    /// Straight linear light, with coverage in alpha.
    pub color: Image,
    /// As the host's depth buffer would hold it.
    pub depth: Image,
    pub drawing: Drawing,
}

impl Layer {
    pub fn new(context: &Context, view: &View, size: [u32; 2]) -> Self {
        let color = context.image("layer color", size, COLOR_FORMAT);
        let depth = context.image("layer depth", size, DEPTH_FORMAT);
        let drawing = Drawing::new(view, &COMPOSITE, &[&color, &depth]);
        Self { size, color, depth, drawing }
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>) {
        self.drawing.draw(pass, 1);
    }
}

#[cfg(test)]
pub(crate) static SHADERS: &[&Shader] = &[&COMPOSITE.shader];
