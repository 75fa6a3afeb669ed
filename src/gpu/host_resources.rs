//! Checking the host's textures and buffers before a shader is given one.

use super::{Context, HostLayer, compat};
use crate::support::check;
use crate::wgpu::{self, TextureSampleType, TextureViewDimension};
use crate::{Error, Result};

impl Context {
    /// Checks a texture that is read as floats, and perhaps filtered.
    pub(crate) fn require_readable(
        &self,
        name: &str,
        texture: &wgpu::Texture,
        filtered: bool,
    ) -> Result<()> {
        self.require_viewable(name, texture, TextureViewDimension::D2)?;
        self.require_floats(name, texture, filtered)
    }

    pub(crate) fn require_cubemap(&self, name: &str, texture: &wgpu::Texture) -> Result<()> {
        self.require_viewable(name, texture, TextureViewDimension::Cube)?;
        self.require_floats(name, texture, true)
    }

    /// Checks a buffer that kernels read as a whole, and that must hold at least `bytes`.
    pub(crate) fn require_storage(
        &self,
        name: &str,
        buffer: &wgpu::Buffer,
        bytes: u64,
    ) -> Result<()> {
        require_buffer_usage(name, buffer, wgpu::BufferUsages::STORAGE)?;
        let (size, most) = (buffer.size(), self.max_binding_bytes());
        if !(bytes..=most).contains(&size) || !size.is_multiple_of(4) {
            let expected = format_args!("a multiple of 4 from {bytes} to {most} bytes");
            return Err(check::invalid(format_args!("the size of {name}"), size, expected));
        }
        Ok(())
    }

    /// The part of a buffer from `offset` on, for a binding of this kind that needs `bytes`.
    pub(super) fn buffer_binding<'a>(
        &self,
        name: &str,
        buffer: &'a wgpu::Buffer,
        offset: u64,
        kind: wgpu::BufferBindingType,
        bytes: u64,
    ) -> Result<wgpu::BufferBinding<'a>> {
        let (limits, rest) = (&self.0.limits, buffer.size().saturating_sub(offset));
        let (usage, alignment, size, most) = match kind {
            wgpu::BufferBindingType::Uniform => (
                wgpu::BufferUsages::UNIFORM,
                limits.min_uniform_buffer_offset_alignment,
                bytes,
                limits.max_uniform_buffer_binding_size,
            ),
            wgpu::BufferBindingType::Storage { .. } => (
                wgpu::BufferUsages::STORAGE,
                limits.min_storage_buffer_offset_alignment,
                rest - rest % 4,
                self.max_binding_bytes(),
            ),
        };
        require_buffer_usage(name, buffer, usage)?;
        if !offset.is_multiple_of(alignment.into()) {
            let expected = format_args!("a multiple of {alignment}");
            return Err(check::invalid(format_args!("the offset of {name}"), offset, expected));
        }
        let what = format_args!("the size of {name} from its offset on");
        check::number(what, size.min(rest), bytes..=most)?;
        Ok(wgpu::BufferBinding { buffer, offset, size: wgpu::BufferSize::new(size) })
    }

    pub(crate) fn require_floats(
        &self,
        name: &str,
        texture: &wgpu::Texture,
        filtered: bool,
    ) -> Result<()> {
        let wanted = TextureSampleType::Float { filterable: filtered };
        if texture.format().has_depth_aspect() {
            return Err(wrong_format(name, texture, wanted));
        }
        self.require_sample_type(name, texture, wanted)
    }

    /// Checks that a texture has one sample, and can be bound as this type.
    pub(crate) fn require_sample_type(
        &self,
        name: &str,
        texture: &wgpu::Texture,
        wanted: TextureSampleType,
    ) -> Result<()> {
        use TextureSampleType::{Depth, Float};
        if texture.sample_count() != 1 {
            return Err(check::invalid(
                format_args!("the sample count of {name}"),
                texture.sample_count(),
                "1 (resolve it first)",
            ));
        }
        let format = texture.format();
        let aspect = format.has_depth_aspect().then_some(wgpu::TextureAspect::DepthOnly);
        match (format.sample_type(aspect, Some(self.device().features())), wanted) {
            (Some(Float { .. } | Depth), Float { filterable: false }) => Ok(()),
            (own, _) if own == Some(wanted) => Ok(()),
            _ => Err(wrong_format(name, texture, wanted)),
        }
    }

    /// OpenGL reads them as zero, without an error.
    pub(crate) fn reads_depth_samples(&self) -> bool {
        self.0.backend != wgpu::Backend::Gl
    }

    /// Checks the format and samples of a texture that holds the host's depth.
    pub(crate) fn require_depth(&self, name: &str, texture: &wgpu::Texture) -> Result<()> {
        let format = texture.format();
        if !format.has_depth_aspect() {
            // A host may keep its depth in a colour texture.
            return self.require_floats(name, texture, false);
        }
        if texture.sample_count() > 1 && !self.reads_depth_samples() {
            let reason =
                "cannot be read with several samples on OpenGL; pass a depth texture with one"
                    .into();
            return Err(Error::UnsupportedFormat { format, reason });
        }
        Ok(())
    }

    /// The only way in which a texture can be bound, where the device knows only one. wgpu picks
    /// OpenGL's by the texture's shape.
    pub(crate) fn fixed_dimension(&self, texture: &wgpu::Texture) -> Option<TextureViewDimension> {
        let layers = texture.depth_or_array_layers();
        let by_shape = || match texture.dimension() {
            wgpu::TextureDimension::D1 => TextureViewDimension::D1,
            wgpu::TextureDimension::D3 => TextureViewDimension::D3,
            wgpu::TextureDimension::D2 => match (layers, holds_cubes(texture)) {
                (1, _) => TextureViewDimension::D2,
                (_, false) => TextureViewDimension::D2Array,
                (6, true) => TextureViewDimension::Cube,
                (_, true) => TextureViewDimension::CubeArray,
            },
        };
        compat::binding_dimension(texture)
            .or_else(|| (self.0.backend == wgpu::Backend::Gl).then(by_shape))
    }

    /// Checks that a shader can read the whole of a texture in this way.
    pub(crate) fn require_viewable(
        &self,
        name: &str,
        texture: &wgpu::Texture,
        wanted: TextureViewDimension,
    ) -> Result<()> {
        require_texture_binding(name, texture)?;
        let layers = texture.depth_or_array_layers();
        let (fits, shape) = match wanted {
            TextureViewDimension::D1 => (true, "1D"),
            TextureViewDimension::D2 => (layers == 1, "2D with one layer"),
            TextureViewDimension::D2Array => (true, "2D"),
            TextureViewDimension::D3 => (true, "3D"),
            TextureViewDimension::Cube => {
                (layers == 6 && holds_cubes(texture), "2D and square, with six layers")
            }
            TextureViewDimension::CubeArray => {
                (holds_cubes(texture), "2D and square, with a multiple of six layers")
            }
        };
        if !fits || texture.dimension() != wanted.compatible_texture_dimension() {
            let own = (texture.dimension(), texture.size());
            return Err(check::invalid(format_args!("the shape of {name}"), own, shape));
        }
        match (compat::binding_dimension(texture), self.fixed_dimension(texture)) {
            (Some(own), _) if own != wanted => Err(check::invalid(
                format_args!("the `texture_binding_view_dimension` of {name}"),
                own,
                format_args!("`Some({wanted:?})` on this device; set that when you create it"),
            )),
            (_, Some(own)) if own != wanted => Err(check::invalid(
                format_args!("what OpenGL makes of the shape of {name}"),
                own,
                format_args!("{wanted:?}; give it another number of layers"),
            )),
            _ => Ok(()),
        }
    }

    /// Checks that a shader can read a texture, or the given layer of it, as a 2D picture. `setter`
    /// is the method by which the host chooses a layer.
    pub(crate) fn host_layer(
        &self,
        name: &str,
        texture: &wgpu::Texture,
        layer: Option<u32>,
        setter: &str,
    ) -> Result<HostLayer> {
        let layers = texture.depth_or_array_layers();
        let what = format_args!("the layer of {name}");
        if texture.dimension() != wgpu::TextureDimension::D2 || layers == 1 {
            self.require_viewable(name, texture, TextureViewDimension::D2)?;
        } else if layer.is_none() {
            let expected = format_args!("1, unless you choose one with `{setter}`");
            return Err(check::invalid(
                format_args!("the layer count of {name}"),
                layers,
                expected,
            ));
        } else if self.fixed_dimension(texture).is_some() {
            let expected = "1 on OpenGL, which cannot read one layer; copy that to a 2D texture";
            return Err(check::invalid(
                format_args!("the layer count of {name}"),
                layers,
                expected,
            ));
        }
        require_texture_binding(name, texture)?;
        check::number(what, layer.unwrap_or(0), 0..=layers - 1)?;
        Ok(HostLayer { texture: texture.clone(), layer })
    }
}

fn holds_cubes(texture: &wgpu::Texture) -> bool {
    texture.width() == texture.height() && texture.depth_or_array_layers().is_multiple_of(6)
}

fn wrong_format(name: &str, texture: &wgpu::Texture, wanted: TextureSampleType) -> Error {
    let remedy = match wanted {
        TextureSampleType::Float { .. } => "Rgba16Float or an 8-bit Unorm format",
        TextureSampleType::Depth => "a depth format, such as Depth32Float",
        TextureSampleType::Sint => "a Sint format",
        TextureSampleType::Uint => "a Uint format",
    };
    let reason = format!("cannot be sampled as {name}; use {remedy}");
    Error::UnsupportedFormat { format: texture.format(), reason }
}

fn require_buffer_usage(
    name: &str,
    buffer: &wgpu::Buffer,
    usage: wgpu::BufferUsages,
) -> Result<()> {
    if buffer.usage().contains(usage) {
        return Ok(());
    }
    let flag = usage.iter_names().next().map_or("", |(flag, _)| flag);
    let expected = format_args!("one that includes {flag}");
    Err(check::invalid(format_args!("the usage of {name}"), buffer.usage(), expected))
}

fn require_texture_binding(name: &str, texture: &wgpu::Texture) -> Result<()> {
    if texture.usage().contains(wgpu::TextureUsages::TEXTURE_BINDING) {
        return Ok(());
    }
    let expected = "one that includes TEXTURE_BINDING";
    Err(check::invalid(format_args!("the usage of {name}"), texture.usage(), expected))
}
