//! What all effects, and all that acts on them, have in common.

use bevy::prelude::*;

pub(crate) fn plugin(app: &mut App) {
    app.register_type::<ActsOn>()
        .register_type::<EffectPaused>()
        .add_message::<RestartEffect>()
        .add_message::<Teleported>();
}

/// Limits this entity's magnet, collider, brush or other tool to the listed effects.
///
/// Without it, a tool that is on or below an effect's entity acts on that effect alone, and any
/// other tool acts on all.
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default)]
pub struct ActsOn(#[entities] pub Vec<Entity>);

/// Stops time for the effects on this entity. They are still drawn, and follow their transform.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Default)]
pub struct EffectPaused;

/// Starts the effects on an entity anew, as if they had just been spawned.
#[derive(Message, Clone, Copy, Debug, PartialEq, Eq)]
pub struct RestartEffect(pub Entity);

/// Says that an entity, and all below it, got to this frame's place by a jump. Its tools then sweep
/// nothing on the way, and have no velocity.
#[derive(Message, Clone, Copy, Debug, PartialEq, Eq)]
pub struct Teleported(pub Entity);
