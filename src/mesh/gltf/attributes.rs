//! Adding a primitive's attributes and indices to a `.glb`.

use glam::Vec3;
use serde_json::json;

use super::glb::{FOR_INDICES, FOR_VERTICES, Glb};

const FLOAT: u32 = 5126;
const SHORT: u32 = 5123;
const INTEGER: u32 = 5125;

pub(super) fn padded(value: &[f32]) -> [f32; 4] {
    std::array::from_fn(|at| value.get(at).copied().unwrap_or(0.0))
}

pub(super) fn add_indices(glb: &mut Glb<'_>, indices: &[u32]) -> usize {
    let (size, kind) =
        if indices.iter().all(|&index| index < 0xffff) { (2, SHORT) } else { (4, INTEGER) };
    let view = glb.add_view(
        indices.iter().flat_map(|index| index.to_le_bytes().into_iter().take(size)).collect(),
        Some(FOR_INDICES),
    );
    let count = indices.len();
    let accessor =
        json!({ "bufferView": view, "componentType": kind, "count": count, "type": "SCALAR" });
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
    let (view, shape) =
        (glb.add_view(bytes, Some(FOR_VERTICES)), ["SCALAR", "VEC2", "VEC3", "VEC4"][width - 1]);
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
