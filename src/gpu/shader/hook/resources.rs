//! The buffers, textures and samplers that a hook declares, and what the host gives for them.

use crate::gpu::compat::{self, naga};
use crate::support::check;
use crate::wgpu::{
    self, BindingType, BufferBindingType, DownlevelFlags, SamplerBindingType, TextureSampleType,
    TextureViewDimension,
};
use crate::{Context, Result};

/// What the host gives for a name that a [`LightHook`](crate::LightHook) declares.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum HookResource {
    /// A uniform or read-only storage buffer, from this byte offset on.
    Buffer(wgpu::Buffer, u64),
    /// A whole texture, viewed as the hook declares it.
    Texture(wgpu::Texture),
    /// A `sampler`. It is described and not given, since wgpu cannot tell what kind one is.
    Sampler(wgpu::FilterMode, wgpu::AddressMode),
    /// A `sampler_comparison` that filters, and clamps to the edge.
    Comparison(wgpu::CompareFunction),
}

impl From<&wgpu::Buffer> for HookResource {
    fn from(buffer: &wgpu::Buffer) -> Self {
        Self::Buffer(buffer.clone(), 0)
    }
}

impl From<&wgpu::Texture> for HookResource {
    fn from(texture: &wgpu::Texture) -> Self {
        Self::Texture(texture.clone())
    }
}

/// The bind group layout of a hook's resources.
pub(crate) struct HookLayout {
    pub raw: wgpu::BindGroupLayout,
    /// By binding number.
    resources: Vec<(String, BindingType)>,
}

/// What our own shaders keep of each of the device's limits for a stage, without shadow maps.
const OWN_UNIFORMS: u32 = 7;
const OWN_STORAGE_BUFFERS: u32 = 4;
const OWN_TEXTURES: u32 = 10;
const OWN_SAMPLERS: u32 = 8;

impl HookLayout {
    /// `module` is the hook with an entry point that calls it. The error is a message.
    pub(super) fn new(
        context: &Context,
        module: &naga::Module,
        info: &naga::valid::ModuleInfo,
    ) -> Result<Self, String> {
        let mut declared = Vec::new();
        for (handle, global) in module.global_variables.iter() {
            let Some(place) = &global.binding else { continue };
            let name = global.name.clone().unwrap_or_default();
            let samplings = &info.get_entry_point(0).sampling_set;
            let is_filtered = samplings.iter().any(|sampling| sampling.image == handle);
            let kind = binding_type(context, module, global, is_filtered)
                .map_err(|reason| format!("`{name}` {reason}"))?;
            declared.push((place.binding, name, kind));
        }
        declared.sort_by_key(|&(binding, ..)| binding);
        let resources: Vec<_> = declared.into_iter().map(|(_, name, kind)| (name, kind)).collect();
        require_room(context, resources.iter().map(|(_, kind)| kind), 0)?;
        let mut visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
        visibility.set(wgpu::ShaderStages::COMPUTE, context.require_compute("").is_ok());
        let kinds = resources.iter().map(|&(_, kind)| kind);
        Ok(Self { raw: context.bind_group_layout(LABEL, visibility, kinds), resources })
    }

    /// The error is a message, if the hook leaves no room for so many textures more of ours.
    pub fn require_room(&self, context: &Context, textures: u32) -> Result<(), String> {
        require_room(context, self.resources.iter().map(|(_, kind)| kind), textures)
    }

    /// Checks that each resource is given once, and as it is declared.
    pub fn bind(
        &self,
        context: &Context,
        given: &[(&str, HookResource)],
    ) -> Result<wgpu::BindGroup> {
        let names: Vec<&str> = given.iter().map(|&(name, _)| name).collect();
        let wanted: Vec<&str> = self.resources.iter().map(|(name, _)| &**name).collect();
        let find = |name| given.iter().find(|(own, _)| own == name).map(|(_, resource)| resource);
        let found: Option<Vec<_>> = wanted.iter().map(find).collect();
        let Some(found) = found.filter(|_| names.len() == wanted.len()) else {
            let expected = format_args!("those that it declares, once each: {wanted:?}");
            return Err(check::invalid("the list of the hook's resources", names, expected));
        };
        let made = (self.resources.iter().zip(found))
            .map(|((name, kind), resource)| {
                Made::new(context, &format!("the hook's `{name}`"), *kind, resource)
            })
            .collect::<Result<Vec<_>>>()?;
        let entries: Vec<_> = (0..)
            .zip(&made)
            .map(|(binding, made)| wgpu::BindGroupEntry { binding, resource: made.binding() })
            .collect();
        let create = || context.bind_group(LABEL, &self.raw, &entries);
        Ok(compat::despite_loss(context.device(), create))
    }
}

const LABEL: &str = "ferrofx hook";

/// The error ends a sentence that starts with the resource's name.
fn binding_type(
    context: &Context,
    module: &naga::Module,
    global: &naga::GlobalVariable,
    is_filtered: bool,
) -> Result<BindingType, &'static str> {
    use naga::{AddressSpace, ImageClass, ImageDimension, ScalarKind, StorageAccess, TypeInner};
    let ty = &module.types[global.ty].inner;
    let buffer = |kind| BindingType::Buffer {
        ty: kind,
        has_dynamic_offset: false,
        min_binding_size: wgpu::BufferSize::new(ty.size(module.to_ctx()).into()),
    };
    Ok(match (global.space, ty) {
        (AddressSpace::Uniform, _) => buffer(BufferBindingType::Uniform),
        (AddressSpace::Storage { access: StorageAccess::LOAD }, _) => {
            if !context.has(DownlevelFlags::VERTEX_STORAGE) {
                return Err("is a storage buffer, which this device's vertex shaders cannot read");
            }
            buffer(BufferBindingType::Storage { read_only: true })
        }
        (_, TypeInner::Sampler { comparison }) => BindingType::Sampler(match comparison {
            true => SamplerBindingType::Comparison,
            false => SamplerBindingType::Filtering,
        }),
        (_, &TypeInner::Image { dim, arrayed, class }) => BindingType::Texture {
            sample_type: match class {
                ImageClass::Depth { multi: false } => TextureSampleType::Depth,
                ImageClass::Sampled { kind, multi: false } => match kind {
                    ScalarKind::Sint => TextureSampleType::Sint,
                    ScalarKind::Uint => TextureSampleType::Uint,
                    _ => TextureSampleType::Float { filterable: is_filtered },
                },
                _ => return Err("must be a sampled or depth texture with one sample"),
            },
            view_dimension: match (dim, arrayed) {
                (ImageDimension::D1, _) => TextureViewDimension::D1,
                (ImageDimension::D2, false) => TextureViewDimension::D2,
                (ImageDimension::D2, true) => TextureViewDimension::D2Array,
                (ImageDimension::D3, _) => TextureViewDimension::D3,
                (ImageDimension::Cube, false) => TextureViewDimension::Cube,
                _ if context.has(DownlevelFlags::CUBE_ARRAY_TEXTURES) => {
                    TextureViewDimension::CubeArray
                }
                _ => return Err("is an array of cubes, which this device does not have"),
            },
            multisampled: false,
        },
        _ => return Err("must be read-only"),
    })
}

/// Which of a stage's four limits a resource counts against.
fn limit_of(kind: &BindingType) -> usize {
    match kind {
        BindingType::Buffer { ty: BufferBindingType::Uniform, .. } => 0,
        BindingType::Buffer { .. } => 1,
        BindingType::Texture { .. } => 2,
        BindingType::Sampler(_) => 3,
        _ => usize::MAX,
    }
}

fn require_room<'a>(
    context: &Context,
    kinds: impl Iterator<Item = &'a BindingType> + Clone,
    more_textures: u32,
) -> Result<(), String> {
    let limits = &context.0.limits;
    let rooms = [
        ("uniform_buffers", limits.max_uniform_buffers_per_shader_stage, OWN_UNIFORMS),
        ("storage_buffers", limits.max_storage_buffers_per_shader_stage, OWN_STORAGE_BUFFERS),
        (
            "sampled_textures",
            limits.max_sampled_textures_per_shader_stage,
            OWN_TEXTURES + more_textures,
        ),
        ("samplers", limits.max_samplers_per_shader_stage, OWN_SAMPLERS),
    ];
    for (index, (what, limit, own)) in rooms.into_iter().enumerate() {
        let count = kinds.clone().filter(|kind| limit_of(kind) == index).count() as u32;
        let room = limit.saturating_sub(own);
        if count > room {
            return Err(format!(
                "it has {count} {}, and there is room for {room}; use fewer, or raise the \
                 device's `max_{what}_per_shader_stage`",
                what.replace('_', " ")
            ));
        }
    }
    Ok(())
}

/// A resource that suits its declaration, as a bind group takes it.
enum Made<'a> {
    Buffer(wgpu::BufferBinding<'a>),
    View(wgpu::TextureView),
    Sampler(wgpu::Sampler),
}

impl<'a> Made<'a> {
    fn new(
        context: &Context,
        name: &str,
        kind: BindingType,
        given: &'a HookResource,
    ) -> Result<Self> {
        Ok(match (kind, given) {
            (
                BindingType::Buffer { ty, min_binding_size, .. },
                &HookResource::Buffer(ref buffer, offset),
            ) => {
                let least = min_binding_size.map_or(0, u64::from);
                Self::Buffer(context.buffer_binding(name, buffer, offset, ty, least)?)
            }
            (
                BindingType::Texture { sample_type, view_dimension, .. },
                HookResource::Texture(texture),
            ) => {
                // The mistake may as well be in the declaration.
                let name = &format!("{name} (check its declaration too)");
                context.require_viewable(name, texture, view_dimension)?;
                let is_filtered = sample_type == TextureSampleType::Float { filterable: true };
                if is_filtered && texture.format().has_depth_aspect() {
                    let expected = "one that can be filtered; or declare a `texture_depth_…`";
                    let name = format_args!("the format of {name}");
                    return Err(check::invalid(name, texture.format(), expected));
                }
                context.require_sample_type(name, texture, sample_type)?;
                Self::View(context.view_of(LABEL, texture, view_dimension, None))
            }
            (
                BindingType::Sampler(SamplerBindingType::Filtering),
                &HookResource::Sampler(filter, beyond),
            ) => {
                if beyond == wgpu::AddressMode::ClampToBorder {
                    let name = format_args!("the address mode of {name}");
                    return Err(check::invalid(name, beyond, "one that needs no optional feature"));
                }
                Self::Sampler(context.sampler_with(filter, beyond, None))
            }
            (
                BindingType::Sampler(SamplerBindingType::Comparison),
                &HookResource::Comparison(compare),
            ) => Self::Sampler(context.comparison_sampler(compare)),
            _ => {
                let expected = match kind {
                    BindingType::Buffer { .. } => "a `Buffer`",
                    BindingType::Texture { .. } => "a `Texture`",
                    BindingType::Sampler(SamplerBindingType::Comparison) => "a `Comparison`",
                    _ => "a `Sampler`",
                };
                let variant = format!("{given:?}");
                let variant = variant.split('(').next().unwrap_or_default();
                return Err(check::invalid(name, format_args!("a `{variant}`"), expected));
            }
        })
    }

    fn binding(&self) -> wgpu::BindingResource<'_> {
        match self {
            Self::Buffer(binding) => wgpu::BindingResource::Buffer(binding.clone()),
            Self::View(view) => wgpu::BindingResource::TextureView(view),
            Self::Sampler(sampler) => wgpu::BindingResource::Sampler(sampler),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gpu::all_variants;
    use crate::shaders::view::light::maps::SHADOW_TEXTURES;
    use crate::shaders::{SHADOWED, view::LIGHTING};

    #[test]
    fn no_shader_takes_the_room_that_is_promised_to_a_hook() {
        let is_hooked = |(name, _): &(&str, &str)| name.starts_with("host_");
        let hooked: Vec<_> =
            all_variants().filter(|it| it.stand_ins.iter().any(is_hooked)).collect();
        assert!(hooked.len() > 3);
        for shader in hooked {
            let shared = LIGHTING.resources.iter().filter(|_| shader.is_lit);
            let mut counts = [u32::from(shader.params.is_some()), 0, 0, 0];
            for (_, kind) in shader.resources.iter().chain(shared) {
                counts.get_mut(limit_of(kind)).into_iter().for_each(|count| *count += 1);
            }
            let maps =
                SHADOW_TEXTURES * u32::from(shader.features.and(SHADOWED) == shader.features);
            let most = [OWN_UNIFORMS, OWN_STORAGE_BUFFERS, OWN_TEXTURES + maps, OWN_SAMPLERS];
            assert!(counts.iter().zip(most).all(|(&count, most)| count <= most), "{}", shader.name);
        }
    }
}
