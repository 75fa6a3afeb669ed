use std::collections::VecDeque;

use bytemuck::Pod;

use super::binding::Handle;
use super::pipelines::Pipeline;
use super::{Bindable, Context, Frame, Shader};
use crate::wgpu;

/// Enough for ping-pong and triple buffering; few, because each keeps its resources alive.
const MAX_BIND_GROUPS: usize = 4;

/// A compute shader, with the bind groups of its latest runs so that a steady frame creates none.
pub(crate) struct Kernel {
    pipeline: Pipeline<wgpu::ComputePipeline>,
    bind_groups: VecDeque<(Vec<Handle>, wgpu::BindGroup)>,
}

impl Kernel {
    /// Compiles the shader, unless the context already has.
    pub fn new(context: &Context, shader: &'static Shader) -> Self {
        Self { pipeline: context.compute_pipeline(shader), bind_groups: VecDeque::new() }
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
        let handles = || resources.iter().map(|resource| resource.handle());
        let cached = (self.bind_groups.iter())
            .position(|(bound, _)| handles().zip(bound).all(|(handle, bound)| handle == *bound));
        let index = cached.unwrap_or_else(|| {
            let bind_group = self.pipeline.layout.bind(frame.context(), resources);
            self.bind_groups.truncate(MAX_BIND_GROUPS - 1);
            self.bind_groups.push_front((handles().collect(), bind_group));
            0
        });
        frame.dispatch(&self.pipeline.raw, params, &self.bind_groups[index].1, workgroups);
    }
}
