//! 260 ml of water, poured from a bottle into a glass. Both are meshes with walls of 3 mm.

use std::f32::consts::PI;

use ferrofx::{
    Collider, Context, Frame, Lighting, Liquid, LiquidSettings, Material, Mesh, MetaballSettings,
    Metaballs, Obstacle, Particle, Result, ShaderHook, Solid, SolidSettings,
};
use glam::{Mat4, Quat, Vec2, Vec3, vec2, vec3};

use super::{Detail, FRAME_TIME, Scene};
use crate::geometry::{Prop, lathe, spiral};
use crate::gpu::Gpu;
use crate::shot::{Effect, Shot};
use crate::studio::studio;

/// In cubic metres.
pub const VOLUME: f32 = 260e-6;
/// The corners of a box that holds all of the pouring.
pub const BOUNDS: [Vec3; 2] = [vec3(-0.08, 0.0, -0.06), vec3(0.22, 0.32, 0.06)];
/// Of the inside of the glass, which stands on the origin.
pub const GLASS_RADIUS: f32 = 0.033;
/// Of its rim.
pub const GLASS_HEIGHT: f32 = 0.135;
/// The thickness of every wall, and so the height of the glass's floor.
pub const WALL: f32 = 0.003;
/// By then the bottle is empty.
pub const POURING_SECONDS: f32 = 7.0;
const BOTTLE_RADIUS: f32 = 0.032;
const BOTTLE_HEIGHT: f32 = 0.18;
const HALF_WALL: f32 = 0.5 * WALL;
const TABLE: [Vec3; 2] = [vec3(0.5, 0.43, 0.34), vec3(0.3, 0.26, 0.2)];

/// The middle of each one's wall, as radii and heights.
const GLASS: [Vec2; 3] = [
    vec2(0.0, HALF_WALL),
    vec2(GLASS_RADIUS + HALF_WALL, HALF_WALL),
    vec2(GLASS_RADIUS + HALF_WALL, GLASS_HEIGHT),
];
const BOTTLE: [Vec2; 7] = [
    vec2(0.0, HALF_WALL),
    vec2(BOTTLE_RADIUS + HALF_WALL, HALF_WALL),
    vec2(BOTTLE_RADIUS + HALF_WALL, 0.095),
    vec2(0.031, 0.11),
    vec2(0.017, 0.145),
    vec2(0.0145, 0.16),
    vec2(0.0145, BOTTLE_HEIGHT),
];

/// A wall that is turned about Y, with both its sides.
fn turned(middle: &[Vec2]) -> Result<Mesh> {
    const SEGMENTS: u32 = 48;
    let outward = |index: usize| {
        let ends = [middle[index.saturating_sub(1)], middle[(index + 1).min(middle.len() - 1)]];
        let [before, after] =
            [middle[index] - ends[0], ends[1] - middle[index]].map(Vec2::normalize_or_zero);
        // At a corner it must go further, to keep the wall's thickness.
        -(before + after).perp() * HALF_WALL / (1.0 + before.dot(after))
    };
    let outside = (0..middle.len()).map(|index| middle[index] + outward(index));
    let inside = (0..middle.len()).rev().map(|index| middle[index] - outward(index));
    lathe(&outside.chain(inside).collect::<Vec<_>>(), SEGMENTS)
}

/// Where the bottle's base is, and how far it is tipped.
fn bottle_at(seconds: f32) -> (Vec3, f32) {
    let eased = |from: f32, to: f32| {
        let share = ((seconds - from) / (to - from)).clamp(0.0, 1.0);
        share * share * (3.0 - 2.0 * share)
    };
    let tilt = (76.0 * eased(0.1, 1.6) + 46.0 * eased(0.7, 6.4)).to_radians();
    let mouth = vec3(0.12, 0.2, 0.0).lerp(vec3(0.02, 0.162, 0.0), eased(0.1, 1.5));
    (mouth - Quat::from_rotation_z(tilt) * (BOTTLE_HEIGHT * Vec3::Y), tilt)
}

/// The bottle and the glass, as the liquid meets them.
pub struct Vessels {
    bottle: Solid,
    glass: Solid,
    /// How many times faster than usual the bottle tips.
    haste: f32,
}

impl Vessels {
    /// Bakes both.
    pub fn new(context: &Context) -> Result<Self> {
        Self::with_voxel_size(context, HALF_WALL)
    }

    fn with_voxel_size(context: &Context, size: f32) -> Result<Self> {
        let settings = SolidSettings::default().with_voxel_size(size);
        let solid = |middle: &[Vec2]| Solid::from_mesh(context, &turned(middle)?, &settings);
        Ok(Self { bottle: solid(&BOTTLE)?, glass: solid(&GLASS)?, haste: 1.0 })
    }

    /// Puts the [`VOLUME`] into the bottle as it is at the start, to the nearest particle.
    pub fn fill(&self, frame: &mut Frame<'_>, liquid: &mut Liquid) -> Result<()> {
        let size = liquid.settings().particle_size;
        let count = (VOLUME / liquid.settings().particle_volume()).round() as u32;
        let in_layer = (PI * (BOTTLE_RADIUS / size).powi(2)).round() as u32;
        let particle = |index: u32| {
            let layer = (index / in_layer) as f32;
            // Each layer is turned, lest the particles stand in columns.
            let across =
                BOTTLE_RADIUS * Vec2::from_angle(layer).rotate(spiral(index % in_layer, in_layer));
            let height = WALL + size * (layer + 0.5);
            Particle::new(bottle_at(0.0).0 + vec3(across.x, height, across.y))
        };
        liquid.add_particles(frame, &(0..count).map(particle).collect::<Vec<_>>())
    }

    /// Both, at the end of a frame of `dt` seconds.
    pub fn colliders(&self, seconds: f32, dt: f32) -> [Collider; 2] {
        let [(base, tilt), (last_base, last_tilt)] =
            [seconds, seconds - dt].map(|time| bottle_at(self.haste * time));
        let rate = if dt > 0.0 { dt.recip() } else { 0.0 };
        let bottle =
            Obstacle::new(self.bottle.instance(base, Quat::from_rotation_z(tilt), Vec3::ONE))
                .with_velocity(rate * (base - last_base))
                .with_spin(rate * (tilt - last_tilt) * Vec3::Z);
        [Collider::new(bottle), Collider::new(self.glass.shape())]
    }
}

/// The bottle and the glass, as the eye sees them. Prepare them after the liquid in them.
struct Glassware([Metaballs; 2]);

impl Glassware {
    fn new(context: &Context) -> Result<Self> {
        let hook = ShaderHook::new(include_str!("glassware.wgsl"));
        let vessel = |middle: &[Vec2], color: [f32; 3]| {
            let material = Material::glass().with_color(color).with_tint_distance(0.01);
            let mut glass =
                Metaballs::new(context, &MetaballSettings::default().with_material(material))?;
            let most = middle.iter().copied().fold(Vec2::ZERO, Vec2::max) + WALL;
            glass.set_shape(&hook, [-most.x, -WALL, -most.x], [most.x, most.y, most.x])?;
            let points = middle.iter().map(|point| [point.x, point.y, 0.0, 0.0]);
            let first = [middle.len() as f32, HALF_WALL, 0.0, 0.0];
            glass.set_parameters(&std::iter::once(first).chain(points).collect::<Vec<_>>())?;
            Ok(glass)
        };
        let mut glassware =
            Self([vessel(&BOTTLE, [0.6, 0.88, 0.66])?, vessel(&GLASS, [0.94, 0.97, 0.96])?]);
        glassware.place(0.0).map(|()| glassware)
    }

    /// Moves the bottle to where it is at some time.
    fn place(&mut self, seconds: f32) -> Result<()> {
        let (base, tilt) = bottle_at(seconds);
        let transform = Mat4::from_rotation_translation(Quat::from_rotation_z(tilt), base);
        self.0[0].set_transform(transform.to_cols_array_2d())
    }

    fn effects(&mut self) -> impl Iterator<Item = &mut dyn Effect> {
        self.0.iter_mut().map(|vessel| vessel as &mut dyn Effect)
    }
}

/// The liquid and both vessels, on a table.
pub struct Pour {
    /// What is poured.
    pub liquid: Liquid,
    /// What draws it.
    pub surface: Metaballs,
    vessels: Vessels,
    glassware: Glassware,
    lighting: Lighting,
    /// Since the bottle was filled.
    seconds: Option<f32>,
}

/// Water with enough of a tint to show in a glass.
pub fn material() -> Material {
    Material::water().with_tint_distance(0.04)
}

impl Pour {
    /// For a liquid within the [`BOUNDS`].
    pub fn new(gpu: &Gpu, settings: &LiquidSettings, look: &MetaballSettings) -> Result<Self> {
        let voxel_size = HALF_WALL.max(0.5 * settings.particle_size);
        Ok(Self {
            liquid: Liquid::new(&gpu.context, settings)?,
            surface: Metaballs::new(&gpu.context, look)?,
            vessels: Vessels::with_voxel_size(&gpu.context, voxel_size)?,
            glassware: Glassware::new(&gpu.context)?,
            lighting: studio(gpu, TABLE),
            seconds: None,
        })
    }

    /// Tips the bottle further.
    pub fn advance(&mut self, frame: &mut Frame<'_>, dt: f32) -> Result<()> {
        if self.seconds.is_none() {
            self.vessels.fill(frame, &mut self.liquid)?;
        }
        let seconds = *self.seconds.insert(self.seconds.unwrap_or(0.0) + dt);
        self.liquid.set_colliders(&self.vessels.colliders(seconds, dt))?;
        self.liquid.step(frame, dt)?;
        self.glassware.place(self.vessels.haste * seconds)?;
        self.surface.set_ball_buffer(frame, &self.liquid.balls())
    }
}

/// The scene as the gallery shows it.
pub fn create(gpu: &Gpu, detail: Detail) -> Result<Box<dyn Scene>> {
    let [low, high] = BOUNDS;
    let settings = detail
        .pick(
            LiquidSettings::water(0.0025, low, high),
            LiquidSettings::phone(0.0055, low, high).with_time_step(FRAME_TIME),
        )
        .with_foam(0.0);
    let mut pour =
        Pour::new(gpu, &settings, &MetaballSettings::default().with_material(material()))?;
    pour.vessels.haste = detail.pick(1.0, 2.0);
    Ok(Box::new(pour))
}

impl Scene for Pour {
    fn step(&mut self, frame: &mut Frame<'_>, _: f32) -> Result<()> {
        self.advance(frame, FRAME_TIME)
    }

    fn shot(&mut self) -> Result<Shot<'_>> {
        let mut effects: Vec<&mut dyn Effect> = vec![&mut self.surface];
        effects.extend(self.glassware.effects());
        Ok(Shot {
            eye: vec3(-0.02, 0.29, 0.54),
            focus: vec3(0.075, 0.118, 0.0),
            radius: 0.4,
            vertical_fov_degrees: 29.0,
            lighting: self.lighting.clone(),
            backdrop: 0.4 * TABLE[1],
            props: vec![Prop::floor(Vec3::ZERO, 0.2, TABLE[0]).checkered(0.04, 200)],
            effects,
        })
    }
}
