//! Washing an animal.

mod controls;
mod hose;

use eframe::egui::{self, Ui};
use ferrofx::{
    BubbleSettings, BubbleStyle, Bubbles, Coat, DriftSettings, Frame, FreeBubble, MeshHit, Ray,
    Result, Scrub, Shape, Swipe, WipeProgress,
};
use ferrofx_demo::geometry::Prop;
use ferrofx_demo::portrait::portrait;
use ferrofx_demo::shot::{Effect, Shot};
use glam::{Vec2, Vec3};

use super::animal::Animal;
use super::{Latest, Tab, Tools, Touch, choose, miss_distance, slider};
use crate::files::File;
use controls::Choice;
use hose::Hose;

#[derive(Clone, Copy, PartialEq)]
enum Tool {
    Finger,
    Sponge,
    Hose,
}

struct Bath {
    animal: Animal,
    /// Its last prop is the floor.
    setting: Shot<'static>,
    choice: Choice,
    bubbles: Bubbles,
    tool: Tool,
    brush: f32,
    lathers: bool,
    /// Made when it is first picked.
    hose: Option<Hose>,
    /// Where the sponge is, while it is on the animal.
    sponge: Option<Vec3>,
    under_pointer: Latest<Vec<Option<MeshHit>>>,
    progress: Latest<WipeProgress>,
    coat: Latest<Vec<Coat>>,
}

pub fn create(tools: &Tools) -> Result<Box<dyn Tab>> {
    Ok(Box::new(Bath::new(tools, Animal::puppy(if tools.is_slow { 0.025 } else { 0.014 })?)?))
}

fn scatter(tools: &Tools, animal: &Animal, choice: &Choice, size: f32) -> Result<Bubbles> {
    let settings = BubbleSettings::new(choice.count).with_region(choice.region(0.04 * size));
    Bubbles::new(&tools.gpu.context, animal.mesh(), &settings.with_keeps_coat(true))
}

impl Bath {
    fn new(tools: &Tools, animal: Animal) -> Result<Self> {
        let count = if matches!(animal, Animal::Puppy(..)) { 600 } else { 4000 };
        let (choice, setting) = (Choice::new(count), portrait(animal.props()?, [16, 9]));
        let mut bubbles = scatter(tools, &animal, &choice, setting.radius)?;
        bubbles.set_style(&BubbleStyle::lather().with_sorted(true))?;
        let drift = DriftSettings::default().with_per_second(2.0).with_wiped_share(0.05);
        bubbles.set_drift(&drift.with_rise(0.15 * setting.radius * Vec3::Y))?;
        Ok(Self {
            animal,
            setting,
            choice,
            bubbles,
            tool: Tool::Finger,
            brush: 0.1,
            lathers: false,
            hose: None,
            sponge: None,
            under_pointer: Latest::default(),
            progress: Latest::default(),
            coat: Latest::default(),
        })
    }

    /// A spray of bubbles, as from a wand beside the animal.
    fn blown(&self) -> Vec<FreeBubble> {
        let Shot { focus, radius, .. } = self.setting;
        let bubble = |number: u8| {
            let share = f32::from(number) / 24.0;
            let aside = 0.5 * share.sqrt() * Vec2::from_angle(2.4 * f32::from(number));
            FreeBubble::new(
                focus + radius * Vec3::new(-0.7, 0.1, 0.3),
                radius * (0.05 - 0.035 * share),
            )
            .with_velocity(radius * Vec3::new(0.5 + 2.0 * share, aside.x, aside.y))
        };
        (0..24).map(bubble).collect()
    }

    fn wash(&mut self, frame: &mut Frame<'_>, touch: Option<Touch>, dt: f32) -> Result<()> {
        let radius = self.brush * self.setting.radius;
        let rays: Vec<Ray> = touch.iter().map(|touch| touch.to).collect();
        self.under_pointer.poll(|| self.bubbles.read_hits(frame, &rays))?;
        let hit = self.under_pointer.value.iter().flatten().flatten().next();
        let aim = |tool: Tool| {
            let held = touch.filter(|_| self.tool == tool)?;
            Some((Vec3::from(hit?.position), -Vec3::from(held.to.direction)))
        };
        let swipe = if self.lathers { Bubbles::lather } else { Bubbles::wipe };
        let scrub = if self.lathers { Bubbles::lather_with } else { Bubbles::wipe_with };
        if let Some(Touch { from, to }) = touch.filter(|_| self.tool == Tool::Finger) {
            swipe(&mut self.bubbles, frame, &Swipe::new(from, to, radius))?;
        }
        let before = std::mem::replace(&mut self.sponge, aim(Tool::Sponge).map(|(point, _)| point));
        if let Some(center) = self.sponge {
            let sponge = Scrub::shapes([Shape::sphere(center, radius)]).with_wets(true);
            scrub(
                &mut self.bubbles,
                frame,
                &sponge.with_travel(center - before.unwrap_or(center)),
            )?;
        }
        if let Some(hose) = &mut self.hose {
            let water = hose.step(frame, &self.animal, aim(Tool::Hose), dt)?;
            scrub(&mut self.bubbles, frame, &water)?;
        }
        Ok(())
    }
}

impl Tab for Bath {
    fn controls(&mut self, ui: &mut Ui, tools: &Tools) -> Result<()> {
        ui.label("Wash the foam off. Drop a .glb here to wash your own animal.");
        let clean = self.progress.value.as_ref().map_or(0.0, |progress| progress.clean);
        ui.add(egui::ProgressBar::new(clean).show_percentage());
        let (mut tool, mut resets, mut blows) = (self.tool, false, false);
        let tools_to_hold =
            [("Finger", Tool::Finger), ("Sponge", Tool::Sponge), ("Hose", Tool::Hose)];
        choose(ui, "Tool", &mut tool, tools_to_hold);
        choose(ui, "Action", &mut self.lathers, [("Wipe", false), ("Lather", true)]);
        ui.horizontal_wrapped(|ui| {
            blows = ui.button("Blow bubbles").clicked();
            resets = ui.button("Reset").clicked();
            if ui.button("Open a model…").clicked() {
                tools.files.open("glTF", &["glb", "gltf"]);
            }
        });
        slider(ui, "Tool size", &mut self.brush, 0.02..=0.3);
        self.animal.clip_controls(ui)?;
        let (mut choice, size) = (self.choice.clone(), self.setting.radius);
        let (mut style, mut drift) = (self.bubbles.style().clone(), self.bubbles.drift().clone());
        choice.controls(ui, self.animal.mesh());
        controls::style(ui, &mut style);
        controls::drift(ui, &mut drift, size);

        if tool == Tool::Hose && self.hose.is_none() {
            self.hose = Some(Hose::new(tools, &self.animal, size)?);
        }
        self.tool = tool;
        if choice != self.choice {
            (self.bubbles, self.choice) = (scatter(tools, &self.animal, &choice, size)?, choice);
        }
        if resets {
            tools.gpu.run(|frame| self.bubbles.reset(frame))?;
        }
        if blows {
            let blown = self.blown();
            tools.gpu.run(|frame| self.bubbles.emit(frame, &blown))?;
        }
        self.bubbles.set_style(&style).and(self.bubbles.set_drift(&drift))
    }

    fn grab(&mut self, ray: Ray) -> bool {
        miss_distance(ray, self.setting.focus) < 0.8 * self.setting.radius
    }

    fn step(&mut self, frame: &mut Frame<'_>, touch: Option<Touch>, dt: f32) -> Result<()> {
        self.animal.advance(dt)?;
        self.bubbles.set_pose(frame, &self.animal.pose())?;
        self.bubbles.step(frame, dt)?;
        self.wash(frame, touch, dt)?;
        self.coat.poll(|| self.bubbles.read_coat(frame))?;
        self.progress.poll(|| self.bubbles.read_progress(frame))
    }

    fn shot(&mut self) -> Result<Shot<'_>> {
        let coat = self.coat.value.as_deref().unwrap_or_default();
        let mut props: Vec<Prop> =
            self.animal.props()?.into_iter().map(|own| own.wetted(coat)).collect();
        props.extend(self.setting.props.last().cloned());
        let sponge = |center| {
            Prop::sphere(center, self.brush * self.setting.radius, Vec3::new(0.95, 0.7, 0.04))
        };
        props.extend(self.sponge.map(sponge));
        let water = self.hose.iter_mut().map(|hose| &mut hose.water.surface as &mut dyn Effect);
        Ok(Shot {
            props,
            effects: water.chain([&mut self.bubbles as &mut dyn Effect]).collect(),
            lighting: self.setting.lighting.clone(),
            ..self.setting
        })
    }

    fn status(&self) -> Option<String> {
        let clean = (100.0 * self.progress.value.as_ref()?.clean).floor();
        Some(format!("The animal is {clean:.0}% clean."))
    }

    fn open(&mut self, tools: &Tools, file: &File) -> Option<Result<()>> {
        let opened = Animal::open(file).and_then(|animal| Self::new(tools, animal));
        Some(opened.map(|bath| *self = bath))
    }
}
