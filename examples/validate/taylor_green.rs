//! The Taylor-Green vortex in a free-slip box of side pi, whose decay has a closed form.

use std::f32::consts::PI;

use anstream::println;
use ferrofx::{Fluid, FluidSettings, FluidState, Headless, Result};

const VISCOSITY: f32 = 0.01;
const SECONDS: f32 = 10.0;

pub fn run(gpu: &Headless, quick: bool) -> Result<bool> {
    let side = if quick { 48 } else { 128 };
    let cell = PI / side as f32;
    let vortex = |[x, y]: [f32; 2]| {
        [-(cell * x).sin() * (cell * y).cos(), (cell * x).cos() * (cell * y).sin()]
    };
    let mut fluid = Fluid::new(
        gpu.context(),
        &FluidSettings::new([side; 2]).with_cell_size(cell).with_viscosity(VISCOSITY),
    )?;
    gpu.run(|frame| {
        fluid.load_state(frame, &FluidState::from_fn([side; 2], 1, vortex, |_| [0.0; 4])?)
    })?;
    crate::advance(gpu, fluid.settings().time_step, SECONDS, |frame, dt| fluid.step(frame, dt))?;

    let state = gpu.read(|frame| fluid.read_state(frame))?;
    let (mut overlap, mut norm) = (0.0, 0.0);
    for (x, y) in (0..side * side).map(|at| (at % side, at / side)) {
        let initial = glam::vec2(
            vortex([x as f32, y as f32 + 0.5])[0],
            vortex([x as f32 + 0.5, y as f32])[1],
        );
        overlap += f64::from(initial.dot(state.face_velocity([x, y]).unwrap_or_default().into()));
        norm += f64::from(initial.length_squared());
    }
    let exact = (-2.0 * VISCOSITY * SECONDS).exp();
    println!(
        "\nTaylor-Green vortex on {side}x{side}: \
         the exact amplitude after {SECONDS} s is {exact:.5}"
    );
    Ok(crate::judge("amplitude", (overlap / norm) as f32, 0.99 * exact..=1.01 * exact))
}
