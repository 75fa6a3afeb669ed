//! Effects in a game's own light, shadows and anti-aliasing.

use eframe::egui::Ui;
use ferrofx::{Brush, FerrofluidSettings, Frame, LightHook, Material, Ray, Result, ShaderHook};
use ferrofx_demo::host::{Quality, Sun};
use ferrofx_demo::scenes::Scene;
use ferrofx_demo::scenes::level::{Level, TABLE};
use ferrofx_demo::shot::Shot;
use glam::{Quat, Vec3};

use super::{Tab, Tools, Touch, choose, on_plane, slider, tracing_controls};
use crate::words::sideways;

/// Coloured bands from above, as through a stained window. The host's meshes know nothing of them.
const BANDS: &str = "
    fn light_count(point: LitPoint) -> u32 { return 1u; }
    fn light(point: LitPoint, index: u32) -> Light {
        let color = 1.0 + cos(6.0 * point.position.x + vec3f(0.0, 2.1, 4.2));
        return Light(vec3f(0.0, 1.0, 0.3), 0.6 * color, 0.0);
    }
    fn surroundings(point: LitPoint, way: vec3f, roughness: f32, base: vec3f) -> vec3f {
        return base;
    }";

struct Village {
    level: Level,
    /// The sun as the scene has it, and how many degrees it has been turned.
    first_sun: Vec3,
    sun_turn: f32,
    is_temporal: bool,
    receives_shadows: bool,
    hook: Option<LightHook>,
}

pub fn create(tools: &Tools) -> Result<Box<dyn Tab>> {
    let liquid = match tools.is_slow {
        true => FerrofluidSettings::phone(0.1),
        false => FerrofluidSettings::new(0.05),
    };
    let mut level =
        Level::new(&tools.gpu, &liquid.with_spikiness(0.9), if tools.is_slow { 64 } else { 256 })?;
    for fog in [&mut level.mist.ground_fog, &mut level.mist.haze] {
        let look = fog.settings().clone().with_temporal_frames(16);
        fog.set_settings(&look.with_downscale(if tools.is_slow { 4 } else { 2 }))?;
    }
    Ok(Box::new(Village {
        first_sun: level.sun,
        level,
        sun_turn: 0.0,
        is_temporal: true,
        receives_shadows: true,
        hook: None,
    }))
}

impl Tab for Village {
    fn controls(&mut self, ui: &mut Ui, tools: &Tools) -> Result<()> {
        ui.label("Drag near the stone to aim the flashlight.");
        slider(ui, "Sun, degrees", &mut self.sun_turn, -180.0..=180.0);
        ui.checkbox(&mut self.receives_shadows, "Effects receive shadows");
        ui.checkbox(&mut self.is_temporal, "Temporal anti-aliasing");
        let mut has_hook = self.hook.is_some();
        if ui.checkbox(&mut has_hook, "Stained-glass light").changed() {
            let new = || LightHook::new(&tools.gpu.context, &ShaderHook::new(BANDS), &[]);
            self.hook = has_hook.then(new).transpose()?;
        }
        ui.horizontal(|ui| {
            ui.checkbox(&mut self.level.is_misty, "Mist");
            let blast = [Brush::burst([-0.5, 0.3, -3.5], 2.0)];
            let paint = |frame: &mut Frame<'_>| self.level.mist.air.paint(frame, &blast, 1.0);
            ui.button("Blast").clicked().then(|| tools.gpu.run(paint)).transpose()
        })
        .inner?;
        let mut style = self.level.foam.style().clone();
        slider(ui, "Foam", &mut style.foam, 0.0..=1.0);
        ui.checkbox(&mut style.casts_shadows, "Foam casts shadows");
        self.level.foam.set_style(&style)?;

        let mut look = self.level.liquid.surface.settings().clone();
        let materials = [
            ("Oil", Material::ferrofluid()),
            ("Milk", Material::default()),
            ("Water", Material::water()),
        ];
        choose(ui, "Material", &mut look.material, materials);
        tracing_controls(ui, &mut look);
        self.level.liquid.surface.set_settings(&look)
    }

    fn grab(&mut self, ray: Ray) -> bool {
        on_plane(ray, TABLE, Vec3::Y).is_some_and(|place| place.distance(TABLE) < 2.8)
    }

    fn step(&mut self, frame: &mut Frame<'_>, touch: Option<Touch>, dt: f32) -> Result<()> {
        let aim = touch.and_then(|touch| on_plane(touch.to, TABLE, Vec3::Y));
        self.level.aim = aim.unwrap_or(self.level.aim);
        self.level.sun = Quat::from_rotation_y(self.sun_turn.to_radians()) * self.first_sun;
        self.level.advance(frame, dt)
    }

    fn shot(&mut self) -> Result<Shot<'_>> {
        let mut shot = self.level.shot()?;
        shot.lighting.hook = self.hook.clone();
        Ok(shot)
    }

    fn quality(&self, usual: Quality) -> Quality {
        Quality {
            sun: if self.receives_shadows { Sun::Cascades(3) } else { usual.sun },
            samples: if self.is_temporal { 1 } else { usual.samples },
            temporal: self.is_temporal,
            ..usual
        }
    }

    fn status(&self) -> Option<String> {
        Some(format!("The flashlight points {}.", sideways(self.level.aim.x)))
    }
}
