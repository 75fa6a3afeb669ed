//! Holds the fluid against published results, through the public API.

mod cavity;
mod cylinder;
mod taylor_green;

use std::ops::RangeInclusive;
use std::process::ExitCode;

use anstream::{eprintln, println};
use clap::{Parser, ValueEnum};
use ferrofx::{Fluid, Headless, Result};

/// Runs classic flows, and prints ferrofx's results beside the published ones.
#[derive(Parser)]
struct Arguments {
    /// The cases to run [default: all, or with --quick the cavity and taylor-green]
    #[arg(value_name = "CASE")]
    cases: Vec<Case>,
    /// Small grids for the cavity and taylor-green, for a software adapter
    #[arg(long)]
    quick: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Case {
    Cavity,
    Cylinder,
    TaylorGreen,
}

fn main() -> ExitCode {
    match run(Arguments::parse()) {
        Ok(true) => return ExitCode::SUCCESS,
        Ok(false) => eprintln!("error: a result is outside its range"),
        Err(error) => eprintln!("error: {error}"),
    }
    ExitCode::FAILURE
}

fn run(Arguments { mut cases, quick }: Arguments) -> Result<bool> {
    if cases.is_empty() {
        cases = vec![Case::Cavity, Case::TaylorGreen];
        cases.extend((!quick).then_some(Case::Cylinder));
    }
    let gpu = Headless::new()?;
    println!("{}", gpu.adapter().get_info().name);
    let mut all_met = true;
    for case in cases {
        all_met &= match case {
            Case::Cavity => cavity::run(&gpu, quick)?,
            Case::Cylinder => cylinder::run(&gpu)?,
            Case::TaylorGreen => taylor_green::run(&gpu, quick)?,
        };
    }
    Ok(all_met)
}

fn advance(gpu: &Headless, fluid: &mut Fluid, seconds: f32) -> Result<()> {
    const STEPS_PER_SUBMIT: u32 = 32;
    let dt = fluid.settings().time_step;
    let steps = (seconds / dt).round() as u32;
    for first in (0..steps).step_by(STEPS_PER_SUBMIT as usize) {
        gpu.run(|frame| {
            (first..steps.min(first + STEPS_PER_SUBMIT)).try_for_each(|_| fluid.step(frame, dt))
        })?;
    }
    Ok(())
}

/// Prints a result, and returns whether it is in range.
fn judge(what: &str, ours: f32, allowed: RangeInclusive<f32>) -> bool {
    let is_met = allowed.contains(&ours);
    println!(
        "{} {what}: {ours:.4} (allowed: {:.4} to {:.4})",
        if is_met { "ok  " } else { "MISS" },
        allowed.start(),
        allowed.end()
    );
    is_met
}
