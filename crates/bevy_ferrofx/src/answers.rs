//! The way back from the GPU to the main world.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

use bevy::ecs::component::Mutable;
use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::world::CommandQueue;
use bevy::prelude::*;
use bevy::render::RenderApp;
use ferrofx::Readback;

use crate::FerrofxSystems;

pub(crate) fn plugin(app: &mut App) {
    let outbox = Outbox::default();
    app.sub_app_mut(RenderApp).insert_resource(outbox.clone());
    let receive = move |mut commands: Commands| outbox.with(|queue| commands.append(queue));
    app.add_systems(PreUpdate, receive.in_set(FerrofxSystems::Receive));
}

/// What the render world has for the main world, which may be a frame ahead on another thread.
#[derive(Resource, Clone, Default)]
pub(crate) struct Outbox(Arc<Mutex<CommandQueue>>);

impl Outbox {
    fn with(&self, action: impl FnOnce(&mut CommandQueue)) {
        action(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner));
    }

    pub fn push(&self, command: impl FnOnce(&mut World) + Send + 'static) {
        self.with(|queue| queue.push(command));
    }

    pub fn send<M: Message>(&self, messages: Vec<M>) {
        if !messages.is_empty() {
            self.push(|world| _ = world.write_message_batch(messages));
        }
    }

    /// Gives each entity that has a `C` its answer, or the default if there is none for it.
    pub fn publish<C>(&self, mut answers: EntityHashMap<C>)
    where
        C: Component<Mutability = Mutable> + Default + PartialEq,
    {
        self.push(move |world| {
            for (entity, mut component) in world.query::<(Entity, &mut C)>().iter_mut(world) {
                component.set_if_neq(answers.remove(&entity).unwrap_or_default());
            }
        });
    }
}

/// Readbacks on their way, each with what is needed to make sense of it.
pub(crate) struct Questions<T, About = ()>(VecDeque<(Readback<T>, About)>);

impl<T, About> Default for Questions<T, About> {
    fn default() -> Self {
        Self(VecDeque::new())
    }
}

impl<T, About> Questions<T, About> {
    pub fn pending(&self) -> usize {
        self.0.len()
    }

    pub fn push(&mut self, readback: Readback<T>, about: About) {
        self.0.push_back((readback, about));
    }

    /// The oldest answer, if it has come. One fails only with its device, which Bevy reports.
    pub fn take(&mut self) -> Option<(T, About)> {
        let answer = self.0.front_mut()?.0.try_take().transpose()?;
        answer.ok().zip(self.0.pop_front().map(|(_, about)| about))
    }
}
