//! Water under Earth's gravity, with the settings of its preset.

use std::f32::consts::{PI, TAU};

use anstream::println;
use ferrofx::{Headless, Liquid, LiquidSettings, Particle, Result, Shape};
use ferrofx_demo::flotsam::{Crate, Flotsam};
use ferrofx_demo::glam::{Vec3, vec3};

use crate::{advance, judge, judge_near};

const GRAVITY: f32 = 9.81;
const FRAME: f32 = 1.0 / 60.0;

/// A box from the origin to `size`, with water from the origin to `water`.
fn tank(gpu: &Headless, particle_size: f32, size: Vec3, water: Vec3) -> Result<Liquid> {
    let mut liquid =
        Liquid::new(gpu.context(), &LiquidSettings::water(particle_size, Vec3::ZERO, size))?;
    let block = Shape::cuboid(0.5 * water, 0.5 * water);
    gpu.run(|frame| liquid.spawn(frame, &block, Vec3::ZERO))?;
    Ok(liquid)
}

fn positions(gpu: &Headless, liquid: &mut Liquid) -> Result<Vec<Vec3>> {
    let particles = gpu.read(|frame| liquid.read_particles(frame))?;
    Ok(particles.iter().map(|particle| particle.position.into()).collect())
}

/// The value that a share of them lie below.
fn quantile(values: impl Iterator<Item = f32>, share: f32) -> f32 {
    let mut sorted: Vec<f32> = values.collect();
    sorted.sort_by(f32::total_cmp);
    sorted[(share * (sorted.len() - 1) as f32) as usize]
}

/// A column `a` wide and twice as high collapses. Martin and Moyce (1952) filmed its front.
pub fn dam_break(gpu: &Headless, quick: bool) -> Result<bool> {
    const WIDTH: f32 = 0.4;
    const PUBLISHED: [f32; 4] = [1.33, 2.30, 3.64, 4.90];
    let (across, deep) = if quick { (16.0, 4.0) } else { (48.0, 16.0) };
    let size = WIDTH / across;
    println!("Dam break, {across} particles across the column:");
    let column = vec3(WIDTH, 2.0 * WIDTH, deep * size);
    let mut liquid = tank(gpu, size, column * vec3(7.0, 1.25, 1.0), column)?;
    let (step, mut steps_taken) = (liquid.settings().time_step, 0.0);
    let mut all_met = true;
    for (time, published) in (1..).zip(PUBLISHED) {
        let steps = time as f32 / (2.0 * GRAVITY / WIDTH).sqrt() / step;
        advance(gpu, step, (steps.ceil() - steps_taken) * step, |frame, dt| {
            liquid.step(frame, dt)
        })?;
        steps_taken = steps.ceil();
        // The last substep went a little past the time.
        let past = (steps_taken - steps) * step;
        let particles = gpu.read(|frame| liquid.read_particles(frame))?;
        let reaches = particles.iter().map(|it| it.position[0] - past * it.velocity[0]);
        // A film does not show the few drops that fly ahead.
        let front = (quantile(reaches, 0.998) + 0.5 * size) / WIDTH;
        let what = format!("the front at T = {time}, against {published}");
        all_met &= judge(&what, front, 0.95 * published..=1.2 * published);
    }
    Ok(all_met)
}

/// The first mode of a tank 1 m long and 0.5 m deep, against the dispersion of water waves.
pub fn sloshing(gpu: &Headless) -> Result<bool> {
    const SIZE: f32 = 0.0125;
    const DEPTH: f32 = 0.5;
    const HEIGHT: f32 = 0.02;
    println!("Sloshing, with a wave {HEIGHT} m high:");
    let rate = (GRAVITY * PI * (PI * DEPTH).tanh()).sqrt();
    let mut liquid = tank(gpu, SIZE, vec3(1.0, 0.7, 0.2), vec3(1.0, DEPTH, 0.2))?;
    // It starts level, with the velocities that the mode has then.
    let moving = |at: Vec3| {
        let (across, up) = (PI * at.x, PI * at.y);
        let shape = vec3(-across.sin() * up.cosh(), across.cos() * up.sinh(), 0.0);
        Particle::new(at).with_velocity(HEIGHT * rate / (PI * DEPTH).sinh() * shape)
    };
    let particles: Vec<Particle> = positions(gpu, &mut liquid)?.into_iter().map(moving).collect();
    gpu.run(|frame| liquid.reset(frame).and_then(|()| liquid.add_particles(frame, &particles)))?;
    let mut offsets = Vec::new();
    for _ in 0..(5.0 / FRAME) as u32 {
        gpu.run(|frame| liquid.step(frame, FRAME))?;
        offsets.push(gpu.read(|frame| liquid.read_census(frame, &[]))?.all.center_of_mass[0] - 0.5);
    }
    let crossings: Vec<f32> = (offsets.windows(2).enumerate())
        .filter(|(_, pair)| pair[0] * pair[1] < 0.0)
        .map(|(frame, pair)| FRAME * (frame as f32 + pair[0] / (pair[0] - pair[1])))
        .collect();
    let period = match crossings[..] {
        [first, .., last] => 2.0 * (last - first) / (crossings.len() - 1) as f32,
        _ => f32::INFINITY,
    };
    let swing = |offsets: &[f32]| offsets.iter().fold(0.0_f32, |most, it| most.max(it.abs()));
    let half_period = (PI / rate / FRAME) as usize;
    let left = swing(&offsets[6 * half_period..7 * half_period]) / swing(&offsets[..half_period]);
    println!("     the share of its height that is left after three periods: {left:.2}");
    Ok(judge_near("the period in seconds", period, TAU / rate, 0.03))
}

/// A wide slab sinks by its share of the water's density. Its impulses arrive three frames late.
pub fn floating(gpu: &Headless) -> Result<bool> {
    const SIZE: f32 = 0.025;
    const HALF_SIZE: Vec3 = vec3(0.4, 0.15, 0.4);
    println!("A slab of 0.8 by 0.3 by 0.8 m, in cells of {} m:", 2.0 * SIZE);
    let mut all_met = true;
    for share in [0.3, 0.7] {
        let mut liquid = tank(gpu, SIZE, vec3(1.6, 1.2, 1.6), vec3(1.6, 0.5, 1.6))?;
        let mut flotsam = Flotsam::default();
        flotsam.crates.push(Crate::new(vec3(0.8, 0.7, 0.8), HALF_SIZE, 1000.0 * share)?);
        flotsam.lateness = 2;
        let mut heights = Vec::new();
        for _ in 0..(12.0 / FRAME) as u32 {
            // Waiting for any reading makes the impulses just as late in every run.
            gpu.read(|frame| {
                flotsam.step(frame, &mut liquid, &[], FRAME)?;
                liquid.read_speeds(frame)
            })?;
            heights.push(flotsam.crates[0].position.y);
        }
        // Beside the slab, the water's centre of mass is at half of its level.
        let center = flotsam.crates[0].position;
        let is_beside = |at: &Vec3| (*at - center).with_y(0.0).length() > HALF_SIZE.length() + SIZE;
        let beside: Vec<Vec3> =
            positions(gpu, &mut liquid)?.into_iter().filter(is_beside).collect();
        let level = 2.0 * beside.iter().map(|at| at.y).sum::<f32>() / beside.len() as f32;
        let late = &heights[heights.len() - (2.0 / FRAME) as usize..];
        let [lowest, highest] = [0.0, 1.0].map(|share| quantile(late.iter().copied(), share));
        println!("     at {share}, it bobs by {:.4} m in the last two seconds", highest - lowest);
        let (draft, right) =
            (level - lowest.midpoint(highest) + HALF_SIZE.y, share * 2.0 * HALF_SIZE.y);
        all_met &=
            judge(&format!("its draft at {share}, in metres"), draft, right - SIZE..=right + SIZE);
    }
    Ok(all_met)
}

/// A minute at rest, with the surface between two layers of cells.
pub fn still_tank(gpu: &Headless) -> Result<bool> {
    const SIZE: f32 = 0.0125;
    const WATER: Vec3 = vec3(0.5, 0.3125, 0.5);
    println!("A still tank, after 60 s:");
    let mut liquid = tank(gpu, SIZE, WATER.with_y(0.5), WATER)?;
    advance(gpu, FRAME, 60.0, |frame, dt| liquid.step(frame, dt))?;
    let heights: Vec<f32> = positions(gpu, &mut liquid)?.iter().map(|at| at.y).collect();
    let mean = heights.iter().map(|&height| f64::from(height)).sum::<f64>() / heights.len() as f64;
    let speeds = gpu.read(|frame| liquid.read_particles(frame))?;
    let fastest = quantile(speeds.iter().map(|it| Vec3::from(it.velocity).length()), 1.0);
    println!("     the fastest particle: {fastest:.5} m/s");
    // The middle of the top layer of particles lies half a particle under the surface.
    let level = quantile(heights.into_iter(), 1.0 - 0.5 * SIZE / WATER.y) + 0.5 * SIZE;
    let volume = 2.0 * mean as f32 * WATER.x * WATER.z;
    Ok(judge_near("the level in metres", level, WATER.y, 0.01)
        & judge_near(
            "the litres, by the centre of mass",
            1e3 * volume,
            1e3 * WATER.element_product(),
            0.01,
        ))
}
