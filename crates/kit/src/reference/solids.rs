//! Where a point is among triangles, by trying each of them in f64.

use std::f64::consts::TAU;

use ferrofx::{Mesh, Pose};
use glam::{DVec3, Vec3};

/// A posed mesh's triangles.
pub struct Soup(pub Vec<[DVec3; 3]>);

impl Soup {
    /// Those with an area. It panics on a pose that does not suit the mesh.
    pub fn of(mesh: &Mesh, pose: &Pose) -> Self {
        let posed = mesh.posed(pose).expect("the mesh's own pose");
        let corner = |vertex: u32| Vec3::from(posed[vertex as usize].position).as_dvec3();
        let triangles = mesh.triangles().iter().map(|triangle| triangle.map(corner));
        Self(triangles.filter(|&[a, b, c]| (b - a).cross(c - a) != DVec3::ZERO).collect())
    }

    /// The distance to the nearest triangle.
    pub fn distance(&self, point: Vec3) -> f32 {
        let point = point.as_dvec3();
        let to_triangle = |&[a, b, c]: &[DVec3; 3]| {
            let (normal, edges) = ((b - a).cross(c - a).normalize(), [(a, b), (b, c), (c, a)]);
            if edges.iter().all(|&(from, to)| (to - from).cross(point - from).dot(normal) > 0.0) {
                return normal.dot(point - a).abs();
            }
            let to_edge = |(from, to): (DVec3, DVec3)| {
                let along = (point - from).dot(to - from) / from.distance_squared(to);
                point.distance(from.lerp(to, along.clamp(0.0, 1.0)))
            };
            edges.map(to_edge).into_iter().fold(f64::MAX, f64::min)
        };
        self.0.iter().map(to_triangle).fold(f64::MAX, f64::min) as f32
    }

    /// How far a point is inside a closed mesh, by the sum of its solid angles; 0 outside.
    pub fn depth(&self, point: Vec3) -> f32 {
        let half_angle = |triangle: &[DVec3; 3]| {
            let [a, b, c] = triangle.map(|corner| (corner - point.as_dvec3()).normalize_or_zero());
            a.dot(b.cross(c)).atan2(1.0 + a.dot(b) + b.dot(c) + c.dot(a))
        };
        let winding = self.0.iter().map(half_angle).sum::<f64>() / TAU;
        if winding.abs() > 0.5 { self.distance(point) } else { 0.0 }
    }

    /// Whether the first triangle that a ray meets shows its back; `None` if it meets none.
    pub fn sees_a_back(&self, origin: Vec3, direction: Vec3) -> Option<bool> {
        let (origin, direction) = (origin.as_dvec3(), direction.as_dvec3());
        let hit = |triangle: &[DVec3; 3]| {
            let [a, b, c] = triangle.map(|corner| corner - origin);
            let sides = [a.cross(b), b.cross(c), c.cross(a)].map(|side| side.dot(direction));
            let normal = (b - a).cross(c - a);
            let along = normal.dot(a) / normal.dot(direction);
            let is_through = sides.iter().all(|side| side * sides[0] > 0.0);
            (is_through && along > 0.0).then_some((along, sides[0] > 0.0))
        };
        self.0.iter().filter_map(hit).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, is_back)| is_back)
    }
}
