//! Holds the fluid, the gas and the liquid against published results, through the public API.

mod cavity;
mod cavity_3d;
mod cylinder;
mod plume;
mod taylor_green;
mod taylor_green_3d;
mod water;

use std::ops::RangeInclusive;
use std::process::ExitCode;

use anstream::{eprintln, println};
use clap::{Parser, ValueEnum};
use ferrofx::{Frame, Headless, Result};

/// Runs classic flows, and prints ferrofx's results beside the published ones.
#[derive(Parser)]
struct Arguments {
    /// The cases to run [default: all, or with --quick those that it has small grids for]
    #[arg(value_name = "CASE")]
    cases: Vec<Case>,
    /// Small grids for cavity, taylor-green, taylor-green-3d and dam-break, for a software adapter
    #[arg(long)]
    quick: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Case {
    Cavity,
    Cylinder,
    TaylorGreen,
    #[value(name = "cavity-3d")]
    Cavity3d,
    #[value(name = "taylor-green-3d")]
    TaylorGreen3d,
    Plume,
    DamBreak,
    Sloshing,
    Floating,
    StillTank,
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
        let small = [Case::Cavity, Case::TaylorGreen, Case::TaylorGreen3d, Case::DamBreak];
        cases = if quick { &small } else { Case::value_variants() }.to_vec();
    }
    let gpu = Headless::new()?;
    println!("{}", gpu.adapter().get_info().name);
    let mut all_met = true;
    for case in cases {
        all_met &= match case {
            Case::Cavity => cavity::run(&gpu, quick)?,
            Case::Cylinder => cylinder::run(&gpu)?,
            Case::TaylorGreen => taylor_green::run(&gpu, quick)?,
            Case::Cavity3d => cavity_3d::run(&gpu)?,
            Case::TaylorGreen3d => taylor_green_3d::run(&gpu, quick)?,
            Case::Plume => plume::run(&gpu)?,
            Case::DamBreak => water::dam_break(&gpu, quick)?,
            Case::Sloshing => water::sloshing(&gpu)?,
            Case::Floating => water::floating(&gpu)?,
            Case::StillTank => water::still_tank(&gpu)?,
        };
    }
    Ok(all_met)
}

/// Calls `step` with `dt` until so many seconds have passed.
fn advance(
    gpu: &Headless,
    dt: f32,
    seconds: f32,
    mut step: impl FnMut(&mut Frame<'_>, f32) -> Result<()>,
) -> Result<()> {
    const STEPS_PER_SUBMIT: u32 = 32;
    let steps = (seconds / dt).round() as u32;
    for first in (0..steps).step_by(STEPS_PER_SUBMIT as usize) {
        gpu.run(|frame| {
            (first..steps.min(first + STEPS_PER_SUBMIT)).try_for_each(|_| step(frame, dt))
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

/// Likewise, for a range of a share either way around a published value.
fn judge_near(what: &str, ours: f32, published: f32, share: f32) -> bool {
    let slack = share * published.abs();
    judge(what, ours, published - slack..=published + slack)
}
