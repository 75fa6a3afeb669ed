//! One of Bevy's cameras, as the library's views.

use bevy::camera::MainPassResolutionOverride;
use bevy::camera::visibility::RenderLayers;
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::query::QueryData;
use bevy::pbr::{ExtractedAtmosphere, ViewLightEntities, ViewShadowBindings};
use bevy::prelude::*;
use bevy::render::camera::{ExtractedCamera, TemporalJitter};
use bevy::render::sync_world::MainEntity;
use bevy::render::view::{ExtractedView, ViewTarget};
use bevy::render::{GpuResourceAppExt, Render, RenderApp, RenderSystems};
use ferrofx::{View, ViewInput};

use super::layer::{Canvas, LINEAR_FORMAT, LayerFactory, Layers};
use super::lights::{Lights, Viewer};
use super::surroundings::{Hook, Surroundings};
use super::{NEARER, camera_of, color_target};
use crate::compat::{ViewDepth, depth_texture};
use crate::effects::Gpu;
use crate::faults::{Fault, Faults};
use crate::tracking::Tracked;
use crate::{Bubbles, DeformOverlay, Fluid, Gas, Metaballs};

pub(super) fn plugin(app: &mut App) {
    let prepare =
        prepare_cameras.in_set(RenderSystems::PrepareBindGroups).run_if(resource_exists::<Gpu>);
    app.sub_app_mut(RenderApp).init_gpu_resource::<Cameras>().add_systems(Render, prepare);
}

/// By their entities in the render world. There are none while there is nothing to show.
#[derive(Resource, Default, Deref, DerefMut)]
pub(super) struct Cameras(EntityHashMap<EffectCamera>);

pub(super) struct EffectCamera {
    /// Opaque surfaces are drawn before the rest is prepared, which finds them in the picture and
    /// its depth, as it finds a mesh.
    pub opaque: View,
    pub clear: View,
    /// Without the picture, which each pass finds for itself.
    pub input: ViewInput,
    pub viewport: UVec4,
    pub layers: Layers,
    /// The opaque surfaces, if the prepass has prepared them in this frame.
    pub prepared: Option<Vec<Entity>>,
    /// Without jitter.
    steady: ferrofx::Camera,
    hook: Option<Hook>,
}

#[derive(QueryData)]
struct BevyCamera {
    entity: Entity,
    main_entity: &'static MainEntity,
    camera: &'static ExtractedCamera,
    view: &'static ExtractedView,
    picture: &'static ViewTarget,
    depth: &'static ViewDepth,
    cascades: &'static ViewLightEntities,
    maps: &'static ViewShadowBindings,
    atmosphere: Option<&'static ExtractedAtmosphere>,
    layers: Option<&'static RenderLayers>,
    jitter: Option<&'static TemporalJitter>,
    resolution: Option<&'static MainPassResolutionOverride>,
    ambient: Option<&'static AmbientLight>,
    tonemapping: Option<&'static Tonemapping>,
    dither: Option<&'static DebandDither>,
}

fn prepare_cameras(
    mut cameras: ResMut<Cameras>,
    bevy_cameras: Query<BevyCamera>,
    effects: (
        Res<Tracked<Metaballs>>,
        Res<Tracked<Fluid>>,
        Res<Tracked<Gas>>,
        Res<Tracked<Bubbles>>,
        Res<Tracked<DeformOverlay>>,
    ),
    lights: Lights,
    mut surroundings: Surroundings,
    mut factory: LayerFactory,
    gpu: Res<Gpu>,
    faults: Res<Faults>,
) {
    let mut last = std::mem::take(&mut cameras.0);
    if effects.0.is_empty()
        && effects.1.is_empty()
        && effects.2.is_empty()
        && effects.3.is_empty()
        && effects.4.is_empty()
    {
        return;
    }
    for camera in &bevy_cameras {
        let layers = factory.layers(camera.canvas());
        let next =
            camera.follow(last.remove(&camera.entity), layers, &lights, &mut surroundings, &gpu);
        cameras.extend(
            faults
                .check_step("Drawing effects", camera.main_entity.id(), next)
                .map(|it| (camera.entity, it)),
        );
    }
}

impl BevyCameraItem<'_, '_> {
    fn canvas(&self) -> Canvas {
        let method =
            self.tonemapping.copied().filter(|&it| !self.camera.hdr && it != Tonemapping::None);
        Canvas {
            format: self.picture.main_texture_format(),
            samples: depth_texture(self.depth).sample_count(),
            curve: method.zip(Some(self.dither.copied().unwrap_or(DebandDither::Disabled))),
        }
    }

    fn follow(
        &self,
        last: Option<EffectCamera>,
        layers: Layers,
        lights: &Lights<'_, '_>,
        surroundings: &mut Surroundings<'_>,
        gpu: &Gpu,
    ) -> Result<EffectCamera, Fault> {
        let depth = depth_texture(self.depth);
        let target = |is_layered: bool| {
            let format =
                if is_layered { LINEAR_FORMAT } else { self.picture.main_texture_format() };
            color_target(format).with_depth(depth.format(), NEARER)
        };
        let targets = [
            target(layers.cover.is_some()),
            target(layers.blend.is_some()).with_samples(depth.sample_count()),
        ];
        let steady = camera_of(self.view);
        let (opaque, clear, previous, mut hook) = match last {
            Some(last) if [*last.opaque.target(), *last.clear.target()] == targets => {
                (last.opaque, last.clear, last.steady, last.hook)
            }
            _ => (View::new(gpu, targets[0])?, View::new(gpu, targets[1])?, steady, None),
        };

        let exposure = self.camera.exposure;
        let viewer = Viewer {
            eye: self.view.world_from_view.translation(),
            exposure,
            layers: self.layers.unwrap_or_default(),
            atmosphere: self.atmosphere,
            cascades: self.cascades,
            maps: self.maps,
        };
        let around = surroundings.hook(&mut hook, self.main_entity.id(), self.ambient, exposure)?;
        let (corner, size) =
            (self.view.viewport.xy(), self.resolution.map_or(self.view.viewport.zw(), |it| it.0));
        let input = ViewInput::new(self.jittered(steady, size), size)
            .with_previous_camera(self.jittered(previous, size))
            .with_corner(corner)
            .with_scene_depth(depth)
            .with_lighting(lights.lighting(&viewer).with_hook(around));
        let viewport = UVec4::from((corner, size));
        Ok(EffectCamera { opaque, clear, input, viewport, layers, prepared: None, steady, hook })
    }

    /// Under an orthographic camera Bevy's jitter is a shear, and not the library's shift, so it
    /// goes into the matrix. Last frame's camera gets the same, and motion vectors have none of it.
    fn jittered(&self, camera: ferrofx::Camera, size: UVec2) -> ferrofx::Camera {
        let mut projection = Mat4::from_cols_array_2d(&camera.projection);
        self.jitter.inspect(|jitter| jitter.jitter_projection(&mut projection, size.as_vec2()));
        ferrofx::Camera::new(camera.view, projection.to_cols_array_2d())
    }
}
