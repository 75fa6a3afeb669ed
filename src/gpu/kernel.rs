use std::sync::Arc;

use bytemuck::Pod;

use super::pipelines::SharedKernel;
use super::{BindGroups, Bindable, Context, Frame, KernelFamily, Shader};

/// When a kernel is compiled, if it has not run before.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(crate) enum Stage {
    /// With its effect, since any use of that needs it.
    Creation,
    /// By the effect's `precompile`, since many games never need it.
    Precompile,
}

/// A compute shader, and the bind groups of one of its users.
pub(crate) struct Kernel {
    pub(super) shared: Arc<SharedKernel>,
    pub(super) stage: Stage,
    bind_groups: Option<BindGroups>,
}

impl Kernel {
    /// Compiles nothing yet, so that an effect can [compile](Context::compile) all its kernels at once.
    pub fn new(context: &Context, shader: &'static Shader) -> Self {
        Self::of(context, Variant(shader, None))
    }

    /// One that is left until [`Stage::Precompile`].
    pub fn optional(context: &Context, shader: &'static Shader) -> Self {
        Self { stage: Stage::Precompile, ..Self::new(context, shader) }
    }

    pub fn of(context: &Context, variant: Variant<'_>) -> Self {
        Self { shared: variant.shared(context), stage: Stage::Creation, bind_groups: None }
    }

    /// Lets go of resources that will not be used again.
    pub fn forget_resources(&mut self) {
        self.bind_groups = None;
    }

    /// Records one dispatch, with `resources` in the order of the shader's bindings.
    pub fn run(
        &mut self,
        frame: &mut Frame<'_>,
        params: &impl Pod,
        resources: &[&dyn Bindable],
        workgroups: [u32; 2],
    ) {
        let (name, pipeline) = (self.shared.shader.name, self.shared.pipeline(frame.context()));
        let groups =
            self.bind_groups.get_or_insert_with(|| BindGroups::new(pipeline.layout.clone()));
        let bind_group = groups.get(frame.context(), resources);
        frame.dispatch(name, &pipeline.raw, params, (bind_group, resources), workgroups);
    }
}

/// A shader, and the family whose prelude it needs; `None` for the context's own.
#[derive(Clone, Copy)]
pub(crate) struct Variant<'a>(pub &'static Shader, pub Option<&'a KernelFamily>);

impl Variant<'_> {
    fn shared(self, context: &Context) -> Arc<SharedKernel> {
        self.1.unwrap_or(context.kernels()).member(context, self.0)
    }
}

/// The place of a kernel that may be exchanged for another.
#[derive(Default)]
pub(crate) struct KernelSlot(Option<Kernel>);

impl KernelSlot {
    pub fn select(&mut self, context: &Context, variant: Variant<'_>) -> &mut Kernel {
        self.0.take_if(|kernel| !Arc::ptr_eq(&kernel.shared, &variant.shared(context)));
        self.0.get_or_insert_with(|| Kernel::of(context, variant))
    }
}
