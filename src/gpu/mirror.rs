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

impl<T: Pod> Mirror<T> {
    pub fn new(context: &Context, name: &'static str, usage: wgpu::BufferUsages) -> Self {
        Self {
            name,
            items: Vec::new(),
            buffer: context.array::<T>(name, 1, usage),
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

    /// Uploads the items unless they are there or on their way. Returns whether it did, so that
    /// the caller records in the same frame whatever it derives from them.
    pub fn sync(&mut self, frame: &mut Frame<'_>) -> bool {
        if !self.upload.is_due(frame) {
            return false;
        }
        let most = frame.context().max_items(size_of::<T>()) as usize;
        let capacity = self.items.len().next_power_of_two().min(most);
        frame.context().grow::<T>(&mut self.buffer, self.name, capacity);
        frame.upload(&self.buffer, &self.items);

        true
    }
}
