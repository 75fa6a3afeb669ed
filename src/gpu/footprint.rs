//! Adding up an effect's GPU memory.

use std::collections::HashSet;

use super::binding::Handle;
use super::{Image, Kernel, Volume};
use crate::wgpu;

/// Each resource counts once, however many fields hold it.
#[derive(Default)]
pub(crate) struct Resources {
    buffers: HashSet<wgpu::Buffer>,
    textures: HashSet<wgpu::Texture>,
}

/// What holds buffers and textures of ours. `footprint!` writes it for a struct.
pub(crate) trait Footprint {
    fn list(&self, resources: &mut Resources);

    fn bytes(&self) -> u64 {
        let mut resources = Resources::default();
        self.list(&mut resources);
        let texels = resources.textures.iter().map(texture_bytes);
        resources.buffers.iter().map(wgpu::Buffer::size).chain(texels).sum()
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
            Self::HostTexture(texture) => texture_bytes(texture),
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

/// For tuples that hold one.
impl Footprint for Kernel {
    fn list(&self, _: &mut Resources) {}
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
