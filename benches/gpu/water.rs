//! A dam that breaks against a pillar, at Earth's gravity.

use ferrofx::{
    Camera, Collider, Frame, Liquid, LiquidSettings, LiquidState, Material, MetaballSettings,
    Metaballs, Shape, ViewInput,
};
use glam::{Vec3, vec3};

use crate::fluid::STEP;
use crate::host::{self, COLOR_BYTES, DEPTH_BYTES, Host};
use crate::timer::Timer;
use crate::{Outcome, Row, require};

/// In metres, from the origin.
const TANK: Vec3 = vec3(6.4, 3.2, 3.2);
const COLUMN: Vec3 = vec3(2.0, 2.0, 3.2);
/// The frames that are timed, over and over: from the first wave until it has come back.
const FRAMES: std::ops::Range<u32> = 30..120;
/// A position and a velocity, in and out.
const PARTICLE_BYTES: usize = 2 * 24;

pub type Preset = fn(f32, Vec3, Vec3) -> LiquidSettings;

struct Dam {
    liquid: Liquid,
    start: LiquidState,
    frame: u32,
}

impl Dam {
    fn new(timer: &Timer, count: u32, preset: Preset) -> Outcome<Self> {
        let (gpu, count) = (&timer.gpu, timer.size(count, 600));
        // No smaller a column than is asked for.
        let layers = (COLUMN.x * (count as f32 / COLUMN.element_product()).cbrt()).ceil();
        let settings = preset(COLUMN.x / layers, Vec3::ZERO, TANK);
        let mut liquid = Liquid::new(gpu.context(), &settings.with_capacity(count * 3 / 2))?;
        liquid.set_colliders(&[Collider::new(Shape::capsule(
            [4.0, 0.0, 1.6],
            [4.0, 3.0, 1.6],
            0.4,
        ))])?;
        gpu.run(|frame| {
            liquid.spawn(frame, &Shape::cuboid(0.5 * COLUMN, 0.5 * COLUMN), Vec3::ZERO)
        })?;
        for _ in 0..FRAMES.start {
            gpu.run(|frame| liquid.step(frame, STEP))?;
        }
        let start = gpu.read(|frame| liquid.read_state(frame))?;
        require(start.count() >= count, format_args!("only {} particles", start.count()))?;
        Ok(Self { liquid, start, frame: FRAMES.start })
    }

    /// A median does not see the one frame that starts anew.
    fn step(&mut self, frame: &mut Frame<'_>) -> ferrofx::Result<()> {
        self.frame += 1;
        if self.frame == FRAMES.end {
            self.frame = FRAMES.start;
            self.liquid.load_state(frame, &self.start)?;
        }
        self.liquid.step(frame, STEP)
    }

    /// All of it is there, it flows, and it has gained no energy.
    fn check(&mut self, timer: &Timer) -> Outcome {
        let particles = timer.gpu.read(|frame| self.liquid.read_particles(frame))?;
        require(particles.len() == self.start.count() as usize, "particles are lost")?;
        let mean = |of: fn(&ferrofx::Particle) -> f32| {
            particles.iter().map(|it| f64::from(of(it))).sum::<f64>() / particles.len() as f64
        };
        let moving = mean(|it| 0.5 * Vec3::from(it.velocity).length_squared());
        let share = (moving + mean(|it| 9.81 * it.position[1])) / f64::from(9.81 * 0.5 * COLUMN.y);
        require(moving > 0.1 && share < 1.0, format_args!("it has {share} of its first energy"))
    }

    fn problem_bytes(&self) -> usize {
        PARTICLE_BYTES * self.start.count() as usize
    }
}

pub fn step(timer: &Timer, count: u32, preset: Preset) -> Outcome<Row> {
    let mut dam = Dam::new(timer, count, preset)?;
    let ours = timer.time_frame(|frame| dam.step(frame))?;
    dam.check(timer)?;
    Ok(Row {
        bytes: dam.liquid.gpu_bytes(),
        problem_bytes: dam.problem_bytes(),
        ..Row::new(ours, "a 60 Hz frame's substeps, its balls and its foam", "drawing")
    })
}

pub fn frame(timer: &Timer, count: u32, preset: Preset, look: MetaballSettings) -> Outcome<Row> {
    let gpu = &timer.gpu;
    let surface = Metaballs::new(gpu.context(), &look.with_material(Material::water()))?;
    let mut both = (Dam::new(timer, count, preset)?, surface);
    let camera = Camera::look_at([3.2, 3.6, 6.4], [3.2, 0.6, 1.6], 0.7, 16.0 / 9.0);
    let mut host = Host::new(gpu, ViewInput::new(camera, timer.size([1920, 1080], [96, 54])))?;
    let ours = host.time_added(
        timer,
        &mut both,
        |(dam, surface), frame, view| {
            dam.step(frame)?;
            surface.set_ball_buffer(frame, &dam.liquid.balls())?;
            surface.prepare(frame, view)?;
            dam.liquid.prepare(frame, view)
        },
        |(dam, surface), pass, view| {
            surface.draw(pass, view);
            dam.liquid.draw(pass, view);
        },
    )?;
    let (mut dam, surface) = both;
    dam.check(timer)?;
    let picture = host.picture(gpu)?;
    let covered = host::count_covered(&picture);
    require(covered > picture.len() / 4, format_args!("only {covered} pixels are covered"))?;
    Ok(Row {
        bytes: dam.liquid.gpu_bytes() + surface.gpu_bytes(),
        problem_bytes: dam.problem_bytes() + (COLOR_BYTES + DEPTH_BYTES) * covered,
        ..Row::new(
            ours,
            "a 60 Hz frame's substeps, and its picture with foam, drawn",
            "the host's own passes",
        )
    })
}
