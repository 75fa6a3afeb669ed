//! Finding an object by a number, so that a `Copy` value can stand for it.

use std::any::Any;
use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, Weak};

use super::{Context, Stage, lock};
use crate::wgpu::WasmNotSendSync;

trait Entry: Any + WasmNotSendSync {}

impl<T: Any + WasmNotSendSync> Entry for T {}

#[derive(Default)]
pub(super) struct Registry(Mutex<HashMap<u64, Box<dyn Entry>>>);

/// Keeps an object findable for as long as it lives itself.
pub(crate) struct Registration {
    context: Context,
    /// No other has it, in any context, so an old number never finds a new object.
    pub id: u64,
}

impl Context {
    pub(crate) fn register<T: 'static>(&self, object: &Arc<T>) -> Registration
    where
        Weak<T>: WasmNotSendSync,
    {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
        lock(&self.0.registry.0).insert(id, Box::new(Arc::downgrade(object)));
        Registration { context: self.clone(), id }
    }

    /// How far a `precompile` goes. Only solids are registered.
    pub(crate) fn last_stage(&self) -> Stage {
        if lock(&self.0.registry.0).is_empty() { Stage::Precompile } else { Stage::Solids }
    }

    pub(crate) fn registered<T: 'static>(&self, id: u64) -> Option<Arc<T>> {
        let entries = lock(&self.0.registry.0);
        (&**entries.get(&id)? as &dyn Any).downcast_ref::<Weak<T>>()?.upgrade()
    }
}

impl Drop for Registration {
    fn drop(&mut self) {
        lock(&self.context.0.registry.0).remove(&self.id);
    }
}
