use bytemuck::Pod;

use super::receipt::{Outcome, Receipt};
use super::{Context, Frame};
use crate::wgpu;

/// A GPU array that follows a CPU one, even when the host drops the encoder that carried it.
pub(crate) struct Mirror<T> {
    name: &'static str,
    items: Vec<T>,
    buffer: wgpu::Buffer,
    /// The frame that carries the current items, if any does yet.
    carrier: Option<Receipt>,
}

impl<T: Pod> Mirror<T> {
    pub fn new(context: &Context, name: &'static str, usage: wgpu::BufferUsages) -> Self {
        Self { name, items: Vec::new(), buffer: context.array::<T>(name, 1, usage), carrier: None }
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
        self.carrier = None;
    }

    /// Uploads the items unless they are there or on their way. Returns whether it did, so that
    /// the caller records in the same frame whatever it derives from them.
    pub fn sync(&mut self, frame: &mut Frame<'_>) -> bool {
        if (self.carrier.as_ref()).is_some_and(|carrier| carrier.outcome() != Outcome::Dropped) {
            return false;
        }
        let most = frame.context().max_items(size_of::<T>()) as usize;
        let capacity = self.items.len().next_power_of_two().min(most);
        frame.context().grow::<T>(&mut self.buffer, self.name, capacity);
        frame.upload(&self.buffer, &self.items);
        self.carrier = Some(frame.receipt().clone());
        true
    }
}
