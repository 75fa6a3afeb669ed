//! Which nodes `KHR_node_visibility` can hide.
//!
//! A hidden part stays in the mesh, and a pose shrinks it to a point, since a clip may show it.
//! Only a part that can never be seen is left out, and only if the file requires the extension.
//! Saved states name triangles by number, so a file that loads without it must keep them all.

use super::Clip;
use super::document::Document;
use super::extensions::VISIBILITY;
use super::rig::Rig;

#[derive(Clone, Copy, Default)]
pub(super) struct Visibility {
    /// The nearest node, from this one upward, that is ever hidden.
    pub switch: Option<usize>,
    pub is_left_out: bool,
}

impl Visibility {
    /// One for each node.
    pub fn of_nodes(document: &Document, rig: &Rig, clips: &[Clip]) -> Vec<Self> {
        let mut is_animated = vec![false; rig.rest.len()];
        clips.iter().flat_map(Clip::switched_nodes).for_each(|node| is_animated[node] = true);
        let may_leave_out = document.requires(VISIBILITY);
        let mut nodes = vec![Self::default(); rig.rest.len()];
        for &(node, parent) in &rig.order {
            let above = parent.map(|parent| nodes[parent]).unwrap_or_default();
            let is_hidden = !rig.rest[node].is_visible();
            nodes[node] = Self {
                switch: (is_hidden || is_animated[node]).then_some(node).or(above.switch),
                is_left_out: above.is_left_out || may_leave_out && is_hidden && !is_animated[node],
            };
        }
        nodes
    }
}
