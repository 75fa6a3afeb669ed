//! Bending meshes that Bevy draws.
//!
//! The main world gives each mesh a copy of its own: see `binding`. The GPU then writes the bent
//! vertices over that copy's, where Bevy keeps them: see `bending`. So every material, shadow and
//! prepass gets them, and none knows of it.

mod bending;
mod binding;
mod deformer;
mod settings;

pub(crate) use bending::Bend;
pub(super) use bending::step;
use bevy::prelude::*;
use bevy::render::extract_resource::ExtractResourcePlugin;
use bevy::render::{GpuResourceAppExt, RenderApp};
pub use deformer::{DeformNoise, Deformer, DeformerKind};
pub use settings::{DeformOverlay, DeformParts, Deformable, Lattice};

use super::Running;
use crate::FerrofxSystems;
use crate::figure::follow_figures;
use crate::tracking::track;

pub(super) fn register(app: &mut App) {
    app.register_type::<Deformable>().register_type::<Deformer>().register_type::<DeformOverlay>();
}

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((track::<Deformable>, track::<Deformer>, track::<DeformOverlay>))
        .init_resource::<binding::Bindings>()
        .add_plugins(ExtractResourcePlugin::<binding::Bindings>::default())
        .add_systems(
            PostUpdate,
            binding::bind.after(follow_figures).in_set(FerrofxSystems::ReadMeshes),
        );
    app.sub_app_mut(RenderApp)
        .init_resource::<binding::Bindings>()
        .init_gpu_resource::<Running<Bend>>()
        .init_gpu_resource::<bending::Weaver>();
}
