//! A village at dusk. A ferrofluid lies half in the shadow of a well's roof, with a flashlight on
//! it, and a lathered puppy trots by, through the mist.

use ferrofx::{
    BubbleSettings, BubbleStyle, Bubbles, Collider, FerrofluidSettings, Frame, Lamp, Lighting,
    Magnet, Obstacle, Pose, Result, Shape, Sky,
};
use glam::{Affine3A, Mat4, Quat, Vec2, Vec3, vec2, vec3};

use super::ferrofluid::Liquid;
use super::{Detail, FRAME_TIME, Scene};
use crate::geometry::Prop;
use crate::gpu::Gpu;
use crate::house::{house, prop};
use crate::mist::Mist;
use crate::puppy::Puppy;
use crate::shot::{Effect, Shot};

const GRASS: Vec3 = vec3(0.2, 0.3, 0.1);
const PATH: Vec3 = vec3(0.42, 0.33, 0.22);
const STONE: Vec3 = vec3(0.62, 0.6, 0.56);
const TIMBER: Vec3 = vec3(0.2, 0.09, 0.04);
const TILES: Vec3 = vec3(0.5, 0.12, 0.06);
/// The host has no emission, so a lantern reflects far more light than it gets.
const GLOW: Vec3 = vec3(30.0, 14.0, 3.0);

/// The top of the round stone that the liquid lies on.
pub const TABLE: Vec3 = vec3(0.0, 0.3, 0.0);
const TABLE_RADIUS: f32 = 1.25;
/// Toward the evening sun.
const SUN: Vec3 = vec3(-0.75, 0.5, -0.45);
/// Where the flashlight is held.
const HAND: Vec3 = vec3(-2.3, 1.75, 1.3);
const LANTERNS: [Vec2; 2] = [vec2(3.6, -4.6), vec2(-3.2, -6.0)];
const LANTERN_HEIGHT: f32 = 2.3;

/// The village, and what lives in it.
pub struct Level {
    /// The ferrofluid on the stone.
    pub liquid: Liquid,
    /// The puppy's foam.
    pub foam: Bubbles,
    /// The fog on the ground, and the haze over it.
    pub mist: Mist,
    /// Whether that is drawn.
    pub is_misty: bool,
    /// Toward the sun.
    pub sun: Vec3,
    /// What the flashlight points at.
    pub aim: Vec3,
    puppy: Puppy,
    pose: Pose,
    /// Where the puppy's vertices were in the last shot.
    puppy_before: Vec<Vec3>,
    village: Vec<Prop>,
    seconds: f32,
}

/// The scene as the gallery shows it.
pub fn create(gpu: &Gpu, detail: Detail) -> Result<Box<dyn Scene>> {
    let liquid = detail.pick(FerrofluidSettings::new(0.05), FerrofluidSettings::phone(0.09));
    Ok(Box::new(Level::new(gpu, &liquid.with_spikiness(0.9), detail.pick(256, 48))?))
}

/// The ground's height: level in the square, and rolling beyond it.
pub fn ground(place: Vec2) -> f32 {
    let wave = |scale: f32, phase: f32| (place / scale + phase).map(f32::sin).element_product();
    let hills = 1.3 * wave(5.5, 0.8) + 0.35 * wave(2.1, 2.0) + 0.07 * place.length();
    let beyond = ((place.length() - 3.0) / 9.0).clamp(0.0, 1.0);
    0.04 * wave(0.6, 0.3) + hills * beyond * beyond * (3.0 - 2.0 * beyond)
}

fn on_ground(place: Vec2) -> Vec3 {
    vec3(place.x, ground(place), place.y)
}

/// A stone under a roof on two posts, which stand on the sun's side.
fn well() -> Prop {
    let stone = Prop::cylinder(TABLE_RADIUS, 0.5, STONE);
    let mut well = stone.moved(Affine3A::from_translation(TABLE - 0.5 * Vec3::Y));
    for z in [-0.2, -2.2] {
        well = well.join(Prop::cuboid(vec3(-2.8, 0.85, z), vec3(0.06, 1.0, 0.06), TIMBER));
    }
    for side in [-1.0, 1.0] {
        let slope = Quat::from_rotation_z(-0.45 * side);
        let place = Affine3A::from_rotation_translation(slope, vec3(-2.8 + 0.5 * side, 1.7, -1.2));
        well = well.join(Prop::cuboid(Vec3::ZERO, vec3(0.58, 0.03, 1.4), TILES).moved(place));
    }
    well
}

fn village() -> Result<Vec<Prop>> {
    let color = |place: Vec2| {
        let from_path = (place.x - 1.5 * (0.3 * place.y).sin()).abs().min(place.length() - 1.8);
        PATH.lerp(GRASS, (from_path - 0.6).clamp(0.0, 1.0))
    };
    let mut props = vec![Prop::terrain(60.0, 96, ground, color), well()];
    let house = prop(&house()?);
    for (place, turn) in
        [(vec2(-6.0, -10.0), 0.5), (vec2(1.0, -15.0), -0.2), (vec2(7.5, -9.5), -0.9)]
    {
        let (turn, footing) = (Quat::from_rotation_y(turn), on_ground(place) - 0.35 * Vec3::Y);
        props.push(house.clone().moved(Affine3A::from_rotation_translation(turn, footing)));
    }
    for (place, radius) in
        [(vec2(2.7, -2.4), 0.45), (vec2(3.3, -1.9), 0.25), (vec2(-1.9, -3.6), 0.4)]
    {
        props.push(Prop::rock(on_ground(place), radius, 0.6 * STONE));
    }
    for place in LANTERNS {
        let half = vec3(0.04, 0.5 * LANTERN_HEIGHT + 0.1, 0.04);
        let post = Prop::cuboid(on_ground(place) + vec3(0.4, half.y, 0.0), half, TIMBER);
        let top = on_ground(place) + vec3(0.15, LANTERN_HEIGHT + 0.16, 0.0);
        let shade = Prop::cuboid(top - vec3(0.15, 0.09, 0.0), Vec3::splat(0.06), GLOW);
        props.push(post.join(Prop::cuboid(top, vec3(0.3, 0.03, 0.04), TIMBER)).join(shade));
    }
    Ok(props)
}

impl Level {
    /// Spawns the liquid above the stone. The mist has so many cells to a side.
    pub fn new(gpu: &Gpu, settings: &FerrofluidSettings, cells: u32) -> Result<Self> {
        let mut liquid = Liquid::new(gpu, settings)?;
        // The host's maps give its shadows.
        liquid.surface.set_settings(&liquid.surface.settings().clone().with_shadow(0.0))?;
        let rim = Shape::capsule(-Vec3::Y, 9.0 * Vec3::Y, TABLE_RADIUS - 0.1);
        liquid.particles.set_colliders(&[
            Collider::new(Shape::plane(TABLE, Vec3::Y)),
            Collider::container(rim).with_stickiness(0.0),
        ])?;
        let drop = Shape::sphere(TABLE + vec3(-0.3, 0.45, 0.0), 0.38);
        gpu.run(|frame| liquid.particles.spawn(frame, &drop, Vec3::ZERO))?;

        let puppy = Puppy::new(0.02)?;
        let scatter = BubbleSettings::new(1500).with_radius([0.015, 0.06]).with_lift(0.7);
        let mut foam = Bubbles::new(&gpu.context, &puppy.mesh, &scatter)?;
        let lather = BubbleStyle::default().with_foam(0.8).with_sorted(true);
        foam.set_style(&lather.with_casts_shadows(true))?;
        Ok(Self {
            liquid,
            foam,
            mist: Mist::new(&gpu.context, ground, cells)?,
            is_misty: true,
            sun: SUN,
            aim: TABLE - 0.45 * Vec3::X,
            pose: puppy.walk(0.0),
            puppy,
            puppy_before: Vec::new(),
            village: village()?,
            seconds: 0.0,
        })
    }

    /// Moves on by `dt` seconds.
    pub fn advance(&mut self, frame: &mut Frame<'_>, dt: f32) -> Result<()> {
        let before = self.puppy_place().translation;
        self.seconds += dt;
        let puppy = self.puppy_place();
        let velocity = Vec3::from(puppy.translation - before) / dt.max(1e-6);
        let ends = [-0.3, 0.3].map(|x| puppy.transform_point3(vec3(x, 0.3, 0.0)));
        let stone = Obstacle::new(Shape::capsule(-Vec3::Y, Vec3::Y, TABLE_RADIUS));
        self.mist.advance(
            frame,
            &[stone],
            (Shape::capsule(ends[0], ends[1], 0.28), velocity),
            dt,
        )?;
        let wandering = vec3(0.35 * (1.6 * self.seconds - 1.0).sin() - 0.3, 0.0, 0.0) + TABLE;
        let place = wandering - 0.8 * Vec3::Y;
        let magnet =
            Magnet::dipole(place, Vec3::Y, 0.9).with_strength(f32::from(self.seconds > 0.7));
        self.liquid.step(frame, &[magnet], dt)?;
        self.pose = self.puppy.walk(self.seconds);
        self.foam.set_transform(Mat4::from(self.puppy_place()).to_cols_array_2d())?;
        self.foam.set_pose(frame, &self.pose)?;
        self.foam.step(frame, dt)
    }

    /// It circles the well.
    fn puppy_place(&self) -> Affine3A {
        let angle = 1.35 - 0.25 * self.seconds;
        let turn = Quat::from_rotation_y(angle);
        let place = turn * vec3(2.05, 0.0, 0.0);
        let heading = turn * Quat::from_rotation_y(-std::f32::consts::FRAC_PI_2);
        Affine3A::from_rotation_translation(heading, on_ground(vec2(place.x, place.z)))
    }
}

impl Scene for Level {
    fn step(&mut self, frame: &mut Frame<'_>, _: f32) -> Result<()> {
        self.advance(frame, FRAME_TIME)
    }

    fn shot(&mut self) -> Result<Shot<'_>> {
        let lantern = |place| {
            Lamp::point(on_ground(place) + LANTERN_HEIGHT * Vec3::Y, [3.6, 1.8, 0.6])
                .with_range(8.0)
        };
        let flashlight = Lamp::spot(HAND, [48.0, 60.0, 78.0], self.aim - HAND, [0.05, 0.12]);
        let lamps = [&LANTERNS.map(lantern)[..], &[flashlight.with_range(12.0)]].concat();
        let sky = Sky::new([0.04, 0.06, 0.16], [0.16, 0.12, 0.19], 0.12 * PATH);
        let mut puppy = self.puppy.prop(&self.pose)?.moved(self.puppy_place());
        let positions = puppy.vertices.iter().map(|vertex| vertex.position).collect();
        puppy.previous = std::mem::replace(&mut self.puppy_before, positions);
        let props = [&self.village[..], &[puppy]].concat();
        let mut effects: Vec<&mut dyn Effect> = vec![&mut self.liquid.surface];
        if self.is_misty {
            effects.extend([&mut self.mist.ground_fog as &mut dyn Effect, &mut self.mist.haze]);
        }
        effects.push(&mut self.foam);
        Ok(Shot {
            eye: vec3(0.5, 1.65, 4.6),
            focus: vec3(0.25, 0.85, 0.0),
            radius: 14.0,
            vertical_fov_degrees: 38.0,
            lighting: Lighting::default()
                .with_sun_direction(self.sun)
                .with_sun_color([0.62, 0.3, 0.13])
                .with_sky(sky)
                .with_lamps(lamps),
            backdrop: sky.horizon.into(),
            props,
            effects,
        })
    }

    fn is_game(&self) -> bool {
        true
    }
}
