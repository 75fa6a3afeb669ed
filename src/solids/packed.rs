//! A shape as kernels read it.

use glam::{Quat, UVec3, Vec3};

use crate::shaders::solids::shape::{PLANE, ROUNDED_BOX, VOLUME};
use crate::spatial::TreeBox;
use crate::support::check;

twin! {
    pub(crate) struct PackedShape {
        pub(super) center: [f32; 3],
        pub(super) radius: f32,
        pub(super) half_size: [f32; 3],
        pub(super) kind: u32,
        pub(super) inverse_rotation: [f32; 4],
        pub(super) voxel: Vec3,
        pub(super) first_word: u32,
        pub(super) last_sample: UVec3,
        /// In seconds, unless a simulation has changed that to its own unit.
        pub pose_time: f32,
    }
}

impl PackedShape {
    pub fn center(&self) -> Vec3 {
        self.center.into()
    }

    pub fn is_plane(&self) -> bool {
        self.kind == PLANE
    }

    pub fn is_field(&self) -> bool {
        !matches!(self.kind, ROUNDED_BOX | PLANE)
    }

    /// The smallest box along the model's axes that holds it.
    pub fn bounds(&self) -> TreeBox {
        self.rounded_box().map_or(TreeBox::EVERYWHERE, |(half_sides, radius)| {
            let extent = half_sides.map(Vec3::abs).into_iter().sum::<Vec3>() + radius;
            TreeBox::around([self.center()]).grown(extent)
        })
    }

    /// It lies within this of its centre.
    pub fn reach(&self) -> f32 {
        if !self.is_plane() {
            Vec3::from(self.half_size).length() + self.radius
        } else {
            4.0 * check::HUGE
        }
    }

    /// The shape in a space whose unit is `unit` long.
    pub fn in_units_of(mut self, unit: f32) -> Self {
        self.center = (self.center() / unit).into();
        self.half_size = self.half_size.map(|half| half / unit);
        self.radius /= unit;
        self.voxel /= unit;
        self
    }

    /// How far it reaches along its own axes; `None` for a plane.
    pub fn half_extent(&self) -> Option<Vec3> {
        (!self.is_plane()).then(|| Vec3::from(self.half_size) + self.radius)
    }

    /// Half of each side of the box at its core, in model space, and the radius around that; `None`
    /// for a plane.
    pub fn rounded_box(&self) -> Option<([Vec3; 3], f32)> {
        let rotation = Quat::from_array(self.inverse_rotation).conjugate();
        let half_side = |axis: usize| rotation * (self.half_size[axis] * Vec3::AXES[axis]);
        (!self.is_plane()).then(|| ([0, 1, 2].map(half_side), self.radius))
    }

    /// From a point to the plane or the rounded box, which for a field is the box around it. It is
    /// negative inside. `shaders/solids/shape.wesl` has the same.
    pub fn box_distance(&self, point: Vec3) -> f32 {
        let own = Quat::from_array(self.inverse_rotation) * (point - self.center());
        let beyond = own.abs() - Vec3::from(self.half_size);
        let to_box = beyond.max(Vec3::ZERO).length() + beyond.max_element().min(0.0);
        if self.is_plane() { own.z } else { to_box - self.radius }
    }

    /// Where a point given in its own axes is, if that is inside; for a field, inside its box.
    pub fn place_inside(&self, own: Vec3) -> Option<Vec3> {
        let beyond = (own.abs() - Vec3::from(self.half_size)).max(Vec3::ZERO).length();
        (beyond <= self.radius)
            .then(|| self.center() + Quat::from_array(self.inverse_rotation).conjugate() * own)
    }

    /// Turned about `pivot`, and then shifted.
    pub fn moved(mut self, turn: Quat, pivot: Vec3, shift: Vec3) -> Self {
        let arm = self.center() - pivot;
        self.center = (self.center() + (turn * arm - arm) + shift).into();
        self.inverse_rotation = (Quat::from_array(self.inverse_rotation) * turn.conjugate()).into();
        self
    }

    /// Reaching this much further on all sides.
    pub fn grown(self, margin: f32) -> Self {
        Self { radius: self.radius + margin, ..self }
    }

    /// Grows whichever sides are thinner than twice `half_width`, so that a grid cannot miss it.
    pub fn thickened(mut self, half_width: f32) -> Self {
        if self.kind == VOLUME {
            // Its walls are a voxel thick, but between samples they may seem only half of that, or
            // just fail to close.
            let voxel = self.voxel.abs().min_element();
            self.radius = (half_width - 0.25 * voxel).max(0.05 * voxel).max(self.radius);
        } else if self.radius > 0.0 {
            self.radius = self.radius.max(half_width);
        } else if !self.is_field() {
            self.half_size = self.half_size.map(|half| half.max(half_width));
        }
        self
    }
}
