//! Vortex shedding behind a cylinder in a channel: case 2D-2 of Schaefer and Turek, "Benchmark
//! computations of laminar flow around a cylinder" (1996).

use std::ops::RangeInclusive;

use anstream::println;
use ferrofx::{Edge, Fluid, FluidSettings, Headless, Inflow, Obstacle, Result, Shape};

const DIAMETER: f32 = 0.1;
const MEAN_SPEED: f32 = 1.0;
const SETTLING_SECONDS: f32 = 7.0;
const WATCHED_SECONDS: f32 = 2.0;
const PUBLISHED_DRAG: RangeInclusive<f32> = 3.22..=3.24;

/// Cells to the centimetre. A small grid sheds too slowly, so this case has no quick form.
const FINENESS: u32 = 6;

pub fn run(gpu: &Headless) -> Result<bool> {
    let (size, cell) = ([220 * FINENESS, 41 * FINENESS], 0.01 / FINENESS as f32);
    let inflow = Edge::Inflow(Inflow::new(1.5 * MEAN_SPEED).with_parabolic(true));
    let settings = FluidSettings::new(size)
        .with_cell_size(cell)
        .with_edges([inflow, Edge::Open, Edge::NoSlip, Edge::NoSlip])
        .with_viscosity(0.001)
        .with_time_step(0.6 * cell);
    let mut fluid = Fluid::new(gpu.context(), &settings)?;
    gpu.run(|frame| {
        fluid.set_obstacles(frame, &[Obstacle::new(Shape::sphere([0.2, 0.2, 0.0], DIAMETER / 2.0))])
    })?;
    crate::advance(gpu, fluid.settings().time_step, SETTLING_SECONDS, |frame, dt| {
        fluid.step(frame, dt)
    })?;

    let dt = settings.time_step;
    let mut coefficients = Vec::new();
    for _ in 0..(WATCHED_SECONDS / dt) as u32 {
        let forces =
            gpu.read(|frame| fluid.step(frame, dt).and_then(|()| fluid.read_forces(frame)))?;
        coefficients
            .push(forces[0].force.map(|force| 2.0 * force / (MEAN_SPEED * MEAN_SPEED * DIAMETER)));
    }
    let lift_rises = coefficients
        .windows(2)
        .enumerate()
        .filter(|(_, pair)| pair[0][1] < 0.0 && pair[1][1] >= 0.0);
    let times: Vec<f32> = lift_rises
        .map(|(step, pair)| dt * (step as f32 + pair[0][1] / (pair[0][1] - pair[1][1])))
        .collect();
    let frequency = match times[..] {
        [first, .., last] => (times.len() - 1) as f32 / (last - first),
        _ => 0.0,
    };
    let peak =
        |axis: usize| coefficients.iter().map(|coefficient| coefficient[axis]).fold(0.0, f32::max);
    println!("\nCylinder at Re 100 on {}x{}. Published:", size[0], size[1]);
    println!("     Strouhal number 0.295 to 0.305, peak drag 3.22 to 3.24, lift 0.99 to 1.01");
    println!("     peak lift coefficient: {:.3}", peak(1));
    // The cylinder is made of whole cells, so its width, and with it the drag, is only good to half
    // of one.
    let slack = 0.5 * cell / DIAMETER;
    let drag = PUBLISHED_DRAG.start() * (1.0 - slack)..=PUBLISHED_DRAG.end() * (1.0 + slack);
    Ok(crate::judge("peak drag coefficient", peak(0), drag)
        & crate::judge("Strouhal number", frequency * DIAMETER / MEAN_SPEED, 0.29..=0.31))
}
