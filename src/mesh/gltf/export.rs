//! Writing a model back with its vertices moved, and everything else as it was.

use std::collections::HashMap;
use std::path::Path;

use glam::{DMat3, Mat4, Vec3};
use gltf::json::Index;
use serde_json::{Value, json};

use super::Model;
use super::attributes::{add_attribute, add_indices, padded};
use super::extensions::INSTANCING;
use super::flatten::Placed;
use super::glb::{Glb, items};
use super::mending::mend_decoded;
use crate::mesh::Subdivision;
use crate::support::matrix::narrow;
use crate::{Error, Matrix, Mesh, Result};

/// A model's frozen mesh, before and after its vertices were moved.
pub(crate) struct Change<'a> {
    pub rest: &'a Mesh,
    pub moved: &'a Mesh,
    pub cut: &'a Subdivision,
    /// Gives where these transforms of the scene's space go.
    pub bend_sockets: &'a dyn Fn(&[Matrix]) -> Result<Vec<Matrix>>,
}

/// The vertices that one primitive is written with.
struct Vertices {
    /// Their indices in the mesh: first the file's own, and then any that were added.
    in_mesh: Vec<usize>,
    /// The added ones, numbered within the primitive.
    cut: Subdivision,
    /// `None` where the file's still hold.
    triangles: Option<Vec<u32>>,
}

impl Vertices {
    fn of(part: &Placed, change: &Change<'_>, is_mirrored: bool) -> Self {
        let [start, end] =
            [part.triangles.start, part.triangles.end].map(|at| change.cut.starts[at] as usize);
        let pieces = &change.rest.triangles()[start..end];
        let mut in_mesh: Vec<usize> = part
            .vertices
            .clone()
            .chain(pieces.as_flattened().iter().map(|&vertex| vertex as usize))
            .collect();
        in_mesh.sort_unstable();
        in_mesh.dedup();
        let own = |vertex: u32| in_mesh.partition_point(|&other| other < vertex as usize) as u32;
        let first_added = change.rest.positions().len() - change.cut.parents.len();
        let parents = (in_mesh[part.vertices.len()..].iter())
            .map(|vertex| change.cut.parents[vertex - first_added])
            .map(|(ends, share)| (ends.map(own), share));
        let corners =
            |&[a, b, c]: &[u32; 3]| if is_mirrored { [a, c, b] } else { [a, b, c] }.map(own);
        Self {
            cut: Subdivision { parents: parents.collect(), starts: Vec::new() },
            triangles: (pieces.len() > part.triangles.len())
                .then(|| pieces.iter().flat_map(corners).collect()),
            in_mesh,
        }
    }
}

impl Model {
    pub(crate) fn to_glb(&self, change: &Change<'_>) -> Result<Vec<u8>> {
        let own_vertices = change.rest.positions().len() - change.cut.parents.len();
        if own_vertices != self.mesh.positions().len()
            || change.cut.starts.len() != self.mesh.triangles().len() + 1
        {
            return Err(Error::CannotExport("the rig was made from another mesh".into()));
        }
        let nodes = || self.parts.chunk_by(|a, b| a.node == b.node);
        if !nodes().any(is_bendable) {
            return Err(Error::CannotExport(format!(
                "nothing is left to bend, since all its meshes are skinned or morphed, as that of \
                 node `{}` is; apply that in your modelling tool first",
                self.unbent_nodes().into_iter().next().unwrap_or_default()
            )));
        }
        self.document.budget.renew();
        let mut glb = Glb::new(&self.document);
        mend_decoded(&self.document, &mut glb)?;
        // Bending reads the same accessors again.
        self.document.budget.renew();
        let mut users: HashMap<u64, usize> = HashMap::new();
        items(&mut glb.json, "nodes")
            .filter_map(|node| node.get("mesh")?.as_u64())
            .for_each(|mesh| *users.entry(mesh).or_default() += 1);
        for parts in nodes().filter(|parts| is_bendable(parts)) {
            let node = parts[0].node;
            let shared = glb.json["nodes"][node]["mesh"].as_u64().ok_or_else(unusual)?;
            // Each instance has a joint.
            let mut instances: Vec<&Placed> = parts.iter().collect();
            instances.sort_by_key(|part| part.joint);
            let instances: Vec<_> = instances.chunk_by(|a, b| a.joint == b.joint).collect();
            let remaining = users.entry(shared).or_insert(1);
            *remaining += instances.len() - 1;
            for (number, parts) in instances.iter().enumerate() {
                let mesh = self.bent_mesh(&mut glb, shared as usize, parts, change)?;
                // Nodes that share a mesh are bent differently, so all but the last get a copy.
                *remaining -= 1;
                let mesh = if *remaining == 0 {
                    glb.json["meshes"][shared as usize] = mesh;
                    shared as usize
                } else {
                    glb.push("meshes", mesh)
                };
                match instances.len() {
                    1 => glb.json["nodes"][node]["mesh"] = mesh.into(),
                    _ => self.add_instance(&mut glb, parts[0], number, mesh),
                }
            }
        }
        if !items(&mut glb.json, "nodes")
            .any(|node| node.get("extensions").is_some_and(|all| all.get(INSTANCING).is_some()))
        {
            glb.undeclare(|name| name == INSTANCING);
        }
        self.move_sockets(&mut glb, change.bend_sockets)?;
        glb.finish()
    }

    /// The names of the nodes that an export of a bent model leaves as they are, because they are
    /// skinned or morphed. One without a name is given by its number.
    pub fn unbent_nodes(&self) -> Vec<String> {
        let nodes = self.parts.chunk_by(|a, b| a.node == b.node).filter(|own| !is_bendable(own));
        let name =
            |node: usize| self.document.root.nodes[node].name.clone().unwrap_or(node.to_string());
        nodes.map(|parts| name(parts[0].node)).collect()
    }

    pub(crate) fn require_other_file(&self, path: &Path) -> Result<()> {
        if self.source.is_some() && path.canonicalize().ok() == self.source {
            return Err(Error::CannotExport(format!(
                "{} is the model's own file; choose another name",
                path.display()
            )));
        }
        Ok(())
    }

    fn bent_mesh(
        &self,
        glb: &mut Glb<'_>,
        index: usize,
        parts: &[&Placed],
        change: &Change<'_>,
    ) -> Result<Value> {
        let mut mesh = glb.json["meshes"][index].clone();
        for part in parts {
            let primitive = items(&mut mesh, "primitives")
                .nth(part.number)
                .filter(|primitive| primitive["attributes"].is_object());
            self.rewrite(glb, primitive.ok_or_else(unusual)?, part, change)?;
        }
        Ok(mesh)
    }

    /// Instances are bent differently too, so each becomes a child of the node that had them.
    fn add_instance(&self, glb: &mut Glb<'_>, part: &Placed, number: usize, mesh: usize) {
        let matrix = narrow(self.rig.joints[part.joint].inverse_bind);
        let name = self.document.root.nodes[part.node].name.as_deref().unwrap_or("instance");
        let name = format!("{name} {number}");
        let child = glb
            .push("nodes", json!({ "name": name, "mesh": mesh, "matrix": matrix.as_flattened() }));
        let parent = &mut glb.json["nodes"][part.node];
        match parent["children"].as_array_mut() {
            Some(children) => children.push(child.into()),
            None => parent["children"] = json!([child]),
        }
        parent.get_mut("extensions").and_then(|all| all.as_object_mut()?.remove(INSTANCING));
        let is_left = |key: &String, value: &mut Value| {
            !["mesh", "weights"].contains(&key.as_str())
                && (key != "extensions" || *value != json!({}))
        };
        parent.as_object_mut().into_iter().for_each(|fields| fields.retain(is_left));
    }

    fn rewrite(
        &self,
        glb: &mut Glb<'_>,
        primitive: &mut Value,
        part: &Placed,
        change: &Change<'_>,
    ) -> Result<()> {
        let placement = DMat3::from_mat4(
            Mat4::from_cols_array_2d(&self.mesh.rest_pose().joints[part.joint]).as_dmat4(),
        );
        // A node that is scaled to nothing shows nothing.
        let Some(undo) = placement.try_inverse().filter(|_| !part.triangles.is_empty()) else {
            return Ok(());
        };
        let vertices = Vertices::of(part, change, placement.determinant() < 0.0);
        let is_cut = vertices.triangles.is_some();
        let wide = |vector: &[f32]| Vec3::from_slice(vector).as_dvec3();
        for (name, accessor) in primitive["attributes"].as_object_mut().into_iter().flatten() {
            if !is_cut && !["POSITION", "NORMAL", "TANGENT"].contains(&name.as_str()) {
                continue;
            }
            let (mut values, width) = self.attribute(accessor, part)?;
            vertices.cut.extend(&mut values);
            for (value, &vertex) in values.iter_mut().zip(&vertices.in_mesh) {
                let moved = match (name.as_str(), change.moved.tangents()) {
                    // As a difference, so that what stayed keeps its very bits.
                    ("POSITION", _) => {
                        wide(value)
                            + undo
                                * (wide(&change.moved.positions()[vertex])
                                    - wide(&change.rest.positions()[vertex]))
                    }
                    ("NORMAL", _) => (placement.transpose()
                        * wide(&change.moved.normals()[vertex]))
                    .normalize_or(wide(value)),
                    ("TANGENT", Some(tangents)) => {
                        value[3] = value[3].signum();
                        (undo * wide(&tangents[vertex])).normalize_or(wide(value))
                    }
                    _ => continue,
                };
                moved.as_vec3().write_to_slice(value);
            }
            *accessor = add_attribute(glb, name, &values, width).into();
        }
        if let (Some(indices), Some(fields)) = (vertices.triangles, primitive.as_object_mut()) {
            fields.insert("indices".into(), add_indices(glb, &indices).into());
            fields.remove("mode");
            // Targets that move no vertex must stay, since weights and animations count on them.
            let targets = items(primitive, "targets").filter_map(Value::as_object_mut);
            for (name, accessor) in targets.flatten() {
                let (mut values, width) = self.attribute(accessor, part)?;
                vertices.cut.extend(&mut values);
                *accessor = add_attribute(glb, name, &values, width).into();
            }
        }
        Ok(())
    }

    /// Each vertex's value, and how many of its components count.
    fn attribute(&self, accessor: &Value, part: &Placed) -> Result<(Vec<[f32; 4]>, usize)> {
        let index =
            accessor.as_u64().and_then(|index| index.try_into().ok()).ok_or_else(unusual)?;
        let (values, width) = self.document.floats(Index::new(index))?;
        if width > 4 || values.len() != width * part.vertices.len() {
            return Err(super::malformed(format_args!(
                "accessor {index} does not hold a vector for each vertex"
            )));
        }
        Ok((values.chunks(width).map(padded).collect(), width))
    }
}

/// Whether an export can bend the node that these are all the parts of.
fn is_bendable(parts: &[Placed]) -> bool {
    parts.iter().all(|part| part.is_rigid)
}

pub(super) fn unusual() -> Error {
    super::malformed("a node or a primitive is not an object")
}
