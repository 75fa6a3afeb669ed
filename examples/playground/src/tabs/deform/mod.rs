//! The artist's tool, which bends a building.

mod binding;
mod building;
mod emitter_list;
mod gizmo;

use binding::Picking;
use building::{Building, chosen};
use eframe::egui::util::undoer::Undoer;
use eframe::egui::{Key, KeyboardShortcut, Modifiers, Painter, Ui};
use ferrofx::{
    DeformSettings, DeformStyle, DeformedVertex, Frame, Model, Ray, Recipe, Result, Selection,
};
use ferrofx_demo::house;
use ferrofx_demo::shot::Shot;
use gizmo::Handle;
use glam::Vec3;

use super::{Latest, Tab, Tools, Touch, buttons};
use crate::files::{Document, File};
use crate::stage::Screen;
use crate::words::{counted, grouped};

struct Workshop {
    model: Model,
    bounds: [[f32; 3]; 2],
    building: Building,
    recipe: Recipe,
    history: Undoer<Recipe>,
    selected: Option<usize>,
    /// What the last press took hold of, on the selected emitter.
    handle: Option<Handle>,
    picking: Picking,
    /// A click on the building, which the next frame's controls act on.
    click: Option<Ray>,
    tints_rigid: bool,
    shows_lattice: bool,
    vertices: Latest<Vec<DeformedVertex>>,
    gain: Latest<f32>,
}

pub fn create(tools: &Tools) -> Result<Box<dyn Tab>> {
    Ok(Box::new(Workshop::new(tools, Model::from_mesh(&house::house()?)?)?))
}

impl Workshop {
    fn new(tools: &Tools, model: Model) -> Result<Self> {
        let recipe = Recipe::new(DeformSettings::default().with_pin_base(true), []);
        Ok(Self {
            building: Building::new(tools, &model, &recipe, true)?,
            bounds: model.mesh().bounds(),
            model,
            recipe,
            history: Undoer::default(),
            selected: None,
            handle: None,
            picking: Picking::Part,
            click: None,
            tints_rigid: true,
            shows_lattice: false,
            vertices: Latest::default(),
            gain: Latest::default(),
        })
    }

    /// Takes it only if it is valid, and the model can be bound with it.
    fn adopt(&mut self, tools: &Tools, recipe: Recipe, is_dragging: bool) -> Result<()> {
        let checked = if recipe == self.recipe { Ok(()) } else { recipe.to_json().map(drop) };
        let adopted = checked.and_then(|()| {
            self.building.update(tools, &self.model, &recipe, self.tints_rigid, is_dragging)
        });
        if adopted.is_ok() {
            self.recipe = recipe;
        }
        self.selected = self.selected.filter(|&index| index < self.recipe.emitters.len());
        adopted
    }

    fn undo_controls(&mut self, ui: &mut Ui, recipe: &mut Recipe) {
        let is_pressed = |more: Modifiers| {
            let shortcut = KeyboardShortcut::new(Modifiers::COMMAND | more, Key::Z);
            ui.input_mut(|input| input.consume_shortcut(&shortcut))
        };
        let keys = [(Modifiers::SHIFT, false), (Modifiers::NONE, true)];
        let by_key = keys.into_iter().find(|&(more, _)| is_pressed(more)).map(|(_, undoes)| undoes);
        if let Some(undoes) = buttons(ui, [("Undo", true), ("Redo", false)]).or(by_key) {
            let other = if undoes { self.history.undo(recipe) } else { self.history.redo(recipe) };
            other.into_iter().for_each(|other| recipe.clone_from(other));
            self.selected = None;
        }
    }

    /// Makes what a click met rigid or, if an earlier click did, no longer.
    fn toggle_rigid(&self, ray: Ray, rigid: &mut Vec<Selection>) -> Result<()> {
        let Some((triangle, corners)) = self.building.pick(&self.recipe.emitters, ray)? else {
            return Ok(());
        };
        let (mesh, count) = (self.building.deform.rig().mesh(), rigid.len());
        rigid.retain(|own| {
            let is_clicked = matches!(own, Selection::Part(_) | Selection::Within(_));
            !(is_clicked && chosen(mesh, std::slice::from_ref(own)).contains(&triangle))
        });
        if rigid.len() == count {
            rigid.extend(self.picking.selection(corners));
        }
        Ok(())
    }

    fn file_controls(&self, ui: &mut Ui, tools: &Tools) {
        ui.horizontal_wrapped(|ui| {
            if ui.button("Open model").clicked() {
                tools.files.open("glTF", &["glb", "gltf"]);
            }
            if ui.button("Export .glb").clicked() {
                let (model, rig) = (self.model.clone().into(), self.building.deform.rig().clone());
                tools
                    .files
                    .save("bent.glb", Document::Glb(model, rig, self.recipe.emitters.clone()));
            }
            if ui.button("Load recipe").clicked() {
                tools.files.open("Recipe", &["json"]);
            }
            if ui.button("Save recipe").clicked() {
                tools.files.save("recipe.json", Document::Recipe(self.recipe.clone()));
            }
        });
        let mut warn = |text: String| _ = ui.colored_label(ui.visuals().warn_fg_color, text);
        for parts in self.building.deform.rig().unmatched() {
            warn(format!("The {parts} matches nothing."));
        }
        let unbent = self.model.unbent_nodes();
        if !unbent.is_empty() {
            warn(format!(
                "An export leaves what is skinned or morphed unbent: {}",
                unbent.join(", ")
            ));
        }
    }
}

impl Tab for Workshop {
    fn controls(&mut self, ui: &mut Ui, tools: &Tools) -> Result<()> {
        let is_dragging = ui.input(|input| input.pointer.any_down());
        // A drag is one step.
        if !is_dragging {
            self.history.add_undo(&self.recipe);
        }
        let mut recipe = self.recipe.clone();
        self.undo_controls(ui, &mut recipe);
        self.file_controls(ui, tools);
        ui.separator();
        let mesh = self.model.mesh();
        binding::triangles(ui, &mut recipe, mesh, self.building.deform.rig());
        binding::rigid_parts(
            ui,
            &mut recipe.settings,
            mesh,
            &mut self.picking,
            &mut self.tints_rigid,
        );
        ui.collapsing("Weights", |ui| binding::weights(ui, &mut recipe.settings, mesh));
        ui.collapsing("Lattice", |ui| {
            binding::lattice(ui, &mut recipe.settings, &mut self.shows_lattice)
        });
        ui.separator();
        emitter_list::show(ui, &mut recipe, &mut self.selected, self.bounds);
        ui.weak("Drag an emitter or its arrows. Drop a .glb or a recipe here to open it.");
        let click = self.click.take().filter(|_| self.picking != Picking::Nothing);
        let toggled =
            click.map_or(Ok(()), |ray| self.toggle_rigid(ray, &mut recipe.settings.rigid));
        self.adopt(tools, recipe, is_dragging).and(toggled)
    }

    fn grab(&mut self, ray: Ray) -> bool {
        let grabbed = gizmo::grab(ray, &self.recipe.emitters, self.selected);
        self.selected = grabbed.map(|(index, _)| index).or(self.selected);
        self.handle = grabbed.map(|(_, handle)| handle);
        grabbed.is_some()
    }

    fn click(&mut self, ray: Ray) {
        self.click = self.handle.is_none().then_some(ray);
    }

    fn step(&mut self, frame: &mut Frame<'_>, touch: Option<Touch>, _: f32) -> Result<()> {
        let deform = &mut self.building.deform;
        let mut emitters = self.recipe.emitters.clone();
        if let (Some(touch), Some(index), Some(handle)) = (touch, self.selected, self.handle) {
            gizmo::drag(&mut emitters[index], handle, touch);
        }
        deform.set_style(&DeformStyle::default().with_lattice(self.shows_lattice))?;
        deform.set_emitters(frame, &emitters)?;
        self.recipe.emitters = emitters;
        self.vertices.poll(|| deform.read_vertices(frame))?;
        self.gain.poll(|| deform.read_gain(frame))
    }

    fn shot(&mut self) -> Result<Shot<'_>> {
        let Building { deform, setting, .. } = &mut self.building;
        let (props, lighting) = (setting.props.clone(), setting.lighting.clone());
        Ok(Shot { props, effects: vec![deform], lighting, ..*setting })
    }

    fn paint(&self, painter: &Painter, screen: &Screen) {
        gizmo::paint(painter, screen, &self.recipe.emitters, self.selected);
    }

    fn status(&self) -> Option<String> {
        let Building { deform, setting, rigid_count, .. } = &self.building;
        // The model's own vertices come first, however it was cut.
        let rest = &deform.rig().mesh().positions()[..self.model.mesh().positions().len()];
        let moved = rest.iter().zip(self.vertices.value.as_ref()?);
        let distances = moved.map(|(&rest, bent)| Vec3::from(rest).distance(bent.position.into()));
        let limit = self.gain.value.filter(|&gain| gain < 1.0).map_or(String::new(), |gain| {
            format!(", held to {:.0}% so that nothing folds", 100.0 * gain)
        });
        Some(format!(
            "Bent {:.0}% by {}{limit}. {}, {} of them rigid.",
            100.0 * distances.fold(0.0, f32::max) / setting.radius,
            counted(self.recipe.emitters.len(), "emitter"),
            counted(deform.rig().mesh().triangles().len(), "triangle"),
            grouped(*rigid_count),
        ))
    }

    fn open(&mut self, tools: &Tools, file: &File) -> Option<Result<()>> {
        if file.is_recipe() {
            return Some(file.recipe().and_then(|recipe| self.adopt(tools, recipe, false)));
        }
        Some(file.model().and_then(|model| Self::new(tools, model)).map(|opened| *self = opened))
    }
}
