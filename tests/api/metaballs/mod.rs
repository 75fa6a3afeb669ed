mod baked;
mod beams;
mod bodies;
mod close_up;
mod field;
mod hooks;
mod materials;
mod quality;
mod queries;
mod scenes;
mod screen;

use ferrofx::wgpu::CompareFunction;
use ferrofx::{Camera, Headless, MetaballSettings, Metaballs};
use ferrofx_kit::reference::metaballs::check_ray;
use glam::Vec3;
use glam::camera::rh::{proj::directx, view::look_at_mat4};

use crate::support::*;

/// Reverse Z, whose depths are exact enough to judge by.
fn camera_at(eye: Vec3, target: Vec3) -> Camera {
    camera(look_at_mat4(eye, target, Vec3::Y), directx::perspective(0.9, 1.0, 20.0, 0.05))
}

/// The middle `side` pixels of a picture that is 1,080 high, and otherwise as [`camera_at`].
fn crop(eye: Vec3, target: Vec3, side: u32) -> Camera {
    let angle = 0.9 * side as f32 / 1080.0;
    camera(look_at_mat4(eye, target, Vec3::Y), directx::perspective(angle, 1.0, 20.0, 0.05))
}

/// A point on the outline of balls around the origin, as the eye sees it.
fn silhouette(balls: &[ferrofx::Ball], eye: Vec3) -> Vec3 {
    let side = eye.cross(Vec3::Y).normalize();
    let mut ends = [0.0, 4.0];
    for _ in 0..16 {
        let middle = 0.5 * (ends[0] + ends[1]);
        let far = eye + 3.0 * (middle * side - eye);
        let misses = check_ray(balls, eye.as_dvec3(), far.as_dvec3(), false).is_ok();
        ends[usize::from(misses)] = middle;
    }
    ends[0] * side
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
