//! One tab for each effect, and three in which they meet a game, a model and a level.

mod animal;
mod asteroids;
mod bubbles;
mod deform;
mod ferrofluid;
mod fluid;
mod fog;
mod gas;
mod level;
mod liquid;
mod metaballs;
mod solids;

use std::ops::RangeInclusive;

use eframe::egui::{self, Ui};
use ferrofx::{Frame, MetaballSettings, Ray, Readback, Result, Speeds, StepReport};
use ferrofx_demo::gpu::Gpu;
use ferrofx_demo::host::Quality;
use ferrofx_demo::shot::Shot;
use glam::Vec3;

use crate::files::{File, Files};
use crate::stage::Screen;

type Create = fn(&Tools) -> Result<Box<dyn Tab>>;

pub const TABS: &[(&str, Create)] = &[
    ("Asteroids", asteroids::create),
    ("Metaballs", metaballs::create),
    ("Liquid", liquid::create),
    ("Ferrofluid", ferrofluid::create),
    ("Fluid", fluid::create),
    ("Fog", fog::create),
    ("Gas", gas::create),
    ("Bubbles", bubbles::create),
    ("Deform", deform::create),
    ("Solids", solids::create),
    ("Level", level::create),
];

pub struct Tools {
    pub gpu: Gpu,
    pub files: Files,
    /// A software adapter, which starts on the cheap presets.
    pub is_slow: bool,
}

/// The pointer's path in this frame.
#[derive(Clone, Copy)]
pub struct Touch {
    pub from: Ray,
    pub to: Ray,
}

pub trait Tab {
    fn controls(&mut self, ui: &mut Ui, tools: &Tools) -> Result<()>;
    /// Whether a press here is for the tab's tool. Otherwise it turns the camera.
    fn grab(&mut self, ray: Ray) -> bool;
    /// A press that ended where it began.
    fn click(&mut self, _: Ray) {}
    fn step(&mut self, frame: &mut Frame<'_>, touch: Option<Touch>, dt: f32) -> Result<()>;
    fn shot(&mut self) -> Result<Shot<'_>>;
    /// Draws over the picture.
    fn paint(&self, _: &egui::Painter, _: &Screen) {}
    fn status(&self) -> Option<String>;
    /// How the host should draw it.
    fn quality(&self, usual: Quality) -> Quality {
        usual
    }
    /// `None` if it opens no files. A file that is refused changes nothing.
    fn open(&mut self, _: &Tools, _: &File) -> Option<Result<()>> {
        None
    }
}

/// The last answer to a question that is asked over and over.
pub struct Latest<T> {
    pub value: Option<T>,
    pending: Option<Readback<T>>,
}

impl<T> Default for Latest<T> {
    fn default() -> Self {
        Self { value: None, pending: None }
    }
}

impl<T> Latest<T> {
    pub fn poll(&mut self, ask: impl FnOnce() -> Result<Readback<T>>) -> Result<()> {
        match self.pending.as_mut().map(Readback::try_take) {
            Some(Ok(None)) => return Ok(()),
            Some(Ok(value)) => self.value = value,
            // Its frame failed, and that error has been shown.
            Some(Err(_)) | None => {}
        }
        self.pending = Some(ask()?);
        Ok(())
    }
}

/// Why a simulation may look slow.
fn pace_label(ui: &mut Ui, report: StepReport, speeds: &Latest<Speeds>) {
    let share = speeds.value.map_or(0.0, |speeds| speeds.fastest / speeds.limit);
    ui.weak(format!("Fastest flow: {:.0}% of the speed limit", 100.0 * share));
    ui.weak(format!("Time lost to slow frames: {:.1} s", report.total_dropped_seconds));
}

fn slider<T: egui::emath::Numeric>(
    ui: &mut Ui,
    name: &str,
    value: &mut T,
    range: RangeInclusive<T>,
) {
    let decimals = match range.end().to_f64() {
        _ if T::INTEGRAL => 0,
        ..=0.5 => 4,
        _ => 2,
    };
    let slider = egui::Slider::new(value, range).clamping(egui::SliderClamping::Edits);
    ui.add(slider.max_decimals(decimals).text(name));
}

/// A row of buttons. Returns the one that was clicked.
fn buttons<T>(
    ui: &mut Ui,
    options: impl IntoIterator<Item = (impl Into<egui::WidgetText>, T)>,
) -> Option<T> {
    ui.horizontal_wrapped(|ui| {
        options
            .into_iter()
            .filter_map(|(name, value)| ui.button(name.into()).clicked().then_some(value))
            .last()
    })
    .inner
}

/// A labelled row of presets, with the one in use lit. Returns the one that was clicked.
fn presets<T>(
    ui: &mut Ui,
    label: &str,
    options: impl IntoIterator<Item = (&'static str, T)>,
    is_in_use: impl Fn(&T) -> bool,
) -> Option<T> {
    let row = |ui: &mut Ui| {
        // Four presets then fit on a line.
        ui.spacing_mut().item_spacing.x = 4.0;
        ui.spacing_mut().button_padding.x = 4.0;
        ui.label(format!("{label}:"));
        let clicked = |(name, value): (&str, T)| {
            ui.add(egui::Button::new(name).selected(is_in_use(&value))).clicked().then_some(value)
        };
        options.into_iter().filter_map(clicked).last()
    };
    ui.horizontal_wrapped(row).inner
}

/// The same, for presets of one value.
fn choose<T: PartialEq>(
    ui: &mut Ui,
    label: &str,
    value: &mut T,
    options: impl IntoIterator<Item = (&'static str, T)>,
) {
    if let Some(chosen) = presets(ui, label, options, |option| option == value) {
        *value = chosen;
    }
}

/// How metaballs are traced.
fn tracing_controls(ui: &mut Ui, look: &mut MetaballSettings) {
    let usual = MetaballSettings::default;
    let qualities = [
        ("Phone", MetaballSettings::phone()),
        ("Default", usual()),
        ("Shadows", usual().with_shadow(1.0).with_occlusion(1.0)),
    ];
    let kept = |preset: MetaballSettings| {
        preset.with_material(look.material).with_depth_culling(look.depth_culling)
    };
    let qualities = qualities.map(|(name, preset)| (name, kept(preset)));
    choose(ui, "Quality", look, qualities);
    ui.checkbox(&mut look.depth_culling, "Skip what is hidden");
    ui.checkbox(&mut look.baked, "Baked surface");
    ui.add_enabled_ui(look.baked, |ui| slider(ui, "Smoothing", &mut look.smoothing, 0.0..=1.0));
}

/// Where a ray meets a plane.
fn on_plane(ray: Ray, point: Vec3, normal: Vec3) -> Option<Vec3> {
    let (origin, direction) = (Vec3::from(ray.origin), Vec3::from(ray.direction));
    let along = (point - origin).dot(normal) / direction.dot(normal);
    (0.0..1e6).contains(&along).then(|| origin + along * direction)
}

/// How close a ray passes to a point.
fn miss_distance(ray: Ray, point: Vec3) -> f32 {
    (point - Vec3::from(ray.origin)).reject_from(ray.direction.into()).length()
}
