//! Errors: each is logged once, and stays on its entity for as long as its cause does.
//!
//! The render world keeps reporting a fault, so one that was mended just stops.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Mutex, PoisonError};

use bevy::prelude::*;
use bevy::render::{Render, RenderApp, RenderSystems};

use crate::answers::Outbox;

/// Some calls are made only once their last answer is back, so a fault counts as mended only when
/// it has not been reported for this long.
const STANDING_FRAMES: u32 = 8;

pub(crate) fn plugin(app: &mut App) {
    app.register_type::<EffectError>()
        .sub_app_mut(RenderApp)
        .init_resource::<Faults>()
        .add_systems(Render, send_faults.in_set(RenderSystems::Cleanup));
}

/// Why an effect or a tool on this entity is skipped. The plugin inserts it, logs it once, and
/// removes it when the cause is gone.
#[derive(Component, Clone, Debug, PartialEq, Eq, Reflect)]
#[reflect(Component)]
pub struct EffectError(pub String);

/// What is wrong, without saying where.
#[derive(Clone, Debug)]
pub(crate) struct Fault(pub String);

impl From<ferrofx::Error> for Fault {
    fn from(error: ferrofx::Error) -> Self {
        Self(error.to_string())
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// This frame's first fault of each entity of the main world.
#[derive(Resource, Default)]
pub(crate) struct Faults(Mutex<BTreeMap<Entity, String>>);

impl Faults {
    /// Passes a value on, or notes the error as one of the entity's component `C`.
    pub fn check<C: TypePath, T>(
        &self,
        entity: Entity,
        result: Result<T, impl fmt::Display>,
    ) -> Option<T> {
        self.check_step(C::short_type_path(), entity, result)
    }

    /// The same for a step that belongs to no one component.
    pub fn check_step<T>(
        &self,
        step: &str,
        entity: Entity,
        result: Result<T, impl fmt::Display>,
    ) -> Option<T> {
        let note = |error| {
            let mut faults = self.0.lock().unwrap_or_else(PoisonError::into_inner);
            faults.entry(entity).or_insert_with(|| format!("{step}: {error}"));
        };
        result.map_err(note).ok()
    }

    /// Makes a call that takes a list, leaving out each item that it refuses and blaming that on
    /// the item's own entity. A refused call changes nothing, so it can be made again.
    pub fn sift<C: TypePath, Item: Clone, T>(
        &self,
        list: &mut Vec<(Entity, Item)>,
        mut call: impl FnMut(&[Item]) -> ferrofx::Result<T>,
    ) -> Result<T, Fault> {
        loop {
            let items: Vec<Item> = list.iter().map(|(_, item)| item.clone()).collect();
            let error = match call(&items) {
                Ok(value) => return Ok(value),
                Err(error) => error,
            };
            let (index, message) = blame(&error).filter(|it| it.0 < list.len()).ok_or(error)?;
            self.check::<C, ()>(list.remove(index).0, Err(message));
        }
    }
}

/// Splits an error about `magnets[2].range` into the 2 and a message about `range`.
fn blame(error: &ferrofx::Error) -> Option<(usize, String)> {
    let ferrofx::Error::InvalidValue { name, value, expected, .. } = error else { return None };
    let (before, rest) = name.rsplit_once('[')?;
    let (index, after) = rest.split_once(']')?;
    let subject = match after.strip_prefix('.') {
        Some(field) => field.to_owned(),
        None => format!("{}it{after}", before.trim_end_matches(|letter| letter != ' ')),
    };
    Some((index.parse().ok()?, format!("{subject} is {value}, but must be {expected}")))
}

fn send_faults(
    mut faults: ResMut<Faults>,
    outbox: Res<Outbox>,
    mut standing: Local<BTreeMap<Entity, (String, u32)>>,
) {
    let reported = std::mem::take(faults.0.get_mut().unwrap_or_else(PoisonError::into_inner));
    if reported.is_empty() && standing.is_empty() {
        return;
    }
    standing.extend(reported.into_iter().map(|(entity, message)| (entity, (message, 0))));
    standing.retain(|_, (_, age)| {
        *age += 1;
        *age <= STANDING_FRAMES
    });
    let faults = standing.iter().map(|(&entity, (message, _))| (entity, message.clone())).collect();
    outbox.push(|world| show_faults(world, faults));
}

fn show_faults(world: &mut World, faults: BTreeMap<Entity, String>) {
    let mut marked = world.query_filtered::<Entity, With<EffectError>>();
    let mended: Vec<Entity> = marked.iter(world).filter(|it| !faults.contains_key(it)).collect();
    for entity in mended {
        world.entity_mut(entity).remove::<EffectError>();
    }
    // A bad value that is animated is still the same error.
    let words = |text: &str| text.replace(|letter: char| !letter.is_alphabetic(), "");
    for (entity, message) in faults {
        let Ok(mut entity) = world.get_entity_mut(entity) else { continue };
        if entity.get::<EffectError>().is_none_or(|last| words(&last.0) != words(&message)) {
            let name = entity.get::<Name>().map(|name| format!(" ({name})")).unwrap_or_default();
            error!("Skipped on entity {}{name}: {message}", entity.id());
            entity.insert(EffectError(message));
        }
    }
}
