//! A crown of paint splashes up around a ball, on a plinth.

use std::f32::consts::TAU;

use ferrofx::{Ball, Context, Frame, MetaballSettings, Metaballs, PointLight, Result};
use glam::{Vec3, vec3};

use super::{Scene, daylight};
use crate::demo::geometry::Prop;
use crate::demo::host::Shot;

const FLOOR: Vec3 = vec3(0.035, 0.04, 0.06);
const PLINTH_HEIGHT: f32 = 0.12;

struct Splash(Metaballs);

pub fn create(context: &Context) -> Result<Box<dyn Scene>> {
    let settings = MetaballSettings::default().with_roughness(0.2).with_metallic(0.45);
    Ok(Box::new(Splash(Metaballs::new(context, &settings)?)))
}

/// A puddle, a wall that rises from it, and jets that break into drops.
pub fn crown(seconds: f32) -> Vec<Ball> {
    const JETS: u16 = 13;
    let swell = 0.5 - 0.5 * (0.5 * TAU * seconds).cos();
    let mut balls = Vec::new();
    let mut add = |turns: f32, reach: f32, height: f32, radius: f32, blend: f32| {
        let (sin, cos) = (TAU * turns).sin_cos();
        let hue = (0.55 * height + 0.25 * cos * reach + 0.15).clamp(0.0, 1.0);
        let (low, middle, high) =
            (vec3(0.22, 0.02, 0.55), vec3(0.95, 0.04, 0.2), vec3(1.0, 0.55, 0.03));
        let color =
            low.lerp(middle, (2.5 * hue).min(1.0)).lerp(high, (2.0 * hue - 0.8).clamp(0.0, 1.0));
        balls.push(
            Ball::new([reach * cos, PLINTH_HEIGHT + height, reach * sin], radius)
                .with_blend(blend)
                .with_color(color),
        );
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

impl Scene for Splash {
    fn step(&mut self, frame: &mut Frame<'_>, seconds: f32) -> Result<()> {
        self.0.set_balls(frame, &crown(seconds))
    }

    fn shot(&mut self) -> Result<Shot<'_>> {
        let chalk = Vec3::splat(0.75);
        Ok(Shot {
            eye: vec3(0.0, 2.1, 4.3),
            focus: vec3(0.0, 0.28, 0.0),
            radius: 1.7,
            vertical_fov_degrees: 23.0,
            lighting: daylight(0.25 * chalk).with_point_lights([
                PointLight::new([2.5, 1.5, -1.0], [1.5, 2.0, 3.0]),
                PointLight::new([1.5, 0.8, 2.5], [2.0, 1.6, 1.2]),
            ]),
            backdrop: 0.4 * FLOOR,
            props: vec![
                Prop::floor(Vec3::ZERO, 1.0, FLOOR),
                Prop::cylinder(1.2, PLINTH_HEIGHT, 0.55 * chalk),
                Prop::sphere(vec3(0.0, 0.33, 0.0), 0.26, chalk),
            ],
            effects: vec![&mut self.0],
        })
    }
}
