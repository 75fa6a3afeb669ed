//! A wave that breaks around a house in a walled yard, and takes some crates along.

use ferrofx::{
    Collider, Frame, Lighting, Liquid, LiquidSettings, Material, MetaballSettings, Metaballs,
    Result, Shape, Sky, Solid, SolidSettings,
};
use glam::{Vec2, Vec3, vec3};

use super::{Detail, FRAME_TIME, Scene};
use crate::flotsam::{Crate, Flotsam};
use crate::geometry::Prop;
use crate::gpu::Gpu;
use crate::house;
use crate::shot::Shot;

/// The corners of the yard, and of the air above it.
pub const BOUNDS: [Vec3; 2] = [vec3(-7.0, 0.0, -4.2), vec3(5.6, 4.2, 4.2)];
/// Of the ground.
const COLOR: Vec3 = vec3(0.3, 0.27, 0.2);
const HOUSE: Vec2 = Vec2::new(1.1, 1.4);

/// The yard, with all that is in it.
pub struct Flood {
    /// The water.
    pub liquid: Liquid,
    /// What draws it.
    pub surface: Metaballs,
    flotsam: Flotsam,
    house: Solid,
    still_props: Vec<Prop>,
}

/// Water that is blue-green over a metre.
pub fn material() -> Material {
    Material::water().with_color([0.08, 0.42, 0.5])
}

/// A bright sky for the water to mirror, and a sun to one side that glints on the waves.
fn lighting() -> Lighting {
    Lighting::default()
        .with_sun_direction([-0.7, 0.65, 0.25])
        .with_sun_color([1.0, 0.92, 0.78])
        .with_sky(Sky::new([0.32, 0.48, 0.8], [0.95, 1.02, 1.12], 0.6 * COLOR))
}

impl Flood {
    /// For a liquid within the [`BOUNDS`].
    pub fn new(gpu: &Gpu, settings: &LiquidSettings, look: &MetaballSettings) -> Result<Self> {
        let context = &gpu.context;
        let mesh = house::town_house(HOUSE, 2, vec3(0.8, 0.72, 0.55), vec3(0.5, 0.11, 0.05))?;
        let mut flotsam = Flotsam::default();
        flotsam.blocks.push([Vec3::ZERO, vec3(HOUSE.x + 0.05, 4.0, HOUSE.y + 0.05)]);
        let (middle, half) =
            (BOUNDS[0].midpoint(BOUNDS[1]).with_y(0.0), 0.5 * (BOUNDS[1] - BOUNDS[0]));
        let wall = |outward: Vec3| {
            let half_size =
                ((half + 0.4) * (1.0 - outward.abs()) + 0.2 * outward.abs()).with_y(0.55);
            let center = (middle + outward * (half + 0.2)).with_y(0.55);
            Prop::cuboid(center, half_size, vec3(0.33, 0.32, 0.31))
        };
        let mut still_props = [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z].map(wall).to_vec();
        still_props
            .extend([house::prop(&mesh), Prop::floor(Vec3::ZERO, 9.0, COLOR).checkered(0.7, 215)]);
        let voxels = if settings.particle_size < 0.1 { 96 } else { 36 };
        let house =
            Solid::from_mesh(context, &mesh, &SolidSettings::default().with_resolution(voxels))?;
        let (liquid, surface) = (Liquid::new(context, settings)?, Metaballs::new(context, look)?);
        Ok(Self { liquid, surface, flotsam, house, still_props })
    }

    /// Sets out the crates, and a wall of water at one end of a shallow pool.
    fn start(&mut self, frame: &mut Frame<'_>) -> Result<()> {
        for (x, z, half) in [
            (-2.6, 2.4, 0.36),
            (-1.0, 3.0, 0.3),
            (2.2, 2.2, 0.4),
            (-2.8, -2.2, 0.33),
            (3.0, -0.6, 0.3),
        ] {
            self.flotsam.crates.push(Crate::new(
                vec3(x, half + 0.12, z),
                vec3(1.25, 1.0, 1.0) * half,
                250.0,
            )?);
        }
        let [low, high] = BOUNDS;
        for [low, high] in [[low, vec3(-4.2, 2.1, high.z)], [low.with_x(-4.2), high.with_y(0.28)]] {
            self.liquid.spawn(
                frame,
                &Shape::cuboid(low.midpoint(high), 0.5 * (high - low)),
                Vec3::ZERO,
            )?;
        }
        Ok(())
    }

    /// Moves the crates and the liquid, which also meets a guest in the yard.
    pub fn advance(
        &mut self,
        frame: &mut Frame<'_>,
        guest: Option<Collider>,
        dt: f32,
    ) -> Result<()> {
        if self.flotsam.crates.is_empty() {
            self.start(frame)?;
        }
        let others: Vec<_> = [Collider::new(self.house.shape())].into_iter().chain(guest).collect();
        self.flotsam.step(frame, &mut self.liquid, &others, dt)?;
        self.surface.set_ball_buffer(frame, &self.liquid.balls())
    }
}

/// The scene as the gallery shows it.
pub fn create(gpu: &Gpu, detail: Detail) -> Result<Box<dyn Scene>> {
    let [low, high] = BOUNDS;
    let settings = detail.pick(
        LiquidSettings::water(0.07, low, high).with_foam_capacity(262_144),
        LiquidSettings::phone(0.2, low, high),
    );
    let look = MetaballSettings::default().with_material(material()).with_depth_culling(true);
    Ok(Box::new(Flood::new(gpu, &settings, &look)?))
}

impl Scene for Flood {
    fn step(&mut self, frame: &mut Frame<'_>, _: f32) -> Result<()> {
        self.advance(frame, None, FRAME_TIME)
    }

    fn shot(&mut self) -> Result<Shot<'_>> {
        let crates = self.flotsam.crates.iter().map(Crate::prop);
        Ok(Shot {
            eye: vec3(-6.5, 5.6, 10.0),
            focus: vec3(-0.4, 1.5, 0.0),
            radius: 12.0,
            vertical_fov_degrees: 35.0,
            lighting: lighting(),
            backdrop: vec3(0.62, 0.72, 0.85),
            props: self.still_props.iter().cloned().chain(crates).collect(),
            effects: vec![&mut self.surface, &mut self.liquid],
        })
    }
}
