mod field;
mod hooks;
mod materials;
mod quality;
mod queries;
mod scenes;

use ferrofx::wgpu::CompareFunction;
use ferrofx::{Camera, Headless, MetaballSettings, Metaballs};
use glam::Vec3;
use glam::camera::rh::{proj::directx, view::look_at_mat4};

use crate::support::*;

/// Reverse Z, whose depths are exact enough to judge by.
fn camera_at(eye: Vec3, target: Vec3) -> Camera {
    camera(look_at_mat4(eye, target, Vec3::Y), directx::perspective(0.9, 1.0, 20.0, 0.05))
}

fn reversed_canvas(gpu: &Headless, side: u32) -> Canvas {
    Canvas::with(gpu, [side; 2], HALF, CompareFunction::Greater, 1)
}

fn styled(gpu: &Headless, balls: &[ferrofx::Ball], settings: &MetaballSettings) -> Metaballs {
    let mut metaballs = metaballs(gpu, balls);
    metaballs.set_settings(settings).unwrap();
    metaballs
}

/// Where a pixel of a square picture lies under the front camera.
fn front_position(side: u32, pixel: usize) -> glam::Vec2 {
    let place = glam::uvec2(pixel as u32 % side, pixel as u32 / side).as_vec2() + 0.5;
    (2.0 * place / side as f32 - 1.0) * glam::vec2(1.0, -1.0)
}
