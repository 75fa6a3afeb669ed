//! Choosing each bubble's place on the mesh, once.

use glam::{DVec3, Vec3};

use super::{Bubble, BubbleSettings, Channel, Region};
use crate::mesh::Paint;
use crate::random::Random;
use crate::{Error, Mesh, PosedVertex, Result};

/// The range of radii, in mean spacings, with which bubbles cover their region about twice.
const COVERING_RADII: [f64; 2] = [0.45, 2.2];

twin! {
    pub(super) struct Anchor {
        shares: [f32; 2],
        triangle: u32,
        radius: f32,
    }
}

impl Anchor {
    /// As `shaders/bubbles/place.wgsl` does.
    pub fn place(&self, triangles: &[[u32; 3]], posed: &[PosedVertex], lift: f32) -> Bubble {
        let corners = triangles[self.triangle as usize].map(|vertex| &posed[vertex as usize]);
        let blend =
            |[a, b, c]: [Vec3; 3]| a + (self.shares[0] * (b - a) + self.shares[1] * (c - a));
        let normal = blend(corners.map(|corner| corner.normal.into())).normalize_or_zero();
        let center =
            blend(corners.map(|corner| corner.position.into())) + lift * self.radius * normal;
        Bubble { center: center.into(), radius: self.radius }
    }
}

/// Lays the triangles end to end, each as long as its weighted area in the rest pose, and takes one
/// sample from each of `count` equal stretches. Every triangle gets its share to within two
/// bubbles, and anchors come out in triangle order, which the GPU's caches like.
pub(super) fn scatter(mesh: &Mesh, settings: &BubbleSettings) -> Result<Vec<Anchor>> {
    let weights = vertex_weights(mesh, &settings.region)?;
    let corner_weights = |triangle: usize| {
        DVec3::from(mesh.triangles()[triangle].map(|vertex| weights[vertex as usize]))
    };
    let rest = mesh.posed(mesh.rest_pose())?;
    let mut total = 0.0;
    let ends = mesh.triangles().iter().enumerate().map(|(index, triangle)| {
        let [a, b, c] =
            triangle.map(|vertex| Vec3::from(rest[vertex as usize].position).as_dvec3());
        total += (b - a).cross(c - a).length() / 2.0 * corner_weights(index).element_sum() / 3.0;
        total
    });
    let ends: Vec<f64> = ends.collect();
    if total == 0.0 || !total.is_finite() {
        return Err(Error::EmptyRegion(format!(
            "{:?} covers no area; the mesh has {} triangles and {} sets of vertex colours",
            settings.region,
            ends.len(),
            mesh.paint.len()
        )));
    }
    let stretch = total / f64::from(settings.count);
    let spacing = (stretch / weights.iter().copied().fold(0.0, f64::max)).sqrt();
    let radii = settings
        .radius
        .map_or(COVERING_RADII.map(|share| share * spacing), |range| range.map(f64::from));

    let mut random = Random::new(settings.seed);
    let mut triangle = ends.partition_point(|&end| end == 0.0);
    let anchors = (0..settings.count).map(|index| {
        let along = (f64::from(index) + random.unit()) * stretch;
        while ends[triangle] <= along && ends[triangle] < total {
            triangle += 1;
        }
        Anchor {
            shares: point_in_triangle(corner_weights(triangle), &mut random),
            triangle: triangle as u32,
            radius: radius(radii, &mut random),
        }
    });
    Ok(anchors.collect())
}

/// Exact for a density that is linear between the corners' weights. That is a mixture of three
/// Dirichlet(2, 1, 1) laws: the four gaps between three uniform numbers, with two going to one corner.
fn point_in_triangle(weights: DVec3, random: &mut Random) -> [f32; 2] {
    let mut cuts = [(); 3].map(|()| random.unit());
    cuts.sort_by(f64::total_cmp);
    let mut shares = [cuts[0], cuts[1] - cuts[0], cuts[2] - cuts[1]];
    let pick = random.unit() * weights.element_sum();
    shares[usize::from(pick >= weights.x) + usize::from(pick >= weights.x + weights.y)] +=
        1.0 - cuts[2];
    [shares[1] as f32, shares[2] as f32]
}

/// The odds go as 1 / r^3, so that each doubling of size covers the same area.
fn radius([smallest, largest]: [f64; 2], random: &mut Random) -> f32 {
    let share = random.unit();
    ((1.0 - share) / (smallest * smallest) + share / (largest * largest)).sqrt().recip() as f32
}

fn vertex_weights(mesh: &Mesh, region: &Region) -> Result<Vec<f64>> {
    let is_filler =
        |paint: &Paint| paint.colors.iter().all(|&color| Channel::Brightness.of(color) > 0.999);
    let (paint, channel) = match *region {
        Region::Auto => (mesh.paint.iter().find(|paint| !is_filler(paint)), Channel::Brightness),
        Region::All => (None, Channel::Brightness),
        Region::Paint(set, channel) => {
            let missing = || Error::NotInModel {
                kind: "set of vertex colours",
                name: set.to_string(),
                available: (0..mesh.paint.len()).map(|set| set.to_string()).collect(),
            };
            (Some(mesh.paint.get(set).ok_or_else(missing)?), channel)
        }
    };
    let Some(paint) = paint else { return Ok(vec![1.0; mesh.positions().len()]) };
    let mut weights: Vec<f64> =
        paint.colors.iter().map(|&color| channel.of(color).max(0.0).into()).collect();
    for vertices in &paint.unpainted {
        weights[vertices.clone()].fill(0.0);
    }
    Ok(weights)
}
