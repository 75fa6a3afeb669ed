//! The puppy trots through lamplit rooms at night, and leaves a wake in the fog.

use ferrofx::{
    Brush, Edge, Fluid, FluidSettings, Fog, FogSettings, Frame, Lighting, Obstacle, PointLight,
    Result, Shape, Sky,
};
use glam::{Affine3A, Quat, Vec3, vec3};

use super::{Detail, FRAME_TIME, Scene};
use crate::geometry::Prop;
use crate::gpu::Gpu;
use crate::puppy::Puppy;
use crate::shot::Shot;

const WALL_HEIGHT: f32 = 1.7;
const LAMP_HEIGHT: f32 = 1.45;
/// The ends of each wall on the floor, and its height. Those nearest the camera are cut low.
const WALLS: [([f32; 2], [f32; 2], f32); 9] = [
    ([-5.0, -3.0], [5.0, -3.0], WALL_HEIGHT),
    ([-5.0, -3.0], [-5.0, 3.0], WALL_HEIGHT),
    ([-5.0, 3.0], [5.0, 3.0], 0.8),
    ([5.0, -3.0], [5.0, 3.0], 0.8),
    ([-1.2, -3.0], [-1.2, -0.5], WALL_HEIGHT),
    ([-1.2, 1.2], [-1.2, 3.0], 0.8),
    ([2.2, -3.0], [2.2, -1.1], WALL_HEIGHT),
    ([2.2, -1.1], [2.9, -1.1], WALL_HEIGHT),
    ([4.1, -1.1], [5.0, -1.1], WALL_HEIGHT),
];
/// So many of those come first.
const OUTER_WALLS: usize = 4;
const PILLARS: [Vec3; 2] = [vec3(0.4, 0.0, -1.5), vec3(-3.3, 0.0, 1.7)];
const PILLAR_RADIUS: f32 = 0.22;
/// Where each lamp hangs, and its colour.
const LAMPS: [(Vec3, Vec3); 4] = [
    (vec3(-2.7, LAMP_HEIGHT, -1.0), vec3(3.2, 1.3, 0.3)),
    (vec3(3.6, LAMP_HEIGHT, -2.2), vec3(2.2, 0.3, 1.2)),
    (vec3(0.9, LAMP_HEIGHT, -2.4), vec3(0.15, 1.1, 1.3)),
    (vec3(3.6, LAMP_HEIGHT, 1.9), vec3(1.7, 1.25, 0.7)),
];

/// The rooms, their fog and the puppy.
pub struct Rooms {
    /// The air over the floor, which carries the fog.
    pub fluid: Fluid,
    /// Raises the fluid into a volume.
    pub fog: Fog,
    /// Where the puppy is.
    pub place: Vec3,
    /// Which way it faces.
    pub heading: Vec3,
    /// Off for a camera in its head.
    pub shows_puppy: bool,
    puppy: Puppy,
    walked: f32,
}

/// The scene as the gallery shows it.
pub fn create(gpu: &Gpu, detail: Detail) -> Result<Box<dyn Scene>> {
    Ok(Box::new(Rooms::new(gpu, detail)?))
}

impl Rooms {
    /// The rooms, full of still fog.
    pub fn new(gpu: &Gpu, detail: Detail) -> Result<Self> {
        let context = &gpu.context;
        let floor = detail
            .pick(FluidSettings::new([200, 120]), FluidSettings::phone([100, 60]))
            .with_floor(Vec3::ZERO, 10.0)
            .with_fog_bank(0.6)
            .with_settling(0.15)
            .with_edges([Edge::Slip; 4]);
        let look = FogSettings::new(1.05)
            .with_extinction(4.0)
            .with_detail(0.75)
            .with_detail_size(1.1)
            .with_softness(0.35)
            .with_lift(0.5)
            .with_wall_height(WALL_HEIGHT)
            .with_steps(detail.pick(64, 32));
        Ok(Self {
            fluid: Fluid::new(context, &floor)?,
            fog: Fog::new(context, &look)?,
            place: walk(0.0).0,
            heading: Vec3::X,
            shows_puppy: true,
            puppy: Puppy::new(0.02)?,
            walked: 0.0,
        })
    }

    /// Moves on by `dt` seconds, with the puppy at `place`.
    pub fn advance(
        &mut self,
        frame: &mut Frame<'_>,
        place: Vec3,
        velocity: Vec3,
        dt: f32,
    ) -> Result<()> {
        (self.place, self.heading) = (place, velocity.normalize_or(self.heading));
        self.walked += dt * velocity.length();
        let body = |radius| Shape::capsule(place - 0.15 * velocity, place + 0.2 * velocity, radius);
        // The grid's edges stand for the outer walls.
        let fixed = (walls().skip(OUTER_WALLS))
            .map(|(center, half_size)| Shape::cuboid(center, half_size - vec3(0.04, 0.0, 0.04)))
            .chain(PILLARS.map(|foot| Shape::sphere(foot, PILLAR_RADIUS - 0.04)));
        self.fluid.set_obstacles(frame, &fixed.map(Obstacle::new).collect::<Vec<_>>())?;
        // A brush rather than an obstacle, which would cast the shadow of a wall.
        self.fluid.paint(
            frame,
            &[Brush::new(body(0.42))
                .with_velocity(velocity)
                .with_drag(1.5)
                .with_erase(7.0)
                .with_feather(0.5)],
            dt,
        )?;
        self.fluid.step(frame, dt)?;
        self.fog.set_flow(self.fluid.texture(), self.fluid.area())?;
        self.fog.set_dye(Some(self.fluid.dye_texture()))?;
        self.fog.step(frame, dt)
    }
}

/// The puppy's place and velocity: out of the far room, through the door and on, and then again.
fn walk(seconds: f32) -> (Vec3, Vec3) {
    const SPEED: f32 = 1.5;
    let x = -4.2 + (SPEED * seconds) % 8.4;
    let (sin, cos) = (0.6 * (x + 1.2)).sin_cos();
    (vec3(x, 0.0, 0.35 + 0.8 * sin), SPEED * vec3(1.0, 0.0, 0.48 * cos))
}

/// Each wall's centre and half size.
fn walls() -> impl Iterator<Item = (Vec3, Vec3)> {
    WALLS.into_iter().map(|([x0, z0], [x1, z1], height)| {
        let (low, high) = (vec3(x0 - 0.09, -0.01, z0 - 0.09), vec3(x1 + 0.09, height, z1 + 0.09));
        (low.midpoint(high), (high - low) / 2.0)
    })
}

impl Scene for Rooms {
    fn step(&mut self, frame: &mut Frame<'_>, seconds: f32) -> Result<()> {
        let (place, velocity) = walk(seconds);
        self.advance(frame, place, velocity, FRAME_TIME)
    }

    fn shot(&mut self) -> Result<Shot<'_>> {
        let (stone, night) = (vec3(0.42, 0.4, 0.4), vec3(0.004, 0.006, 0.014));
        let heading = Affine3A::from_rotation_translation(
            Quat::from_rotation_y((-self.heading.z).atan2(self.heading.x)),
            self.place,
        );
        let mut props = vec![Prop::floor(Vec3::ZERO, 3.0, vec3(0.1, 0.085, 0.08))];
        if self.shows_puppy {
            props.push(self.puppy.prop(&self.puppy.walk(self.walked))?.moved(heading));
        }
        props.extend(walls().map(|(center, half_size)| Prop::cuboid(center, half_size, stone)));
        props.extend(PILLARS.map(|foot| {
            Prop::cylinder(PILLAR_RADIUS, WALL_HEIGHT, stone)
                .moved(Affine3A::from_translation(foot))
        }));
        props.extend(LAMPS.map(|(place, _)| {
            Prop::cylinder(0.006, 9.0, Vec3::splat(0.05))
                .moved(Affine3A::from_translation(place + 0.1 * Vec3::Y))
        }));
        // So bright a colour glows in any light.
        props.extend(
            LAMPS.map(|(place, color)| {
                Prop::sphere(place + 0.1 * Vec3::Y, 0.075, 50.0 * color + 10.0)
            }),
        );
        let moonlight = Lighting::default()
            .with_sun_direction([0.35, 0.6, -0.5])
            .with_sun_color([0.14, 0.2, 0.36])
            .with_sky(Sky::new([0.025, 0.04, 0.09], [0.03, 0.04, 0.075], [0.012, 0.014, 0.025]))
            .with_point_lights(
                LAMPS.map(|(place, color)| PointLight::new(place, color).with_range(7.0)),
            );
        Ok(Shot {
            eye: vec3(6.4, 6.6, 6.9),
            focus: vec3(0.35, 0.3, -0.1),
            radius: 6.2,
            vertical_fov_degrees: 27.0,
            lighting: moonlight,
            backdrop: night,
            props,
            effects: vec![&mut self.fog],
        })
    }
}
