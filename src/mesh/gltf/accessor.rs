//! Reading accessors of any component type: packed, interleaved or sparse.

use gltf::json::accessor::ComponentType;
use gltf::json::{Accessor, Index, buffer};

use super::document::{Document, known, slice};
use super::malformed;
use crate::Result;
use crate::support::check;

pub(super) const MAX_ITEMS: u64 = 1 << 24;

impl Document {
    /// Vectors of `N` finite numbers. Colours without alpha get 1.
    pub fn vectors<const N: usize>(&self, index: Index<Accessor>) -> Result<Vec<[f32; N]>> {
        let (values, width) = self.floats(index)?;
        if width != N && (width, N) != (3, 4) {
            return Err(malformed(format_args!(
                "accessor {index} has {width} components where {N} are needed"
            )));
        }
        Ok(values
            .chunks(width)
            .map(|item| std::array::from_fn(|at| item.get(at).copied().unwrap_or(1.0)))
            .collect())
    }

    /// All components in a row, and how many make one item.
    pub fn floats(&self, index: Index<Accessor>) -> Result<(Vec<f32>, usize)> {
        let normalized = self.get(index)?.normalized;
        // Its values are copied once, and may then each need a normal.
        let (values, width) = self.components(index, 16, |kind, value| match kind {
            _ if !normalized => value as f32,
            ComponentType::U32 | ComponentType::F32 => value as f32,
            _ => (value / full_scale(kind)).max(-1.0) as f32,
        })?;
        match values.iter().find(|value| !value.is_finite()) {
            Some(value) => Err(malformed(format_args!("accessor {index} holds {value}"))),
            None => Ok((values, width)),
        }
    }

    /// Vertex or joint indices, all in a row.
    pub fn integers(&self, index: Index<Accessor>) -> Result<Vec<u32>> {
        Ok(self.components(index, 4, |_, value| value as u32)?.0)
    }

    /// `cost` is what the budget is charged for each.
    fn components<T: Copy + Default>(
        &self,
        index: Index<Accessor>,
        cost: usize,
        convert: impl Fn(ComponentType, f64) -> T,
    ) -> Result<(Vec<T>, usize)> {
        let accessor = self.get(index)?;
        let kind = known(accessor.component_type, "a component type")?.0;
        let width = known(accessor.type_, "an accessor type")?.multiplicity();
        check::at_most("items in an accessor", accessor.count.0, MAX_ITEMS, "simplify the model")?;
        self.budget.spend(accessor.count.0 as usize, cost * width)?;
        let items = |view, offset, count, size| {
            self.items(view, offset, count, size)?.ok_or_else(|| {
                malformed(format_args!("accessor {index} does not fit its buffer view"))
            })
        };
        let store = |item: &[u8], place: &mut [T]| {
            for (bytes, value) in item.chunks(kind.size()).zip(place) {
                *value = convert(kind, decode(kind, bytes));
            }
        };
        let item_bytes = width * kind.size();
        let offset = accessor.byte_offset.map_or(0, |offset| offset.0);
        let stored = accessor
            .buffer_view
            .map(|view| items(view, offset, accessor.count.0, item_bytes))
            .transpose()?;
        let mut values = vec![T::default(); accessor.count.0 as usize * width];
        stored
            .into_iter()
            .flatten()
            .zip(values.chunks_mut(width))
            .for_each(|(item, place)| store(item, place));

        if let Some(sparse) = &accessor.sparse {
            self.budget.spend(sparse.count.0.min(MAX_ITEMS + 1) as usize, 4 * width)?;
            let index_kind = known(sparse.indices.component_type, "a component type")?.0;
            let places = items(
                sparse.indices.buffer_view,
                sparse.indices.byte_offset.0,
                sparse.count.0,
                index_kind.size(),
            )?;
            let changes = items(
                sparse.values.buffer_view,
                sparse.values.byte_offset.0,
                sparse.count.0,
                item_bytes,
            )?;
            for (place, item) in places.zip(changes) {
                let place = values.chunks_mut(width).nth(decode(index_kind, place) as usize);
                store(
                    item,
                    place.ok_or_else(|| {
                        malformed(format_args!("accessor {index} has a sparse index past its end"))
                    })?,
                );
            }
        }
        Ok((values, width))
    }

    /// `None` if they reach outside the view, or overlap.
    fn items(
        &self,
        view: Index<buffer::View>,
        offset: u64,
        count: u64,
        size: usize,
    ) -> Result<Option<impl Iterator<Item = &[u8]>>> {
        let stride = self
            .get(view)?
            .byte_stride
            .map_or(size, |stride| if stride.0 == 0 { size } else { stride.0 });
        let length = count
            .checked_sub(1)
            .map_or(0, |gaps| gaps.saturating_mul(stride as u64).saturating_add(size as u64));
        let bytes = slice(self.view(view)?, offset, length).filter(|_| stride >= size);
        Ok(bytes.map(|bytes| bytes.chunks(stride).map(move |item| &item[..size])))
    }
}

/// The stored number that stands for 1 in a normalized accessor.
pub(super) fn full_scale(kind: ComponentType) -> f64 {
    match kind {
        ComponentType::I8 => 127.0,
        ComponentType::U8 => 255.0,
        ComponentType::I16 => 32767.0,
        ComponentType::U16 => 65535.0,
        ComponentType::U32 | ComponentType::F32 => 1.0,
    }
}

/// Stores the nearest number of this type.
pub(super) fn encode(kind: ComponentType, value: f64, bytes: &mut [u8]) {
    let bits = match kind {
        ComponentType::I8 => value.round() as i8 as u32,
        ComponentType::U8 => (value.round() as u8).into(),
        ComponentType::I16 => value.round() as i16 as u32,
        ComponentType::U16 => (value.round() as u16).into(),
        ComponentType::U32 => value.round() as u32,
        ComponentType::F32 => (value as f32).to_bits(),
    };
    bytes.copy_from_slice(&bits.to_le_bytes()[..kind.size()]);
}

fn decode(kind: ComponentType, bytes: &[u8]) -> f64 {
    let bits = bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u32::from(byte));
    match kind {
        ComponentType::I8 => (bits as i8).into(),
        ComponentType::I16 => (bits as i16).into(),
        ComponentType::U8 | ComponentType::U16 | ComponentType::U32 => bits.into(),
        ComponentType::F32 => f32::from_bits(bits).into(),
    }
}
