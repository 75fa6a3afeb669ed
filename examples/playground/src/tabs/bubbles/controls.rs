//! The controls for where the bubbles go, how they look, and how they come loose.

use eframe::egui::{self, Ui};
use ferrofx::{BubbleStyle, DriftSettings, Mesh, Region};

use crate::tabs::{choose, slider};

/// A region that is picked, less another.
#[derive(Clone, PartialEq)]
pub struct Choice {
    pub count: u32,
    on: Region,
    except: Option<Region>,
}

impl Choice {
    pub fn new(count: u32) -> Self {
        Self { count, on: Region::Auto, except: None }
    }

    /// `margin` is kept clear around what is left out.
    pub fn region(&self, margin: f32) -> Region {
        let without = |except: Region| self.on.clone().without(except.grown(margin));
        self.except.clone().map_or(self.on.clone(), without)
    }

    pub fn controls(&mut self, ui: &mut Ui, mesh: &Mesh) {
        let named = |names: &[String], kind: &'static str, region: fn(String) -> Region| {
            let names = names.iter().filter(|name| !name.is_empty());
            names.map(|name| (format!("{kind} {name}"), region(name.clone()))).collect::<Vec<_>>()
        };
        let parts = [
            named(mesh.material_names(), "Material", Region::Materials),
            named(mesh.joint_names(), "Bone", Region::Bones),
        ]
        .concat();
        let whole = [("Painted parts".into(), Region::Auto), ("Everywhere".into(), Region::All)];
        pick(ui, "Region", &mut self.on, whole.into_iter().chain(parts.clone()).collect());
        let some = parts.into_iter().map(|(name, part)| (name, Some(part)));
        let exceptions = [("Nothing".into(), None)].into_iter().chain(some);
        pick(ui, "Except", &mut self.except, exceptions.collect());
        let counts = 10..=BubbleStyle::MAX_MERGED;
        ui.add(egui::Slider::new(&mut self.count, counts).logarithmic(true).text("Bubbles"));
    }
}

fn pick<T: PartialEq>(ui: &mut Ui, label: &str, value: &mut T, options: Vec<(String, T)>) {
    let chosen = options.iter().find(|(_, option)| option == value).map(|(name, _)| name.clone());
    egui::ComboBox::from_label(label).selected_text(chosen.unwrap_or_default()).show_ui(ui, |ui| {
        options.into_iter().for_each(|(name, option)| _ = ui.selectable_value(value, option, name));
    });
}

pub fn style(ui: &mut Ui, style: &mut BubbleStyle) {
    let presets = [("Clear", (0.0, false)), ("Soapy", (0.4, false)), ("Lather", (1.0, true))];
    let mut look = (style.foam, style.merges);
    choose(ui, "Look", &mut look, presets);
    (style.foam, style.merges) = look;
    slider(ui, "Foam", &mut style.foam, 0.0..=1.0);
    ui.add_enabled_ui(style.merges, |ui| {
        slider(ui, "Fine bubbles", &mut style.fine_size, 0.3..=3.0);
        slider(ui, "Large bubbles", &mut style.large_share, 0.0..=0.1);
    });
    slider(ui, "Iridescence", &mut style.iridescence, 0.0..=1.0);
    slider(ui, "Wobble", &mut style.wobble, 0.0..=1.0);
    slider(ui, "Drying time, s", &mut style.dry_seconds, 0.0..=60.0);
    let mut regrows = style.regrow_after.is_some();
    ui.horizontal(|ui| {
        ui.checkbox(&mut style.pops, "Pop");
        ui.checkbox(&mut regrows, "Grow back");
    });
    style.regrow_after = regrows.then_some(3.0);
}

/// `size` is the radius of a sphere around the animal.
pub fn drift(ui: &mut Ui, drift: &mut DriftSettings, size: f32) {
    slider(ui, "Float off, per s", &mut drift.per_second, 0.0..=30.0);
    slider(ui, "Wiped loose", &mut drift.wiped_share, 0.0..=1.0);
    slider(ui, "Wind", &mut drift.wind[0], -size..=size);
}
