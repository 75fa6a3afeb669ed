//! A flood that any model wades through, and a bottle that is poured out.

use eframe::egui::{Slider, Ui};
use ferrofx::{
    Census, Collider, Frame, Liquid, LiquidSettings, Material, MetaballSettings, Obstacle, Ray,
    Result, Speeds,
};
use ferrofx_demo::figurine::Figurine;
use ferrofx_demo::scenes::Scene;
use ferrofx_demo::scenes::flood::{self, Flood};
use ferrofx_demo::scenes::pour::{self, Pour};
use ferrofx_demo::shot::Shot;
use glam::{Vec3, vec3};

use super::animal::Animal;
use super::{
    Latest, Tab, Tools, Touch, choose, miss_distance, on_plane, pace_label, presets, slider,
};
use crate::files::File;
use crate::words::{counted, sideways};

const WADER_SIZE: f32 = 2.4;
const WADER_START: Vec3 = vec3(-2.8, 0.0, 0.6);
/// In metres a second.
const WADING_SPEED: f32 = 4.0;

#[derive(Clone, Copy, PartialEq)]
enum Preset {
    Water,
    Honey,
    Mud,
    Phone,
}

#[derive(Clone, Copy, PartialEq)]
struct Choice {
    is_pour: bool,
    preset: Preset,
}

impl Choice {
    fn settings(self, is_slow: bool) -> LiquidSettings {
        let is_coarse = is_slow || self.preset == Preset::Phone;
        let ([low, high], [fine, coarse]) = match self.is_pour {
            true => (pour::BOUNDS, [0.0025, 0.005]),
            false => (flood::BOUNDS, [0.08, 0.175]),
        };
        let preset = match self.preset {
            Preset::Water => LiquidSettings::water,
            Preset::Honey => LiquidSettings::honey,
            Preset::Mud => LiquidSettings::mud,
            Preset::Phone => LiquidSettings::phone,
        };
        preset(if is_coarse { coarse } else { fine }, low, high)
    }

    fn look(self) -> MetaballSettings {
        let material = match (self.preset, self.is_pour) {
            (Preset::Mud, _) => Material::mud(),
            (Preset::Honey, true) => Material::honey(),
            (Preset::Honey, false) => Material::honey().with_tint_distance(0.4),
            (_, true) => pour::material(),
            (_, false) => flood::material(),
        };
        let usual = match self.preset {
            Preset::Phone => MetaballSettings::phone(),
            _ => MetaballSettings::default(),
        };
        usual.with_material(material).with_depth_culling(true)
    }

    fn start(self, tools: &Tools, animal: &Animal) -> Result<Play> {
        let (gpu, settings) = (&tools.gpu, self.settings(tools.is_slow));
        if self.is_pour {
            return Ok(Play::Pour(Box::new(Pour::new(gpu, &settings, &self.look())?)));
        }
        let model = (animal.mesh(), animal.is_animated());
        let mut wader = Figurine::new(&gpu.context, model, WADER_SIZE, settings.particle_size)?;
        wader.feet = WADER_START;
        Ok(Play::Flood(Box::new(Flood::new(gpu, &settings, &self.look())?), wader))
    }
}

enum Play {
    Flood(Box<Flood>, Figurine),
    Pour(Box<Pour>),
}

impl Play {
    fn liquid(&mut self) -> &mut Liquid {
        match self {
            Self::Flood(flood, _) => &mut flood.liquid,
            Self::Pour(pour) => &mut pour.liquid,
        }
    }
}

struct Water {
    choice: Choice,
    play: Play,
    animal: Animal,
    census: Latest<Census>,
    speeds: Latest<Speeds>,
    particle_litres: f32,
}

pub fn create(tools: &Tools) -> Result<Box<dyn Tab>> {
    let preset = if tools.is_slow { Preset::Phone } else { Preset::Water };
    let (choice, animal) = (Choice { is_pour: false, preset }, Animal::puppy(0.025)?);
    let play = choice.start(tools, &animal)?;
    let (census, speeds) = Default::default();
    Ok(Box::new(Water { choice, play, animal, census, speeds, particle_litres: 0.0 }))
}

impl Water {
    fn switch(&mut self, choice: Choice, play: Play) {
        (self.choice, self.play, self.census) = (choice, play, Latest::default());
    }
}

impl Tab for Water {
    fn controls(&mut self, ui: &mut Ui, tools: &Tools) -> Result<()> {
        ui.label("Drag the animal through the flood. Drop a .glb here to put your own there.");
        let scenes = [("Flood the yard", false), ("Pour a glass", true)];
        let is_pour = presets(ui, "Scene", scenes, |&it| it == self.choice.is_pour);
        let mut choice = Choice { is_pour: is_pour.unwrap_or(self.choice.is_pour), ..self.choice };
        let liquids = [
            ("Water", Preset::Water),
            ("Honey", Preset::Honey),
            ("Mud", Preset::Mud),
            ("Phone", Preset::Phone),
        ];
        choose(ui, "Preset", &mut choice.preset, liquids);
        if is_pour.is_some() || choice != self.choice {
            self.switch(choice, choice.start(tools, &self.animal)?);
        }
        if ui.button("Open a model…").clicked() {
            tools.files.open("glTF", &["glb", "gltf"]);
        }
        self.animal.clip_controls(ui)?;
        let liquid = self.play.liquid();
        let mut settings = liquid.settings().clone();
        slider(ui, "Density, kg/m³", &mut settings.density, 200.0..=3000.0);
        let viscosity = Slider::new(&mut settings.viscosity, 0.001..=2000.0);
        ui.add(viscosity.logarithmic(true).text("Viscosity, Pa·s"));
        slider(ui, "Tension, N/m", &mut settings.surface_tension, 0.0..=0.5);
        ui.add_enabled_ui(settings.foam_capacity > 0, |ui| {
            slider(ui, "Foam", &mut settings.foam, 0.0..=4.0);
            slider(ui, "Foam life, s", &mut settings.foam_seconds, 0.2..=8.0);
        });
        pace_label(ui, liquid.step_report(), &self.speeds);
        liquid.set_settings(&settings)
    }

    fn grab(&mut self, ray: Ray) -> bool {
        let Play::Flood(_, wader) = &self.play else { return false };
        miss_distance(ray, wader.feet + 0.5 * wader.height * Vec3::Y) < 0.6 * WADER_SIZE
    }

    fn step(&mut self, frame: &mut Frame<'_>, touch: Option<Touch>, dt: f32) -> Result<()> {
        // All else slows down with the liquid, on a device that cannot keep up.
        let settings = self.play.liquid().settings();
        let dt = dt.min(settings.time_step * settings.max_steps as f32);
        self.particle_litres = 1000.0 * settings.particle_volume();
        match &mut self.play {
            Play::Pour(pour) => pour.advance(frame, dt)?,
            Play::Flood(flood, wader) => {
                let middle = 0.5 * wader.height * Vec3::Y;
                let [low, high] = flood::BOUNDS.map(|corner| (0.8 * corner).with_y(0.0));
                let goal = touch.and_then(|touch| on_plane(touch.to, middle, Vec3::Y));
                let way = goal.map_or(Vec3::ZERO, |goal| goal.clamp(low, high) - wader.feet);
                let velocity = (way / dt.max(f32::EPSILON)).clamp_length_max(WADING_SPEED);
                wader.feet += dt * velocity;
                self.animal.advance(dt)?;
                wader.set_pose(&self.animal.pose(), dt)?;
                let guest = Collider::new(Obstacle::new(wader.shape()).with_velocity(velocity));
                flood.advance(frame, Some(guest), dt)?;
            }
        }
        let liquid = self.play.liquid();
        self.speeds.poll(|| liquid.read_speeds(frame))?;
        self.census.poll(|| liquid.read_census(frame, &[]))
    }

    fn shot(&mut self) -> Result<Shot<'_>> {
        match &mut self.play {
            Play::Pour(pour) => pour.shot(),
            Play::Flood(flood, wader) => {
                let mut shot = flood.shot()?;
                let props = self.animal.props()?.into_iter();
                shot.props.extend(props.map(|prop| prop.moved(wader.place())));
                Ok(shot)
            }
        }
    }

    fn status(&self) -> Option<String> {
        let litres = self.census.value.as_ref()?.all.count as f32 * self.particle_litres;
        Some(match &self.play {
            Play::Pour(_) => format!("{:.0} ml in all.", 1000.0 * litres),
            Play::Flood(_, wader) => {
                let litres = counted(litres.round() as usize, "litre");
                format!("{litres}. The animal wades {}.", sideways(wader.feet.x))
            }
        })
    }

    fn open(&mut self, tools: &Tools, file: &File) -> Option<Result<()>> {
        let choice = Choice { is_pour: false, ..self.choice };
        Some(Animal::open(file).and_then(|animal| {
            self.switch(choice, choice.start(tools, &animal)?);
            self.animal = animal;
            Ok(())
        }))
    }
}
