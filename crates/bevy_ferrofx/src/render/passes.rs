//! The effects' three passes for a camera.

use bevy::camera::visibility::RenderLayers;
use bevy::core_pipeline::prepass::{MOTION_VECTOR_PREPASS_FORMAT, ViewPrepassTextures};
use bevy::ecs::query::QueryData;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::render::renderer::{RenderContext, ViewQuery};
use bevy::render::sync_world::MainEntity;
use bevy::render::texture::ColorAttachment;
use bevy::render::view::{ExtractedView, ViewTarget, ViewUniformOffset};
use ferrofx::{MotionVectors, Target, View, ViewInput, wgpu};

use super::camera::{Cameras, EffectCamera};
use super::layer::{Compositor, LINEAR_FORMAT, LayerDraw};
use super::scratch::{Scratch, cleared, depth_from};
use super::{NEARER, Scene, begin_pass, prepare_all};
use crate::compat::{ViewDepth, depth_attachment, depth_texture};
use crate::effects::{Gpu, Shown};
use crate::faults::Faults;

#[derive(QueryData)]
pub(super) struct Attachments {
    entity: Entity,
    main_entity: &'static MainEntity,
    view: &'static ExtractedView,
    uniforms: &'static ViewUniformOffset,
    picture: &'static ViewTarget,
    depth: &'static ViewDepth,
    prepass: Option<&'static ViewPrepassTextures>,
    layers: Option<&'static RenderLayers>,
}

#[derive(SystemParam)]
pub(super) struct Painter<'w, 's> {
    gpu: Res<'w, Gpu>,
    faults: Res<'w, Faults>,
    scratch: Scratch<'w>,
    compositor: Compositor<'w>,
    render: RenderContext<'w, 's>,
}

/// Adds opaque surfaces to Bevy's copy of the depth, for ambient occlusion and all else that reads
/// it.
pub(super) fn prepass(
    current: ViewQuery<Attachments>,
    mut cameras: ResMut<Cameras>,
    mut scene: Scene,
    mut painter: Painter,
) {
    let to = current.into_inner();
    let (Some(camera), Some((depth, vectors))) = (painter.ready(&mut cameras, &to), to.prepass())
    else {
        return;
    };
    let mut effects = to.effects(&mut scene, true);
    painter.prepare(&mut effects, &mut camera.opaque, &camera.input, &to, true);
    painter.draw_motion(&effects, &camera.opaque, depth, vectors, camera.viewport);
    camera.prepared = Some(effects.iter().map(|effect| effect.entity).collect());
}

pub(super) fn opaque(
    current: ViewQuery<Attachments>,
    mut cameras: ResMut<Cameras>,
    mut scene: Scene,
    mut painter: Painter,
) {
    let to = current.into_inner();
    let Some(camera) = painter.ready(&mut cameras, &to) else { return };
    let mut effects = to.effects(&mut scene, true);
    match &camera.prepared {
        Some(prepared) => effects.retain(|effect| prepared.contains(&effect.entity)),
        None => painter.prepare(&mut effects, &mut camera.opaque, &camera.input, &to, false),
    }
    if effects.is_empty() {
        return;
    }
    let (view, viewport, depth) = (&camera.opaque, camera.viewport, depth_texture(to.depth));
    let Some(cover) = camera.layers.cover else {
        return painter.draw(
            &effects,
            view,
            to.picture.get_color_attachment(),
            depth_attachment(to.depth),
            viewport,
        );
    };
    let layer = painter.scratch.get("ferrofx opaque layer", depth.size(), LINEAR_FORMAT, 1);
    let layer_depth = painter.scratch.get("ferrofx opaque depth", depth.size(), depth.format(), 1);
    painter.draw(
        &effects,
        view,
        cleared(&layer),
        depth_from(&layer_depth, wgpu::LoadOp::Clear(0.0)),
        viewport,
    );
    let attachments = (to.picture.get_color_attachment(), Some(depth_attachment(to.depth)));
    painter.composite(cover, [&layer, &layer_depth], attachments, &to, viewport);
}

pub(super) fn clear(
    current: ViewQuery<Attachments>,
    mut cameras: ResMut<Cameras>,
    mut scene: Scene,
    mut painter: Painter,
) {
    let to = current.into_inner();
    let Some(camera) = painter.ready(&mut cameras, &to) else { return };
    let mut effects = to.effects(&mut scene, false);
    if effects.is_empty() {
        return;
    }
    let (viewport, depth) = (camera.viewport, depth_texture(to.depth));
    let picture: &wgpu::TextureView = to.picture.main_texture_view();
    let behind = camera.layers.recover.map_or(picture.clone(), |recover| {
        let light = painter.scratch.get("ferrofx recovered light", depth.size(), LINEAR_FORMAT, 1);
        painter.composite(recover, [picture; 2], (cleared(&light), None), &to, viewport);
        light
    });
    let prepass = to.prepass().filter(|(_, vectors)| vectors.is_some());
    let has_motion = prepass.is_some() || effects.iter().any(|shown| shown.effect.is_dense());
    let input = camera.input.clone().with_scene_color(behind.texture());
    painter.prepare(&mut effects, &mut camera.clear, &input, &to, has_motion);

    let view = &camera.clear;
    if let Some(blend) = camera.layers.blend {
        let layer = painter.scratch.get(
            "ferrofx clear layer",
            depth.size(),
            LINEAR_FORMAT,
            depth.sample_count(),
        );
        painter.draw(&effects, view, cleared(&layer), depth_attachment(to.depth), viewport);
        painter.composite(
            blend,
            [&layer, &behind],
            (to.picture.get_color_attachment(), None),
            &to,
            viewport,
        );
    } else {
        painter.draw(
            &effects,
            view,
            to.picture.get_color_attachment(),
            depth_attachment(to.depth),
            viewport,
        );
    }
    if let Some((depth, vectors)) = prepass {
        painter.draw_motion(&effects, view, depth, vectors, viewport);
    }
    // Without its depth, Bevy would paint the transparent meshes that are behind foam over it.
    effects.retain(|shown| shown.effect.is_dense());
    painter.draw_motion(&effects, view, depth_attachment(to.depth).view, None, viewport);
}

impl<'w> AttachmentsItem<'w, '_> {
    fn effects<'a>(&self, scene: &'a mut Scene<'_>, are_opaque: bool) -> Vec<Shown<'a>> {
        let mut effects = scene.shown(self.layers, self.view);
        effects.retain(|shown| shown.effect.is_opaque() == are_opaque);
        let has_samples = depth_texture(self.depth).sample_count() > 1;
        effects.iter_mut().for_each(|shown| shown.effect.set_multisampled(has_samples));
        effects
    }

    /// Its depth and its motion vectors, if it has a depth prepass.
    fn prepass(&self) -> Option<(&'w wgpu::TextureView, Option<&'w ColorAttachment>)> {
        let prepass = self.prepass?;
        Some((&prepass.depth.as_ref()?.texture.default_view, prepass.motion_vectors.as_ref()))
    }
}

impl Painter<'_, '_> {
    fn ready<'a>(
        &self,
        cameras: &'a mut Cameras,
        to: &AttachmentsItem<'_, '_>,
    ) -> Option<&'a mut EffectCamera> {
        cameras.get_mut(&to.entity).filter(|camera| self.compositor.is_ready(&camera.layers))
    }

    /// Prepares the effects, and leaves out those that fail.
    fn prepare(
        &mut self,
        effects: &mut Vec<Shown<'_>>,
        view: &mut View,
        input: &ViewInput,
        to: &AttachmentsItem<'_, '_>,
        has_motion: bool,
    ) {
        if effects.is_empty() {
            return;
        }
        let depth = depth_texture(to.depth);
        let vectors = Target::new(MOTION_VECTOR_PREPASS_FORMAT)
            .with_depth(depth.format(), NEARER)
            .with_samples(depth.sample_count());
        let mut frame = self.gpu.frame(self.render.command_encoder());
        let updated = (view.set_motion_vectors(has_motion.then(|| MotionVectors::new(vectors))))
            .and_then(|()| view.update(&mut frame, input));
        match self.faults.check_step("Drawing effects", to.main_entity.id(), updated) {
            Some(()) => prepare_all(effects, &mut frame, view, &self.faults),
            None => effects.clear(),
        }
    }

    fn draw(
        &mut self,
        effects: &[Shown<'_>],
        view: &View,
        color: wgpu::RenderPassColorAttachment<'_>,
        depth: wgpu::RenderPassDepthStencilAttachment<'_>,
        viewport: UVec4,
    ) {
        let mut pass =
            begin_pass(self.render.command_encoder(), Some(color), Some(depth), viewport);
        effects.iter().for_each(|shown| shown.effect.draw(&mut pass, view));
    }

    /// Without `vectors`, this is how a view with colour writes its depth alone.
    fn draw_motion(
        &mut self,
        effects: &[Shown<'_>],
        view: &View,
        depth: &wgpu::TextureView,
        vectors: Option<&ColorAttachment>,
        viewport: UVec4,
    ) {
        if effects.is_empty() {
            return;
        }
        let unused;
        let color = match vectors {
            Some(vectors) => vectors.get_attachment(),
            None => {
                let (size, samples) = (depth.texture().size(), depth.texture().sample_count());
                unused = self.scratch.get(
                    "ferrofx unused motion",
                    size,
                    MOTION_VECTOR_PREPASS_FORMAT,
                    samples,
                );
                cleared(&unused)
            }
        };
        let depth = depth_from(depth, wgpu::LoadOp::Load);
        let mut pass =
            begin_pass(self.render.command_encoder(), Some(color), Some(depth), viewport);
        effects.iter().for_each(|shown| shown.effect.draw_motion(&mut pass, view));
    }

    fn composite(
        &mut self,
        draw: LayerDraw,
        sources: [&wgpu::TextureView; 2],
        (color, depth): (
            wgpu::RenderPassColorAttachment<'_>,
            Option<wgpu::RenderPassDepthStencilAttachment<'_>>,
        ),
        to: &AttachmentsItem<'_, '_>,
        viewport: UVec4,
    ) {
        let mut pass = begin_pass(self.render.command_encoder(), Some(color), depth, viewport);
        self.compositor.draw(&mut pass, draw, to.uniforms, sources);
    }
}
