//! The Taylor-Green vortex at Re 1600, which breaks down into turbulence. A free-slip box of side pi
//! holds an eighth of it. The published values are those of the 512-cubed spectral solution of the
//! International Workshop on High-Order CFD Methods, case C3.5.

use std::f32::consts::PI;

use anstream::println;
use ferrofx::{Gas, GasSettings, GasSide, GasState, Headless, Result};
use glam::{UVec3, Vec3};

const VISCOSITY: f32 = 1.0 / 1600.0;
/// Seconds, and the mean kinetic energy then.
const ENERGY: (f32, f32) = (5.0, 0.118_435_75);
const TOLERANCE: f32 = 0.02;
/// When the energy falls fastest, and how fast.
const PEAK: (f32, f32) = (8.97, 0.012_858);
const END: f32 = 11.0;
/// Between two readings of the energy.
const INTERVAL: f32 = 0.25;

pub fn run(gpu: &Headless, quick: bool) -> Result<bool> {
    // With 32 cells, the vortex sheets are too thin for the grid by then.
    let (side, (seconds, published)) = (if quick { 48 } else { 128 }, ENERGY);
    let cell = PI / side as f32;
    let settings = GasSettings::new([side; 3])
        .with_cell_size(cell)
        .with_sides([GasSide::Slip; 6])
        .with_sleeps(false)
        .with_viscosity(VISCOSITY)
        .with_time_step(INTERVAL / (INTERVAL / cell).ceil());
    let vortex = |place: [f32; 3]| {
        let [x, y, z] = place.map(|it| it * cell);
        [x.sin() * y.cos() * z.cos(), -x.cos() * y.sin() * z.cos(), 0.0]
    };
    let mut gas = Gas::new(gpu.context(), &settings)?;
    gpu.run(|frame| {
        gas.load_state(frame, &GasState::from_fn([side; 3], 1, vortex, |_| [0.0; 3])?)
    })?;

    let mut energies = Vec::new();
    for _ in 0..(if quick { seconds } else { END } / INTERVAL) as u32 {
        crate::advance(gpu, settings.time_step, INTERVAL, |frame, dt| gas.step(frame, dt))?;
        energies.push(mean_energy(&gpu.read(|frame| gas.read_state(frame))?, side));
    }
    println!("\nTaylor-Green vortex at Re 1600 on {side}x{side}x{side}");
    let rates = (1_u8..).zip(energies.windows(2)).map(|(before, pair)| {
        ((f32::from(before) + 0.5) * INTERVAL, (pair[0] - pair[1]) / INTERVAL)
    });
    if let Some((time, rate)) = rates.max_by(|a, b| a.1.total_cmp(&b.1)).filter(|_| !quick) {
        println!(
            "Dissipation peaks at {rate:.5}, t = {time:.2} (published: {}, t = {})",
            PEAK.1, PEAK.0
        );
    }
    let ours = energies[(seconds / INTERVAL) as usize - 1];
    Ok(crate::judge_near(&format!("energy at t = {seconds}"), ours, published, TOLERANCE))
}

/// The last faces are walls, so the cells' low ones hold it all.
fn mean_energy(state: &GasState, side: u32) -> f32 {
    let cells = (0..side.pow(3)).map(|at| UVec3::new(at, at / side, at / side.pow(2)) % side);
    let square = |cell| Vec3::from(state.face_velocity(cell).unwrap_or_default()).length_squared();
    (0.5 * cells.map(|cell| f64::from(square(cell))).sum::<f64>() / f64::from(side.pow(3))) as f32
}
