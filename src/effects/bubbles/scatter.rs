//! Choosing each bubble's place on the mesh, once. Saved wipe states count on the same settings
//! giving the same places in every release.

use std::collections::HashMap;

use glam::{DMat3, DVec3, I64Vec3, Vec3};

use super::skin::{Anchor, corner_places};
use super::weight::Weight;
use super::{Bubble, BubbleAmount, BubbleSettings};
use crate::support::pattern;
use crate::support::random::Random;
use crate::{Context, Error, Mesh, PosedVertex, Result};

/// The range of radii, in mean spacings, with which bubbles cover their region about twice.
pub(super) const COVERING_RADII: [f64; 2] = [0.45, 2.2];
/// About the most pieces into which triangles are cut to follow a texture.
const MAX_PIECES: f64 = 2e6;
/// How many times as many places as bubbles are tried, to keep a spacing.
const SPACING_ROUNDS: u32 = 8;

pub(super) struct Scatter {
    pub anchors: Vec<Anchor>,
    /// The mesh's vertices in its rest pose, with the parts that a file hides shown.
    pub rest: Vec<PosedVertex>,
    /// The smallest and the largest.
    pub radii: [f64; 2],
    /// The mean distance between bubbles, where they are densest.
    pub spacing: f64,
}

/// A triangle, or a part of one, over which the weight is linear.
struct Piece {
    triangle: u32,
    /// Its corners, as shares of the triangle's.
    corners: DMat3,
    weights: DVec3,
    weighted_area: f64,
}

struct Surface<'a> {
    mesh: &'a Mesh,
    rest: Vec<PosedVertex>,
    weight: Weight<'a>,
    cuts_per_texel: f64,
}

impl<'a> Surface<'a> {
    fn new(mesh: &'a Mesh, settings: &'a BubbleSettings) -> Result<Self> {
        let rest = mesh.posed(&mesh.unhidden_rest_pose())?;
        let weight = Weight::new(mesh, &rest, &settings.region)?;
        let texels: f64 =
            (0..mesh.triangles().len()).map(|triangle| weight.detail(triangle).powi(2)).sum();
        // Several cuts to a texel keep bubbles from straying far over a hard edge.
        let cuts_per_texel = (MAX_PIECES / texels.max(1.0)).sqrt().min(64.0);
        Ok(Self { mesh, rest, weight, cuts_per_texel })
    }

    /// The pieces that have any weight, in the triangles' order.
    fn pieces(&self) -> impl Iterator<Item = Piece> {
        let pieces_of = move |(triangle, vertices): (usize, &[u32; 3])| {
            let [a, b, c] = corner_places(*vertices, &self.rest).map(|corner| corner.as_dvec3());
            let for_textures = (self.cuts_per_texel * self.weight.detail(triangle)).ceil();
            let cuts = for_textures.max(self.weight.least_cuts(triangle));
            let (area, count) = ((b - a).cross(c - a).length() / (2.0 * cuts * cuts), cuts as u32);
            // The upper half of a square grid, turned around, fills the gaps in its lower half.
            (0..count * count).map(move |index| {
                let (x, y) = (f64::from(index % count), f64::from(index / count));
                let (x, y, step) =
                    if x + y < cuts { (x, y, 1.0) } else { (cuts - x, cuts - y, -1.0) };
                let corners = [(x, y), (x + step, y), (x, y + step)]
                    .map(|(x, y)| DVec3::new(cuts - x - y, x, y) / cuts);
                let weights = DVec3::from(corners.map(|shares| self.weight.at(triangle, shares)));
                Piece {
                    triangle: triangle as u32,
                    corners: DMat3::from_cols(corners[0], corners[1], corners[2]),
                    weights,
                    weighted_area: area * weights.element_sum() / 3.0,
                }
            })
        };
        self.mesh
            .triangles()
            .iter()
            .enumerate()
            .flat_map(pieces_of)
            .filter(|piece| piece.weighted_area > 0.0)
    }

    /// Lays the pieces end to end, each as long as its weighted area, and takes one sample from
    /// each of `count` equal stretches. Every triangle gets its share to within two bubbles, and
    /// anchors come out in triangle order, which the GPU's caches like.
    fn sample(&self, count: usize, total: f64, random: &mut Random) -> Vec<Anchor> {
        let mut anchors = Vec::with_capacity(count);
        let (mut end, mut offset) = (0.0, random.unit());
        for piece in self.pieces() {
            end += piece.weighted_area;
            while anchors.len() < count
                && (anchors.len() as f64 + offset) / count as f64 <= end / total
            {
                let shares = (piece.corners * point_in_triangle(piece.weights, random)).as_vec3();
                anchors.push(Anchor {
                    shares: [shares.y, shares.z],
                    triangle: piece.triangle,
                    radius: 0.0,
                });
                offset = random.unit();
            }
        }
        anchors
    }

    /// Takes samples in a random order, unless they are too close to one that was taken.
    fn sample_apart(
        &self,
        count: usize,
        total: f64,
        spacing: f32,
        random: &mut Random,
    ) -> Vec<Anchor> {
        let mut cells: HashMap<I64Vec3, Vec<Vec3>> = HashMap::new();
        let mut has_room = |anchor: &Anchor| {
            let place = anchor.place(self.mesh.triangles()[anchor.triangle()], &self.rest);
            let in_cells = place.as_dvec3() / f64::from(2.0 * spacing.max(1e-9));
            let first = (in_cells - 0.5).floor().as_i64vec3();
            let around = (0..8).filter_map(|at| {
                cells.get(&first.wrapping_add(I64Vec3::new(at & 1, at >> 1 & 1, at >> 2)))
            });
            let has_room = around.flatten().all(|other| other.distance(place) >= spacing);
            if has_room {
                cells.entry(in_cells.floor().as_i64vec3()).or_default().push(place);
            }
            has_room
        };
        let rounds = (0..SPACING_ROUNDS).flat_map(|_| {
            let mut candidates = self.sample(count, total, random);
            random.shuffle(&mut candidates);
            candidates
        });
        let mut anchors: Vec<Anchor> = rounds.filter(&mut has_room).take(count).collect();
        anchors.sort_by_key(|anchor| anchor.triangle);
        anchors
    }
}

pub(super) fn scatter(
    context: &Context,
    mesh: &Mesh,
    settings: &BubbleSettings,
) -> Result<Scatter> {
    let surface = Surface::new(mesh, settings)?;
    let (total, densest) = surface.pieces().fold((0.0, 0.0), |(total, densest), piece| {
        (total + piece.weighted_area, piece.weights.max_element().max(densest))
    });
    if total == 0.0 || !total.is_finite() {
        return Err(Error::EmptyRegion(format!(
            "the region covers no area; the mesh has {} triangles, {} sets of vertex colours, the bones {:?} and the materials {:?}",
            mesh.triangles().len(),
            mesh.paint.len(),
            pattern::listed(mesh.joint_names()),
            pattern::listed(mesh.material_names()),
        )));
    }
    let count = match settings.amount {
        BubbleAmount::Count(count) => count as usize,
        BubbleAmount::Density(density) => (f64::from(density) * total).round() as usize,
    };
    context.require_items("bubbles", count, size_of::<Bubble>())?;
    let mut random = Random::new(settings.seed);
    let mut anchors = if settings.spacing > 0.0 {
        surface.sample_apart(count, total, settings.spacing, &mut random)
    } else {
        surface.sample(count, total, &mut random)
    };
    let spacing = (total / (anchors.len() as f64 * densest)).sqrt();
    let radii = settings
        .radius
        .map_or(COVERING_RADII.map(|share| share * spacing), |range| range.map(f64::from));
    anchors.iter_mut().for_each(|anchor| anchor.radius = radius(radii, &mut random));
    Ok(Scatter { anchors, rest: surface.rest, radii, spacing })
}

/// Exact for a density that is linear between the corners' weights. That is a mixture of three
/// Dirichlet(2, 1, 1) laws: the four gaps between three uniform numbers, with two going to one
/// corner.
fn point_in_triangle(weights: DVec3, random: &mut Random) -> DVec3 {
    let mut cuts = [(); 3].map(|()| random.unit());
    cuts.sort_by(f64::total_cmp);
    let mut shares = [cuts[0], cuts[1] - cuts[0], cuts[2] - cuts[1]];
    let pick = random.unit() * weights.element_sum();
    shares[usize::from(pick >= weights.x) + usize::from(pick >= weights.x + weights.y)] +=
        1.0 - cuts[2];
    shares.into()
}

/// The odds go as 1 / r^3, so that each doubling of size covers the same area.
fn radius([smallest, largest]: [f64; 2], random: &mut Random) -> f32 {
    let share = random.unit();
    ((1.0 - share) / (smallest * smallest) + share / (largest * largest)).sqrt().recip() as f32
}
