//! Finding the meshes on and below an entity, and where Bevy has put them and their joints.

use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::system::SystemParam;
use bevy::math::Affine3A;
use bevy::mesh::PrimitiveTopology::{TriangleList, TriangleStrip};
use bevy::mesh::morph::MeshMorphWeights;
use bevy::mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes};
use bevy::prelude::*;

use super::IgnoredByEffects;
use crate::tracking::is_collapsed;

/// Is on an entity whose `Mesh3d` was swapped for a bent copy.
#[derive(Component)]
pub(crate) struct Unbent {
    pub source: Handle<Mesh>,
    pub bent: AssetId<Mesh>,
}

/// One `Mesh3d`.
pub(super) struct Part<'a> {
    pub entity: Entity,
    pub handle: &'a Handle<Mesh>,
    pub mesh: &'a Mesh,
    pub node: &'a str,
    pub material: &'a str,
    pub is_skinned: bool,
    /// Each one's name, and what it does to a vertex on the way into the figure's space. A part
    /// without a skin has one: its own entity.
    pub joints: Vec<(&'a str, Affine3A)>,
    pub morph_weights: &'a [f32],
}

/// All that a figure's geometry is made from.
pub(super) type Blueprint = Vec<PartPlan>;

#[derive(PartialEq, Eq, Hash)]
pub(super) struct PartPlan {
    pub mesh: AssetId<Mesh>,
    rest: [u32; 12],
    is_skinned: bool,
    names: Vec<String>,
}

impl Part<'_> {
    /// Where its vertices lie in the figure's rest pose. Any one joint puts a skin at the size that
    /// it is seen at, whatever units its file has.
    pub fn rest(&self) -> Affine3A {
        let mut places = self.joints.iter().map(|&(_, place)| place);
        places.find(|place| place.is_finite() && !is_collapsed(place)).unwrap_or_default()
    }

    pub fn plan(&self) -> PartPlan {
        let names = [self.node, self.material].into_iter().chain(self.joints.iter().map(|it| it.0));
        PartPlan {
            mesh: self.handle.id(),
            rest: self.rest().to_cols_array().map(f32::to_bits),
            is_skinned: self.is_skinned,
            names: names.map(String::from).collect(),
        }
    }
}

#[derive(SystemParam)]
pub(crate) struct Hierarchy<'w, 's> {
    nodes: Query<'w, 's, (Option<&'static Transform>, Has<IgnoredByEffects>)>,
    children: Query<'w, 's, &'static Children>,
    parents: Query<'w, 's, &'static ChildOf>,
    globals: Query<'w, 's, &'static GlobalTransform>,
    names: Query<'w, 's, &'static Name>,
    instances: Query<
        'w,
        's,
        (
            &'static Mesh3d,
            Option<&'static Unbent>,
            Option<&'static SkinnedMesh>,
            Option<&'static MeshMorphWeights>,
        ),
    >,
    morph_weights: Query<'w, 's, &'static MorphWeights>,
    #[cfg(feature = "gltf")]
    materials: Query<'w, 's, &'static bevy::gltf::GltfMaterialName>,
    meshes: Res<'w, Assets<Mesh>>,
    bind_poses: Res<'w, Assets<SkinnedMeshInverseBindposes>>,
}

impl Hierarchy<'_, '_> {
    /// `None` unless there are some, and all have loaded.
    pub(super) fn parts(&self, root: Entity) -> Option<Vec<Part<'_>>> {
        let nodes = self.nodes_below(root);
        let places: EntityHashMap<Affine3A> = nodes.iter().copied().collect();
        let global = |entity| self.globals.get(entity).copied().unwrap_or_default().affine();
        let place_of = |joint| {
            places.get(&joint).copied().unwrap_or_else(|| global(root).inverse() * global(joint))
        };
        let mut parts = Vec::new();
        for &(entity, place) in &nodes {
            let Ok((shown, unbent, skin, morph)) = self.instances.get(entity) else { continue };
            let handle =
                unbent.filter(|it| it.bent == shown.id()).map_or(&shown.0, |it| &it.source);
            let mesh = self.meshes.get(handle)?;
            if !matches!(mesh.primitive_topology(), TriangleList | TriangleStrip) {
                continue;
            }
            // A glTF's node is the parent of its meshes.
            let material = self.material_name(entity);
            let parent = self.parents.get(entity).map_or(entity, ChildOf::parent);
            let node = self.name(if material.is_some() { parent } else { entity });
            let joints = match skin {
                None => vec![(node, place)],
                Some(skin) => {
                    (skin.joints.iter().zip(&**self.bind_poses.get(&skin.inverse_bindposes)?))
                        .map(|(&joint, &bind)| {
                            (self.name(joint), place_of(joint) * Affine3A::from_mat4(bind))
                        })
                        .collect()
                }
            };
            parts.push(Part {
                entity,
                handle,
                mesh,
                node,
                material: material.unwrap_or(node),
                is_skinned: skin.is_some(),
                joints,
                morph_weights: morph.map_or(&[], |morph| self.weights(morph)),
            });
        }
        (!parts.is_empty()).then_some(parts)
    }

    /// Each with its place in the root's space. That comes from the local transforms, so it is
    /// exactly the same wherever the root goes, and for each instance of a scene.
    fn nodes_below(&self, root: Entity) -> Vec<(Entity, Affine3A)> {
        let mut nodes = vec![(root, Affine3A::IDENTITY)];
        let mut next = 0;
        while let Some(&(parent, place)) = nodes.get(next) {
            for &child in self.children.get(parent).into_iter().flatten() {
                if let Ok((local, false)) = self.nodes.get(child) {
                    nodes
                        .push((child, place * local.copied().unwrap_or_default().compute_affine()));
                }
            }
            next += 1;
        }
        nodes
    }

    fn name(&self, entity: Entity) -> &str {
        self.names.get(entity).map_or("", Name::as_str)
    }

    #[cfg(feature = "gltf")]
    fn material_name(&self, entity: Entity) -> Option<&str> {
        self.materials.get(entity).ok().map(|name| name.0.as_str())
    }

    #[cfg(not(feature = "gltf"))]
    fn material_name(&self, _: Entity) -> Option<&str> {
        None
    }

    fn weights<'a>(&'a self, morph: &'a MeshMorphWeights) -> &'a [f32] {
        match morph {
            MeshMorphWeights::Value { weights } => weights,
            MeshMorphWeights::Reference(owner) => {
                self.morph_weights.get(*owner).map_or(&[], MorphWeights::weights)
            }
        }
    }
}
