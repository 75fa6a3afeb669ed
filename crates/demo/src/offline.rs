//! Rendering to PNG files: one slow, fine picture, or a game's frames.

use std::path::Path;

use ferrofx::Headless;
use glam::Vec3;
use half::f16;
use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder};

use crate::cli::{self, Outcome};
use crate::gpu::Gpu;
use crate::host::{Host, Quality, Sun};
use crate::picture::Picture;
use crate::scenes::Detail;
use crate::shot::Shot;

const SUPERSAMPLING: u32 = 2;

impl From<&Headless> for Gpu {
    fn from(gpu: &Headless) -> Self {
        Self {
            device: gpu.device().clone(),
            queue: gpu.queue().clone(),
            context: gpu.context().clone(),
        }
    }
}

/// Renders a shot with soft shadows and smooth edges, waits for it, and tone maps it.
pub fn render(gpu: &Headless, shot: Shot<'_>, size: [u32; 2]) -> ferrofx::Result<Picture> {
    Film::of_stills(gpu, size, Detail::Full)?.frame(shot)
}

/// Renders one picture after another.
pub struct Film {
    gpu: Headless,
    host: Host,
    size: [u32; 2],
    /// Each is rendered so many times as large each way.
    scale: u32,
}

impl Film {
    /// After this many frames, the anti-aliasing has settled.
    pub const SETTLING_FRAMES: u32 = 12;

    /// Draws as a game would: with cascades, temporal anti-aliasing, and up to five lamps.
    pub fn new(gpu: &Headless, size: [u32; 2]) -> ferrofx::Result<Self> {
        let quality = Quality {
            lights: 16,
            sun: Sun::Cascades(3),
            sky_casts_shadows: true,
            shadow_size: size[1].next_power_of_two().clamp(32, 1024),
            samples: 1,
            temporal: true,
        };
        Self::with_quality(gpu, size, quality)
    }

    /// Draws each picture by itself, as [`render`] does.
    pub fn of_stills(gpu: &Headless, size: [u32; 2], detail: Detail) -> ferrofx::Result<Self> {
        let quality = Quality {
            lights: detail.pick(32, 9),
            sun: Sun::Disc(detail.pick(8, 1)),
            // Debian 12's lavapipe compiles the metaballs' kernels anew for each shadow map.
            sky_casts_shadows: detail == Detail::Full,
            shadow_size: detail.pick(size[1] * 5 / 9, size[1]).clamp(32, 1024),
            samples: 1,
            temporal: false,
        };
        Ok(Self { scale: SUPERSAMPLING, ..Self::with_quality(gpu, size, quality)? })
    }

    /// One that is rendered in another way.
    pub fn with_quality(gpu: &Headless, size: [u32; 2], quality: Quality) -> ferrofx::Result<Self> {
        Ok(Self { gpu: gpu.clone(), host: Host::new(&gpu.into(), quality)?, size, scale: 1 })
    }

    /// Renders the next frame, waits for it, and tone maps it.
    pub fn frame(&mut self, shot: Shot<'_>) -> ferrofx::Result<Picture> {
        let Self { gpu, host, size, scale } = self;
        let mut encoder = gpu.device().create_command_encoder(&Default::default());
        let color = host.render(&mut encoder, shot, size.map(|side| side * *scale))?;
        gpu.submit(encoder)?;
        Ok(Picture::develop(&gpu.read(|frame| frame.read_texture(&color))?, *size, *scale))
    }
}

impl Picture {
    /// Tone maps `Rgba16Float` texels, and averages each square of `scale` by `scale` into a pixel.
    fn develop(texels: &[u8], size: [u32; 2], scale: u32) -> Self {
        let light = |x: u32, y: u32| {
            let texel = &texels[8 * (x + y * size[0] * scale) as usize..];
            Vec3::from([0, 2, 4].map(|at| f16::from_le_bytes([texel[at], texel[at + 1]]).to_f32()))
        };
        let pixel = |index: u32| {
            let (x, y) = (index % size[0], index / size[0]);
            let samples = (0..scale * scale)
                .map(|at| tone_map(light(x * scale + at % scale, y * scale + at / scale)));
            let mean = samples.sum::<Vec3>() / (scale * scale) as f32;
            // Rounding by a different amount in each pixel hides the bands of smooth gradients.
            let dither = (0.754_877_7 * f64::from(x) + 0.569_840_3 * f64::from(y)).fract() as f32;
            let [red, green, blue] =
                mean.to_array().map(|linear| (255.0 * encode_srgb(linear) + dither) as u8);
            [red, green, blue, 255]
        };
        Self { size, pixels: (0..size[0] * size[1]).map(pixel).collect() }
    }

    /// Writes a PNG file, and makes its folder if need be.
    pub fn save(&self, path: &Path) -> Outcome {
        let mut bytes = Vec::new();
        let ([width, height], pixels) = (self.size, self.pixels.as_flattened());
        PngEncoder::new(&mut bytes).write_image(pixels, width, height, ExtendedColorType::Rgba8)?;
        cli::write(path, &bytes)
    }
}

/// Leaves dark and middle tones alone, and bends bright ones toward white. As on film, each channel
/// saturates by itself, so a bright orange flame turns yellow on the way, and not pink.
fn tone_map(light: Vec3) -> Vec3 {
    const KNEE: f32 = 0.7;
    /// The share of what the brightest channel loses that spills into the others.
    const SPILL: f32 = 0.03;
    let shoulder = |level: f32| {
        if level <= KNEE { level } else { 1.0 - (1.0 - KNEE).powi(2) / (level + 1.0 - 2.0 * KNEE) }
    };
    let peak = light.max_element();
    (light + SPILL * (peak - shoulder(peak))).map(shoulder)
}

fn encode_srgb(linear: f32) -> f32 {
    if linear <= 0.003_130_8 { 12.92 * linear } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
}
