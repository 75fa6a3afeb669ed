//! How much of a building's outside a bend has sunk under its own faces, by casting rays.

use ferrofx::Mesh;
use glam::{DVec3, Vec3};

use super::Random;

const SAMPLES: u32 = 6000;
/// As shares of the building's longest side: how far off its face a ray starts, and how near the
/// back of another face must be to bury it.
const LIFT: f64 = 1e-4;
const COVER: f64 = 0.1;
/// So many triangles in a row share a box.
const RUN: usize = 12;

struct Faces {
    corners: Vec<[DVec3; 3]>,
    boxes: Vec<[DVec3; 2]>,
}

impl Faces {
    fn of(mesh: &Mesh) -> Self {
        let place = |vertex: u32| Vec3::from(mesh.positions()[vertex as usize]).as_dvec3();
        let corners: Vec<_> = mesh.triangles().iter().map(|own| own.map(place)).collect();
        let around = |run: &[[DVec3; 3]]| {
            let grow = |[low, high]: [DVec3; 2], &point| [low.min(point), high.max(point)];
            run.as_flattened().iter().fold([DVec3::MAX, DVec3::MIN], grow)
        };
        Self { boxes: corners.chunks(RUN).map(around).collect(), corners }
    }

    /// What one sees from a point of a face, along its normal and within `reach`: whether the
    /// nearest face shows its back.
    fn sight(&self, face: usize, shares: DVec3, lift: f64, reach: f64) -> Option<bool> {
        let [a, b, c] = self.corners[face];
        let along = (b - a).cross(c - a).normalize();
        let (from, per_length) =
            (shares.x * a + shares.y * b + shares.z * c + lift * along, along.recip());
        let is_crossed = |[low, high]: [DVec3; 2]| {
            let [one, other] = [low, high].map(|side| (side - from) * per_length);
            one.min(other).max_element().max(0.0) <= one.max(other).min_element().min(reach)
        };
        let hit = |corners: &[DVec3; 3]| {
            let [a, b, c] = corners.map(|corner| corner - from);
            let turns = DVec3::from([a.cross(b), b.cross(c), c.cross(a)].map(|own| own.dot(along)));
            let away = a.dot(b.cross(c)) / turns.element_sum();
            let is_within = turns.min_element() >= 0.0 || turns.max_element() <= 0.0;
            (is_within && away > 0.0 && away < reach).then_some((away, turns.element_sum() > 0.0))
        };
        let runs = self.corners.chunks(RUN).zip(&self.boxes).filter(|(_, own)| is_crossed(**own));
        let hits = runs.flat_map(|(run, _)| run).filter_map(hit);
        hits.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, is_back)| is_back)
    }
}

/// The share of the area that faces the open air at rest, and the back of a near face once bent.
/// The two meshes have the same triangles.
pub fn buried_share(rest: &Mesh, bent: &Mesh) -> f32 {
    let [low, high] = rest.bounds().map(Vec3::from);
    let size = f64::from((high - low).max_element());
    let (rest, bent, mut random) = (Faces::of(rest), Faces::of(bent), Random(5));
    let add_area = |sum: &mut f64, [a, b, c]: &[DVec3; 3]| {
        *sum += (b - a).cross(c - a).length();
        Some(*sum)
    };
    let areas: Vec<f64> = rest.corners.iter().scan(0.0, add_area).collect();
    let (mut open, mut buried) = (0_u16, 0_u16);
    for sample in 0..SAMPLES {
        let before = (f64::from(sample) + 0.5) / f64::from(SAMPLES) * areas[areas.len() - 1];
        let face = areas.partition_point(|&sum| sum < before);
        let [one, other] = [(); 2].map(|()| f64::from(random.between(0.0, 1.0)));
        let shares = DVec3::new(one.min(other), (one - other).abs(), 1.0 - one.max(other));
        if rest.sight(face, shares, LIFT * size, f64::MAX).is_none() {
            open += 1;
            buried += u16::from(bent.sight(face, shares, LIFT * size, COVER * size) == Some(true));
        }
    }
    f32::from(buried) / f32::from(open)
}
