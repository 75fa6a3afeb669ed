//! The passes that cast rays: one from the eye for each texel, and more from what that hit.

use super::surface::{Surface, SurfaceShaders, SurfaceUniform, TILE, surface_shaders};
use crate::composite::DEPTH_FORMAT;
use crate::gpu::{Image, KernelSlot};
use crate::wgpu::TextureFormat::{R32Float, Rgba8Unorm, Rgba16Float};
use crate::{Context, Frame, wgpu};

pub(super) static TRACE: SurfaceShaders = surface_shaders!(
    "trace",
    ["metaballs/trace"],
    [Store(DEPTH_FORMAT), Store(Rgba16Float), Store(Rgba8Unorm), Store(R32Float)]
);
pub(super) static SECONDARY: SurfaceShaders = surface_shaders!(
    "secondary",
    ["common/reflection", "metaballs/secondary"],
    [Load, Load, Store(R32Float), Store(Rgba16Float), Store(Rgba8Unorm)]
);

pub(super) struct Tracer {
    /// A [`SurfaceUniform`].
    pub uniform: wgpu::Buffer,
    pub tiles: [u32; 2],
    pub depth: Image,
    pub normal: Image,
    pub color: Image,
    pub distance: Image,
    /// These three are a single texel where no secondary rays are cast.
    pub thickness: Image,
    pub exit: Image,
    pub visibility: Image,
    trace: KernelSlot,
    secondary: Option<KernelSlot>,
}

footprint!(Tracer: uniform, depth, normal, color, distance, thickness, exit, visibility);

impl Tracer {
    pub fn new(context: &Context, size: [u32; 2], casts_secondary_rays: bool) -> Self {
        let secondary_size = if casts_secondary_rays { size } else { [1, 1] };
        Self {
            uniform: context.array::<SurfaceUniform>("surface", 1, wgpu::BufferUsages::UNIFORM),
            tiles: size.map(|side| side.div_ceil(TILE)),
            depth: context.image("surface depth", size, DEPTH_FORMAT),
            normal: context.image("surface normal", size, Rgba16Float),
            color: context.image("surface color", size, Rgba8Unorm),
            distance: context.image("surface distance", size, R32Float),
            thickness: context.image("surface thickness", secondary_size, R32Float),
            exit: context.image("surface exit", secondary_size, Rgba16Float),
            visibility: context.image("surface visibility", secondary_size, Rgba8Unorm),
            trace: KernelSlot::default(),
            secondary: casts_secondary_rays.then(KernelSlot::default),
        }
    }

    pub fn run(&mut self, frame: &mut Frame<'_>, surface: &Surface, uniform: SurfaceUniform) {
        frame.upload(&self.uniform, &[uniform]);
        let Self { uniform, depth, normal, color, distance, thickness, exit, visibility, .. } =
            self;
        let kernel = self.trace.select(frame.context(), surface.variant(&TRACE));
        kernel.run(
            frame,
            &(),
            &surface.resources(uniform, &[depth, normal, color, distance]),
            self.tiles,
        );
        if let Some(slot) = &mut self.secondary {
            let resources =
                surface.resources(uniform, &[normal, distance, thickness, exit, visibility]);
            slot.select(frame.context(), surface.variant(&SECONDARY)).run(
                frame,
                &(),
                &resources,
                self.tiles,
            );
        }
    }
}
