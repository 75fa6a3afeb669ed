//! The pressure solver, and a whole step of the fluid.

use std::f32::consts::{PI, TAU};

use ferrofx::internals::IsolatedSolver;
use ferrofx::{Brush, Fluid, FluidSettings, Obstacle, Shape};
use ferrofx_kit::reference::half_texels;
use ferrofx_kit::reference::pressure::Problem;
use ferrofx_kit::untiled::Untiled;
use glam::{Vec2, Vec3};

use crate::timer::Timer;
use crate::{Baseline, Outcome, Row, require};

pub const STEP: f32 = 1.0 / 60.0;
const TOLERANCE: f64 = 1e-3;
/// A stencil and an inflow in, and a pressure out.
const PRESSURE_CELL_BYTES: usize = 1 + 4 + 4;
/// A velocity of two floats, and density and dye in four half floats.
const FLUID_CELL_BYTES: usize = 8 + 8;

/// From zero pressure to the tolerance, against over-relaxed untiled sweeps to the same.
pub fn project(timer: &Timer, plan: &str) -> Outcome<Row> {
    let (gpu, side) = (&timer.gpu, timer.size(1024, 64));
    let problem = Problem::new(plan, [side; 2], [false; 2], 0.0);
    let rough = |inflow: &[f32]| {
        let mut solver = IsolatedSolver::new(
            gpu.context(),
            problem.size,
            problem.periodic,
            &problem.stencils,
            inflow,
        );
        let solved = gpu.read(|frame| {
            solver.solve(frame, 6);
            solver.read_pressure(frame)
        });
        solved.unwrap_or_default()
    };
    let exact = problem.refine(rough).ok_or("the reference does not converge")?;
    let mut solver = problem.solver(gpu.context());
    let mut iterations = 0;
    while problem.error_left(&gpu.read(|frame| solver.read_pressure(frame))?, &exact) > TOLERANCE {
        iterations += 1;
        require(iterations <= 8, "multigrid does not converge")?;
        gpu.run(|frame| {
            solver.solve(frame, iterations);
            Ok(())
        })?;
    }
    let ours = timer.time_frame(|frame| {
        solver.solve(frame, iterations);
        Ok(())
    })?;
    let with_build = timer.time_frame(|frame| {
        solver.forget_multigrid();
        solver.solve(frame, iterations);
        Ok(())
    })?;
    require(with_build.dispatches > ours.dispatches, "the multigrid is not built again")?;
    let error = problem.error_left(&gpu.read(|frame| solver.read_pressure(frame))?, &exact);
    require(error <= TOLERANCE, format_args!("the timed solve leaves {error}"))?;

    // The best factor depends on the slowest mode, so several around the box's own are tried.
    let mut best = (40 * side, 1.0);
    for stretch in [1.0, 1.4, 2.0, 2.8, 4.0, 0.7] {
        let factor = 2.0 / (1.0 + PI / (stretch * side as f32));
        let untiled = Untiled::new(gpu, &problem, factor);
        for sweeps in (side / 16..best.0).step_by(side as usize / 16) {
            let mut encoder = gpu.device().create_command_encoder(&Default::default());
            untiled.sweep(&mut encoder, side / 16);
            gpu.submit(encoder)?;
            if problem.error_left(&untiled.pressure(gpu), &exact) <= TOLERANCE {
                best = (sweeps, factor);
                break;
            }
        }
    }
    require(best.1 > 1.0, "the baseline does not converge")?;
    let untiled = Untiled::new(gpu, &problem, best.1);
    let baseline = timer.time(|encoder| {
        untiled.sweep(encoder, best.0);
        Ok(())
    })?;
    Ok(Row {
        // Sweeps need nothing built, so the ratio counts our build.
        baseline: Some(Baseline::on_gpu(
            "over-relaxed sweeps, with our build",
            baseline,
            with_build,
        )),
        problem_bytes: PRESSURE_CELL_BYTES * side.pow(2) as usize,
        build_ms: Some(with_build.gpu - ours.gpu),
        ..Row::new(ours, "a solve from zero pressure", "building the multigrid for the walls")
    })
}

/// Something that circles in the unit square: its place and velocity.
fn orbit(index: u8, seconds: f32) -> (Vec3, Vec3) {
    let seed = f32::from(index);
    let home = 0.15 + 0.7 * (seed * Vec2::new(0.754_878, 0.569_84)).fract();
    let arm = 0.08 * Vec2::from_angle(TAU * (0.618 * seed + 0.5 * seconds));
    ((home + arm).extend(0.0), (PI * arm.perp()).extend(0.0))
}

/// One frame of a game: 16 moving obstacles, 64 brushes, and a step.
pub fn stir(
    fluid: &mut Fluid,
    frame: &mut ferrofx::Frame<'_>,
    seconds: f32,
) -> ferrofx::Result<()> {
    let obstacle =
        |(place, velocity)| Obstacle::new(Shape::sphere(place, 0.025)).with_velocity(velocity);
    let brush = |(place, velocity): (Vec3, Vec3)| {
        Brush::new(Shape::sphere(place, 0.02))
            .with_velocity(velocity)
            .with_drag(5.0)
            .with_emit(3.0)
            .with_color(place)
    };
    fluid.set_obstacles(
        frame,
        &(64..80).map(|index| obstacle(orbit(index, seconds))).collect::<Vec<_>>(),
    )?;
    fluid.paint(
        frame,
        &(0..64).map(|index| brush(orbit(index, seconds))).collect::<Vec<_>>(),
        STEP,
    )?;
    fluid.step(frame, STEP)
}

pub fn step(timer: &Timer, settings: FluidSettings) -> Outcome<Row> {
    step_after(timer, settings, 0.0)
}

/// A fog bank with all that it switches on, in frames that end halfway through a step.
pub fn bank(timer: &Timer) -> Outcome<Row> {
    let settings = FluidSettings::new([timer.size(256, 64); 2]).with_up(Vec3::Z);
    step_after(timer, settings.with_fog_bank(0.1), 0.5 * STEP)
}

fn step_after(timer: &Timer, settings: FluidSettings, head_start: f32) -> Outcome<Row> {
    let gpu = &timer.gpu;
    let mut fluid = Fluid::new(gpu.context(), &settings.with_time_step(STEP))?;
    gpu.run(|frame| fluid.step(frame, head_start))?;
    let mut seconds = 0.0;
    let ours = timer.time_frame(|frame| {
        seconds += STEP;
        stir(&mut fluid, frame, seconds)
    })?;
    let residual = gpu.read(|frame| fluid.read_residual(frame))?;
    let allowed = if fluid.settings().solver == ferrofx::Solver::Multigrid(1) { 0.5 } else { 0.1 };
    require(residual.after < allowed * residual.before, format_args!("{residual:?}"))?;
    let cells = half_texels(&gpu.read(|frame| frame.read_texture(fluid.texture()))?);
    let share = |test: fn(&[f32; 4]) -> bool| {
        cells.iter().filter(|cell| test(cell)).count() as f32 / cells.len() as f32
    };
    require(
        share(|cell| cell[2] > 0.01) > 0.05 && share(|cell| cell[0].hypot(cell[1]) < 2.0) == 1.0,
        "the flow is empty or wild",
    )?;
    Ok(Row {
        bytes: fluid.gpu_bytes(),
        problem_bytes: 2 * FLUID_CELL_BYTES * cells.len(),
        ..Row::new(ours, "obstacles, brushes, the multigrid's build and one step", "drawing")
    })
}
