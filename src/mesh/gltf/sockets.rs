//! Moving a bent model's empty nodes, which games hang lamps, signs and effects on.

use glam::{DMat4, Mat4};
use serde_json::json;

use super::Model;
use super::channel::{Channel, Property};
use super::export::unusual;
use super::glb::Glb;
use crate::support::matrix::narrow;
use crate::{Matrix, Result};

impl Model {
    pub(super) fn move_sockets(
        &self,
        glb: &mut Glb<'_>,
        bend: &dyn Fn(&[Matrix]) -> Result<Vec<Matrix>>,
    ) -> Result<()> {
        let (sockets, rest) = (self.sockets()?, self.rig.worlds(&self.rig.rest));
        if sockets.is_empty() {
            return Ok(());
        }
        let before: Vec<Matrix> = sockets.iter().map(|&node| narrow(rest[node])).collect();
        let mut targets = vec![None; rest.len()];
        for ((&node, before), after) in sockets.iter().zip(&before).zip(bend(&before)?) {
            let wide = Mat4::from_cols_array_2d(&after).as_dmat4();
            targets[node] = Some(if after == *before { rest[node] } else { wide });
        }
        let mut worlds = rest;
        for &(node, parent) in &self.rig.order {
            let above = parent.map_or(DMat4::IDENTITY, |parent| worlds[parent]);
            let own = self.rig.rest[node].transform();
            worlds[node] = above * own;
            let target = targets[node].filter(|&target| target != worlds[node]);
            let Some((target, undo)) = target.zip(above.try_inverse()) else { continue };
            // Under a parent that is scaled unevenly the turn would shear, which a node cannot.
            let (scale, rotation, translation) = (undo * target).to_scale_rotation_translation();
            let (rotation, own_scale) =
                (rotation.normalize(), own.to_scale_rotation_translation().0);
            let scale = own_scale.copysign(scale);
            let fields = glb.json["nodes"][node].as_object_mut().ok_or_else(unusual)?;
            if !(rotation.is_finite() && scale.is_finite() && translation.as_vec3().is_finite()) {
                continue;
            }
            fields.remove("matrix");
            fields.extend([
                ("translation".into(), json!(translation.as_vec3().to_array())),
                ("rotation".into(), json!(rotation.as_quat().to_array())),
                ("scale".into(), json!(scale.as_vec3().to_array())),
            ]);
            worlds[node] =
                above * DMat4::from_scale_rotation_translation(scale, rotation, translation);
        }
        Ok(())
    }

    /// The scene's nodes that can be moved without moving a mesh, a joint or a camera. What hangs
    /// on a joint belongs to its character, and the place of an animated node is the animation's.
    fn sockets(&self) -> Result<Vec<usize>> {
        let root = &self.document.root;
        let mut is_held = vec![false; root.nodes.len()];
        let hold = |is_held: &mut [bool], node: usize| {
            is_held.get_mut(node).into_iter().for_each(|own| *own = true);
        };
        let joints = root.skins.iter().flat_map(|skin| &skin.joints);
        joints.for_each(|joint| hold(&mut is_held, joint.value()));
        let descent = || self.rig.order.iter().filter_map(|&(node, above)| Some((node, above?)));
        descent().for_each(|(node, parent)| is_held[node] |= is_held[parent]);
        let channels = (0..root.animations.len()).flat_map(|at| Channel::all(&self.document, at));
        let moving = channels.filter(|channel| channel.property != Property::Visibility);
        moving.for_each(|channel| hold(&mut is_held, channel.node as usize));
        for (own, node) in is_held.iter_mut().zip(&root.nodes) {
            *own |= node.mesh.is_some() || node.camera.is_some();
        }
        descent().rev().for_each(|(node, parent)| is_held[parent] |= is_held[node]);
        Ok(self.rig.shown(&self.document)?.into_iter().filter(|&node| !is_held[node]).collect())
    }
}
