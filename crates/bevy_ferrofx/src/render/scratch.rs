//! Textures that are needed only within one camera's passes, so that all cameras share them.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::render::renderer::RenderDevice;
use ferrofx::wgpu;

use crate::recent::Recent;

pub(super) type Textures =
    Recent<(&'static str, wgpu::Extent3d, wgpu::TextureFormat, u32), wgpu::TextureView>;

#[derive(SystemParam)]
pub(super) struct Scratch<'w> {
    textures: ResMut<'w, Textures>,
    device: Res<'w, RenderDevice>,
}

impl Scratch<'_> {
    /// One that has the size and the samples of another.
    pub fn like(
        &mut self,
        other: &wgpu::Texture,
        label: &'static str,
        format: wgpu::TextureFormat,
    ) -> wgpu::TextureView {
        let (size, sample_count) = (other.size(), other.sample_count());
        let create = || {
            let texture = self.device.wgpu_device().create_texture(&wgpu::TextureDescriptor {
                label: Some(label),
                size,
                mip_level_count: 1,
                sample_count,
                dimension: wgpu::TextureDimension::D2,
                format,
                usage: wgpu::TextureUsages::RENDER_ATTACHMENT
                    | wgpu::TextureUsages::TEXTURE_BINDING,
                view_formats: &[],
            });
            texture.create_view(&default())
        };
        self.textures.get((label, size, format, sample_count), create).0.clone()
    }
}

/// An attachment that starts out as transparent black.
pub(super) fn cleared(view: &wgpu::TextureView) -> wgpu::RenderPassColorAttachment<'_> {
    wgpu::RenderPassColorAttachment {
        view,
        depth_slice: None,
        resolve_target: None,
        ops: default(),
    }
}
