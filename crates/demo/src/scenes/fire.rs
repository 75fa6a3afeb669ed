//! A camp fire at dusk, and an explosion in a field. Each lights its surroundings.

use std::f32::consts::TAU;

use ferrofx::{
    FireLight, Frame, Gas, GasEmitter, GasSettings, Lighting, Obstacle, Readback, Result, Shape,
    Sky,
};
use glam::{Affine3A, Quat, Vec2, Vec3, vec3};

use super::{Detail, FRAME_TIME, Scene, daylight};
use crate::geometry::Prop;
use crate::gpu::Gpu;
use crate::house;
use crate::shot::Shot;

/// Of the two grids, in metres.
pub const CAMPFIRE_HEIGHT: f32 = 3.0;
/// See [`CAMPFIRE_HEIGHT`].
pub const EXPLOSION_HEIGHT: f32 = 20.0;
const LOG_RADIUS: f32 = 0.055;

/// A gas, and the lamp that stands for its light on everything else.
pub struct Blaze {
    /// Set its emitters and obstacles as you like.
    pub gas: Gas,
    light: Option<FireLight>,
    asked: Option<Readback<FireLight>>,
}

impl Blaze {
    /// One that sheds no light yet.
    pub fn new(gas: Gas) -> Self {
        Self { gas, light: None, asked: None }
    }

    /// Steps the gas, and keeps asking for its light.
    pub fn advance(&mut self, frame: &mut Frame<'_>, dt: f32) -> Result<()> {
        self.gas.step(frame, dt)?;
        if let Some(answer) = self.asked.as_mut().and_then(|it| it.try_take().transpose()) {
            (self.light, self.asked) = (answer.ok().or(self.light), None);
        }
        if self.asked.is_none() {
            self.asked = Some(self.gas.read_light(frame)?);
        }
        Ok(())
    }

    /// Adds the fire's lamp to some lighting.
    pub fn light(&self, mut lighting: Lighting) -> Lighting {
        lighting.lamps.extend(self.light.map(Into::into));
        lighting
    }
}

/// The ends of each log.
fn logs() -> impl Iterator<Item = [Vec3; 2]> {
    (0..5_u8).map(|index| {
        let out = Vec2::from_angle(TAU * (f32::from(index) + 0.3) / 5.0);
        let top = 0.06 * out.perp();
        [vec3(0.45 * out.x, 0.04, 0.45 * out.y), vec3(top.x, 0.24 + 0.02 * f32::from(index), top.y)]
    })
}

/// The logs of the camp fire, for its gas.
pub fn log_obstacles() -> Vec<Obstacle> {
    logs().map(|[foot, top]| Shape::capsule(foot, top, LOG_RADIUS - 0.015).into()).collect()
}

/// The logs, and a ring of stones.
pub fn hearth() -> Vec<Prop> {
    let log = |[foot, top]: [Vec3; 2]| {
        let turn = Quat::from_rotation_arc(Vec3::Y, (top - foot).normalize());
        Prop::cylinder(LOG_RADIUS, foot.distance(top), vec3(0.07, 0.04, 0.025))
            .moved(Affine3A::from_rotation_translation(turn, foot))
    };
    let stone = |index: u8| {
        let place = 0.66 * Vec2::from_angle(TAU * f32::from(index) / 17.0);
        let radius = 0.11 + 0.012 * f32::from(index % 3);
        Prop::rock(vec3(place.x, 0.03, place.y), radius, vec3(0.33, 0.31, 0.3))
    };
    logs().map(log).chain((0..17).map(stone)).collect()
}

/// The last of the daylight.
pub fn dusk() -> Lighting {
    Lighting::default()
        .with_sun_direction([-0.6, 0.45, -0.5])
        .with_sun_color([0.1, 0.13, 0.22])
        .with_sky(Sky::new([0.03, 0.05, 0.11], [0.05, 0.06, 0.1], [0.012, 0.012, 0.016]))
}

fn suited(settings: GasSettings, detail: Detail) -> GasSettings {
    detail.pick(settings.clone(), settings.for_phones())
}

struct Campfire(Blaze);

/// The camp fire as the gallery shows it.
pub fn campfire(gpu: &Gpu, detail: Detail) -> Result<Box<dyn Scene>> {
    let mut gas = Gas::new(&gpu.context, &suited(GasSettings::campfire(CAMPFIRE_HEIGHT), detail))?;
    gas.set_emitters(&[GasEmitter::campfire(Vec3::ZERO, CAMPFIRE_HEIGHT)])?;
    gas.set_obstacles(&log_obstacles())?;
    Ok(Box::new(Campfire(Blaze::new(gas))))
}

impl Scene for Campfire {
    fn step(&mut self, frame: &mut Frame<'_>, _: f32) -> Result<()> {
        self.0.advance(frame, FRAME_TIME)
    }

    fn shot(&mut self) -> Result<Shot<'_>> {
        Ok(Shot {
            eye: vec3(2.2, 1.2, 3.4),
            focus: vec3(0.0, 0.75, 0.0),
            radius: 4.0,
            vertical_fov_degrees: 32.0,
            lighting: self.0.light(dusk()),
            backdrop: vec3(0.01, 0.015, 0.032),
            props: [hearth(), vec![Prop::floor(Vec3::ZERO, 3.0, vec3(0.3, 0.27, 0.2))]].concat(),
            effects: vec![&mut self.0.gas],
        })
    }
}

struct Explosion {
    blaze: Blaze,
    props: Vec<Prop>,
}

/// The explosion as the gallery shows it.
pub fn explosion(gpu: &Gpu, detail: Detail) -> Result<Box<dyn Scene>> {
    let mut gas =
        Gas::new(&gpu.context, &suited(GasSettings::explosion(EXPLOSION_HEIGHT), detail))?;
    gas.burst(&[GasEmitter::explosion(Vec3::ZERO, EXPLOSION_HEIGHT)])?;
    let cottage = house::prop(&house::town_house(
        Vec2::new(2.2, 3.0),
        1,
        vec3(0.7, 0.62, 0.5),
        vec3(0.35, 0.1, 0.06),
    )?);
    let placed = |(x, z, angle)| {
        let placing =
            Affine3A::from_rotation_translation(Quat::from_rotation_y(angle), vec3(x, 0.0, z));
        cottage.clone().moved(placing)
    };
    let mut props = [(-11.0, 2.0, 0.9), (12.5, -5.0, -0.6)].map(placed).to_vec();
    props.push(Prop::floor(Vec3::ZERO, 30.0, FIELD));
    Ok(Box::new(Explosion { blaze: Blaze::new(gas), props }))
}

const FIELD: Vec3 = vec3(0.17, 0.17, 0.09);

impl Scene for Explosion {
    fn step(&mut self, frame: &mut Frame<'_>, _: f32) -> Result<()> {
        self.blaze.advance(frame, FRAME_TIME)
    }

    fn shot(&mut self) -> Result<Shot<'_>> {
        Ok(Shot {
            eye: vec3(6.0, 3.0, 34.0),
            focus: vec3(0.0, 7.5, 0.0),
            radius: 30.0,
            vertical_fov_degrees: 33.0,
            lighting: self.blaze.light(daylight(FIELD)),
            backdrop: vec3(0.2, 0.28, 0.42),
            props: self.props.clone(),
            effects: vec![&mut self.blaze.gas],
        })
    }
}
