//! The controls for how the building is bound: its triangles, its parts and its lattice.

use std::collections::BTreeSet;

use eframe::egui::{self, DragValue, Ui};
use ferrofx::{Budget, DeformRig, DeformSettings, Lattice, Mesh, Recipe, Selection};
use glam::Vec3;

use crate::tabs::slider;
use crate::words::grouped;

const SUBDIVISION_CAP: u32 = 60_000;

/// What a click on the building makes rigid, or no longer.
#[derive(Clone, Copy, PartialEq)]
pub enum Picking {
    Part,
    Face,
    Nothing,
}

impl Picking {
    /// The selection for a triangle with these corners.
    pub fn selection(self, [a, b, c]: [Vec3; 3]) -> Option<Selection> {
        match self {
            Self::Part => Some(Selection::Part(((a + b + c) / 3.0).into())),
            Self::Face => Some(Selection::Within([a.min(b).min(c).into(), a.max(b).max(c).into()])),
            Self::Nothing => None,
        }
    }
}

/// `mesh` is the model's own, and `rig` has it as it is cut now.
pub fn triangles(ui: &mut Ui, recipe: &mut Recipe, mesh: &Mesh, rig: &DeformRig) {
    let own = mesh.triangles().len();
    ui.horizontal(|ui| {
        let mut has_budget = recipe.budget.is_some();
        ui.checkbox(&mut has_budget, "Triangle budget");
        recipe.budget = has_budget.then(|| recipe.budget.unwrap_or(Budget::ExtraPercent(15.0)));
        // One budget, as two fields.
        let Some(budget) = &mut recipe.budget else { return };
        let mut count = budget.triangles(own).max(own);
        let mut percent = 100.0 * (count - own) as f32 / own as f32;
        let share = DragValue::new(&mut percent).speed(0.2).range(0.0..=1e4).max_decimals(0);
        if ui.add(share.prefix("+").suffix("%")).changed() {
            *budget = Budget::ExtraPercent(percent);
        }
        let total = DragValue::new(&mut count).speed(0.002 * own as f32).range(0..=1 << 20);
        if ui.add(total.clamp_existing_to_range(false)).changed() {
            *budget = Budget::Triangles(count as u32);
        }
    });
    let added = rig.mesh().triangles().len().saturating_sub(own);
    let is_stiff = recipe.budget.is_none() && rig.has_stiff_edges();
    let hint = if is_stiff { " Long edges stay straight." } else { "" };
    ui.label(format!("{} triangles, and {} added.{hint}", grouped(own), grouped(added)));
    let settings = &mut recipe.settings;
    ui.horizontal(|ui| {
        ui.checkbox(&mut settings.pin_base, "Pin the base, up to");
        let height = DragValue::new(&mut settings.base_height).speed(0.05 * rig.cell_size());
        ui.add_enabled(settings.pin_base, height.range(0.0..=1e8));
    });
}

pub fn rigid_parts(
    ui: &mut Ui,
    settings: &mut DeformSettings,
    mesh: &Mesh,
    picking: &mut Picking,
    is_tinted: &mut bool,
) {
    ui.horizontal(|ui| {
        ui.label("Click makes rigid:");
        for (name, own) in
            [("part", Picking::Part), ("face", Picking::Face), ("off", Picking::Nothing)]
        {
            ui.selectable_value(picking, own, name);
        }
    });
    ui.collapsing(format!("Rigid parts ({})", settings.rigid.len()), |ui| {
        ui.checkbox(is_tinted, "Show them in pink");
        let nodes = mesh.node_names().iter().filter(|name| !name.is_empty());
        let nodes =
            nodes.collect::<BTreeSet<_>>().into_iter().map(|name| Selection::Node(name.clone()));
        let materials =
            used_materials(mesh).into_iter().map(|name| Selection::Material(name.into()));
        let mut choices: Vec<Selection> = materials.chain(nodes).collect();
        let others: Vec<_> =
            settings.rigid.iter().filter(|own| !choices.contains(own)).cloned().collect();
        choices.splice(..0, others);
        for choice in choices {
            let mut is_rigid = settings.rigid.contains(&choice);
            if ui.checkbox(&mut is_rigid, choice.to_string()).changed() {
                settings.rigid.retain(|own| *own != choice);
                settings.rigid.extend(is_rigid.then_some(choice));
            }
        }
    });
}

pub fn weights(ui: &mut Ui, settings: &mut DeformSettings, mesh: &Mesh) {
    ui.checkbox(&mut settings.masked, "Weigh materials");
    for name in used_materials(mesh) {
        let mut weight = settings.weight_of(name);
        let slider = egui::Slider::new(&mut weight, 0.0..=1.0).step_by(0.1);
        let slider = slider.clamping(egui::SliderClamping::Edits).text(name);
        if ui.add_enabled(settings.masked, slider).changed() {
            settings.weights.retain(|(pattern, _)| pattern != name);
            settings.weights.insert(0, (name.into(), weight));
        }
    }
}

pub fn lattice(ui: &mut Ui, settings: &mut DeformSettings, is_shown: &mut bool) {
    ui.horizontal(|ui| {
        ui.checkbox(is_shown, "Show");
        ui.selectable_value(&mut settings.lattice, Lattice::Conforming, "Conforming");
        ui.selectable_value(&mut settings.lattice, Lattice::Box, "Box");
    });
    slider(ui, "Cells", &mut settings.resolution, 4..=40);
    slider(ui, "Damping", &mut settings.damping, 0.0..=16.0);
    ui.checkbox(&mut settings.attach, "Keep details on their walls");
    let mut subdivides = settings.subdivide.is_some();
    ui.checkbox(&mut subdivides, "Subdivide everywhere");
    settings.subdivide = subdivides.then(|| settings.subdivide.unwrap_or(SUBDIVISION_CAP));
}

fn used_materials(mesh: &Mesh) -> BTreeSet<&str> {
    mesh.material_ranges()
        .map(|(index, _)| mesh.material_names()[index as usize].as_str())
        .filter(|name| !name.is_empty())
        .collect()
}
