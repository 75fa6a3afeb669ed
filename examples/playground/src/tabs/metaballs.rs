//! Many small liquids in one effect.

use eframe::egui::Ui;
use ferrofx::{
    Ball, Body, Frame, Lighting, Material, MetaballSettings, Metaballs, Ray, Result, SurfaceHit,
};
use ferrofx_demo::geometry::{Prop, spiral};
use ferrofx_demo::shot::Shot;
use ferrofx_demo::studio::studio;
use glam::{Mat4, Quat, Vec3, vec3};

use super::{Latest, Tab, Tools, Touch, miss_distance, on_plane, slider, tracing_controls};
use crate::words::counted;

const FLOOR: Vec3 = vec3(0.1, 0.3, 0.36);
/// Of the circle that the bodies stand in.
const RADIUS: f32 = 1.2;

struct Drops {
    surface: Metaballs,
    lighting: Lighting,
    places: Vec<Vec3>,
    held: Option<usize>,
    /// What the last press met.
    picked: Latest<Vec<Option<SurfaceHit>>>,
    pressed: Option<Ray>,
    seconds: f32,
}

pub fn create(tools: &Tools) -> Result<Box<dyn Tab>> {
    let look = if tools.is_slow { MetaballSettings::phone() } else { MetaballSettings::default() };
    Ok(Box::new(Drops {
        surface: Metaballs::new(&tools.gpu.context, &look.with_depth_culling(true))?,
        lighting: studio(&tools.gpu, [FLOOR; 2]),
        places: spread(20),
        held: None,
        picked: Latest::default(),
        pressed: None,
        seconds: 0.0,
    }))
}

/// How far each of `count` bodies may reach without touching another.
fn body_size(count: usize) -> f32 {
    0.6 * RADIUS / (count as f32).sqrt()
}

fn spread(count: usize) -> Vec<Vec3> {
    let place = |index: usize| {
        let across = RADIUS * spiral(index as u32, count as u32);
        vec3(across.x, body_size(count), -across.y)
    };
    (0..count).map(place).collect()
}

/// A drop that wobbles within a radius of 1.
fn drop_at(seconds: f32) -> Vec<Ball> {
    let ball = |index: u8| {
        let phases = f32::from(index) * vec3(1.7, 2.9, 4.3) + seconds * vec3(1.1, 1.4, 0.9);
        Ball::new(0.35 * phases.map(f32::sin), 0.15).with_blend(0.8)
    };
    (0..12).map(ball).collect()
}

impl Tab for Drops {
    fn controls(&mut self, ui: &mut Ui, _: &Tools) -> Result<()> {
        ui.label("Drag a drop into another. They are all bodies of one effect.");
        let mut count = self.places.len();
        slider(ui, "Drops", &mut count, 1..=256);
        if count != self.places.len() {
            (self.places, self.held) = (spread(count), None);
        }
        let mut look = self.surface.settings().clone();
        tracing_controls(ui, &mut look);
        self.surface.set_settings(&look)
    }

    fn grab(&mut self, ray: Ray) -> bool {
        let size = body_size(self.places.len());
        self.held = self.places.iter().position(|&place| miss_distance(ray, place) < size);
        self.pressed = Some(ray);
        self.held.is_some()
    }

    fn step(&mut self, frame: &mut Frame<'_>, touch: Option<Touch>, dt: f32) -> Result<()> {
        self.seconds += dt;
        if let Some((held, touch)) = self.held.zip(touch) {
            let place = &mut self.places[held];
            *place = on_plane(touch.to, *place, Vec3::Y).unwrap_or(*place).clamp_length_max(2.0);
            self.pressed = Some(touch.to);
        }
        let materials = [
            Material::chrome().with_color([1.0, 0.62, 0.18]),
            Material::water().with_tint_distance(0.6),
            Material::ferrofluid(),
            Material::default().with_color([0.8, 0.05, 0.04]),
            Material::chrome(),
        ];
        let (balls, size) = (drop_at(self.seconds), body_size(self.places.len()));
        let body = |(index, &place): (usize, &Vec3)| {
            let turn = Quat::from_rotation_y(index as f32);
            let transform = Mat4::from_scale_rotation_translation(Vec3::splat(size), turn, place);
            Body::new(&balls)
                .with_transform(transform.to_cols_array_2d())
                .with_material(materials[index % materials.len()])
        };
        let bodies: Vec<_> = self.places.iter().enumerate().map(body).collect();
        self.surface.set_bodies(frame, &bodies)?;
        self.picked.poll(|| self.surface.read_hits(frame, self.pressed.as_slice()))
    }

    fn shot(&mut self) -> Result<Shot<'_>> {
        Ok(Shot {
            eye: vec3(0.0, 2.2, 4.2),
            focus: vec3(0.0, 0.1, 0.0),
            radius: 2.0,
            vertical_fov_degrees: 25.0,
            lighting: self.lighting.clone(),
            backdrop: 0.5 * FLOOR,
            props: vec![Prop::floor(Vec3::ZERO, 1.0, FLOOR)],
            effects: vec![&mut self.surface],
        })
    }

    fn status(&self) -> Option<String> {
        let hit = self.picked.value.as_ref()?.first().copied().flatten();
        let picked = hit.map_or("None".into(), |hit| format!("Number {}", hit.body + 1));
        Some(format!("{}. {picked} is picked.", counted(self.places.len(), "drop")))
    }
}
