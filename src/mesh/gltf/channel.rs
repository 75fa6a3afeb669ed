//! What an animation's channels change, whether they name it plainly or by a JSON pointer.

use serde_json::Value;

use super::document::Document;
use super::extensions::POINTER;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Property {
    Translation,
    Rotation,
    Scale,
    MorphWeights,
    OneMorphWeight(usize),
    Visibility,
}

impl Property {
    fn named(path: &str) -> Option<Self> {
        Some(match path {
            "translation" => Self::Translation,
            "rotation" => Self::Rotation,
            "scale" => Self::Scale,
            "weights" => Self::MorphWeights,
            "extensions/KHR_node_visibility/visible" => Self::Visibility,
            _ => Self::OneMorphWeight(path.strip_prefix("weights/")?.parse().ok()?),
        })
    }
}

pub(super) struct Channel {
    pub node: u32,
    pub property: Property,
    pub sampler: usize,
}

impl Channel {
    /// Those channels of an animation that change a node.
    pub fn all(document: &Document, animation: usize) -> impl Iterator<Item = Self> {
        let channels = document.json["animations"][animation]["channels"].as_array();
        channels.into_iter().flatten().filter_map(|channel| Self::read(document, channel))
    }

    fn read(document: &Document, channel: &Value) -> Option<Self> {
        let target = &channel["target"];
        let (node, path) = match target["extensions"][POINTER]["pointer"].as_str() {
            Some(pointer) if target["path"] == "pointer" => {
                let (node, path) = pointer.strip_prefix("/nodes/")?.split_once('/')?;
                // A pointer to nothing changes nothing.
                (node.parse().ok().filter(|&node| node < document.root.nodes.len() as u64)?, path)
            }
            _ => (target["node"].as_u64()?, target["path"].as_str()?),
        };
        Some(Self {
            node: node.try_into().ok()?,
            property: Property::named(path)?,
            sampler: channel["sampler"].as_u64()?.try_into().ok()?,
        })
    }
}
