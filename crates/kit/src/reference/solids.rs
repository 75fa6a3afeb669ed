//! Where a point is among triangles, by trying each of them in f64.

use ferrofx::{Mesh, Pose};
use glam::{DVec2, DVec3, Vec3, Vec3Swizzles};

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

    /// Those of 24 rays from a point that meet no triangle. None goes down along -Y, where a house may
    /// have no floor.
    pub fn escapes(&self, point: Vec3) -> impl Iterator<Item = DVec3> {
        let ray = |index: u8| {
            let (height, angle) = ((f64::from(index) + 0.5) / 24.0, 2.4 * f64::from(index) + 0.1);
            (DVec2::from_angle(angle) * (1.0 - height * height).sqrt()).extend(height).xzy()
        };
        let is_met = move |direction: DVec3, triangle: &[DVec3; 3]| {
            let [a, b, c] = triangle.map(|corner| corner - point.as_dvec3());
            let volume = a.dot(b.cross(c));
            [a.cross(b), b.cross(c), c.cross(a)]
                .iter()
                .all(|side| side.dot(direction) * volume > 0.0)
        };
        let is_free = move |&ray: &DVec3| !self.0.iter().any(|triangle| is_met(ray, triangle));
        (0..24).map(ray).filter(is_free)
    }

    /// How far a point is inside, which it is if no ray [escapes](Self::escapes); 0 outside.
    pub fn depth(&self, point: Vec3) -> f32 {
        if self.escapes(point).next().is_none() { self.distance(point) } else { 0.0 }
    }
}
