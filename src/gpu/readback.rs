//! Bringing data back from the GPU without waiting for it.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use bytemuck::Pod;

use self::ReadbackFailure::{AlreadyTaken, DeviceLost, EncoderDropped, NotSubmitted};
use super::receipt::{Outcome, Receipt};
use super::{Context, Frame, compat};
use crate::support::check;
use crate::{Error, Result, wgpu};

/// Bounds the memory of a host that asks every frame and never collects.
const MAX_PENDING: u64 = 256;

/// Why a [`Readback`] will never deliver. [`Error::readback_failure`] gives it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ReadbackFailure {
    /// Make a new [`Context`] and new effects, on a new device.
    DeviceLost,
    /// Its encoder was dropped instead of submitted. Ask again.
    EncoderDropped,
    /// An earlier `try_take` gave the result.
    AlreadyTaken,
    /// The headless helper was told to wait for an encoder that has not been submitted.
    NotSubmitted,
}

impl ReadbackFailure {
    fn reason(self) -> &'static str {
        match self {
            Self::DeviceLost => "the device was lost",
            Self::EncoderDropped => "its encoder was dropped without being submitted",
            Self::AlreadyTaken => "it has already been taken",
            Self::NotSubmitted => "its encoder has not been submitted",
        }
    }

    pub(super) fn error(self) -> Error {
        Error::Readback(self.reason())
    }
}

impl Error {
    /// The cause of an [`Error::Readback`], as a value to match on; `None` for any other error.
    pub fn readback_failure(&self) -> Option<ReadbackFailure> {
        // That variant was released with nothing but its text.
        let Self::Readback(reason) = self else { return None };
        [DeviceLost, EncoderDropped, AlreadyTaken, NotSubmitted]
            .into_iter()
            .find(|failure| failure.reason() == *reason)
    }
}

/// A result on its way back from the GPU. Keep it, and ask again each frame.
///
/// It is no `Future`, because on native targets it only advances when the host submits or polls.
/// Dropping it is fine. A [`Context`] allows 256 to be pending at once.
#[must_use = "the data only arrives through `try_take`"]
pub struct Readback<T>(State<T>);

enum State<T> {
    Waiting(Transfer, Decode<T>),
    Ready(T),
    Ended(ReadbackFailure),
}

type Decode<T> = Box<dyn FnOnce(&[&[u8]]) -> T + Send + Sync>;

struct Transfer {
    context: Context,
    /// Several, where the whole could be larger than one buffer may be. Each has its mapping.
    parts: Vec<(wgpu::Buffer, Receipt)>,
    /// The library's own readbacks take none of the host's.
    _slot: Option<Slot>,
}

impl Transfer {
    /// `None` while the GPU is not done.
    fn mapped(&self) -> Result<Option<Vec<wgpu::BufferView>>, ReadbackFailure> {
        for (_, mapping) in &self.parts {
            match mapping.outcome() {
                Outcome::Done => {}
                Outcome::Pending => return Ok(None),
                // A submit to a lost device drops its encoders too.
                Outcome::Dropped if !self.context.is_lost() => return Err(EncoderDropped),
                Outcome::Dropped | Outcome::Failed => return Err(DeviceLost),
            }
        }
        let view = |(buffer, _): &(_, _)| compat::mapped(self.context.device(), buffer);
        self.parts.iter().map(view).collect::<Option<_>>().map(Some).ok_or(DeviceLost)
    }
}

impl<T> Readback<T> {
    /// One that holds its result already, since that never was on the GPU.
    pub(crate) fn ready(value: T) -> Self {
        Self(State::Ready(value))
    }

    pub(crate) fn map<U>(self, convert: impl FnOnce(T) -> U + Send + Sync + 'static) -> Readback<U>
    where
        T: 'static,
    {
        Readback(match self.0 {
            State::Waiting(transfer, decode) => {
                State::Waiting(transfer, Box::new(|parts| convert(decode(parts))))
            }
            State::Ready(value) => State::Ready(convert(value)),
            State::Ended(reason) => State::Ended(reason),
        })
    }

    /// The result, once; `None` while the GPU is not done. Never blocks.
    ///
    /// # Errors
    /// [`Error::Readback`] if the encoder was dropped, the device was lost, or the result has
    /// already been taken. [`Error::readback_failure`] tells which.
    pub fn try_take(&mut self) -> Result<Option<T>> {
        let failure = match std::mem::replace(&mut self.0, State::Ended(AlreadyTaken)) {
            State::Ready(value) => return Ok(Some(value)),
            State::Ended(failure) => failure,
            State::Waiting(transfer, decode) => match transfer.mapped() {
                Ok(None) => {
                    self.0 = State::Waiting(transfer, decode);
                    return Ok(None);
                }
                Ok(Some(views)) => {
                    let parts: Vec<&[u8]> = views.iter().map(|view| &view[..]).collect();
                    return Ok(Some(decode(&parts)));
                }
                Err(failure) => failure,
            },
        };
        self.0 = State::Ended(failure);
        Err(failure.error())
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
    /// If the texture lacks `COPY_SRC`, is multisampled or is not a plain colour format, or if too
    /// many readbacks are pending.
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
        let most_rows = self.context().0.limits.max_buffer_size / u64::from(pitch);
        let band = most_rows.min(texture.height().into()) as u32;
        let rows_of = |part: usize| band.min(texture.height() - band * part as u32);
        let copy = |encoder: &mut wgpu::CommandEncoder, part: usize, buffer: &wgpu::Buffer| {
            let layout =
                wgpu::TexelCopyBufferLayout { bytes_per_row: Some(pitch), ..Default::default() };
            let origin = wgpu::Origin3d { x: 0, y: band * part as u32, z: 0 };
            encoder.copy_texture_to_buffer(
                wgpu::TexelCopyTextureInfo { origin, ..texture.as_image_copy() },
                wgpu::TexelCopyBufferInfo { buffer, layout },
                wgpu::Extent3d {
                    height: rows_of(part),
                    depth_or_array_layers: 1,
                    ..texture.size()
                },
            );
        };
        let unpad = move |parts: &[&[u8]]| {
            let rows = parts.iter().flat_map(|part| part.chunks(pitch as usize));
            rows.map(|row| &row[..row_bytes as usize]).collect::<Vec<_>>().concat()
        };
        let parts = 0..texture.height().div_ceil(band) as usize;
        self.read(parts.map(|part| u64::from(pitch) * u64::from(rows_of(part))), copy, unpad)
    }

    /// Reads the first `count` items of one of our own buffers.
    pub(crate) fn read_items<T: Pod>(
        &mut self,
        source: &wgpu::Buffer,
        count: usize,
    ) -> Result<Readback<Vec<T>>> {
        if count == 0 {
            return Ok(Readback::ready(Vec::new()));
        }
        let size = (count * size_of::<T>()) as u64;
        self.read([size], |encoder, _, buffer| copy_start(encoder, source, buffer), items)
    }

    /// Reads all of several of our own buffers, one after another.
    pub(crate) fn read_joined<T: Pod>(
        &mut self,
        sources: &[&wgpu::Buffer],
    ) -> Result<Readback<Vec<T>>> {
        self.read_starts(
            &sources.iter().map(|&source| (source, source.size())).collect::<Vec<_>>(),
            items,
        )
    }

    /// Reads so many bytes from the start of each of several of our own buffers, and decodes them.
    pub(crate) fn read_starts<T>(
        &mut self,
        sources: &[(&wgpu::Buffer, u64)],
        decode: impl FnOnce(&[&[u8]]) -> T + Send + Sync + 'static,
    ) -> Result<Readback<T>> {
        let sizes = sources.iter().map(|&(_, size)| size);
        self.read(
            sizes,
            |encoder, part, buffer| copy_start(encoder, sources[part].0, buffer),
            decode,
        )
    }

    /// Reads a buffer's first word for the library's own use. The caller bounds how many are
    /// pending.
    pub(crate) fn read_word(&mut self, source: &wgpu::Buffer) -> Readback<u32> {
        let copy = |encoder: &mut _, _, buffer: &_| copy_start(encoder, source, buffer);
        let decode = |parts: &[&[u8]]| bytemuck::pod_read_unaligned(parts[0]);
        self.transfer(None, [size_of::<u32>() as u64], copy, decode)
    }

    /// A transfer for the host, which counts against those that it may have pending.
    fn read<T>(
        &mut self,
        sizes: impl IntoIterator<Item = u64>,
        copy: impl Fn(&mut wgpu::CommandEncoder, usize, &wgpu::Buffer),
        decode: impl FnOnce(&[&[u8]]) -> T + Send + Sync + 'static,
    ) -> Result<Readback<T>> {
        let slot = self.context().0.readbacks.claim()?;
        Ok(self.transfer(Some(slot), sizes, copy, decode))
    }

    /// Makes a buffer of each size, which `copy` fills by its number.
    fn transfer<T>(
        &mut self,
        slot: Option<Slot>,
        sizes: impl IntoIterator<Item = u64>,
        copy: impl Fn(&mut wgpu::CommandEncoder, usize, &wgpu::Buffer),
        decode: impl FnOnce(&[&[u8]]) -> T + Send + Sync + 'static,
    ) -> Readback<T> {
        let context = self.context().clone();
        let create = |size| {
            context.device().create_buffer(&wgpu::BufferDescriptor {
                label: Some("ferrofx readback"),
                size,
                usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
                mapped_at_creation: false,
            })
        };
        let buffers: Vec<wgpu::Buffer> = sizes.into_iter().map(create).collect();
        // A buffer made on a lost device is invalid, and mapping it would panic in the host's
        // submit.
        if context.is_lost() {
            return Readback(State::Ended(DeviceLost));
        }
        let encoder = self.encoder();
        let record = |(part, buffer): (usize, wgpu::Buffer)| {
            let (mapping, reporter) = Receipt::new();
            copy(encoder, part, &buffer);
            encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., move |result| {
                reporter.report(result.map_or(Outcome::Failed, |()| Outcome::Done));
            });
            (buffer, mapping)
        };
        let parts = buffers.into_iter().enumerate().map(record).collect();
        Readback(State::Waiting(Transfer { context, parts, _slot: slot }, Box::new(decode)))
    }
}

fn copy_start(
    encoder: &mut wgpu::CommandEncoder,
    source: &wgpu::Buffer,
    destination: &wgpu::Buffer,
) {
    encoder.copy_buffer_to_buffer(source, 0, destination, 0, destination.size());
}

fn items<T: Pod>(parts: &[&[u8]]) -> Vec<T> {
    let mut items = Vec::with_capacity(parts.iter().map(|part| part.len() / size_of::<T>()).sum());
    for part in parts {
        items.extend(part.chunks(size_of::<T>()).map(bytemuck::pod_read_unaligned::<T>));
    }
    items
}
