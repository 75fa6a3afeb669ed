//! Any model as a solid that stands on the origin, side on, at a size that suits a scene.

use ferrofx::{Context, Mesh, Pose, Result, Shape, Solid, SolidSettings};
use glam::{Affine3A, Quat, Vec3};

/// A model's solid, and how it is placed.
pub struct Figurine {
    /// Where its feet are.
    pub feet: Vec3,
    /// From its feet to its top.
    pub height: f32,
    solid: Solid,
    is_animated: bool,
    scale: Vec3,
    turn: Quat,
    /// From its feet to the model's origin.
    offset: Vec3,
}

impl Figurine {
    /// Scales it so that its longest side is `size`, and bakes it as finely as a liquid's particles:
    /// anew for each pose if it `is_animated`.
    pub fn new(
        context: &Context,
        (mesh, is_animated): (&Mesh, bool),
        size: f32,
        particle_size: f32,
    ) -> Result<Self> {
        let fineness =
            SolidSettings::default().with_resolution((1.18 * size / particle_size) as u32 + 6);
        let bake = if is_animated { Solid::animated } else { Solid::from_mesh };
        let solid = bake(context, mesh, &fineness)?;
        let posed = mesh.posed(mesh.rest_pose())?;
        let corners = posed.iter().map(|vertex| Vec3::from(vertex.position));
        let [low, high] =
            [Vec3::min, Vec3::max].map(|pick| corners.clone().reduce(pick).unwrap_or_default());
        let scale = Vec3::splat(size / (high - low).max_element());
        let turn = Quat::from_rotation_y(if high.z - low.z > high.x - low.x { 1.3 } else { -0.3 });
        let offset = -(turn * (scale * low.midpoint(high).with_y(low.y)));
        let height = scale.y * (high.y - low.y);
        Ok(Self { feet: Vec3::ZERO, height, solid, is_animated, scale, turn, offset })
    }

    /// Gives it the pose that it has after `dt` more seconds.
    pub fn set_pose(&mut self, pose: &Pose, dt: f32) -> Result<()> {
        match self.is_animated && dt > 0.0 {
            true => self.solid.set_pose(pose, dt),
            false => Ok(()),
        }
    }

    /// For colliders and obstacles.
    pub fn shape(&self) -> Shape {
        self.solid.instance(self.feet + self.offset, self.turn, self.scale)
    }

    /// From the model's own space, for its props.
    pub fn place(&self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(self.scale, self.turn, self.feet + self.offset)
    }
}
