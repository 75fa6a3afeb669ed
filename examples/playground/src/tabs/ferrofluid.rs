//! Dragging a magnet under a dish.

use eframe::egui::Ui;
use ferrofx::{
    Census, FerrofluidSettings, Frame, Magnet, Material, MetaballSettings, Ray, Result, Speeds,
};
use ferrofx_demo::geometry::Prop;
use ferrofx_demo::scenes::Scene;
use ferrofx_demo::scenes::ferrofluid::{Crown, Liquid, MAGNET};
use ferrofx_demo::shot::Shot;
use glam::{Vec3, vec3};

use super::{
    Latest, Tab, Tools, Touch, choose, on_plane, pace_label, presets, slider, tracing_controls,
};
use crate::words::{counted, sideways};

pub fn settings(tools: &Tools) -> FerrofluidSettings {
    FerrofluidSettings::new(if tools.is_slow { 0.08 } else { 0.045 })
        .with_spikiness(0.9)
        .with_capacity(16_384)
}

pub fn suit_look(tools: &Tools, liquid: &mut Liquid) -> Result<()> {
    let plain = MetaballSettings::default().with_material(Material::ferrofluid());
    if tools.is_slow { liquid.surface.set_settings(&plain) } else { Ok(()) }
}

/// Returns whether to start over.
pub fn liquid_controls(ui: &mut Ui, liquid: &mut Liquid) -> Result<bool> {
    let (mut settings, mut look) =
        (liquid.particles.settings().clone(), liquid.surface.settings().clone());
    let size = settings.particle_size;
    let liquids = [
        ("Ferrofluid", FerrofluidSettings::new(size)),
        ("Tar", FerrofluidSettings::tar(size)),
        ("Mercury", FerrofluidSettings::mercury(size)),
    ];
    let feel = |it: &FerrofluidSettings| (it.viscosity, it.stickiness);
    if let Some(preset) = presets(ui, "Liquid", liquids, |it| feel(it) == feel(&settings)) {
        settings = preset
            .with_capacity(settings.capacity)
            .with_gravity(settings.gravity)
            .with_density(settings.density);
    }
    slider(ui, "Spikiness", &mut settings.spikiness, 0.0..=1.5);
    slider(ui, "Viscosity", &mut settings.viscosity, 0.0..=1.0);
    slider(ui, "Stickiness", &mut settings.stickiness, 0.0..=1.0);
    let gold = Material::chrome().with_color([1.0, 0.62, 0.18]);
    let materials = [
        ("Oil", Material::ferrofluid()),
        ("Chrome", Material::chrome()),
        ("Gold", gold),
        ("Water", Material::water().with_tint_distance(0.2)),
    ];
    choose(ui, "Material", &mut look.material, materials);
    tracing_controls(ui, &mut look);
    slider(ui, "Roughness", &mut look.material.roughness, 0.0..=1.0);
    liquid.particles.set_settings(&settings)?;
    liquid.surface.set_settings(&look)?;
    Ok(ui.button("Start over").clicked())
}

struct Dish {
    crown: Crown,
    magnet: Magnet,
    census: Latest<Census>,
    speeds: Latest<Speeds>,
}

pub fn create(tools: &Tools) -> Result<Box<dyn Tab>> {
    let mut crown = Crown::new(&tools.gpu, &settings(tools))?;
    suit_look(tools, &mut crown.0)?;
    Ok(Box::new(Dish {
        crown,
        magnet: Magnet::dipole(MAGNET, Vec3::Y, 0.9),
        census: Latest::default(),
        speeds: Latest::default(),
    }))
}

impl Tab for Dish {
    fn controls(&mut self, ui: &mut Ui, tools: &Tools) -> Result<()> {
        ui.label("Drag over the dish to move the magnet beneath it.");
        slider(ui, "Magnet strength", &mut self.magnet.strength, 0.0..=3.0);
        slider(ui, "Magnet height, m", &mut self.magnet.position[1], -2.0..=-0.3);
        if liquid_controls(ui, &mut self.crown.0)? {
            self.crown = Crown::new(&tools.gpu, self.crown.0.particles.settings())?;
        }
        pace_label(ui, self.crown.0.particles.step_report(), &self.speeds);
        Ok(())
    }

    fn grab(&mut self, ray: Ray) -> bool {
        on_plane(ray, Vec3::ZERO, Vec3::Y).is_some_and(|point| point.length() < 1.1)
    }

    fn step(&mut self, frame: &mut Frame<'_>, touch: Option<Touch>, dt: f32) -> Result<()> {
        if let Some(point) = touch.and_then(|touch| on_plane(touch.to, Vec3::ZERO, Vec3::Y)) {
            self.magnet.position =
                point.clamp_length_max(0.95).with_y(self.magnet.position[1]).into();
        }
        self.crown.0.step(frame, &[self.magnet], dt)?;
        self.speeds.poll(|| self.crown.0.particles.read_speeds(frame))?;
        self.census.poll(|| self.crown.0.particles.read_census(frame, &[]))
    }

    fn shot(&mut self) -> Result<Shot<'_>> {
        let mut shot = self.crown.shot()?;
        shot.props.push(Prop::sphere(
            Vec3::from(self.magnet.position).with_y(-0.02),
            0.05,
            vec3(0.8, 0.03, 0.02),
        ));
        Ok(shot)
    }

    fn status(&self) -> Option<String> {
        let Census { all, .. } = self.census.value.as_ref()?;
        let (count, place) = (counted(all.count as usize, "particle"), all.center_of_mass[0]);
        Some(format!("{count}, gathered {}.", sideways(place)))
    }
}
