//! Bind group layouts and bind groups, from short lists.

use std::cell::OnceCell;
use std::collections::VecDeque;

use super::{Context, Image, compat};
use crate::wgpu;

/// What a shader expects at one binding number.
#[derive(Clone, Copy)]
pub(crate) enum Binding {
    Uniform,
    Read,
    ReadWrite,
    /// A float texture that is read with `textureLoad`.
    Load,
    /// A float texture that is filtered.
    Sample,
    Sampler,
    Store(wgpu::TextureFormat),
    LoadMultisampled,
    SampleVolume,
    SampleCube,
    /// An `R32Float` texture that is both read and written.
    Update,
}

impl Binding {
    fn wgpu_type(self) -> wgpu::BindingType {
        let buffer = |ty| wgpu::BindingType::Buffer {
            ty,
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        let view_dimension = match self {
            Self::SampleVolume => wgpu::TextureViewDimension::D3,
            Self::SampleCube => wgpu::TextureViewDimension::Cube,
            _ => wgpu::TextureViewDimension::D2,
        };
        let texture = |filterable| wgpu::BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable },
            view_dimension,
            multisampled: matches!(self, Self::LoadMultisampled),
        };
        let storage =
            |access, format| wgpu::BindingType::StorageTexture { access, format, view_dimension };
        match self {
            Self::Uniform => buffer(wgpu::BufferBindingType::Uniform),
            Self::Read => buffer(wgpu::BufferBindingType::Storage { read_only: true }),
            Self::ReadWrite => buffer(wgpu::BufferBindingType::Storage { read_only: false }),
            Self::Load | Self::LoadMultisampled => texture(false),
            Self::Sample | Self::SampleVolume | Self::SampleCube => texture(true),
            Self::Sampler => wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering),
            Self::Store(format) => storage(wgpu::StorageTextureAccess::WriteOnly, format),
            Self::Update => {
                storage(wgpu::StorageTextureAccess::ReadWrite, wgpu::TextureFormat::R32Float)
            }
        }
    }
}

/// A resource, compared by identity.
#[derive(PartialEq)]
pub(crate) enum Handle {
    Buffer(wgpu::Buffer),
    Texture(wgpu::TextureView),
    /// One of the host's. Its view is only made with the bind group, which can then be cached.
    HostTexture(wgpu::Texture),
    Sampler(wgpu::Sampler),
}

pub(crate) trait Bindable {
    fn handle(&self) -> Handle;
}

impl Bindable for wgpu::Buffer {
    fn handle(&self) -> Handle {
        Handle::Buffer(self.clone())
    }
}

impl Bindable for Image {
    fn handle(&self) -> Handle {
        Handle::Texture(self.view.clone())
    }
}

impl Bindable for wgpu::Texture {
    fn handle(&self) -> Handle {
        Handle::HostTexture(self.clone())
    }
}

impl Bindable for wgpu::Sampler {
    fn handle(&self) -> Handle {
        Handle::Sampler(self.clone())
    }
}

/// A bind group layout that remembers its label, for the bind groups made from it.
#[derive(Clone)]
pub(crate) struct Layout {
    pub(super) label: String,
    pub(super) raw: wgpu::BindGroupLayout,
}

impl Layout {
    pub(super) fn new(
        context: &Context,
        name: &str,
        visibility: wgpu::ShaderStages,
        bindings: &[Binding],
    ) -> Self {
        let label = format!("ferrofx {name}");
        let entry = |(binding, kind): (u32, &Binding)| wgpu::BindGroupLayoutEntry {
            binding,
            visibility,
            ty: kind.wgpu_type(),
            count: None,
        };
        let raw = context.device().create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: Some(&label),
            entries: &(0..).zip(bindings).map(entry).collect::<Vec<_>>(),
        });
        Self { label, raw }
    }

    fn view_of(&self, context: &Context, texture: &wgpu::Texture) -> wgpu::TextureView {
        let has_depth = texture.format().has_depth_aspect();
        let descriptor = wgpu::TextureViewDescriptor {
            label: Some(&self.label),
            dimension: (texture.depth_or_array_layers() == 6)
                .then_some(wgpu::TextureViewDimension::Cube),
            aspect: if has_depth {
                wgpu::TextureAspect::DepthOnly
            } else {
                wgpu::TextureAspect::All
            },
            ..Default::default()
        };
        compat::despite_loss(context.device(), || texture.create_view(&descriptor))
    }

    fn bind(&self, context: &Context, resources: &[&dyn Bindable]) -> wgpu::BindGroup {
        let handles: Vec<Handle> = resources.iter().map(|resource| resource.handle()).collect();
        let views: Vec<OnceCell<wgpu::TextureView>> = vec![OnceCell::new(); handles.len()];
        let entries = (0..).zip(handles.iter().zip(&views)).map(|(binding, (handle, view))| {
            wgpu::BindGroupEntry {
                binding,
                resource: match handle {
                    Handle::Buffer(buffer) => buffer.as_entire_binding(),
                    Handle::Texture(view) => wgpu::BindingResource::TextureView(view),
                    Handle::HostTexture(texture) => wgpu::BindingResource::TextureView(
                        view.get_or_init(|| self.view_of(context, texture)),
                    ),
                    Handle::Sampler(sampler) => wgpu::BindingResource::Sampler(sampler),
                },
            }
        });
        context.device().create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some(&self.label),
            layout: &self.raw,
            entries: &entries.collect::<Vec<_>>(),
        })
    }
}

/// The bind groups of a layout's latest uses, so that a steady frame creates none.
pub(crate) struct BindGroups {
    layout: Layout,
    latest: VecDeque<(Vec<Handle>, wgpu::BindGroup)>,
}

impl BindGroups {
    /// Enough for ping-pong and triple buffering; few, because each keeps its resources alive.
    const KEPT: usize = 4;

    pub fn new(layout: Layout) -> Self {
        Self { layout, latest: VecDeque::new() }
    }

    /// `resources` are in the order of the layout's bindings.
    pub fn get(&mut self, context: &Context, resources: &[&dyn Bindable]) -> &wgpu::BindGroup {
        let handles = || resources.iter().map(|resource| resource.handle());
        let cached = (self.latest.iter())
            .position(|(bound, _)| handles().zip(bound).all(|(handle, bound)| handle == *bound));
        let index = cached.unwrap_or_else(|| {
            self.latest.truncate(Self::KEPT - 1);
            self.latest.push_front((handles().collect(), self.layout.bind(context, resources)));
            0
        });
        &self.latest[index].1
    }
}
