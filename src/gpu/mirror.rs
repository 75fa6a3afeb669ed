use bytemuck::Pod;

use super::{Context, Frame, Once};
use crate::wgpu;

/// A GPU array that follows a CPU one, even when the host drops the encoder that carried it.
pub(crate) struct Mirror<T> {
    name: &'static str,
    items: Vec<T>,
    buffer: wgpu::Buffer,
    upload: Once,
}

footprint!(Mirror<T>: buffer);

impl<T: Pod> Mirror<T> {
    pub fn new(context: &Context, name: &'static str, usage: wgpu::BufferUsages) -> Self {
        Self::with(context, name, Vec::new(), usage)
    }

    /// Its buffer holds these from the start, and is not replaced while there are no more.
    pub fn with(
        context: &Context,
        name: &'static str,
        items: Vec<T>,
        usage: wgpu::BufferUsages,
    ) -> Self {
        Self {
            name,
            buffer: context.array_with(name, &items, usage),
            items,
            upload: Once::default(),
        }
    }

    pub fn items(&self) -> &[T] {
        &self.items
    }

    /// Holds the items from [`Self::sync`] on, which may replace it with a larger one.
    pub fn buffer(&self) -> &wgpu::Buffer {
        &self.buffer
    }

    /// The caller has checked that they fit the device.
    pub fn set(&mut self, items: impl IntoIterator<Item = T>) {
        self.items.clear();
        self.items.extend(items);
        self.upload = Once::default();
    }

    /// Makes room, so that the buffer is not replaced when up to so many are set.
    pub fn reserve(&mut self, context: &Context, count: usize) {
        let size = self.buffer.size();
        context.grow_ahead::<T>(&mut self.buffer, self.name, count);
        if self.buffer.size() != size {
            self.upload = Once::default();
        }
    }

    /// The items, to be changed in place and sent again.
    pub fn edit(&mut self) -> &mut [T] {
        self.upload = Once::default();
        &mut self.items
    }

    /// Uploads the items unless they are there or on their way. Returns whether it did, so that
    /// the caller records in the same frame whatever it derives from them.
    pub fn sync(&mut self, frame: &mut Frame<'_>) -> bool {
        self.upload.claim(frame).then(|| self.send(frame)).is_some()
    }

    /// Syncs items that a simulation builds on, in every frame until one has run: see
    /// [`Once::claim_until_done`].
    pub fn sync_until_done(&mut self, frame: &mut Frame<'_>) -> bool {
        self.upload.claim_until_done(frame).then(|| self.send(frame)).is_some()
    }

    fn send(&mut self, frame: &mut Frame<'_>) {
        frame.context().grow_ahead::<T>(&mut self.buffer, self.name, self.items.len());
        frame.upload(&self.buffer, &self.items);
    }
}
