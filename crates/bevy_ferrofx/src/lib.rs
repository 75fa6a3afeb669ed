#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]
#![deny(missing_docs)]
// Systems name what they use in their arguments.
#![allow(clippy::too_many_arguments, clippy::type_complexity)]

#[macro_use]
mod mirror;

mod answers;
mod compat;
mod control;
mod effects;
mod faults;
mod figure;
mod recent;
mod render;
mod shape;
mod tracking;

use bevy::asset::AssetEventSystems;
use bevy::camera::visibility::VisibilitySystems;
use bevy::prelude::*;
use bevy::render::RenderApp;
pub use ferrofx;
pub use prelude::*;

// Cargo unites features, and `wgpu-31` would win over ours.
const _: fn(&bevy::render::renderer::RenderDevice) -> &ferrofx::wgpu::Device =
    bevy::render::renderer::RenderDevice::wgpu_device;

/// All that an app needs: `use bevy_ferrofx::prelude::*`.
pub mod prelude {
    pub use crate::control::{ActsOn, EffectPaused, RestartEffect, Teleported};
    pub use crate::effects::bubbles::{
        BubbleAmount, BubbleDrift, BubblePopped, BubbleRegion, BubbleStyle, Bubbles, PaintChannel,
        Rinses, Sponge, Wipe, WipeProgress,
    };
    pub use crate::effects::collider::{EffectCollider, EffectForces};
    pub use crate::effects::deform::{
        DeformNoise, DeformOverlay, DeformParts, Deformable, Deformer, DeformerKind, Lattice,
    };
    pub use crate::effects::fluid::{
        Brush, Burst, Fluid, FluidEdge, FluidField, FluidFocus, FluidGround, FluidProbe,
        FluidSheet, FluidSolver, Inflow,
    };
    pub use crate::effects::fog::Fog;
    pub use crate::effects::gas::{
        FireLight, Gas, GasEmitter, GasFocus, GasProbe, GasSide, GasStyle,
    };
    pub use crate::effects::grain::FilmGrain;
    pub use crate::effects::liquids::{
        Buoyancy, Census, Drain, Ferrofluid, Floats, Liquid, LiquidImpulse, LiquidSensor,
        LiquidSide, Magnet, Pour, Stream,
    };
    pub use crate::effects::metaballs::{LiquidMaterial, Metaball, Metaballs};
    pub use crate::faults::EffectError;
    pub use crate::figure::IgnoredByEffects;
    pub use crate::shape::EffectShape;
    pub use crate::{FerrofxPlugin, FerrofxRenderSystems, FerrofxSystems};
}

/// Adds every effect. Add it after `DefaultPlugins`.
///
/// In an app without a renderer, such as a server, the components can be spawned and do nothing.
#[derive(Clone, Copy, Debug, Default)]
pub struct FerrofxPlugin;

/// The plugin's systems in the main world.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FerrofxSystems {
    /// In `PreUpdate`: writes the answers and errors that have come back from the GPU.
    Receive,
    /// In `PostUpdate`, after transforms are propagated: reads meshes and their poses, and gives
    /// each [`Deformable`] meshes of its own.
    ReadMeshes,
}

/// The plugin's systems in the render world, in the order that they run.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FerrofxRenderSystems {
    /// In `RenderGraph`, once a frame and before any camera: steps every effect.
    Simulate,
    /// In `Core3d`, after Bevy's shadow passes: casts into their maps.
    Shadows,
    /// After Bevy's prepass: adds the depth and motion of opaque surfaces.
    Prepass,
    /// After Bevy's opaque pass: draws opaque surfaces.
    Opaque,
    /// Before Bevy's transmissive and transparent passes: draws all other effects.
    Clear,
    /// After temporal anti-aliasing, and before the other post-processing: draws [`FilmGrain`].
    Grain,
}

impl Plugin for FerrofxPlugin {
    fn build(&self, app: &mut App) {
        app.add_plugins((control::plugin, effects::register));
        if app.get_sub_app(RenderApp).is_none() {
            return;
        }
        let read_meshes = FerrofxSystems::ReadMeshes
            .after(TransformSystems::Propagate)
            .before(AssetEventSystems)
            .before(VisibilitySystems::CalculateBounds);
        app.configure_sets(PostUpdate, read_meshes).add_plugins((
            answers::plugin,
            faults::plugin,
            figure::plugin,
            tracking::plugin,
            shape::plugin,
            effects::plugin,
            render::plugin,
        ));
    }
}

/// Compiles the manual's code samples.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/bevy.md")]
struct Manual;
