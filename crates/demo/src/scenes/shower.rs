//! A model stands in a hollow of the ground, under two jets of paint, with fog around its feet.
//! Both simulations meet its own mesh.

use ferrofx::{
    Collider, FerrofluidSettings, Fluid, FluidSettings, Fog, FogSettings, Frame, Material, Mesh,
    MetaballSettings, Obstacle, Pose, Result, Shape, Solid, Stream,
};
use glam::{Quat, Vec2, Vec3, vec2, vec3};

use super::ferrofluid::Liquid;
use super::{Detail, FRAME_TIME, Scene, daylight};
use crate::figurine::Figurine;
use crate::geometry::Prop;
use crate::gpu::Gpu;
use crate::puppy::Puppy;
use crate::shot::Shot;

const SAND: Vec3 = vec3(0.5, 0.42, 0.3);
/// The model is scaled so that its longest side is this.
const MODEL_SIZE: f32 = 1.7;
/// Half the side of the ground's height map, and its heights along a side.
const GROUND_REACH: f32 = 4.0;
const GROUND_HEIGHTS: u32 = 129;
const DRAIN: Vec2 = vec2(0.0, 0.8);
/// Where each jet is from the middle of the two, and its colour.
const JETS: [(f32, Vec3); 2] = [(-0.13, vec3(0.9, 0.02, 0.03)), (0.13, vec3(0.95, 0.7, 0.02))];

/// A hollow, with a dip in front where the paint drains away.
fn ground(place: Vec2) -> f32 {
    let bowl = 0.35 * (1.0 - (-0.12 * place.length_squared().powi(2)).exp());
    let ripples = 0.015 * (4.0 * place).map(f32::sin).element_product();
    bowl + ripples - 0.16 * (-5.0 * place.distance_squared(DRAIN)).exp()
}

/// The ground, the paint and the fog, around any model.
pub struct Shower {
    /// The paint.
    pub liquid: Liquid,
    /// The middle of the two jets.
    pub aim: Vec3,
    /// The height at which the model is a wall to the fog; `None` for no fog.
    pub cut_height: Option<f32>,
    air: Fluid,
    fog: Fog,
    model: Figurine,
    scenery: Prop,
    /// Kept for as long as its shape is in use.
    _terrain: Solid,
}

impl Shower {
    /// Bakes the model, anew for each pose if it `is_animated`.
    pub fn new(gpu: &Gpu, mesh: &Mesh, is_animated: bool, particle_size: f32) -> Result<Self> {
        let context = &gpu.context;
        let model = Figurine::new(context, (mesh, is_animated), MODEL_SIZE, particle_size)?;
        let shape = model.shape();

        let at =
            |index: u32| GROUND_REACH * (2.0 * index as f32 / (GROUND_HEIGHTS - 1) as f32 - 1.0);
        let height = |index| ground(vec2(at(index % GROUND_HEIGHTS), at(index / GROUND_HEIGHTS)));
        let heights: Vec<f32> = (0..GROUND_HEIGHTS.pow(2)).map(height).collect();
        let terrain =
            Solid::terrain(context, &heights, [GROUND_HEIGHTS; 2], [2.0 * GROUND_REACH; 2])?;
        let floor =
            terrain.instance([-GROUND_REACH, 0.0, -GROUND_REACH], Quat::IDENTITY, Vec3::ONE);

        let usual = FerrofluidSettings::new(particle_size).with_capacity(16_384);
        let mut liquid =
            Liquid::new(gpu, &usual.clone().with_gravity(3.0 * Vec3::from(usual.gravity)))?;
        let paint = Material::default().with_color(Vec3::ONE).with_roughness(0.2);
        liquid.surface.set_settings(&MetaballSettings::default().with_material(paint))?;
        liquid.particles.set_colliders(&[shape, floor].map(Collider::new))?;
        let plug = Shape::sphere([DRAIN.x, ground(DRAIN), DRAIN.y], 0.1);
        liquid.particles.set_drains(&[plug, Shape::plane(-Vec3::Y, Vec3::Y)])?;

        let breeze = FluidSettings::new([96, 96])
            .with_floor(Vec3::ZERO, 5.0)
            .with_edges([ferrofx::Edge::Open; 4])
            .with_ambient_density(1.0)
            .with_density_dissipation(0.3)
            .with_wind([0.4, 0.0, 0.1])
            .with_wind_grip(0.5);
        let mut air = Fluid::new(context, &breeze)?;
        gpu.run(|frame| air.set_obstacles(frame, &[Obstacle::new(shape)]))?;
        Ok(Self {
            liquid,
            aim: Vec3::Y * (model.height + 0.35),
            cut_height: None,
            air,
            fog: Fog::new(context, &FogSettings::new(0.35).with_extinction(3.0).with_downscale(2))?,
            model,
            scenery: Prop::terrain(3.0 * GROUND_REACH, 128, ground, |_| SAND),
            _terrain: terrain,
        })
    }

    /// Moves on by `dt` seconds, at the end of which the model has this pose.
    pub fn advance(&mut self, frame: &mut Frame<'_>, pose: &Pose, dt: f32) -> Result<()> {
        self.model.set_pose(pose, dt)?;
        let jet = |(x, color)| {
            Stream::new(self.aim + x * Vec3::X, -1.3 * Vec3::Y, 0.07).with_color(color)
        };
        self.liquid.particles.set_streams(&JETS.map(jet))?;
        self.liquid.step(frame, &[], dt)?;
        if let Some(height) = self.cut_height {
            let settings = self.air.settings().clone().with_cut_offset(height * Vec3::Y);
            self.air.set_settings(frame, &settings)?;
            self.air.step(frame, dt)?;
            self.fog.set_flow(self.air.texture(), self.air.area())?;
            self.fog.step(frame, dt)?;
        }
        Ok(())
    }

    /// What there is to see, with the model's props in their own space.
    pub fn shot(&mut self, model: Vec<Prop>) -> Shot<'_> {
        let placed = model.into_iter().map(|prop| prop.moved(self.model.place()));
        let mut shot = Shot {
            eye: vec3(0.6, 2.0, 4.9),
            focus: vec3(0.0, 0.5 * self.aim.y - 0.1, 0.0),
            radius: 2.4,
            vertical_fov_degrees: 28.0,
            lighting: daylight(SAND),
            backdrop: 0.6 * SAND,
            props: placed.chain([self.scenery.clone()]).collect(),
            effects: vec![&mut self.liquid.surface],
        };
        if self.cut_height.is_some() {
            shot.effects.push(&mut self.fog);
        }
        shot
    }
}

struct Wash {
    shower: Shower,
    puppy: Puppy,
    pose: Pose,
    trots: bool,
}

/// The scene as the gallery shows it, with the puppy.
pub fn create(gpu: &Gpu, detail: Detail) -> Result<Box<dyn Scene>> {
    let puppy = Puppy::new(0.02)?;
    // Baking each pose would take most of a draft's time.
    let trots = detail == Detail::Full;
    let shower = Shower::new(gpu, &puppy.mesh, trots, detail.pick(0.04, 0.07))?;
    Ok(Box::new(Wash { shower, pose: puppy.mesh.rest_pose().clone(), puppy, trots }))
}

impl Scene for Wash {
    fn step(&mut self, frame: &mut Frame<'_>, seconds: f32) -> Result<()> {
        if self.trots {
            self.pose = self.puppy.walk(seconds);
        }
        self.shower.aim.x = 0.12 * (2.0 * seconds).sin() - 0.2;
        self.shower.advance(frame, &self.pose, FRAME_TIME)
    }

    fn shot(&mut self) -> Result<Shot<'_>> {
        Ok(self.shower.shot(vec![self.puppy.prop(&self.pose)?]))
    }
}
