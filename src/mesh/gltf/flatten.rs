//! Joining a scene's nodes and primitives into one mesh.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use glam::{DMat4, Mat4};
use gltf::json::material::AlphaMode;
use gltf::json::validation::Checked;
use gltf::json::{self, Index};

use super::accessor::MAX_ITEMS;
use super::document::Document;
use super::extensions::INSTANCING;
use super::primitive::Primitive;
use super::rig::{Joint, Rig, unit_rotation};
use super::visibility::Visibility;
use super::{Clip, malformed};
use crate::mesh::{Influence, Nodes, Paint, Skin};
use crate::support::check;
use crate::{Mesh, ModelMaterial, Result};

/// A primitive where the scene shows it.
struct Part {
    primitive: Arc<Primitive>,
    /// Its skin's joints among the mesh's, or its one rigid joint.
    joints: Range<usize>,
    skinned: bool,
    node: usize,
    /// Among its mesh's primitives.
    number: usize,
}

/// Where one of a node's primitives went in the mesh.
#[derive(Clone, Debug)]
pub(super) struct Placed {
    pub node: usize,
    pub number: usize,
    pub joint: usize,
    pub vertices: Range<usize>,
    pub triangles: Range<usize>,
    /// Whether its vertices are the file's, moved by one matrix.
    pub is_rigid: bool,
}

/// Joins the scene's parts into one mesh, and gives the rig its joints and morphed nodes.
pub(super) fn scene(
    document: &Document,
    rig: &mut Rig,
    clips: &[Clip],
) -> Result<(Mesh, Vec<Placed>)> {
    let parts = parts(document, rig, clips)?;
    let name = |name: &Option<String>| name.clone().unwrap_or_default();
    for &Joint { node, .. } in &rig.joints {
        document
            .budget
            .spend(1, 256 + document.root.nodes[node].name.as_ref().map_or(0, String::len))?;
    }
    let joint_names =
        rig.joints.iter().map(|joint| name(&document.root.nodes[joint.node].name)).collect();
    let material_names = document.root.materials.iter().map(|material| name(&material.name));
    let most = |count: fn(&Primitive) -> usize| {
        parts.iter().map(|part| count(&part.primitive)).max().unwrap_or(0)
    };
    let per_vertex = (4 * most(|primitive| primitive.influences.len())).max(1);
    let vertex_bytes = 64 + 8 * per_vertex + 16 * most(|primitive| primitive.paint.len());
    for Part { primitive, .. } in &parts {
        document.budget.spend(primitive.positions.len(), vertex_bytes)?;
        document.budget.spend(primitive.triangles.len() + 4 * primitive.morphs.len(), 16)?;
    }
    let mut mesh = Mesh {
        material_names: material_names.chain([String::new()]).collect(),
        nodes: Nodes {
            names: document.root.nodes.iter().map(|node| name(&node.name)).collect(),
            descent: rig.order.iter().filter_map(|&(node, above)| Some((node, above?))).collect(),
            of_triangles: Vec::new(),
        },
        paint: vec![Paint::default(); most(|primitive| primitive.paint.len())],
        rest_pose: rig.unhidden_pose(&rig.rest),
        ..Mesh::new(Vec::new(), Vec::new())?
    };
    let (mut influences, mut morphs, mut placed) = (Vec::new(), Vec::new(), Vec::new());
    for part in &parts {
        let (first, first_triangle) = (mesh.positions.len(), mesh.triangles.len());
        morphs.extend(part.primitive.morphs.iter().map(|&(vertex, delta)| (first + vertex, delta)));
        append_influences(part, per_vertex, &mut influences)?;
        mesh.append_surface(part.primitive.surface());
        mesh.triangle_materials.resize(mesh.triangles.len(), part.primitive.material as u32);
        mesh.nodes.of_triangles.resize(mesh.triangles.len(), part.node as u32);
        placed.push(Placed {
            node: part.node,
            number: part.number,
            joint: part.joints.start,
            vertices: first..mesh.positions.len(),
            triangles: first_triangle..mesh.triangles.len(),
            is_rigid: !part.skinned && part.primitive.morphs.is_empty(),
        });
    }
    mesh.morphs = morphs;
    mesh.skin = Skin::new(joint_names, per_vertex, influences).map_err(malformed)?;
    check::each("positions", &mesh.positions, check::ANY).map_err(malformed)?;
    mesh.rest_pose.check(&mesh.rest_pose).map_err(malformed)?;
    if rig.joints.iter().any(|joint| joint.switch.is_some()) {
        hide_parts(&mut mesh, rig);
    }
    Ok((mesh, placed))
}

/// Hidden parts shrink onto a corner of a visible triangle, where they add nothing to the bounds.
fn hide_parts(mesh: &mut Mesh, rig: &mut Rig) {
    let visible = rig.visible(&rig.rest);
    if let Some(triangle) = mesh.nodes.of_triangles.iter().position(|&node| visible[node as usize])
    {
        let corner = mesh.in_checked_pose(&mesh.rest_pose)[mesh.triangles[triangle][0] as usize];
        // One that is out of range would make every pose invalid.
        if corner.position.iter().all(|at| check::ANY.contains(at)) {
            rig.vanishing_point = corner.position.into();
        }
    }
    let unhidden = std::mem::replace(&mut mesh.rest_pose, rig.pose(&rig.rest));
    mesh.unhidden_joints = Some(unhidden.joints);
}

fn parts(document: &Document, rig: &mut Rig, clips: &[Clip]) -> Result<Vec<Part>> {
    let visibility = Visibility::of_nodes(document, rig, clips);
    let (mut parts, mut skins) = (Vec::new(), HashMap::new());
    let (mut targets, mut size) = (0, 0);
    for index in rig.shown(document)? {
        let node = &document.root.nodes[index];
        let Visibility { switch, is_left_out } = visibility[index];
        let Some(mesh) = node.mesh.filter(|_| !is_left_out) else { continue };
        // Nodes share a skin's joints only if they are hidden together.
        let skin = match node.skin {
            Some(skin) if !skins.contains_key(&(skin, switch)) => {
                let joints = add_joints(rig, switch, skin_joints(document, skin)?);
                Some(skins.entry((skin, switch)).or_insert(joints).clone())
            }
            skin => skin.map(|skin| skins[&(skin, switch)].clone()),
        };
        let mut rigid = None;
        for (number, primitive) in document.get(mesh)?.primitives.iter().enumerate() {
            let Some(primitive) = Primitive::read(document, primitive, targets)?.map(Arc::new)
            else {
                continue;
            };
            let skin = skin.clone().filter(|_| !primitive.influences.is_empty());
            if skin.is_none() && rigid.is_none() {
                rigid = Some(add_joints(
                    rig,
                    switch,
                    instances(document, node)?
                        .into_iter()
                        .map(|instance| (index, instance))
                        .collect(),
                ));
            }
            let skinned = skin.is_some();
            let rigid_copies = rigid
                .clone()
                .filter(|_| !skinned)
                .into_iter()
                .flatten()
                .map(|joint| joint..joint + 1);
            for joints in skin.into_iter().chain(rigid_copies) {
                size += primitive
                    .positions
                    .len()
                    .max(primitive.triangles.len())
                    .max(primitive.morphs.len()) as u64;
                check::at_most(
                    "vertices or triangles in the scene",
                    size,
                    MAX_ITEMS,
                    "simplify the model",
                )?;
                document.budget.spend(1, 128)?;
                parts.push(Part {
                    primitive: Arc::clone(&primitive),
                    joints,
                    skinned,
                    node: index,
                    number,
                });
            }
        }
        targets += rig.rest[index].morph_weights.len();
        rig.morphed.push(index);
    }
    Ok(parts)
}

fn add_joints(rig: &mut Rig, switch: Option<usize>, joints: Vec<(usize, DMat4)>) -> Range<usize> {
    let first = rig.joints.len();
    rig.joints.extend(joints.into_iter().map(|(node, inverse_bind)| Joint {
        node,
        inverse_bind,
        switch,
    }));
    first..rig.joints.len()
}

fn skin_joints(document: &Document, index: Index<json::Skin>) -> Result<Vec<(usize, DMat4)>> {
    let skin = document.get(index)?;
    document.budget.spend(skin.joints.len(), 2 * size_of::<DMat4>())?;
    let binds = match skin.inverse_bind_matrices {
        Some(matrices) => document.vectors(matrices)?,
        None => vec![Mat4::IDENTITY.to_cols_array(); skin.joints.len()],
    };
    if binds.len() < skin.joints.len() {
        return Err(malformed(format_args!("skin {index} has fewer bind matrices than joints")));
    }
    let joint = |(&node, bind): (&Index<json::Node>, [f32; 16])| {
        document.get(node).map(|_| (node.value(), Mat4::from_cols_array(&bind).as_dmat4()))
    };
    skin.joints.iter().zip(binds).map(joint).collect()
}

/// Where `EXT_mesh_gpu_instancing` puts copies within a node; without it, the node itself.
fn instances(document: &Document, node: &json::Node) -> Result<Vec<DMat4>> {
    let extension = node.extensions.as_ref().and_then(|all| all.others.get(INSTANCING));
    let find =
        |name: &str| Some(Index::new(extension?["attributes"][name].as_u64()?.try_into().ok()?));
    let translations: Vec<[f32; 3]> =
        find("TRANSLATION").map_or(Ok(Vec::new()), |at| document.vectors(at))?;
    let rotations: Vec<[f32; 4]> =
        find("ROTATION").map_or(Ok(Vec::new()), |at| document.vectors(at))?;
    let scales: Vec<[f32; 3]> = find("SCALE").map_or(Ok(Vec::new()), |at| document.vectors(at))?;
    let instance = |at: usize| {
        let scale = scales.get(at).copied().unwrap_or([1.0; 3]);
        let rotation = unit_rotation(rotations.get(at).copied().unwrap_or_default());
        let translation = translations.get(at).copied().unwrap_or_default();
        Mat4::from_scale_rotation_translation(scale.into(), rotation, translation.into()).as_dmat4()
    };
    let count = translations.len().max(rotations.len()).max(scales.len()).max(1);
    document.budget.spend(count, 2 * size_of::<DMat4>())?;
    Ok((0..count).map(instance).collect())
}

fn append_influences(
    part: &Part,
    per_vertex: usize,
    influences: &mut Vec<Influence>,
) -> Result<()> {
    let sets = if part.skinned { part.primitive.influences.as_slice() } else { &[] };
    let unused = Influence { joint: part.joints.start as u32, weight: 0.0 };
    for vertex in 0..part.primitive.positions.len() {
        let end = influences.len() + per_vertex;
        for own in sets.iter().flat_map(|set| set[vertex]).filter(|own| own.weight > 0.0) {
            if own.joint as usize >= part.joints.len() {
                return Err(malformed(format_args!(
                    "a vertex follows joint {} of a skin with {}",
                    own.joint,
                    part.joints.len()
                )));
            }
            influences.push(Influence { joint: unused.joint + own.joint, ..own });
        }
        // A vertex with no weight at all follows its first joint.
        influences.resize(end, unused);
    }
    Ok(())
}

pub(super) fn materials(document: &Document) -> Vec<ModelMaterial> {
    let mut images = HashMap::new();
    let mut image = |texture: &json::texture::Info| {
        let source = document.get(texture.index).ok()?.source;
        images.entry(source).or_insert_with(|| document.image(source).ok()).clone()
    };
    let fallback = json::Material::default();
    let read = |material: &json::Material| ModelMaterial {
        base_color: material.pbr_metallic_roughness.base_color_factor.0,
        base_color_image: material
            .pbr_metallic_roughness
            .base_color_texture
            .as_ref()
            .and_then(&mut image),
        alpha_cutoff: match material.alpha_mode {
            Checked::Valid(AlphaMode::Mask) => Some(material.alpha_cutoff.unwrap_or_default().0),
            _ => None,
        },
        is_blended: material.alpha_mode == Checked::Valid(AlphaMode::Blend),
    };
    document.root.materials.iter().chain([&fallback]).map(read).collect()
}
