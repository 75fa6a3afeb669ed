//! Evening mist over a level: billowing fog on the ground, under a thin haze that shows beams.

use ferrofx::{
    Brush, Context, Fluid, FluidSettings, Fog, FogSettings, Frame, Obstacle, Result, Shape, Solid,
};
use glam::{Quat, Vec2, Vec3, vec3};

/// How far the ground is known each way, and how many heights that has to a side.
const REACH: f32 = 60.0;
const HEIGHTS: u16 = 241;
/// Of the square around the origin in which things stir the fog.
const STIRRED_WIDTH: f32 = 20.0;
const BREEZE: Vec3 = vec3(0.12, 0.0, 0.05);

/// Two fogs, which are marched together.
pub struct Mist {
    /// The air over the ground.
    pub air: Fluid,
    /// What that carries.
    pub ground_fog: Fog,
    /// The same everywhere.
    pub haze: Fog,
}

impl Mist {
    /// Over this ground, which takes a place's x and z, with so many cells to a side.
    pub fn new(context: &Context, ground: impl Fn(Vec2) -> f32, cells: u32) -> Result<Self> {
        let along = |index: u16| REACH * (2.0 * f32::from(index) / f32::from(HEIGHTS - 1) - 1.0);
        let row = |z| (0..HEIGHTS).map(move |x| Vec2::new(along(x), along(z)));
        let heights: Vec<f32> = (0..HEIGHTS).flat_map(row).map(ground).collect();
        let terrain = Solid::terrain(context, &heights, [HEIGHTS.into(); 2], [2.0 * REACH; 2])?;
        let ground = terrain.instance(vec3(-REACH, 0.0, -REACH), Quat::IDENTITY, Vec3::ONE);
        let air = FluidSettings::new([cells; 2])
            .with_floor(Vec3::ZERO, STIRRED_WIDTH)
            .with_fog_bank(0.6)
            .with_ground(ground)
            .with_wind(BREEZE)
            .with_wind_grip(0.1);
        let air = Fluid::new(context, &air)?;
        let low = FogSettings::new(0.5)
            .with_ground(ground)
            .with_pooling(3.0)
            .with_extinction(3.0)
            .with_detail(0.8)
            .with_detail_size(0.9)
            .with_edge_fade(3.0)
            .with_distant_density(1.0)
            .with_distant_range(REACH - STIRRED_WIDTH);
        let mut ground_fog = Fog::new(context, &low)?;
        ground_fog.set_flow(air.texture(), air.area())?;

        let thin = FogSettings::new(5.0).with_extinction(0.04).with_detail(0.0).with_softness(1.0);
        let mut haze = Fog::new(context, &thin.with_anisotropy(0.2))?;
        let still =
            FluidSettings::new([1, 1]).with_floor(-Vec3::Y, REACH).with_ambient_density(1.0);
        let still = Fluid::new(context, &still)?;
        haze.set_flow(still.texture(), still.area())?;
        Ok(Self { air, ground_fog, haze })
    }

    /// Moves on by `dt` seconds, in which a figure of this shape walked through it.
    pub fn advance(
        &mut self,
        frame: &mut Frame<'_>,
        walls: &[Obstacle],
        (figure, velocity): (Shape, Vec3),
        dt: f32,
    ) -> Result<()> {
        let wake = Brush::new(figure).with_velocity(velocity).with_drag(2.0).with_erase(6.0);
        self.air.set_obstacles(frame, walls)?;
        self.air.paint(frame, &[wake], dt).and(self.air.step(frame, dt))?;
        self.ground_fog.step(frame, dt)
    }
}
