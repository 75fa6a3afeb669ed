//! The picture, seen through an orbit camera. It is drawn off screen, as egui's pass has no depth.

use eframe::egui::{self, PointerButton, Response};
use eframe::egui_wgpu::RenderState;
use ferrofx::{Result, wgpu};
use ferrofx_demo::gpu::{Gpu, begin_pass};
use ferrofx_demo::host::{Host, Quality, Sun};
use ferrofx_demo::shot::Shot;
use glam::camera::rh::view::look_at_mat4;
use glam::{Mat4, Quat, Vec3};

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

/// Relative to where a scene puts its camera.
#[derive(Default)]
pub struct Orbit {
    turn: egui::Vec2,
    /// The logarithm of the zoom.
    nearness: f32,
    /// How far the focus has been panned, and what is yet to be added, in the picture's heights.
    pan: Vec3,
    slide: egui::Vec2,
}

impl Orbit {
    /// One finger or the main button turns it, unless a tool has that, and so do two fingers. Three
    /// pan it, as do the middle button and Shift.
    pub fn follow(&mut self, ui: &egui::Ui, response: &Response, is_tool_active: bool) {
        let (moved, pans) = match ui.input(|input| input.multi_touch()) {
            Some(fingers) => (fingers.translation_delta, fingers.num_touches > 2),
            None if is_tool_active && response.dragged_by(PointerButton::Primary) => {
                (egui::Vec2::ZERO, false)
            }
            None => {
                let has_shift = ui.input(|input| input.modifiers.shift);
                (response.drag_delta(), has_shift || response.dragged_by(PointerButton::Middle))
            }
        };
        if pans {
            self.slide += moved / response.rect.height();
        } else {
            self.turn += moved / 200.0;
        }
        if response.contains_pointer() {
            self.nearness +=
                ui.input(|input| input.zoom_delta().ln() + input.smooth_scroll_delta.y / 400.0);
        }
        (self.turn.y, self.nearness) =
            (self.turn.y.clamp(-0.3, 0.9), self.nearness.clamp(-1.5, 2.5));
    }

    fn apply(&mut self, shot: &mut Shot<'_>, aspect_ratio: f32) {
        let offset = shot.eye - shot.focus;
        let turn = Quat::from_rotation_y(-self.turn.x)
            * Quat::from_axis_angle(offset.cross(Vec3::Y).normalize(), self.turn.y);
        let offset = turn * offset * (-self.nearness).exp();
        // Scenes are framed for a wide picture.
        let half_height = (shot.vertical_fov_degrees.to_radians() / 2.0).tan()
            * (16.0 / 9.0 / aspect_ratio).max(1.0);
        shot.vertical_fov_degrees = (2.0 * half_height.atan()).to_degrees();
        let (slide, right) = (std::mem::take(&mut self.slide), Vec3::Y.cross(offset).normalize());
        self.pan +=
            2.0 * half_height * (slide.y * offset.cross(right) - slide.x * offset.length() * right);
        shot.focus += self.pan;
        shot.eye = shot.focus + offset;
    }
}

/// Where things are in the picture that was last drawn.
pub struct Screen {
    pub eye: Vec3,
    view_from_world: Mat4,
    center: egui::Pos2,
    /// In points, for a thing whose size is its distance.
    scale: f32,
}

impl Screen {
    /// `None` if it is behind the eye.
    pub fn project(&self, point: Vec3) -> Option<egui::Pos2> {
        let seen = self.view_from_world.transform_point3(point);
        (seen.z < 0.0).then(|| self.center + egui::vec2(-seen.x, seen.y) * self.scale / seen.z)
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
        orbit: &mut Orbit,
        size: [u32; 2],
        rect: egui::Rect,
    ) -> Result<Screen> {
        orbit.apply(&mut shot, size[0] as f32 / size[1] as f32);
        let screen = Screen {
            eye: shot.eye,
            view_from_world: look_at_mat4(shot.eye, shot.focus, Vec3::Y),
            center: rect.center(),
            scale: 0.5 * rect.height() / (0.5 * shot.vertical_fov_degrees).to_radians().tan(),
        };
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
        Ok(screen)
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
