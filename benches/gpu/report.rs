//! Printing the rows as they are measured, and giving them as JSON.

use anstream::println;
use serde_json::{Map, Value, json};

use crate::card::{Card, ESTIMATE_METHOD};
use crate::row::{Baseline, Row};
use crate::table::Entry;
use crate::target::Target;

const COLUMNS: [&str; 9] = [
    "row",
    "ms",
    "CPU ms",
    "floor ms",
    "MB problem",
    "dispatches",
    "MB bound",
    "MB held",
    "target",
];

pub struct Report {
    adapter: String,
    card: Option<Card>,
    results: Map<String, Value>,
}

/// What only a known card can say of a row.
struct Verdict {
    misses: Vec<Target>,
    floor_ms: Option<f64>,
    mid_range_ms: Option<[f64; 2]>,
}

impl Report {
    /// Prints the heading.
    pub fn begin(adapter: String, is_software: bool) -> Self {
        let card = Card::of(&adapter);
        println!("{adapter}");
        if is_software {
            println!(
                "This is a software adapter: the scenes are small, and these are not timings to quote."
            );
        }
        match card {
            Some(Card { allowance }) => println!(
                "Targets are an H200's; this card is allowed {allowance} times their time.\n\
                {ESTIMATE_METHOD}"
            ),
            None => {
                println!("Only an H200 or H100 gets floors and estimates, and is held to targets.")
            }
        }
        print_cells(COLUMNS.map(String::from));
        Self { adapter, card, results: Map::new() }
    }

    /// Prints a row, and keeps it for [`Self::json`].
    pub fn add(&mut self, entry: &Entry, row: &Row) {
        let verdict = self.card.map(|card| Verdict {
            misses: entry.targets.iter().copied().filter(|it| !it.is_met(row, card)).collect(),
            floor_ms: (row.problem_bytes > 0).then(|| card.floor_ms(row.problem_bytes)),
            mid_range_ms: entry.is_headline.then(|| card.mid_range_ms(row.ours)),
        });
        print_row(entry, row, verdict.as_ref());
        self.results.insert(entry.name.into(), row_json(entry, row, verdict.as_ref()));
    }

    pub fn json(&self) -> Value {
        json!({
            "adapter": self.adapter,
            "allowance": self.card.map(|card| card.allowance),
            "results": self.results,
        })
    }
}

fn print_cells([name, figures @ .., target]: [String; COLUMNS.len()]) {
    let figures = figures.map(|figure| format!("{figure:>11}")).concat();
    println!("{}", format!("{name:<22}{figures}  {target}").trim_end());
}

fn print_row(entry: &Entry, row: &Row, verdict: Option<&Verdict>) {
    let list = |targets: &[Target]| {
        targets.iter().map(Target::to_string).collect::<Vec<_>>().join(" and ")
    };
    let megabytes = |bytes: u64| format!("{:.1}", bytes as f64 / 1e6);
    let mark = verdict
        .filter(|it| !it.misses.is_empty())
        .map(|it| format!(": MISSES {}", list(&it.misses)));
    print_cells([
        entry.name.into(),
        format!("{:.3}", row.ours.gpu),
        format!("{:.3}", row.ours.cpu),
        verdict.and_then(|it| it.floor_ms).map(|ms| format!("{ms:.5}")).unwrap_or_default(),
        megabytes(row.problem_bytes as u64),
        row.ours.dispatches.to_string(),
        megabytes(row.ours.bound_bytes),
        megabytes(row.bytes),
        list(entry.targets) + &mark.unwrap_or_default(),
    ]);
    let build = row.build_ms.map(|ms| format!(", {ms:.3} ms")).unwrap_or_default();
    println!("    Counts {}. Leaves out {}{build}.", row.counts, row.leaves_out);
    if let Some(baseline @ Baseline { name, ms, ours_ms, cores }) = &row.baseline {
        let time =
            cores.map_or("GPU time".into(), |cores| format!("CPU and GPU time, on {cores} core"));
        println!(
            "    {:.1}x {name}: {ours_ms:.3} against {ms:.3} ms of {time}.",
            baseline.speed_up()
        );
    }
    if let Some([least, most]) = verdict.and_then(|it| it.mid_range_ms) {
        println!("    Estimate for an RTX 3060: {least:.1} to {most:.1} ms.");
    }
}

fn row_json(entry: &Entry, row: &Row, verdict: Option<&Verdict>) -> Value {
    let baseline = row.baseline.as_ref();
    let target: Value = entry.targets.iter().map(|target| target.field()).collect();
    let misses = verdict.map(|it| it.misses.iter().map(|miss| miss.field().0).collect::<Value>());
    json!({
        "ms": row.ours.gpu,
        "cpu_ms": row.ours.cpu,
        "dispatches": row.ours.dispatches,
        "bound_bytes": row.ours.bound_bytes,
        "bytes": row.bytes,
        "counts": row.counts,
        "leaves_out": row.leaves_out,
        "build_ms": row.build_ms,
        "baseline_ms": baseline.map(|it| it.ms),
        "baseline_cores": baseline.and_then(|it| it.cores),
        "compared_ms": baseline.map(|it| it.ours_ms),
        "speed_up": baseline.map(Baseline::speed_up),
        "problem_bytes": row.problem_bytes,
        "floor_ms": verdict.and_then(|it| it.floor_ms),
        "target": target,
        "misses": misses,
        "rtx_3060_estimate_ms": verdict.and_then(|it| it.mid_range_ms),
    })
}
