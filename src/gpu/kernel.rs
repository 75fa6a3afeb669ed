use bytemuck::Pod;

use super::pipelines::Pipeline;
use super::{BindGroups, Bindable, Context, Frame, KernelFamily, Shader};
use crate::wgpu;

/// A compute shader, ready to run.
pub(crate) struct Kernel {
    name: &'static str,
    pipeline: wgpu::ComputePipeline,
    bind_groups: BindGroups,
}

impl Kernel {
    /// Compiles the shader, unless the context already has.
    pub fn new(context: &Context, shader: &'static Shader) -> Self {
        Self::of(shader, context.kernels().pipeline(context, shader))
    }

    fn of(shader: &Shader, Pipeline { raw, layout }: Pipeline<wgpu::ComputePipeline>) -> Self {
        Self { name: shader.name, pipeline: raw, bind_groups: BindGroups::new(layout) }
    }

    /// Lets go of resources that will not be used again.
    pub fn forget_resources(&mut self) {
        self.bind_groups.clear();
    }

    /// Records one dispatch, with `resources` in the order of the shader's bindings.
    pub fn run(
        &mut self,
        frame: &mut Frame<'_>,
        params: &impl Pod,
        resources: &[&dyn Bindable],
        workgroups: [u32; 2],
    ) {
        let bind_group = self.bind_groups.get(frame.context(), resources);
        frame.dispatch(self.name, &self.pipeline, params, (bind_group, resources), workgroups);
    }
}

/// A shader, and the family whose prelude it needs; `None` for the context's own.
#[derive(Clone, Copy)]
pub(crate) struct Variant<'a>(pub &'static Shader, pub Option<&'a KernelFamily>);

/// The place of a kernel that is compiled when it is first needed, or that may be exchanged.
#[derive(Default)]
pub(crate) struct KernelSlot(Option<Kernel>);

impl KernelSlot {
    pub fn select(
        &mut self,
        context: &Context,
        Variant(shader, family): Variant<'_>,
    ) -> &mut Kernel {
        let pipeline = family.unwrap_or(context.kernels()).pipeline(context, shader);
        self.0.take_if(|kernel| kernel.pipeline != pipeline.raw);
        self.0.get_or_insert_with(|| Kernel::of(shader, pipeline))
    }
}
