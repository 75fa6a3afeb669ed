//! Bevy's meshes as one of the library's.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use bevy::math::Affine3A;
use bevy::mesh::VertexAttributeValues::{Float32x2, Float32x3, Float32x4, Uint16x4};
use bevy::mesh::morph::MorphAttributes;
use bevy::mesh::{MeshAccessError, MeshVertexAttribute, PrimitiveTopology, VertexAttributeValues};
use bevy::prelude::*;
use ferrofx::Pose;

use super::parts::Part;
use crate::faults::Fault;
use crate::shape::Outline;
use crate::tracking::{matrix, mean_scale};

/// A figure's parts joined in its rest pose, in the space of its entity.
pub(crate) struct Geometry {
    /// No other geometry has had it.
    pub id: u64,
    /// Each piece is one of its materials.
    pub mesh: ferrofx::Mesh,
    pub size: Vec3,
    pub outline: Outline,
    pub pieces: Vec<Piece>,
}

/// What became of one part.
pub(crate) struct Piece {
    pub vertices: Range<usize>,
    /// From the part's own vertices to those of the joined mesh.
    pub rest: Affine3A,
    pub is_skinned: bool,
    pub target_count: usize,
    joint_count: usize,
}

impl Geometry {
    pub(super) fn new(parts: &[Part<'_>]) -> Result<Self, Fault> {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let in_part =
            |part: &Part<'_>, fault| Fault(format!("the mesh of {}: {fault}", part.entity));
        let surface_of = |part| surface(part).map_err(|fault| in_part(part, fault));
        let surfaces = parts.iter().map(surface_of).collect::<Result<Vec<_>, _>>()?;
        let both = || parts.iter().zip(&surfaces);

        let (mut pieces, mut materials) = (Vec::<Piece>::new(), Vec::new());
        for (part, surface) in both() {
            let (start, count) =
                (pieces.last().map_or(0, |it| it.vertices.end), surface.positions().len());
            materials.extend(surface.triangles().iter().map(|_| pieces.len() as u32));
            pieces.push(Piece {
                vertices: start..start + count,
                rest: part.rest(),
                is_skinned: part.is_skinned,
                target_count: morph_targets(part).len().checked_div(count).unwrap_or(0),
                joint_count: part.joints.len(),
            });
        }
        let names = parts.iter().map(|part| part.material.into()).collect();
        let placed = both().map(|(part, surface)| (part.node, surface, matrix(part.rest())));
        let mesh = ferrofx::Mesh::join(placed)?.with_materials(names, materials)?;
        let mesh = with_morph_targets(with_skin(mesh, parts, &pieces)?, parts, &pieces)?;
        let [low, high] = mesh.bounds().map(Vec3::from);
        let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
        Ok(Self { id, size: high - low, outline: Outline::of(&mesh), mesh, pieces })
    }

    /// Whether the parts still have the skins that they had.
    pub(super) fn fits(&self, parts: &[Part<'_>]) -> bool {
        (self.pieces.iter().zip(parts)).all(|(piece, part)| {
            (piece.is_skinned, piece.joint_count) == (part.is_skinned, part.joints.len())
        })
    }

    pub(super) fn pose(&self, parts: &[Part<'_>]) -> Pose {
        let (mut joints, mut weights) = (Vec::new(), Vec::new());
        for (piece, part) in self.pieces.iter().zip(parts) {
            let to_own = piece.rest.inverse();
            // What has not moved must not seem to, by rounding.
            joints.extend(part.joints.iter().map(|&(_, place)| {
                matrix(if place == piece.rest { Affine3A::IDENTITY } else { place * to_own })
            }));
            let padded = part.morph_weights.iter().copied().chain(std::iter::repeat(0.0));
            weights.extend(padded.take(piece.target_count));
        }
        Pose::new(joints).with_morph_weights(weights)
    }
}

impl From<MeshAccessError> for Fault {
    fn from(_: MeshAccessError) -> Self {
        Self(
            "its data is on the GPU alone; add `RenderAssetUsages::MAIN_WORLD` to its usage".into(),
        )
    }
}

fn attribute<'a>(
    part: &Part<'a>,
    attribute: MeshVertexAttribute,
) -> Result<Option<&'a VertexAttributeValues>, Fault> {
    Ok(part.mesh.try_attribute_option(attribute)?)
}

fn morph_targets<'a>(part: &Part<'a>) -> &'a [MorphAttributes] {
    part.mesh.try_morph_targets().map_or(&[], Vec::as_slice)
}

fn surface(part: &Part<'_>) -> Result<ferrofx::Mesh, Fault> {
    let Some(Float32x3(positions)) = attribute(part, Mesh::ATTRIBUTE_POSITION)? else {
        return Err(Fault("it has no positions".into()));
    };
    let corners: Vec<u32> = match part.mesh.try_indices_option()? {
        Some(indices) => indices.iter().map(|index| index as u32).collect(),
        None => (0..positions.len() as u32).collect(),
    };
    let triangles = match part.mesh.primitive_topology() {
        PrimitiveTopology::TriangleStrip => strip_triangles(&corners, positions.len()),
        _ => corners.as_chunks().0.to_vec(),
    };
    let mut surface = ferrofx::Mesh::new(positions.clone(), triangles)?;
    if let Some(Float32x3(normals)) = attribute(part, Mesh::ATTRIBUTE_NORMAL)? {
        surface = surface.with_normals(normals.clone())?;
    }
    if let Some(Float32x2(uvs)) = attribute(part, Mesh::ATTRIBUTE_UV_0)? {
        surface = surface.with_uvs(uvs.clone())?;
    }
    if let Some(Float32x4(tangents)) = attribute(part, Mesh::ATTRIBUTE_TANGENT)? {
        surface = surface.with_tangents(tangents.clone())?;
    }
    if let Some(Float32x4(colors)) = attribute(part, Mesh::ATTRIBUTE_COLOR)? {
        surface = surface.with_paint(colors.clone())?;
    }
    Ok(surface)
}

/// Every second one is turned over, and an index beyond the vertices starts a new strip.
fn strip_triangles(corners: &[u32], vertex_count: usize) -> Vec<[u32; 3]> {
    (corners.split(|&corner| corner as usize >= vertex_count))
        .flat_map(|strip| strip.windows(3).enumerate())
        .map(|(index, three)| [three[index % 2], three[1 - index % 2], three[2]])
        .collect()
}

fn with_skin(
    mesh: ferrofx::Mesh,
    parts: &[Part<'_>],
    pieces: &[Piece],
) -> Result<ferrofx::Mesh, Fault> {
    let (mut names, mut joints, mut weights) = (Vec::new(), Vec::new(), Vec::new());
    for (part, piece) in parts.iter().zip(pieces) {
        let first = names.len() as u16;
        names.extend(part.joints.iter().map(|&(name, _)| String::from(name)));
        if names.len() > usize::from(u16::MAX) {
            return Err(Fault("its meshes have more than 65,535 joints in all".into()));
        }
        let own_joints = attribute(part, Mesh::ATTRIBUTE_JOINT_INDEX)?.filter(|_| part.is_skinned);
        if let (Some(Uint16x4(own)), Some(Float32x4(shares))) =
            (own_joints, attribute(part, Mesh::ATTRIBUTE_JOINT_WEIGHT)?)
        {
            joints.extend(own.iter().map(|four| four.map(|joint| first.saturating_add(joint))));
            weights.extend(shares);
        }
        joints.resize(piece.vertices.end, [first; 4]);
        weights.resize(piece.vertices.end, [1.0, 0.0, 0.0, 0.0]);
    }
    Ok(mesh.with_skin(names, &joints, &weights)?)
}

fn with_morph_targets(
    mut mesh: ferrofx::Mesh,
    parts: &[Part<'_>],
    pieces: &[Piece],
) -> Result<ferrofx::Mesh, Fault> {
    for (part, piece) in parts.iter().zip(pieces).filter(|(_, piece)| piece.target_count > 0) {
        let linear = Mat3::from(piece.rest.matrix3);
        let for_normals = linear.inverse().transpose() * mean_scale(&piece.rest);
        let mut positions = vec![[0.0; 3]; mesh.positions().len()];
        let mut normals = positions.clone();
        for target in morph_targets(part).chunks_exact(piece.vertices.len()) {
            for (vertex, offset) in piece.vertices.clone().zip(target) {
                positions[vertex] = (linear * offset.position).into();
                normals[vertex] = (for_normals * offset.normal).into();
            }
            mesh = mesh.with_morph_target(&positions, Some(&normals))?;
        }
    }
    Ok(mesh)
}
