//! A particle liquid that magnets pull.

use bevy::prelude::*;
use ferrofx::FerrofluidSettings;

use super::pool::{Pool, Tools};
use crate::effects::{Gpu, Stepper};
use crate::mirror::Mirror;
use crate::tracking::Track;
use crate::{LiquidMaterial, Metaballs};

/// Of a real ferrofluid, in kilograms a cubic metre.
const USUAL_DENSITY: f32 = 1200.0;

mirror! {
    /// A liquid that [`Magnet`](crate::Magnet)s pull and make bristle. It is empty until a
    /// [`Pour`](crate::Pour) or a [`Stream`](crate::Stream) adds to it.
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

pub(super) fn step(
    mut stepper: Stepper<Ferrofluid, Pool<ferrofx::Ferrofluid>>,
    mut tools: Tools,
    gpu: Res<Gpu>,
) {
    stepper.step(|frame, placed, slot| {
        let mut settings = placed.value.to_core();
        // Measuring forces takes time, and a density of 0 turns it off.
        if tools.forces.is_empty() && settings.density > 0.0 {
            settings.density = 0.0;
        }
        let pool = Pool::with_settings(slot, &gpu, &settings)?;
        pool.step(frame, placed, &mut tools).map(|()| true)
    });
}
