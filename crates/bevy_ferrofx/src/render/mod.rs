//! Drawing the effects for each of Bevy's cameras and lights.

mod atmosphere;
mod camera;
mod layer;
mod lights;
mod passes;
mod scratch;
mod shadows;
mod surroundings;

use bevy::camera::visibility::RenderLayers;
use bevy::core_pipeline::Core3d;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::render::view::ExtractedView;
use bevy::render::{Render, RenderApp, RenderSystems};
use ferrofx::{Encoding, Frame, Target, View, wgpu};

use crate::FerrofxRenderSystems::{Clear, Grain, Opaque, Prepass, Shadows};
use crate::effects::bubbles::Soap;
use crate::effects::deform::Bend;
use crate::effects::fluid::Air;
use crate::effects::gas::Plume;
use crate::effects::liquids::Pool;
use crate::effects::metaballs::Surface;
use crate::effects::{Gpu, Running, Shown};
use crate::faults::Faults;

/// Bevy's depth is reversed.
const NEARER: wgpu::CompareFunction = wgpu::CompareFunction::GreaterEqual;

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins((camera::plugin, layer::plugin, atmosphere::plugin, surroundings::plugin));
    let render_app = app.sub_app_mut(RenderApp);
    crate::compat::order_passes(render_app);
    scratch::Textures::add_to(render_app);
    shadows::LightViews::add_to(render_app);
    let with_gpu = (Shadows, Prepass, Opaque, Clear, Grain).run_if(resource_exists::<Gpu>);
    let passes = (
        shadows::cast.in_set(Shadows),
        passes::prepass.in_set(Prepass),
        passes::opaque.in_set(Opaque),
        passes::clear.in_set(Clear),
    );
    render_app
        .add_systems(Render, make_depth_readable.in_set(RenderSystems::PrepareViews))
        .configure_sets(Core3d, with_gpu)
        .add_systems(Core3d, passes);
}

/// Fog and glass read a camera's depth, and surfaces skip what it hides.
fn make_depth_readable(mut cameras: Query<&mut Camera3d>, _: If<Res<Gpu>>) {
    for mut camera in &mut cameras {
        camera.depth_texture_usages.0 |= wgpu::TextureUsages::TEXTURE_BINDING.bits();
    }
}

/// All effects that can be seen.
#[derive(SystemParam)]
struct Scene<'w> {
    surfaces: ResMut<'w, Running<Surface>>,
    airs: ResMut<'w, Running<Air>>,
    fogs: ResMut<'w, Running<ferrofx::Fog>>,
    plumes: ResMut<'w, Running<Plume>>,
    foams: ResMut<'w, Running<Pool<ferrofx::Liquid>>>,
    soaps: ResMut<'w, Running<Soap>>,
    bends: ResMut<'w, Running<Bend>>,
}

impl Scene<'_> {
    /// Those on some layers, in the order that lets them hide and show through each other: kind by
    /// kind, and from far to near.
    fn shown(&mut self, layers: Option<&RenderLayers>, view: &ExtractedView) -> Vec<Shown<'_>> {
        let (layers, eye) = (layers.unwrap_or_default(), view.world_from_view.translation());
        let mut kinds = [
            self.surfaces.shown(layers),
            self.airs.shown(layers),
            self.fogs.shown(layers),
            self.plumes.shown(layers),
            self.foams.shown(layers),
            self.soaps.shown(layers),
            self.bends.shown(layers),
        ];
        for kind in &mut kinds {
            kind.sort_by(|a, b| b.position.distance(eye).total_cmp(&a.position.distance(eye)));
        }
        kinds.into_iter().flatten().collect()
    }
}

/// Prepares the effects, and leaves out those that fail.
fn prepare_all(effects: &mut Vec<Shown<'_>>, frame: &mut Frame<'_>, view: &View, faults: &Faults) {
    effects.retain_mut(|it| {
        faults.check_step("Drawing the effect", it.entity, it.effect.prepare(frame, view)).is_some()
    });
}

pub(crate) fn camera_of(view: &ExtractedView) -> ferrofx::Camera {
    let view_from_world = crate::tracking::matrix(view.world_from_view.affine().inverse());
    ferrofx::Camera::new(view_from_world, view.clip_from_view.to_cols_array_2d())
}

/// Bevy's shaders give linear light, whatever the format.
pub(crate) fn color_target(format: wgpu::TextureFormat) -> Target {
    Target::new(format).with_encoding(if format.is_srgb() {
        Encoding::Srgb
    } else {
        Encoding::Linear
    })
}

/// A pass over a viewport, which is given as its corner and its size.
pub(crate) fn begin_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    color: Option<wgpu::RenderPassColorAttachment<'_>>,
    depth: Option<wgpu::RenderPassDepthStencilAttachment<'_>>,
    viewport: UVec4,
) -> wgpu::RenderPass<'a> {
    let count = usize::from(color.is_some());
    let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        label: Some("ferrofx"),
        color_attachments: &[color][..count],
        depth_stencil_attachment: depth,
        ..default()
    });
    let [x, y, width, height] = viewport.as_vec4().to_array();
    pass.set_viewport(x, y, width, height, 0.0, 1.0);
    pass
}
