use glam::Vec3;

use crate::Result;
use crate::particles::{Feel, MAX_CAPACITY, REST_SPACING, Units};
use crate::shaders::effects::ferrofluid::contacts::ADHESION_RANGE;
use crate::shaders::particles::units::MAX_SPEED;
use crate::support::check;

/// Both in the model's units.
const USUAL_GRAVITY: f32 = 0.1;
const MAX_GRAVITY: f32 = 0.5;

/// What a [`Ferrofluid`](crate::Ferrofluid) is like. No value within these ranges blows up.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FerrofluidSettings {
    /// How far apart particles are, from 1e-6 to 1e6. Spikes stand about three of these apart.
    pub particle_size: f32,
    /// The most particles there can be, up to 2,097,152; 131,072 unless set. Unused room costs
    /// only memory.
    pub capacity: u32,
    /// In units a second squared. At the default time step it may be 162 particle sizes, and four
    /// times that at half the step.
    pub gravity: [f32; 3],
    /// From 0, a smooth dome, through bumps at 0.5, to 1.5.
    pub spikiness: f32,
    /// From 0 to 2: how strongly dipoles pull it.
    pub magnetism: f32,
    /// From 0 to 1: how well it clings to colliders.
    pub stickiness: f32,
    /// From 0, watery, to 1, syrupy.
    pub viscosity: f32,
    /// From 0 to 1: how much the air holds it back.
    pub air_resistance: f32,
    /// From 0 to 1: how fast the colours of neighbours run into each other.
    pub color_mixing: f32,
    /// The mass of a cubic unit of the liquid: about 1,200 for kilograms and metres. It does not
    /// change how the liquid moves, only how hard it [pushes
    /// back](crate::Ferrofluid::read_impulses). At 0, the default, that is not measured.
    pub density: f32,
    /// The seconds of one substep, from 1e-4 to 1. This is the liquid's pace: half the step makes
    /// everything happen twice as fast, for twice the work.
    pub time_step: f32,
    /// The most substeps in one call, up to 64. Time beyond them is dropped, as
    /// [`Ferrofluid::step_report`](crate::Ferrofluid::step_report) tells.
    pub max_steps: u32,
    /// Picks how spawned particles are scattered.
    pub seed: u64,
}

serializable! {
    FerrofluidSettings(particle_size: f32) => Self::new(particle_size);
    optional: capacity, gravity, spikiness, magnetism, stickiness, viscosity, air_resistance,
        color_mixing, density, time_step, max_steps, seed;
}

impl FerrofluidSettings {
    /// A liquid that looks the same at any particle size, since its gravity along -Y is in
    /// proportion. It takes four substeps in a 60 Hz frame.
    pub fn new(particle_size: f32) -> Self {
        Self {
            particle_size,
            capacity: 131_072,
            gravity: [0.0; 3],
            spikiness: 1.0,
            magnetism: 1.0,
            stickiness: 0.5,
            viscosity: 0.1,
            air_resistance: 0.04,
            color_mixing: 0.2,
            density: 0.0,
            time_step: 1.0 / 240.0,
            max_steps: 8,
            seed: 0,
        }
        .with_usual_gravity()
    }

    /// Room for few particles, at half the pace for half the work.
    pub fn phone(particle_size: f32) -> Self {
        let usual = Self::new(particle_size);
        Self { capacity: 4096, time_step: 1.0 / 120.0, max_steps: 4, ..usual }.with_usual_gravity()
    }

    /// Slow, and hard to shake off.
    pub fn tar(particle_size: f32) -> Self {
        Self { viscosity: 1.0, stickiness: 1.0, spikiness: 0.8, ..Self::new(particle_size) }
    }

    /// Quick beads that wet nothing.
    pub fn mercury(particle_size: f32) -> Self {
        Self { viscosity: 0.0, stickiness: 0.0, air_resistance: 0.01, ..Self::new(particle_size) }
    }

    setters! {
        with_capacity => capacity: u32,
        with_gravity => gravity: into [f32; 3],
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

    /// The mass of one particle: the [`density`](Self::density) times the room that it takes.
    pub fn particle_mass(&self) -> f32 {
        self.density * (REST_SPACING * self.particle_size).powi(3)
    }

    fn with_usual_gravity(self) -> Self {
        let down = -USUAL_GRAVITY * self.units().acceleration();
        self.with_gravity([0.0, down, 0.0])
    }

    pub(super) fn measures_impulses(&self) -> bool {
        self.density > 0.0
    }

    pub(super) fn units(&self) -> Units {
        Units::new(self.particle_size, self.time_step)
    }

    pub(super) fn feel(&self) -> Feel {
        let (units, stickiness) = (self.units(), self.stickiness);
        Feel { units, stickiness, adhesion_range: ADHESION_RANGE, assumed_speed: MAX_SPEED }
    }

    pub(super) fn check(&self) -> Result<()> {
        check::number("particle_size", self.particle_size, 1e-6..=1e6)?;
        check::number("capacity", self.capacity, 1..=MAX_CAPACITY)?;
        check::number("spikiness", self.spikiness, 0.0..=1.5)?;
        check::number("magnetism", self.magnetism, 0.0..=2.0)?;
        check::number("stickiness", self.stickiness, check::UNIT)?;
        check::number("viscosity", self.viscosity, check::UNIT)?;
        check::number("air_resistance", self.air_resistance, check::UNIT)?;
        check::number("color_mixing", self.color_mixing, check::UNIT)?;
        check::number("density", self.density, check::NOT_NEGATIVE)?;
        check::number("time_step", self.time_step, 1e-4..=1.0)?;
        check::number("max_steps", self.max_steps, 1..=64)?;
        let most = MAX_GRAVITY * self.units().acceleration();
        if (0.0..=1.001 * most).contains(&Vec3::from(self.gravity).length()) {
            return Ok(());
        }
        let expected = format_args!(
            "no stronger than {most:.3}; larger particles or a shorter time_step allow more"
        );
        Err(check::invalid("gravity", self.gravity, expected))
    }
}
