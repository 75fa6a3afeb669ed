//! A figure is all the meshes on and below an entity, as one of the library's, in this frame's
//! pose.

mod geometry;
mod parts;

use std::sync::{Arc, Weak};

use bevy::ecs::entity::{EntityHashMap, EntityHashSet};
use bevy::platform::collections::{HashMap, HashSet};
use bevy::prelude::*;
use ferrofx::Pose;
pub(crate) use geometry::{Geometry, Piece};
pub(crate) use parts::Unbent;
use parts::{Blueprint, Hierarchy, Part};

use crate::FerrofxSystems;
use crate::faults::Fault;
use crate::tracking::Track;

/// A figure that has had no mesh for this long is taken for a mistake, and holds nothing up.
const PATIENCE_SECONDS: f32 = 10.0;
/// A frame counts toward that as no more than this, since loading makes frames long.
const LONGEST_FRAME: f32 = 0.1;

pub(crate) fn plugin(app: &mut App) {
    app.register_type::<IgnoredByEffects>()
        .init_resource::<Figures>()
        .add_systems(PostUpdate, follow_figures.in_set(FerrofxSystems::ReadMeshes));
}

/// Leaves this entity's mesh, and all below it, out of a collider, the bubbles or a deformation of
/// an entity above it.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Default)]
pub struct IgnoredByEffects;

#[derive(Clone, Default)]
pub(crate) enum Figure {
    #[default]
    Loading,
    Failed(Fault),
    Ready(Arc<Posed>),
}

impl Figure {
    /// `None` while it is loading.
    pub fn ready(&self) -> Result<Option<&Posed>, Fault> {
        match self {
            Self::Loading => Ok(None),
            Self::Failed(fault) => Err(fault.clone()),
            Self::Ready(posed) => Ok(Some(posed)),
        }
    }
}

pub(crate) struct Posed {
    pub geometry: Arc<Geometry>,
    /// Each of the geometry's pieces: its entity, and its mesh.
    pub parts: Vec<(Entity, Handle<Mesh>)>,
    pub pose: Pose,
    /// Whether it has ever left its rest pose.
    pub is_animated: bool,
}

#[derive(Resource, Default)]
pub(crate) struct Figures {
    wanted: EntityHashSet,
    followed: EntityHashMap<Followed>,
    /// Instances of one scene share their geometry, and so their solids.
    shared: HashMap<Blueprint, Weak<Geometry>>,
}

#[derive(Default)]
struct Followed {
    figure: Figure,
    /// The parts that it was last built from, whether or not that worked.
    built_from: Vec<(Entity, Handle<Mesh>)>,
    waited_seconds: f32,
}

impl Figures {
    pub fn get(&self, entity: Entity) -> Figure {
        self.followed.get(&entity).map(|it| it.figure.clone()).unwrap_or_default()
    }
}

pub(crate) fn want_figures<C: Track>(mut figures: ResMut<Figures>, users: Query<(Entity, &C)>) {
    figures.wanted.extend(users.iter().filter(|(_, it)| it.needs_figure()).map(|(user, _)| user));
}

pub(crate) fn follow_figures(
    mut figures: ResMut<Figures>,
    mut events: MessageReader<AssetEvent<Mesh>>,
    hierarchy: Hierarchy,
    time: Res<Time<Real>>,
) {
    let edited: HashSet<AssetId<Mesh>> = (events.read())
        .filter_map(|event| match event {
            AssetEvent::Modified { id } => Some(*id),
            _ => None,
        })
        .collect();
    let Figures { wanted, followed, shared } = &mut *figures;
    followed.retain(|root, _| wanted.contains(root));
    shared.retain(|blueprint, geometry| {
        geometry.strong_count() > 0 && !blueprint.iter().any(|part| edited.contains(&part.mesh))
    });
    for root in wanted.drain() {
        let followed = followed.entry(root).or_default();
        if followed.built_from.iter().any(|(_, mesh)| edited.contains(&mesh.id())) {
            *followed = Followed::default();
        }
        match hierarchy.parts(root) {
            Some(parts) => followed.follow(&parts, shared),
            None => followed.wait(time.delta_secs()),
        }
    }
}

impl Followed {
    fn wait(&mut self, seconds: f32) {
        *self =
            Self { waited_seconds: self.waited_seconds + seconds.min(LONGEST_FRAME), ..default() };
        if self.waited_seconds > PATIENCE_SECONDS {
            let message = "it needs a loaded `Mesh3d` of triangles on or below its entity";
            self.figure = Figure::Failed(Fault(message.into()));
        }
    }

    fn follow(&mut self, parts: &[Part<'_>], shared: &mut HashMap<Blueprint, Weak<Geometry>>) {
        let names: Vec<_> = parts.iter().map(|part| (part.entity, part.handle.clone())).collect();
        let (geometry, was_animated) = match &self.figure {
            Figure::Failed(_) if names == self.built_from => return,
            Figure::Ready(last) if names == self.built_from && last.geometry.fits(parts) => {
                (Ok(Arc::clone(&last.geometry)), last.is_animated)
            }
            _ => (share(parts, shared), false),
        };
        let figure = geometry.map_or_else(Figure::Failed, |geometry| {
            let pose = geometry.pose(parts);
            let is_animated = was_animated || pose != *geometry.mesh.rest_pose();
            Figure::Ready(Arc::new(Posed { geometry, parts: names.clone(), pose, is_animated }))
        });
        *self = Self { figure, built_from: names, waited_seconds: 0.0 };
    }
}

fn share(
    parts: &[Part<'_>],
    shared: &mut HashMap<Blueprint, Weak<Geometry>>,
) -> Result<Arc<Geometry>, Fault> {
    let known = shared.entry(parts.iter().map(Part::plan).collect()).or_default();
    let geometry = known.upgrade().map_or_else(|| Geometry::new(parts).map(Arc::new), Ok)?;
    *known = Arc::downgrade(&geometry);
    Ok(geometry)
}
