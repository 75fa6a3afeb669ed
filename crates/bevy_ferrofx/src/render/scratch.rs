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
    pub fn get(
        &mut self,
        label: &'static str,
        size: wgpu::Extent3d,
        format: wgpu::TextureFormat,
        sample_count: u32,
    ) -> wgpu::TextureView {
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

pub(super) fn depth_from(
    view: &wgpu::TextureView,
    load: wgpu::LoadOp<f32>,
) -> wgpu::RenderPassDepthStencilAttachment<'_> {
    let depth_ops = Some(wgpu::Operations { load, store: wgpu::StoreOp::Store });
    wgpu::RenderPassDepthStencilAttachment { view, depth_ops, stencil_ops: None }
}
