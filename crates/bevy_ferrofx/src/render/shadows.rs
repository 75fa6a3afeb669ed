//! Casting into Bevy's shadow maps.

use bevy::camera::visibility::RenderLayers;
use bevy::pbr::{ExtractedDirectionalLight, LightEntity, ShadowView, ViewLightEntities};
use bevy::prelude::*;
use bevy::render::renderer::{RenderContext, ViewQuery};
use bevy::render::view::ExtractedView;
use ferrofx::{Target, View, ViewInput};

use super::{NEARER, Scene, begin_pass, camera_of, prepare_all};
use crate::compat::shadow_attachment;
use crate::effects::Gpu;
use crate::faults::{Fault, Faults};
use crate::recent::Recent;

/// Bevy fits a cascade to what the camera sees, so much that casts into it lies before it. Effects
/// cast from as far as the light's shadows reach, and from at least this far.
const LEAST_CASTER_REACH: f32 = 100.0;

/// An effect keeps pictures for each view, so all maps of one size take turns with one.
pub(super) type LightViews = Recent<UVec2, Result<View, Fault>>;

/// It runs for each camera, which has its own cascades, and for each map of a lamp.
pub(super) fn cast(
    current: ViewQuery<Option<&ViewLightEntities>>,
    maps: Query<(&ShadowView, &ExtractedView, &LightEntity, Option<&RenderLayers>)>,
    suns: Query<&ExtractedDirectionalLight>,
    mut scene: Scene,
    mut views: ResMut<LightViews>,
    gpu: Res<Gpu>,
    faults: Res<Faults>,
    mut render: RenderContext,
) {
    let own = [current.entity()];
    let entities = current.into_inner().map_or(&own[..], |cascades| &cascades.lights);
    for (map, seen, light, layers) in maps.iter_many(entities) {
        let mut casters = scene.shown(layers, seen);
        casters.retain(|effect| effect.casts_shadows);
        if casters.is_empty() {
            continue;
        }
        let reach = match light {
            LightEntity::Directional { light_entity, .. } => (suns.get(*light_entity).iter())
                .flat_map(|sun| &sun.cascade_shadow_config.bounds)
                .fold(LEAST_CASTER_REACH, |most, &bound| most.max(bound)),
            _ => 0.0,
        };
        let input = ViewInput::new(camera_of(seen), seen.viewport.zw()).with_caster_reach(reach);
        let mut record = || -> Result<(), Fault> {
            let target = Target::depth_only(seen.target_format, NEARER);
            let (view, _) = views.get(seen.viewport.zw(), || Ok(View::new(&gpu, target)?));
            let view = view.as_mut().map_err(|fault| fault.clone())?;
            let mut frame = gpu.frame(render.command_encoder());
            view.update(&mut frame, &input)?;
            prepare_all(&mut casters, &mut frame, view, &faults);
            let depth = shadow_attachment(map);
            let mut pass = begin_pass(frame.encoder(), None, Some(depth), seen.viewport);
            casters.iter().for_each(|caster| caster.effect.draw(&mut pass, view));
            Ok(())
        };
        let light = seen.retained_view_entity.main_entity.id();
        faults.check_step("Casting into this light", light, record());
    }
}
