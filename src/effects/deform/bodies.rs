//! Rigid parts. Each body takes the rotation and the shift that best match where its vertices
//! would go, and draws what is near it along, so that its wall neither tears nor bulges through it.

use std::collections::{HashMap, HashSet};

use glam::{Mat3, Vec3};

use super::field::{Change, cofactors, norm, outer};
use super::grid::NodeGrid;
use super::roles::Role;
use super::rows::Tie;
use super::shapers::eased;
use crate::Mesh;
use crate::mesh::{Groups, TriangleTree, position_key};
use crate::shaders::effects::deform::skeleton::fit::{POLAR_STEPS, STEADYING};
use crate::spatial::{TreeBox, items_touching, tree_over};

/// In cells: loose pieces whose boxes are this near make one body.
const TOUCHING: f32 = 0.05;
/// As a share of the mesh's longest side. Touching pieces that reach further, such as a whole
/// timber frame, each stay a body of their own.
const LARGEST_CLUSTER: f32 = 0.5;
/// In cells. Between these, a body draws along what is within its own radius, so that a wall
/// that is welded to it does not fold.
const FEATHERS: [f32; 2] = [1.0, 4.0];
/// The share of that for a loose part, whose neighbours the net keeps on it. A wide feather would
/// only make them wavy.
const LOOSE_FEATHER: f32 = 0.2;
/// One thread fits a body, so it looks at no more vertices than this.
const MAX_SAMPLES: usize = 128;
/// It bounds the work where very many pieces overlap.
const MAX_NEIGHBORS: usize = 64;

pub(super) struct RigidBody {
    /// Vertices that stand for it.
    pub samples: Vec<u32>,
    /// In cells, as is the feather.
    tree: TriangleTree,
    feather: f32,
}

pub(super) struct Bodies {
    pub list: Vec<RigidBody>,
    /// Around all that each one draws along.
    reaches: Vec<TreeBox>,
    /// The body at each corner of a rigid triangle.
    owners: HashMap<[u32; 3], u32>,
}

impl Bodies {
    pub fn new(mesh: &Mesh, grid: &NodeGrid, roles: &[Role], attaches: bool) -> Self {
        let marked =
            mesh.triangles().iter().zip(roles).filter(|(_, own)| own.is_rigid && !own.is_follower);
        let triangles: Vec<[u32; 3]> = marked.map(|(&triangle, _)| triangle).collect();
        let in_cells = |own: &[u32; 3]| mesh.corners(own).map(|corner| grid.in_cells(corner));
        let places: Vec<[Vec3; 3]> = triangles.iter().map(in_cells).collect();
        let key = |vertex: u32| position_key(mesh.positions()[vertex as usize]);
        let pieces = Groups::by_corners(&triangles, |_, vertex| key(vertex));
        let soft = mesh
            .triangles()
            .iter()
            .zip(roles)
            .filter(|(_, own)| !(own.is_rigid || own.is_follower));
        let soft = soft.take_while(|_| !triangles.is_empty()).flat_map(|(own, _)| own.map(key));
        let soft_corners: HashSet<[u32; 3]> = soft.collect();
        let (mut list, mut reaches, mut owners) = (Vec::new(), Vec::new(), HashMap::new());
        for (index, own) in (0..).zip(clustered(pieces.sets(), &places, grid.span)) {
            let corners = own.iter().flat_map(|&at| triangles[at as usize]);
            let vertices: Vec<u32> =
                corners.filter(|&vertex| owners.insert(key(vertex), index).is_none()).collect();
            let bounds = around(&own, &places);
            let is_welded = vertices.iter().any(|&vertex| soft_corners.contains(&key(vertex)));
            let scale = if attaches && !is_welded { LOOSE_FEATHER } else { 1.0 };
            let feather = scale * (0.5 * bounds.size().length()).clamp(FEATHERS[0], FEATHERS[1]);
            reaches.push(bounds.grown(Vec3::splat(feather)).holding(index));
            list.push(RigidBody {
                samples: vertices
                    .chunks(vertices.len().div_ceil(MAX_SAMPLES))
                    .map(|run| run[0])
                    .collect(),
                tree: TriangleTree::new(own.iter().map(|&at| (at, places[at as usize])).collect()),
                feather,
            });
        }
        Self { list, reaches: tree_over(&reaches), owners }
    }

    pub fn has_corner_at(&self, position: [f32; 3]) -> bool {
        self.owners.contains_key(&position_key(position))
    }

    /// The bodies that draw a point along, each with its share. `looseness` scales the shares of a
    /// point that is no body's own.
    pub fn shares_at(&self, grid: &NodeGrid, position: Vec3, looseness: f32) -> Vec<Tie> {
        if self.list.is_empty() {
            return Vec::new();
        }
        if let Some(&leader) = self.owners.get(&position_key(position.into())) {
            return vec![Tie { leader, share: 1.0 }];
        }
        let place = grid.in_cells(position);
        // As odds against the rest of the motion, so that the nearest body wins on its surface.
        let odds = |leader: u32| {
            let RigidBody { tree, feather, .. } = &self.list[leader as usize];
            let free = eased(tree.nearest(place, &mut 0).1.length() / feather);
            Tie { leader, share: (1.0 - free) / free.max(1e-9) }
        };
        let near = items_touching(&self.reaches, TreeBox::new(place, place)).take(MAX_NEIGHBORS);
        let mut shares: Vec<Tie> = near.map(odds).collect();
        let scale = looseness / (1.0 + shares.iter().map(|own| own.share).sum::<f32>());
        shares.iter_mut().for_each(|own| own.share *= scale);
        shares.retain(|own| own.share > 0.0);
        shares
    }
}

fn around(triangles: &[u32], places: &[[Vec3; 3]]) -> TreeBox {
    TreeBox::around(triangles.iter().flat_map(|&at| places[at as usize]))
}

/// Joins the pieces that touch, such as a window's pane and its frame.
fn clustered(pieces: Vec<Vec<u32>>, places: &[[Vec3; 3]], span: f32) -> Vec<Vec<u32>> {
    let boxes: Vec<TreeBox> =
        (0..).zip(&pieces).map(|(index, own)| around(own, places).holding(index)).collect();
    let (tree, mut clusters) = (tree_over(&boxes), Groups::new(pieces.len()));
    for (index, own) in boxes.iter().enumerate() {
        let touching = items_touching(&tree, own.grown(Vec3::splat(TOUCHING)));
        touching.take(MAX_NEIGHBORS).for_each(|other| clusters.join(index, other as usize));
    }
    let bodies = |cluster: Vec<u32>| {
        let apart: Vec<Vec<u32>> = cluster.iter().map(|&at| pieces[at as usize].clone()).collect();
        let whole = apart.concat();
        let is_small = around(&whole, places).size().max_element() <= LARGEST_CLUSTER * span;
        if is_small { vec![whole] } else { apart }
    };
    clusters.sets().into_iter().flat_map(bodies).collect()
}

/// The rigid motion that best matches the changes at some positions, as its change at the lattice's
/// origin. `shaders/effects/deform/skeleton/fit.wesl` is the same on the GPU, and explains it.
pub(super) fn fit(grid: &NodeGrid, samples: &[(Vec3, Change)]) -> Change {
    let share = 1.0 / samples.len() as f32;
    let center: Vec3 = samples.iter().map(|&(position, _)| share * grid.in_cells(position)).sum();
    let mean = samples.iter().fold(Change::NONE, |mean, &(_, change)| mean.plus(share, change));
    let (mut covariance, mut spread, mut is_still) = (Mat3::ZERO, 0.0, true);
    for &(position, change) in samples {
        let arm = grid.in_cells(position) - center;
        covariance += outer(arm + (change.shift - mean.shift) / grid.cell_size, arm) * share;
        spread += share * arm.length_squared();
        is_still &= change.shift == Vec3::ZERO;
    }
    let mut rotation = covariance * (1.0 / spread.max(1e-12)) + mean.jacobian() * STEADYING;
    if is_still || rotation.determinant() <= 0.0 {
        return Change { gradient: Mat3::ZERO, ..mean };
    }
    for _ in 0..POLAR_STEPS {
        let cofactors = cofactors(rotation);
        rotation = rotation * (1.0 / norm(rotation)) + cofactors * (1.0 / norm(cofactors));
    }
    let gradient = rotation * (3_f32.sqrt() / norm(rotation)) - Mat3::IDENTITY;
    Change { shift: mean.shift, gradient }.continued(-grid.cell_size * center)
}
