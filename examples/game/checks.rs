//! Taking readings back, and judging them.

use std::collections::VecDeque;

use ferrofx::{Headless, Readback, wgpu};

use crate::Result;

/// Takes the oldest reading, if it has come back.
pub fn arrived<T>(pending: &mut VecDeque<Readback<T>>) -> Result<Option<T>> {
    let oldest = pending.front_mut().map(Readback::try_take).transpose()?.flatten();
    Ok(oldest.inspect(|_| drop(pending.pop_front())))
}

pub fn finite<const N: usize>(
    what: &str,
    values: impl IntoIterator<Item = [f32; N]>,
) -> Result<()> {
    match values.into_iter().flatten().find(|value| !value.is_finite()) {
        Some(value) => Err(format!("found {value} in the {what}").into()),
        None => Ok(()),
    }
}

/// The channels of a texture of half floats, which must be finite.
pub fn finite_halves(gpu: &Headless, what: &str, texture: &wgpu::Texture) -> Result<Vec<f32>> {
    let bytes = gpu.read(|frame| frame.read_texture(texture))?;
    let halves = bytes.as_chunks().0.iter();
    let channels: Vec<_> = halves.map(|&b| half::f16::from_le_bytes(b).to_f32()).collect();
    finite(what, channels.iter().map(|&channel| [channel]))?;
    Ok(channels)
}

/// A state after the trip through a saved game, which must not have changed it.
pub fn through_bytes<T: PartialEq + std::fmt::Debug>(
    state: T,
    save: fn(&T) -> Vec<u8>,
    load: fn(&[u8]) -> ferrofx::Result<T>,
) -> Result<T> {
    let loaded = load(&save(&state))?;
    if loaded != state {
        return Err(format!("saving and loading changed {state:?}").into());
    }
    Ok(loaded)
}
