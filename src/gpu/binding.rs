//! Giving a shader its resources by name.

use super::Image;
use crate::wgpu;

/// Resources under the names that shaders declare them by, in any order. A shader ignores those
/// that it does not use, so one set can serve several.
#[derive(Clone)]
pub(crate) struct Bindings<'a> {
    named: Vec<(&'static str, &'a dyn Bindable)>,
    pub(super) lighting: &'a [wgpu::BindGroup],
}

impl<'a> Bindings<'a> {
    pub fn new() -> Self {
        // Enough for any shader, so that it never grows.
        Self { named: Vec::with_capacity(24), lighting: &[] }
    }

    pub fn with(mut self, name: &'static str, resource: &'a dyn Bindable) -> Self {
        self.named.push((name, resource));
        self
    }

    /// Adds the view's lighting, for a kernel that imports `shaders/view/lighting.wesl`: its
    /// bind group, and that of its hook if it has one.
    pub fn lit_by(self, lighting: &'a [wgpu::BindGroup]) -> Self {
        Self { lighting, ..self }
    }

    /// The one resource of this name, or else what is wrong.
    pub(super) fn get(&self, name: &str) -> Result<Handle, String> {
        let mut found = self.named.iter().filter(|(given, _)| *given == name);
        match (found.next(), found.next()) {
            (Some((_, resource)), None) => Ok(resource.handle()),
            (Some(_), Some(_)) => Err("is given twice".into()),
            (None, _) => {
                let names: Vec<_> = self.named.iter().map(|(given, _)| given).collect();
                Err(format!("is not among {names:?}"))
            }
        }
    }
}

/// A resource, compared by identity.
#[derive(PartialEq)]
pub(crate) enum Handle {
    Buffer(wgpu::Buffer),
    Texture(wgpu::TextureView),
    /// One of the host's, or one layer of it. Its view is only made with the bind group, which can
    /// then be cached.
    HostTexture(wgpu::Texture, Option<u32>),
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
        Handle::HostTexture(self.clone(), None)
    }
}

/// A 2D picture of the host's: a whole texture, or one layer of an array.
#[derive(Clone, Debug)]
pub(crate) struct HostLayer {
    pub texture: wgpu::Texture,
    pub layer: Option<u32>,
}

impl Bindable for HostLayer {
    fn handle(&self) -> Handle {
        Handle::HostTexture(self.texture.clone(), self.layer)
    }
}

impl Bindable for wgpu::Sampler {
    fn handle(&self) -> Handle {
        Handle::Sampler(self.clone())
    }
}
