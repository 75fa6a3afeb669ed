//! The gas, and its pressure solver.

use std::f32::consts::TAU;

use ferrofx::{Frame, Gas, GasEmitter, GasSettings, Obstacle, Shape};
use ferrofx_kit::reference::volume::BoxProblem;
use glam::{Vec2, Vec3, vec3};

use crate::fluid::STEP;
use crate::fog::{HD, input};
use crate::host::{COLOR_BYTES, DEPTH_BYTES, Host};
use crate::timer::Timer;
use crate::{Outcome, Row, require};

/// Of the grid, in metres.
pub const HEIGHT: f32 = 3.0;
/// A velocity of three floats; and smoke, heat, fuel and flame in half floats.
const CELL_BYTES: usize = 12;
const VOXEL_BYTES: usize = 8;

/// From zero pressure to a thousandth of the residual.
pub fn project(timer: &Timer, plan: &str) -> Outcome<Row> {
    const TOLERANCE: f64 = 1e-3;
    let (gpu, side) = (&timer.gpu, timer.size(128, 20));
    let problem = BoxProblem::new(plan, [side; 3], true, 0.0);
    let mut solver = problem.solver(gpu.context());
    let mut iterations = 0;
    while problem.residual_left(&gpu.read(|frame| solver.read_pressure(frame))?) > TOLERANCE {
        iterations += 1;
        require(iterations <= 24, "multigrid does not converge")?;
        gpu.run(|frame| {
            solver.solve(frame, iterations, false);
            Ok(())
        })?;
    }
    let mut time = |builds: bool| {
        timer.time_frame(|frame| {
            builds.then(|| solver.forget_multigrid());
            solver.solve(frame, iterations, false);
            Ok(())
        })
    };
    let (with_build, ours) = (time(true)?, time(false)?);
    let left = problem.residual_left(&gpu.read(|frame| solver.read_pressure(frame))?);
    require(left <= TOLERANCE, format_args!("the timed solve leaves {left}"))?;
    Ok(Row {
        bytes: solver.gpu_bytes(),
        // A stencil and an inflow in, and a pressure out.
        problem_bytes: 12 * side.pow(3) as usize,
        build_ms: Some(with_build.gpu - ours.gpu),
        ..Row::new(ours, "a solve from zero pressure", "building the multigrid for the walls")
    })
}

/// The campfire's settings on another grid of its height.
pub fn campfire(timer: &Timer, resolution: [u32; 3], voxel_scale: u32) -> GasSettings {
    let cells = timer.size(resolution, resolution.map(|side| 16 * side / resolution[1]));
    let half = 0.5 * HEIGHT * Vec2::new(cells[0] as f32, cells[2] as f32) / cells[1] as f32;
    let longest = cells.into_iter().max().unwrap_or(1);
    let (low, high) = ([-half.x, 0.0, -half.y], [half.x, HEIGHT, half.y]);
    GasSettings::campfire(HEIGHT).with_box(low, high, longest).with_voxel_scale(voxel_scale)
}

/// A ring of smoky fires, with four balls that circle through it.
struct Blaze {
    gas: Gas,
    seconds: f32,
}

impl Blaze {
    /// One that has filled its grid.
    fn new(timer: &Timer, settings: &GasSettings) -> Outcome<Self> {
        let mut gas = Gas::new(timer.gpu.context(), settings)?;
        let fire = |index: u8| {
            let foot = 0.2 * HEIGHT * Vec2::from_angle(TAU * f32::from(index) / 5.0);
            GasEmitter::campfire([foot.x, 0.0, foot.y], HEIGHT).with_smoke(1.0)
        };
        gas.set_emitters(&[0, 1, 2, 3, 4].map(fire))?;
        let mut blaze = Self { gas, seconds: 0.0 };
        for _ in 0..timer.size(150, 40) {
            timer.gpu.run(|frame| blaze.step(frame))?;
        }
        Ok(blaze)
    }

    fn step(&mut self, frame: &mut Frame<'_>) -> ferrofx::Result<()> {
        const RADIANS_A_SECOND: f32 = 2.0;
        let dt = self.gas.settings().time_step;
        self.seconds += dt;
        let ball = |index: u8| {
            let angle = RADIANS_A_SECOND * self.seconds + TAU * f32::from(index) / 4.0;
            let arm = 0.22 * HEIGHT * Vec2::from_angle(angle);
            let (height, velocity) =
                (HEIGHT * (0.25 + 0.12 * f32::from(index)), RADIANS_A_SECOND * arm.perp());
            Obstacle::new(Shape::sphere([arm.x, height, arm.y], 0.06 * HEIGHT))
                .with_velocity([velocity.x, 0.0, velocity.y])
        };
        self.gas.set_obstacles(&[0, 1, 2, 3].map(ball))?;
        self.gas.step(frame, dt)
    }

    fn cells_and_voxels(&self) -> [usize; 2] {
        let settings = self.gas.settings();
        let cells = settings.resolution.iter().product::<u32>() as usize;
        [cells, cells * settings.voxel_scale.pow(3) as usize]
    }
}

pub fn step(timer: &Timer, settings: &GasSettings) -> Outcome<Row> {
    let (gpu, mut blaze) = (&timer.gpu, Blaze::new(timer, settings)?);
    let ours = timer.time_frame(|frame| blaze.step(frame))?;
    let speeds = gpu.read(|frame| blaze.gas.read_speeds(frame))?;
    require(speeds.fastest > 1.0 && speeds.at_limit == 0, format_args!("{speeds:?}"))?;
    let light = gpu.read(|frame| blaze.gas.read_light(frame))?;
    require(light.color[0] > 0.01 && light.position[1] < 0.5 * HEIGHT, format_args!("{light:?}"))?;
    let [cells, voxels] = blaze.cells_and_voxels();
    Ok(Row {
        bytes: blaze.gas.gpu_bytes(),
        problem_bytes: 2 * (CELL_BYTES * cells + VOXEL_BYTES * voxels),
        ..Row::new(
            ours,
            "four moving balls, five fires, the multigrid's build and one step",
            "drawing",
        )
    })
}

/// Under a sun with three cascades and a flashlight, from so near that the smoke covers 40% of the
/// view.
pub fn draw(timer: &Timer, settings: &GasSettings, blends: bool) -> Outcome<Row> {
    let (gpu, mut blaze) = (&timer.gpu, Blaze::new(timer, settings)?);
    let focus = 0.35 * HEIGHT * Vec3::Y;
    let input = input(timer, HD, [focus + HEIGHT * vec3(0.3, 0.1, 0.8), focus, Vec3::Y], &[])?;
    let mut host = Host::reversed(gpu, input)?;
    let mut time = |draws: bool| {
        host.time_added(
            timer,
            &mut blaze.gas,
            |gas, frame, view| {
                // Any change has the fire's light surveyed again, as a step does.
                let settings = gas.settings().clone();
                gas.set_settings(frame, &settings.clone().with_seed(settings.seed + 1))?;
                gas.prepare(frame, view)
            },
            |gas, pass, view| {
                if draws {
                    gas.draw(pass, view);
                }
            },
        )
    };
    let unblended = (!blends).then(|| time(false)).transpose()?;
    let blended = time(true)?;
    let pixels = host.picture(gpu)?;
    let share = pixels.iter().filter(|pixel| pixel[3] > 0.02).count() as f32 / pixels.len() as f32;
    require(
        share >= timer.size(0.4, 0.15),
        format_args!("the gas covers only {share} of the view"),
    )?;
    let leaves_out = if blends { "the step" } else { "the step, and the blend" };
    Ok(Row {
        bytes: blaze.gas.gpu_bytes(),
        problem_bytes: VOXEL_BYTES * blaze.cells_and_voxels()[1]
            + (DEPTH_BYTES + COLOR_BYTES) * pixels.len(),
        ..Row::new(unblended.unwrap_or(blended), "lighting and marching", leaves_out)
    })
}

/// A grenade that has not gone off.
pub fn idle(timer: &Timer) -> Outcome<Row> {
    let gpu = &timer.gpu;
    let mut gas = Gas::new(gpu.context(), &campfire(timer, [64; 3], 2))?;
    let mut host =
        Host::reversed(gpu, input(timer, HD, [Vec3::splat(HEIGHT), Vec3::Y, Vec3::Y], &[])?)?;
    let ours = host.time_added(
        timer,
        &mut gas,
        |gas, frame, view| gas.step(frame, STEP).and_then(|()| gas.prepare(frame, view)),
        |gas, pass, view| gas.draw(pass, view),
    )?;
    require(gas.is_asleep(), "it is awake")?;
    Ok(Row {
        bytes: gas.gpu_bytes(),
        ..Row::new(ours, "stepping and drawing an empty gas", "nothing")
    })
}
