//! The picture, seen through an orbit camera. It is drawn off screen, as egui's pass has no depth.

use eframe::egui::{self, PointerButton, Response};
use eframe::egui_wgpu::RenderState;
use ferrofx::{Result, wgpu};
use ferrofx_demo::gpu::{Gpu, begin_pass};
use ferrofx_demo::host::{Host, Quality, Sun};
use ferrofx_demo::shot::Shot;
use glam::{Quat, Vec3};

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

/// Relative to where a scene puts its camera.
#[derive(Default)]
pub struct Orbit {
    turn: egui::Vec2,
    /// The logarithm of the zoom.
    nearness: f32,
}

impl Orbit {
    /// One finger or the main button turns it, unless a tool has that.
    pub fn follow(&mut self, ui: &egui::Ui, response: &Response, is_tool_active: bool) {
        if let Some(fingers) = ui.input(|input| input.multi_touch()) {
            self.turn += fingers.translation_delta / 200.0;
        } else if !(is_tool_active && response.dragged_by(PointerButton::Primary)) {
            self.turn += response.drag_delta() / 200.0;
        }
        if response.contains_pointer() {
            self.nearness +=
                ui.input(|input| input.zoom_delta().ln() + input.smooth_scroll_delta.y / 400.0);
        }
        (self.turn.y, self.nearness) =
            (self.turn.y.clamp(-0.3, 0.9), self.nearness.clamp(-1.5, 1.5));
    }

    fn apply(&self, shot: &mut Shot<'_>, aspect_ratio: f32) {
        let offset = shot.eye - shot.focus;
        let turn = Quat::from_rotation_y(-self.turn.x)
            * Quat::from_axis_angle(offset.cross(Vec3::Y).normalize(), self.turn.y);
        shot.eye = shot.focus + turn * offset * (-self.nearness).exp();
        // Scenes are framed for a wide picture.
        let half_height = (shot.vertical_fov_degrees.to_radians() / 2.0).tan()
            * (16.0 / 9.0 / aspect_ratio).max(1.0);
        shot.vertical_fov_degrees = (2.0 * half_height.atan()).to_degrees();
    }
}

pub struct Stage {
    pub host: Host,
    /// For a tab that asks for no other.
    pub usual_quality: Quality,
    gpu: Gpu,
    egui: RenderState,
    present: wgpu::RenderPipeline,
    shown: wgpu::Texture,
    id: egui::TextureId,
}

impl Stage {
    pub fn new(gpu: &Gpu, egui: &RenderState, is_slow: bool) -> Result<Self> {
        // OpenGL cannot read depth samples, which fog needs.
        let samples =
            if is_slow || egui.adapter.get_info().backend == wgpu::Backend::Gl { 1 } else { 4 };
        let shown = gpu.attachment([1; 2], FORMAT, 1);
        let id = egui.renderer.write().register_native_texture(
            &gpu.device,
            &shown.create_view(&Default::default()),
            wgpu::FilterMode::Linear,
        );
        let usual_quality = Quality {
            lights: 9,
            sun: Sun::Disc(1),
            sky_casts_shadows: false,
            shadow_size: if is_slow { 256 } else { 1024 },
            samples,
            temporal: false,
        };
        Ok(Self {
            host: Host::new(gpu, usual_quality)?,
            usual_quality,
            present: gpu.pipeline(include_str!("present.wgsl"), &[], Some(FORMAT), None, 1),
            gpu: gpu.clone(),
            egui: egui.clone(),
            shown,
            id,
        })
    }

    pub fn set_quality(&mut self, quality: Quality) -> Result<()> {
        if quality != self.host.quality() {
            self.host = Host::new(&self.gpu, quality)?;
        }
        Ok(())
    }

    pub fn render(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        mut shot: Shot<'_>,
        orbit: &Orbit,
        size: [u32; 2],
    ) -> Result<()> {
        orbit.apply(&mut shot, size[0] as f32 / size[1] as f32);
        let light = self.host.render(encoder, shot, size)?.create_view(&Default::default());
        if [self.shown.width(), self.shown.height()] != size {
            self.shown = self.gpu.attachment(size, FORMAT, 1);
            let view = self.shown.create_view(&Default::default());
            self.egui.renderer.write().update_egui_texture_from_wgpu_texture(
                &self.gpu.device,
                &view,
                wgpu::FilterMode::Linear,
                self.id,
            );
        }
        let mut pass = begin_pass(
            encoder,
            Some((&self.shown.create_view(&Default::default()), None)),
            None,
            None,
        );
        pass.set_pipeline(&self.present);
        pass.set_bind_group(
            0,
            &self.gpu.bind(&self.present, 0, [wgpu::BindingResource::TextureView(&light)]),
            &[],
        );
        pass.draw(0..3, 0..1);
        Ok(())
    }

    pub fn paint(&self, ui: &egui::Ui, rect: egui::Rect) {
        ui.painter().image(
            self.id,
            rect,
            egui::Rect::from_min_max(egui::Pos2::ZERO, egui::pos2(1.0, 1.0)),
            egui::Color32::WHITE,
        );
    }
}
