//! In zero gravity, the liquid leaves one asteroid for the next as they turn magnetic.

use ferrofx::{Collider, FerrofluidSettings, Frame, Headless, Lighting, Magnet, Result, Shape};
use glam::{Vec3, vec3};

use super::Scene;
use super::ferrofluid::Liquid;
use crate::demo::geometry::Prop;
use crate::demo::host::Shot;
use crate::demo::studio::studio;

/// Each one's centre and radius, and the seconds between which it is magnetic.
pub const ROCKS: [(Vec3, f32, [f32; 2]); 3] = [
    (vec3(-1.25, -0.15, 0.1), 0.36, [0.0, 4.5]),
    (vec3(0.75, 0.1, 0.2), 0.42, [1.5, 6.0]),
    (vec3(2.0, 0.55, -1.6), 0.3, [5.0, 9.0]),
];

struct Belt {
    liquid: Liquid,
    lighting: Lighting,
    seconds: f32,
}

pub fn create(gpu: &Headless) -> Result<Box<dyn Scene>> {
    let mut liquid = Liquid::new(
        gpu,
        &FerrofluidSettings::new(0.045).with_spikiness(0.85).with_gravity(Vec3::ZERO),
    )?;
    liquid.particles.set_colliders(
        &ROCKS.map(|(center, radius, _)| Collider::new(Shape::sphere(center, radius))),
    )?;
    gpu.run(|frame| {
        liquid.particles.spawn(frame, &Shape::sphere([-0.42, -0.05, 0.1], 0.45), Vec3::ZERO)
    })?;
    let nebula = vec3(0.16, 0.09, 0.3);
    Ok(Box::new(Belt { liquid, lighting: studio(gpu, [nebula, nebula]), seconds: 0.0 }))
}

/// From 0 to 1, and with no pattern.
fn random(index: u32, axis: u32) -> f32 {
    ((12.9898 * index as f32 + 78.233 * axis as f32).sin() * 43_758.547).rem_euclid(1.0)
}

fn is_magnetic([on, off]: [f32; 2], seconds: f32) -> bool {
    (on..off).contains(&(seconds % 9.0))
}

impl Scene for Belt {
    fn step(&mut self, frame: &mut Frame<'_>, seconds: f32) -> Result<()> {
        self.seconds = seconds;
        let magnets = ROCKS.map(|(center, radius, span)| {
            let strength = f32::from(is_magnetic(span, seconds))
                * (1.3 - 0.27 * (seconds % 9.0 - span[0])).max(0.4);
            Magnet::attractor(center, 2.6).with_radius(radius).with_strength(strength)
        });
        self.liquid.step(frame, &magnets)
    }

    fn shot(&mut self) -> Result<Shot<'_>> {
        let rock = |(center, radius, span)| {
            let color = if is_magnetic(span, self.seconds) {
                vec3(0.95, 0.4, 0.1)
            } else {
                Vec3::splat(0.4)
            };
            Prop::rock(center, 1.04 * radius, color)
        };
        let scattered = |index| Vec3::from([0, 1, 2].map(|axis| random(index, axis))) - 0.5;
        let rubble = (0..26).map(|index| {
            let center = vec3(9.0, 5.0, 4.0) * scattered(index) - 4.5 * Vec3::Z;
            Prop::rock(center, 0.04 + 0.2 * random(index, 3).powi(3), vec3(0.3, 0.28, 0.33))
        });
        // So bright a colour glows in any light.
        let stars = (100..260).map(|index| {
            Prop::rock(
                vec3(13.0, 8.0, 0.0) * scattered(index) - 7.0 * Vec3::Z,
                0.005 + 0.008 * random(index, 3),
                Vec3::splat(9.0),
            )
        });
        Ok(Shot {
            eye: vec3(0.6, 0.4, 5.4),
            focus: vec3(-0.1, 0.05, 0.0),
            radius: 3.0,
            vertical_fov_degrees: 23.0,
            lighting: self.lighting.clone(),
            backdrop: vec3(0.045, 0.05, 0.17),
            props: ROCKS.map(rock).into_iter().chain(rubble).chain(stars).collect(),
            effects: vec![&mut self.liquid.surface],
        })
    }
}
