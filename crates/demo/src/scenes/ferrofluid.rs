//! A drop of ferrofluid falls onto a dish, and bristles whenever the magnet beneath is on.

use ferrofx::{
    Collider, Ferrofluid, FerrofluidSettings, Frame, Lighting, Magnet, Material, MetaballSettings,
    Metaballs, Result, Shape,
};
use glam::{Affine3A, Vec3, vec3};

use super::{Detail, FRAME_TIME, Scene};
use crate::geometry::Prop;
use crate::gpu::Gpu;
use crate::shot::Shot;
use crate::studio::studio;

const FLOOR: Vec3 = vec3(0.75, 0.3, 0.05);
const DISH: Vec3 = vec3(0.8, 0.78, 0.74);

/// The simulation, and what draws it.
pub struct Liquid {
    /// The simulation.
    pub particles: Ferrofluid,
    /// Draws a ball for each particle.
    pub surface: Metaballs,
}

impl Liquid {
    /// A liquid with no particles yet.
    pub fn new(gpu: &Gpu, settings: &FerrofluidSettings) -> Result<Self> {
        let look = MetaballSettings::default()
            .with_material(Material::ferrofluid())
            .with_shadow(1.0)
            .with_occlusion(1.0);
        Ok(Self {
            particles: Ferrofluid::new(&gpu.context, settings)?,
            surface: Metaballs::new(&gpu.context, &look)?,
        })
    }

    /// Moves on by `dt` seconds among these magnets, and updates the surface.
    pub fn step(&mut self, frame: &mut Frame<'_>, magnets: &[Magnet], dt: f32) -> Result<()> {
        self.particles.set_magnets(magnets)?;
        self.particles.step(frame, dt)?;
        self.surface.set_ball_buffer(frame, &self.particles.balls())
    }
}

const DROP: Vec3 = vec3(0.0, 0.5, 0.0);
/// Where the magnet is, beneath the dish.
pub const MAGNET: Vec3 = vec3(0.0, -0.8, 0.0);
/// The magnet is off at the start of each pulse, so a loop of this length ends as it began.
const PULSE_SECONDS: f32 = 3.0;
const REST_SECONDS: f32 = 0.7;

/// The liquid on its dish.
pub struct Crown(pub Liquid, Lighting);

/// The scene as the gallery shows it.
pub fn create(gpu: &Gpu, detail: Detail) -> Result<Box<dyn Scene>> {
    let settings = detail.pick(FerrofluidSettings::new(0.05), FerrofluidSettings::phone(0.065));
    Ok(Box::new(Crown::new(gpu, &settings.with_spikiness(0.9))?))
}

impl Crown {
    /// Spawns the drop above the dish.
    pub fn new(gpu: &Gpu, settings: &FerrofluidSettings) -> Result<Self> {
        let mut liquid = Liquid::new(gpu, settings)?;
        let rim =
            Collider::container(Shape::capsule(-Vec3::Y, 9.0 * Vec3::Y, 1.02)).with_stickiness(0.0);
        liquid.particles.set_colliders(&[Collider::new(Shape::plane(Vec3::ZERO, Vec3::Y)), rim])?;
        gpu.run(|frame| liquid.particles.spawn(frame, &Shape::sphere(DROP, 0.45), Vec3::ZERO))?;
        Ok(Self(liquid, studio(gpu, [0.25 * DISH; 2])))
    }
}

impl Scene for Crown {
    fn step(&mut self, frame: &mut Frame<'_>, seconds: f32) -> Result<()> {
        let strength = f32::from(seconds % PULSE_SECONDS > REST_SECONDS);
        let magnet = Magnet::dipole(MAGNET, Vec3::Y, 0.9).with_strength(strength);
        self.0.step(frame, &[magnet], FRAME_TIME)
    }

    fn shot(&mut self) -> Result<Shot<'_>> {
        Ok(Shot {
            eye: vec3(0.0, 1.5, 3.1),
            focus: vec3(0.0, 0.1, 0.0),
            radius: 1.25,
            vertical_fov_degrees: 22.0,
            lighting: self.1.clone(),
            backdrop: 0.35 * FLOOR,
            props: vec![
                Prop::floor(-0.1 * Vec3::Y, 1.0, FLOOR),
                Prop::cylinder(1.02, 0.1, DISH).moved(Affine3A::from_translation(-0.1 * Vec3::Y)),
            ],
            effects: vec![&mut self.0.surface],
        })
    }
}
