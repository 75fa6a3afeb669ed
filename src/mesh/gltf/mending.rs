//! Making decoded data valid on export. Compression rounds numbers, after which a file's bounds no
//! longer fit them and its skin weights no longer sum to 1. glTF allows that only while compressed.

use std::collections::HashMap;

use gltf::json::accessor::{ComponentType, GenericComponentType};
use gltf::json::mesh::Semantic;
use gltf::json::validation::Checked;
use gltf::json::{Accessor, Index};

use super::attributes::add_attribute;
use super::document::Document;
use super::glb::Glb;
use crate::Result;

/// Call it before anything else has changed the meshes.
pub(super) fn mend_decoded(document: &Document, glb: &mut Glb<'_>) -> Result<()> {
    correct_bounds(document, glb)?;
    normalize_weights(document, glb)
}

fn is_decoded_float(document: &Document, accessor: &Accessor) -> bool {
    matches!(accessor.component_type, Checked::Valid(GenericComponentType(ComponentType::F32)))
        && accessor.buffer_view.is_some_and(|view| document.unpacked.contains_key(&view.value()))
}

fn correct_bounds(document: &Document, glb: &mut Glb<'_>) -> Result<()> {
    for (index, accessor) in document.root.accessors.iter().enumerate() {
        if accessor.min.is_none() || !is_decoded_float(document, accessor) {
            continue;
        }
        let (values, width) = document.floats(Index::new(index as u32))?;
        for (key, pick) in [("min", f32::min as fn(f32, f32) -> f32), ("max", f32::max)] {
            let bound = |axis| values.iter().skip(axis).step_by(width).copied().reduce(pick);
            if let Some(own) = glb.json["accessors"][index].get_mut(key) {
                *own = (0..width).filter_map(bound).collect();
            }
        }
    }
    Ok(())
}

fn normalize_weights(document: &Document, glb: &mut Glb<'_>) -> Result<()> {
    let mut written = HashMap::new();
    for (index, mesh) in document.root.meshes.iter().enumerate() {
        for (number, primitive) in mesh.primitives.iter().enumerate() {
            let find = |set| primitive.attributes.get(&Checked::Valid(Semantic::Weights(set)));
            let sets: Vec<Index<Accessor>> = (0..).map_while(find).copied().collect();
            let is_rounded =
                |&set| document.get(set).is_ok_and(|own| is_decoded_float(document, own));
            if !sets.iter().any(is_rounded) {
                continue;
            }
            if !written.contains_key(&sets) {
                written.insert(sets.clone(), add_weights(document, glb, &sets)?);
            }
            for (set, &accessor) in written[&sets].iter().enumerate() {
                let place = format!("/meshes/{index}/primitives/{number}/attributes/WEIGHTS_{set}");
                glb.json.pointer_mut(&place).into_iter().for_each(|own| *own = accessor.into());
            }
        }
    }
    Ok(())
}

/// Adds copies of a primitive's sets of weights, scaled so that each vertex's sum to 1.
fn add_weights(
    document: &Document,
    glb: &mut Glb<'_>,
    sets: &[Index<Accessor>],
) -> Result<Vec<usize>> {
    let mut sets =
        sets.iter().map(|&set| document.vectors::<4>(set)).collect::<Result<Vec<_>>>()?;
    for vertex in 0..sets.iter().map(Vec::len).min().unwrap_or(0) {
        let sum: f32 = sets.iter().flat_map(|set| set[vertex]).sum();
        if sum > 0.0 {
            sets.iter_mut().for_each(|set| set[vertex] = set[vertex].map(|weight| weight / sum));
        }
    }
    Ok(sets.iter().map(|set| add_attribute(glb, "WEIGHTS", set, 4)).collect())
}
