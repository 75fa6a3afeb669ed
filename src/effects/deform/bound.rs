//! A mesh that is bound to a guide, and bending it on the CPU.

use std::borrow::Cow;
use std::sync::Arc;

use glam::{Vec3, Vec4};

use super::field::{self, Change, Sample, Unshaped};
use super::grid::NodeGrid;
use super::guard::{FoldLimits, is_folded};
use super::guide::Guide;
use super::lattice::{self, Motion};
use super::mask::Masks;
use super::packed::PackedEdit;
use super::skeleton::{Leaves, Skeleton};
use super::{DeformedVertex, LatticeNode};
use crate::Mesh;

pub(super) struct Bound {
    pub guide: Arc<Guide>,
    /// The guide's own, or a follower.
    pub mesh: Arc<Mesh>,
    /// Of a follower's [points](Self::points).
    follower_masks: Option<Masks>,
    /// Of the mesh's vertices, unless they follow the field alone.
    leaves: Option<Leaves>,
}

/// The smooth field of one edit.
pub(super) struct Solved {
    pub nodes: Vec<Vec4>,
    pub limits: FoldLimits,
    /// At each point: the lattice's change, and that with the shapers' if there are any.
    by_lattice: Vec<Change>,
    shaped: Option<Vec<Change>>,
}

impl Solved {
    fn changes(&self) -> &[Change] {
        self.shaped.as_ref().unwrap_or(&self.by_lattice)
    }
}

impl Bound {
    pub fn new(guide: Arc<Guide>, mesh: Arc<Mesh>) -> Self {
        let is_follower = !Arc::ptr_eq(&mesh, &guide.mesh);
        let own_masks = || guide.holds.masks(&guide.grid, mesh.positions()).then(&guide.masks);
        let follower_masks = is_follower.then(own_masks);
        let masks = follower_masks.as_ref().unwrap_or(&guide.masks);
        // Even where the main mesh's knots are on the field, its faces between them are not.
        let has_followers = is_follower || guide.roles.iter().any(|role| role.is_follower);
        let skeleton = guide.skeleton.as_ref().filter(|own| has_followers || !own.is_slack());
        let leaves = skeleton.map(|own| own.leaves(mesh.positions(), masks));
        Self { guide, mesh, follower_masks, leaves }
    }

    pub fn is_follower(&self) -> bool {
        self.follower_masks.is_some()
    }

    /// Of the [points](Self::points).
    pub fn masks(&self) -> &Masks {
        self.follower_masks.as_ref().unwrap_or(&self.guide.masks)
    }

    /// What the vertices follow besides the field, if anything.
    pub fn ties(&self) -> Option<(&Skeleton, &Leaves)> {
        self.guide.skeleton.as_ref().zip(self.leaves.as_ref())
    }

    pub fn grid(&self) -> &NodeGrid {
        if self.is_follower() { self.guide.filled_grid() } else { &self.guide.grid }
    }

    /// Where the field is needed: at the mesh's vertices and, after a follower's, at the guide's.
    pub fn points(&self) -> Cow<'_, [[f32; 3]]> {
        if !self.is_follower() {
            return self.mesh.positions().into();
        }
        [self.mesh.positions(), self.guide.mesh.positions()].concat().into()
    }

    /// Where the guide's vertices start among the points. Only they can set off the guards, so that
    /// all of an asset is scaled down alike.
    pub fn guide_start(&self) -> usize {
        if self.is_follower() { self.mesh.positions().len() } else { 0 }
    }

    pub fn rest_vertices(&self) -> impl Iterator<Item = DeformedVertex> {
        let tangent =
            |vertex: usize| self.mesh.tangents().map_or([0.0; 4], |tangents| tangents[vertex]);
        let vertices = self.mesh.positions().iter().zip(self.mesh.normals()).enumerate();
        vertices.map(move |(vertex, (&position, &normal))| {
            DeformedVertex::new(position, normal, tangent(vertex))
        })
    }

    pub fn solve(&self, edit: &PackedEdit) -> Solved {
        let (grid, points, guarded) = (self.grid(), self.points(), self.guide_start()..);
        let nodes =
            lattice::solve_lattice(grid, &edit.spheres, self.guide.settings.damping_passes());
        let motions: Vec<Motion> =
            points.iter().map(|&point| Motion::at(grid, &nodes, point.into())).collect();
        let mut limits = FoldLimits::default();
        limits.squash = motions[guarded.clone()].iter().map(Motion::squash).fold(0.0, f32::max);
        let masked = |(point, motion): (usize, Motion)| {
            field::by_lattice(grid, motion, limits.sphere_gain(), self.masks().of(point))
        };
        let by_lattice: Vec<Change> = motions.into_iter().enumerate().map(masked).collect();
        let shaped = (!edit.shapers.is_empty()).then(|| {
            let unshaped = |point: usize| {
                Unshaped::new(grid, points[point].into(), by_lattice[point], self.masks().of(point))
            };
            let all: Vec<Unshaped> = (0..points.len()).map(unshaped).collect();
            limits.search(|gain| {
                let folds =
                    |own: &Unshaped| is_folded(own.change, own.shaped(grid, &edit.shapers, gain));
                all[guarded.clone()].iter().any(folds)
            });
            let gain = limits.shaper_gain();
            all.iter().map(|own| own.shaped(grid, &edit.shapers, gain)).collect()
        });
        Solved { nodes, limits, by_lattice, shaped }
    }

    /// The field at a place on the mesh that is no vertex.
    pub fn change_at(
        &self,
        edit: &PackedEdit,
        solved: &Solved,
        position: Vec3,
        masks: &Masks,
    ) -> Change {
        let (grid, limits) = (self.grid(), solved.limits);
        let motion = Motion::at(grid, &solved.nodes, position);
        let change = field::by_lattice(grid, motion, limits.sphere_gain(), masks.of(0));
        if edit.shapers.is_empty() {
            return change;
        }
        Unshaped::new(grid, position, change, masks.of(0)).shaped(
            grid,
            &edit.shapers,
            limits.shaper_gain(),
        )
    }

    pub fn deformed(&self, solved: &Solved) -> Vec<DeformedVertex> {
        let vertices = self.rest_vertices().zip(solved.changes());
        let Some((skeleton, leaves)) = self.ties() else {
            return vertices.map(|(rest, free)| free.applied(rest)).collect();
        };
        let sample = |vertex: usize| {
            let point = self.guide_start() + vertex;
            Sample::new(solved.by_lattice[point], solved.changes()[point])
        };
        let knots = skeleton.settled(&self.guide.mesh, self.grid(), sample);
        let tied = |(vertex, (rest, &free)): (usize, (DeformedVertex, &Change))| {
            let tied = free.blended(leaves.ties.row(vertex), &knots, leaves.offsets[vertex]);
            // The guards see to the field's gradient alone.
            let is_sound = tied.jacobian().determinant() > 0.0;
            if is_sound { tied } else { Change { shift: tied.shift, ..free } }.applied(rest)
        };
        vertices.enumerate().map(tied).collect()
    }

    pub fn describe(&self, nodes: &[Vec4]) -> Vec<LatticeNode> {
        let grid = self.grid();
        let active = grid.nodes().zip(nodes).filter(|&(node, _)| grid.ring(node) == 0);
        active
            .map(|(node, moved)| LatticeNode {
                position: grid.in_model(node.as_vec3()).into(),
                displacement: (grid.cell_size * moved.truncate()).into(),
                force: moved.w,
            })
            .collect()
    }
}
