//! A sheet of smoke, fog or ink on a grid.

mod readings;
mod settings;
mod simulation;
mod tools;

use bevy::prelude::*;
use bevy::render::{GpuResourceAppExt, RenderApp};
pub use readings::FluidProbe;
pub use settings::{Fluid, FluidEdge, FluidField, FluidSheet, FluidSolver, Inflow};
pub(crate) use simulation::Air;
pub(super) use simulation::step;
pub use tools::{Brush, Burst, FluidFocus, FluidGround};

use super::Running;
use crate::tracking::{relay, track};

pub(super) fn register(app: &mut App) {
    app.register_type::<Fluid>()
        .register_type::<FluidSheet>()
        .register_type::<Brush>()
        .register_type::<FluidFocus>()
        .register_type::<FluidGround>()
        .register_type::<FluidProbe>()
        .add_message::<Burst>();
}

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((track::<Fluid>, track::<FluidSheet>, track::<FluidProbe>)).add_plugins((
        track::<Brush>,
        track::<FluidFocus>,
        track::<FluidGround>,
        relay::<Burst>,
    ));
    app.sub_app_mut(RenderApp).init_gpu_resource::<Running<Air>>();
}
