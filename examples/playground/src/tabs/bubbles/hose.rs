//! Water that is sprayed at the animal, and runs down it.

use ferrofx::{
    Collider, FerrofluidSettings, Frame, Material, MetaballSettings, Result, Scrub, Shape, Solid,
    SolidSettings, Stream,
};
use ferrofx_demo::scenes::ferrofluid::Liquid;
use glam::Vec3;

use crate::tabs::Tools;
use crate::tabs::animal::Animal;

pub struct Hose {
    pub water: Liquid,
    body: Solid,
    drop_size: f32,
}

impl Hose {
    /// `size` is the radius of a sphere around the animal.
    pub fn new(tools: &Tools, animal: &Animal, size: f32) -> Result<Self> {
        let drop_size = size * if tools.is_slow { 0.04 } else { 0.025 };
        let usual = FerrofluidSettings::new(drop_size).with_capacity(4096).with_stickiness(0.3);
        let gravity = 3.0 * Vec3::from(usual.gravity);
        let mut water = Liquid::new(&tools.gpu, &usual.with_gravity(gravity))?;
        water.surface.set_settings(&MetaballSettings::phone().with_material(Material::water()))?;
        let fineness = SolidSettings::default().with_resolution(40);
        let body = Solid::animated(&tools.gpu.context, animal.mesh(), &fineness)?;
        water.particles.set_colliders(&[Collider::new(body.shape())])?;
        water.particles.set_drains(&[Shape::plane(animal.mesh().bounds()[0], Vec3::Y)])?;
        Ok(Self { water, body, drop_size })
    }

    /// Sprays at a point from a direction, if they are given. Returns the water, to scrub with.
    pub fn step(
        &mut self,
        frame: &mut Frame<'_>,
        animal: &Animal,
        aim: Option<(Vec3, Vec3)>,
        dt: f32,
    ) -> Result<Scrub> {
        let jet = aim.map(|(point, toward_eye)| {
            let back = self.drop_size * (toward_eye.normalize() + Vec3::Y).normalize_or(Vec3::Y);
            Stream::new(point + 8.0 * back, -30.0 * back, 1.5 * self.drop_size)
        });
        self.body.set_pose(&animal.pose(), dt)?;
        self.water.particles.set_streams(jet.as_slice())?;
        self.water.step(frame, &[], dt)?;
        Ok(Scrub::balls(&self.water.particles.balls()).with_reach(0.5 * self.drop_size))
    }
}
