use std::ops::RangeInclusive;

use glam::{UVec3, Vec3};

use crate::Result;
use crate::particles::{Feel, MAX_CAPACITY, REST_SPACING, Spout, Units};
use crate::shaders::effects::liquid::grid::{CELL, PARTICLES_IN_CELL, TOP_SPEED};
use crate::shaders::particles::units::STEP;
use crate::support::check;

pub(super) const TIME_STEPS: RangeInclusive<f32> = 1e-4..=1.0;
const EARTH_GRAVITY: f32 = 9.81;
/// Each takes about 300 bytes, and the largest buffer must fit a default binding.
const MAX_SITES: u64 = 1 << 21;
/// In particle sizes. Further out, an `f32` cannot hold a slow particle's steps.
const MAX_DISTANCE: f32 = 16_384.0;

/// A force that a substep can follow only up to some strength, in cells and substeps.
struct Limit {
    /// What a preset keeps to, and what is refused.
    usual: f32,
    most: f32,
}

const GRAVITY: Limit = Limit { usual: 0.07, most: 0.5 };
/// Ripples two cells long must not swing within a substep (Brackbill, Kothe and Zemach, 1992).
const TENSION: Limit = Limit { usual: 0.1, most: 0.15 };
/// The rounds of its solver grow with the root of it: 139 at the most.
const VISCOSITY: Limit = Limit { usual: 25.0, most: 100.0 };

/// What one side of a liquid's box does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
#[non_exhaustive]
pub enum LiquidSide {
    /// It holds the liquid in.
    Wall,
    /// Liquid that crosses it is removed.
    Open,
}

/// What a [`Liquid`](crate::Liquid) is like. The presets are in metres, kilograms and seconds.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LiquidSettings {
    /// How far apart particles are, from 1e-6 to 1e6. A cell of the grid is twice as wide, and the
    /// thinnest sheet about as thick.
    pub particle_size: f32,
    /// The low and the high corner of the box that the liquid lives in. The high one is moved out
    /// to [whole cells](Self::whole_bounds), of which there may be about two million.
    pub bounds: [[f32; 3]; 2],
    /// The box's sides: -X, +X, -Y, +Y, -Z and +Z. All are walls unless set.
    pub sides: [LiquidSide; 6],
    /// The most particles there can be, up to 2,097,152. Unused room costs only memory.
    pub capacity: u32,
    /// In units a second squared.
    pub gravity: [f32; 3],
    /// The mass of a cubic unit: 1,000 for water.
    pub density: f32,
    /// The dynamic viscosity, in pascal seconds: 0.001 for water, and 10 for honey. Divided by the
    /// density, it is the kinematic one that a fluid or a gas takes.
    pub viscosity: f32,
    /// In newtons a metre: 0.072 for water. It shows only where cells are under a centimetre.
    pub surface_tension: f32,
    /// From 0 to 1: how fast the colours of neighbours run into each other.
    pub color_mixing: f32,
    /// From 0 to 4: how readily it bears foam and spray where it churns.
    pub foam: f32,
    /// The seconds that a fleck of foam lasts, on average: from 0.01 to 60.
    pub foam_seconds: f32,
    /// The share of light that foam reflects, as linear RGB from 0 to 1.
    pub foam_color: [f32; 3],
    /// The most flecks of foam and spray there can be, up to 1,048,576.
    pub foam_capacity: u32,
    /// The seconds of one substep, from 1e-4 to 1. The liquid moves at most twelve particle sizes
    /// in one.
    pub time_step: f32,
    /// The most substeps in one call, up to 64. Time beyond them is dropped, as
    /// [`Liquid::step_report`](crate::Liquid::step_report) tells.
    pub max_steps: u32,
    /// From 1 to 32: the iterations of the pressure solver in each substep.
    pub iterations: u32,
    /// Picks how spawned particles are scattered.
    pub seed: u64,
}

serializable! {
    LiquidSettings(particle_size: f32, bounds: [[f32; 3]; 2]) =>
        Self::water(particle_size, bounds[0], bounds[1]);
    optional: sides, capacity, gravity, density, viscosity, surface_tension, color_mixing, foam,
        foam_seconds, foam_color, foam_capacity, time_step, max_steps, iterations, seed;
}

impl LiquidSettings {
    /// Water at 20 °C, with Earth's gravity along -Y, in a closed box between two corners. It takes
    /// two substeps in a 60 Hz frame, three with particles under 5 mm, and more under 2.2 mm.
    pub fn water(particle_size: f32, low: impl Into<[f32; 3]>, high: impl Into<[f32; 3]>) -> Self {
        Self {
            particle_size,
            bounds: [low.into(), high.into()],
            sides: [LiquidSide::Wall; 6],
            capacity: 262_144,
            gravity: [0.0, -EARTH_GRAVITY, 0.0],
            density: 1000.0,
            viscosity: 0.001,
            surface_tension: 0.072,
            color_mixing: 0.2,
            foam: 1.0,
            foam_seconds: 1.5,
            foam_color: [0.85; 3],
            foam_capacity: 65_536,
            time_step: 0.0,
            max_steps: 0,
            iterations: 3,
            seed: 0,
        }
        .with_substeps_from(2)
    }

    /// Ten thousand times as thick as water, with no foam.
    pub fn honey(particle_size: f32, low: impl Into<[f32; 3]>, high: impl Into<[f32; 3]>) -> Self {
        let water = Self::water(particle_size, low, high);
        Self { density: 1420.0, viscosity: 10.0, surface_tension: 0.055, ..water.without_foam() }
            .with_substeps_from(2)
    }

    /// Heavy, and thick enough to creep across a yard, with no foam.
    pub fn mud(particle_size: f32, low: impl Into<[f32; 3]>, high: impl Into<[f32; 3]>) -> Self {
        let water = Self::water(particle_size, low, high);
        Self { density: 1700.0, viscosity: 60.0, surface_tension: 0.06, ..water.without_foam() }
            .with_substeps_from(2)
    }

    /// Water with room for few particles and little foam, and with one substep in a 60 Hz frame if
    /// they are 2 cm or larger.
    pub fn phone(particle_size: f32, low: impl Into<[f32; 3]>, high: impl Into<[f32; 3]>) -> Self {
        let water = Self::water(particle_size, low, high);
        Self { capacity: 16_384, foam_capacity: 4096, iterations: 2, ..water }.with_substeps_from(1)
    }

    setters! {
        with_sides => sides: [LiquidSide; 6],
        with_capacity => capacity: u32,
        with_gravity => gravity: into [f32; 3],
        with_density => density: f32,
        with_viscosity => viscosity: f32,
        with_surface_tension => surface_tension: f32,
        with_color_mixing => color_mixing: f32,
        with_foam => foam: f32,
        with_foam_seconds => foam_seconds: f32,
        with_foam_color => foam_color: into [f32; 3],
        with_foam_capacity => foam_capacity: u32,
        with_time_step => time_step: f32,
        with_max_steps => max_steps: u32,
        with_iterations => iterations: u32,
        with_seed => seed: u64,
    }

    /// The room that one particle takes: a cube of the particle size.
    pub fn particle_volume(&self) -> f32 {
        self.particle_size.powi(3)
    }

    /// The [`bounds`](Self::bounds) as they are used, with the high corner moved out to whole cells.
    pub fn whole_bounds(&self) -> [[f32; 3]; 2] {
        let low = Vec3::from(self.bounds[0]);
        [low.into(), (low + self.cell() * self.cells().as_vec3()).into()]
    }

    fn without_foam(self) -> Self {
        Self { foam: 0.0, foam_capacity: 0, ..self }
    }

    /// Takes the fewest substeps in a 60 Hz frame that follow its forces well, and room for those
    /// of a 20 Hz frame.
    fn with_substeps_from(mut self, least: u32) -> Self {
        for substeps in least..=21 {
            (self.time_step, self.max_steps) = (1.0 / (60 * substeps) as f32, 3 * substeps);
            if self.forces().iter().all(|(strength, limit)| *strength <= limit.usual) {
                break;
            }
        }
        self
    }

    pub(super) fn cell(&self) -> f32 {
        2.0 * self.particle_size
    }

    pub(super) fn cells(&self) -> UVec3 {
        /// A box that is this share of a cell over a whole number is so by rounding.
        const SLACK: f32 = 1e-3;
        let extent = Vec3::from(self.bounds[1]) - Vec3::from(self.bounds[0]);
        (extent / self.cell() - SLACK).ceil().as_uvec3()
    }

    /// This and the next two are in cells and substeps.
    pub(super) fn grid_gravity(&self) -> Vec3 {
        Vec3::from(self.gravity) * (self.time_step.powi(2) / self.cell())
    }

    pub(super) fn grid_tension(&self) -> f32 {
        self.surface_tension / self.density * self.time_step.powi(2) / self.cell().powi(3)
    }

    pub(super) fn grid_viscosity(&self) -> f32 {
        self.viscosity / self.density * self.time_step / self.cell().powi(2)
    }

    fn forces(&self) -> [(f32, Limit); 3] {
        [
            (self.grid_gravity().length(), GRAVITY),
            (self.grid_tension(), TENSION),
            (self.grid_viscosity(), VISCOSITY),
        ]
    }

    pub(super) fn units(&self) -> Units {
        let units = Units::new(self.particle_size / REST_SPACING, self.time_step);
        Units { top_speed: TOP_SPEED * CELL / STEP, ..units }
    }

    pub(super) fn spout(&self) -> Spout {
        let gravity = Vec3::from(self.gravity) / self.units().acceleration();
        Spout::Even { gravity, room: PARTICLES_IN_CELL as u32 * self.cells().element_product() }
    }

    pub(super) fn feel(&self) -> Feel {
        Feel { units: self.units(), stickiness: 0.0, adhesion_range: 0.0, assumed_speed: 0.0 }
    }

    pub(super) fn check(&self) -> Result<()> {
        check::number("particle_size", self.particle_size, 1e-6..=1e6)?;
        self.check_bounds()?;
        check::number("capacity", self.capacity, 1..=MAX_CAPACITY)?;
        check::numbers("gravity", &self.gravity, check::ANY)?;
        check::number("density", self.density, check::POSITIVE)?;
        check::number("viscosity", self.viscosity, check::NOT_NEGATIVE)?;
        check::number("surface_tension", self.surface_tension, check::NOT_NEGATIVE)?;
        check::number("color_mixing", self.color_mixing, check::UNIT)?;
        check::number("foam", self.foam, 0.0..=4.0)?;
        check::number("foam_seconds", self.foam_seconds, 0.01..=60.0)?;
        check::numbers("foam_color", &self.foam_color, check::UNIT)?;
        check::number("foam_capacity", self.foam_capacity, 0..=1 << 20)?;
        check::number("time_step", self.time_step, TIME_STEPS)?;
        check::number("max_steps", self.max_steps, 1..=64)?;
        check::number("iterations", self.iterations, 1..=32)?;
        let given = [
            ("gravity", Vec3::from(self.gravity).length()),
            ("surface_tension", self.surface_tension),
            ("viscosity", self.viscosity),
        ];
        for ((name, value), (strength, limit)) in given.into_iter().zip(self.forces()) {
            if !(0.0..=limit.most).contains(&strength) {
                let most = value * (limit.most / strength);
                let expected = format_args!(
                    "at most {most:.3e}; larger particles or a shorter time_step allow more"
                );
                return Err(check::invalid(name, value, expected));
            }
        }
        Ok(())
    }

    fn check_bounds(&self) -> Result<()> {
        let corners = self.bounds.as_flattened();
        check::numbers("bounds", corners, check::ANY)?;
        let farthest = MAX_DISTANCE * self.particle_size;
        if corners.iter().any(|coordinate| coordinate.abs() > farthest) {
            let expected = format_args!(
                "within {farthest} of the origin, which is {MAX_DISTANCE} particle sizes; simulate \
                 near the origin, and draw with a transform"
            );
            return Err(check::invalid("bounds", self.bounds, expected));
        }
        if self.cells().min_element() < 2 {
            let expected = format_args!(
                "a low corner and then a high one, more than twice the particle_size ({}) apart \
                 each way",
                self.particle_size
            );
            return Err(check::invalid("bounds", self.bounds, expected));
        }
        let sites = (self.cells() + 1).as_i64vec3().element_product() as u64;
        check::at_most(
            "cells in the bounds",
            sites,
            MAX_SITES,
            "use a smaller box or larger particles",
        )
    }
}
