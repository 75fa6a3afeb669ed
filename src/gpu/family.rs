//! The pipelines that have the same hooks of the user's in them, each built once.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, Weak};

use super::pipelines::Pipeline;
use super::shader::CheckedHook;
use super::{Context, DrawPipeline, Shader, Target, USUAL_STACK_BYTES, lock, map_on_threads};
use crate::{Error, Result, wgpu};

/// One shader's pipeline, for all who use it. Each has a lock of its own, so a thread that is
/// compiling holds up only those that need the very same one.
pub(super) struct SharedKernel {
    pub shader: &'static Shader,
    hooks: Vec<Arc<CheckedHook>>,
    pub pipeline: OnceLock<Pipeline<wgpu::ComputePipeline>>,
    /// What the platform's compiler said to its hooks.
    verdict: OnceLock<Result<(), String>>,
}

impl SharedKernel {
    pub fn pipeline(&self, context: &Context) -> &Pipeline<wgpu::ComputePipeline> {
        self.pipeline.get_or_init(|| context.build_kernel(self.shader, &self.hooks))
    }
}

type DrawKey = (&'static str, Target);
type SharedDraw = Arc<OnceLock<Result<DrawPipeline, String>>>;

/// The pipelines that some hooks go into, or those that have none.
#[derive(Default)]
pub(crate) struct Family {
    pub hooks: Vec<Arc<CheckedHook>>,
    kernels: Mutex<HashMap<&'static str, Arc<SharedKernel>>>,
    draws: Mutex<HashMap<DrawKey, SharedDraw>>,
    /// Those that also have another family's hooks, for as long as that one lives.
    joined: Mutex<Vec<(Weak<Self>, Arc<Self>)>>,
}

impl Family {
    pub fn of(hook: Arc<CheckedHook>) -> Arc<Self> {
        Arc::new(Self { hooks: vec![hook], ..Self::default() })
    }

    /// The family that has the hooks of both.
    pub fn joined_with(&self, other: &Arc<Self>) -> Arc<Self> {
        let mut joined = lock(&self.joined);
        joined.retain(|(partner, _)| partner.strong_count() > 0);
        let known = joined.iter().find(|(partner, _)| partner.as_ptr() == Arc::as_ptr(other));
        known.map(|(_, both)| Arc::clone(both)).unwrap_or_else(|| {
            let hooks = [&self.hooks[..], &other.hooks].concat();
            let both = Arc::new(Self { hooks, ..Self::default() });
            joined.push((Arc::downgrade(other), Arc::clone(&both)));
            both
        })
    }

    /// Builds those of these kernels that are new. What naga accepts, the platform's own compiler
    /// may still refuse, so no kernel with a hook may run before this has passed it.
    pub fn build_kernels(&self, context: &Context, shaders: &[&'static Shader]) -> Result<()> {
        let kernels: Vec<_> = shaders.iter().map(|shader| self.kernel(shader)).collect();
        let judge = |kernel: &Arc<SharedKernel>| {
            let build = || context.catch_errors(|| _ = kernel.pipeline(context));
            kernel.verdict.get_or_init(build).clone()
        };
        let verdicts = if kernels.iter().all(|kernel| kernel.verdict.get().is_some()) {
            kernels.iter().map(judge).collect()
        } else {
            map_on_threads(&kernels, context.compile_threads(), self.stack_bytes(), judge)
                .map_err(|error| self.refusal(&error.to_string()))?
        };
        verdicts.into_iter().try_for_each(|verdict| verdict.map_err(|why| self.refusal(&why)))
    }

    pub(super) fn kernel(&self, shader: &'static Shader) -> Arc<SharedKernel> {
        let new = || {
            let (hooks, pipeline, verdict) = (self.hooks.clone(), OnceLock::new(), OnceLock::new());
            Arc::new(SharedKernel { shader, hooks, pipeline, verdict })
        };
        Arc::clone(lock(&self.kernels).entry(shader.name).or_insert_with(new))
    }

    /// The draw of this key, which `build` makes the first time.
    pub(super) fn draw_once(
        &self,
        context: &Context,
        key: DrawKey,
        build: impl Fn() -> DrawPipeline + wgpu::WasmNotSync,
    ) -> Result<DrawPipeline> {
        let guarded = || {
            if self.hooks.is_empty() {
                return Ok(build());
            }
            map_on_threads(&[()], 1, self.stack_bytes(), |()| context.catch_errors(&build))
                .map_err(|error| error.to_string())?
                .remove(0)
        };
        let shared = Arc::clone(lock(&self.draws).entry(key).or_default());
        shared.get_or_init(guarded).clone().map_err(|why| self.refusal(&why))
    }

    fn stack_bytes(&self) -> usize {
        self.hooks.iter().map(|hook| hook.stack_bytes).sum::<usize>().max(USUAL_STACK_BYTES)
    }

    fn refusal(&self, message: &str) -> Error {
        let names: Vec<&str> = self.hooks.iter().map(|hook| &*hook.name).collect();
        Error::InvalidHook {
            name: names.join(" with "),
            line: None,
            message: format!("this device's shader compiler refuses it: {message}"),
        }
    }
}

#[cfg(all(test, feature = "headless"))]
mod tests {
    use super::*;
    use crate::Headless;
    use crate::gpu::Role;
    use crate::shaders::gpu::OVERWRITE;
    use crate::shaders::view::SCENE_DEPTH;

    #[test]
    fn a_kernel_that_cannot_be_built_gives_its_message_each_time_and_never_a_panic() {
        static ROLE: Role =
            Role { name: "", functions: &[], prelude: "", prefix: "user_", has_resources: false };
        let gpu = Headless::new().unwrap();
        for (source, is_refused) in [("const SPARE = 1;", false), ("const WORKGROUP = 1;", true)] {
            let (name, source) = (String::new(), source.into());
            let hook = CheckedHook { role: &ROLE, name, source, stack_bytes: 0, layout: None };
            let family = Family::of(Arc::new(hook));
            for _ in 0..2 {
                assert_eq!(family.build_kernels(gpu.context(), &[&OVERWRITE]).is_err(), is_refused);
            }
        }
    }

    #[test]
    fn a_kernel_that_is_being_compiled_holds_up_no_other() {
        let gpu = Headless::new().unwrap();
        let context = gpu.context();
        let slow = context.unhooked().kernel(&SCENE_DEPTH);
        slow.pipeline.get_or_init(|| {
            let other = || context.unhooked().kernel(&OVERWRITE).pipeline(context).clone();
            std::thread::scope(|scope| scope.spawn(other).join().unwrap())
        });
        assert_eq!(context.pipelines_built(), 1);
    }
}
