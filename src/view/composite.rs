//! Bringing what a kernel traced into the host's pass, with depth.

use super::OpaqueLayer;
use crate::gpu::{Bindings, Coverage, DrawShader, Image, Kernel};
use crate::shaders::view::composite as wesl;
use crate::shaders::view::composite::blocks::{BLOCK_TEXELS, WIDE_TILE};
use crate::{Context, Frame, wgpu};

pub(crate) const COLOR_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba16Float;
pub(crate) const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::R32Float;

pub(crate) static COMPOSITE: DrawShader =
    DrawShader { shader: &wesl::LAYER, instances: &[], coverage: Coverage::Opaque };
pub(crate) static COMPOSITE_MOTION: DrawShader =
    DrawShader { shader: &wesl::LAYER_MOTION, instances: &[], coverage: Coverage::Motion };

twin! {
    pub(crate) struct ResolveParams {
        size: [u32; 2],
        downscale: f32,
        antialiased: u32,
    }
}

twin! {
    pub(crate) struct LayerStyle {
        block_sides: [f32; 4],
    }
}

/// Which parts of a traced picture need work, and which have anything to draw; see
/// `shaders/view/composite/blocks.wesl`.
pub(crate) struct Blocks {
    pub states: wgpu::Buffer,
    /// A texel for each block.
    pub drawn: Image,
    pub counts: [u32; 2],
}

footprint!(Blocks: states, drawn);

impl Blocks {
    pub fn new(context: &Context, texels: [u32; 2]) -> Self {
        let counts = texels.map(|side| side.div_ceil(BLOCK_TEXELS));
        Self {
            states: context.storage::<u32>("block states", (counts[0] * counts[1]) as usize),
            drawn: context.image("drawn blocks", counts, wgpu::TextureFormat::R32Float),
            counts,
        }
    }

    /// The `style` of [`COMPOSITE`], which takes an instance for each block.
    pub fn style(downscale: u32) -> LayerStyle {
        LayerStyle { block_sides: [(BLOCK_TEXELS * downscale) as f32; 4] }
    }
}

/// How many square workgroups of side `WIDE_TILE` give each texel a thread.
pub(crate) fn wide_tiles(size: [u32; 2]) -> [u32; 2] {
    size.map(|side| side.div_ceil(WIDE_TILE))
}

/// Brings traced texels to the view's size, and smooths their silhouettes.
pub(crate) struct Resolver {
    pub pixels: OpaqueLayer,
    size: [u32; 2],
    kernel: Kernel,
}

footprint!(Resolver: pixels);

impl Resolver {
    pub fn new(context: &Context, size: [u32; 2]) -> Self {
        let color = context.image("layer color", size, COLOR_FORMAT);
        let depth = context.image("layer depth", size, DEPTH_FORMAT);
        Self {
            pixels: OpaqueLayer { color, depth },
            size,
            kernel: Kernel::new(context, &wesl::RESOLVE),
        }
    }

    pub fn run(
        &mut self,
        frame: &mut Frame<'_>,
        texels: &OpaqueLayer,
        edges: &Image,
        blocks: &Blocks,
        downscale: u32,
        antialiased: bool,
    ) {
        let params = ResolveParams {
            size: self.size,
            downscale: downscale as f32,
            antialiased: antialiased.into(),
        };
        let bindings = Bindings::new()
            .with("colors", &texels.color)
            .with("edges", edges)
            .with("depths", &texels.depth)
            .with("block_states", &blocks.states)
            .with("blocks_out", &blocks.drawn)
            .with("color_out", &self.pixels.color)
            .with("depth_out", &self.pixels.depth);
        self.kernel.run(frame, &params, &bindings, wide_tiles(self.size));
    }
}
