//! The plumbing that every effect shares. wgpu's descriptors are written here and nowhere else.

mod bind_groups;
mod binding;
pub(crate) mod compat;
mod context;
mod draw;
mod edit;
mod family;
mod footprint;
mod frame;
#[cfg(all(feature = "headless", not(target_family = "wasm")))]
mod headless;
mod host_resources;
mod kernel;
mod limits;
mod mirror;
mod once;
mod pipelines;
mod readback;
mod receipt;
mod registry;
mod resources;
mod shader;
mod speeds;
mod staging;
mod target;
mod threads;
mod timing;
mod voxels;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub(crate) use bind_groups::BindGroups;
pub use bind_groups::bind_groups_created;
pub(crate) use binding::{Bindable, Bindings, HostLayer};
pub use context::Context;
pub(crate) use draw::{Coverage, DISTANCE_FORMAT, DrawPipeline, DrawShader};
pub(crate) use edit::{Edit, Editor};
pub(crate) use family::Family;
pub(crate) use footprint::{Footprint, Resources};
pub(crate) use frame::Deferred;
pub use frame::Frame;
#[cfg(all(feature = "headless", not(target_family = "wasm")))]
pub use headless::Headless;
pub(crate) use kernel::{Kernel, KernelSlot, Program, Stage, item_groups, pixel_tiles, team_size};
pub(crate) use mirror::Mirror;
pub(crate) use once::Once;
pub use readback::{Readback, ReadbackFailure};
pub(crate) use registry::Registration;
pub(crate) use resources::{Image, Volume};
#[cfg(test)]
pub(crate) use shader::all_variants;
pub(crate) use shader::{Features, HookLayout, Role, Shader};
pub use shader::{HookResource, ShaderHook, assembled_shaders};
pub(crate) use speeds::Speedometer;
pub use speeds::Speeds;
pub use target::{Encoding, Target};
pub(crate) use threads::{USUAL_STACK_BYTES, map_on_threads};
pub use timing::Timing;
pub(crate) use voxels::Voxels;

/// Everything behind these locks is a cache, which a panic in another thread cannot corrupt.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
