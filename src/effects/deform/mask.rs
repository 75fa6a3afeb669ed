//! What holds a mesh back: parts with a weight below 1, and the ground.
//!
//! Each point knows the way from the nearest point of each such part, and moves freely only when
//! far enough from it. That depends on its position alone, so seams cannot tear.

use std::collections::HashSet;

use glam::{Vec3, Vec4};

use super::DeformSettings;
use super::grid::NodeGrid;
use super::roles::Role;
use crate::mesh::{TriangleTree, position_key, weld};
use crate::support::check;
use crate::{Mesh, Result};

const MAX_WEIGHTS: u64 = 16;
/// In cells: a base is seldom quite level.
const BASE_THICKNESS: f32 = 0.1;
/// In cells: how far from what must stay still a point follows other parts in full.
const PIN_FEATHER: f32 = 0.25;

/// All triangles of one weight.
struct HeldPart {
    weight: f32,
    tree: TriangleTree,
    /// Their corners, whose offsets must be zero to the last bit.
    corners: HashSet<[u32; 3]>,
}

/// In cells.
struct Base {
    up: Vec3,
    ground: f32,
    height: f32,
}

pub(super) struct Holds {
    parts: Vec<HeldPart>,
    base: Option<Base>,
}

/// For each hold in turn and each of some points: its offset from the hold in cells, and the hold's
/// weight.
pub(super) struct Masks {
    pub offsets: Vec<Vec4>,
    point_count: usize,
}

impl Masks {
    pub fn of(&self, point: usize) -> impl Iterator<Item = Vec4> {
        self.offsets.iter().skip(point).step_by(self.point_count).copied()
    }

    /// From 0 on a part of weight 0 or on the pinned base, to 1 a little way off.
    pub fn looseness(&self, point: usize) -> f32 {
        let pins = self.of(point).filter(|mask| mask.w == 0.0);
        pins.map(|mask| mask.truncate().length() / PIN_FEATHER).fold(1.0, f32::min)
    }

    /// These points, and then the other's.
    pub fn then(&self, other: &Self) -> Self {
        let holds = 0..other.offsets.len() / other.point_count;
        let of_hold = |hold: usize| {
            [self, other]
                .map(|own| &own.offsets[hold * own.point_count..][..own.point_count])
                .concat()
        };
        let point_count = self.point_count + other.point_count;
        Self { offsets: holds.flat_map(of_hold).collect(), point_count }
    }
}

impl Holds {
    pub fn new(
        mesh: &Mesh,
        grid: &NodeGrid,
        settings: &DeformSettings,
        roles: &[Role],
    ) -> Result<Self> {
        let mut weights: Vec<f32> = roles.iter().map(|role| role.weight).collect();
        weights.retain(|&weight| weight < 1.0);
        weights.sort_by(f32::total_cmp);
        weights.dedup();
        let remedy = "give similar materials the same weight";
        check::at_most("different weights below 1", weights.len() as u64, MAX_WEIGHTS, remedy)?;
        let part = |weight: f32| {
            let own = || {
                let all = mesh.triangles().iter().zip(roles);
                all.filter(|(_, role)| role.weight == weight).map(|(own, _)| mesh.corners(own))
            };
            let in_cells = |corners: [Vec3; 3]| corners.map(|corner| grid.in_cells(corner));
            HeldPart {
                weight,
                tree: TriangleTree::new((0..).zip(own().map(in_cells)).collect()),
                corners: own().flatten().map(|corner| position_key(corner.into())).collect(),
            }
        };
        let base = || {
            let up = Vec3::from(settings.up).normalize();
            let leading = mesh.triangles().iter().zip(roles).filter(|(_, role)| !role.is_follower);
            let corners = leading.flat_map(|(triangle, _)| mesh.corners(triangle));
            let ground =
                corners.map(|corner| grid.in_cells(corner).dot(up)).fold(f32::MAX, f32::min);
            let height = (settings.base_height / grid.cell_size).max(BASE_THICKNESS);
            Base { up, ground, height }
        };
        Ok(Self {
            parts: weights.into_iter().map(part).collect(),
            base: settings.pin_base.then(base),
        })
    }

    pub fn masks(&self, grid: &NodeGrid, positions: &[[f32; 3]]) -> Masks {
        let place = |point: usize| grid.in_cells(positions[point].into());
        let welded = if self.parts.is_empty() { Vec::new() } else { weld(positions) };
        let mut offsets = Vec::new();
        for HeldPart { weight, tree, corners } in &self.parts {
            let (start, mut hint) = (offsets.len(), 0);
            for (point, &first) in welded.iter().enumerate() {
                offsets.push(match () {
                    () if first < point => offsets[start + first],
                    () if corners.contains(&position_key(positions[point])) => Vec4::W * weight,
                    () => tree.nearest(place(point), &mut hint).1.extend(*weight),
                });
            }
        }
        if let Some(Base { up, ground, height }) = self.base {
            let above = |point: usize| (place(point).dot(up) - ground - height).max(0.0) * up;
            offsets.extend((0..positions.len()).map(|point| above(point).extend(0.0)));
        }
        Masks { offsets, point_count: positions.len() }
    }
}
