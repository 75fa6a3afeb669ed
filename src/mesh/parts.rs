//! The loose parts that a mesh is made of.

use std::collections::HashMap;
use std::hash::Hash;

use glam::Vec3;

use super::{Mesh, weld};

/// Triangles of one material and one node that hang together by their corners' positions.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MeshPart {
    /// Indices into [`Mesh::triangles`].
    pub triangles: Vec<u32>,
    /// An index into [`Mesh::material_names`].
    pub material: u32,
    /// The lowest and the highest corner of its box, at rest.
    pub bounds: [[f32; 3]; 2],
    /// The middle of its largest triangle, by which [`Selection::Part`](crate::Selection::Part)
    /// finds it.
    pub point: [f32; 3],
}

impl Mesh {
    /// Its loose parts, in the order of their first triangles.
    pub fn parts(&self) -> Vec<MeshPart> {
        let mesh = self.at_rest();
        let describe = |triangles: Vec<u32>| {
            let faces = || triangles.iter().map(|&at| mesh.corners(&mesh.triangles[at as usize]));
            let area = |[a, b, c]: &[Vec3; 3]| (b - a).cross(c - a).length_squared();
            let largest = faces().max_by(|a, b| area(a).total_cmp(&area(b))).unwrap_or_default();
            MeshPart {
                material: mesh.triangle_materials[triangles[0] as usize],
                bounds: bounds(faces().flatten()),
                point: (largest.iter().sum::<Vec3>() / 3.0).into(),
                triangles,
            }
        };
        mesh.connected().sets().into_iter().map(describe).collect()
    }

    /// Groups the triangles into parts.
    pub(super) fn connected(&self) -> Groups {
        let welded = weld(&self.positions);
        Groups::by_corners(&self.triangles, |index, vertex| {
            let kind = (self.triangle_materials[index], self.nodes.of_triangles.get(index));
            (welded[vertex as usize], kind)
        })
    }
}

pub(super) fn bounds(points: impl Iterator<Item = Vec3>) -> [[f32; 3]; 2] {
    let boxes = points.map(|point| [point; 2]);
    boxes.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or_default().map(Into::into)
}

/// Numbered items that are joined into groups: the union-find structure.
#[derive(Clone)]
pub(crate) struct Groups {
    /// For each item, an earlier one of its group, or itself.
    earlier: Vec<usize>,
}

impl Groups {
    pub fn new(count: usize) -> Self {
        Self { earlier: (0..count).collect() }
    }

    /// Joins the triangles that have a corner with the same key, which `key` gives for a triangle's
    /// index and one of its vertices.
    pub fn by_corners<K: Hash + Eq>(triangles: &[[u32; 3]], key: impl Fn(usize, u32) -> K) -> Self {
        let (mut groups, mut firsts) = (Self::new(triangles.len()), HashMap::new());
        for (index, triangle) in triangles.iter().enumerate() {
            for &vertex in triangle {
                groups.join(index, *firsts.entry(key(index, vertex)).or_insert(index));
            }
        }
        groups
    }

    /// The first item of this one's group.
    pub fn first(&mut self, mut item: usize) -> usize {
        while self.earlier[item] != item {
            self.earlier[item] = self.earlier[self.earlier[item]];
            item = self.earlier[item];
        }
        item
    }

    pub fn join(&mut self, one: usize, other: usize) {
        let (one, other) = (self.first(one), self.first(other));
        self.earlier[one.max(other)] = one.min(other);
    }

    /// The items of each group, in order.
    pub fn sets(mut self) -> Vec<Vec<u32>> {
        let mut sets = vec![Vec::new(); self.earlier.len()];
        (0..sets.len()).for_each(|item| sets[self.first(item)].push(item as u32));
        sets.retain(|set| !set.is_empty());
        sets
    }
}
