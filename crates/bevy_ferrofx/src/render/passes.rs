//! The effects' three passes for a camera.

use bevy::camera::visibility::RenderLayers;
use bevy::core_pipeline::prepass::{MOTION_VECTOR_PREPASS_FORMAT, ViewPrepassTextures};
use bevy::ecs::query::QueryData;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::render::camera::TemporalJitter;
use bevy::render::renderer::{RenderContext, ViewQuery};
use bevy::render::sync_world::MainEntity;
use bevy::render::view::{ExtractedView, ViewTarget, ViewUniformOffset};
use ferrofx::{View, ViewInput, wgpu};

use super::camera::{Cameras, EffectCamera};
use super::scratch::{Scratch, cleared};
use super::tone::{LINEAR_FORMAT, Step, Tone, ToneMapper};
use super::{Scene, begin_pass, prepare_all};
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
    is_jittered: Has<TemporalJitter>,
}

#[derive(SystemParam)]
pub(super) struct Painter<'w, 's> {
    gpu: Res<'w, Gpu>,
    faults: Res<'w, Faults>,
    scratch: Scratch<'w>,
    tone_mapper: ToneMapper<'w>,
    render: RenderContext<'w, 's>,
}

/// Adds opaque surfaces to Bevy's copy of the depth, for ambient occlusion and all else that reads
/// it. The camera's own depth is left alone, or no mesh would be drawn behind their soft outlines.
pub(super) fn prepass(
    current: ViewQuery<Attachments>,
    mut cameras: ResMut<Cameras>,
    mut scene: Scene,
    mut painter: Painter,
) {
    let to = current.into_inner();
    let has_depth = to.prepass.is_some_and(|prepass| prepass.depth.is_some());
    let Some(camera) = painter.ready(&mut cameras, &to).filter(|_| has_depth) else { return };
    let mut effects = to.effects(&mut scene, true);
    painter.prepare(&mut effects, &mut camera.opaque, &camera.input, &to, camera.viewport);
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
        None => {
            painter.prepare(&mut effects, &mut camera.opaque, &camera.input, &to, camera.viewport)
        }
    }
    painter.draw(&effects, &camera.opaque, camera, &to, None);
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
    let recovered = camera.tone.map(|tone| painter.recover_light(&tone, &to, camera.viewport));
    let behind =
        recovered.as_ref().map_or(&**to.picture.main_texture(), wgpu::TextureView::texture);
    let input = camera.input.clone().with_scene_color(behind);
    painter.prepare(&mut effects, &mut camera.clear, &input, &to, camera.viewport);
    painter.draw(&effects, &camera.clear, camera, &to, recovered.as_ref());
}

impl AttachmentsItem<'_, '_> {
    fn effects<'a>(&self, scene: &'a mut Scene<'_>, are_opaque: bool) -> Vec<Shown<'a>> {
        let mut effects = scene.shown(self.layers, self.view);
        effects.retain(|shown| shown.effect.is_opaque() == are_opaque);
        effects.iter_mut().for_each(|shown| shown.effect.set_jittered(self.is_jittered));
        effects
    }
}

impl Painter<'_, '_> {
    fn ready<'a>(
        &self,
        cameras: &'a mut Cameras,
        to: &AttachmentsItem<'_, '_>,
    ) -> Option<&'a mut EffectCamera> {
        let camera = cameras.get_mut(&to.entity)?;
        camera.tone.is_none_or(|tone| self.tone_mapper.is_ready(&tone)).then_some(camera)
    }

    /// Prepares the effects, leaving out those that fail, and writes their part of the prepass.
    fn prepare(
        &mut self,
        effects: &mut Vec<Shown<'_>>,
        view: &mut View,
        input: &ViewInput,
        to: &AttachmentsItem<'_, '_>,
        viewport: UVec4,
    ) {
        if effects.is_empty() {
            return;
        }
        let mut frame = self.gpu.frame(self.render.command_encoder());
        if self
            .faults
            .check_step("Drawing effects", to.main_entity.id(), view.update(&mut frame, input))
            .is_none()
        {
            return effects.clear();
        }
        prepare_all(effects, &mut frame, view, &self.faults);
        let Some(prepass) = to.prepass.filter(|_| view.motion_vectors().is_some()) else { return };

        let unused;
        let vectors = match &prepass.motion_vectors {
            Some(vectors) => vectors.get_attachment(),
            None => {
                let label = "ferrofx unused motion";
                unused =
                    self.scratch.like(depth_texture(to.depth), label, MOTION_VECTOR_PREPASS_FORMAT);
                cleared(&unused)
            }
        };
        let depth = prepass.depth.as_ref().map_or_else(
            || depth_attachment(to.depth),
            |copy| wgpu::RenderPassDepthStencilAttachment {
                view: &copy.texture.default_view,
                depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Load, ..default() }),
                stencil_ops: None,
            },
        );
        let mut pass = begin_pass(frame.encoder(), Some(vectors), Some(depth), viewport);
        effects.iter().for_each(|shown| shown.effect.draw_motion(&mut pass, view));
    }

    fn recover_light(
        &mut self,
        tone: &Tone,
        to: &AttachmentsItem<'_, '_>,
        viewport: UVec4,
    ) -> wgpu::TextureView {
        let light =
            self.scratch.like(to.picture.main_texture(), "ferrofx recovered light", LINEAR_FORMAT);
        let mut pass =
            begin_pass(self.render.command_encoder(), Some(cleared(&light)), None, viewport);
        let picture = to.picture.main_texture_view();
        self.tone_mapper.draw(&mut pass, (tone, Step::Recover), to.uniforms, picture, None);
        light
    }

    /// `recovered` is the light behind clear effects, under a camera without HDR.
    fn draw(
        &mut self,
        effects: &[Shown<'_>],
        view: &View,
        camera: &EffectCamera,
        to: &AttachmentsItem<'_, '_>,
        recovered: Option<&wgpu::TextureView>,
    ) {
        if effects.is_empty() {
            return;
        }
        let encoder = self.render.command_encoder();
        let layer = camera.tone.map(|tone| {
            (tone, self.scratch.like(depth_texture(to.depth), "ferrofx layer", LINEAR_FORMAT))
        });
        let color = layer
            .as_ref()
            .map_or_else(|| to.picture.get_color_attachment(), |(_, layer)| cleared(layer));
        let mut pass =
            begin_pass(encoder, Some(color), Some(depth_attachment(to.depth)), camera.viewport);
        effects.iter().for_each(|shown| shown.effect.draw(&mut pass, view));
        drop(pass);

        let Some((tone, layer)) = &layer else { return };
        let step = if recovered.is_some() { Step::BlendClear } else { Step::BlendOpaque };
        let mut pass =
            begin_pass(encoder, Some(to.picture.get_color_attachment()), None, camera.viewport);
        self.tone_mapper.draw(&mut pass, (tone, step), to.uniforms, layer, recovered);
    }
}
