//! Tiled red-black sweeps against one dispatch for each colour.

use ferrofx_kit::reference::pressure::Problem;
use ferrofx_kit::untiled::Untiled;

use crate::timer::Timer;
use crate::{Baseline, Outcome, Row, require};

const SWEEPS: u32 = 48;
/// A stencil, an inflow and a pressure in, and a pressure out.
const CELL_BYTES: usize = 1 + 4 + 4 + 4;

pub fn measure(timer: &Timer, side: u32) -> Outcome<Row> {
    let gpu = &timer.gpu;
    let problem = Problem::new("boxes", [side; 2], [false; 2], 0.05);
    let mut tiled = problem.solver(gpu.context());
    let untiled = Untiled::new(gpu, &problem, 1.0);

    let mut encoder = gpu.device().create_command_encoder(&Default::default());
    untiled.sweep(&mut encoder, SWEEPS);
    tiled.sweep(&mut gpu.context().frame(&mut encoder), SWEEPS);
    gpu.submit(encoder)?;
    let pressure = gpu.read(|frame| tiled.read_pressure(frame))?;
    let largest = pressure.iter().copied().fold(0.0, f32::max);
    let agree = pressure
        .iter()
        .zip(untiled.pressure(gpu))
        .all(|(ours, plain)| (ours - plain).abs() < 1e-5 * largest);
    require(agree, "the two pressures differ")?;

    let ours = timer.time_frame(|frame| {
        tiled.sweep(frame, SWEEPS);
        Ok(())
    })?;
    let baseline = timer.time(|encoder| {
        untiled.sweep(encoder, SWEEPS);
        Ok(())
    })?;
    Ok(Row {
        baseline: Some(Baseline::on_gpu("a dispatch for each colour", baseline, ours)),
        problem_bytes: CELL_BYTES * side.pow(2) as usize,
        ..Row::new(ours, "the sweeps", "the rest of a solve")
    })
}
