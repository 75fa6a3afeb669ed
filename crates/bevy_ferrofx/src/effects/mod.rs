//! The effects: for each, its components, and the system that steps it in the render world.

pub(crate) mod bubbles;
pub(crate) mod collider;
pub(crate) mod deform;
pub(crate) mod fluid;
pub(crate) mod fog;
pub(crate) mod gas;
pub(crate) mod grain;
pub(crate) mod liquids;
pub(crate) mod metaballs;
mod running;

use bevy::prelude::*;
use bevy::render::renderer::{
    RenderAdapter, RenderDevice, RenderGraph, RenderGraphSystems, RenderQueue,
};
use bevy::render::{RenderApp, RenderStartup};
use ferrofx::{Context, wgpu};
pub(crate) use running::{Drawn, Running, Shown, Stepper, keep_or_make};

use crate::FerrofxRenderSystems;

/// Makes the components and messages known, which needs no renderer.
pub(crate) fn register(app: &mut App) {
    app.add_plugins((
        bubbles::register,
        collider::register,
        deform::register,
        fluid::register,
        fog::register,
        gas::register,
        grain::register,
        liquids::register,
        metaballs::register,
    ));
}

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins((
        bubbles::plugin,
        collider::plugin,
        deform::plugin,
        fluid::plugin,
        fog::plugin,
        gas::plugin,
        grain::plugin,
        liquids::plugin,
        metaballs::plugin,
    ));
    // Surfaces and bubbles read the liquids' balls, and fogs the fluids' flow.
    let steps = (
        liquids::steps(),
        metaballs::step,
        fluid::step,
        fog::step,
        gas::step,
        bubbles::step,
        deform::step,
        collider::publish_forces,
    );
    let simulate = FerrofxRenderSystems::Simulate
        .after(RenderGraphSystems::Begin)
        .before(RenderGraphSystems::Render)
        .run_if(resource_exists::<Gpu>);
    app.sub_app_mut(RenderApp)
        .add_systems(RenderStartup, open_device)
        .configure_sets(RenderGraph, simulate)
        .add_systems(RenderGraph, steps.chain().in_set(FerrofxRenderSystems::Simulate));
}

/// The library on Bevy's device. There is none where the effects cannot run.
#[derive(Resource, Deref)]
pub(crate) struct Gpu(Context);

fn open_device(
    mut commands: Commands,
    adapter: Res<RenderAdapter>,
    device: Res<RenderDevice>,
    queue: Res<RenderQueue>,
) {
    commands.remove_resource::<Gpu>();
    let flags = adapter.get_downlevel_capabilities().flags;
    if !flags.contains(wgpu::DownlevelFlags::COMPUTE_SHADERS)
        || device.limits().max_compute_invocations_per_workgroup == 0
    {
        error!("No effect is shown: the device has no compute shaders. In a browser, use WebGPU");
        return;
    }
    match Context::new(&adapter, device.wgpu_device(), &queue) {
        Ok(context) => commands.insert_resource(Gpu(context)),
        Err(error) => error!("No effect is shown: {error}"),
    }
}
