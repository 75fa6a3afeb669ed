//! Renders the demo scenes to PNG files, or to animated WebP.

mod animation;

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::atomic::{AtomicUsize, Ordering};

use anstream::println;
use clap::builder::PossibleValuesParser;
use clap::{Parser, ValueEnum};
use ferrofx::Headless;
use ferrofx::wgpu::DeviceType;
use ferrofx_demo::cli::{self, Outcome};
use ferrofx_demo::offline::Film;
use ferrofx_demo::scenes::{Detail, Entry, FRAME_TIME, SCENES};
use indicatif::{MultiProgress, ProgressBar, ProgressStyle};

const FULL_SIZE: [u32; 2] = [1280, 720];
const DRAFT_SIZE: [u32; 2] = [400, 225];
/// A software device compiles on one core, so several take turns with the scenes.
const MAX_SOFTWARE_DEVICES: usize = 4;

/// Renders ferrofx's demo scenes to DIR/SCENE.png.
#[derive(Parser)]
struct Arguments {
    /// The scenes to render [default: all]
    #[arg(value_name = "SCENE")]
    #[arg(value_parser = PossibleValuesParser::new(SCENES.iter().map(|scene| scene.name)))]
    scenes: Vec<String>,
    /// The folder for the pictures
    #[arg(long, value_name = "DIR", default_value = "gallery")]
    out: PathBuf,
    /// The pictures' size in pixels [default: 1280x720, or 400x225 for drafts]
    #[arg(long, value_name = "WxH", value_parser = cli::parse_size)]
    size: Option<[u32; 2]>,
    /// Frames to run before the picture, at 60 a second [default: each scene's own]
    #[arg(long, value_name = "N")]
    frames: Option<u32>,
    /// Also saves the N frames before the picture, as DIR/SCENE-FRAME.png, drawn as a game would
    #[arg(long, value_name = "N", default_value_t = 0)]
    sequence: u32,
    /// Saves the last seconds as a loop, DIR/SCENE.webp, in place of the picture. A scene that is
    /// too short for it runs longer
    #[arg(long = "loop", value_name = "SECONDS", value_parser = animation::parse_seconds)]
    #[arg(conflicts_with = "sequence")]
    loop_seconds: Option<f32>,
    /// How fine the simulations and the pictures are
    #[arg(long, default_value = "full", overrides_with = "quality")]
    quality: Quality,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Quality {
    /// As in the manual
    Full,
    /// Coarser and smaller
    Draft,
    /// Full on a GPU, and draft on a software adapter
    Auto,
}

fn main() -> ExitCode {
    cli::report(run(&Arguments::parse()))
}

fn run(arguments: &Arguments) -> Outcome {
    std::fs::create_dir_all(&arguments.out)
        .map_err(|error| format!("cannot make {}: {error}", arguments.out.display()))?;
    let gpu = Headless::new()?;
    let adapter = gpu.adapter().get_info();
    println!("Rendering on {} through {:?}", adapter.name, adapter.backend);
    let is_software = adapter.device_type == DeviceType::Cpu;
    let detail = match arguments.quality {
        Quality::Auto if is_software => {
            println!(
                "That is not a GPU, so these are drafts. For the full ones, add --quality full."
            );
            Detail::Draft
        }
        Quality::Draft => Detail::Draft,
        Quality::Full | Quality::Auto => Detail::Full,
    };
    let is_wanted = |entry: &&Entry| {
        arguments.scenes.is_empty() || arguments.scenes.iter().any(|scene| scene == entry.name)
    };
    let scenes = Vec::from_iter(SCENES.iter().filter(is_wanted));
    let cores = std::thread::available_parallelism()?.get();
    let devices = if is_software { cores.min(MAX_SOFTWARE_DEVICES).min(scenes.len()) } else { 1 };
    let gpus = (1..devices).map(|_| Headless::new()).chain([Ok(gpu)]);
    let gpus = gpus.collect::<Result<Vec<_>, _>>()?;

    let (next, bars) = (AtomicUsize::new(0), MultiProgress::new());
    let work = |gpu: Headless| {
        let share =
            std::iter::from_fn(|| scenes.get(next.fetch_add(1, Ordering::Relaxed)).copied());
        let outcome =
            Gallery::new(arguments, gpu, detail).and_then(|it| it.render_all(share, &bars));
        // As text, an error can leave its thread.
        outcome.map_err(|error| error.to_string())
    };
    std::thread::scope(|scope| {
        let workers = Vec::from_iter(gpus.into_iter().map(|gpu| scope.spawn(|| work(gpu))));
        workers.into_iter().try_for_each(|worker| worker.join().expect("a scene panicked"))
    })?;
    println!("The pictures are in {}", std::path::absolute(&arguments.out)?.display());
    Ok(())
}

struct Gallery<'a> {
    arguments: &'a Arguments,
    gpu: Headless,
    detail: Detail,
    size: [u32; 2],
    /// One serves all scenes, so that its shaders are compiled once.
    still: Film,
}

impl<'a> Gallery<'a> {
    fn new(arguments: &'a Arguments, gpu: Headless, detail: Detail) -> Outcome<Self> {
        let size = arguments.size.unwrap_or(detail.pick(FULL_SIZE, DRAFT_SIZE));
        let still = Film::of_stills(&gpu, size, detail)?;
        Ok(Self { arguments, gpu, detail, size, still })
    }

    fn render_all(
        mut self,
        scenes: impl Iterator<Item = &'a Entry>,
        bars: &MultiProgress,
    ) -> Outcome {
        let style = ProgressStyle::with_template("{prefix:>10} {bar:40} {msg} {elapsed}")?;
        for entry in scenes {
            let progress = bars.add(ProgressBar::no_length().with_style(style.clone()));
            progress.set_prefix(entry.name);
            let path = self.render(entry, &progress)?;
            progress.finish_and_clear();
            bars.suspend(|| println!("{} ({:.1?})", path.display(), progress.elapsed()));
        }
        Ok(())
    }

    /// Runs a scene, and returns the file that it is saved in.
    fn render(&mut self, entry: &Entry, progress: &ProgressBar) -> Outcome<PathBuf> {
        let Arguments { ref out, frames, sequence, loop_seconds, .. } = *self.arguments;
        let looped = loop_seconds.map_or(0, animation::frames);
        let frames =
            frames.unwrap_or(self.detail.pick(entry.frames, entry.draft_frames)).max(looped);
        progress.set_length(frames.into());
        progress.set_message("simulating");

        let mut scene = (entry.create)(&(&self.gpu).into(), self.detail)?;
        let is_game = scene.is_game() && self.detail == Detail::Full || sequence > 0;
        let mut game = is_game.then(|| Film::new(&self.gpu, self.size)).transpose()?;
        let film = game.as_mut().unwrap_or(&mut self.still);
        // A game draws every frame, since each builds on those before it.
        let filmed = sequence.max(looped).saturating_add(Film::SETTLING_FRAMES);
        let shown = if is_game { filmed } else { looped };
        let mut pictures = Vec::new();
        let first = if scene.has_memory() { 1 } else { frames.saturating_sub(shown).max(1) };
        for index in first..=frames {
            self.gpu.run(|frame| scene.step(frame, index as f32 * FRAME_TIME))?;
            let to_come = frames - index;
            let is_in_loop = to_come < looped && to_come % animation::STRIDE == 0;
            if is_in_loop || is_game && (1..=filmed).contains(&to_come) {
                progress.set_message("drawing");
                let picture = film.frame(scene.shot()?)?;
                if is_in_loop {
                    pictures.push(picture);
                } else if to_come <= sequence {
                    picture.save(&out.join(format!("{}-{index}.png", entry.name)))?;
                }
            }
            progress.set_position(index.into());
        }
        progress.set_message("drawing");
        let path = out.join(entry.name).with_extension(if looped > 0 { "webp" } else { "png" });
        match loop_seconds {
            Some(_) => animation::save(pictures, &path)?,
            None => film.frame(scene.shot()?)?.save(&path)?,
        }
        Ok(path)
    }
}
