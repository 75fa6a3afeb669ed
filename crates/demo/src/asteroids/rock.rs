//! The asteroids: their shapes, and how the liquid moves them.

use bytemuck::{Pod, Zeroable};
use ferrofx::{Collider, Impulse, Mesh, Obstacle, Result, Solid, SolidSettings};
use glam::{Affine3A, Quat, Vec3, vec3};

use crate::geometry::Prop;
use crate::gpu::Gpu;

/// A rock is this many times as dense as the liquid. Impulses come a frame or two late, which would
/// make a light one shake.
const HEAVINESS: f32 = 14.0;
/// For each second squared, and each second: a rock drifts back to its place, so that the level
/// stays in view.
const TETHER: f32 = 2.5;
const DRAG: f32 = 1.4;
const SPIN_DRAG: f32 = 0.15;
/// From a rock's surface.
const MAGNET_RANGE: f32 = 2.2;

/// One shape, of a radius of about 1, that rocks share.
pub(super) struct Kind {
    solid: Solid,
    prop: Prop,
}

impl Kind {
    /// A potato with craters, which `seed` picks.
    pub fn new(gpu: &Gpu, seed: u8) -> Result<Self> {
        let phase = f32::from(seed) * vec3(1.7, 2.9, 4.3);
        let radius_toward = |direction: Vec3| {
            let waves = |count: f32| (count * direction + phase).map(f32::sin);
            let crater = |index: u8| {
                let middle = (f32::from(index) * vec3(2.4, 4.1, 5.3) + phase).map(f32::sin);
                (1.0 - direction.distance_squared(middle.normalize()) / 0.2).max(0.0)
            };
            0.95 + 0.16 * waves(2.1).dot(direction) + 0.16 * waves(4.0).element_product()
                - 0.13 * (0..7).map(crater).fold(0.0, f32::max)
        };
        let mut prop =
            Prop::faceted(9, Vec3::ONE, |direction| radius_toward(direction) * direction);
        let radii = prop.vertices.iter().map(|vertex| vertex.position.length());
        let mean_radius = radii.sum::<f32>() / prop.vertices.len() as f32;
        for vertex in &mut prop.vertices {
            vertex.position /= mean_radius;
            // Hollows are darker.
            vertex.color *= vertex.position.length().powi(3).min(1.1);
        }
        let positions = prop.vertices.iter().map(|vertex| vertex.position.into()).collect();
        let mesh = Mesh::new(positions, prop.triangles.clone())?;
        let settings = SolidSettings::default().with_resolution(32);
        Ok(Self { solid: Solid::from_mesh(&gpu.context, &mesh, &settings)?, prop })
    }
}

/// One asteroid, as a rigid body.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Rock {
    /// Its centre.
    pub position: Vec3,
    /// About how far its surface is from that.
    pub radius: f32,
    /// 1 while it is a magnet, and 0 otherwise.
    pub magnetism: f32,
    /// Its axis of rotation, times radians a second.
    pub spin: Vec3,
    anchor: Vec3,
    velocity: Vec3,
    rotation: [f32; 4],
}

impl Rock {
    pub(super) fn new(position: Vec3, radius: f32, spin: Vec3) -> Self {
        let rotation = Quat::from_scaled_axis(3.0 * position).into();
        Self { position, radius, spin, anchor: position, rotation, ..Self::zeroed() }
    }

    /// It takes the impulse as a ball would.
    pub(super) fn push(&mut self, impulse: &Impulse, liquid_density: f32) {
        let mass =
            HEAVINESS * liquid_density * 4.0 / 3.0 * std::f32::consts::PI * self.radius.powi(3);
        self.velocity += Vec3::from(impulse.linear) / mass;
        self.spin += Vec3::from(impulse.angular) / (0.4 * mass * self.radius.powi(2));
    }

    pub(super) fn drift(&mut self, dt: f32) {
        self.velocity += TETHER * dt * (self.anchor - self.position);
        self.velocity *= (-DRAG * dt).exp();
        self.spin *= (-SPIN_DRAG * dt).exp();
        self.position += dt * self.velocity;
        self.rotation = (Quat::from_scaled_axis(dt * self.spin) * self.turn()).normalize().into();
    }

    /// Parts two that touch, as balls that do not bounce.
    pub(super) fn bump(&mut self, other: &mut Self) {
        let (away, distance) = (self.position - other.position).normalize_and_length();
        if distance < self.radius + other.radius {
            let closing = (other.velocity - self.velocity).dot(away).max(0.0);
            self.velocity += 0.5 * closing * away;
            other.velocity -= 0.5 * closing * away;
        }
    }

    fn turn(&self) -> Quat {
        Quat::from_array(self.rotation)
    }

    pub(super) fn collider(&self, kind: &Kind) -> Collider {
        let shape = kind.solid.instance(self.position, self.rotation, Vec3::splat(self.radius));
        let moving = Obstacle::new(shape).with_velocity(self.velocity).with_spin(self.spin);
        // One that is off must let go of all its liquid.
        Collider::new(moving)
            .with_magnet(self.magnetism, MAGNET_RANGE)
            .with_stickiness(self.magnetism)
    }

    pub(super) fn prop(&self, kind: &Kind, color: Vec3) -> Prop {
        let scale = Vec3::splat(self.radius);
        let place = Affine3A::from_scale_rotation_translation(scale, self.turn(), self.position);
        let mut prop = kind.prop.clone().moved(place);
        prop.vertices.iter_mut().for_each(|vertex| vertex.color *= color);
        prop
    }
}
