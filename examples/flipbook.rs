//! Bakes a gas into a sheet of sprites, for devices without compute shaders.

use std::path::PathBuf;
use std::process::ExitCode;

use anstream::println;
use clap::{Parser, ValueEnum};
use ferrofx::{
    Camera, Gas, GasEmitter, GasSettings, Headless, Lighting, Target, ToneMapping, View, ViewInput,
    wgpu,
};
use ferrofx_demo::cli::{self, Outcome};
use ferrofx_demo::picture::Picture;
use glam::camera::rh::{proj::directx, view::look_at_mat4};
use glam::{UVec3, Vec3, Vec4};
use indicatif::ProgressBar;

/// Holds sRGB colours that are multiplied by their alpha.
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
/// The longest side of a sheet.
const MAX_SIDE: u32 = 16_384;
/// A loop's last frames fade into its first over this share of them.
const CROSS_FADE: f32 = 0.25;

/// Bakes a preset into a flipbook: a PNG with its frames in rows, in sRGB with straight alpha. All
/// but the explosion loop.
#[derive(Parser)]
struct Arguments {
    preset: Preset,
    /// The file to write [default: PRESET.png]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Frames across the sheet, and down it
    #[arg(long, value_name = "WxH", default_value = "8x8", value_parser = cli::parse_size)]
    frames: [u32; 2],
    /// Each frame's size in pixels
    #[arg(long, value_name = "WxH", default_value = "192x256", value_parser = cli::parse_size)]
    size: [u32; 2],
    /// Frames a second [default: 12 for the explosion, and else 30]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..))]
    rate: Option<u8>,
    /// Another number gives another flipbook of the same kind
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Preset {
    Smoke,
    Steam,
    Campfire,
    Explosion,
    Phone,
}

impl Preset {
    /// With the seconds that it takes to become steady.
    fn parts(self) -> (GasSettings, GasEmitter, f32) {
        let foot = [0.0; 3];
        match self {
            Self::Smoke => (GasSettings::smoke(6.0), GasEmitter::smoke(foot, 6.0), 5.0),
            Self::Steam => (GasSettings::steam(3.0), GasEmitter::steam(foot, 3.0), 4.0),
            Self::Campfire => (GasSettings::campfire(3.0), GasEmitter::campfire(foot, 3.0), 2.0),
            Self::Explosion => {
                (GasSettings::explosion(20.0), GasEmitter::explosion(foot, 20.0), 0.0)
            }
            Self::Phone => (GasSettings::phone(3.0), GasEmitter::campfire(foot, 3.0), 2.0),
        }
    }
}

/// A gas, and what draws it from the side.
struct Studio {
    gpu: Headless,
    gas: Gas,
    view: View,
    input: ViewInput,
    screen: wgpu::Texture,
}

impl Studio {
    fn new(mut settings: GasSettings, size: [u32; 2]) -> ferrofx::Result<Self> {
        let gpu = Headless::new()?;
        // A bake has time for every ray, and for fine steps.
        (settings.style.downscale, settings.style.step_voxels) = (1, 0.5);
        let extent = UVec3::from(settings.resolution).as_vec3() * settings.cell_size;
        let aspect = size[0] as f32 / size[1] as f32;
        let height = extent.y.max(extent.x / aspect);
        let half = 0.5 * height * aspect;
        let projection = directx::orthographic(-half, half, 0.0, height, 0.0, 2.0 * extent.z);
        let view = look_at_mat4(extent.z * Vec3::Z, Vec3::ZERO, Vec3::Y);
        let camera = Camera::new(view.to_cols_array_2d(), projection.to_cols_array_2d());
        let lighting = Lighting::default().with_tone_mapping(ToneMapping::Filmic);
        Ok(Self {
            gas: Gas::new(gpu.context(), &settings)?,
            view: View::new(gpu.context(), Target::new(FORMAT))?,
            input: ViewInput::new(camera, size).with_lighting(lighting),
            screen: gpu.attachment(size, FORMAT, 1)?,
            gpu,
        })
    }

    /// In pieces, so that no time is dropped.
    fn advance(&mut self, seconds: f32) -> ferrofx::Result<()> {
        let pieces = (seconds / self.gas.settings().time_step).ceil();
        (0..pieces as u32)
            .try_for_each(|_| self.gpu.run(|frame| self.gas.step(frame, seconds / pieces)))
    }

    fn picture(&mut self) -> ferrofx::Result<Vec<[u8; 4]>> {
        let mut encoder = self.gpu.device().create_command_encoder(&Default::default());
        let mut frame = self.gpu.context().frame(&mut encoder);
        self.view.update(&mut frame, &self.input)?;
        self.gas.prepare(&mut frame, &self.view)?;
        drop(frame);
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &self.screen.create_view(&Default::default()),
                depth_slice: None,
                resolve_target: None,
                ops: Default::default(),
            })],
            ..Default::default()
        });
        self.gas.draw(&mut pass, &self.view);
        drop(pass);
        self.gpu.submit(encoder)?;
        Ok(self.gpu.read(|frame| frame.read_texture(&self.screen))?.as_chunks().0.to_vec())
    }
}

fn main() -> ExitCode {
    cli::report(run(Arguments::parse()))
}

fn run(Arguments { preset, out, frames: [across, down], size, rate, seed }: Arguments) -> Outcome {
    let sheet_size = [across * size[0], down * size[1]];
    if sheet_size.iter().any(|&side| side > MAX_SIDE) {
        return Err(format!(
            "the sheet would be {sheet_size:?} pixels, and may be {MAX_SIDE} each way"
        )
        .into());
    }
    let (is_loop, count) = (preset != Preset::Explosion, (across * down) as usize);
    let (settings, emitter, settling) = preset.parts();
    let mut studio = Studio::new(settings.with_seed(seed), size)?;
    if is_loop { studio.gas.set_emitters(&[emitter]) } else { studio.gas.burst(&[emitter]) }?;
    studio.advance(settling)?;

    let rate = rate.unwrap_or(if is_loop { 30 } else { 12 });
    let faded = (CROSS_FADE * count as f32) as usize * usize::from(is_loop);
    let mut frames = Vec::new();
    for _ in ProgressBar::new((count + faded) as u64).wrap_iter(0..count + faded) {
        studio.advance(f32::from(rate).recip())?;
        frames.push(studio.picture()?);
    }

    let pixel = |index: u32| {
        let [x, y] = [index % sheet_size[0], index / sheet_size[0]];
        let number = (x / size[0] + across * (y / size[1])) as usize;
        let within = (x % size[0] + size[0] * (y % size[1])) as usize;
        let of = |number: usize| Vec4::from(frames[number][within].map(f32::from));
        // The first frames begin as those that would have followed the last.
        let color = if number < faded {
            of(count + number).lerp(of(number), (number + 1) as f32 / (faded + 1) as f32)
        } else {
            of(number)
        };
        let straight = (255.0 * color.truncate() / color.w.max(1.0)).extend(color.w);
        straight.round().to_array().map(|channel| channel as u8)
    };
    let sheet = Picture {
        size: sheet_size,
        pixels: (0..sheet_size[0] * sheet_size[1]).map(pixel).collect(),
    };
    let name = preset.to_possible_value().map(|it| format!("{}.png", it.get_name()).into());
    let path: PathBuf = out.or(name).unwrap_or_default();
    sheet.save(&path)?;
    println!("{}: {across}x{down} frames, {rate} a second", path.display());
    Ok(())
}
