//! A model's nodes and joints, as a host reads them.

use glam::{Mat4, Quat};

use super::Model;
use super::rig::{Joint, NodeState, unit_rotation};
use crate::support::matrix::narrow;
use crate::{Error, Matrix, Result};

/// A node's place in its parent's space: it is scaled, then rotated, then moved.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct NodeTransform {
    /// In the parent's units.
    pub translation: [f32; 3],
    /// A quaternion, as x, y, z, w.
    pub rotation: [f32; 4],
    /// Along each of the node's own axes.
    pub scale: [f32; 3],
}

impl Default for NodeTransform {
    fn default() -> Self {
        Self { translation: [0.0; 3], rotation: Quat::IDENTITY.to_array(), scale: [1.0; 3] }
    }
}

impl NodeTransform {
    setters! {
        with_translation => translation: into [f32; 3],
        with_rotation => rotation: into [f32; 4],
        with_scale => scale: into [f32; 3],
    }

    pub(super) fn of_matrix(matrix: Mat4) -> Self {
        let (scale, rotation, translation) = matrix.as_dmat4().to_scale_rotation_translation();
        // A matrix that flattens space gives no rotation.
        let rotation = unit_rotation(rotation.as_quat().to_array()).to_array();
        let [translation, scale] = [translation, scale].map(|vector| vector.as_vec3().into());
        Self { translation, rotation, scale }
    }
}

/// One node of a [`Model`]: a bone, a mesh, or a place to hang something on.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ModelNode {
    /// Empty if the file gives none.
    pub name: String,
    /// An index into [`Model::nodes`], which may be higher than the node's own.
    pub parent: Option<usize>,
    /// Where it is when nothing animates it.
    pub rest: NodeTransform,
}

/// What moves one of a [`Model`]'s joints. The joint's matrix in a [`Pose`](crate::Pose) is its
/// node's matrix in the scene times `inverse_bind`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ModelJoint {
    /// An index into [`Model::nodes`].
    pub node: usize,
    /// From the space of [`Mesh::positions`](crate::Mesh::positions) to the node's.
    pub inverse_bind: Matrix,
}

impl Model {
    /// All of the file's nodes, in its order.
    pub fn nodes(&self) -> Vec<ModelNode> {
        let node = |(name, state): (&String, &NodeState)| ModelNode {
            name: name.clone(),
            parent: None,
            rest: state.local(),
        };
        let mut nodes: Vec<_> =
            self.mesh.node_names().iter().zip(&self.rig.rest).map(node).collect();
        self.rig.order.iter().for_each(|&(node, parent)| nodes[node].parent = parent);
        nodes
    }

    /// The index of the first node with this name.
    ///
    /// # Errors
    /// [`Error::NotInModel`], which lists the names.
    pub fn find_node(&self, name: &str) -> Result<usize> {
        let names = self.mesh.node_names();
        names.iter().position(|own| own == name).ok_or_else(|| Error::NotInModel {
            kind: "node",
            name: name.into(),
            available: names.iter().filter(|own| !own.is_empty()).cloned().collect(),
        })
    }

    /// The mesh's joints, in the order of [`Pose::joints`](crate::Pose::joints): those of its
    /// skins, and one for each rigid part.
    pub fn joints(&self) -> Vec<ModelJoint> {
        let joint =
            |own: &Joint| ModelJoint { node: own.node, inverse_bind: narrow(own.inverse_bind) };
        self.rig.joints.iter().map(joint).collect()
    }
}
