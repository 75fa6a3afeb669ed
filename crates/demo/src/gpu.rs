//! The host's device, and its descriptors in short.

use ferrofx::wgpu::util::DeviceExt;
use ferrofx::wgpu::{self, TextureFormat};
use ferrofx::{Context, Frame, Result};
use glam::Vec3;

/// A device and ferrofx's context on it. Make one from your own, or from a `&Headless`.
#[derive(Clone)]
pub struct Gpu {
    /// Makes every resource.
    pub device: wgpu::Device,
    /// The device's queue.
    pub queue: wgpu::Queue,
    /// Made for the same device and queue.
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

    /// A buffer that holds these items.
    pub fn buffer<T: bytemuck::Pod>(&self, items: &[T], usage: wgpu::BufferUsages) -> wgpu::Buffer {
        self.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: Some("host"),
            contents: bytemuck::cast_slice(items),
            usage,
        })
    }

    /// A texture to draw into, sample and copy from.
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

    /// A bind group whose bindings are numbered from 0, in the order given.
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

    /// A pipeline from a shader's only entry points. Without `color`, it writes only depth, and
    /// need have no fragment stage.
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
        let targets: Vec<_> = color.into_iter().map(|format| Some(format.into())).collect();
        #[allow(clippy::useless_conversion)] // Only wgpu 29 takes layouts without an `Option`.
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
            fragment: source.contains("@fragment").then(|| wgpu::FragmentState {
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

/// Begins a render pass. `color` is a target and what it resolves to, if anything. `clear` is a
/// colour and a depth; without it, the targets keep what they hold.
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

/// Describes a 2D texture, or an array of them.
pub(crate) fn texture(
    [width, height, layers]: [u32; 3],
    format: TextureFormat,
    usage: wgpu::TextureUsages,
) -> wgpu::TextureDescriptor<'static> {
    // The descriptor's fields differ between wgpu majors, and only ferrofx knows which is in use.
    let mut descriptor = ferrofx::internals::texture_2d("host", [width, height], format, usage);
    descriptor.size.depth_or_array_layers = layers;
    descriptor
}
