//! The handles by which emitters are moved in the picture.

use eframe::egui::{Color32, Painter, Stroke};
use ferrofx::{Emitter, EmitterKind, Ray};
use glam::Vec3;

use crate::stage::Screen;
use crate::tabs::{Touch, miss_distance, on_plane};

/// As shares of the distance from the eye, so that they keep their size on the screen.
const ARROW_LENGTH: f32 = 0.05;
const GRIP: f32 = 0.007;
const COLORS: [Color32; 3] = [
    Color32::from_rgb(255, 70, 70),
    Color32::from_rgb(110, 230, 70),
    Color32::from_rgb(80, 150, 255),
];

#[derive(Clone, Copy, PartialEq)]
pub enum Handle {
    /// Moves it across the view.
    Body,
    /// Moves it along one of the model's axes.
    Arrow(usize),
    /// Moves the end of its own axis.
    End,
}

fn end_of(emitter: &Emitter) -> Option<Vec3> {
    let has_axis = emitter.kind != EmitterKind::Sphere && emitter.axis != [0.0; 3];
    has_axis.then(|| Vec3::from(emitter.position) + Vec3::from(emitter.axis))
}

/// The emitter under a ray, and by which handle. Those of the selected one come first.
pub fn grab(ray: Ray, emitters: &[Emitter], selected: Option<usize>) -> Option<(usize, Handle)> {
    let away = |point: Vec3| point.distance(ray.origin.into());
    let miss = |point: Vec3| miss_distance(ray, point) / (GRIP * away(point));
    let mut near = Vec::new();
    if let Some(index) = selected {
        let center = Vec3::from(emitters[index].position);
        near.push((miss(center), index, Handle::Body));
        near.extend(end_of(&emitters[index]).map(|end| (miss(end), index, Handle::End)));
        for (axis, along) in Vec3::AXES.into_iter().enumerate() {
            let length = ARROW_LENGTH * away(center);
            let nearest = along_axis(ray, center, along).unwrap_or(0.0).clamp(0.3 * length, length);
            near.push((miss(center + nearest * along), index, Handle::Arrow(axis)));
        }
        near.retain(|&(miss, ..)| miss < 1.0);
    }
    if near.is_empty() {
        let body = |(index, emitter): (usize, &Emitter)| {
            let (center, is_sphere) =
                (emitter.position.into(), emitter.kind == EmitterKind::Sphere);
            let in_sphere =
                if is_sphere { miss_distance(ray, center) / emitter.radius } else { 1.0 };
            (miss(center).min(in_sphere), index, Handle::Body)
        };
        near.extend(emitters.iter().enumerate().map(body).filter(|&(miss, ..)| miss < 1.0));
    }
    near.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, index, handle)| (index, handle))
}

pub fn drag(emitter: &mut Emitter, handle: Handle, touch: Touch) {
    let center = Vec3::from(emitter.position);
    let across_view = |point: Vec3| {
        let [from, to] =
            [touch.from, touch.to].map(|ray| on_plane(ray, point, touch.from.direction.into()));
        to.zip(from).map_or(Vec3::ZERO, |(to, from)| to - from)
    };
    match handle {
        Handle::Body => emitter.position = (center + across_view(center)).into(),
        Handle::End => {
            let axis = Vec3::from(emitter.axis);
            emitter.axis = (axis + across_view(center + axis)).into();
        }
        Handle::Arrow(axis) => {
            let [from, to] =
                [touch.from, touch.to].map(|ray| along_axis(ray, center, Vec3::AXES[axis]));
            emitter.position[axis] += to.zip(from).map_or(0.0, |(to, from)| to - from);
        }
    }
}

/// How far along a line the ray passes nearest to it; `None` if one looks straight along it.
fn along_axis(ray: Ray, start: Vec3, along: Vec3) -> Option<f32> {
    let across = along.reject_from(ray.direction.into());
    let square = across.length_squared();
    (square > 0.01).then(|| (Vec3::from(ray.origin) - start).dot(across) / square)
}

/// Over the picture, since emitters are often inside the building.
pub fn paint(painter: &Painter, screen: &Screen, emitters: &[Emitter], selected: Option<usize>) {
    let dot = |point: Vec3, color: Color32| {
        screen
            .project(point)
            .map(|place| painter.circle(place, 5.0, color, Stroke::new(1.5, Color32::BLACK)))
    };
    emitters.iter().for_each(|emitter| _ = dot(emitter.position.into(), Color32::WHITE));
    let Some(emitter) = selected.map(|index| &emitters[index]) else { return };
    let center = Vec3::from(emitter.position);
    for (along, color) in Vec3::AXES.into_iter().zip(COLORS) {
        let tip = center + ARROW_LENGTH * center.distance(screen.eye) * along;
        if let Some((from, to)) = screen.project(center).zip(screen.project(tip)) {
            painter.arrow(from, to - from, Stroke::new(5.0, Color32::BLACK));
            painter.arrow(from, to - from, Stroke::new(3.0, color));
        }
    }
    end_of(emitter).into_iter().chain([center]).for_each(|point| _ = dot(point, Color32::YELLOW));
}
