//! Creating buffers and textures. Callers have checked the sizes against the device's limits.

use std::sync::OnceLock;

use bytemuck::Pod;

use super::{Context, Frame, compat};
use crate::wgpu;

/// A texture that kernels write, and that shaders and the host read.
#[derive(Clone, Debug)]
pub(crate) struct Image {
    pub texture: wgpu::Texture,
    pub view: wgpu::TextureView,
}

impl Image {
    pub fn size(&self) -> [u32; 2] {
        [self.texture.width(), self.texture.height()]
    }
}

/// A 3D texture that kernels fill through a buffer: on OpenGL, they can only store to its first
/// layer.
pub(crate) struct Volume {
    pub image: Image,
    /// Its rows are padded to a multiple of 256 bytes.
    pub texels: wgpu::Buffer,
}

impl Volume {
    pub fn copy_texels(&self, frame: &mut Frame<'_>) {
        let (texture, size) = (&self.image.texture, self.image.texture.size());
        let layout = wgpu::TexelCopyBufferLayout {
            offset: 0,
            bytes_per_row: Some(
                self.texels.size() as u32 / (size.height * size.depth_or_array_layers),
            ),
            rows_per_image: Some(size.height),
        };
        let source = wgpu::TexelCopyBufferInfo { buffer: &self.texels, layout };
        frame.commands().copy_buffer_to_texture(source, texture.as_image_copy(), size);
    }
}

/// Black textures for bindings that have nothing to show, and the sampler for any cubemap.
pub(crate) struct StandIns {
    pub flat: wgpu::Texture,
    pub cube: wgpu::Texture,
    pub trilinear: wgpu::Sampler,
    for_shadows: OnceLock<ShadowStandIns>,
}

/// Depth textures for the places that have no shadow map, and the sampler for those that have.
pub(crate) struct ShadowStandIns {
    pub flat: wgpu::Texture,
    pub array: wgpu::Texture,
    pub cube: wgpu::Texture,
    pub not_greater: wgpu::Sampler,
}

/// One texel in each layer. Six make a cube.
fn stand_in(device: &wgpu::Device, format: wgpu::TextureFormat, layers: u32) -> wgpu::Texture {
    let usage = wgpu::TextureUsages::TEXTURE_BINDING;
    let mut descriptor = compat::texture_2d("ferrofx stand-in", [1, 1], format, 1, usage);
    descriptor.size.depth_or_array_layers = layers;
    if layers == 6 {
        compat::make_cube(&mut descriptor);
    }
    device.create_texture(&descriptor)
}

impl StandIns {
    pub(super) fn new(device: &wgpu::Device) -> Self {
        let [flat, cube] =
            [1, 6].map(|layers| stand_in(device, wgpu::TextureFormat::Rgba8Unorm, layers));
        let trilinear = device.create_sampler(&wgpu::SamplerDescriptor {
            label: Some("ferrofx trilinear"),
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            mipmap_filter: wgpu::MipmapFilterMode::Linear,
            ..Default::default()
        });
        Self { flat, cube, trilinear, for_shadows: OnceLock::new() }
    }
}

impl Context {
    pub(crate) fn stand_ins(&self) -> &StandIns {
        &self.0.stand_ins
    }

    pub(crate) fn shadow_stand_ins(&self) -> &ShadowStandIns {
        self.0.stand_ins.for_shadows.get_or_init(|| {
            let format = wgpu::TextureFormat::Depth32Float;
            let [flat, array, cube] = [1, 2, 6].map(|count| stand_in(self.device(), format, count));
            let not_greater = self.comparison_sampler(wgpu::CompareFunction::LessEqual);
            ShadowStandIns { flat, array, cube, not_greater }
        })
    }

    /// A zeroed buffer that can also be copied to and from.
    pub(crate) fn buffer(&self, name: &str, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        self.device().create_buffer(&wgpu::BufferDescriptor {
            label: Some(&format!("ferrofx {name}")),
            size,
            usage: usage | wgpu::BufferUsages::COPY_SRC | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        })
    }

    /// Room for `count` items, and for at least one, since an empty buffer cannot be bound.
    pub(crate) fn array<T>(
        &self,
        name: &str,
        count: usize,
        usage: wgpu::BufferUsages,
    ) -> wgpu::Buffer {
        self.buffer(name, (count.max(1) * size_of::<T>()) as u64, usage)
    }

    pub(crate) fn storage<T>(&self, name: &str, count: usize) -> wgpu::Buffer {
        self.array::<T>(name, count, wgpu::BufferUsages::STORAGE)
    }

    /// Replaces the buffer with an empty one if it has no room for `count` items.
    pub(crate) fn grow<T>(&self, buffer: &mut wgpu::Buffer, name: &str, count: usize) {
        if (count * size_of::<T>()) as u64 > buffer.size() {
            *buffer = self.array::<T>(name, count, buffer.usage());
        }
    }

    /// Grows a buffer likewise, but with room to spare, as far as the device allows, so that it is
    /// seldom replaced.
    pub(crate) fn grow_ahead<T>(&self, buffer: &mut wgpu::Buffer, name: &str, count: usize) {
        if (count * size_of::<T>()) as u64 > buffer.size() {
            let most = self.max_items(size_of::<T>()) as usize;
            self.grow::<T>(buffer, name, count.next_power_of_two().min(most));
        }
    }

    /// No command reads a new buffer yet, so the queue may fill it, and no encoder can lose it.
    pub(crate) fn storage_with<T: Pod>(&self, name: &str, items: &[T]) -> wgpu::Buffer {
        self.array_with(name, items, wgpu::BufferUsages::STORAGE)
    }

    pub(crate) fn array_with<T: Pod>(
        &self,
        name: &str,
        items: &[T],
        usage: wgpu::BufferUsages,
    ) -> wgpu::Buffer {
        let buffer = self.array::<T>(name, items.len(), usage);
        self.write(&buffer, bytemuck::cast_slice(items));
        buffer
    }

    /// Fills the start of a buffer ahead of the next submit. `Queue::write_buffer` would report a
    /// buffer that was made on a lost device as a validation error.
    pub(super) fn write(&self, buffer: &wgpu::Buffer, bytes: &[u8]) {
        let size = wgpu::BufferSize::new(bytes.len() as u64);
        if let Some(mut place) =
            size.and_then(|size| self.0.queue.write_buffer_with(buffer, 0, size))
        {
            place.copy_from_slice(bytes);
        }
    }

    pub(crate) fn image(&self, name: &str, size: [u32; 2], format: wgpu::TextureFormat) -> Image {
        use wgpu::TextureUsages as Usage;
        self.image_for(
            name,
            size,
            format,
            Usage::STORAGE_BINDING | Usage::COPY_SRC | Usage::COPY_DST,
        )
    }

    /// Gives every texel of a new image these bytes, ahead of the next submit.
    pub(crate) fn fill(&self, image: &Image, texel: &[u8]) {
        let [width, height] = image.size();
        self.write_texels(image, &texel.repeat((width * height) as usize));
    }

    /// Gives a new image all its texels, ahead of the next submit.
    pub(crate) fn write_texels(&self, image: &Image, bytes: &[u8]) {
        let (texture, size) = (&image.texture, image.texture.size());
        let layout = wgpu::TexelCopyBufferLayout {
            offset: 0,
            bytes_per_row: Some(bytes.len() as u32 / (size.height * size.depth_or_array_layers)),
            rows_per_image: Some(size.height),
        };
        compat::despite_loss(self.device(), || {
            self.0.queue.write_texture(texture.as_image_copy(), bytes, layout, size);
        });
    }

    /// One that shaders read, and that is written in these ways.
    pub(crate) fn image_for(
        &self,
        name: &str,
        size: [u32; 2],
        format: wgpu::TextureFormat,
        usage: wgpu::TextureUsages,
    ) -> Image {
        let label = format!("ferrofx {name}");
        let usage = usage | wgpu::TextureUsages::TEXTURE_BINDING;
        self.viewed(&compat::texture_2d(&label, size, format, 1, usage))
    }

    /// A 3D texture that can be sampled, copied, and used in these ways.
    pub(crate) fn image_3d(
        &self,
        name: &str,
        [width, height, depth]: [u32; 3],
        format: wgpu::TextureFormat,
        usage: wgpu::TextureUsages,
    ) -> Image {
        use wgpu::TextureUsages as Usage;
        let label = format!("ferrofx {name}");
        let usage = usage | Usage::TEXTURE_BINDING | Usage::COPY_SRC | Usage::COPY_DST;
        let mut descriptor = compat::texture_2d(&label, [width, height], format, 1, usage);
        (descriptor.size.depth_or_array_layers, descriptor.dimension) =
            (depth, wgpu::TextureDimension::D3);
        self.viewed(&descriptor)
    }

    pub(crate) fn volume(&self, name: &str, size: [u32; 3], format: wgpu::TextureFormat) -> Volume {
        let [width, height, depth] = size;
        let texel_bytes = format.block_copy_size(None).unwrap_or(1);
        let pitch = width.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT / texel_bytes);
        let bytes = (pitch * height) as usize * (depth * texel_bytes) as usize;
        let image = self.image_3d(name, size, format, wgpu::TextureUsages::empty());
        Volume { image, texels: self.storage::<u8>(name, bytes) }
    }

    fn viewed(&self, descriptor: &wgpu::TextureDescriptor<'_>) -> Image {
        let texture = self.device().create_texture(descriptor);
        let whole = wgpu::TextureViewDescriptor { label: descriptor.label, ..Default::default() };
        let view = compat::despite_loss(self.device(), || texture.create_view(&whole));
        Image { texture, view }
    }

    pub(crate) fn bilinear_sampler(&self) -> wgpu::Sampler {
        self.sampler(wgpu::AddressMode::ClampToEdge)
    }

    pub(crate) fn sampler(&self, beyond: wgpu::AddressMode) -> wgpu::Sampler {
        self.sampler_with(wgpu::FilterMode::Linear, beyond, None)
    }

    pub(crate) fn comparison_sampler(&self, compare: wgpu::CompareFunction) -> wgpu::Sampler {
        self.sampler_with(wgpu::FilterMode::Linear, wgpu::AddressMode::ClampToEdge, Some(compare))
    }

    pub(super) fn sampler_with(
        &self,
        filter: wgpu::FilterMode,
        beyond: wgpu::AddressMode,
        compare: Option<wgpu::CompareFunction>,
    ) -> wgpu::Sampler {
        self.device().create_sampler(&wgpu::SamplerDescriptor {
            label: Some("ferrofx sampler"),
            address_mode_u: beyond,
            address_mode_v: beyond,
            address_mode_w: beyond,
            mag_filter: filter,
            min_filter: filter,
            mipmap_filter: match filter {
                wgpu::FilterMode::Nearest => wgpu::MipmapFilterMode::Nearest,
                wgpu::FilterMode::Linear => wgpu::MipmapFilterMode::Linear,
            },
            compare,
            ..Default::default()
        })
    }
}
