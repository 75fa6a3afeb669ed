//! Making a model of a mesh that came from no file.

use std::collections::BTreeSet;

use glam::Vec3;
use serde_json::json;

use super::Model;
use super::attributes::{add_attribute, add_indices, padded};
use super::document::Document;
use super::glb::Glb;
use crate::{Mesh, Result};

impl Model {
    /// A model of one node, so that a mesh of your own can be exported too. It has the mesh as it
    /// stands at rest, with a primitive for each run of one material.
    ///
    /// # Errors
    /// If the mesh is too large for a `.glb`.
    pub fn from_mesh(mesh: &Mesh) -> Result<Self> {
        let (mesh, empty) =
            (mesh.frozen(), Document::parse(br#"{"asset": {"version": "2.0"}}"#, None)?);
        let (mut glb, mut primitives) = (Glb::new(&empty), Vec::new());
        let unit = |&normal: &[f32; 3]| Vec3::from(normal).normalize_or(Vec3::Y).to_array();
        let normals: Vec<[f32; 3]> = mesh.normals().iter().map(unit).collect();
        for (material, range) in mesh.material_ranges() {
            let corners = mesh.triangles()[range].as_flattened();
            let used: Vec<u32> = BTreeSet::from_iter(corners.iter().copied()).into_iter().collect();
            let mut attributes = json!({});
            let mut add = |name: &str, values: &[f32]| {
                let width = values.len() / mesh.positions().len();
                let value = |&vertex: &u32| padded(&values[width * vertex as usize..][..width]);
                attributes[name] = add_attribute(
                    &mut glb,
                    name,
                    &used.iter().map(value).collect::<Vec<_>>(),
                    width,
                )
                .into();
            };
            add("POSITION", mesh.positions().as_flattened());
            add("NORMAL", normals.as_flattened());
            mesh.tangents().inspect(|tangents| add("TANGENT", tangents.as_flattened()));
            mesh.uvs().inspect(|uvs| add("TEXCOORD_0", uvs.as_flattened()));
            mesh.paint
                .iter()
                .enumerate()
                .for_each(|(set, paint)| add(&format!("COLOR_{set}"), paint.colors.as_flattened()));
            let indices: Vec<u32> = corners
                .iter()
                .map(|corner| used.partition_point(|vertex| vertex < corner) as u32)
                .collect();
            let indices = add_indices(&mut glb, &indices);
            primitives.push(
                json!({ "attributes": attributes, "indices": indices, "material": material }),
            );
        }
        for name in mesh.material_names() {
            glb.push(
                "materials",
                json!({ "name": name, "pbrMetallicRoughness": { "metallicFactor": 0 } }),
            );
        }
        if !primitives.is_empty() {
            for (list, item) in [
                ("meshes", json!({ "primitives": primitives })),
                ("nodes", json!({ "mesh": 0 })),
                ("scenes", json!({ "nodes": [0] })),
            ] {
                glb.push(list, item);
            }
            glb.json["scene"] = 0.into();
        }
        Self::from_bytes(&glb.finish()?)
    }
}
