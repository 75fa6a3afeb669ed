//! Bringing data back from the GPU without waiting for it.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use bytemuck::Pod;

use super::receipt::{Outcome, Receipt};
use super::{Frame, compat};
use crate::{Error, Result, check, wgpu};

/// Bounds the memory of a host that asks every frame and never collects.
const MAX_PENDING: u64 = 256;
const LOST: &str = "the device was lost";

/// A result on its way back from the GPU. Keep it, and ask again each frame.
///
/// It is no `Future`, because on native targets it only advances when the host submits or polls.
/// Dropping it is fine. A [`Context`](crate::Context) allows 256 to be pending at once.
#[must_use = "the data only arrives through `try_take`"]
pub struct Readback<T>(State<T>);

enum State<T> {
    Waiting(Transfer, Decode<T>),
    Ready(T),
    Ended(&'static str),
}

type Decode<T> = Box<dyn FnOnce(&[u8]) -> T + Send + Sync>;

struct Transfer {
    device: wgpu::Device,
    buffer: wgpu::Buffer,
    mapping: Receipt,
    _slot: Slot,
}

impl<T> Readback<T> {
    /// For results that never were on the GPU.
    pub(crate) fn ready(value: T) -> Self {
        Self(State::Ready(value))
    }

    pub(crate) fn map<U>(self, convert: impl FnOnce(T) -> U + Send + Sync + 'static) -> Readback<U>
    where
        T: 'static,
    {
        Readback(match self.0 {
            State::Waiting(transfer, decode) => {
                State::Waiting(transfer, Box::new(|bytes| convert(decode(bytes))))
            }
            State::Ready(value) => State::Ready(convert(value)),
            State::Ended(reason) => State::Ended(reason),
        })
    }

    /// The result, once; `None` while the GPU is not done. Never blocks.
    ///
    /// # Errors
    /// [`Error::Readback`] if the encoder was dropped, the device was lost, or the result has
    /// already been taken.
    pub fn try_take(&mut self) -> Result<Option<T>> {
        let taken = State::Ended("it has already been taken");
        let reason = match std::mem::replace(&mut self.0, taken) {
            State::Ready(value) => return Ok(Some(value)),
            State::Ended(reason) => reason,
            State::Waiting(transfer, decode) => match transfer.mapping.outcome() {
                Outcome::Pending => {
                    self.0 = State::Waiting(transfer, decode);
                    return Ok(None);
                }
                Outcome::Done => match compat::mapped(&transfer.device, &transfer.buffer) {
                    Some(bytes) => return Ok(Some(decode(&bytes))),
                    None => LOST,
                },
                Outcome::Failed => LOST,
                Outcome::Dropped => "its encoder was dropped without being submitted",
            },
        };
        self.0 = State::Ended(reason);
        Err(Error::Readback(reason))
    }
}

opaque_debug!(Readback<T>);

#[derive(Default)]
pub(super) struct ReadbackSlots(Arc<AtomicU64>);

struct Slot(Arc<AtomicU64>);

impl ReadbackSlots {
    fn claim(&self) -> Result<Slot> {
        let pending = self.0.fetch_add(1, Ordering::Relaxed) + 1;
        let slot = Slot(Arc::clone(&self.0));
        check::at_most("pending readbacks", pending, MAX_PENDING, "take or drop earlier ones")?;
        Ok(slot)
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Ordering::Relaxed);
    }
}

impl Frame<'_> {
    /// Reads a colour texture as it is at this point of the frame: the texels of its first layer
    /// and level, row after row with no padding. The texture must be of this frame's device.
    ///
    /// # Errors
    /// If the texture lacks `COPY_SRC`, is multisampled, is not a plain colour format or is too
    /// large for one buffer, or if too many readbacks are pending.
    pub fn read_texture(&mut self, texture: &wgpu::Texture) -> Result<Readback<Vec<u8>>> {
        if !texture.usage().contains(wgpu::TextureUsages::COPY_SRC) {
            let expected = "one that includes COPY_SRC";
            return Err(check::invalid("the texture's usage", texture.usage(), expected));
        }
        if texture.sample_count() != 1 {
            let (name, samples) = ("the texture's sample count", texture.sample_count());
            return Err(check::invalid(name, samples, "1 (resolve it first)"));
        }
        let format = texture.format();
        let texel_bytes = format
            .block_copy_size(None)
            .filter(|_| format.has_color_aspect() && !format.is_compressed())
            .ok_or_else(|| Error::UnsupportedFormat {
                format,
                reason: "cannot be read back; draw it into a plain colour texture first".into(),
            })?;
        let row_bytes = texture.width() * texel_bytes;
        let pitch = row_bytes.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let copy = |encoder: &mut wgpu::CommandEncoder, buffer: &wgpu::Buffer| {
            let layout =
                wgpu::TexelCopyBufferLayout { bytes_per_row: Some(pitch), ..Default::default() };
            let size = wgpu::Extent3d { depth_or_array_layers: 1, ..texture.size() };
            let destination = wgpu::TexelCopyBufferInfo { buffer, layout };
            encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, size);
        };
        let unpad = move |bytes: &[u8]| {
            let rows = bytes.chunks(pitch as usize).map(|row| &row[..row_bytes as usize]);
            rows.collect::<Vec<_>>().concat()
        };
        self.read(u64::from(pitch) * u64::from(texture.height()), copy, unpad)
    }

    /// Reads the first `count` items of one of our own buffers.
    pub(crate) fn read_items<T: Pod>(
        &mut self,
        source: &wgpu::Buffer,
        count: usize,
    ) -> Result<Readback<Vec<T>>> {
        let size = (count * size_of::<T>()) as u64;
        if size == 0 {
            return Ok(Readback::ready(Vec::new()));
        }
        let copy = |encoder: &mut wgpu::CommandEncoder, buffer: &wgpu::Buffer| {
            encoder.copy_buffer_to_buffer(source, 0, buffer, 0, size);
        };
        self.read(size, copy, items)
    }

    /// Reads all of several of our own buffers, one after another.
    pub(crate) fn read_joined<T: Pod>(
        &mut self,
        sources: &[&wgpu::Buffer],
    ) -> Result<Readback<Vec<T>>> {
        let copy = |encoder: &mut wgpu::CommandEncoder, buffer: &wgpu::Buffer| {
            let mut offset = 0;
            for source in sources {
                encoder.copy_buffer_to_buffer(source, 0, buffer, offset, source.size());
                offset += source.size();
            }
        };
        self.read(sources.iter().map(|source| source.size()).sum(), copy, items)
    }

    fn read<T>(
        &mut self,
        size: u64,
        copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
        decode: impl FnOnce(&[u8]) -> T + Send + Sync + 'static,
    ) -> Result<Readback<T>> {
        let shared = &self.context().0;
        let remedy = "read less at once, or raise the device's `max_buffer_size`";
        check::at_most("bytes to read back", size, shared.limits.max_buffer_size, remedy)?;
        let slot = shared.readbacks.claim()?;
        let device = shared.device.clone();
        let buffer = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("ferrofx readback"),
            size,
            usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        // A buffer made on a lost device is invalid, and mapping it would panic in the host's submit.
        if !self.context().write(&buffer, &[0; wgpu::COPY_BUFFER_ALIGNMENT as usize]) {
            return Ok(Readback(State::Ended(LOST)));
        }
        let (mapping, reporter) = Receipt::new();
        let encoder = self.encoder();
        copy(encoder, &buffer);
        encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., move |result| {
            reporter.report(result.map_or(Outcome::Failed, |()| Outcome::Done));
        });
        let transfer = Transfer { device, buffer, mapping, _slot: slot };
        Ok(Readback(State::Waiting(transfer, Box::new(decode))))
    }
}

fn items<T: Pod>(bytes: &[u8]) -> Vec<T> {
    bytes.chunks(size_of::<T>()).map(bytemuck::pod_read_unaligned).collect()
}
