//! A mesh as the details' solver sees it: one knot for each position, with lengths in units of a
//! sixteenth of its longest side, whatever the lattice's resolution.

use std::collections::HashMap;

use glam::{Mat4, Vec3, Vec4};

use super::grid::NodeGrid;
use crate::Mesh;
use crate::mesh::{TriangleTree, nearest_shares, position_key};
use crate::spatial::{TreeBox, tree_order};

/// How many triangles one search looks at. It bounds the work where long slivers crowd.
const MAX_LOOKS: usize = 1024;
/// How many places share one search: at first, and where that finds too many triangles.
const BATCH: usize = 32;
const SMALLEST_BATCH: usize = 4;
const UNITS_ALONG: f32 = 16.0;
/// The cosine of the angle between two faces above which their edge is no crease.
const FLAT_COSINE: f32 = 0.95;

pub(super) struct Surface {
    /// In model units.
    pub unit: f32,
    origin: Vec3,
    /// For each knot: the first vertex at its position, and that position.
    pub vertices: Vec<u32>,
    pub places: Vec<Vec3>,
    faces: Vec<Face>,
    knots: HashMap<[u32; 3], u32>,
    tree: Option<TriangleTree>,
}

/// A triangle, ready to be tried against many places.
#[derive(Clone, Copy)]
pub(super) struct Face {
    pub corners: [u32; 3],
    /// Gives how far a place is beyond each edge, and then above the triangle.
    planes: Mat4,
}

pub(super) struct Edge {
    pub ends: [u32; 2],
    /// Whether it is a crease or a rim, which is where a part can sink into another.
    pub is_outline: bool,
}

/// A triangle's nearest point to some place.
#[derive(Clone, Copy)]
pub(super) struct Foot {
    pub corners: [u32; 3],
    pub shares: Vec3,
    /// From that point to the place.
    pub offset: Vec3,
}

impl Surface {
    /// Of the triangles that `includes` picks.
    pub fn new(mesh: &Mesh, grid: &NodeGrid, includes: impl Fn(usize) -> bool) -> Self {
        let (mut vertices, mut knots) = (Vec::new(), HashMap::new());
        let mut knot = |vertex: u32| {
            *knots.entry(position_key(mesh.positions()[vertex as usize])).or_insert_with(|| {
                vertices.push(vertex);
                vertices.len() as u32 - 1
            })
        };
        let picked = mesh.triangles().iter().enumerate().filter(|&(index, _)| includes(index));
        let triangles: Vec<[u32; 3]> = picked.map(|(_, own)| own.map(&mut knot)).collect();
        let (origin, unit) = (grid.origin, grid.cell_size * grid.span / UNITS_ALONG);
        let place = |&vertex: &u32| (Vec3::from(mesh.positions()[vertex as usize]) - origin) / unit;
        let places: Vec<Vec3> = vertices.iter().map(place).collect();
        let corners = triangles.iter().map(|own| own.map(|knot| places[knot as usize]));
        let faces =
            triangles.iter().zip(corners.clone()).map(|(&own, at)| Face::new(own, at)).collect();
        let tree = (!triangles.is_empty()).then(|| TriangleTree::new((0..).zip(corners).collect()));
        Self { unit, origin, vertices, places, faces, knots, tree }
    }

    pub fn knot_at(&self, position: [f32; 3]) -> Option<u32> {
        self.knots.get(&position_key(position)).copied()
    }

    pub fn place_of(&self, position: [f32; 3]) -> Vec3 {
        (Vec3::from(position) - self.origin) / self.unit
    }

    /// About the largest coordinate in model space, which sets how coarsely they are rounded.
    pub fn magnitude(&self) -> f32 {
        UNITS_ALONG + self.origin.abs().max_element() / self.unit
    }

    pub fn place(&self, knot: u32) -> Vec3 {
        self.places[knot as usize]
    }

    /// Each edge once.
    pub fn edges(&self) -> Vec<Edge> {
        let sides = |&Face { corners: [a, b, c], planes }: &Face| {
            [[a, b], [b, c], [c, a]].map(|[a, b]| ([a.min(b), a.max(b)], planes.row(3).truncate()))
        };
        let mut all: Vec<_> = self.faces.iter().flat_map(sides).collect();
        all.retain(|([from, to], _)| from != to);
        all.sort_unstable_by_key(|&(ends, _)| ends);
        let edge = |faces: &[([u32; 2], Vec3)]| Edge {
            ends: faces[0].0,
            is_outline: !matches!(faces, [(_, one), (_, other)] if one.dot(*other) > FLAT_COSINE),
        };
        all.chunk_by(|a, b| a.0 == b.0).map(edge).collect()
    }

    /// The distance from a place to the nearest triangle.
    pub fn distance(&self, place: Vec3) -> f32 {
        self.tree.as_ref().map_or(f32::INFINITY, |tree| tree.nearest(place, &mut 0).1.length())
    }

    /// Shows `meet` the foot on each triangle within a distance of a place.
    pub fn feet(&self, place: Vec3, distance: f32, mut meet: impl FnMut(Foot)) {
        let Some(tree) = &self.tree else { return };
        tree.near([place; 2], distance, MAX_LOOKS, |triangle| {
            let foot = self.foot(self.faces[triangle as usize].corners, place);
            if foot.offset.length() <= distance {
                meet(foot);
            }
        });
    }

    pub fn foot(&self, corners: [u32; 3], place: Vec3) -> Foot {
        let [a, b, c] = corners.map(|knot| self.place(knot));
        let shares = nearest_shares(&[a, b, c], place);
        let offset = shares.x * (place - a) + shares.y * (place - b) + shares.z * (place - c);
        Foot { corners, shares, offset }
    }

    /// Shows `meet` each of many places, in any order and after its index, with faces among which
    /// are those within a distance of it. Places that are close together share one search.
    pub fn faces_near(
        &self,
        places: &[Vec3],
        distance: f32,
        mut meet: impl FnMut(u32, Vec3, &[Face]),
    ) {
        let Some(tree) = &self.tree else { return };
        let (order, mut faces) = (tree_order(places.iter().copied(), SMALLEST_BATCH), Vec::new());
        let mut batches: Vec<&[u32]> = order.chunks(BATCH).rev().collect();
        while let Some(batch) = batches.pop() {
            let around = TreeBox::around(batch.iter().map(|&index| places[index as usize]));
            let (center, radius) = (around.center(), 0.5 * around.size().length() + distance);
            faces.clear();
            let is_whole = tree.near([around.low, around.high], distance, MAX_LOOKS, |triangle| {
                let face = &self.faces[triangle as usize];
                if face.may_reach(center, 0.5 * around.size(), distance) {
                    faces.push(*face);
                }
            });
            if is_whole || batch.len() <= SMALLEST_BATCH || radius < 2.0 * distance {
                batch.iter().for_each(|&index| meet(index, places[index as usize], &faces));
            } else {
                batches.extend(batch.chunks(batch.len().div_ceil(2)));
            }
        }
    }
}

impl Face {
    fn new(corners: [u32; 3], [a, b, c]: [Vec3; 3]) -> Self {
        let normal = (b - a).cross(c - a).normalize_or_zero();
        let side = |from: Vec3, to: Vec3| {
            let outward = (to - from).cross(normal).normalize_or_zero();
            // No place is over a triangle that has no area.
            outward.extend(if outward == Vec3::ZERO { f32::MAX } else { -outward.dot(from) })
        };
        let planes =
            Mat4::from_cols(side(a, b), side(b, c), side(c, a), normal.extend(-normal.dot(a)));
        Self { corners, planes: planes.transpose() }
    }

    /// Whether any place in a box can be over it, within a distance of its plane and of its edges.
    fn may_reach(&self, center: Vec3, half_size: Vec3, distance: f32) -> bool {
        let (middle, spread) =
            (self.planes * center.extend(1.0), self.planes.abs() * half_size.extend(0.0));
        (middle.with_w(middle.w.abs()) - spread).max_element() <= distance
    }

    /// How far a place is from its plane, if that is within `height`, and the place is at most
    /// `aside` beyond any of its edges.
    pub fn height_over(&self, place: Vec3, height: f32, aside: f32) -> Option<f32> {
        let distances = self.planes * place.extend(1.0);
        let is_over = distances.cmple(Vec4::new(aside, aside, aside, height)).all()
            & (distances.w >= -height);
        is_over.then_some(distances.w.abs())
    }
}
