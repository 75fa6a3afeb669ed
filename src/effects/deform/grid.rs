//! The lattice's nodes.

use glam::{IVec3, Vec3};

use crate::shaders::effects::deform::rings::UNFILLED;
use crate::support::check;
use crate::{Mesh, Result};

#[derive(Clone, Debug)]
pub(super) struct NodeGrid {
    /// Of the first node.
    pub origin: Vec3,
    pub cell_size: f32,
    pub size: IVec3,
    /// For each node: 0 if it carries force; how far it is from one that does, if it takes the mean
    /// of its neighbours further in; and otherwise `UNFILLED`.
    pub rings: Vec<u32>,
    /// How many rings are filled like that.
    pub filled_rings: u32,
    /// The mesh's longest side, in cells.
    pub span: f32,
}

pub(super) const FACES: [IVec3; 6] =
    [IVec3::NEG_X, IVec3::X, IVec3::NEG_Y, IVec3::Y, IVec3::NEG_Z, IVec3::Z];

/// The node itself and its 26 neighbours.
pub(super) fn around(node: IVec3) -> impl Iterator<Item = IVec3> {
    (0..27).map(move |at| node + IVec3::new(at % 3, at / 3 % 3, at / 9) - 1)
}

impl NodeGrid {
    /// A box of nodes that reaches two beyond the mesh, as cubic splines need.
    pub fn around(mesh: &Mesh, resolution: u32) -> Result<Self> {
        let corners = || mesh.triangles().iter().flat_map(|triangle| mesh.corners(triangle));
        let (low, high) =
            (corners().fold(Vec3::MAX, Vec3::min), corners().fold(Vec3::MIN, Vec3::max));
        check::number(
            "the mesh's number of triangles",
            mesh.triangles().len(),
            1..=u32::MAX as usize,
        )?;
        check::number("the mesh's longest side", (high - low).max_element(), check::POSITIVE)?;
        let cell_size = (high - low).max_element() / resolution as f32;
        let size = ((high - low) / cell_size - 1e-4).ceil().as_ivec3().max(IVec3::ONE) + 4;
        let origin = low.midpoint(high) - 0.5 * cell_size * (size - 1).as_vec3();
        let rings = vec![0; size.element_product() as usize];
        Ok(Self { origin, cell_size, size, rings, filled_rings: 0, span: resolution as f32 })
    }

    /// Two rings around the active nodes are filled, which is all that the mesh itself needs.
    pub fn keep_only(&mut self, active: &[bool]) {
        self.rings = active.iter().map(|&is_active| if is_active { 0 } else { UNFILLED }).collect();
        self.fill_up_to(2);
    }

    /// The same lattice for points that may lie anywhere.
    pub fn wholly_filled(&self) -> Self {
        let mut grid = self.clone();
        grid.fill_up_to(self.size.max_element() as u32);
        grid
    }

    fn fill_up_to(&mut self, last: u32) {
        while self.filled_rings < last && self.rings.contains(&UNFILLED) {
            self.filled_rings += 1;
            let near =
                self.dilated(self.rings.iter().map(|&ring| ring != UNFILLED).collect(), false);
            for (ring, _) in self.rings.iter_mut().zip(near).filter(|&(_, is_near)| is_near) {
                *ring = self.filled_rings.min(*ring);
            }
        }
    }

    /// A set of nodes with the 26 neighbours of each, found an axis at a time. `beyond` tells
    /// whether what lies outside the lattice is in it.
    fn dilated(&self, mut set: Vec<bool>, beyond: bool) -> Vec<bool> {
        let mut stride = 1;
        for side in self.size.to_array().map(|side| side as usize) {
            let old = set.clone();
            for (new, old) in set.chunks_mut(stride * side).zip(old.chunks(stride * side)) {
                for (at, is_in) in new.iter_mut().enumerate() {
                    let before = at.checked_sub(stride).map_or(beyond, |before| old[before]);
                    *is_in |= before | old.get(at + stride).copied().unwrap_or(beyond);
                }
            }
            stride *= side;
        }
        set
    }

    /// The pairs of neighbours on the outside of the part that carries force, by their indices.
    pub fn outer_edges(&self) -> Vec<[u32; 2]> {
        let is_exposed = self.dilated(self.rings.iter().map(|&ring| ring != 0).collect(), true);
        let is_outer = |index: usize| is_exposed[index] && self.rings[index] == 0;
        let mut edges = Vec::new();
        for from in (0..self.rings.len()).filter(|&index| is_outer(index)) {
            let within = IVec3::AXES.map(|axis| self.node(from) + axis).into_iter();
            let nexts =
                within.filter(|next| next.cmplt(self.size).all()).map(|next| self.index(next));
            edges.extend(nexts.filter(|&to| is_outer(to)).map(|to| [from as u32, to as u32]));
        }
        edges
    }

    pub fn nodes(&self) -> impl Iterator<Item = IVec3> {
        (0..self.rings.len()).map(|index| self.node(index))
    }

    pub fn node(&self, index: usize) -> IVec3 {
        let (at, size) = (index as i32, self.size);
        IVec3::new(at % size.x, at / size.x % size.y, at / (size.x * size.y))
    }

    pub fn index(&self, node: IVec3) -> usize {
        (node.x + self.size.x * (node.y + self.size.y * node.z)) as usize
    }

    /// Beyond the lattice it is `UNFILLED`.
    pub fn ring(&self, node: IVec3) -> u32 {
        if node.min_element() < 0 || node.cmpge(self.size).any() {
            UNFILLED
        } else {
            self.rings[self.index(node)]
        }
    }

    pub fn in_cells(&self, point: Vec3) -> Vec3 {
        (point - self.origin) / self.cell_size
    }

    pub fn in_model(&self, point: Vec3) -> Vec3 {
        self.origin + self.cell_size * point
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rings_and_outer_edges_are_those_of_their_definitions() {
        let size = IVec3::new(11, 7, 9);
        let (origin, rings) = (Vec3::ZERO, vec![0; 693]);
        let mut grid = NodeGrid { origin, cell_size: 1.0, size, rings, filled_rings: 0, span: 7.0 };
        let active: Vec<IVec3> =
            grid.nodes().filter(|node| node.length_squared() < 30 || *node == size - 2).collect();
        grid.keep_only(&grid.nodes().map(|node| active.contains(&node)).collect::<Vec<_>>());
        let filled = grid.wholly_filled();
        for node in grid.nodes() {
            let nearest = active.iter().map(|other| other.chebyshev_distance(node)).min().unwrap();
            assert_eq!(grid.ring(node), if nearest > 2 { UNFILLED } else { nearest });
            assert_eq!(filled.ring(node), nearest);
        }
        let is_outer =
            |node: IVec3| grid.ring(node) == 0 && around(node).any(|other| grid.ring(other) != 0);
        let pairs = grid.nodes().flat_map(|node| IVec3::AXES.map(|axis| [node, node + axis]));
        let outer = pairs.filter(|pair| pair.iter().all(|&node| is_outer(node)));
        let expected: Vec<_> = outer.map(|pair| pair.map(|node| grid.index(node) as u32)).collect();
        assert!(!expected.is_empty() && grid.outer_edges() == expected);
    }
}
