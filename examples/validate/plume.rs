//! A hot plume, against the powers of height by which McCaffrey (1979) found its speed and its
//! heat to fall, far above a fire. It only reports them.

use anstream::println;
use ferrofx::{Gas, GasEmitter, GasSettings, GasSide, Headless, Result, Shape};

/// In metres, over a source 0.3 m wide.
const HEIGHTS: [f32; 2] = [2.0, 5.0];
const SETTLING_SECONDS: f32 = 10.0;
const READINGS: u16 = 600;
const INTERVAL: f32 = 0.1;

pub fn run(gpu: &Headless) -> Result<bool> {
    let mut sides = [GasSide::Open; 6];
    sides[2] = GasSide::Slip;
    let settings = GasSettings::new([2; 3])
        .with_box([-2.0, 0.0, -2.0], [2.0, 6.0, 2.0], 192)
        .with_sides(sides)
        .with_time_step(1.0 / 200.0)
        .with_turbulence(0.3);
    let mut gas = Gas::new(gpu.context(), &settings)?;
    let burner = GasEmitter::new(Shape::cuboid([0.0; 3], [0.15, 0.1, 0.15])).with_heat(400.0);
    gas.set_emitters(&[burner])?;
    crate::advance(gpu, settings.time_step, SETTLING_SECONDS, |frame, dt| gas.step(frame, dt))?;
    let mut means = [[0.0; 2]; 2];
    for _ in 0..READINGS {
        crate::advance(gpu, settings.time_step, INTERVAL, |frame, dt| gas.step(frame, dt))?;
        let probes = gpu.read(|frame| gas.read_probes(frame, &HEIGHTS.map(|y| [0.0, y, 0.0])))?;
        for (height, probe) in probes.iter().enumerate() {
            means[0][height] += probe.velocity[1] / f32::from(READINGS);
            means[1][height] += probe.heat / f32::from(READINGS);
        }
    }
    println!("\nPlume, on its axis from {} to {} m", HEIGHTS[0], HEIGHTS[1]);
    for ((name, published), [low, high]) in
        [("speed", -1.0 / 3.0), ("heat", -5.0 / 3.0)].into_iter().zip(means)
    {
        let power = (high / low).log(HEIGHTS[1] / HEIGHTS[0]);
        println!(
            "{name}: {low:.2} to {high:.2}, a power of {power:.2} (published: {published:.2})"
        );
    }
    Ok(means.as_flattened().iter().all(|mean| *mean > 0.0))
}
