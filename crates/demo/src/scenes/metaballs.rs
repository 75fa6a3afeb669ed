//! Water, chrome and black oil meet the host's meshes, beside a shape and a material in WGSL.

use std::f32::consts::TAU;

use ferrofx::{Ball, Frame, Lighting, Material, MetaballSettings, Metaballs, Result, ShaderHook};
use glam::{Affine3A, Mat4, Vec3, vec3};

use super::{Detail, Scene};
use crate::geometry::Prop;
use crate::gpu::Gpu;
use crate::shot::{Effect, Shot};
use crate::studio::studio;

const FLOOR: Vec3 = vec3(0.03, 0.035, 0.05);
const TABLE: Vec3 = vec3(0.62, 0.6, 0.57);
const BLOCK: Vec3 = vec3(-1.62, 0.27, -0.25);
const POST: Vec3 = vec3(1.6, 0.0, -0.35);

struct StillLife {
    effects: [Metaballs; 4],
    lighting: Lighting,
}

/// The scene as the gallery shows it.
pub fn create(gpu: &Gpu, _: Detail) -> Result<Box<dyn Scene>> {
    let made_of = |material| {
        let settings = MetaballSettings::default().with_material(material);
        Metaballs::new(&gpu.context, &settings.with_shadow(1.0).with_occlusion(0.8))
    };
    let mut ring = made_of(Material::default())?;
    let hooks = ShaderHook::new(include_str!("braid.wgsl"));
    ring.set_shape(&hooks, [-0.5, -0.15, -0.5], [0.5, 0.15, 0.5])?;
    ring.set_material_hook(Some(&hooks))?;
    ring.set_transform(Mat4::from_translation(vec3(0.85, 0.11, 1.0)).to_cols_array_2d())?;
    let water = Material::water().with_color([0.2, 0.68, 0.9]).with_tint_distance(0.14);
    let effects =
        [made_of(Material::chrome())?, made_of(Material::ferrofluid())?, ring, made_of(water)?];
    Ok(Box::new(StillLife { effects, lighting: studio(gpu, [TABLE, 0.43 * TABLE]) }))
}

/// From 0 to 1, and different for each index.
fn whim(index: u16) -> f32 {
    (0.618_034 * f32::from(index)).fract()
}

fn around(turns: f32, reach: f32, height: f32) -> Vec3 {
    vec3(reach * (TAU * turns).cos(), height, reach * (TAU * turns).sin())
}

/// Silver and gold melt over the block, and drops rise from them.
fn melt(seconds: f32) -> Vec<Ball> {
    let gold = |share: f32| Vec3::ONE.lerp(vec3(1.0, 0.62, 0.18), share);
    let mut balls = vec![Ball::new(BLOCK + 0.24 * Vec3::Y, 0.2).with_blend(0.3)];
    for (drip, step) in (0..5).flat_map(|drip| (0..14_u16).map(move |step| (drip, step))) {
        let (turns, share) = (0.05 + 0.2 * f32::from(drip), f32::from(step) / 13.0);
        let fall = (0.25 + 0.4 * whim(drip + 1)) * (2.0 * share - 0.8).max(0.0) / 1.2;
        let outward = around(turns, 1.0, 0.0);
        let place = outward / outward.abs().max_element() * 0.27 * (2.5 * share).min(1.0);
        let height = (0.27 - fall).max(-0.26);
        balls.push(
            Ball::new(BLOCK + place.with_y(height), 0.015 + 0.06 * share.powi(8)).with_blend(0.11),
        );
    }
    for (index, height, radius) in
        [(1, 0.53, 0.11), (2, 0.8, 0.135), (3, 1.04, 0.075), (4, 0.92, 0.045)]
    {
        let place =
            around(whim(index) + 0.1 * seconds, 0.03 * f32::from(index * index).powf(0.9), height);
        balls.push(
            Ball::new(BLOCK + place, radius)
                .with_blend(0.17)
                .with_color(gold(height.min(0.8) / 0.8)),
        );
    }
    balls.extend((0..9).map(|index| {
        let place = around(0.1 + 0.13 * whim(index), 0.5 + 0.11 * f32::from(index), 0.025);
        Ball::new(BLOCK.with_y(0.0) + place, 0.1 - 0.008 * f32::from(index)).with_blend(0.13)
    }));
    balls
}

/// Oil climbs the post in a spiral.
fn coil(seconds: f32) -> Vec<Ball> {
    let pool = (0..160).map(|index| {
        Ball::new(POST + around(whim(index), 0.03 * f32::from(index).sqrt(), -0.06), 0.0)
            .with_blend(0.25)
    });
    let strand = (0..90_u16).map(|index| {
        let share = f32::from(index) / 89.0;
        let bead = (0.5 + 0.5 * (50.0 * share - TAU * seconds).sin()).powi(4);
        let place = around(2.6 * share + 0.6, 0.27 - 0.08 * share.sqrt(), 1.12 * share);
        Ball::new(POST + place, (0.025 + 0.07 * bead) * (1.1 - 0.6 * share))
            .with_blend(0.12 - 0.04 * share)
    });
    pool.chain(strand).collect()
}

/// A puddle, a wall that rises from it, and jets that break into drops.
fn crown(seconds: f32) -> Vec<Ball> {
    const JETS: u16 = 13;
    let swell = 0.5 - 0.5 * (0.5 * TAU * seconds).cos();
    let mut balls = Vec::new();
    let mut add = |turns: f32, reach: f32, height: f32, radius: f32, blend: f32| {
        balls.push(Ball::new(around(turns, reach, height), radius).with_blend(blend));
    };
    for index in 0..260_u16 {
        let share = (f32::from(index) / 260.0).sqrt();
        add(0.618_034 * f32::from(index), 0.55 * share, -0.07, 0.02, 0.22);
    }
    for (spill, step) in (0..11_u16).flat_map(|spill| (0..9_u16).map(move |step| (spill, step))) {
        let (whim, share) = ((0.618_034 * f32::from(spill)).fract(), f32::from(step) / 7.0);
        let (radius, blend) = if step < 8 {
            (0.02 + 0.05 * share.powi(4), 0.19 - 0.08 * share)
        } else {
            (0.04, 0.05)
        };
        let reach =
            0.55 + swell * (share * (0.14 + 0.24 * whim) + if step < 8 { 0.0 } else { 0.13 });
        add((f32::from(spill) + 0.4 * whim) / 11.0, reach, -0.015, radius, blend);
    }
    let flare = |height: f32| 0.48 + 0.1 * height + 0.55 * height * height;
    for index in 0..1600_u16 {
        let height = swell * 0.3 * f32::from(index) / 1600.0;
        add((0.618_034 * f64::from(index)).fract() as f32, flare(height), height, 0.0, 0.095);
    }
    for jet in 0..JETS {
        let (turns, whim) =
            (f32::from(jet) / f32::from(JETS), (0.618_034 * f32::from(jet)).fract());
        let tip = swell * (0.48 + 0.2 * whim);
        for step in 0..16_u16 {
            let share = f32::from(step) / 16.0;
            let height = 0.3 * swell + share * (tip - 0.3 * swell);
            add(turns, flare(height), height, 0.004, 0.062 + 0.08 * (1.0 - share).powi(3));
        }
        add(turns, flare(tip), tip, 0.04 + 0.012 * whim, 0.06);
        let flown = tip + swell * (0.11 + 0.08 * (3.0 * whim).fract());
        add(turns, flare(flown), flown, 0.036 - 0.014 * whim, 0.05);
    }
    balls
}

impl Scene for StillLife {
    fn step(&mut self, frame: &mut Frame<'_>, seconds: f32) -> Result<()> {
        let [chrome, oil, ring, water] = &mut self.effects;
        chrome.set_balls(frame, &melt(seconds))?;
        oil.set_balls(frame, &coil(seconds))?;
        ring.set_parameters(&[[seconds, 0.0, 0.0, 0.0]])?;
        water.set_balls(frame, &crown(seconds))
    }

    fn shot(&mut self) -> Result<Shot<'_>> {
        let lowered = Affine3A::from_translation(-0.15 * Vec3::Y);
        Ok(Shot {
            eye: vec3(0.0, 2.5, 5.8),
            focus: vec3(0.0, 0.38, 0.1),
            radius: 2.6,
            vertical_fov_degrees: 22.0,
            lighting: self.lighting.clone(),
            backdrop: 0.4 * FLOOR,
            props: vec![
                Prop::floor(-0.15 * Vec3::Y, 1.0, FLOOR),
                Prop::cylinder(2.35, 0.15, TABLE).checkered(0.22, 175).moved(lowered),
                Prop::sphere(vec3(0.0, 0.22, 0.0), 0.26, vec3(0.9, 0.2, 0.05)),
                Prop::cuboid(BLOCK, Vec3::splat(0.27), vec3(0.03, 0.12, 0.3)),
                Prop::cylinder(0.17, 1.05, vec3(0.85, 0.55, 0.12))
                    .moved(Affine3A::from_translation(POST)),
            ],
            effects: self.effects.iter_mut().map(|effect| effect as &mut dyn Effect).collect(),
        })
    }
}
