//! Film grain over one camera's picture.

use bevy::core_pipeline::Core3d;
use bevy::prelude::*;
use bevy::render::RenderApp;
use bevy::render::renderer::{RenderContext, ViewQuery};
use bevy::render::sync_world::MainEntity;
use bevy::render::view::{ExtractedView, ViewTarget};
use ferrofx::{Grain, Target, View, ViewInput};

use super::Gpu;
use crate::FerrofxRenderSystems;
use crate::faults::{Fault, Faults};
use crate::recent::Recent;
use crate::render::{begin_pass, camera_of, color_target};
use crate::tracking::{Track, Tracked, track};

pub(super) fn register(app: &mut App) {
    app.register_type::<FilmGrain>();
}

pub(super) fn plugin(app: &mut App) {
    let render_app = app.add_plugins(track::<FilmGrain>).sub_app_mut(RenderApp);
    Grains::add_to(render_app);
    render_app.add_systems(Core3d, draw.in_set(FerrofxRenderSystems::Grain));
}

/// On a camera: fine, moving noise over its picture, in which that of fog no longer stands out.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Default)]
#[non_exhaustive]
pub struct FilmGrain {
    /// From 0 to 1: the share of a pixel's light by which it changes. 0.1 is subtle.
    pub amount: f32,
}

impl FilmGrain {
    /// Grain of this amount.
    pub fn new(amount: f32) -> Self {
        Self { amount }
    }
}

impl Default for FilmGrain {
    fn default() -> Self {
        Self::new(0.1)
    }
}

impl Track for FilmGrain {
    type Owner = ();
}

type Grains = Recent<(Entity, Target), Result<(Grain, View), Fault>>;

fn draw(
    camera: ViewQuery<(&MainEntity, &ExtractedView, &ViewTarget)>,
    wanted: Res<Tracked<FilmGrain>>,
    mut grains: ResMut<Grains>,
    gpu: Res<Gpu>,
    faults: Res<Faults>,
    mut render: RenderContext,
) {
    let (entity, seen, picture) = camera.into_inner();
    let Some(placed) = wanted.get(entity.id()) else { return };
    let target = color_target(picture.main_texture_format());
    let make = || Ok((Grain::new(&gpu, 0.0)?, View::new(&gpu, target)?));
    let mut record = || -> Result<(), Fault> {
        let (made, _) = grains.get((placed.entity, target), make);
        let (grain, view) = made.as_mut().map_err(|fault| fault.clone())?;
        grain.set_amount(placed.value.amount)?;
        let mut frame = gpu.frame(render.command_encoder());
        view.update(&mut frame, &ViewInput::new(camera_of(seen), seen.viewport.zw()))?;
        grain.prepare(&mut frame, view)?;
        let color = picture.get_unsampled_color_attachment();
        grain.draw(&mut begin_pass(frame.encoder(), Some(color), None, seen.viewport), view);
        Ok(())
    };
    faults.check::<FilmGrain, _>(placed.entity, record());
}
