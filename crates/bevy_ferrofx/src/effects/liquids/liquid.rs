//! Water, honey and mud.

use bevy::prelude::*;
use ferrofx::{Frame, LiquidSettings, View, wgpu};

use super::Ferrofluid;
use super::pool::{Pool, Tools};
use crate::effects::{Drawn, Gpu, Stepper};
use crate::faults::Fault;
use crate::mirror::Mirror;
use crate::tracking::{Track, Tracked};
use crate::{LiquidMaterial, Metaballs};

mirror! {
    /// An incompressible liquid in a box in its entity's space. It is empty until a
    /// [`Pour`](crate::Pour) or a [`Stream`](crate::Stream) adds to it.
    ///
    /// The entity's [`Metaballs`] draw it, as water unless you give others. Changing
    /// `particle_size`, `bounds`, `time_step` or a capacity starts it anew.
    #[derive(Component)]
    #[reflect(Component, Default)]
    #[require(Metaballs::new(LiquidMaterial::water()))]
    pub struct Liquid(LiquidSettings = LiquidSettings::water(1.0, [0.0; 3], [4.0; 3])) {
        with_particle_size => particle_size: f32,
        with_bounds => bounds: [Vec3; 2],
        with_sides => sides: [LiquidSide; 6],
        with_capacity => capacity: u32,
        with_gravity => gravity: Vec3,
        with_density => density: f32,
        with_viscosity => viscosity: f32,
        with_surface_tension => surface_tension: f32,
        with_color_mixing => color_mixing: f32,
        with_foam => foam: f32,
        with_foam_seconds => foam_seconds: f32,
        with_foam_color => foam_color: Color,
        with_foam_capacity => foam_capacity: u32,
        with_time_step => time_step: f32,
        with_max_steps => max_steps: u32,
        with_iterations => iterations: u32,
        with_seed => seed: u64,
    }
}

mirror_enum! {
    /// What one side of a [`Liquid`]'s box does.
    pub enum LiquidSide(LiquidSide) { Wall, Open, }
}

macro_rules! presets {
    ($($name:ident),*) => {$(
        #[doc = concat!("See [`LiquidSettings::", stringify!($name), "`].")]
        pub fn $name(particle_size: f32, low: Vec3, high: Vec3) -> Self {
            Self::from_core(LiquidSettings::$name(particle_size, low, high))
        }
    )*};
}

impl Liquid {
    presets!(water, honey, mud, phone);
}

impl Default for Liquid {
    /// [`Liquid::phone`], in a box of 2 m that stands on its entity.
    fn default() -> Self {
        Self::phone(0.05, vec3(-1.0, 0.0, -1.0), vec3(1.0, 2.0, 1.0))
    }
}

impl Track for Liquid {
    type Owner = ();
}

pub(super) fn step(
    mut stepper: Stepper<Liquid, Pool<ferrofx::Liquid>>,
    mut tools: Tools,
    ferrofluids: Res<Tracked<Ferrofluid>>,
    gpu: Res<Gpu>,
) {
    stepper.step(|frame, placed, slot| {
        if ferrofluids.has(placed.entity) {
            let cause = "it cannot share its entity, and so its `Metaballs`, with a `Ferrofluid`";
            return Err(Fault(cause.into()));
        }
        let settings = placed.value.to_core();
        let pool = Pool::with_settings(slot, &gpu, &settings)?;
        pool.simulation.set_transform(placed.matrix())?;
        pool.step(frame, placed, &mut tools).map(|()| true)
    });
}

/// Its foam.
impl Drawn for Pool<ferrofx::Liquid> {
    fn prepare(&mut self, frame: &mut Frame<'_>, view: &View) -> ferrofx::Result<()> {
        self.simulation.prepare(frame, view)
    }

    fn draw(&self, pass: &mut wgpu::RenderPass<'_>, view: &View) {
        self.simulation.draw(pass, view);
    }

    fn draw_motion(&self, pass: &mut wgpu::RenderPass<'_>, view: &View) {
        self.simulation.draw_motion(pass, view);
    }

    fn has_look(&self) -> bool {
        self.simulation.settings().foam_capacity > 0
    }
}
