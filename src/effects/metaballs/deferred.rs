//! The surface's material as textures, for a host that lights it itself.

use super::surface::Surface;
use crate::gpu::{Bindings, Image, KernelSlot, Program};
use crate::shaders::effects::metaballs as wesl;
use crate::view::composite::{COLOR_FORMAT, wide_tiles};
use crate::{Context, Frame, Result, wgpu};

/// The material at each texel of [`SurfaceTextures`](crate::SurfaceTextures), after the balls'
/// colours and the material hook. All are zero where there is no surface.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct MaterialTextures<'a> {
    /// `Rgba16Float`: the base colour in linear RGB, with alpha 1.
    pub color: &'a wgpu::Texture,
    /// `Rgba8Unorm`: roughness as artists give it, which is not yet squared; metalness; the share
    /// that a non-metal reflects head-on; and ambient occlusion, which is 1 in the open.
    pub properties: &'a wgpu::Texture,
    /// `Rgba16Float`: emission, with transmission in alpha.
    pub emission: &'a wgpu::Texture,
}

pub(super) struct Deferred {
    color: Image,
    properties: Image,
    emission: Image,
    size: [u32; 2],
    kernel: KernelSlot,
}

footprint!(Deferred: color, properties, emission);

impl Deferred {
    pub fn new(context: &Context, size: [u32; 2]) -> Self {
        Self {
            color: context.image("material color", size, COLOR_FORMAT),
            properties: context.image("material properties", size, wgpu::TextureFormat::Rgba8Unorm),
            emission: context.image("material emission", size, COLOR_FORMAT),
            size,
            kernel: KernelSlot::default(),
        }
    }

    /// # Errors
    /// If the platform's compiler refuses the kernel with the material hook.
    pub fn build(context: &Context, surface: &Surface) -> Result<()> {
        (surface.material_hook.iter())
            .try_for_each(|hook| hook.build_kernels(context, &[&wesl::DEFERRED]))
    }

    pub fn program(surface: &Surface) -> Program<'_> {
        Program(&wesl::DEFERRED, surface.material_hook.as_deref())
    }

    pub fn textures(&self) -> MaterialTextures<'_> {
        MaterialTextures {
            color: &self.color.texture,
            properties: &self.properties.texture,
            emission: &self.emission.texture,
        }
    }

    /// `seen` is what `texel.wesl` binds.
    pub fn run(&mut self, frame: &mut Frame<'_>, surface: &Surface, seen: Bindings<'_>) {
        let bindings = seen
            .with("color_out", &self.color)
            .with("properties_out", &self.properties)
            .with("emission_out", &self.emission);
        let kernel = self.kernel.select(frame.context(), Self::program(surface));
        kernel.run(frame, &(), &bindings, wide_tiles(self.size));
    }
}
