//! The host's device, and its descriptors in short.

use ferrofx::wgpu::util::DeviceExt;
use ferrofx::wgpu::{self, TextureFormat};
use ferrofx::{Context, Frame, Result};
use glam::Vec3;

#[derive(Clone)]
pub struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub context: Context,
}

impl Gpu {
    /// Records and submits a frame of its own.
    pub fn run<T>(&self, record: impl FnOnce(&mut Frame<'_>) -> Result<T>) -> Result<T> {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let result = record(&mut self.context.frame(&mut encoder))?;
        self.queue.submit([encoder.finish()]);
        Ok(result)
    }

    pub fn buffer<T: bytemuck::Pod>(&self, items: &[T], usage: wgpu::BufferUsages) -> wgpu::Buffer {
        self.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: Some("host"),
            contents: bytemuck::cast_slice(items),
            usage,
        })
    }

    pub fn attachment(
        &self,
        [width, height]: [u32; 2],
        format: TextureFormat,
        sample_count: u32,
    ) -> wgpu::Texture {
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT
            | wgpu::TextureUsages::TEXTURE_BINDING
            | wgpu::TextureUsages::COPY_SRC;
        self.device.create_texture(&wgpu::TextureDescriptor {
            sample_count,
            ..texture([width, height, 1], format, usage)
        })
    }

    pub fn bind<const N: usize>(
        &self,
        pipeline: &wgpu::RenderPipeline,
        group: u32,
        resources: [wgpu::BindingResource<'_>; N],
    ) -> wgpu::BindGroup {
        let entries = (0..)
            .zip(resources)
            .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource });
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("host"),
            layout: &pipeline.get_bind_group_layout(group),
            entries: &entries.collect::<Vec<_>>(),
        })
    }

    /// From a shader's only entry points.
    pub fn pipeline(
        &self,
        source: &str,
        buffers: &[wgpu::VertexBufferLayout<'_>],
        color: Option<TextureFormat>,
        depth_stencil: Option<wgpu::DepthStencilState>,
        samples: u32,
    ) -> wgpu::RenderPipeline {
        let module = &self.device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: Some("host"),
            source: wgpu::ShaderSource::Wgsl(source.into()),
        });
        let targets = [color.map(Into::into)];
        #[allow(clippy::useless_conversion)] // It is one on wgpu 29 only.
        let buffers: Vec<_> = buffers.iter().cloned().map(Into::into).collect();
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("host"),
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &buffers,
            },
            primitive: Default::default(),
            depth_stencil,
            multisample: wgpu::MultisampleState { count: samples, ..Default::default() },
            fragment: color.map(|_| wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &targets,
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}

/// `color` has what it resolves to, if anything. `clear` is a colour and a depth.
pub fn begin_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    color: Option<(&wgpu::TextureView, Option<&wgpu::TextureView>)>,
    depth: Option<&wgpu::TextureView>,
    clear: Option<(Vec3, f32)>,
) -> wgpu::RenderPass<'a> {
    fn operations<T>(clear: Option<T>) -> wgpu::Operations<T> {
        wgpu::Operations {
            load: clear.map_or(wgpu::LoadOp::Load, wgpu::LoadOp::Clear),
            store: wgpu::StoreOp::Store,
        }
    }
    let backdrop = clear.map(|(color, _)| wgpu::Color {
        r: color.x.into(),
        g: color.y.into(),
        b: color.z.into(),
        a: 1.0,
    });
    let color = color.map(|(view, resolve_target)| {
        Some(wgpu::RenderPassColorAttachment {
            view,
            depth_slice: None,
            resolve_target,
            ops: operations(backdrop),
        })
    });
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: color.as_slice(),
        depth_stencil_attachment: depth.map(|view| wgpu::RenderPassDepthStencilAttachment {
            view,
            depth_ops: Some(operations(clear.map(|(_, depth)| depth))),
            stencil_ops: None,
        }),
        ..Default::default()
    })
}

pub fn texture(
    [width, height, layers]: [u32; 3],
    format: TextureFormat,
    usage: wgpu::TextureUsages,
) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: Some("host"),
        size: wgpu::Extent3d { width, height, depth_or_array_layers: layers },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
        #[cfg(feature = "wgpu-31")]
        texture_binding_view_dimension: None,
    }
}
