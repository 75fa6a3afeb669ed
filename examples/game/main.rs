//! A small headless game with every effect in one frame. It doubles as a soak test, and fails if a
//! value is not finite, the picture is empty, or memory grows.
//!
//! `game.rs` has the order in which effects are simulated and drawn, and `renderer.rs` the passes.

mod air;
mod checks;
mod game;
mod level;
mod liquids;
mod meshes;
mod renderer;
mod tick;

use std::process::ExitCode;

use anstream::{eprintln, println};
use clap::Parser;
use ferrofx::Headless;

use game::Game;
use renderer::Renderer;
use tick::Tick;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const SAMPLES: u64 = 10;
const FRAMES_IN_FLIGHT: u64 = 5;
const FRAMES_BETWEEN_SAVES: u64 = 170;

/// Plays a small game with every effect, and checks its values and memory ten times.
#[derive(Parser)]
struct Options {
    /// How many frames to play
    #[arg(long, default_value_t = 600, value_parser = clap::value_parser!(u32).range(10..))]
    frames: u32,
    /// The side of the square picture, in pixels
    #[arg(long, default_value_t = 128, value_parser = clap::value_parser!(u32).range(1..))]
    size: u32,
}

fn resident_bytes() -> Option<u64> {
    let statm = std::fs::read_to_string("/proc/self/statm").ok()?;
    // It counts pages, whose size std cannot tell. Larger ones only loosen the fixed allowance.
    Some(4096 * statm.split_whitespace().nth(1)?.parse::<u64>().ok()?)
}

fn megabytes(bytes: Option<u64>) -> String {
    bytes.map_or("unknown".into(), |bytes| format!("{:.2} MB", bytes as f64 / 1e6))
}

fn play_frame(gpu: &Headless, game: &mut Game, renderer: &mut Renderer, tick: Tick) -> Result<()> {
    let mut encoder = gpu.device().create_command_encoder(&Default::default());
    let mut frame = gpu.context().frame(&mut encoder);
    game.simulate(&mut frame, tick)?;
    if renderer.shows(tick) {
        renderer.render(&mut frame, game, tick)?;
    }
    drop(frame);
    // Waiting stands in for a swapchain, without which frames would pile up in memory. Where
    // few frames are shown, each is waited for: wgpu's pooled encoders grow as they meet a shown
    // frame, so a larger pool of them would look like a slow leak.
    if renderer.is_software || tick.is_within(1, FRAMES_IN_FLIGHT) {
        gpu.submit(encoder)?;
    } else {
        gpu.queue().submit([encoder.finish()]);
    }
    if tick.is_within(1, FRAMES_BETWEEN_SAVES) {
        game.save_and_load(gpu)?;
    }
    Ok(())
}

fn play(Options { frames, size }: Options) -> Result<()> {
    let gpu = Headless::new()?;
    let mut renderer = Renderer::new(&gpu, size)?;
    let mut game = Game::new(&gpu)?;
    let mut samples = Vec::new();

    for number in 1..=u64::from(frames) {
        let in_frame = |error| format!("frame {number}: {error}");
        play_frame(&gpu, &mut game, &mut renderer, Tick(number - 1)).map_err(in_frame)?;

        if number * SAMPLES / u64::from(frames) > samples.len() as u64 {
            renderer.check(&gpu).and_then(|()| game.check(&gpu)).map_err(in_frame)?;
            let report = gpu.device().generate_allocator_report();
            let sample = [
                ("effects", Some(game.gpu_bytes())),
                ("allocator", report.map(|report| report.total_allocated_bytes)),
                ("resident", resident_bytes()),
            ];
            let sizes = sample.map(|(name, bytes)| format!("{name} {}", megabytes(bytes)));
            println!("frame {number}: {}, {} bubbles popped", sizes.join(", "), game.pets.pops);
            samples.push(sample);
        }
    }

    // The first sample is skipped, since pools and caches are still filling then.
    for ((name, before), (_, after)) in samples[1].into_iter().zip(samples[samples.len() - 1]) {
        if before.zip(after).is_some_and(|(old, new)| new > old + old / 20 + 2_000_000) {
            let [before, after] = [before, after].map(megabytes);
            let change = format!("{name} memory grew from {before} to {after}");
            return Err(format!("{change} since the second sample: over 5% plus 2 MB").into());
        }
    }
    Ok(())
}

fn main() -> ExitCode {
    match play(Options::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
