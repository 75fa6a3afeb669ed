//! Putting meshes together.

use std::collections::HashMap;

use super::{Mesh, Paint, Pose};
use crate::support::check;
use crate::support::matrix::narrow;
use crate::{Matrix, Result};

/// Vertices and triangles that are to be added to a mesh.
pub(super) struct Surface<'a> {
    pub positions: &'a [[f32; 3]],
    pub normals: &'a [[f32; 3]],
    pub triangles: &'a [[u32; 3]],
    pub uvs: Option<&'a [[f32; 2]]>,
    pub tangents: Option<&'a [[f32; 4]]>,
    pub paint: &'a [Paint],
}

impl Mesh {
    /// One rigid mesh of several, such as a building's modular storeys. Each is given with a name,
    /// which becomes its [node's](Self::node_names), and with the matrix that places its rest pose.
    /// Vertices and triangles keep their order, and materials of one name become one.
    ///
    /// # Errors
    /// If a matrix is not affine and invertible, or the result is too large.
    pub fn join<'a>(meshes: impl IntoIterator<Item = (&'a str, &'a Self, Matrix)>) -> Result<Self> {
        let mut whole = Self { material_names: Vec::new(), ..Self::new(Vec::new(), Vec::new())? };
        let mut materials = HashMap::new();
        for (name, mesh, matrix) in meshes {
            let rest_pose = Pose::new(vec![narrow(check::transform(matrix)?)]);
            let placed = Self { rest_pose, ..mesh.frozen() }.frozen();
            let count = (whole.positions.len() + placed.positions.len()) as u64;
            check::at_most("vertices", count, u32::MAX.into(), "join fewer meshes")?;
            check::each(
                &format!("the placed positions of `{name}`"),
                &placed.positions,
                check::ANY,
            )?;
            let number = |name: &'a String| {
                *materials.entry(name).or_insert_with(|| {
                    whole.material_names.push(name.clone());
                    whole.material_names.len() as u32 - 1
                })
            };
            let numbers: Vec<u32> = mesh.material_names.iter().map(number).collect();
            let renumbered = placed.triangle_materials.iter().map(|&own| numbers[own as usize]);
            whole.triangle_materials.extend(renumbered);
            whole.append_nodes(name, &placed);
            whole.append_surface(Surface {
                positions: &placed.positions,
                normals: &placed.normals,
                triangles: &placed.triangles,
                uvs: placed.uvs(),
                tangents: placed.tangents(),
                paint: &placed.paint,
            });
        }
        Ok(whole.without_rig())
    }

    /// Adds a node of this name, with the other's own nodes below it.
    fn append_nodes(&mut self, name: &str, other: &Self) {
        let (nodes, own) = (&mut self.nodes, &other.nodes);
        let top = nodes.names.len();
        let below = |node: usize| top + 1 + node;
        nodes.names.extend(std::iter::once(name.into()).chain(own.names.iter().cloned()));
        nodes.descent.extend((0..own.names.len()).map(|node| (below(node), top)));
        nodes.descent.extend(own.descent.iter().map(|&(node, above)| (below(node), below(above))));
        nodes.of_triangles.extend(own.of_triangles.iter().map(|&node| below(node as usize) as u32));
        nodes.of_triangles.resize(self.triangles.len() + other.triangles.len(), top as u32);
    }

    /// An attribute that one of the two lacks is filled in. Materials are left to the caller.
    pub(super) fn append_surface(&mut self, other: Surface<'_>) {
        let added = self.positions.len()..self.positions.len() + other.positions.len();
        self.positions.extend(other.positions);
        self.normals.extend(other.normals);
        let shifted = |triangle: &[u32; 3]| triangle.map(|vertex| vertex + added.start as u32);
        self.triangles.extend(other.triangles.iter().map(shifted));
        append_attribute(&mut self.uvs, other.uvs, &added);
        append_attribute(&mut self.tangents, other.tangents, &added);
        while self.paint.len() < other.paint.len() {
            let unpainted = std::iter::once(0..added.start).filter(|all| !all.is_empty()).collect();
            self.paint.push(Paint { colors: vec![[1.0; 4]; added.start], unpainted });
        }
        for (set, paint) in self.paint.iter_mut().enumerate() {
            match other.paint.get(set) {
                Some(own) => {
                    paint.colors.extend(&own.colors);
                    let gaps = own.unpainted.iter();
                    paint
                        .unpainted
                        .extend(gaps.map(|gap| added.start + gap.start..added.start + gap.end));
                }
                None => paint.unpainted.push(added.clone()),
            }
            paint.colors.resize(added.end, [1.0; 4]);
        }
    }
}

fn append_attribute<const N: usize>(
    values: &mut Option<Vec<[f32; N]>>,
    more: Option<&[[f32; N]]>,
    added: &std::ops::Range<usize>,
) {
    if let Some(more) = more {
        values.get_or_insert_with(|| vec![[0.0; N]; added.start]).extend(more);
    }
    values.iter_mut().for_each(|values| values.resize(added.end, [0.0; N]));
}
