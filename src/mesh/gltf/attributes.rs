//! Adding a primitive's attributes and indices to a `.glb`.

use glam::Vec3;
use serde_json::{Value, json};

use super::glb::{FOR_INDICES, FOR_VERTICES, Glb};

const FLOAT: u32 = 5126;
const SHORT: u32 = 5123;
const INTEGER: u32 = 5125;

/// The types of accessors with 1 to 4 components.
pub(super) const SHAPES: [&str; 4] = ["SCALAR", "VEC2", "VEC3", "VEC4"];

pub(super) fn padded(value: &[f32]) -> [f32; 4] {
    std::array::from_fn(|at| value.get(at).copied().unwrap_or(0.0))
}

/// An accessor that lacks only its view, and the data for that.
pub(super) fn index_data(indices: &[u32]) -> (Value, Vec<u8>) {
    let (size, kind) =
        if indices.iter().all(|&index| index < 0xffff) { (2, SHORT) } else { (4, INTEGER) };
    (
        json!({ "componentType": kind, "count": indices.len(), "type": "SCALAR" }),
        indices.iter().flat_map(|index| index.to_le_bytes().into_iter().take(size)).collect(),
    )
}

pub(super) fn add_indices(glb: &mut Glb<'_>, indices: &[u32]) -> usize {
    let (mut accessor, bytes) = index_data(indices);
    accessor["bufferView"] = glb.add_view(bytes, Some(FOR_INDICES)).into();
    glb.push("accessors", accessor)
}

pub(super) fn add_attribute(
    glb: &mut Glb<'_>,
    name: &str,
    values: &[[f32; 4]],
    width: usize,
) -> usize {
    let components = values.iter().flat_map(|value| &value[..width]);
    let (bytes, kind) = if name.starts_with("JOINTS_") {
        (components.flat_map(|&joint| (joint as u16).to_le_bytes()).collect(), SHORT)
    } else {
        (components.flat_map(|value| value.to_le_bytes()).collect(), FLOAT)
    };
    let (view, shape) = (glb.add_view(bytes, Some(FOR_VERTICES)), SHAPES[width - 1]);
    let mut accessor =
        json!({ "bufferView": view, "componentType": kind, "count": values.len(), "type": shape });
    if name == "POSITION" {
        for (key, pick) in [("min", Vec3::min as fn(Vec3, Vec3) -> Vec3), ("max", Vec3::max)] {
            accessor[key] = json!(
                values
                    .iter()
                    .map(|value| Vec3::from_slice(value))
                    .reduce(pick)
                    .unwrap_or_default()
                    .to_array()
            );
        }
    }
    glb.push("accessors", accessor)
}
