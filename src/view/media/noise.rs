//! The march's two noises: one that shapes billows, and one that offsets its samples.

use std::sync::LazyLock;

use crate::gpu::{Bindings, Kernel, Once, Volume, pixel_tiles};
use crate::shaders::view::media::BILLOWS;
use crate::shaders::view::media::billows::NOISE_SIDE;
use crate::shaders::view::media::march::BLUE_NOISE_SIDE;
use crate::support::random::{hash, unit_float};
use crate::{Context, Frame, wgpu};

pub(super) struct Noises {
    billows: Volume,
    repeated: wgpu::Sampler,
    filled: Once,
    fill: Kernel,
    blue: wgpu::Buffer,
}

footprint!(Noises: billows, blue);

impl Noises {
    pub fn new(context: &Context) -> Self {
        static BLUE_NOISE: LazyLock<Vec<u32>> = LazyLock::new(blue_noise);
        Self {
            billows: context.volume("billows", [NOISE_SIDE; 3], wgpu::TextureFormat::Rgba8Unorm),
            repeated: context.sampler(wgpu::AddressMode::Repeat),
            filled: Once::default(),
            fill: Self::kernel(context),
            blue: context.storage_with("blue noise", &BLUE_NOISE),
        }
    }

    pub fn kernel(context: &Context) -> Kernel {
        Kernel::new(context, &BILLOWS)
    }

    /// Makes the billows, unless that has been done.
    pub fn fill(&mut self, frame: &mut Frame<'_>) {
        if self.filled.claim(frame) {
            let [columns, rows] = pixel_tiles([NOISE_SIDE; 2]);
            let bindings = Bindings::new().with("noise_out", &self.billows.texels);
            self.fill.run(frame, &(), &bindings, [columns, rows, NOISE_SIDE]);
            self.billows.copy_texels(frame);
        }
    }

    pub fn add_to<'a>(&'a self, bindings: Bindings<'a>) -> Bindings<'a> {
        bindings
            .with("noise", &self.billows.image)
            .with("repeated", &self.repeated)
            .with("blue_noise", &self.blue)
    }
}

/// A square that repeats, of fractions of 2^32. Near texels differ as much as they can, in no
/// pattern. As in Ulichney's void-and-cluster method, each next value goes into the largest void.
fn blue_noise() -> Vec<u32> {
    const SIDE: usize = BLUE_NOISE_SIDE as usize;
    const TEXELS: usize = SIDE * SIDE;
    /// How far a value crowds its neighbours, in texels: the deviation, and where that is cut off.
    const SPREAD: f32 = 1.7;
    const REACH: usize = 7;
    /// Enough to keep the first values off a lattice.
    const UNEVENNESS: f32 = 0.02;
    let falloff: Vec<f32> = (0..=2 * REACH)
        .map(|at| (-0.5 * (at.abs_diff(REACH) as f32 / SPREAD).powi(2)).exp())
        .collect();
    let mut crowding: Vec<f32> =
        (0..TEXELS as u32).map(|texel| UNEVENNESS * unit_float(hash(hash(texel)))).collect();
    let mut values = vec![0; TEXELS];
    for rank in 0..TEXELS as u32 {
        let least = crowding.iter().copied().fold(f32::INFINITY, f32::min);
        let void = crowding.iter().position(|&crowded| crowded == least).unwrap_or(0);
        values[void] = (2 * rank + 1) << (31 - TEXELS.ilog2());
        crowding[void] = f32::INFINITY;
        for (row, up) in falloff.iter().enumerate() {
            for (column, across) in falloff.iter().enumerate() {
                let [x, y] = [void % SIDE + column, void / SIDE + row].map(|at| at + SIDE - REACH);
                crowding[x % SIDE + y % SIDE * SIDE] += up * across;
            }
        }
    }
    values
}

#[cfg(test)]
mod tests {
    use std::f64::consts::TAU;

    use glam::DVec2;

    use super::*;

    #[test]
    fn blue_noise_is_even_and_has_neither_low_frequencies_nor_a_pattern() {
        let values: Vec<f64> =
            blue_noise().iter().map(|&it| f64::from(it) / 2_f64.powi(32)).collect();
        let mut sorted = values.clone();
        sorted.sort_by(f64::total_cmp);
        assert!((0..).zip(sorted).all(|(rank, value)| value == (f64::from(rank) + 0.5) / 4096.0));
        // As a multiple of what white noise has at every frequency.
        let power = |[u, v]: [i32; 2]| {
            let wave = |at: i32| DVec2::from_angle(TAU * f64::from(u * at + v * (at / 64)) / 64.0);
            let sum: DVec2 = (0..).zip(&values).map(|(at, value)| (value - 0.5) * wave(at)).sum();
            sum.length_squared() * 12.0 / 4096.0
        };
        let frequencies = (1..32 * 64).map(|at| [at % 64 - 64 * i32::from(at % 64 > 32), at / 64]);
        for [u, v] in frequencies {
            // The highest of 2,000 random powers is about 8 times their mean. A lattice has 1,000.
            let most = if u * u + v * v <= 8 * 8 { 0.2 } else { 25.0 };
            assert!(power([u, v]) < most, "{} at {u}, {v}", power([u, v]));
        }
    }
}
