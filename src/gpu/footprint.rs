//! Going through all that an effect holds on the GPU, to add up its memory or compile its kernels.

use std::collections::HashSet;
use std::sync::Arc;

use super::binding::Handle;
use super::family::SharedKernel;
use super::{Context, Image, Kernel, Stage, Volume};
use crate::wgpu;

/// Direct3D 12 gives every buffer and texture a multiple of this.
const DIRECT3D_GRANULE_BYTES: u64 = 64 << 10;

/// Each buffer and texture counts once, however many fields hold it.
#[derive(Default)]
pub(crate) struct Resources {
    buffers: HashSet<wgpu::Buffer>,
    textures: HashSet<wgpu::Texture>,
    kernels: Vec<(Arc<SharedKernel>, Stage)>,
}

/// What holds buffers, textures and kernels of ours. `footprint!` writes it for a struct.
pub(crate) trait Footprint {
    fn list(&self, resources: &mut Resources);
}

impl Resources {
    pub(super) fn of(owner: &(impl Footprint + ?Sized)) -> Self {
        let mut resources = Self::default();
        owner.list(&mut resources);
        resources
    }

    pub(super) fn kernels_due_by(self, stage: Stage) -> impl Iterator<Item = Arc<SharedKernel>> {
        self.kernels.into_iter().filter(move |(_, own)| *own <= stage).map(|(kernel, _)| kernel)
    }
}

impl Context {
    /// The GPU memory that an owner takes on this device.
    pub(crate) fn bytes_of(&self, owner: &impl Footprint) -> u64 {
        let Resources { buffers, textures, .. } = Resources::of(owner);
        let granule =
            if self.0.backend == wgpu::Backend::Dx12 { DIRECT3D_GRANULE_BYTES } else { 1 };
        let sizes =
            buffers.iter().map(wgpu::Buffer::size).chain(textures.iter().map(texture_bytes));
        sizes.map(|size| size.next_multiple_of(granule)).sum()
    }
}

fn texture_bytes(texture: &wgpu::Texture) -> u64 {
    texture.format().theoretical_memory_footprint(texture.size())
}

impl Handle {
    pub(super) fn bytes(&self) -> u64 {
        match self {
            Self::Buffer(buffer) => buffer.size(),
            Self::Texture(view) => texture_bytes(view.texture()),
            Self::HostTexture(texture, _) => texture_bytes(texture),
            Self::Sampler(_) => 0,
        }
    }
}

impl Footprint for wgpu::Buffer {
    fn list(&self, resources: &mut Resources) {
        resources.buffers.insert(self.clone());
    }
}

impl Footprint for Image {
    fn list(&self, resources: &mut Resources) {
        resources.textures.insert(self.texture.clone());
    }
}

footprint!(Volume: image, texels);

impl Footprint for Kernel {
    fn list(&self, resources: &mut Resources) {
        resources.kernels.push((Arc::clone(&self.shared), self.stage));
    }
}

impl<T: Footprint> Footprint for [T] {
    fn list(&self, resources: &mut Resources) {
        self.iter().for_each(|item| item.list(resources));
    }
}

impl<T: Footprint, const N: usize> Footprint for [T; N] {
    fn list(&self, resources: &mut Resources) {
        self.as_slice().list(resources);
    }
}

impl<T: Footprint> Footprint for Vec<T> {
    fn list(&self, resources: &mut Resources) {
        self.as_slice().list(resources);
    }
}

impl<T: Footprint> Footprint for &T {
    fn list(&self, resources: &mut Resources) {
        T::list(self, resources);
    }
}

impl<T: Footprint> Footprint for Arc<T> {
    fn list(&self, resources: &mut Resources) {
        T::list(self, resources);
    }
}

impl<T: Footprint> Footprint for Option<T> {
    fn list(&self, resources: &mut Resources) {
        self.as_slice().list(resources);
    }
}

impl<A: Footprint, B: Footprint> Footprint for (A, B) {
    fn list(&self, resources: &mut Resources) {
        self.0.list(resources);
        self.1.list(resources);
    }
}
