//! All that depends on the inside of one Bevy release: what the next one renames, and how this one
//! arranges its passes and its shadow maps.
//!
//! Bevy 0.20 also writes its shaders in WESL, so `render/layer.wgsl` will need other imports.

use bevy::core_pipeline::core_3d::{main_opaque_pass_3d, main_transparent_pass_3d};
use bevy::core_pipeline::deferred::node::late_deferred_prepass;
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::core_pipeline::{Core3d, Core3dSystems};
use bevy::ecs::system::SystemParam;
use bevy::pbr::{
    ExtractedPointLight, GlobalClusterableObjectMeta, LATE_SHADOW_PASS,
    PointAndSpotLightViewEntities, ShadowView, ViewShadowBindings, main_transmissive_pass_3d,
    per_view_shadow_pass, shared_shadow_pass,
};
use bevy::prelude::*;
pub(crate) use bevy::render::view::ViewDepthTexture as ViewDepth;
use ferrofx::wgpu;

use crate::FerrofxRenderSystems::{Clear, Grain, Opaque, Prepass, Shadows};

pub(crate) fn depth_texture(depth: &ViewDepth) -> &wgpu::Texture {
    &depth.texture
}

pub(crate) fn depth_attachment(depth: &ViewDepth) -> wgpu::RenderPassDepthStencilAttachment<'_> {
    depth.get_attachment(wgpu::StoreOp::Store)
}

pub(crate) fn shadow_attachment(map: &ShadowView) -> wgpu::RenderPassDepthStencilAttachment<'_> {
    map.depth_attachment.get_attachment(wgpu::StoreOp::Store)
}

pub(crate) fn order_passes(render_app: &mut SubApp) {
    // Both are within Bevy's prepass, since ambient occlusion reads that as soon as it ends.
    let early = (Shadows, Prepass)
        .chain()
        .after(per_view_shadow_pass::<LATE_SHADOW_PASS>)
        .after(shared_shadow_pass::<LATE_SHADOW_PASS>)
        .after(late_deferred_prepass)
        .in_set(Core3dSystems::Prepass);
    // Bevy's glass shows a copy of the picture so far, which then has all effects in it.
    let main = (Opaque, Clear)
        .chain()
        .after(main_opaque_pass_3d)
        .before(main_transmissive_pass_3d)
        .before(main_transparent_pass_3d);
    let late = Grain.after(Core3dSystems::EarlyPostProcess).before(Core3dSystems::PostProcess);
    render_app.configure_sets(Core3d, (early, main.in_set(Core3dSystems::MainPass), late));
}

/// Finds the maps of point and spot lights. Bevy sorts the point lights before the spot lights, and
/// within each kind those with shadows first.
#[derive(SystemParam)]
pub(crate) struct LampMaps<'w, 's> {
    meta: Res<'w, GlobalClusterableObjectMeta>,
    lamps: Query<'w, 's, (&'static ExtractedPointLight, &'static PointAndSpotLightViewEntities)>,
}

impl LampMaps<'_, '_> {
    /// A function that gives a lamp's texture, its first layer in that, and its views.
    pub fn finder<'a>(
        &'a self,
        maps: &'a ViewShadowBindings,
    ) -> impl Fn(Entity) -> Option<(&'a wgpu::Texture, u32, &'a [Entity])> {
        let (spots, points): (Vec<_>, Vec<_>) =
            self.lamps.iter().map(|(lamp, _)| lamp).partition(|it| it.spot_light_angles.is_some());
        let spot_maps = spots.iter().filter(|spot| spot.shadow_maps_enabled).count() as u32;
        let point_count = points.len() as u32;
        move |entity| {
            let (lamp, views) =
                self.lamps.get(entity).ok().filter(|it| it.0.shadow_maps_enabled)?;
            let index = *self.meta.entity_to_index.get(&entity)? as u32;
            let (texture, first) = if lamp.spot_light_angles.is_some() {
                // They come after the cascades, and end the array.
                let texture = &maps.directional_light_depth_texture;
                let first = texture.depth_or_array_layers().checked_sub(spot_maps)?;
                (texture, first + index.checked_sub(point_count)?)
            } else {
                (&maps.point_light_depth_texture, 6 * index)
            };
            let is_inside = first + views.len() as u32 <= texture.depth_or_array_layers();
            is_inside.then_some((&**texture, first, views.as_slice()))
        }
    }
}

/// The name under which Bevy's shaders know a way of tone mapping.
pub(crate) fn tone_mapping_switch(method: Tonemapping) -> &'static str {
    match method {
        Tonemapping::None => "TONEMAP_METHOD_NONE",
        Tonemapping::Reinhard => "TONEMAP_METHOD_REINHARD",
        Tonemapping::ReinhardLuminance => "TONEMAP_METHOD_REINHARD_LUMINANCE",
        Tonemapping::AcesFitted => "TONEMAP_METHOD_ACES_FITTED",
        Tonemapping::AgX => "TONEMAP_METHOD_AGX",
        Tonemapping::SomewhatBoringDisplayTransform => {
            "TONEMAP_METHOD_SOMEWHAT_BORING_DISPLAY_TRANSFORM"
        }
        Tonemapping::TonyMcMapface => "TONEMAP_METHOD_TONY_MC_MAPFACE",
        Tonemapping::BlenderFilmic => "TONEMAP_METHOD_BLENDER_FILMIC",
        Tonemapping::KhronosPbrNeutral => "TONEMAP_METHOD_PBR_NEUTRAL",
    }
}
