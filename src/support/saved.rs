//! Binary saved states: eight letters, a format number, and then little-endian 32-bit words.

use bytemuck::Pod;

use crate::{Error, Result};

/// Checks eight letters and a format number, and returns the `N` little-endian words after them and
/// the rest. `kind` says what the bytes should be.
pub(crate) fn header<'a, const N: usize>(
    bytes: &'a [u8],
    kind: &str,
    magic: &[u8; 8],
    newest: u32,
) -> Result<([u32; N], &'a [u8])> {
    let rest = bytes
        .strip_prefix(magic)
        .ok_or_else(|| Error::InvalidState(format!("it is not a {kind}")))?;
    let word = |index: usize| rest.as_chunks().0.get(index).copied().map(u32::from_le_bytes);
    match (word(0), rest.get(4 * (1 + N)..)) {
        (Some(format), _) if !(1..=newest).contains(&format) => Err(Error::InvalidState(format!(
            "its format is version {format}, and this release reads up to {newest}; use a newer ferrofx"
        ))),
        (_, Some(body)) => {
            Ok((std::array::from_fn(|index| word(1 + index).unwrap_or_default()), body))
        }
        (_, None) => Err(cut_short()),
    }
}

fn cut_short() -> Error {
    Error::InvalidState("it is cut short".into())
}

/// Takes `count` items, each made of 32-bit words, off the front of the bytes.
pub(crate) fn take<T: Pod>(bytes: &mut &[u8], count: usize) -> Result<Vec<T>> {
    let length = count.saturating_mul(size_of::<T>());
    let taken = bytes.split_off(..length).ok_or_else(cut_short)?;
    let words: Vec<u32> = taken.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
    let items = bytemuck::cast_slice::<u32, u8>(&words).chunks(size_of::<T>());
    Ok(items.map(bytemuck::pod_read_unaligned).collect())
}

pub(crate) fn take_one<T: Pod>(bytes: &mut &[u8]) -> Result<T> {
    take(bytes, 1).map(|items| items[0])
}

/// Checks that the `rest` of the bytes is just the checksum that [`Words`] ends them with.
pub(crate) fn finish(bytes: &[u8], mut rest: &[u8]) -> Result<()> {
    let summed = &bytes[..bytes.len() - rest.len()];
    let checksum: u32 = take_one(&mut rest)?;
    if !rest.is_empty() {
        return Err(Error::InvalidState("it has bytes added".into()));
    }
    if checksum != crc32fast::hash(summed) {
        return Err(Error::InvalidState("it is damaged: its checksum does not match".into()));
    }
    Ok(())
}

/// A saved state in the making.
#[derive(Default)]
pub(crate) struct Words(Vec<u8>);

impl Words {
    pub fn new(magic: &[u8; 8], format: u32) -> Self {
        Self([&magic[..], &format.to_le_bytes()].concat())
    }

    /// Adds items that are made of 32-bit words.
    pub fn push<T: Pod>(&mut self, items: &[T]) {
        let words: &[u32] = bytemuck::cast_slice(items);
        self.0.extend(words.iter().flat_map(|word| word.to_le_bytes()));
    }

    pub fn push_bytes(&mut self, bytes: impl Iterator<Item = u8>) {
        self.0.extend(bytes);
    }

    pub fn without_checksum(self) -> Vec<u8> {
        self.0
    }

    pub fn into_bytes(mut self) -> Vec<u8> {
        self.push(&[crc32fast::hash(&self.0)]);
        self.0
    }
}
