//! The lid-driven cavity, against tables I and II of Ghia, Ghia and Shin, "High-Re solutions for
//! incompressible flow using the Navier-Stokes equations and a multigrid method" (1982).

use anstream::println;
use ferrofx::{Edge, Fluid, FluidSettings, Headless, Result};

/// Reynolds numbers, with the seconds that each takes to settle.
const CASES: [(f32, f32); 3] = [(100.0, 15.0), (400.0, 35.0), (1000.0, 60.0)];
/// y, and then u(0.5, y) for each case.
const U: [[f32; 4]; 15] = [
    [0.0547, -0.03717, -0.08186, -0.18109],
    [0.0625, -0.04192, -0.09266, -0.20196],
    [0.0703, -0.04775, -0.10338, -0.2222],
    [0.1016, -0.06434, -0.14612, -0.2973],
    [0.1719, -0.1015, -0.24299, -0.38289],
    [0.2813, -0.15662, -0.32726, -0.27805],
    [0.4531, -0.2109, -0.17119, -0.10648],
    [0.5, -0.20581, -0.11477, -0.0608],
    [0.6172, -0.13641, 0.02135, 0.05702],
    [0.7344, 0.00332, 0.16256, 0.18719],
    [0.8516, 0.23151, 0.29093, 0.33304],
    [0.9531, 0.68717, 0.55892, 0.46604],
    [0.9609, 0.73722, 0.61756, 0.51117],
    [0.9688, 0.78871, 0.68439, 0.57492],
    [0.9766, 0.84123, 0.75837, 0.65928],
];
/// x, and then v(x, 0.5) for each case.
const V: [[f32; 4]; 15] = [
    [0.0625, 0.09233, 0.1836, 0.27485],
    [0.0703, 0.10091, 0.19713, 0.29012],
    [0.0781, 0.1089, 0.2092, 0.30353],
    [0.0938, 0.12317, 0.22965, 0.32627],
    [0.1563, 0.16077, 0.28124, 0.37095],
    [0.2266, 0.17507, 0.30203, 0.33075],
    [0.2344, 0.17527, 0.30174, 0.32235],
    [0.5, 0.05454, 0.05188, 0.02526],
    [0.8047, -0.24533, -0.38598, -0.31966],
    [0.8594, -0.22445, -0.44993, -0.42665],
    [0.9063, -0.16914, -0.23827, -0.5155],
    [0.9453, -0.10313, -0.22847, -0.39188],
    [0.9531, -0.08864, -0.19254, -0.33714],
    [0.9609, -0.07391, -0.15663, -0.27669],
    [0.9688, -0.05906, -0.12146, -0.21388],
];
/// This entry of V is far off its neighbours' curve, and is taken to be a misprint.
const MISPRINT: (f32, f32) = (400.0, 0.9063);

pub fn run(gpu: &Headless, quick: bool) -> Result<bool> {
    let (side, cases) = if quick { (48, &CASES[..1]) } else { (256, &CASES[..]) };
    let mut all_met = true;
    for (case, &(reynolds, seconds)) in cases.iter().enumerate() {
        let edges = [Edge::NoSlip, Edge::NoSlip, Edge::NoSlip, Edge::Sliding(1.0)];
        let settings = FluidSettings::new([side; 2])
            .with_edges(edges)
            .with_viscosity(1.0 / reynolds)
            .with_time_step(1.0 / side as f32);
        let mut fluid = Fluid::new(gpu.context(), &settings)?;
        crate::advance(gpu, fluid.settings().time_step, seconds, |frame, dt| {
            fluid.step(frame, dt)
        })?;
        let on_upright =
            gpu.read(|frame| fluid.read_probes(frame, &U.map(|row| [0.5, row[0], 0.0])))?;
        let on_level =
            gpu.read(|frame| fluid.read_probes(frame, &V.map(|row| [row[0], 0.5, 0.0])))?;

        println!("\nCavity at Re {reynolds} on {side}x{side}");
        println!(
            "{:>8} {:>8} {:>9}   {:>8} {:>8} {:>9}",
            "y", "u", "published", "x", "v", "published"
        );
        let mut worst: f32 = 0.0;
        for row in 0..U.len() {
            let (y, u, published_u) = (U[row][0], on_upright[row].velocity[0], U[row][case + 1]);
            let (x, v, published_v) = (V[row][0], on_level[row].velocity[1], V[row][case + 1]);
            let is_misprint = (reynolds, x) == MISPRINT;
            let remark = if is_misprint { " (a misprint, not counted)" } else { "" };
            println!(
                "{y:8.4} {u:8.4} {published_u:9.4}   {x:8.4} {v:8.4} {published_v:9.4}{remark}"
            );
            let errors = [
                worst,
                (u - published_u).abs(),
                if is_misprint { 0.0 } else { (v - published_v).abs() },
            ];
            // In this order NaN is the largest.
            worst = errors.into_iter().max_by(f32::total_cmp).unwrap_or(worst);
        }
        all_met &= crate::judge("largest difference", worst, 0.0..=0.02);
    }
    Ok(all_met)
}
