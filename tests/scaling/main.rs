//! Every CPU entry point at its usual size and at ten times that, on awkward meshes too. It is a
//! program of its own, with one test, so that no other runs while it is timed.

mod deform;
mod effects;
mod inputs;
mod meshes;
mod simulations;
mod solids;

use std::time::Instant;

use ferrofx::*;

/// Work that follows the size takes 10 times as long, and up to twice that once it outgrows the
/// processor's caches. Quadratic work takes 100 times.
const MOST_GROWTH: f64 = 35.0;

/// Prepares the work at a size, and gives it to be timed.
type Row = (&'static str, usize, fn(&Headless, usize) -> Work);
type Work = Box<dyn FnMut()>;

fn work<T>(mut call: impl FnMut() -> Result<T> + 'static) -> Work {
    Box::new(move || drop(std::hint::black_box(call().unwrap())))
}

/// Records a frame and drops it, so that no GPU time counts.
fn recording<T>(
    gpu: &Headless,
    mut call: impl FnMut(&mut Frame<'_>) -> Result<T> + 'static,
) -> Work {
    let gpu = gpu.clone();
    work(move || {
        call(
            &mut gpu.context().frame(&mut gpu.device().create_command_encoder(&Default::default())),
        )
    })
}

#[test]
fn ten_times_the_size_takes_about_ten_times_as_long() {
    let gpu = Headless::new().unwrap();
    let mut too_steep = Vec::new();
    let tables = [meshes::ROWS, deform::ROWS, effects::ROWS, solids::ROWS, simulations::ROWS];
    for (name, usual, prepare) in tables.concat() {
        let [small, large] = [usual, 10 * usual].map(|size| {
            let mut work = prepare(&gpu, size);
            let time = |_| {
                let start = Instant::now();
                work();
                1e3 * start.elapsed().as_secs_f64()
            };
            (0..4).map(time).fold(f64::MAX, f64::min)
        });
        println!(
            "{name:<50} {usual:>7} {small:>8.2} ms {large:>8.2} ms {:>5.1} times",
            large / small
        );
        too_steep.extend((large > MOST_GROWTH * small).then_some(name));
    }
    assert!(too_steep.is_empty(), "{too_steep:?}");
}
