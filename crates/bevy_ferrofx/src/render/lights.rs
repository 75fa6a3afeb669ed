//! Bevy's sun, lamps and shadow maps, as the library takes them.

use std::f32::consts::PI;

use bevy::camera::visibility::RenderLayers;
use bevy::ecs::system::SystemParam;
use bevy::pbr::{
    ExtractedAtmosphere, ExtractedDirectionalLight, ExtractedPointLight, LightEntity,
    ViewLightEntities, ViewShadowBindings,
};
use bevy::prelude::*;
use bevy::render::view::ExtractedView;
use ferrofx::{Lamp, Lighting, ShadowMap, ShadowView};

use super::atmosphere::Media;
use super::{NEARER, camera_of};
use crate::compat::LampMaps;

/// The library's limits.
const MAX_LAMPS: usize = 128;
const MAX_SHADOW_VIEWS: usize = 96;
const LARGEST: f32 = 1e9;
/// The library has one sun. Further ones are lamps this far from the camera, whose rays are
/// parallel to within a degree over 70 units.
const FAR_LAMP_DISTANCE: f32 = 4096.0;

#[derive(SystemParam)]
pub(super) struct Lights<'w, 's> {
    suns: Query<'w, 's, (Entity, &'static ExtractedDirectionalLight, &'static RenderLayers)>,
    lamps: Query<'w, 's, (Entity, &'static ExtractedPointLight, &'static RenderLayers)>,
    maps: Query<'w, 's, (&'static ExtractedView, &'static LightEntity)>,
    lamp_maps: LampMaps<'w, 's>,
    media: Res<'w, Media>,
}

/// What the lights need to know of a camera.
pub(super) struct Viewer<'a> {
    pub eye: Vec3,
    pub exposure: f32,
    pub layers: &'a RenderLayers,
    pub atmosphere: Option<&'a ExtractedAtmosphere>,
    pub cascades: &'a ViewLightEntities,
    pub maps: &'a ViewShadowBindings,
}

impl Viewer<'_> {
    /// From lux or candela to how bright a matt white surface then looks. The exposure goes in here
    /// and not into the `Lighting`, where it would dim emission, as Bevy's does not.
    fn brightness(&self, color: LinearRgba, amount: f32) -> Vec3 {
        (color.to_vec3() * amount * self.exposure / PI).max(Vec3::ZERO).min(Vec3::splat(LARGEST))
    }
}

impl Lights<'_, '_> {
    /// All but the surroundings.
    pub fn lighting(&self, viewer: &Viewer<'_>) -> Lighting {
        let mut suns: Vec<_> = (self.suns.iter())
            .filter(|(_, sun, layers)| {
                layers.intersects(viewer.layers) && is_placed(&sun.transform)
            })
            .map(|(entity, sun, _)| (entity, sun, self.sunlight(sun, viewer)))
            .collect();
        suns.sort_by(|a, b| b.2.element_sum().total_cmp(&a.2.element_sum()).then(a.0.cmp(&b.0)));

        let (mut lighting, mut room) =
            (Lighting::default().with_sun_color(Vec3::ZERO), MAX_SHADOW_VIEWS);
        let mut if_room = |map: Option<ShadowMap>| {
            map.filter(|map| room.checked_sub(map.views.len()).map(|left| room = left).is_some())
        };
        for (index, (entity, sun, color)) in suns.into_iter().enumerate() {
            let (toward, shadow) =
                (*sun.transform.back(), if_room(self.cascades(entity, sun, viewer)));
            if index == 0 {
                lighting = lighting
                    .with_sun_direction(toward)
                    .with_sun_color(color)
                    .with_sun_shadow(shadow);
            } else {
                let color = (color * FAR_LAMP_DISTANCE.powi(2)).min(Vec3::splat(LARGEST));
                let lamp = Lamp::point(viewer.eye + FAR_LAMP_DISTANCE * toward, color);
                lighting.lamps.push(lamp.with_shadow(shadow));
            }
        }

        let mut lamps: Vec<_> = (self.lamps.iter())
            .filter(|(_, lamp, layers)| {
                layers.intersects(viewer.layers) && is_placed(&lamp.transform)
            })
            .filter_map(|(entity, light, _)| Some((entity, light, lamp_of(light, viewer)?)))
            .collect();
        let distance =
            |light: &ExtractedPointLight| light.transform.translation().distance(viewer.eye);
        lamps.sort_by(|a, b| distance(a.1).total_cmp(&distance(b.1)));
        lamps.truncate(MAX_LAMPS.saturating_sub(lighting.lamps.len()));
        let find_map = self.lamp_maps.finder(viewer.maps);
        for (entity, light, lamp) in &mut lamps {
            lamp.shadow = if_room(find_map(*entity).and_then(|(texture, first, views)| {
                let views = (first..).zip(self.maps.iter_many(views));
                let views = views.map(|(layer, (view, _))| ShadowView::new(camera_of(view), layer));
                shadow_map(texture, views, light.shadow_depth_bias)
            }));
        }
        // Fog tells a moving lamp by its place in the list.
        lamps.sort_by_key(|(entity, ..)| *entity);
        lighting.lamps.extend(lamps.into_iter().map(|(.., lamp)| lamp));
        lighting
    }

    fn sunlight(&self, sun: &ExtractedDirectionalLight, viewer: &Viewer<'_>) -> Vec3 {
        let share = viewer.atmosphere.map_or(Vec3::ONE, |sky| {
            self.media.sunlight(sky, viewer.eye, *sun.transform.back(), sun.sun_disk_angular_size)
        });
        viewer.brightness(LinearRgba::from_vec3(share * sun.color.to_vec3()), sun.illuminance)
    }

    fn cascades(
        &self,
        entity: Entity,
        sun: &ExtractedDirectionalLight,
        viewer: &Viewer<'_>,
    ) -> Option<ShadowMap> {
        let config = &sun.cascade_shadow_config;
        // A camera's cascades are listed in the order of their layers.
        let views = (0..).zip(self.maps.iter_many(&viewer.cascades.lights)).filter_map(
            |(layer, (view, light))| {
                let &LightEntity::Directional { light_entity, cascade_index } = light else {
                    return None;
                };
                let end = config.bounds.get(cascade_index).copied();
                (light_entity == entity)
                    .then(|| ShadowView::new(camera_of(view), layer).with_split(end))
            },
        );
        let map =
            shadow_map(&viewer.maps.directional_light_depth_texture, views, sun.shadow_depth_bias)?;
        Some(map.with_cascade_blend(config.overlap_proportion))
    }
}

/// A light that is scaled to nothing has no direction.
fn is_placed(transform: &GlobalTransform) -> bool {
    transform.affine().is_finite() && !crate::tracking::is_collapsed(&transform.affine())
}

/// `None` if it gives no light.
fn lamp_of(light: &ExtractedPointLight, viewer: &Viewer<'_>) -> Option<Lamp> {
    let (position, color) =
        (light.transform.translation(), viewer.brightness(light.color, light.intensity));
    let lamp = match light.spot_light_angles {
        None => Lamp::point(position, color),
        Some((inner, outer)) if outer > 0.0 => {
            Lamp::spot(position, color, *light.transform.forward(), [inner.max(0.0), outer])
        }
        Some(_) => return None,
    };
    /// The library takes no shorter range.
    const LEAST_RANGE: f32 = 1e-6;
    (light.range >= LEAST_RANGE && color != Vec3::ZERO)
        .then(|| lamp.with_range(light.range.min(LARGEST)))
}

fn shadow_map(
    texture: &ferrofx::wgpu::Texture,
    views: impl Iterator<Item = ShadowView>,
    depth_bias: f32,
) -> Option<ShadowMap> {
    let map = ShadowMap::new(texture, NEARER, views).with_depth_bias(depth_bias.max(0.0));
    (!map.views.is_empty()).then_some(map)
}
