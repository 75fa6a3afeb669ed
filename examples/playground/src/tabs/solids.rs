//! Pouring paint over any model.

use eframe::egui::Ui;
use ferrofx::{Census, Frame, Ray, Result};
use ferrofx_demo::scenes::shower::Shower;
use ferrofx_demo::shot::Shot;
use glam::Vec3;

use super::animal::Animal;
use super::{Latest, Tab, Tools, Touch, miss_distance, on_plane, slider};
use crate::files::File;
use crate::words::{counted, sideways};

struct Paint {
    animal: Animal,
    shower: Shower,
    census: Latest<Census>,
}

pub fn create(tools: &Tools) -> Result<Box<dyn Tab>> {
    Ok(Box::new(Paint::new(tools, Animal::puppy(0.025)?)?))
}

impl Paint {
    fn new(tools: &Tools, animal: Animal) -> Result<Self> {
        let particle_size = if tools.is_slow { 0.07 } else { 0.04 };
        let shower = Shower::new(&tools.gpu, animal.mesh(), animal.is_animated(), particle_size)?;
        Ok(Self { animal, shower, census: Latest::default() })
    }
}

impl Tab for Paint {
    fn controls(&mut self, ui: &mut Ui, tools: &Tools) -> Result<()> {
        ui.label("Drag the jets. Drop a .glb here to pour over your own animal or building.");
        if ui.button("Open a model…").clicked() {
            tools.files.open("glTF", &["glb", "gltf"]);
        }
        self.animal.clip_controls(ui)?;
        let mut has_fog = self.shower.cut_height.is_some();
        ui.checkbox(&mut has_fog, "Fog");
        self.shower.cut_height = has_fog.then(|| self.shower.cut_height.unwrap_or(0.2));
        if let Some(height) = &mut self.shower.cut_height {
            slider(ui, "Fog wall height, m", height, 0.0..=1.5);
        }
        let mut settings = self.shower.liquid.particles.settings().clone();
        slider(ui, "Colour mixing", &mut settings.color_mixing, 0.0..=1.0);
        slider(ui, "Viscosity", &mut settings.viscosity, 0.0..=1.0);
        slider(ui, "Stickiness", &mut settings.stickiness, 0.0..=1.0);
        self.shower.liquid.particles.set_settings(&settings)
    }

    fn grab(&mut self, ray: Ray) -> bool {
        miss_distance(ray, self.shower.aim) < 0.6
    }

    fn step(&mut self, frame: &mut Frame<'_>, touch: Option<Touch>, dt: f32) -> Result<()> {
        if let Some(point) = touch.and_then(|touch| on_plane(touch.to, Vec3::ZERO, Vec3::Z)) {
            self.shower.aim.x = point.x.clamp(-1.5, 1.5);
        }
        // The model slows down with the liquid, on a device that cannot keep up.
        let settings = self.shower.liquid.particles.settings();
        let dt = dt.min(settings.time_step * settings.max_steps as f32);
        self.animal.advance(dt)?;
        self.shower.advance(frame, &self.animal.pose(), dt)?;
        self.census.poll(|| self.shower.liquid.particles.read_census(frame, &[]))
    }

    fn shot(&mut self) -> Result<Shot<'_>> {
        Ok(self.shower.shot(self.animal.props()?))
    }

    fn status(&self) -> Option<String> {
        let count = self.census.value.as_ref()?.all.count;
        let (drops, jets) = (counted(count as usize, "drop"), sideways(self.shower.aim.x));
        Some(format!("{drops} of paint. The jets are {jets}."))
    }

    fn open(&mut self, tools: &Tools, file: &File) -> Option<Result<()>> {
        Some(Animal::open(file).and_then(|it| Self::new(tools, it)).map(|paint| *self = paint))
    }
}
