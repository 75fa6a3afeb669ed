//! Building pipelines. A [`Family`] keeps them.

use std::cmp::Reverse;
use std::pin::pin;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, OnceLock};
use std::task;

use super::bind_groups::Layout;
use super::family::SharedKernel;
use super::shader::{CheckedHook, group_declaration};
use super::{
    Context, Family, Footprint, Resources, Shader, Stage, USUAL_STACK_BYTES, map_on_threads,
};
use crate::{shaders, wgpu};

#[derive(Clone)]
pub(crate) struct Pipeline<Raw> {
    pub raw: Raw,
    pub layout: Layout,
}

#[derive(Default)]
pub(super) struct PipelineCache {
    unhooked: Family,
    lighting_layout: OnceLock<Layout>,
    built: AtomicU32,
}

impl Context {
    /// How many pipelines this context has built so far. If that grows while the game is played, a
    /// frame has waited for a compiler: call the effect's `precompile` while loading.
    pub fn pipelines_built(&self) -> u32 {
        self.0.pipelines.built.load(Ordering::Relaxed)
    }

    pub(crate) fn unhooked(&self) -> &Family {
        &self.0.pipelines.unhooked
    }

    /// Compiles, side by side, those of an owner's kernels that are due by this stage.
    pub(crate) fn compile(&self, owner: &(impl Footprint + ?Sized), stage: Stage) {
        let due = Resources::of(owner).kernels_due_by(stage);
        let mut due: Vec<_> = due.filter(|kernel| kernel.pipeline.get().is_none()).collect();
        // The longest first, so that no thread is left with one at the end.
        due.sort_by_key(|kernel| (Reverse(kernel.shader.length()), Arc::as_ptr(kernel)));
        due.dedup_by(|a, b| Arc::ptr_eq(a, b));
        let build = |kernel: &Arc<SharedKernel>| _ = kernel.pipeline(self);
        // Without a thread, each is compiled when it first runs.
        _ = map_on_threads(&due, self.compile_threads(), USUAL_STACK_BYTES, build);
    }

    /// The message of any error that wgpu reports for `call`, which then does not reach the host.
    pub(super) fn catch_errors<T>(&self, call: impl FnOnce() -> T) -> Result<T, String> {
        // A browser answers later, and the console is then the only place where it can be read.
        if self.is_webgpu() {
            return Ok(call());
        }
        let scopes = [wgpu::ErrorFilter::Validation, wgpu::ErrorFilter::Internal]
            .map(|filter| self.device().push_error_scope(filter));
        let result = call();
        let mut waiter = task::Context::from_waker(task::Waker::noop());
        let message =
            scopes.into_iter().rev().find_map(|scope| match pin!(scope.pop()).poll(&mut waiter) {
                task::Poll::Ready(error) => error.map(|error| error.to_string()),
                task::Poll::Pending => None,
            });
        message.map_or(Ok(result), Err)
    }

    /// The layout of the lighting bind group, which is the same in every kernel.
    pub(crate) fn lighting_layout(&self) -> &Layout {
        let new = || Layout::new(self, &shaders::view::LIGHTING, wgpu::ShaderStages::COMPUTE);
        self.0.pipelines.lighting_layout.get_or_init(new)
    }

    pub(super) fn build_kernel(
        &self,
        shader: &Shader,
        hooks: &[Arc<CheckedHook>],
    ) -> Pipeline<wgpu::ComputePipeline> {
        let layout = Layout::new(self, shader, wgpu::ShaderStages::COMPUTE);
        let mut groups = vec![&self.0.staging.params_layout, &layout.raw];
        groups.extend(shader.is_lit.then(|| &self.lighting_layout().raw));
        let (module, groups) = self.module(&layout.label, shader, hooks, groups);
        let raw = self.device().create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(&layout.label),
            layout: Some(&groups),
            module: &module,
            entry_point: Some("main"),
            compilation_options: wgpu::PipelineCompilationOptions {
                // Our kernels write workgroup memory before they read it, and clearing it is slow.
                zero_initialize_workgroup_memory: false,
                ..Default::default()
            },
            cache: None,
        });
        Pipeline { raw, layout }
    }

    /// A shader with its hooks, and the layout of its own `groups` and then any hook's.
    pub(super) fn module<'a>(
        &self,
        label: &str,
        shader: &Shader,
        hooks: &'a [Arc<CheckedHook>],
        mut groups: Vec<&'a wgpu::BindGroupLayout>,
    ) -> (wgpu::ShaderModule, wgpu::PipelineLayout) {
        self.0.pipelines.built.fetch_add(1, Ordering::Relaxed);
        let mut source = shader.source(hooks);
        if let Some(layout) = hooks.iter().find_map(|hook| hook.layout.as_ref()) {
            source += &group_declaration(groups.len());
            groups.push(&layout.raw);
        }
        let module = self.device().create_shader_module(wgpu::ShaderModuleDescriptor {
            label: Some(label),
            source: wgpu::ShaderSource::Wgsl(source.into()),
        });
        let layout = self.device().create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: Some(label),
            bind_group_layouts: &groups.into_iter().map(Some).collect::<Vec<_>>(),
            immediate_size: 0,
        });
        (module, layout)
    }
}
