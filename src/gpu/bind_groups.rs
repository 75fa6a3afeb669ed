//! Bind group layouts from what a shader declares, and bind groups from [`Bindings`].

use std::cell::OnceCell;
use std::collections::VecDeque;
use std::sync::atomic::Ordering;

use super::binding::Handle;
use super::{Bindings, Context, Shader, compat};
use crate::wgpu::{self, BindingType};

/// The bind group layout of a shader's own resources.
#[derive(Clone)]
pub(crate) struct Layout {
    pub(super) label: String,
    pub(super) raw: wgpu::BindGroupLayout,
    resources: &'static [(&'static str, BindingType)],
}

impl Layout {
    pub(super) fn new(context: &Context, shader: &Shader, visibility: wgpu::ShaderStages) -> Self {
        let (label, resources) = (format!("ferrofx {}", shader.name), shader.resources);
        let kinds = resources.iter().map(|&(_, kind)| kind);
        let raw = context.bind_group_layout(&label, visibility, kinds);
        Self { label, raw, resources }
    }

    pub fn declares(&self, resource: &str) -> bool {
        self.resources.iter().any(|&(name, _)| name == resource)
    }

    /// The host's resources have been checked before, so this is a mistake in the library. The
    /// first test that runs the shader finds it.
    fn refuse(&self, name: &str, fault: &str) -> ! {
        panic!("{}: `{name}` {fault}", self.label)
    }

    /// Finds what is given for each of the layout's resources.
    fn pick(&self, bindings: &Bindings<'_>) -> Vec<Handle> {
        let pick =
            |&(name, _)| bindings.get(name).unwrap_or_else(|fault| self.refuse(name, &fault));
        self.resources.iter().map(pick).collect()
    }

    fn bind(&self, context: &Context, handles: &[Handle]) -> wgpu::BindGroup {
        let views = vec![OnceCell::new(); handles.len()];
        let entries = (0..).zip(self.resources).map(|(binding, &(name, kind))| {
            let (handle, view) = (&handles[binding as usize], &views[binding as usize]);
            use wgpu::BindingResource::{Sampler, TextureView};
            if !suits(handle, kind) {
                self.refuse(name, &format!("is given something other than a {kind:?}"));
            }
            let resource = match handle {
                Handle::Buffer(buffer) => buffer.as_entire_binding(),
                Handle::Sampler(sampler) => Sampler(sampler),
                Handle::Texture(view) => TextureView(view),
                Handle::HostTexture(texture, layer) => {
                    let dimension = match kind {
                        BindingType::Texture { view_dimension, .. } => view_dimension,
                        _ => wgpu::TextureViewDimension::D2,
                    };
                    let new = || context.view_of(&self.label, texture, dimension, *layer);
                    TextureView(view.get_or_init(new))
                }
            };
            wgpu::BindGroupEntry { binding, resource }
        });
        context.bind_group(&self.label, &self.raw, &entries.collect::<Vec<_>>())
    }
}

/// wgpu checks this too, but tells only the binding's number.
fn suits(handle: &Handle, kind: BindingType) -> bool {
    let texture = match handle {
        Handle::Buffer(buffer) => {
            let BindingType::Buffer { ty, .. } = kind else { return false };
            let usage = match ty {
                wgpu::BufferBindingType::Uniform => wgpu::BufferUsages::UNIFORM,
                wgpu::BufferBindingType::Storage { .. } => wgpu::BufferUsages::STORAGE,
            };
            return buffer.usage().contains(usage);
        }
        Handle::Sampler(_) => return matches!(kind, BindingType::Sampler(_)),
        Handle::Texture(view) => view.texture(),
        Handle::HostTexture(texture, _) => texture,
    };
    match kind {
        BindingType::Texture { view_dimension, .. } => {
            view_dimension.compatible_texture_dimension() == texture.dimension()
        }
        BindingType::StorageTexture { format, .. } => format == texture.format(),
        _ => false,
    }
}

/// A bind group, and what is in it.
pub(crate) struct Bound {
    pub group: wgpu::BindGroup,
    pub(super) handles: Vec<Handle>,
}

/// The bind groups of a layout's latest uses, so that a steady frame creates none.
pub(crate) struct BindGroups {
    layout: Layout,
    latest: VecDeque<Bound>,
}

impl BindGroups {
    /// Enough for ping-pong and triple buffering; few, because each keeps its resources alive.
    const KEPT: usize = 4;

    pub fn new(layout: &Layout) -> Self {
        Self { layout: layout.clone(), latest: VecDeque::new() }
    }

    pub fn get(&mut self, context: &Context, bindings: &Bindings<'_>) -> &Bound {
        let handles = self.layout.pick(bindings);
        let cached = self.latest.iter().position(|bound| bound.handles == handles);
        let index = cached.unwrap_or_else(|| {
            self.latest.truncate(Self::KEPT - 1);
            self.latest.push_front(Bound { group: self.layout.bind(context, &handles), handles });
            0
        });
        &self.latest[index]
    }
}

impl Context {
    /// A layout whose bindings are numbered in the order given.
    pub(super) fn bind_group_layout(
        &self,
        label: &str,
        visibility: wgpu::ShaderStages,
        kinds: impl Iterator<Item = BindingType>,
    ) -> wgpu::BindGroupLayout {
        let entry =
            |(binding, ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
        self.device().create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: Some(label),
            entries: &(0..).zip(kinds).map(entry).collect::<Vec<_>>(),
        })
    }

    /// The view by which a shader reads a texture of the host's, or one layer of it.
    pub(super) fn view_of(
        &self,
        label: &str,
        texture: &wgpu::Texture,
        dimension: wgpu::TextureViewDimension,
        layer: Option<u32>,
    ) -> wgpu::TextureView {
        use wgpu::TextureAspect::{All, DepthOnly};
        let descriptor = wgpu::TextureViewDescriptor {
            label: Some(label),
            dimension: Some(dimension),
            aspect: if texture.format().has_depth_aspect() { DepthOnly } else { All },
            base_array_layer: layer.unwrap_or(0),
            array_layer_count: layer.map(|_| 1),
            ..Default::default()
        };
        compat::despite_loss(self.device(), || texture.create_view(&descriptor))
    }

    pub(super) fn bind_group(
        &self,
        label: &str,
        layout: &wgpu::BindGroupLayout,
        entries: &[wgpu::BindGroupEntry<'_>],
    ) -> wgpu::BindGroup {
        self.0.bind_groups_created.fetch_add(1, Ordering::Relaxed);
        let descriptor = wgpu::BindGroupDescriptor { label: Some(label), layout, entries };
        self.device().create_bind_group(&descriptor)
    }
}

/// How many bind groups a context has created so far.
pub fn bind_groups_created(context: &Context) -> u32 {
    context.0.bind_groups_created.load(Ordering::Relaxed)
}

#[cfg(all(test, feature = "headless"))]
mod tests {
    use std::panic::{AssertUnwindSafe, catch_unwind};

    use super::*;
    use crate::Headless;
    use crate::gpu::Kernel;
    use crate::shaders::view::composite::RESOLVE;
    use crate::view::composite::{COLOR_FORMAT, DEPTH_FORMAT, ResolveParams};

    #[test]
    fn order_does_not_matter_and_each_mistake_names_the_resource() {
        let gpu = Headless::new().unwrap();
        let image = |format| gpu.context().image("test", [1, 1], format);
        let [input, color, depth, blocks] =
            [COLOR_FORMAT, COLOR_FORMAT, DEPTH_FORMAT, DEPTH_FORMAT].map(image);
        let buffer = gpu.context().storage::<u32>("test", 1);
        let inputs = Bindings::new()
            .with("edges", &input)
            .with("depths", &input)
            .with("colors", &input)
            .with("block_states", &buffer)
            .with("blocks_out", &blocks);
        let outputs =
            |color, depth| inputs.clone().with("depth_out", depth).with("color_out", color);
        let run = |bindings: &Bindings<'_>| {
            let mut kernel = Kernel::new(gpu.context(), &RESOLVE);
            let record = || {
                gpu.run(|frame| {
                    kernel.run(frame, &ResolveParams::default(), bindings, [1]);
                    Ok(())
                })
            };
            catch_unwind(AssertUnwindSafe(record))
                .err()
                .map(|panic| *panic.downcast::<String>().unwrap())
        };
        assert_eq!(run(&outputs(&color, &depth)), None);
        for (bindings, fault) in [
            (inputs.clone().with("colour_out", &color), "`color_out` is not among"),
            (outputs(&depth, &color), "`color_out` is given something other"),
            (outputs(&color, &buffer), "`depth_out` is given something other"),
            (outputs(&color, &depth).with("edges", &color), "`edges` is given twice"),
        ] {
            let message = run(&bindings).unwrap();
            assert!(message.contains("composite resolve") && message.contains(fault), "{message}");
        }
    }
}
