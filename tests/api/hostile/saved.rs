//! Saved states with awkward words and a right checksum. Whatever of those loads must be safe to go
//! on from.

use ferrofx::*;

use super::Values;
use crate::support::{sealed, with_word};

fn bytes(magic: &[u8; 8], words: &[&[u32]]) -> Vec<u8> {
    let words = words.concat().into_iter().flat_map(u32::to_le_bytes);
    sealed(&magic.iter().copied().chain(words).collect::<Vec<_>>())
}

fn floats<const N: usize>(any: &mut Values) -> [u32; N] {
    [(); N].map(|()| any.number().to_bits())
}

/// What both liquids save. `own` gives those words of a particle that are the effect's.
fn swarm(any: &mut Values, particle_size: f32, own: fn(&mut Values) -> u32) -> Vec<u32> {
    let particles = any.list(|any| {
        let [position, velocity] = [(); 2].map(|()| any.vector().map(f32::to_bits));
        let kind = [1, 2, 257][any.below(3) as usize];
        let middle = [any.count(9), own(any), own(any), any.number().to_bits(), any.word()];
        [&position[..], &[kind], &velocity, &middle, &[(); 4].map(|()| own(any))].concat()
    });
    let (streams, colliders) = (any.list(floats::<7>), any.list(floats::<4>));
    let counts = [particles.len(), streams.len(), colliders.len()].map(|count| count as u32);
    let owed = f64::from(0.01 * any.vector()[0]).to_bits();
    let counters = [particle_size.to_bits(), any.count(9), any.count(9), any.word(), any.word()];
    let header = [&counts[..], &counters, &[owed as u32, (owed >> 32) as u32]].concat();
    [header, particles.concat(), streams.concat(), colliders.concat()].concat()
}

pub fn ferrofluid(any: &mut Values, particle_size: f32) -> Result<FerrofluidState> {
    let swarm = swarm(any, particle_size, |any| any.number().to_bits());
    FerrofluidState::from_bytes(&bytes(b"FFXFERRO", &[&[1], &swarm]))
}

pub fn liquid(any: &mut Values, settings: &LiquidSettings) -> Result<LiquidState> {
    let [low, high] = settings.whole_bounds().map(glam::Vec3::from);
    let cells = ((high - low) / (2.0 * settings.particle_size)).round().as_uvec3().to_array();
    let time_step = if any.flag() { settings.time_step } else { any.number() };
    let pressures = any.list(|any| [any.count(300), any.number().to_bits()]);
    let header = [&[1][..], &cells, &[pressures.len() as u32, time_step.to_bits()]].concat();
    let swarm = swarm(any, settings.particle_size, Values::word);
    LiquidState::from_bytes(&bytes(b"FFXLIQID", &[&header, &swarm, &pressures.concat()]))
}

pub fn gas(any: &mut Values) -> Result<GasState> {
    let (velocity, held) = (any.vector(), any.color());
    let state = GasState::from_fn([any.count(5); 3], any.count(2), |_| velocity, |_| held)?;
    // The steps so far, the cells scrolled, the eddies' drift, the unit of speed, or a face.
    let word = if any.flag() { any.count(9) } else { any.number().to_bits() };
    GasState::from_bytes(&with_word(&state.to_bytes(), 32 + 4 * any.below(10) as usize, word))
}

pub fn solid(any: &mut Values) -> Result<SolidBake> {
    let is_terrain = any.flag();
    let [origin, voxel] = [any.vector(), any.color()].map(|own| own.map(f32::to_bits));
    let samples = [any.vector(), any.vector(), any.vector()].concat();
    let samples: Vec<u32> = samples.iter().map(|sample| sample.to_bits()).collect();
    let (header, count) = ([1, is_terrain.into(), 2, 2, 2], if is_terrain { 4 } else { 8 });
    SolidBake::from_bytes(&bytes(b"FFXSOLID", &[&header, &origin, &voxel, &samples[..count]]))
}
