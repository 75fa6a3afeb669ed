use bytemuck::Pod;

use super::bind_groups::Bound;
use super::receipt::{Outcome, Receipt};
use super::staging::{Chunk, MAX_PARAMS_BYTES, Stager};
use super::timing::Laps;
use super::{Context, Image, compat};
use crate::wgpu;

/// A stretch of the host's command encoder, into which effects record their uploads and kernels.
///
/// Everything takes effect in the order it was recorded, so one encoder may hold any number of
/// frames, steps and views. If the encoder is dropped instead of submitted, its simulation steps
/// are lost and its readbacks fail, while balls, obstacles, poses, resets and loaded states still
/// take effect, with the next that is submitted.
pub struct Frame<'encoder> {
    /// Consecutive dispatches share a pass. It locks the encoder until it is dropped.
    pass: Option<wgpu::ComputePass<'static>>,
    encoder: &'encoder mut wgpu::CommandEncoder,
    context: Context,
    stager: Stager,
    laps: Option<Laps>,
    deferred: Vec<Box<dyn Deferred>>,
}

/// Work that waits for as long as nobody can see that it does, since later calls may add to it.
pub(crate) trait Deferred: wgpu::WasmNotSendSync {
    fn record(self: Box<Self>, frame: &mut Frame<'_>);
}

impl<'encoder> Frame<'encoder> {
    pub(super) fn new(context: Context, encoder: &'encoder mut wgpu::CommandEncoder) -> Self {
        let (receipt, reporter) = Receipt::new();
        // The queue's callback of this name would fire for earlier submits, before ours has run.
        let ending = context.0.staging.ending();
        encoder.on_submitted_work_done(move || {
            reporter.report(Outcome::Done);
            ending.report_run();
        });
        Self {
            pass: None,
            encoder,
            stager: Stager::new(context.clone(), receipt),
            laps: Laps::start(&context),
            deferred: Vec::new(),
            context,
        }
    }

    pub(crate) fn context(&self) -> &Context {
        &self.context
    }

    pub(super) fn receipt(&self) -> &Receipt {
        &self.stager.receipt
    }

    /// The host's encoder, for passes of its own between the effects' work.
    pub fn encoder(&mut self) -> &mut wgpu::CommandEncoder {
        self.record_deferred();
        self.commands()
    }

    /// The encoder, for commands of our own that no deferred work depends on.
    pub(crate) fn commands(&mut self) -> &mut wgpu::CommandEncoder {
        self.pass = None;
        self.encoder
    }

    /// Has the work recorded before the host next gets its encoder.
    pub(crate) fn defer(&mut self, work: impl Deferred + 'static) {
        self.deferred.push(Box::new(work));
    }

    /// Records all that waits, for whatever needs its results or would change its inputs.
    pub(crate) fn record_deferred(&mut self) {
        std::mem::take(&mut self.deferred).into_iter().for_each(|work| work.record(self));
    }

    /// Copies the timestamps so far into the log, for which it must end the compute pass.
    pub(super) fn log_laps(&mut self) -> Option<&Laps> {
        self.record_deferred();
        self.pass = None;
        self.laps.iter_mut().for_each(|laps| laps.log(self.encoder));
        self.laps.as_ref()
    }

    /// Overwrites the start of `buffer`, after the commands so far and before those to come.
    pub(crate) fn upload<T: Pod>(&mut self, buffer: &wgpu::Buffer, items: &[T]) {
        let size = size_of_val(items) as u64;
        if size == 0 {
            return;
        }
        let bytes = bytemuck::cast_slice(items);
        if !self.stager.avoids_queue {
            let (chunk, offset) = self.stager.stage(bytes);
            self.commands().copy_buffer_to_buffer(&chunk.buffer, offset.into(), buffer, 0, size);
        } else if let Some(source) = compat::buffer_holding(self.context.device(), bytes) {
            self.commands().copy_buffer_to_buffer(&source, 0, buffer, 0, size);
        }
    }

    /// Where a dispatch that is recorded next finds these parameters.
    fn stage_params(&mut self, bytes: &[u8]) -> (Chunk, u32) {
        if !self.stager.avoids_queue {
            return self.stager.stage(bytes);
        }
        // Copies keep command order, so all dispatches can share the chunk's first bytes.
        let (chunk, _) = self.stager.stage(&[]);
        self.upload(&chunk.buffer, bytes);
        (chunk, 0)
    }

    /// Overwrites `destination` with as many bytes from `source`.
    pub(crate) fn copy(&mut self, source: &wgpu::Buffer, destination: &wgpu::Buffer) {
        self.commands().copy_buffer_to_buffer(source, 0, destination, 0, destination.size());
    }

    /// Overwrites an image with another of its size and format.
    pub(crate) fn copy_image(&mut self, source: &Image, destination: &Image) {
        self.paste_image(source, destination, [0, 0]);
    }

    /// Overwrites a part of an image, from this corner on, with a smaller one of its format.
    pub(crate) fn paste_image(&mut self, source: &Image, destination: &Image, [x, y]: [u32; 2]) {
        let [from, mut to] = [source, destination].map(|image| image.texture.as_image_copy());
        to.origin = wgpu::Origin3d { x, y, z: 0 };
        self.commands().copy_texture_to_texture(from, to, source.texture.size());
    }

    /// Begins a render pass of our own, which clears these images.
    pub(crate) fn draw_into<const N: usize>(
        &mut self,
        images: [&Image; N],
    ) -> wgpu::RenderPass<'_> {
        let cleared = images.map(|Image { view, .. }| {
            let (depth_slice, resolve_target, ops) = Default::default();
            Some(wgpu::RenderPassColorAttachment { view, depth_slice, resolve_target, ops })
        });
        self.commands().begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("ferrofx"),
            color_attachments: &cleared,
            ..Default::default()
        })
    }

    pub(crate) fn clear(&mut self, buffer: &wgpu::Buffer) {
        self.commands().clear_buffer(buffer, 0, None);
    }

    pub(super) fn dispatch<P: Pod>(
        &mut self,
        name: &'static str,
        pipeline: &wgpu::ComputePipeline,
        params: &P,
        own: &Bound,
        lighting: &[wgpu::BindGroup],
        [x, y, z]: [u32; 3],
    ) {
        const { assert!(size_of::<P>() as u64 <= MAX_PARAMS_BYTES) };
        let (chunk, offset) = self.stage_params(bytemuck::bytes_of(params));
        let timestamp_writes = self.laps.as_mut().and_then(|laps| laps.claim(name, &own.handles));
        if timestamp_writes.is_some() {
            self.pass = None;
        }
        let pass = self.pass.get_or_insert_with(|| {
            let descriptor =
                wgpu::ComputePassDescriptor { label: Some("ferrofx"), timestamp_writes };
            self.encoder.begin_compute_pass(&descriptor).forget_lifetime()
        });
        pass.set_pipeline(pipeline);
        // In the order that the build script numbers a kernel's groups.
        pass.set_bind_group(0, &chunk.params, &[offset]);
        pass.set_bind_group(1, &own.group, &[]);
        (2..).zip(lighting).for_each(|(index, group)| pass.set_bind_group(index, group, &[]));
        pass.dispatch_workgroups(x, y, z);
    }
}

// Also makes the borrow last until here, so the encoder cannot be used while our pass locks it.
impl Drop for Frame<'_> {
    fn drop(&mut self) {
        self.log_laps();
    }
}

opaque_debug!(Frame<'encoder>);
