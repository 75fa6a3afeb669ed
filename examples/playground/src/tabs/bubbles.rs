//! Swiping an animal clean.

use eframe::egui::{self, Ui};
use ferrofx::{
    BubbleSettings, BubbleStyle, Bubbles, Frame, Ray, Region, Result, Swipe, WipeProgress,
};
use ferrofx_demo::portrait::portrait;
use ferrofx_demo::puppy::Puppy;
use ferrofx_demo::shot::Shot;

use super::animal::Animal;
use super::{Latest, Tab, Tools, Touch, buttons, miss_distance, slider};
use crate::files::File;

struct Bath {
    animal: Animal,
    /// Its last prop is the floor.
    setting: Shot<'static>,
    settings: BubbleSettings,
    count: u32,
    bubbles: Bubbles,
    brush: f32,
    lathers: bool,
    seconds: f32,
    progress: Latest<WipeProgress>,
}

pub fn create(tools: &Tools) -> Result<Box<dyn Tab>> {
    Ok(Box::new(Bath::new(
        tools,
        Animal::Puppy(Puppy::new(if tools.is_slow { 0.025 } else { 0.014 })?),
    )?))
}

impl Bath {
    fn new(tools: &Tools, animal: Animal) -> Result<Self> {
        let (count, setting) = (1500, portrait(animal.props(&animal.pose(0.0)?)?, [16, 9]));
        let settings = BubbleSettings::new(count);
        let mut bubbles = Bubbles::new(&tools.gpu.context, animal.mesh(), &settings)?;
        bubbles.set_style(&BubbleStyle::default().with_foam(0.4).with_sorted(true))?;
        Ok(Self {
            animal,
            setting,
            settings,
            count,
            bubbles,
            brush: 0.1,
            lathers: false,
            seconds: 0.0,
            progress: Latest::default(),
        })
    }

    fn regions(&self) -> Vec<(String, Region)> {
        let mesh = self.animal.mesh();
        let named = |names: &[String], kind: &str, region: fn(String) -> Region| {
            names
                .iter()
                .filter(|name| !name.is_empty())
                .map(|name| (format!("{kind} {name}"), region(name.clone())))
                .collect::<Vec<_>>()
        };
        let whole =
            vec![("Painted parts".into(), Region::Auto), ("Everywhere".into(), Region::All)];
        [
            whole,
            named(mesh.material_names(), "Material", Region::Materials),
            named(mesh.joint_names(), "Bone", Region::Bones),
        ]
        .concat()
    }
}

impl Tab for Bath {
    fn controls(&mut self, ui: &mut Ui, tools: &Tools) -> Result<()> {
        ui.label("Swipe the foam off. Drop a .glb here to wash your own animal.");
        ui.add(
            egui::ProgressBar::new(
                self.progress.value.as_ref().map_or(0.0, |progress| progress.clean),
            )
            .show_percentage(),
        );
        let mut resets = false;
        ui.horizontal_wrapped(|ui| {
            ui.selectable_value(&mut self.lathers, false, "Wipe");
            ui.selectable_value(&mut self.lathers, true, "Lather");
            resets = ui.button("Reset").clicked();
            if ui.button("Open model").clicked() {
                tools.files.open("glTF", &["glb", "gltf"]);
            }
        });
        if resets {
            tools.gpu.run(|frame| self.bubbles.reset(frame))?;
        }
        if let Animal::Loaded(model, clip, _) = &mut self.animal {
            let name = |clip: Option<usize>| {
                clip.map_or("Rest pose".into(), |clip| {
                    model.clips()[clip].name().map_or(clip.to_string(), String::from)
                })
            };
            egui::ComboBox::from_label("clip").selected_text(name(*clip)).show_ui(ui, |ui| {
                [None]
                    .into_iter()
                    .chain((0..model.clips().len()).map(Some))
                    .for_each(|option| _ = ui.selectable_value(clip, option, name(option)));
            });
        }
        let (mut settings, regions) = (self.settings.clone(), self.regions());
        let chosen = regions
            .iter()
            .find(|(_, region)| *region == settings.region)
            .map_or(String::new(), |(name, _)| name.clone());
        egui::ComboBox::from_label("region").selected_text(chosen).show_ui(ui, |ui| {
            regions.into_iter().for_each(|(name, region)| {
                _ = ui.selectable_value(&mut settings.region, region, name)
            });
        });
        ui.add(egui::Slider::new(&mut self.count, 10..=100_000).logarithmic(true).text("bubbles"));
        settings.amount = self.count.into();
        slider(ui, "brush", &mut self.brush, 0.02..=0.3);

        let mut style = self.bubbles.style().clone();
        style.foam = buttons(ui, [("Clear", 0.0), ("Soapy", 0.4), ("Shaving foam", 0.95)])
            .unwrap_or(style.foam);
        slider(ui, "foam", &mut style.foam, 0.0..=1.0);
        slider(ui, "iridescence", &mut style.iridescence, 0.0..=1.0);
        slider(ui, "wobble", &mut style.wobble, 0.0..=1.0);
        let mut regrows = style.regrow_after.is_some();
        ui.checkbox(&mut style.pops, "Pop");
        ui.checkbox(&mut regrows, "Grow back");
        if settings != self.settings {
            self.bubbles = Bubbles::new(&tools.gpu.context, self.animal.mesh(), &settings)?;
            self.settings = settings;
        }
        self.bubbles.set_style(&style.with_regrow_after(regrows.then_some(3.0)))
    }

    fn grab(&mut self, ray: Ray) -> bool {
        miss_distance(ray, self.setting.focus) < 0.8 * self.setting.radius
    }

    fn step(&mut self, frame: &mut Frame<'_>, touch: Option<Touch>, dt: f32) -> Result<()> {
        self.seconds += dt;
        self.bubbles.set_pose(frame, &self.animal.pose(self.seconds)?)?;
        self.bubbles.step(frame, dt)?;
        if let Some(Touch { from, to }) = touch {
            let brush = if self.lathers { Bubbles::lather } else { Bubbles::wipe };
            brush(
                &mut self.bubbles,
                frame,
                &Swipe::new(from, to, self.brush * self.setting.radius),
            )?;
        }
        self.progress.poll(|| self.bubbles.read_progress(frame))
    }

    fn shot(&mut self) -> Result<Shot<'_>> {
        let mut props = self.animal.props(&self.animal.pose(self.seconds)?)?;
        props.extend(self.setting.props.last().cloned());
        Ok(Shot {
            props,
            effects: vec![&mut self.bubbles],
            lighting: self.setting.lighting.clone(),
            ..self.setting
        })
    }

    fn status(&self) -> Option<String> {
        Some(format!("{:.0}% clean", (100.0 * self.progress.value.as_ref()?.clean).floor()))
    }

    fn open(&mut self, tools: &Tools, file: &File) -> Option<Result<()>> {
        let opened = Animal::open(file).and_then(|animal| Self::new(tools, animal));
        Some(opened.map(|bath| *self = bath))
    }
}
