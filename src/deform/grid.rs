//! The lattice's nodes.

use glam::{IVec3, Vec3};

use crate::{Mesh, Result, check};

#[derive(Clone, Debug)]
pub(super) struct Grid {
    /// Of the first node.
    pub origin: Vec3,
    pub cell_size: f32,
    pub size: IVec3,
    /// For each node: 0 if it carries force; 1 or 2 if it is that far from one that does, and so
    /// takes its neighbours' mean; and otherwise 3.
    pub rings: Vec<u32>,
}

pub(super) const FACES: [IVec3; 6] =
    [IVec3::NEG_X, IVec3::X, IVec3::NEG_Y, IVec3::Y, IVec3::NEG_Z, IVec3::Z];

/// The node itself and its 26 neighbours.
pub(super) fn around(node: IVec3) -> impl Iterator<Item = IVec3> {
    (0..27).map(move |at| node + IVec3::new(at % 3, at / 3 % 3, at / 9) - 1)
}

impl Grid {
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
        Ok(Self { origin, cell_size, size, rings: vec![0; size.element_product() as usize] })
    }

    pub fn keep_only(&mut self, active: &[bool]) {
        self.rings = active.iter().map(|&is_active| if is_active { 0 } else { 3 }).collect();
        for ring in [1, 2] {
            for (index, node) in self.nodes().enumerate() {
                if self.rings[index] == 3 && around(node).any(|other| self.ring(other) < ring) {
                    self.rings[index] = ring;
                }
            }
        }
    }

    pub fn nodes(&self) -> impl Iterator<Item = IVec3> + use<> {
        let size = self.size;
        (0..size.element_product())
            .map(move |at| IVec3::new(at % size.x, at / size.x % size.y, at / (size.x * size.y)))
    }

    pub fn index(&self, node: IVec3) -> usize {
        (node.x + self.size.x * (node.y + self.size.y * node.z)) as usize
    }

    /// Beyond the lattice it is 3.
    pub fn ring(&self, node: IVec3) -> u32 {
        if node.min_element() < 0 || node.cmpge(self.size).any() {
            3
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
