//! In the main world: rigging a building, and giving its entities meshes of their own.

use std::sync::Arc;

use bevy::ecs::entity::EntityHashMap;
use bevy::math::Affine3A;
use bevy::mesh::{Indices, MeshVertexAttribute, PrimitiveTopology};
use bevy::prelude::*;
use bevy::render::extract_resource::ExtractResource;
use ferrofx::DeformRig;

use super::Deformable;
use crate::faults::Fault;
use crate::figure::{Figures, Piece, Posed, Unbent};
use crate::mirror::Mirror;

#[derive(Resource, Clone, Default, Deref, ExtractResource)]
pub(crate) struct Bindings(EntityHashMap<Arc<Binding>>);

pub(crate) struct Binding {
    geometry: u64,
    settings: Deformable,
    parts: Vec<(Entity, Handle<Mesh>)>,
    pub(super) bound: Result<Bound, Fault>,
}

pub(super) struct Bound {
    pub rig: DeformRig,
    pub copies: Vec<MeshCopy>,
}

/// The mesh that one entity shows in place of its own.
pub(super) struct MeshCopy {
    pub entity: Entity,
    pub handle: Handle<Mesh>,
    /// For each of its vertices, the rig's.
    pub sources: Vec<u32>,
    pub own_from_rig: Affine3A,
    /// Its vertices as Bevy lays them out.
    pub bytes: Vec<u8>,
    /// Where the position, the normal and the tangent are in each, in bytes.
    pub offsets: [Option<u64>; 3],
}

pub(super) fn bind(
    mut bindings: ResMut<Bindings>,
    deformables: Query<(Entity, &Deformable)>,
    parents: Query<&ChildOf>,
    figures: Res<Figures>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut shown: Query<&mut Mesh3d>,
    mut commands: Commands,
) {
    let mut next = EntityHashMap::<Arc<Binding>>::new();
    for (root, settings) in &deformables {
        let figure = figures.get(root);
        let Ok(Some(posed)) = figure.ready() else { continue };
        let holds_it = |above: Entity| {
            let outer = figures.get(above);
            deformables.contains(above)
                && matches!(outer.ready(), Ok(Some(it)) if it.parts.contains(&posed.parts[0]))
        };
        if parents.iter_ancestors(root).any(holds_it) {
            let message = "one above it bends the same meshes; give this entity `IgnoredByEffects`";
            let bound = Err(Fault(message.into()));
            // No geometry has this number, so it is neither kept nor taken for a twin.
            next.insert(
                root,
                Arc::new(Binding {
                    geometry: u64::MAX,
                    settings: default(),
                    parts: Vec::new(),
                    bound,
                }),
            );
            continue;
        }
        let is_alike =
            |it: &&Arc<Binding>| it.geometry == posed.geometry.id && it.settings == *settings;
        let kept = bindings.get(&root).filter(is_alike).filter(|it| it.parts == posed.parts);
        let binding = kept.cloned().unwrap_or_else(|| {
            // A street of the same house is rigged once.
            let twin = next.values().chain(bindings.values()).find(is_alike);
            let rig =
                twin.map(|twin| twin.bound.as_ref().map(|it| it.rig.clone()).map_err(Fault::clone));
            let rig = rig.unwrap_or_else(|| rig_for(posed, settings));
            Arc::new(Binding {
                geometry: posed.geometry.id,
                settings: settings.clone(),
                parts: posed.parts.clone(),
                bound: rig.and_then(|rig| copy_meshes(rig, posed, &mut meshes)),
            })
        });
        next.insert(root, binding);
    }

    let is_in = |all: &EntityHashMap<_>, root: &Entity, one: &Arc<Binding>| {
        all.get(root).is_some_and(|it| Arc::ptr_eq(it, one))
    };
    for (_, gone) in bindings.iter().filter(|(root, binding)| !is_in(&next, root, binding)) {
        for (copy, source) in gone.swaps() {
            if let Some(mut mesh) = shown.get_mut(copy.entity).ok().filter(|it| it.0 == copy.handle)
            {
                mesh.0 = source.clone();
            }
            if let Ok(mut entity) = commands.get_entity(copy.entity) {
                entity.try_remove::<Unbent>();
            }
        }
    }
    for (root, binding) in &next {
        for (copy, source) in binding.swaps() {
            let Ok(mut mesh) = shown.get_mut(copy.entity) else { continue };
            if mesh.0 == *source || !is_in(&bindings.0, root, binding) {
                mesh.0 = copy.handle.clone();
                commands
                    .entity(copy.entity)
                    .insert(Unbent { source: source.clone(), bent: copy.handle.id() });
            }
        }
    }
    bindings.0 = next;
}

impl Binding {
    /// Each copy, with the mesh that it stands in for.
    fn swaps(&self) -> impl Iterator<Item = (&MeshCopy, &Handle<Mesh>)> {
        let copies = self.bound.iter().flat_map(|bound| &bound.copies);
        copies.zip(self.parts.iter().map(|(_, source)| source))
    }
}

fn rig_for(posed: &Posed, settings: &Deformable) -> Result<DeformRig, Fault> {
    let is_rigged = |piece: &Piece| piece.is_skinned || piece.target_count > 0;
    if settings.subdivide.is_some() && posed.geometry.pieces.iter().any(is_rigged) {
        return Err(Fault("subdivide must be None for meshes with a skin or morph targets".into()));
    }
    Ok(DeformRig::new(&posed.geometry.mesh, &settings.to_core())?)
}

fn copy_meshes(rig: DeformRig, posed: &Posed, meshes: &mut Assets<Mesh>) -> Result<Bound, Fault> {
    let is_cut = rig.mesh().triangles().len() != posed.geometry.mesh.triangles().len();
    let mut copies = Vec::new();
    for (index, (piece, (entity, source))) in
        posed.geometry.pieces.iter().zip(&posed.parts).enumerate()
    {
        let source = meshes.get(source).ok_or_else(|| Fault("one of its meshes is gone".into()))?;
        // This fails for a mesh whose data has left the CPU, where all that follows would panic.
        source.try_attribute(Mesh::ATTRIBUTE_POSITION)?;
        let (mesh, sources) = match is_cut {
            true => cut_mesh(rig.mesh(), index as u32, piece, source),
            false => (source.clone(), piece.vertices.clone().map(|vertex| vertex as u32).collect()),
        };
        let bent = [Mesh::ATTRIBUTE_POSITION, Mesh::ATTRIBUTE_NORMAL, Mesh::ATTRIBUTE_TANGENT];
        copies.push(MeshCopy {
            entity: *entity,
            sources,
            own_from_rig: piece.rest.inverse(),
            bytes: mesh.create_packed_vertex_buffer_data(),
            offsets: bent.map(|attribute| offset_of(&mesh, attribute)),
            handle: meshes.add(mesh),
        });
    }
    Ok(Bound { rig, copies })
}

fn offset_of(mesh: &Mesh, wanted: MeshVertexAttribute) -> Option<u64> {
    let mut offset = 0;
    for (attribute, _) in mesh.attributes() {
        if (attribute.id, attribute.format) == (wanted.id, wanted.format) {
            return Some(offset);
        }
        offset += attribute.format.size();
    }
    None
}

/// One piece of a subdivided rig, in its entity's space, and the rig's vertex for each of its own.
fn cut_mesh(whole: &ferrofx::Mesh, index: u32, piece: &Piece, source: &Mesh) -> (Mesh, Vec<u32>) {
    let triangles = whole.triangles().iter().zip(whole.triangle_materials());
    let own = triangles.filter(|(_, material)| **material == index);
    // Joining turned a mirrored piece's triangles over.
    let is_mirrored = piece.rest.matrix3.determinant() < 0.0;
    let corners: Vec<u32> =
        own.flat_map(|(&[a, b, c], _)| if is_mirrored { [a, c, b] } else { [a, b, c] }).collect();
    let mut sources = corners.clone();
    sources.sort_unstable();
    sources.dedup();
    let renumbered = corners.iter().map(|corner| sources.partition_point(|it| it < corner) as u32);
    fn pick<T: Copy>(values: &[T], sources: &[u32]) -> Vec<T> {
        sources.iter().map(|&vertex| values[vertex as usize]).collect()
    }

    let own_from_rig = piece.rest.inverse();
    let positions = pick(whole.positions(), &sources).into_iter();
    let positions: Vec<Vec3> =
        positions.map(|it| own_from_rig.transform_point3(it.into())).collect();
    // Normals and tangents only hold their places: the GPU writes them before anything is drawn.
    let mut mesh = Mesh::new(PrimitiveTopology::TriangleList, source.asset_usage)
        .with_inserted_indices(Indices::U32(renumbered.collect()))
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
        .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, pick(whole.normals(), &sources));
    if let Some(uvs) = whole.uvs().filter(|_| source.contains_attribute(Mesh::ATTRIBUTE_UV_0)) {
        mesh.insert_attribute(Mesh::ATTRIBUTE_UV_0, pick(uvs, &sources));
    }
    for (attribute, values) in
        [(Mesh::ATTRIBUTE_TANGENT, whole.tangents()), (Mesh::ATTRIBUTE_COLOR, whole.paint(0))]
    {
        if let Some(values) = values.filter(|_| source.contains_attribute(attribute)) {
            mesh.insert_attribute(attribute, pick(values, &sources));
        }
    }
    (mesh, sources)
}
