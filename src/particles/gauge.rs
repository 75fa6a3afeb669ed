//! Reading one number back for the library's own use. Unlike a [`Readback`](crate::Readback), it
//! does not count against those that the host may have pending.

use std::sync::{Arc, OnceLock};
use std::task::Poll;

use crate::gpu::compat;
use crate::{Context, Frame, wgpu};

pub(super) struct Gauge {
    buffer: wgpu::Buffer,
    /// Shared with wgpu's callback, which a dropped encoder drops uncalled.
    is_mapped: Arc<OnceLock<bool>>,
}

impl Gauge {
    /// Starts to read a buffer's first `u32`, unless the device is lost.
    pub fn start(frame: &mut Frame<'_>, source: &wgpu::Buffer) -> Option<Self> {
        let device = frame.context().device();
        let buffer = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("ferrofx gauge"),
            size: size_of::<u32>() as u64,
            usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        // Outside a browser, mapping a lost device's buffer would panic in the host's submit.
        if cfg!(not(target_family = "wasm")) && compat::is_lost(device) {
            return None;
        }
        frame.copy(source, &buffer);
        let is_mapped = Arc::new(OnceLock::new());
        let report = Arc::clone(&is_mapped);
        frame.encoder().map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., move |result| {
            _ = report.set(result.is_ok());
        });
        Some(Self { buffer, is_mapped })
    }

    /// The number, or `None` if it will never come.
    pub fn value(&mut self, context: &Context) -> Poll<Option<u32>> {
        let Some(is_mapped) = Arc::get_mut(&mut self.is_mapped) else { return Poll::Pending };
        let mapped = || compat::mapped(context.device(), &self.buffer);
        let bytes = (is_mapped.get() == Some(&true)).then(mapped).flatten();
        Poll::Ready(bytes.map(|bytes| bytemuck::pod_read_unaligned(&bytes)))
    }
}
