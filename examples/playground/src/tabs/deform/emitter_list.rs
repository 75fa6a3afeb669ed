//! The list of emitters, and the numbers of the selected one.

use std::ops::RangeInclusive;

use eframe::egui::{self, DragValue, Key, Ui};
use ferrofx::{Emitter, EmitterKind, Recipe};
use ferrofx_demo::emitters::fitted;
use glam::Vec3;

use crate::tabs::buttons;

#[derive(Clone, Copy)]
enum Action {
    Duplicate,
    /// Across the middle of the building, along this axis.
    Mirror(usize),
    /// By this many places in the list.
    Move(isize),
    Delete,
}

/// `bounds` are the building's.
pub fn show(ui: &mut Ui, recipe: &mut Recipe, selected: &mut Option<usize>, bounds: [[f32; 3]; 2]) {
    use EmitterKind::{Bend, Lean, Push, Sphere, Taper, Twist};
    let [low, high] = bounds.map(Vec3::from);
    let (emitters, size) = (&mut recipe.emitters, (high - low).max_element());
    let kinds = [
        ("Pull", (Sphere, 1.0)),
        ("Swell", (Sphere, -1.0)),
        ("Push", (Push, 1.0)),
        ("Lean", (Lean, 1.0)),
        ("Twist", (Twist, 1.0)),
        ("Taper", (Taper, 1.0)),
        ("Bend", (Bend, 1.0)),
    ];
    if let Some((kind, sign)) = buttons(ui, kinds.map(|(name, own)| (format!("+ {name}"), own))) {
        let mut emitter = fitted(kind, bounds, &recipe.settings);
        emitter.strength *= sign;
        *selected = Some(emitters.len());
        emitters.push(emitter);
    }
    for (index, emitter) in emitters.iter().enumerate() {
        ui.selectable_value(selected, Some(index), format!("{}. {}", index + 1, summary(emitter)));
    }
    let Some(index) = *selected else { return };
    let actions = [
        ("Duplicate", Action::Duplicate),
        ("Mirror X", Action::Mirror(0)),
        ("Mirror Z", Action::Mirror(2)),
        ("Delete", Action::Delete),
        ("Earlier", Action::Move(-1)),
        ("Later", Action::Move(1)),
    ];
    // A number that is being typed has the keys.
    let is_deleted =
        !ui.ctx().egui_wants_keyboard_input() && ui.input(|input| input.key_pressed(Key::Delete));
    let action = buttons(ui, actions).or(is_deleted.then_some(Action::Delete));
    egui::Grid::new(("emitter", index)).show(ui, |ui| numbers(ui, &mut emitters[index], size));
    match action {
        Some(Action::Duplicate) => {
            emitters.insert(index + 1, emitters[index]);
            *selected = Some(index + 1);
        }
        Some(Action::Mirror(axis)) => mirror(&mut emitters[index], axis, low.midpoint(high)[axis]),
        Some(Action::Move(places)) => {
            let other = index.saturating_add_signed(places).min(emitters.len() - 1);
            emitters.swap(index, other);
            *selected = Some(other);
        }
        Some(Action::Delete) => {
            emitters.remove(index);
            *selected = None;
        }
        None => {}
    }
}

fn summary(emitter: &Emitter) -> String {
    match emitter.kind {
        EmitterKind::Sphere if emitter.strength < 0.0 => format!("swell {:.2}", -emitter.strength),
        EmitterKind::Sphere => format!("pull {:.2}", emitter.strength),
        kind if kind.is_angle() => format!("{kind} {:.0}°", emitter.strength.to_degrees()),
        kind => format!("{kind} {:.2}", emitter.strength),
    }
}

fn mirror(emitter: &mut Emitter, axis: usize, middle: f32) {
    emitter.position[axis] = 2.0 * middle - emitter.position[axis];
    // Not negated, which would show a zero as -0.
    emitter.axis[axis] = 0.0 - emitter.axis[axis];
    emitter.direction[axis] = 0.0 - emitter.direction[axis];
    // A mirror reverses the sense of a turn.
    if emitter.kind == EmitterKind::Twist {
        emitter.strength = -emitter.strength;
    }
}

fn numbers(ui: &mut Ui, emitter: &mut Emitter, size: f32) {
    const LARGE: f32 = 1e8;
    let (kind, step) = (emitter.kind, 0.003 * size);
    if kind.is_angle() {
        let (least, most) = kind.strengths().into_inner();
        let mut degrees = emitter.strength.to_degrees();
        if row(
            ui,
            "degrees",
            [&mut degrees],
            0.3,
            least.to_degrees().ceil()..=most.to_degrees().floor(),
        ) {
            emitter.strength = degrees.to_radians();
        }
    } else {
        let step = if kind == EmitterKind::Taper { 0.005 } else { step };
        row(ui, "strength", [&mut emitter.strength], step, kind.strengths());
    }
    row(ui, "position", emitter.position.each_mut(), step, -LARGE..=LARGE);
    if kind != EmitterKind::Sphere {
        row(ui, "axis", emitter.axis.each_mut(), step, -LARGE..=LARGE);
    }
    if kind.needs_direction() {
        row(ui, "toward", emitter.direction.each_mut(), 0.01, -LARGE..=LARGE);
    }
    let mut fades = emitter.radius < Emitter::EVERYWHERE;
    if kind.needs_axis() {
        if ui.checkbox(&mut fades, "Falloff").changed() {
            emitter.radius = if fades { 0.25 * size } else { Emitter::EVERYWHERE };
        }
        ui.end_row();
    }
    if fades {
        row(ui, "radius", [&mut emitter.radius], step, 0.001 * size..=LARGE);
        row(ui, "range", [&mut emitter.range_multiplier], 0.02, 1.0..=100.0);
    }
    let noise = &mut emitter.noise;
    if row(ui, "noise", [&mut noise.amplitude], 0.01, 0.0..=1.0) && noise.frequency == 0.0 {
        noise.frequency = 3.0 / size;
    }
    if noise.amplitude > 0.0 {
        row(ui, "frequency", [&mut noise.frequency], 0.05 / size, 0.0..=LARGE);
    }
}

/// Numbers that can be dragged or typed. Returns whether one was changed.
fn row<const N: usize>(
    ui: &mut Ui,
    name: &str,
    values: [&mut f32; N],
    step: f32,
    range: RangeInclusive<f32>,
) -> bool {
    ui.label(name);
    let fields = |ui: &mut Ui| {
        values.map(|value| {
            let field = DragValue::new(value).speed(step).range(range.clone());
            ui.add(field.clamp_existing_to_range(false)).changed()
        })
    };
    let is_changed = ui.horizontal(fields).inner.contains(&true);
    ui.end_row();
    is_changed
}
