//! Smoke and fire, with a ball to wave through them.

use eframe::egui::Ui;
use ferrofx::{
    Frame, Gas, GasEmitter, GasProbe, GasSettings, Obstacle, Ray, Result, Shape, Speeds,
};
use ferrofx_demo::geometry::Prop;
use ferrofx_demo::host::{Quality, Sun};
use ferrofx_demo::scenes::daylight;
use ferrofx_demo::scenes::fire::{Blaze, dusk};
use ferrofx_demo::shot::Shot;
use glam::{Vec3, vec3};

use super::{Latest, Tab, Tools, Touch, miss_distance, on_plane, pace_label, presets, slider};
use crate::words::{grouped, sideways};

/// Of every preset's grid, in metres.
const HEIGHT: f32 = 4.0;
const BALL_RADIUS: f32 = 0.25;
const FLOOR: Vec3 = vec3(0.25, 0.23, 0.17);

#[derive(Clone, Copy)]
struct Preset {
    name: &'static str,
    settings: fn(f32) -> GasSettings,
    emitter: fn([f32; 3], f32) -> GasEmitter,
    is_burst: bool,
}

const PRESETS: [Preset; 4] = [
    Preset {
        name: "Fire",
        settings: GasSettings::campfire,
        emitter: GasEmitter::campfire,
        is_burst: false,
    },
    Preset {
        name: "Smoke",
        settings: GasSettings::smoke,
        emitter: GasEmitter::smoke,
        is_burst: false,
    },
    Preset {
        name: "Steam",
        settings: GasSettings::steam,
        emitter: GasEmitter::steam,
        is_burst: false,
    },
    Preset {
        name: "Explosion",
        settings: GasSettings::explosion,
        emitter: GasEmitter::explosion,
        is_burst: true,
    },
];

struct Yard {
    blaze: Blaze,
    preset: Preset,
    is_for_phones: bool,
    is_night: bool,
    ball: Vec3,
    /// The emitter then rides on the ball, and the grid follows.
    is_torch: bool,
    probes: Latest<Vec<GasProbe>>,
    speeds: Latest<Speeds>,
}

fn settings_of(preset: Preset, is_for_phones: bool) -> GasSettings {
    let settings = (preset.settings)(HEIGHT);
    if is_for_phones { settings.for_phones() } else { settings }
}

pub fn create(tools: &Tools) -> Result<Box<dyn Tab>> {
    let (preset, is_for_phones) = (PRESETS[0], tools.is_slow);
    Ok(Box::new(Yard {
        blaze: Blaze::new(Gas::new(&tools.gpu.context, &settings_of(preset, is_for_phones))?),
        preset,
        is_for_phones,
        is_night: true,
        ball: vec3(1.2, 1.0, 0.0),
        is_torch: false,
        probes: Latest::default(),
        speeds: Latest::default(),
    }))
}

fn setting_controls(ui: &mut Ui, settings: &mut GasSettings) {
    slider(ui, "Wind, m/s", &mut settings.wind[0], -3.0..=3.0);
    slider(ui, "Swirl", &mut settings.vorticity, 0.0..=10.0);
    slider(ui, "Turbulence", &mut settings.turbulence, 0.0..=3.0);
    slider(ui, "Burn rate", &mut settings.burn_rate, 0.2..=5.0);
    slider(ui, "Soot", &mut settings.fuel_smoke, 0.0..=8.0);
    slider(ui, "Cooling", &mut settings.heat_dissipation, 0.0..=8.0);
    let style = &mut settings.style;
    slider(ui, "Thickness", &mut style.extinction, 0.0..=30.0);
    slider(ui, "Brightness", &mut style.flame_brightness, 0.0..=6.0);
    slider(ui, "Detail", &mut style.detail, 0.0..=3.5);
    slider(ui, "Downscale", &mut style.downscale, 1..=4);
    ui.horizontal(|ui| {
        ui.color_edit_button_rgb(&mut style.color);
        ui.label("Smoke");
        ui.color_edit_button_rgb(&mut style.flame_tint);
        ui.label("Flame");
    });
}

impl Yard {
    fn emitter(&self, ball: Obstacle) -> GasEmitter {
        let emitter = (self.preset.emitter)([0.0; 3], HEIGHT);
        if self.is_torch { emitter.with_source(ball).with_margin(0.0) } else { emitter }
    }

    fn ball(&self) -> Obstacle {
        Shape::sphere(self.ball, BALL_RADIUS).into()
    }
}

impl Tab for Yard {
    fn controls(&mut self, ui: &mut Ui, tools: &Tools) -> Result<()> {
        ui.label("Drag the ball through the gas.");
        let chosen = presets(ui, "Preset", PRESETS.map(|it| (it.name, it)), |it| {
            it.name == self.preset.name
        });
        let is_resized = ui.checkbox(&mut self.is_for_phones, "Phone quality").changed();
        ui.horizontal(|ui| {
            ui.checkbox(&mut self.is_night, "Night");
            ui.checkbox(&mut self.is_torch, "The ball is the source");
        });
        self.preset = chosen.unwrap_or(self.preset);
        let mut settings = match chosen.is_some() || is_resized {
            true => settings_of(self.preset, self.is_for_phones),
            false => self.blaze.gas.settings().clone(),
        };
        setting_controls(ui, &mut settings);
        if settings != *self.blaze.gas.settings() {
            tools.gpu.run(|frame| self.blaze.gas.set_settings(frame, &settings))?;
        }
        if chosen.is_some_and(|preset| preset.is_burst) {
            let emitter = self.emitter(self.ball());
            self.blaze.gas.burst(&[emitter])?;
        }
        pace_label(ui, self.blaze.gas.step_report(), &self.speeds);
        Ok(())
    }

    fn grab(&mut self, ray: Ray) -> bool {
        miss_distance(ray, self.ball) < 2.0 * BALL_RADIUS
    }

    fn step(&mut self, frame: &mut Frame<'_>, touch: Option<Touch>, dt: f32) -> Result<()> {
        let goal =
            touch.and_then(|touch| on_plane(touch.to, Vec3::ZERO, Vec3::Z)).filter(|_| dt > 0.0);
        let goal = goal
            .map_or(self.ball, |it| it.clamp(vec3(-3.0, BALL_RADIUS, 0.0), vec3(3.0, HEIGHT, 0.0)));
        let velocity = (goal - std::mem::replace(&mut self.ball, goal)) / dt.max(f32::EPSILON);
        let ball = self.ball().with_velocity(velocity);
        let emitter = (!self.preset.is_burst).then(|| self.emitter(ball));
        let gas = &mut self.blaze.gas;
        gas.set_emitters(emitter.as_slice())?;
        gas.set_obstacles((!self.is_torch).then_some(ball).as_slice())?;
        gas.follow(frame, f32::from(self.is_torch) * self.ball.x * Vec3::X)?;
        self.blaze.advance(frame, dt)?;
        let gas = &mut self.blaze.gas;
        self.speeds.poll(|| gas.read_speeds(frame))?;
        self.probes.poll(|| gas.read_probes(frame, &[[0.0, 0.1 * HEIGHT, 0.0]]))
    }

    fn shot(&mut self) -> Result<Shot<'_>> {
        let (sky, backdrop) = match self.is_night {
            true => (dusk(), vec3(0.01, 0.015, 0.032)),
            false => (daylight(FLOOR), vec3(0.2, 0.28, 0.42)),
        };
        Ok(Shot {
            eye: vec3(0.0, 2.0, 8.5),
            focus: vec3(0.0, 1.7, 0.0),
            radius: 5.0,
            vertical_fov_degrees: 32.0,
            lighting: self.blaze.light(sky),
            backdrop,
            props: vec![
                Prop::floor(Vec3::ZERO, 4.0, FLOOR),
                Prop::sphere(self.ball, BALL_RADIUS, vec3(0.2, 0.45, 0.7)),
            ],
            effects: vec![&mut self.blaze.gas],
        })
    }

    fn quality(&self, usual: Quality) -> Quality {
        // The gas gets the shadow maps of cascades.
        Quality { sun: Sun::Cascades(2), ..usual }
    }

    fn status(&self) -> Option<String> {
        let heat = self.probes.value.as_ref()?[0].heat;
        let (heat, ball) = (grouped(heat.round() as usize), sideways(self.ball.x));
        Some(format!("The source is {heat} °C hotter than the air. The ball is {ball}."))
    }
}
