//! The node tree, and the way from its transforms to a [`Pose`].

use glam::{DMat4, Mat4, Quat, Vec3, Vec4};
use gltf::json::{self, Index};

use super::document::Document;
use super::extensions::VISIBILITY;
use super::{NodeTransform, malformed};
use crate::support::matrix::narrow;
use crate::{Pose, Result};

/// What an animation can change in a node.
#[derive(Clone, Debug)]
pub(super) struct NodeState {
    pub translation: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
    /// Takes the place of the three above, and may shear.
    pub matrix: Option<Mat4>,
    pub morph_weights: Vec<f32>,
    /// 1 if it is shown and 0 if not. In a blend it lies between, and the nearer of the two holds.
    pub visibility: f32,
}

impl NodeState {
    fn read(document: &Document, node: &json::Node) -> Result<Self> {
        let mesh = node.mesh.map(|mesh| document.get(mesh)).transpose()?;
        let primitives = mesh.iter().flat_map(|mesh| &mesh.primitives);
        let targets =
            primitives.map(|primitive| primitive.targets.as_ref().map_or(0, Vec::len)).max();
        document.budget.spend(mesh.map_or(0, |mesh| mesh.primitives.len()), 256)?;
        document.budget.spend(
            targets.unwrap_or(0) + mesh.and_then(|mesh| mesh.weights.as_ref()).map_or(0, Vec::len),
            16,
        )?;
        let mut morph_weights =
            node.weights.clone().or_else(|| mesh?.weights.clone()).unwrap_or_default();
        morph_weights.resize(targets.unwrap_or(0), 0.0);
        let extension = node.extensions.as_ref().and_then(|all| all.others.get(VISIBILITY));
        let is_hidden = extension.is_some_and(|extension| extension["visible"] == false);
        Ok(Self {
            visibility: f32::from(!is_hidden),
            translation: node.translation.unwrap_or_default().into(),
            rotation: unit_rotation(node.rotation.unwrap_or_default().0),
            scale: node.scale.map_or(Vec3::ONE, Into::into),
            matrix: node
                .matrix
                .map(|matrix| Mat4::from_cols_array(&matrix))
                .filter(|&matrix| matrix != Mat4::IDENTITY),
            morph_weights,
        })
    }

    pub fn transform(&self) -> DMat4 {
        let composed =
            || Mat4::from_scale_rotation_translation(self.scale, self.rotation, self.translation);
        self.matrix.unwrap_or_else(composed).as_dmat4()
    }

    pub fn is_visible(&self) -> bool {
        self.visibility >= 0.5
    }

    pub fn local(&self) -> NodeTransform {
        self.matrix.map(NodeTransform::of_matrix).unwrap_or(NodeTransform {
            translation: self.translation.into(),
            rotation: self.rotation.into(),
            scale: self.scale.into(),
        })
    }

    pub fn set_local(&mut self, local: NodeTransform) {
        (self.translation, self.scale) = (local.translation.into(), local.scale.into());
        (self.rotation, self.matrix) = (Quat::from_array(local.rotation), None);
    }

    /// Goes a share of the way to another state of this node. What they agree on stays exact.
    pub fn move_toward(&mut self, other: &Self, share: f32) {
        let between = |from: f32, to: f32| from + share * (to - from);
        for (own, &other) in self.morph_weights.iter_mut().zip(&other.morph_weights) {
            *own = between(*own, other);
        }
        self.visibility = between(self.visibility, other.visibility);
        let (from, to) = (self.local(), other.local());
        if from == to {
            return;
        }
        let vector = |from: [f32; 3], to: [f32; 3]| [0, 1, 2].map(|at| between(from[at], to[at]));
        let arc = Quat::from_array(from.rotation).slerp(Quat::from_array(to.rotation), share);
        self.set_local(NodeTransform {
            translation: vector(from.translation, to.translation),
            rotation: unit_rotation(arc.into()).into(),
            scale: vector(from.scale, to.scale),
        });
    }
}

/// Files round their quaternions, and quantize them.
pub(super) fn unit_rotation(xyzw: [f32; 4]) -> Quat {
    Quat::from_vec4(Vec4::from(xyzw).normalize_or(Vec4::W))
}

/// One of the mesh's joints.
#[derive(Clone, Debug)]
pub(super) struct Joint {
    pub node: usize,
    /// The way from the mesh's space into the node's.
    pub inverse_bind: DMat4,
    /// The node that hides this joint's vertices, by being hidden itself or through an ancestor.
    pub switch: Option<usize>,
}

#[derive(Clone, Debug)]
pub(super) struct Rig {
    pub rest: Vec<NodeState>,
    /// Each node with its parent, which comes earlier.
    pub order: Vec<(usize, Option<usize>)>,
    pub joints: Vec<Joint>,
    /// The nodes whose morph weights, one after another, are the mesh's.
    pub morphed: Vec<usize>,
    /// Where hidden parts shrink to.
    pub vanishing_point: Vec3,
}

impl Rig {
    /// The document's rig, with no joint yet.
    pub fn new(document: &Document) -> Result<Self> {
        let nodes = &document.root.nodes;
        let mut is_child = vec![false; nodes.len()];
        for &child in nodes.iter().flat_map(|node| node.children.iter().flatten()) {
            document.get(child)?;
            if std::mem::replace(&mut is_child[child.value()], true) {
                return Err(malformed(format_args!("node {child} has two parents")));
            }
        }
        let roots = (0..nodes.len()).filter(|&node| !is_child[node]);
        let order = descend(document, roots.map(|node| Index::new(node as u32)))?;
        if order.len() < nodes.len() {
            return Err(malformed("a node is its own ancestor"));
        }
        let rest =
            nodes.iter().map(|node| NodeState::read(document, node)).collect::<Result<_>>()?;
        Ok(Self {
            rest,
            order,
            joints: Vec::new(),
            morphed: Vec::new(),
            vanishing_point: Vec3::ZERO,
        })
    }

    /// The nodes of the default scene, depth first. A file without scenes shows all it has.
    pub fn shown(&self, document: &Document) -> Result<Vec<usize>> {
        let scene = document.root.scene.map(|scene| document.get(scene)).transpose()?;
        let order = match scene.or(document.root.scenes.first()) {
            Some(scene) => descend(document, scene.nodes.iter().copied())?,
            None => self.order.clone(),
        };
        Ok(order.into_iter().map(|(node, _)| node).collect())
    }

    /// For each node, the way from its space into the scene's.
    pub fn worlds(&self, nodes: &[NodeState]) -> Vec<DMat4> {
        let mut worlds = vec![DMat4::IDENTITY; nodes.len()];
        for &(node, parent) in &self.order {
            worlds[node] =
                parent.map_or(DMat4::IDENTITY, |parent| worlds[parent]) * nodes[node].transform();
        }
        worlds
    }

    /// For each node, whether it and all its ancestors are visible.
    pub fn visible(&self, nodes: &[NodeState]) -> Vec<bool> {
        let mut visible = vec![true; nodes.len()];
        for &(node, parent) in &self.order {
            visible[node] = nodes[node].is_visible() && parent.is_none_or(|parent| visible[parent]);
        }
        visible
    }

    pub fn pose(&self, nodes: &[NodeState]) -> Pose {
        let (mut pose, visible) = (self.unhidden_pose(nodes), self.visible(nodes));
        let vanished = Mat4::from_translation(self.vanishing_point) * Mat4::from_scale(Vec3::ZERO);
        for (matrix, joint) in pose.joints.iter_mut().zip(&self.joints) {
            if joint.switch.is_some_and(|node| !visible[node]) {
                *matrix = vanished.to_cols_array_2d();
            }
        }
        pose
    }

    /// The pose as if every node were visible.
    pub fn unhidden_pose(&self, nodes: &[NodeState]) -> Pose {
        let worlds = self.worlds(nodes);
        let joints = self.joints.iter().map(|own| narrow(worlds[own.node] * own.inverse_bind));
        let weights =
            self.morphed.iter().flat_map(|&node| nodes[node].morph_weights.iter().copied());
        Pose::new(joints.collect::<Vec<_>>()).with_morph_weights(weights.collect::<Vec<_>>())
    }
}

/// Visits each node once, without recursion, since a tree may be of any depth.
fn descend(
    document: &Document,
    roots: impl DoubleEndedIterator<Item = Index<json::Node>>,
) -> Result<Vec<(usize, Option<usize>)>> {
    let mut seen = vec![false; document.root.nodes.len()];
    let mut pending: Vec<_> = roots.rev().map(|root| (root, None)).collect();
    let mut order = Vec::new();
    while let Some((index, parent)) = pending.pop() {
        let children = document.get(index)?.children.iter().flatten();
        if !std::mem::replace(&mut seen[index.value()], true) {
            order.push((index.value(), parent));
            pending.extend(children.rev().map(|&child| (child, Some(index.value()))));
        }
    }
    Ok(order)
}
