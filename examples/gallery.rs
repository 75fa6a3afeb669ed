//! Renders the demo scenes to PNG files.

use std::path::PathBuf;
use std::process::ExitCode;

use anstream::println;
use clap::Parser;
use clap::builder::PossibleValuesParser;
use ferrofx::Headless;
use ferrofx_demo::cli::{self, Outcome};
use ferrofx_demo::offline::{self, Film};
use ferrofx_demo::scenes::{FRAME_TIME, SCENES};
use indicatif::{ProgressBar, ProgressStyle};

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
    /// The pictures' size in pixels
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = cli::parse_size)]
    size: [u32; 2],
    /// Frames to run before the picture, at 60 a second [default: each scene's own]
    #[arg(long, value_name = "N")]
    frames: Option<u32>,
    /// Also saves the N frames before the picture, as DIR/SCENE-FRAME.png, drawn as a game would
    #[arg(long, value_name = "N", default_value_t = 0)]
    sequence: u32,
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
    let wanted = |name: &str| {
        arguments.scenes.is_empty() || arguments.scenes.iter().any(|scene| scene == name)
    };
    for entry in SCENES.iter().filter(|entry| wanted(entry.name)) {
        let frames = arguments.frames.unwrap_or(entry.frames);
        let style = ProgressStyle::with_template("{prefix:>10} {bar:40} {msg} {elapsed}")?;
        let progress = ProgressBar::new(frames.into())
            .with_style(style)
            .with_prefix(entry.name)
            .with_message("simulating");
        let mut scene = (entry.create)(&(&gpu).into())?;
        let is_filmed = scene.is_game() || arguments.sequence > 0;
        let mut film = is_filmed.then(|| Film::new(&gpu, arguments.size)).transpose()?;
        for index in 1..=frames {
            gpu.run(|frame| scene.step(frame, index as f32 * FRAME_TIME))?;
            let still_to_come = frames - index;
            let filmed = 1..=arguments.sequence.saturating_add(Film::SETTLING_FRAMES);
            if let Some(film) = film.as_mut().filter(|_| filmed.contains(&still_to_come)) {
                progress.set_message("drawing");
                let picture = film.frame(scene.shot()?)?;
                if still_to_come <= arguments.sequence {
                    picture.save(&arguments.out.join(format!("{}-{index}.png", entry.name)))?;
                }
            }
            progress.inc(1);
        }
        progress.set_message("drawing");
        let picture = match &mut film {
            Some(film) => film.frame(scene.shot()?)?,
            None => offline::render(&gpu, scene.shot()?, arguments.size)?,
        };
        let path = arguments.out.join(format!("{}.png", entry.name));
        picture.save(&path)?;
        progress.finish_and_clear();
        println!("{} ({:.1?})", path.display(), progress.elapsed());
    }
    println!("The pictures are in {}", std::path::absolute(&arguments.out)?.display());
    Ok(())
}
