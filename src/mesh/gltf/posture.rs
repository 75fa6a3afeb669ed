//! A model's local transforms at one moment. Clips are blended here, before the transforms are
//! multiplied down the tree: a mean of finished joint matrices would shorten the bones.

use std::sync::Arc;

use glam::Quat;

use super::rig::{NodeState, Rig};
use super::{Clip, NodeTransform};
use crate::support::check;
use crate::support::matrix::narrow;
use crate::{Matrix, Pose, Result};

/// Where each node of a [`Model`](super::Model) is within its parent, and its morph weights.
/// Unlike a [`Pose`], it can be mixed with another and edited bone by bone.
#[derive(Clone)]
pub struct Posture {
    rig: Arc<Rig>,
    nodes: Vec<NodeState>,
}

opaque_debug!(Posture);

impl Posture {
    pub(super) fn rest(rig: &Arc<Rig>) -> Self {
        Self { rig: Arc::clone(rig), nodes: rig.rest.clone() }
    }

    /// The weighted mean of clips, each given with its time and weight. With no weight, the rest.
    pub(super) fn blend<'a>(
        rig: &Arc<Rig>,
        clips: impl IntoIterator<Item = (&'a Clip, f32, f32)>,
    ) -> Self {
        let (mut mean, mut total) = (None::<Self>, 0.0);
        for (clip, seconds, weight) in clips.into_iter().filter(|&(.., weight)| weight > 0.0) {
            let mut own = Self::rest(rig);
            clip.apply(seconds, &mut own.nodes);
            total += weight;
            match &mut mean {
                Some(mean) => mean.move_toward(&own, weight / total),
                None => mean = Some(own),
            }
        }
        mean.unwrap_or_else(|| Self::rest(rig))
    }

    /// The joint matrices and morph weights that the effects take.
    pub fn pose(&self) -> Pose {
        self.rig.pose(&self.nodes)
    }

    /// The posture `share` of the way to another: exactly this one at 0, and the other at 1.
    ///
    /// # Errors
    /// If the share is not from 0 to 1, or the other is not of the same `Model` or a clone of it.
    pub fn mix(&self, other: &Self, share: f32) -> Result<Self> {
        check::number("share", share, check::UNIT)?;
        if !Arc::ptr_eq(&self.rig, &other.rig) {
            let found = format_args!("of another model");
            return Err(check::invalid("the other posture", found, "of this one, or of its clone"));
        }
        let mut mixed = self.clone();
        mixed.move_toward(other, share);
        Ok(mixed)
    }

    /// A node's place within its parent.
    ///
    /// # Errors
    /// If there is no such node.
    pub fn transform(&self, node: usize) -> Result<NodeTransform> {
        self.check_node(node)?;
        Ok(self.nodes[node].local())
    }

    /// Puts a node somewhere else within its parent. Its children go along.
    ///
    /// # Errors
    /// If there is no such node, a number is not finite, or the rotation is zero.
    pub fn set_transform(&mut self, node: usize, transform: NodeTransform) -> Result<()> {
        self.check_node(node)?;
        check::numbers("transform.translation", &transform.translation, check::ANY)?;
        check::numbers("transform.scale", &transform.scale, check::ANY)?;
        let rotation = check::rotation("transform.rotation", transform.rotation)?;
        self.nodes[node].set_local(transform.with_rotation(rotation));
        Ok(())
    }

    /// Turns a node further by a quaternion, about its own origin and axes.
    ///
    /// # Errors
    /// If there is no such node, or the rotation is zero or not finite.
    pub fn turn(&mut self, node: usize, rotation: impl Into<[f32; 4]>) -> Result<()> {
        let (own, turn) = (self.transform(node)?, check::rotation("rotation", rotation.into())?);
        self.set_transform(node, own.with_rotation(Quat::from_array(own.rotation) * turn))
    }

    /// For each node, the matrix from its space to the scene's, such as to hang a hat on it.
    pub fn node_matrices(&self) -> Vec<Matrix> {
        self.rig.worlds(&self.nodes).into_iter().map(narrow).collect()
    }

    fn move_toward(&mut self, other: &Self, share: f32) {
        if share == 1.0 {
            self.nodes.clone_from(&other.nodes);
        } else if share > 0.0 {
            let pairs = self.nodes.iter_mut().zip(&other.nodes);
            pairs.for_each(|(own, other)| own.move_toward(other, share));
        }
    }

    fn check_node(&self, node: usize) -> Result<()> {
        if node < self.nodes.len() {
            return Ok(());
        }
        let expected = format_args!("below the number of nodes, {}", self.nodes.len());
        Err(check::invalid("node", node, expected))
    }
}
