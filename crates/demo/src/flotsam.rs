//! Boxes that float in a liquid: the little of a physics engine that the scenes need.

use std::collections::VecDeque;

use ferrofx::{Collider, FloatingBody, Frame, Impulses, Liquid, Obstacle, Readback, Result, Shape};
use glam::{Affine3A, Mat3, Quat, Vec3, vec3};

use crate::geometry::{Prop, Vertex};

/// A rigid box.
#[derive(Clone)]
pub struct Crate {
    /// Of its centre.
    pub position: Vec3,
    /// From its own axes.
    pub rotation: Quat,
    /// Of its centre.
    pub velocity: Vec3,
    /// In radians a second.
    pub spin: Vec3,
    /// Where it was in the last frame.
    last_pose: Affine3A,
    half_size: Vec3,
    mass: f32,
    /// About its own axes.
    inertia: Vec3,
    floating: FloatingBody,
}

impl Crate {
    /// One at rest.
    pub fn new(position: Vec3, half_size: Vec3, density: f32) -> Result<Self> {
        let mass = 8.0 * half_size.element_product() * density;
        let inertia = mass / 3.0 * (half_size.length_squared() - half_size * half_size);
        let floating = FloatingBody::new(mass, inertia.min_element())?;
        let (rotation, velocity, spin) = (Quat::IDENTITY, Vec3::ZERO, Vec3::ZERO);
        let last_pose = Affine3A::from_translation(position);
        Ok(Self {
            position,
            rotation,
            velocity,
            spin,
            last_pose,
            half_size,
            mass,
            inertia,
            floating,
        })
    }

    /// Of planks, with a batten along each edge.
    pub fn prop(&self) -> Prop {
        let (planks, battens) = (vec3(0.5, 0.3, 0.12), vec3(0.3, 0.16, 0.06));
        let batten = 0.14 * self.half_size.min_element();
        let mut prop = Prop::cuboid(Vec3::ZERO, self.half_size - 0.5 * batten, planks);
        for along in Vec3::AXES {
            let half_size = Vec3::splat(batten) + along * (self.half_size - 1.01 * batten);
            for corner in corners().filter(|corner| corner.dot(along) > 0.0) {
                let center = (1.0 - along) * corner * (self.half_size - batten);
                prop = prop.join(Prop::cuboid(center, half_size, battens));
            }
        }
        let before = |vertex: &Vertex| self.last_pose.transform_point3(vertex.position);
        Prop { previous: prop.vertices.iter().map(before).collect(), ..prop }.moved(self.pose())
    }

    fn pose(&self) -> Affine3A {
        Affine3A::from_rotation_translation(self.rotation, self.position)
    }

    fn collider(&self) -> Collider {
        let shape = Shape::rotated_cuboid(self.position, self.half_size, self.rotation);
        Collider::new(Obstacle::new(shape).with_velocity(self.velocity).with_spin(self.spin))
    }

    fn spin_from(&self, angular_impulse: Vec3) -> Vec3 {
        let axes = Mat3::from_quat(self.rotation);
        axes * (axes.transpose() * angular_impulse / self.inertia)
    }

    /// Stops the corners that are within something, and eases them out.
    fn bump(&mut self, dt: f32, way_out: impl Fn(Vec3) -> Vec3) {
        const EASING: f32 = 0.2;
        for arm in
            corners().map(|corner| self.rotation * (corner * self.half_size)).collect::<Vec<_>>()
        {
            let (normal, depth) = way_out(self.position + arm).normalize_and_length();
            if depth > 0.0 {
                let parting = (self.velocity + self.spin.cross(arm)).dot(normal);
                let turn = self.spin_from(arm.cross(normal));
                let give = self.mass.recip() + turn.cross(arm).dot(normal);
                let push = (EASING * depth / dt - parting).max(0.0) / give;
                self.velocity += push / self.mass * normal;
                self.spin += push * turn;
            }
        }
    }
}

fn corners() -> impl Iterator<Item = Vec3> {
    (0..8).map(|bits| Vec3::from([1, 2, 4].map(|bit| if bits & bit == 0 { -1.0 } else { 1.0 })))
}

/// The shortest way out of a box about the origin.
fn way_out_of(half_size: Vec3, point: Vec3) -> Vec3 {
    let depths = half_size - point.abs();
    let axis = Vec3::AXES[depths.min_position()];
    depths.min_element().max(0.0) * axis * point.signum()
}

/// Crates within a liquid's bounds.
#[derive(Default)]
pub struct Flotsam {
    /// They come first in the liquid's list of colliders.
    pub crates: Vec<Crate>,
    /// The centres and half sizes of boxes that the crates bump into.
    pub blocks: Vec<[Vec3; 2]>,
    /// Impulses are kept waiting for at least so many frames, as in a game with frames in flight.
    pub lateness: usize,
    readings: VecDeque<Readback<Impulses>>,
}

impl Flotsam {
    /// Moves the crates, and then steps the liquid among them and the other colliders.
    pub fn step(
        &mut self,
        frame: &mut Frame<'_>,
        liquid: &mut Liquid,
        others: &[Collider],
        dt: f32,
    ) -> Result<()> {
        self.receive()?;
        self.crates.iter_mut().for_each(|it| it.last_pose = it.pose());
        if dt > 0.0 {
            self.move_crates(liquid, dt)?;
        }
        let colliders = self.crates.iter().map(Crate::collider).chain(others.iter().copied());
        liquid.set_colliders(&colliders.collect::<Vec<_>>())?;
        liquid.step(frame, dt)?;
        self.readings.push_back(liquid.read_impulses(frame)?);
        Ok(())
    }

    fn receive(&mut self) -> Result<()> {
        while self.readings.len() > self.lateness {
            let Some(impulses) = self.readings[0].try_take()? else { break };
            self.readings.pop_front();
            for (index, it) in self.crates.iter_mut().enumerate().take(impulses.colliders.len()) {
                it.floating.receive(&impulses, index)?;
            }
        }
        Ok(())
    }

    fn move_crates(&mut self, liquid: &Liquid, dt: f32) -> Result<()> {
        let [low, high] = liquid.settings().whole_bounds().map(Vec3::from);
        let before = self.crates.clone();
        for (index, it) in self.crates.iter_mut().enumerate() {
            let impulse = it.floating.impulse(dt, it.velocity, it.spin)?;
            it.velocity +=
                dt * Vec3::from(liquid.settings().gravity) + Vec3::from(impulse.linear) / it.mass;
            it.spin += it.spin_from(impulse.angular.into());
            for [center, half_size] in &self.blocks {
                it.bump(dt, |point| way_out_of(*half_size, point - center));
            }
            for (_, other) in before.iter().enumerate().filter(|(other, _)| *other != index) {
                // Among themselves they are balls.
                let (normal, distance) = (it.position - other.position).normalize_and_length();
                let overlap = 1.15 * (it.half_size + other.half_size).min_element() - distance;
                let closing = (other.velocity - it.velocity).dot(normal);
                if overlap > 0.0 {
                    it.velocity += (0.5 * closing + 0.1 * overlap / dt).max(0.0) * normal;
                }
            }
            // Twice, since stopping one corner sets another moving.
            for _ in 0..2 {
                it.bump(dt, |point| point.clamp(low, high) - point);
            }
            it.position += dt * it.velocity;
            it.rotation = (Quat::from_scaled_axis(dt * it.spin) * it.rotation).normalize();
        }
        Ok(())
    }
}
