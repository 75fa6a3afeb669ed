//! Walking the puppy through foggy rooms.

use eframe::egui::Ui;
use ferrofx::{Brush, Edge, FogSettings, Frame, Lamp, Probe, Ray, Result, Shape};
use ferrofx_demo::host::{Quality, Sun};
use ferrofx_demo::scenes::fog::Rooms;
use ferrofx_demo::scenes::{Detail, Scene};
use ferrofx_demo::shot::Shot;
use glam::{Vec3, vec3};

use super::{Latest, Tab, Tools, Touch, choose, on_plane, presets, slider};
use crate::words::sideways;

const ROOMS: Vec3 = vec3(4.5, 0.0, 2.5);
/// Of the first person, who takes the puppy's place.
const EYE_HEIGHT: f32 = 1.3;

struct Walk {
    rooms: Rooms,
    goal: Vec3,
    probes: Latest<Vec<Probe>>,
    wind: f32,
    gas_color: [f32; 3],
    gas_glow: f32,
    leaks_gas: bool,
    has_lamps: bool,
    has_flashlight: bool,
    is_first_person: bool,
}

pub fn create(tools: &Tools) -> Result<Box<dyn Tab>> {
    let mut rooms = Rooms::new(&tools.gpu, Detail::Full)?;
    rooms.place = vec3(0.0, 0.0, 1.0);
    let look =
        rooms.fog.settings().clone().with_steps(32).with_downscale(2).with_temporal_frames(16);
    rooms.fog.set_settings(&look)?;
    Ok(Box::new(Walk {
        goal: rooms.place,
        rooms,
        probes: Latest::default(),
        wind: 0.0,
        gas_color: [0.15, 1.0, 0.05],
        gas_glow: 0.3,
        leaks_gas: false,
        has_lamps: true,
        has_flashlight: false,
        is_first_person: false,
    }))
}

/// How the fog looks, and what it costs.
fn look_controls(ui: &mut Ui, look: &mut FogSettings) {
    let kinds =
        [("Mist", (0.5, 2.0)), ("Fog", (1.05, 4.0)), ("Soup", (1.5, 9.0)), ("Haze", (3.0, 0.25))];
    let mut kind = (look.height, look.extinction);
    choose(ui, "Weather", &mut kind, kinds);
    (look.height, look.extinction) = kind;
    slider(ui, "Height, m", &mut look.height, 0.1..=3.0);
    slider(ui, "Thickness", &mut look.extinction, 0.0..=12.0);
    slider(ui, "Billows", &mut look.detail, 0.0..=1.0);
    slider(ui, "Lift", &mut look.lift, 0.0..=2.0);
    slider(ui, "Shadow", &mut look.shadow, 0.0..=1.0);
    ui.horizontal(|ui| {
        ui.color_edit_button_rgb(&mut look.color);
        ui.label("Colour");
    });
    let qualities = [("Phone", FogSettings::phone(1.0)), ("Default", FogSettings::new(1.0))];
    let cost = |it: &FogSettings| (it.steps, it.downscale);
    if let Some(preset) = presets(ui, "Quality", qualities, |it| cost(it) == cost(look)) {
        (look.steps, look.downscale) = (preset.steps, preset.downscale);
        look.temporal_frames = preset.temporal_frames;
    }
    slider(ui, "Steps", &mut look.steps, 4..=128);
    slider(ui, "Downscale", &mut look.downscale, 1..=4);
    slider(ui, "Frames averaged", &mut look.temporal_frames, 1..=32);
}

impl Walk {
    /// A draught blows from one end of the rooms to the other.
    fn set_wind(&mut self, frame: &mut Frame<'_>) -> Result<()> {
        let fluid = &mut self.rooms.fluid;
        if fluid.settings().wind[0] == self.wind {
            return Ok(());
        }
        let (ends, grip) = if self.wind == 0.0 { (Edge::Slip, 0.0) } else { (Edge::Open, 1.0) };
        let settings = fluid.settings().clone().with_edges([ends, ends, Edge::Slip, Edge::Slip]);
        fluid.set_settings(frame, &settings.with_wind(self.wind * Vec3::X).with_wind_grip(grip))
    }
}

impl Tab for Walk {
    fn controls(&mut self, ui: &mut Ui, tools: &Tools) -> Result<()> {
        ui.label("Tap or drag on the floor, and the puppy walks there.");
        ui.checkbox(&mut self.is_first_person, "First person");
        ui.horizontal(|ui| {
            ui.checkbox(&mut self.has_lamps, "Lamps");
            ui.checkbox(&mut self.has_flashlight, "Flashlight");
        });
        ui.horizontal(|ui| {
            ui.checkbox(&mut self.leaks_gas, "Leak gas");
            ui.color_edit_button_rgb(&mut self.gas_color);
        });
        slider(ui, "Gas glow", &mut self.gas_glow, 0.0..=2.0);
        slider(ui, "Wind, m/s", &mut self.wind, -3.0..=3.0);
        if ui.button("Sneeze").clicked() {
            tools.gpu.run(|frame| {
                self.rooms.fluid.paint(frame, &[Brush::burst(self.rooms.place, 1.5)], 1.0)
            })?;
        }
        let mut look = self.rooms.fog.settings().clone();
        look_controls(ui, &mut look);
        self.rooms.fog.set_settings(&look)
    }

    fn grab(&mut self, ray: Ray) -> bool {
        on_plane(ray, Vec3::ZERO, Vec3::Y).is_some_and(|point| point.abs().cmple(ROOMS + 0.5).all())
    }

    fn step(&mut self, frame: &mut Frame<'_>, touch: Option<Touch>, dt: f32) -> Result<()> {
        self.goal = touch
            .and_then(|touch| on_plane(touch.to, Vec3::ZERO, Vec3::Y))
            .map_or(self.goal, |point| point.clamp(-ROOMS, ROOMS));
        let (place, way) = (self.rooms.place, self.goal - self.rooms.place);
        // The other probes look ahead of its nose.
        let is_blocked = self
            .probes
            .value
            .as_ref()
            .is_some_and(|probes| probes[1..].iter().any(Probe::is_solid));
        let velocity = if is_blocked || way.length() < 0.05 {
            Vec3::ZERO
        } else {
            (5.0 * way).clamp_length_max(1.8)
        };
        self.set_wind(frame)?;
        if self.leaks_gas {
            let color = Vec3::from(self.gas_color) * (1.0 + self.gas_glow);
            let leak = Brush::new(Shape::sphere(place, 0.45)).with_color(color).with_emit(14.0);
            self.rooms.fluid.paint(frame, &[leak.with_swell(1.0)], dt)?;
        }
        self.rooms.advance(frame, place + dt * velocity, velocity, dt)?;
        self.probes.poll(|| {
            self.rooms.fluid.read_probes(
                frame,
                &[0.0, 0.25, 0.32, 0.39, 0.46, 0.53]
                    .map(|ahead| (place + ahead * way.normalize_or_zero()).into()),
            )
        })
    }

    fn shot(&mut self) -> Result<Shot<'_>> {
        let (place, heading) = (self.rooms.place, self.rooms.heading);
        self.rooms.shows_puppy = !self.is_first_person;
        let mut shot = self.rooms.shot()?;
        shot.lighting.point_lights.retain(|_| self.has_lamps);
        if self.has_flashlight {
            // Beside the puppy's head, which would block it.
            let hand = place + 0.9 * Vec3::Y + 0.35 * (heading + heading.cross(Vec3::Y));
            let aim = heading - 0.1 * Vec3::Y;
            let flashlight = Lamp::spot(hand, [5.0, 5.5, 6.0], aim, [0.15, 0.3]);
            shot.lighting.lamps.push(flashlight.with_range(10.0));
        }
        if self.is_first_person {
            // So near a focus that turning about it is looking around.
            shot.focus = place + EYE_HEIGHT * Vec3::Y;
            shot.eye = shot.focus + vec3(0.012, 0.014, 0.046);
            shot.vertical_fov_degrees = 55.0;
        }
        Ok(shot)
    }

    fn quality(&self, usual: Quality) -> Quality {
        // The fog gets the shadow maps of cascades, and with them the flashlight's.
        Quality { sun: Sun::Cascades(2), ..usual }
    }

    fn status(&self) -> Option<String> {
        let density = self.probes.value.as_ref()?[0].density;
        let place = sideways(self.rooms.place.x);
        Some(format!("The puppy is {place}, in {:.0}% fog.", 100.0 * density))
    }
}
