//! Telling boxes and flat meshes from others.
//!
//! Most floors and walls are one of those. They are wide and thin, which a baked solid is worst at.

use bevy::prelude::*;

/// A vertex may be off its plane by this share of the mesh's size.
const TOLERANCE: f32 = 1e-4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Outline {
    /// Exactly its own bounds, which may have no thickness.
    Box {
        middle: Vec3,
        half_size: Vec3,
    },
    /// All in one plane, which it faces out of.
    Flat {
        normal: Vec3,
    },
    Other,
}

impl Outline {
    pub fn of(mesh: &ferrofx::Mesh) -> Self {
        let [low, high] = mesh.bounds().map(Vec3::from);
        let (middle, half_size) = (low.midpoint(high), 0.5 * (high - low));
        let slack = TOLERANCE * (high - low).max_element();
        let corners =
            |triangle: &[u32; 3]| triangle.map(|it| Vec3::from(mesh.positions()[it as usize]));
        // Each one's first corner, and its normal times its area.
        let faces = || {
            mesh.triangles().iter().map(corners).map(|[a, b, c]| (a, 0.5 * (b - a).cross(c - a)))
        };
        let area: f64 = faces().map(|(_, face)| f64::from(face.length())).sum();
        let has_area =
            |other: f32| area > 0.0 && (f64::from(other) / area - 1.0).abs() < f64::from(TOLERANCE);

        // A face of the bounds has all of them behind it.
        let is_on_bounds = |(corner, face): (Vec3, Vec3)| {
            let normal = face.normalize_or_zero();
            normal.dot(corner - middle) >= normal.abs().dot(half_size) - slack
        };
        let half_area = 4.0 * half_size.dot(half_size.yzx());
        let is_rectangle = half_size.min_element() <= slack && has_area(half_area);
        if (is_rectangle || has_area(2.0 * half_area)) && faces().all(is_on_bounds) {
            return Self::Box { middle, half_size };
        }
        let sum = faces().map(|(_, face)| face.as_dvec3()).sum::<bevy::math::DVec3>().as_vec3();
        let normal = sum.normalize_or_zero();
        let offset = faces().next().map_or(0.0, |(corner, _)| corner.dot(normal));
        let is_in_plane = |(corner, _): (Vec3, Vec3)| (corner.dot(normal) - offset).abs() <= slack;
        if has_area(sum.length()) && faces().all(is_in_plane) {
            return Self::Flat { normal };
        }
        Self::Other
    }
}
