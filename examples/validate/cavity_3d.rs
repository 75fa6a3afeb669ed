//! The lid-driven cube at Re 1000, against Albensoeder and Kuhlmann, "Accurate three-dimensional
//! lid-driven cavity flow" (2005).

use anstream::println;
use ferrofx::{Gas, GasSettings, GasSide, Headless, Result};

const SIDE: u32 = 128;
const SECONDS: f32 = 50.0;
const SAMPLES: u16 = 512;
/// The least u on the upright centre line, and the greatest and the least v on the level one.
const EXTREMA: [(&str, f32); 3] =
    [("least u", -0.28038), ("greatest v", 0.24665), ("least v", -0.43502)];
const TOLERANCE: f32 = 0.05;

pub fn run(gpu: &Headless) -> Result<bool> {
    let mut sides = [GasSide::Sliding([0.0; 3]); 6];
    sides[3] = GasSide::Sliding([1.0, 0.0, 0.0]);
    let settings = GasSettings::new([SIDE; 3])
        .with_sides(sides)
        .with_sleeps(false)
        .with_viscosity(1.0 / 1000.0)
        .with_time_step(1.0 / SIDE as f32);
    let mut gas = Gas::new(gpu.context(), &settings)?;
    crate::advance(gpu, settings.time_step, SECONDS, |frame, dt| gas.step(frame, dt))?;

    let mut along = |place: fn(f32) -> [f32; 3], axis: usize| -> Result<Vec<f32>> {
        let points: Vec<_> =
            (0..SAMPLES).map(|it| place(f32::from(it) / f32::from(SAMPLES))).collect();
        let probes = gpu.read(|frame| gas.read_probes(frame, &points))?;
        let mut speeds: Vec<f32> = probes.iter().map(|probe| probe.velocity[axis]).collect();
        speeds.sort_by(f32::total_cmp);
        Ok(speeds)
    };
    let (u, v) = (along(|y| [0.5, y, 0.5], 0)?, along(|x| [x, 0.5, 0.5], 1)?);
    println!("\nCavity at Re 1000 on {SIDE}x{SIDE}x{SIDE}");
    let mut all_met = true;
    for ((name, published), ours) in EXTREMA.into_iter().zip([u[0], v[v.len() - 1], v[0]]) {
        all_met &= crate::judge_near(name, ours, published, TOLERANCE);
    }
    Ok(all_met)
}
