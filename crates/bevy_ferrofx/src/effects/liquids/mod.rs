//! A particle liquid that magnets pull.

mod nozzles;
mod readings;
mod simulation;
mod tools;

use bevy::prelude::*;
use bevy::render::{GpuResourceAppExt, RenderApp};
use ferrofx::FerrofluidSettings;
pub use readings::{Census, LiquidImpulse, LiquidSensor};
pub(crate) use simulation::Liquid;
pub(super) use simulation::step;
pub use tools::{Drain, Magnet, Pour, Stream};

use super::Running;
use crate::mirror::Mirror;
use crate::tracking::{Track, track};
use crate::{LiquidMaterial, Metaballs};

/// Of a real ferrofluid, in kilograms a cubic metre.
const USUAL_DENSITY: f32 = 1200.0;

pub(super) fn register(app: &mut App) {
    app.register_type::<Ferrofluid>()
        .register_type::<Magnet>()
        .register_type::<Pour>()
        .register_type::<Stream>()
        .register_type::<Drain>()
        .register_type::<Census>()
        .register_type::<LiquidSensor>()
        .add_message::<LiquidImpulse>();
}

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((track::<Ferrofluid>, track::<Census>, track::<LiquidSensor>)).add_plugins((
        track::<Magnet>,
        track::<Pour>,
        track::<Stream>,
        track::<Drain>,
    ));
    app.sub_app_mut(RenderApp).init_gpu_resource::<Running<Liquid>>();
}

mirror! {
    /// A liquid that [`Magnet`]s pull and make bristle. It is empty until a [`Pour`] or a
    /// [`Stream`] adds to it.
    ///
    /// It is simulated in its entity's own space, gravity too. The entity's [`Metaballs`] draw it,
    /// as black oil unless you give others. Changing `particle_size` or `capacity` starts it anew.
    #[derive(Component)]
    #[reflect(Component, Default)]
    #[require(Metaballs::new(LiquidMaterial::ferrofluid()))]
    pub struct Ferrofluid(FerrofluidSettings = FerrofluidSettings::new(1.0)) {
        with_particle_size => particle_size: f32,
        with_capacity => capacity: u32,
        with_gravity => gravity: Vec3,
        with_spikiness => spikiness: f32,
        with_magnetism => magnetism: f32,
        with_stickiness => stickiness: f32,
        with_viscosity => viscosity: f32,
        with_air_resistance => air_resistance: f32,
        with_color_mixing => color_mixing: f32,
        with_density => density: f32,
        with_time_step => time_step: f32,
        with_max_steps => max_steps: u32,
        with_seed => seed: u64,
    }
}

impl Ferrofluid {
    /// A liquid whose particles are this far apart. Spikes stand about three sizes apart.
    pub fn new(particle_size: f32) -> Self {
        Self::preset(FerrofluidSettings::new(particle_size))
    }

    /// The same at half the pace, for half the work, and with at most 4,096 particles.
    pub fn phone(particle_size: f32) -> Self {
        Self::preset(FerrofluidSettings::phone(particle_size))
    }

    /// A slow liquid that is hard to shake off.
    pub fn tar(particle_size: f32) -> Self {
        Self::preset(FerrofluidSettings::tar(particle_size))
    }

    /// Quick beads that wet nothing.
    pub fn mercury(particle_size: f32) -> Self {
        Self::preset(FerrofluidSettings::mercury(particle_size))
    }

    /// A liquid that falls fast and runs off what it meets, as a shower's water does.
    pub fn runny(particle_size: f32) -> Self {
        /// The library allows five times the usual gravity.
        const GRAVITY_GAIN: f32 = 4.6;
        let usual = Self::new(particle_size);
        Self { gravity: GRAVITY_GAIN * usual.gravity, stickiness: 0.15, ..usual }
    }

    fn preset(settings: FerrofluidSettings) -> Self {
        Self::from_core(settings.with_density(USUAL_DENSITY))
    }
}

impl Default for Ferrofluid {
    fn default() -> Self {
        Self::new(0.05)
    }
}

impl Track for Ferrofluid {
    type Owner = ();
}
