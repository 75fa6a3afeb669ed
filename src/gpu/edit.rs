//! Replacing a simulation's state exactly once, and before anything that was recorded after it.
//!
//! When a second encoder is recorded, nobody knows yet whether the first will be submitted. To redo
//! a reset only once its encoder has been dropped would wipe out what the second did in between. So
//! every frame carries the edit until one has finished, and a flag on the GPU lets only the first
//! of them write.

use super::{Bindings, Context, Frame, Kernel, Once};
use crate::shaders::gpu::OVERWRITE;
use crate::shaders::gpu::overwrite::WORKGROUPS;
use crate::wgpu;

/// One replacement.
pub(crate) struct Edit {
    pub recorded: Once,
    has_run: wgpu::Buffer,
}

impl Edit {
    pub fn new(context: &Context) -> Self {
        Self { recorded: Once::default(), has_run: context.storage::<u32>("edit has run", 1) }
    }

    /// Returns whether the caller must [`Editor::apply`] it in this frame.
    pub fn claim(&mut self, frame: &Frame<'_>) -> bool {
        self.recorded.claim_until_done(frame)
    }
}

/// Applies edits to a state of `N` buffers.
pub(crate) struct Editor<const N: usize> {
    /// A copy of the present edit's flag. With a kernel for each buffer, it lets bind groups last.
    has_run: wgpu::Buffer,
    kernels: [Kernel; N],
}

impl<const N: usize> super::Footprint for Editor<N> {
    fn list(&self, resources: &mut super::Resources) {
        self.kernels.list(resources);
    }
}

impl<const N: usize> Editor<N> {
    pub fn new(context: &Context) -> Self {
        Self {
            has_run: context.storage::<u32>("edit has run", 1),
            kernels: [(); N].map(|()| Kernel::new(context, &OVERWRITE)),
        }
    }

    /// Overwrites each part of the state with its source, and with zeros past that one's end.
    pub fn apply(
        &mut self,
        frame: &mut Frame<'_>,
        edit: &Edit,
        sources: [&wgpu::Buffer; N],
        state: [&wgpu::Buffer; N],
    ) {
        self.apply_with(frame, edit, sources, state, |_, _| {});
    }

    /// Likewise, and then has `more` record kernels of its own. Those must write nothing unless the
    /// word in the buffer that it is given is zero.
    pub fn apply_with(
        &mut self,
        frame: &mut Frame<'_>,
        edit: &Edit,
        sources: [&wgpu::Buffer; N],
        state: [&wgpu::Buffer; N],
        more: impl FnOnce(&mut Frame<'_>, &wgpu::Buffer),
    ) {
        frame.copy(&edit.has_run, &self.has_run);
        for (kernel, (source, part)) in self.kernels.iter_mut().zip(sources.into_iter().zip(state))
        {
            let bindings = Bindings::new()
                .with("has_run", &self.has_run)
                .with("source", source)
                .with("destination", part);
            kernel.run(frame, &(), &bindings, [WORKGROUPS]);
        }
        more(frame, &self.has_run);
        frame.upload(&edit.has_run, &[1_u32]);
    }

    pub fn forget_resources(&mut self) {
        self.kernels.iter_mut().for_each(Kernel::forget_resources);
    }
}
