//! The noise of turbulence, and how it drifts; see `shaders/effects/gas/eddies.wesl`.

use std::f32::consts::TAU;
use std::sync::LazyLock;

use glam::{DVec3, IVec3, UVec3, Vec3};

use super::GasSettings;
use crate::gpu::Image;
use crate::support::random::{hash, unit_float};
use crate::{Context, wgpu};

/// In texels, each way.
const SIDE: u32 = 32;
/// The noise repeats after so many eddies, each of which is half a wave.
const EDDIES_PER_TILE: f32 = 8.0;

/// How far the rising layer has moved, in tiles from 0 to 1.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Drift(pub Vec3);

impl Drift {
    pub fn advance(&mut self, settings: &GasSettings) {
        // Leaning a little, a layer takes long to come back to the same place.
        const LEAN: Vec3 = Vec3::new(0.131, 0.071, 0.193);
        let up = Vec3::from(settings.buoyancy).normalize_or(Vec3::Y);
        let tiles = (settings.turbulence_rate * settings.time_step).min(1.0) / EDDIES_PER_TILE;
        self.0 = (self.0 + tiles * (up + LEAN)).fract_gl();
    }

    /// Where the grid's corner lies in the two layers, and how far a cell goes in them.
    pub fn layers(self, settings: &GasSettings, scrolled: IVec3) -> ([Vec3; 2], f32) {
        let cells = (settings.turbulence_size / settings.cell_size).max(1.0);
        let frequency = (cells * EDDIES_PER_TILE).recip();
        let corner = scrolled.as_dvec3() * f64::from(frequency);
        let layer = |number: u32, drift: Vec3| {
            let random =
                |axis: u32| unit_float(hash(hash(settings.short_seed()) ^ (3 * number + axis)));
            let start = DVec3::from([0, 1, 2].map(random).map(f64::from));
            (corner + start - drift.as_dvec3()).fract_gl().as_vec3()
        };
        ([layer(0, self.0), layer(1, -self.0)], frequency)
    }
}

pub(super) fn eddy_texture(context: &Context) -> Image {
    static TEXELS: LazyLock<Vec<[i8; 4]>> = LazyLock::new(eddy_texels);
    let (format, usage) = (wgpu::TextureFormat::Rgba8Snorm, wgpu::TextureUsages::empty());
    let image = context.image_3d("gas eddies", [SIDE; 3], format, usage);
    context.write_texels(&image, bytemuck::cast_slice(&TEXELS));
    image
}

/// A sum of waves that each move the air across their own direction, and so compress none.
fn eddy_texels() -> Vec<[i8; 4]> {
    const WAVES: usize = 40;
    /// Of each component. Three of these fill the texture's range.
    const DEVIATION: f32 = 1.0 / 3.0;
    let random = |seed: u32| Vec3::from([0, 1, 2].map(|axis| unit_float(hash(hash(seed) + axis))));
    let wanted = 0.5 * EDDIES_PER_TILE;
    let wave = |number: u32| {
        let periods = ((random(3 * number) - 0.5) * 3.0 * wanted).round();
        let motion = periods.cross(random(3 * number + 1) - 0.5).normalize_or_zero();
        let phase = (random(3 * number + 2).x * SIDE as f32) as i32;
        ((periods.length() / wanted - 1.0).abs() < 0.4).then(|| (periods.as_ivec3(), motion, phase))
    };
    let waves: Vec<(IVec3, Vec3, i32)> = (0..).filter_map(wave).take(WAVES).collect();
    let sines: Vec<f32> = (0..SIDE).map(|at| (TAU * at as f32 / SIDE as f32).sin()).collect();
    // A wave's square is a half on average, shared among three axes.
    let amplitude = f32::from(i8::MAX) * DEVIATION * (6.0 / WAVES as f32).sqrt();
    let texel = |index: u32| {
        let place = (UVec3::new(index, index / SIDE, index / (SIDE * SIDE)) % SIDE).as_ivec3();
        let moved = |&(periods, motion, phase): &(IVec3, Vec3, i32)| {
            motion * sines[(periods.dot(place) + phase).rem_euclid(SIDE as i32) as usize]
        };
        let sum = amplitude * waves.iter().map(moved).sum::<Vec3>();
        sum.round().extend(0.0).to_array().map(|component| component as i8)
    };
    (0..SIDE.pow(3)).map(texel).collect()
}
