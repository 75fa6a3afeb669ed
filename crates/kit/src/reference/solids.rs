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
        let normal = |&vertex: &u32| Vec3::from(posed[vertex as usize].normal).as_dvec3();
        // A pose that mirrors turns the triangles over, and not the normals.
        let triangles = mesh.triangles().iter().map(|triangle| {
            let [a, b, c] = triangle.map(corner);
            let outward: DVec3 = triangle.iter().map(normal).sum();
            if (b - a).cross(c - a).dot(outward) < 0.0 { [a, c, b] } else { [a, b, c] }
        });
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

    /// For each of 24 rays from a point, whether the first triangle that it meets shows its back;
    /// `None` if it escapes. No ray goes down along -Y, where a house may have no floor.
    pub fn sights(&self, point: Vec3) -> impl Iterator<Item = Option<bool>> {
        let ray = |index: u8| {
            let (height, angle) = ((f64::from(index) + 0.5) / 24.0, 2.4 * f64::from(index) + 0.1);
            (DVec2::from_angle(angle) * (1.0 - height * height).sqrt()).extend(height).xzy()
        };
        let hit = move |direction: DVec3, triangle: &[DVec3; 3]| {
            let [a, b, c] = triangle.map(|corner| corner - point.as_dvec3());
            let sides = [a.cross(b), b.cross(c), c.cross(a)].map(|side| side.dot(direction));
            let volume = a.dot(b.cross(c));
            let is_met = sides.iter().all(|side| side * volume > 0.0);
            is_met.then(|| (volume / sides.iter().sum::<f64>(), volume > 0.0))
        };
        (0..24).map(ray).map(move |ray| {
            let hits = self.0.iter().filter_map(|triangle| hit(ray, triangle));
            hits.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, is_back)| is_back)
        })
    }

    /// Whether none of a point's [rays](Self::sights) escapes, and several meet a back. In a nook
    /// on the outside they meet fronts.
    pub fn encloses(&self, point: Vec3) -> bool {
        self.sights(point).map(|sight| sight.map(u32::from)).sum::<Option<u32>>() >= Some(3)
    }

    /// How far a point is inside; 0 outside.
    pub fn depth(&self, point: Vec3) -> f32 {
        if self.encloses(point) { self.distance(point) } else { 0.0 }
    }
}
