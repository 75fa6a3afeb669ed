//! Smoke and fire in a box.

mod readings;
mod settings;
mod simulation;
mod tools;

use bevy::prelude::*;
use bevy::render::{GpuResourceAppExt, RenderApp};
pub use readings::{FireLight, GasProbe};
pub use settings::{Gas, GasSide, GasStyle};
pub(crate) use simulation::Plume;
pub(super) use simulation::step;
pub use tools::{GasEmitter, GasFocus};

use super::Running;
use crate::FerrofxSystems;
use crate::tracking::track;

pub(super) fn register(app: &mut App) {
    app.register_type::<Gas>()
        .register_type::<GasEmitter>()
        .register_type::<GasFocus>()
        .register_type::<GasProbe>()
        .register_type::<FireLight>();
}

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((track::<Gas>, track::<GasEmitter>, track::<GasFocus>))
        .add_plugins((track::<GasProbe>, track::<FireLight>))
        .add_systems(PreUpdate, readings::place_lamps.after(FerrofxSystems::Receive));
    app.sub_app_mut(RenderApp).init_gpu_resource::<Running<Plume>>();
}
