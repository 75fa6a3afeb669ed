use std::sync::Arc;

use bytemuck::Pod;

use super::family::SharedKernel;
use super::{BindGroups, Bindings, Context, Family, Frame, Shader};
use crate::shaders::gpu::workgroups::{PIXEL_TILE, WORKGROUP};

/// When a kernel is compiled, if it has not run before.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(crate) enum Stage {
    /// With its effect, since any use of that needs it.
    Creation,
    /// By the effect's `precompile`, since many games never need it.
    Precompile,
    /// By that too, but only if the context has a solid by then.
    Solids,
}

/// A compute shader, and the bind groups of one of its users.
pub(crate) struct Kernel {
    pub(super) shared: Arc<SharedKernel>,
    pub(super) stage: Stage,
    bind_groups: Option<BindGroups>,
}

impl Kernel {
    /// Compiles nothing yet, so that an effect can [compile](Context::compile) all its kernels at
    /// once.
    pub fn new(context: &Context, shader: &'static Shader) -> Self {
        Self::of(context, Program(shader, None))
    }

    /// One that is left until [`Stage::Precompile`].
    pub fn optional(context: &Context, shader: &'static Shader) -> Self {
        Self::at(Stage::Precompile, context, shader)
    }

    pub fn at(stage: Stage, context: &Context, shader: &'static Shader) -> Self {
        Self { stage, ..Self::new(context, shader) }
    }

    pub fn of(context: &Context, program: Program<'_>) -> Self {
        Self { shared: program.shared(context), stage: Stage::Creation, bind_groups: None }
    }

    /// Lets go of resources that will not be used again.
    pub fn forget_resources(&mut self) {
        self.bind_groups = None;
    }

    /// Records one dispatch, of `workgroups` along each of one, two or three axes. `params` is the
    /// twin of the shader's `…Params` uniform, or `()` if it has none.
    pub fn run<P: Pod, const AXES: usize>(
        &mut self,
        frame: &mut Frame<'_>,
        params: &P,
        bindings: &Bindings<'_>,
        workgroups: [u32; AXES],
    ) {
        const { assert!(AXES <= 3) };
        let Shader { name, params: wanted, is_lit, .. } = *self.shared.shader;
        let given = std::any::type_name::<P>();
        debug_assert!(
            wanted.is_none_or(|wanted| given.ends_with(wanted)),
            "ferrofx {name}: `{given}` is no {wanted:?}"
        );
        debug_assert!(
            !is_lit || !bindings.lighting.is_empty(),
            "ferrofx {name}: it needs `lit_by`"
        );
        let pipeline = self.shared.pipeline(frame.context());
        let groups = self.bind_groups.get_or_insert_with(|| BindGroups::new(&pipeline.layout));
        let own = groups.get(frame.context(), bindings);
        let workgroups = std::array::from_fn(|axis| workgroups.get(axis).copied().unwrap_or(1));
        // Browsers warn of an empty dispatch.
        if !workgroups.contains(&0) {
            frame.dispatch(name, &pipeline.raw, params, own, bindings.lighting, workgroups);
        }
    }
}

/// How many workgroups of `WORKGROUP` threads give each of `count` items a thread.
pub(crate) fn item_groups(count: u32) -> [u32; 1] {
    [count.div_ceil(WORKGROUP)]
}

/// How many threads should share the work of each of `count` items, so that a few items do not
/// leave most of a GPU idle. It is a power of two.
pub(crate) fn team_size(count: u32) -> u32 {
    /// About as many threads as a large GPU runs at once.
    const BUSY_THREADS: u32 = 1 << 18;
    const MAX_TEAM: u32 = 16;
    (BUSY_THREADS / count.next_power_of_two()).clamp(1, MAX_TEAM)
}

/// How many square workgroups of side `PIXEL_TILE` give each pixel a thread.
pub(crate) fn pixel_tiles(size: [u32; 2]) -> [u32; 2] {
    size.map(|side| side.div_ceil(PIXEL_TILE))
}

/// A shader, and the family of the hook that goes into it, if one does.
#[derive(Clone, Copy)]
pub(crate) struct Program<'a>(pub &'static Shader, pub Option<&'a Family>);

impl Program<'_> {
    fn shared(self, context: &Context) -> Arc<SharedKernel> {
        self.1.unwrap_or(context.unhooked()).kernel(self.0)
    }
}

/// The place of a kernel that may be exchanged for another.
#[derive(Default)]
pub(crate) struct KernelSlot(Option<Kernel>);

impl KernelSlot {
    pub fn select(&mut self, context: &Context, program: Program<'_>) -> &mut Kernel {
        self.0.take_if(|kernel| !Arc::ptr_eq(&kernel.shared, &program.shared(context)));
        self.0.get_or_insert_with(|| Kernel::of(context, program))
    }
}
