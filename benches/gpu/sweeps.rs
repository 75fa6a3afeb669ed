//! Tiled red-black sweeps against one dispatch for each colour.

use ferrofx::internals::IsolatedSweeps;

use crate::reference::pressure::Problem;
use crate::timer::Timer;
use crate::untiled::Untiled;
use crate::{Outcome, Row, require};

const SWEEPS: u32 = 48;

pub fn measure(timer: &Timer, side: u32) -> Outcome<Row> {
    let gpu = &timer.gpu;
    let problem = Problem::with_obstacles([side; 2]);
    let mut tiled =
        IsolatedSweeps::new(gpu.context(), problem.size, &problem.links, &problem.inflow)?;
    let untiled = Untiled::new(gpu, &problem);

    let mut encoder = gpu.device().create_command_encoder(&Default::default());
    untiled.sweep(&mut encoder, SWEEPS);
    tiled.sweep(&mut gpu.context().frame(&mut encoder), SWEEPS);
    gpu.submit(encoder)?;
    let pressure = gpu.read(|frame| tiled.read_pressure(frame))?;
    require(
        pressure.iter().any(|&p| p != 0.0) && pressure == untiled.pressure(gpu),
        "the two pressures differ",
    )?;

    let ours = timer.time_frame(|frame| {
        tiled.sweep(frame, SWEEPS);
        Ok(())
    })?;
    let baseline = timer.time(|encoder| {
        untiled.sweep(encoder, SWEEPS);
        Ok(())
    })?;
    Ok(Row { ours, baseline_ms: Some(baseline.gpu) })
}
