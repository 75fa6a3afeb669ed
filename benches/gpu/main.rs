//! GPU timings beside their targets and baselines. A row fails if its output is wrong.

mod bodies;
mod bubbles;
mod card;
mod deform;
mod ferrofluid;
mod fluid;
mod fog;
mod gas;
mod host;
mod metaballs;
mod report;
mod row;
mod scene;
mod solids;
mod start;
mod sweeps;
mod table;
mod target;
mod timer;
mod water;

use std::path::PathBuf;
use std::process::ExitCode;

use anstream::eprintln;
use clap::Parser;
use report::Report;
use row::{Baseline, Row};
use table::TABLE;
use timer::Timer;

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

/// Times ferrofx's kernels on the GPU.
#[derive(Parser)]
struct Arguments {
    /// Runs only the rows whose names contain one of these
    filters: Vec<String>,
    /// Also writes the results to this file
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Also lists the time of each row's kernels, above it
    #[arg(long)]
    profile: bool,
    /// `cargo bench` passes this.
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> ExitCode {
    run(&Arguments::parse()).map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn run(arguments: &Arguments) -> Outcome {
    let wanted = |name: &str| {
        arguments.filters.is_empty() || arguments.filters.iter().any(|filter| name.contains(filter))
    };
    if !TABLE.iter().any(|entry| wanted(entry.name)) {
        let names: Vec<_> = TABLE.iter().map(|entry| entry.name).collect();
        return Err(format!("no row matches {:?}; there are {names:?}", arguments.filters).into());
    }
    let timer = Timer::new(arguments.profile)?;
    let mut report = Report::begin(timer.gpu.adapter().get_info().name, timer.software);
    for entry in TABLE.iter().filter(|entry| wanted(entry.name)) {
        let row = (entry.measure)(&timer).map_err(|error| format!("{}: {error}", entry.name))?;
        report.add(entry, &row);
    }
    if let Some(path) = &arguments.json {
        std::fs::write(path, format!("{:#}\n", report.json()))
            .map_err(|error| format!("cannot write {}: {error}", path.display()))?;
    }
    Ok(())
}

/// Fails a row whose output is wrong.
fn require(holds: bool, what: impl std::fmt::Display) -> Outcome {
    if holds { Ok(()) } else { Err(format!("wrong output: {what}").into()) }
}
