//! Carrying components into the render world, each with its place and its motion.
//!
//! The copy is whole in every frame. So the effects there can be made from it at any time, such as
//! when a bad setting has been mended.

use std::collections::BTreeMap;

use bevy::camera::visibility::RenderLayers;
use bevy::ecs::entity::EntityHashSet;
use bevy::ecs::query::QueryFilter;
use bevy::light::NotShadowCaster;
use bevy::math::Affine3A;
use bevy::prelude::*;
use bevy::render::{Extract, RenderApp};

use crate::figure::{Figure, Figures, want_figures};
use crate::{ActsOn, EffectPaused, EffectShape, FerrofxSystems, RestartEffect, Teleported};

pub(crate) fn plugin(app: &mut App) {
    relay::<RestartEffect>(app);
    relay::<Teleported>(app);
}

/// A component that the render world gets a copy of.
pub(crate) trait Track: Component + Clone + TypePath {
    /// The effects that keep it to themselves, if it is on or below their entity.
    type Owner: QueryFilter + 'static;

    fn shape(&self) -> Option<EffectShape> {
        None
    }

    /// Whether it needs the meshes on and below its entity.
    fn needs_figure(&self) -> bool {
        matches!(self.shape(), Some(EffectShape::Mesh { .. }))
    }
}

pub(crate) fn track<C: Track>(app: &mut App) {
    let want = want_figures::<C>.before(crate::figure::follow_figures);
    app.add_systems(PostUpdate, want.in_set(FerrofxSystems::ReadMeshes))
        .sub_app_mut(RenderApp)
        .insert_resource(Tracked::<C>(BTreeMap::new()))
        .add_systems(ExtractSchedule, extract::<C>.after(extract_messages::<Teleported>));
}

/// Every `C` of the main world, in an order that lasts from frame to frame.
#[derive(Resource)]
pub(crate) struct Tracked<C: Track>(BTreeMap<Entity, Placed<C>>);

impl<C: Track> Tracked<C> {
    pub fn get(&self, entity: Entity) -> Option<&Placed<C>> {
        self.0.get(&entity)
    }

    pub fn has(&self, entity: Entity) -> bool {
        self.0.contains_key(&entity)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Placed<C>> {
        self.0.values()
    }

    /// Those that act on an effect, in the world.
    pub fn reaching(&self, effect: Entity) -> impl Iterator<Item = &Placed<C>> {
        self.iter().filter(|tool| !tool.is_collapsed()).filter(move |tool| match &tool.acts_on {
            Some(ActsOn(only)) => only.contains(&effect),
            None => tool.owner.is_none_or(|owner| owner == effect),
        })
    }

    /// The same, each with its motion as the effect sees it.
    pub fn acting_on<E>(&self, effect: &Placed<E>) -> impl Iterator<Item = (&Placed<C>, Motion)> {
        let [from_world, from_last_world] =
            [effect.place, effect.last_place].map(|it| it.inverse());
        let (seconds, has_jumped) = (effect.seconds, effect.has_jumped);
        self.reaching(effect.entity).map(move |tool| {
            let place = from_world * tool.place;
            let is_steady = has_jumped || tool.has_jumped;
            let last_place = if is_steady { place } else { from_last_world * tool.last_place };
            (tool, Motion::new(place, last_place, seconds))
        })
    }
}

/// A component, and what else its entity says about it.
pub(crate) struct Placed<C> {
    pub entity: Entity,
    pub value: C,
    /// Counts how often it has been inserted or changed.
    pub revision: u64,
    pub place: Affine3A,
    pub last_place: Affine3A,
    /// Whether it is new, or has come here without passing the places between.
    pub has_jumped: bool,
    /// This frame's virtual time, or 0 if the entity is paused.
    pub seconds: f32,
    pub is_visible: bool,
    pub casts_shadows: bool,
    pub layers: RenderLayers,
    pub figure: Figure,
    /// The effect's entity that it is on or below. That stays its owner when the effect is removed,
    /// or it would suddenly act on all others.
    owner: Option<Entity>,
    acts_on: Option<ActsOn>,
}

impl<C> Placed<C> {
    /// Scaling to nothing is a usual way to hide something, or to let it grow in, and no error.
    pub fn is_collapsed(&self) -> bool {
        is_collapsed(&self.place)
    }

    pub fn matrix(&self) -> ferrofx::Matrix {
        matrix(self.place)
    }
}

pub(crate) fn is_collapsed(place: &Affine3A) -> bool {
    /// A scale of a hundred thousandth each way.
    const LEAST_VOLUME: f32 = 1e-15;
    place.matrix3.determinant().abs() < LEAST_VOLUME
}

/// What it does to lengths, on average.
pub(crate) fn mean_scale(place: &Affine3A) -> f32 {
    place.matrix3.determinant().abs().cbrt()
}

pub(crate) fn matrix(place: Affine3A) -> ferrofx::Matrix {
    Mat4::from(place).to_cols_array_2d()
}

/// Where a tool is at the end of the frame, and its mean motion over it.
pub(crate) struct Motion {
    pub place: Affine3A,
    pub velocity: Vec3,
    pub spin: Vec3,
}

impl Motion {
    fn new(place: Affine3A, last_place: Affine3A, seconds: f32) -> Self {
        if seconds == 0.0 || place == last_place {
            return Self { place, velocity: Vec3::ZERO, spin: Vec3::ZERO };
        }
        let [now, last] = [place, last_place].map(|it| it.to_scale_rotation_translation());
        let turn = (now.1 * last.1.inverse()).normalize();
        let shortest = if turn.w < 0.0 { -turn } else { turn };
        let velocity = (now.2 - last.2) / seconds;
        Self { place, velocity, spin: shortest.to_scaled_axis() / seconds }
    }

    pub fn position(&self) -> Vec3 {
        self.place.translation.into()
    }

    pub fn scale(&self) -> f32 {
        mean_scale(&self.place)
    }
}

fn extract<C: Track>(
    mut tracked: ResMut<Tracked<C>>,
    teleports: Res<Relayed<Teleported>>,
    components: Extract<
        Query<(
            Entity,
            Ref<C>,
            Option<&GlobalTransform>,
            Option<&InheritedVisibility>,
            Option<&RenderLayers>,
            Option<&ActsOn>,
            Has<NotShadowCaster>,
            Has<EffectPaused>,
        )>,
    >,
    owners: Extract<Query<(), C::Owner>>,
    parents: Extract<Query<&ChildOf>>,
    figures: Extract<Res<Figures>>,
    time: Extract<Res<Time<Virtual>>>,
) {
    let teleported: EntityHashSet = teleports.iter().map(|message| message.0).collect();
    let last_frame = std::mem::take(&mut tracked.0);
    for (entity, value, transform, visibility, layers, acts_on, no_shadow, is_paused) in &components
    {
        let lineage = || std::iter::once(entity).chain(parents.iter_ancestors(entity));
        let last = last_frame.get(&entity);
        let last_owner = last.and_then(|last| last.owner);
        let place = transform.map_or(Affine3A::IDENTITY, GlobalTransform::affine);
        let last_place = (last.map(|last| last.place))
            .filter(|last| last.is_finite() && !is_collapsed(last))
            .filter(|_| teleported.is_empty() || !lineage().any(|it| teleported.contains(&it)));
        let placed = Placed {
            entity,
            revision: last.map_or(0, |last| last.revision) + u64::from(value.is_changed()),
            place,
            last_place: last_place.unwrap_or(place),
            has_jumped: last_place.is_none(),
            seconds: if is_paused { 0.0 } else { time.delta_secs() },
            is_visible: visibility.is_none_or(|it| it.get()),
            casts_shadows: !no_shadow,
            layers: layers.cloned().unwrap_or_default(),
            figure: figures.get(entity),
            owner: lineage().find(|&it| owners.contains(it) || Some(it) == last_owner),
            acts_on: acts_on.cloned(),
            value: C::clone(&value),
        };
        tracked.0.insert(entity, placed);
    }
}

/// The messages that the main world wrote in this frame.
#[derive(Resource, Deref)]
pub(crate) struct Relayed<M: Message>(Vec<M>);

pub(crate) fn relay<M: Message + Clone>(app: &mut App) {
    app.sub_app_mut(RenderApp)
        .insert_resource(Relayed::<M>(Vec::new()))
        .add_systems(ExtractSchedule, extract_messages::<M>);
}

fn extract_messages<M: Message + Clone>(
    mut relayed: ResMut<Relayed<M>>,
    mut messages: Extract<MessageReader<M>>,
) {
    relayed.0 = messages.read().cloned().collect();
}
