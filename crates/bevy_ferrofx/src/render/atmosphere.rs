//! What Bevy's atmosphere leaves of a sun's light: red at dusk, and none at night.
//!
//! Bevy's materials look that up in a table on the GPU. Here it is worked out once, for the camera.

use bevy::light::Atmosphere;
use bevy::light::atmosphere::{ScatteringMedium, ScatteringTerm};
use bevy::pbr::ExtractedAtmosphere;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::render::{Extract, RenderApp};

/// Bevy's own steps, and where it samples each. Finer ones would be truer, but unlike its meshes.
const STEPS: u32 = 40;
const SAMPLE_AT: f32 = 0.3;
/// Bevy lifts a point to at least this many metres over the ground.
const LEAST_HEIGHT: f64 = 1.0;

pub(super) fn plugin(app: &mut App) {
    app.sub_app_mut(RenderApp).init_resource::<Media>().add_systems(ExtractSchedule, extract_media);
}

#[derive(Resource, Default)]
pub(super) struct Media(HashMap<AssetId<ScatteringMedium>, Vec<ScatteringTerm>>);

fn extract_media(
    mut media: ResMut<Media>,
    atmospheres: Extract<Query<&Atmosphere>>,
    assets: Extract<Option<Res<Assets<ScatteringMedium>>>>,
) {
    let terms =
        |it: &Atmosphere| Some((it.medium.id(), assets.as_ref()?.get(&it.medium)?.terms.to_vec()));
    media.0 = atmospheres.iter().filter_map(terms).collect();
}

impl Media {
    /// The share that gets to a point, from a sun of this width in radians.
    pub fn sunlight(
        &self,
        sky: &ExtractedAtmosphere,
        point: Vec3,
        toward: Vec3,
        width: f32,
    ) -> Vec3 {
        let place = sky.world_to_atmosphere.as_dmat4().transform_point3(point.as_dvec3());
        let [ground, top] = [sky.inner_radius, sky.outer_radius].map(f64::from);
        let radius = place.length().max(ground + LEAST_HEIGHT);
        let horizon = -(ground / radius).min(1.0).acos();
        let elevation = place.normalize().dot(toward.as_dvec3()).clamp(-1.0, 1.0).asin();
        let risen =
            (0.5 + (elevation - horizon) as f32 / width.max(f32::MIN_POSITIVE)).clamp(0.0, 1.0);

        // How far the ray is past its lowest point at the start, and how low that point is.
        let (sine, cosine) = elevation.max(horizon).sin_cos();
        let (past, lowest) = (radius * sine, radius * cosine);
        let length = ((top * top - lowest * lowest).max(0.0).sqrt() - past).max(0.0);
        let terms = self.0.get(&sky.medium).map_or(&[][..], Vec::as_slice);
        let (mut depth, mut last) = (Vec3::ZERO, 0.0);
        for step in 0..STEPS {
            let along = length * f64::from((step as f32 + SAMPLE_AT) / STEPS as f32);
            let lowness =
                ((top - lowest.hypot(past + along)) / (top - ground)).clamp(0.0, 1.0) as f32;
            let extinction = |term: &ScatteringTerm| {
                (term.absorption + term.scattering) * term.falloff.sample(lowness)
            };
            depth += terms.iter().map(extinction).sum::<Vec3>() * (along - last) as f32;
            last = along;
        }
        risen * (-depth).exp()
    }
}
