//! The main mesh's knots, where they settle, and how any point follows them.

use std::collections::HashMap;

use glam::Vec3;

use super::bodies::{self, Bodies};
use super::field::{Change, Sample};
use super::grid::NodeGrid;
use super::mask::Masks;
use super::net::Net;
use super::roles::Role;
use super::rows::{Rows, Tie};
use super::seams;
use super::shapers::eased;
use super::surface::Surface;
use crate::Mesh;

/// In cells: if no edge is as long, the mesh is as good as on the field.
const SHORTEST_STIFF_EDGE: f32 = 0.5;
/// With more, the net would not fit a device's buffers.
const MAX_TRIANGLES: usize = 400_000;
const MAX_VERTICES: usize = 1_000_000;
/// In the surface's units: this far off the mesh, a point follows the field alone.
const FADE_DISTANCE: f32 = 2.0;
/// A point follows the triangles up to this many times as far as the nearest, and a little more.
const NEAR_RATIO: f32 = 1.5;
const NEAR_MARGIN: f32 = 0.02;
const MAX_FEET: usize = 12;

pub(super) struct Skeleton {
    pub surface: Surface,
    pub net: Option<Net>,
    /// Each body's knots that stand for it.
    pub samples: Rows<u32>,
    /// The bodies that draw each knot along.
    pub pulls: Rows<Tie>,
    /// Whether each knot is a body's own.
    pub is_rigid: Vec<bool>,
    seams: HashMap<u32, Vec<Tie>>,
}

/// The knots that some points follow. What their shares leave of 1 is the field's.
pub(super) struct Leaves {
    pub ties: Rows<Tie>,
    /// From the weighted mean of a point's knots to the point, in model units.
    pub offsets: Vec<Vec3>,
}

/// Whether a mesh's details can be attached, and have any need of it.
pub(super) fn suits_attaching(mesh: &Mesh, grid: &NodeGrid) -> bool {
    mesh.triangles().len() <= MAX_TRIANGLES
        && mesh.positions().len() <= MAX_VERTICES
        && mesh.longest_edge() > SHORTEST_STIFF_EDGE * grid.cell_size
}

impl Skeleton {
    /// `None` if it would change nothing.
    pub fn new(
        mesh: &Mesh,
        roles: &[Role],
        grid: &NodeGrid,
        masks: &Masks,
        bodies: &Bodies,
        attaches: bool,
    ) -> Option<Self> {
        if !attaches && bodies.list.is_empty() {
            return None;
        }
        let surface = Surface::new(mesh, grid, |triangle| !roles[triangle].is_follower);
        let position = |vertex: u32| mesh.positions()[vertex as usize];
        let (mut samples, mut pulls, mut is_pinned) = (Rows::new(), Rows::new(), Vec::new());
        for body in &bodies.list {
            samples
                .push(body.samples.iter().filter_map(|&vertex| surface.knot_at(position(vertex))));
        }
        for &vertex in &surface.vertices {
            let looseness = masks.looseness(vertex as usize);
            pulls.push(bodies.shares_at(grid, position(vertex).into(), looseness));
            is_pinned.push(looseness == 0.0);
        }
        let mut junctions = if attaches { seams::junctions(&surface) } else { Vec::new() };
        let is_rigid: Vec<bool> =
            surface.vertices.iter().map(|&own| bodies.has_corner_at(position(own))).collect();
        junctions.retain(|own| !is_pinned[own.vertex as usize] && !is_rigid[own.vertex as usize]);
        let net = attaches.then(|| Net::new(&surface, &is_pinned)).flatten();
        let seams = seams::leaders(&surface, &junctions);
        Some(Self { surface, net, samples, pulls, is_rigid, seams })
    }

    /// Whether each knot goes just where the field takes it.
    pub fn is_slack(&self) -> bool {
        self.net.is_none() && self.seams.is_empty() && self.samples.items.is_empty()
    }

    pub fn leaves(&self, positions: &[[f32; 3]], masks: &Masks) -> Leaves {
        let mut leaves = Leaves { ties: Rows::new(), offsets: Vec::new() };
        for (point, &position) in positions.iter().enumerate() {
            let mut offset = Vec3::ZERO;
            match self.surface.knot_at(position) {
                Some(leader) => {
                    let own = [Tie { leader, share: 1.0 }];
                    leaves.ties.push(
                        self.seams.get(&leader).map_or(&own[..], |ends| ends).iter().copied(),
                    );
                }
                None if masks.looseness(point) == 0.0 => leaves.ties.push([]),
                None => leaves.ties.push(self.around(self.surface.place_of(position), &mut offset)),
            }
            leaves.offsets.push(self.surface.unit * offset);
        }
        leaves
    }

    /// In model units: how far a position is from the mesh, as far as that has any hold on it.
    pub fn clearance(&self, position: [f32; 3]) -> f32 {
        self.surface.unit
            * self.surface.distance(self.surface.place_of(position)).min(FADE_DISTANCE)
    }

    /// The corners of the triangles that are nearest to a place, and its offset from them.
    fn around(&self, place: Vec3, offset: &mut Vec3) -> Vec<Tie> {
        let distance = self.surface.distance(place);
        let (hold, mut feet) = (1.0 - eased(distance / FADE_DISTANCE), Vec::new());
        let reach = NEAR_RATIO * distance + NEAR_MARGIN;
        if hold > 0.0 {
            self.surface.feet(place, reach, |foot| {
                // It falls to nothing at the reach, so that points follow smoothly. Where two parts
                // touch, a point that is all but on a vertex must go with that vertex.
                let to_corners =
                    foot.corners.map(|own| self.surface.place(own).distance_squared(place));
                let nearness = 1.0 / (Vec3::from(to_corners).min_element() + 1e-9);
                feet.push((nearness * ((1.0 - foot.offset.length() / reach).powi(2) + 1e-9), foot));
            });
        }
        feet.sort_by(|a, b| b.0.total_cmp(&a.0));
        feet.truncate(MAX_FEET);
        let total: f32 = feet.iter().map(|(weight, _)| weight).sum();
        let mut ties: Vec<Tie> = Vec::new();
        for (weight, foot) in feet {
            *offset += weight / total * foot.offset;
            let shares = (hold * weight / total * foot.shares).to_array();
            for (leader, share) in foot.corners.into_iter().zip(shares).filter(|own| own.1 > 0.0) {
                let own = [Tie { leader, share: 1.0 }];
                let ends = self.seams.get(&leader).map_or(&own[..], |ends| ends);
                ties.extend(ends.iter().map(|end| Tie { share: share * end.share, ..*end }));
            }
        }
        ties
    }

    /// Each knot's change, from the field's at each of the main mesh's vertices.
    pub fn settled(
        &self,
        mesh: &Mesh,
        grid: &NodeGrid,
        field: impl Fn(usize) -> Sample,
    ) -> Vec<Change> {
        let vertices = &self.surface.vertices;
        let free: Vec<Sample> = vertices.iter().map(|&own| field(own as usize)).collect();
        let changes = match &self.net {
            Some(net) => net.settled(&self.surface, &free, |_| false),
            None => free.iter().map(|sample| sample.change).collect(),
        };
        let position = |knot: usize| Vec3::from(mesh.positions()[vertices[knot] as usize]);
        let fit = |body: usize| {
            let sample = |&knot: &u32| (position(knot as usize), changes[knot as usize]);
            bodies::fit(grid, &self.samples.row(body).iter().map(sample).collect::<Vec<_>>())
        };
        let bodies: Vec<Change> = (0..self.samples.row_count()).map(fit).collect();
        let pulled = |(knot, own): (usize, Change)| {
            own.blended(self.pulls.row(knot), &bodies, position(knot) - grid.origin)
        };
        let changes: Vec<Change> = changes.into_iter().enumerate().map(pulled).collect();
        let Some(net) = self.net.as_ref().filter(|_| !bodies.is_empty()) else { return changes };
        // The bodies have left their walls a little, which now come to them.
        let again = |&change: &Change| Sample { change, gap_gradient: change.gradient };
        net.settled(&self.surface, &changes.iter().map(again).collect::<Vec<_>>(), |knot| {
            self.is_rigid[knot]
        })
    }
}
