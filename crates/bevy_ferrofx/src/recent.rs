//! A cache that keeps only what the latest frame used.

use std::hash::Hash;

use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::render::{GpuResourceAppExt, Render, RenderSystems};

#[derive(Resource)]
pub(crate) struct Recent<K: Send + Sync + 'static, V: Send + Sync + 'static>(HashMap<K, (V, bool)>);

impl<K: Send + Sync, V: Send + Sync> Default for Recent<K, V> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

impl<K: Eq + Hash + Send + Sync, V: Send + Sync> Recent<K, V> {
    pub fn add_to(render_app: &mut SubApp) {
        let sweep = |mut cache: ResMut<Self>| cache.0.retain(|_, (_, used)| std::mem::take(used));
        render_app
            .init_gpu_resource::<Self>()
            .add_systems(Render, sweep.in_set(RenderSystems::Cleanup));
    }

    /// The value, and whether this is its first use in the frame.
    pub fn get(&mut self, key: K, create: impl FnOnce() -> V) -> (&mut V, bool) {
        let (value, used) = self.0.entry(key).or_insert_with(|| (create(), false));
        (value, !std::mem::replace(used, true))
    }
}
