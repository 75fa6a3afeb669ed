//! What a gas holds on the GPU, and all its kernels may bind.

use super::eddies::eddy_texture;
use super::grid::{Extent, count};
use crate::gpu::{Bindings, Image, Kernel, Shader, Voxels};
use crate::{Context, wgpu};

twin! {
    pub(super) struct GasStatus {
        pub is_occupied: u32,
        pub speed_unit: f32,
        pub scrolled: [i32; 3],
    }
}

pub(super) struct GasFields {
    pub extent: Extent,
    pub faces: wgpu::Buffer,
    pub flow: Voxels,
    pub contents: Voxels,
    pub tints: Option<Voxels>,
    pub status: wgpu::Buffer,
    pub surroundings: wgpu::Buffer,
    /// They hold nothing from one pass to the next.
    pub scratch: [Voxels; 2],
    eddies: Image,
    clamped: wgpu::Sampler,
    repeated: wgpu::Sampler,
}

footprint!(GasFields: faces, flow, contents, tints, status, surroundings, scratch, eddies);

impl GasFields {
    pub fn new(context: &Context, extent: Extent) -> Self {
        Self {
            extent,
            faces: context.storage::<[f32; 3]>("gas faces", count(extent.sites())),
            flow: Voxels::new(context, "gas flow", extent.cells),
            contents: Voxels::new(context, "gas contents", extent.voxels()),
            tints: extent.is_colored.then(|| Voxels::new(context, "gas tints", extent.voxels())),
            status: context.storage::<GasStatus>("gas status", 1),
            surroundings: extent.layout().field(context, "gas surroundings"),
            scratch: [(); 2].map(|()| Voxels::new(context, "gas scratch", extent.scratch())),
            eddies: eddy_texture(context),
            clamped: context.bilinear_sampler(),
            repeated: context.sampler(wgpu::AddressMode::Repeat),
        }
    }

    /// The contents, and the tints if there are any.
    pub fn carried(&self) -> impl Iterator<Item = &Voxels> {
        std::iter::once(&self.contents).chain(&self.tints)
    }

    pub fn bindings(&self) -> Bindings<'_> {
        Bindings::new()
            .with("faces", &self.faces)
            .with("flow", &self.flow.image)
            .with("contents", &self.contents.image)
            .with("status", &self.status)
            .with("surroundings", &self.surroundings)
            .with("eddies", &self.eddies)
            .with("clamped", &self.clamped)
            .with("repeated", &self.repeated)
    }
}

/// A kernel as this device needs it for writing [`Voxels`].
pub(super) fn kernel(context: &Context, shader: &'static Shader) -> Kernel {
    Kernel::new(context, shader.variant(Voxels::features(context)))
}

pub(super) fn optional_kernel(context: &Context, shader: &'static Shader) -> Kernel {
    Kernel::optional(context, shader.variant(Voxels::features(context)))
}
