use glam::{UVec3, Vec3};

use super::GasStyle;
use crate::Result;
use crate::shaders::effects::gas::react::MAX_HEAT;
use crate::shaders::view::media::fire::AIR_KELVIN;
use crate::support::check;

/// In metres a second, each second.
const GRAVITY: f32 = 9.81;
/// In square cells a step. From a sixth on, a step would overshoot.
const MAX_VISCOSITY: f32 = 0.15;

/// What lies beyond one side of a [`Gas`](crate::Gas)'s grid.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
#[non_exhaustive]
pub enum GasSide {
    /// Open air. The gas leaves freely, and what comes in is clear and has the wind's velocity.
    Open,
    /// A wall that the gas slips along.
    Slip,
    /// A wall that a viscous gas sticks to. It slides in its own plane at this velocity.
    Sliding([f32; 3]),
}

/// Where a [`Gas`](crate::Gas) lies, how it behaves and how it looks. Lengths are in its model
/// space, and heat is in kelvins over the air's 293. A rate leaves exp(-rate t) after t seconds.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct GasSettings {
    /// Cells along X, Y and Z, from 2 up. Velocity has this resolution.
    pub resolution: [u32; 3],
    /// Smoke, heat, fuel and colour have this many voxels to a cell each way, up to 4.
    pub voxel_scale: u32,
    /// The side of a cell. Cells are cubes.
    pub cell_size: f32,
    /// The grid's lowest corner, unless it [follows](crate::Gas::follow) something.
    pub origin: [f32; 3],
    /// In the order -X, +X, -Y, +Y, -Z and +Z.
    pub sides: [GasSide; 6],
    /// Seconds that one step simulates.
    pub time_step: f32,
    /// The most steps that one call takes, up to 64. Time beyond them is dropped.
    pub max_steps: u32,
    /// Multigrid iterations in each step, up to 64.
    pub iterations: u32,
    /// Whether smoke carries its emitter's colour.
    pub colored: bool,
    /// Whether a gas with no emitters and nothing in it stops, and costs nothing. Its velocity is
    /// then the wind's.
    pub sleeps: bool,
    /// Acceleration for each kelvin of heat.
    pub buoyancy: [f32; 3],
    /// The kelvins that each unit of smoke takes from the buoyancy: more makes cold smoke sink.
    pub smoke_weight: f32,
    /// The velocity of the air around the grid. The gas starts with it.
    pub wind: [f32; 3],
    /// The rate at which all the gas is drawn to the wind's velocity. In still air it is a drag.
    pub wind_grip: f32,
    /// Kinematic, in square units a second, up to 0.15 square cells a step.
    pub viscosity: f32,
    /// The rate at which currents break up into small eddies. It adds no energy.
    pub vorticity: f32,
    /// A random stirring, as a share of the buoyancy at each place, up to 10.
    pub turbulence: f32,
    /// The size of its eddies.
    pub turbulence_size: f32,
    /// How many times a second they change.
    pub turbulence_rate: f32,
    /// The speed of finer eddies that only the voxels feel, as a share of the gas's, up to 1.
    pub wisps: f32,
    /// Chooses the pattern of all eddies and flicker.
    pub seed: u64,
    /// The rate at which smoke fades.
    pub smoke_dissipation: f32,
    /// The rate at which heat does.
    pub heat_dissipation: f32,
    /// The rate at which fuel does while it is not burning.
    pub fuel_dissipation: f32,
    /// The heat from which fuel burns.
    pub ignition: f32,
    /// The fuel that a flame burns in a second. A voxel holds at most 1.
    pub burn_rate: f32,
    /// The heat that a unit of fuel gives.
    pub fuel_heat: f32,
    /// The smoke that it gives.
    pub fuel_smoke: f32,
    /// How much it swells the gas: by a factor of e to this power.
    pub fuel_swell: f32,
    /// How it looks.
    pub style: GasStyle,
}

serializable! {
    GasSettings(resolution: [u32; 3]) => Self::new(resolution);
    optional: voxel_scale, cell_size, origin, sides, time_step, max_steps, iterations, colored,
        sleeps, buoyancy, smoke_weight, wind, wind_grip, viscosity, vorticity, turbulence,
        turbulence_size, turbulence_rate, wisps, seed, smoke_dissipation, heat_dissipation,
        fuel_dissipation, ignition, burn_rate, fuel_heat, fuel_smoke, fuel_swell, style;
}

impl GasSettings {
    /// Still, clear air from the origin on, in an open box whose longest side is one metre, with Y
    /// up. Nothing fades or stirs it. The presets, such as [`Self::campfire`], are livelier.
    pub fn new(resolution: impl Into<[u32; 3]>) -> Self {
        let resolution = resolution.into();
        Self {
            resolution,
            voxel_scale: 1,
            cell_size: (UVec3::from(resolution).max_element().max(1) as f32).recip(),
            origin: [0.0; 3],
            sides: [GasSide::Open; 6],
            time_step: 1.0 / 60.0,
            max_steps: 4,
            iterations: 2,
            colored: false,
            sleeps: true,
            buoyancy: [0.0, GRAVITY / AIR_KELVIN, 0.0],
            smoke_weight: 0.0,
            wind: [0.0; 3],
            wind_grip: 0.0,
            viscosity: 0.0,
            vorticity: 0.0,
            turbulence: 0.0,
            turbulence_size: 0.1,
            turbulence_rate: 2.0,
            wisps: 0.0,
            seed: 0,
            smoke_dissipation: 0.0,
            heat_dissipation: 0.0,
            fuel_dissipation: 0.0,
            ignition: 300.0,
            burn_rate: 2.0,
            fuel_heat: 2000.0,
            fuel_smoke: 0.5,
            fuel_swell: 0.0,
            style: GasStyle::default(),
        }
    }

    setters! {
        with_resolution => resolution: into [u32; 3],
        with_voxel_scale => voxel_scale: u32,
        with_cell_size => cell_size: f32,
        with_origin => origin: into [f32; 3],
        with_sides => sides: [GasSide; 6],
        with_time_step => time_step: f32,
        with_max_steps => max_steps: u32,
        with_iterations => iterations: u32,
        with_colored => colored: bool,
        with_sleeps => sleeps: bool,
        with_buoyancy => buoyancy: into [f32; 3],
        with_smoke_weight => smoke_weight: f32,
        with_wind => wind: into [f32; 3],
        with_wind_grip => wind_grip: f32,
        with_viscosity => viscosity: f32,
        with_vorticity => vorticity: f32,
        with_turbulence => turbulence: f32,
        with_turbulence_size => turbulence_size: f32,
        with_turbulence_rate => turbulence_rate: f32,
        with_wisps => wisps: f32,
        with_seed => seed: u64,
        with_smoke_dissipation => smoke_dissipation: f32,
        with_heat_dissipation => heat_dissipation: f32,
        with_fuel_dissipation => fuel_dissipation: f32,
        with_ignition => ignition: f32,
        with_burn_rate => burn_rate: f32,
        with_fuel_heat => fuel_heat: f32,
        with_fuel_smoke => fuel_smoke: f32,
        with_fuel_swell => fuel_swell: f32,
        with_style => style: GasStyle,
    }

    /// Fits the grid to a box with about so many cells along its longest side, by setting
    /// `resolution`, `cell_size` and `origin`. The other sides are rounded up to whole cells.
    #[must_use]
    pub fn with_box(self, low: impl Into<[f32; 3]>, high: impl Into<[f32; 3]>, cells: u32) -> Self {
        // So that rounding does not add a cell to a side that fits.
        const SLACK_CELLS: f32 = 1e-3;
        let (origin, high) = (low.into(), Vec3::from(high.into()));
        let size = high - Vec3::from(origin);
        let cell_size = size.max_element() / cells as f32;
        let resolution = (size / cell_size - SLACK_CELLS).ceil().as_uvec3().into();
        Self { resolution, cell_size, origin, ..self }
    }

    pub(super) fn size(&self) -> Vec3 {
        UVec3::from(self.resolution).as_vec3() * self.cell_size
    }

    /// A cell a step, in units a second.
    pub(super) fn speed_unit(&self) -> f32 {
        self.cell_size / self.time_step
    }

    /// The seed, folded into the 32 bits that the eddies' hash takes.
    pub(super) fn short_seed(&self) -> u32 {
        self.seed as u32 ^ (self.seed >> 32) as u32
    }

    /// Checks all but the grid's size.
    pub(super) fn check(&self) -> Result<()> {
        let name = "cell_size (from a preset's height, or with_box's low corner to its high one)";
        check::number(name, self.cell_size, 1e-6..=1e6)?;
        for (name, value, range) in [
            ("time_step", self.time_step, 1e-6..=1.0),
            ("smoke_weight", self.smoke_weight, -MAX_HEAT..=MAX_HEAT),
            ("wind_grip", self.wind_grip, check::NOT_NEGATIVE),
            ("vorticity", self.vorticity, check::NOT_NEGATIVE),
            ("turbulence", self.turbulence, 0.0..=10.0),
            ("turbulence_size", self.turbulence_size, check::POSITIVE),
            ("turbulence_rate", self.turbulence_rate, check::NOT_NEGATIVE),
            ("wisps", self.wisps, check::UNIT),
            ("smoke_dissipation", self.smoke_dissipation, check::NOT_NEGATIVE),
            ("heat_dissipation", self.heat_dissipation, check::NOT_NEGATIVE),
            ("fuel_dissipation", self.fuel_dissipation, check::NOT_NEGATIVE),
            ("ignition", self.ignition, 0.0..=MAX_HEAT),
            ("burn_rate", self.burn_rate, check::NOT_NEGATIVE),
            ("fuel_heat", self.fuel_heat, check::NOT_NEGATIVE),
            ("fuel_smoke", self.fuel_smoke, check::NOT_NEGATIVE),
            ("fuel_swell", self.fuel_swell, 0.0..=100.0),
        ] {
            check::number(name, value, range)?;
        }
        let most = MAX_VISCOSITY * self.cell_size * self.speed_unit();
        let name = "viscosity (a shorter time_step or larger cells allow more)";
        check::number(name, self.viscosity, 0.0..=most)?;
        check::number("max_steps", self.max_steps, 1..=64)?;
        check::number("iterations", self.iterations, 1..=64)?;
        for (name, vector) in
            [("origin", self.origin), ("buoyancy", self.buoyancy), ("wind", self.wind)]
        {
            check::numbers(name, &vector, check::ANY)?;
        }
        for (index, side) in self.sides.iter().enumerate() {
            if let GasSide::Sliding(velocity) = side {
                check::numbers(check::Field("sides", index, "velocity"), velocity, check::ANY)?;
            }
        }
        self.style.check()
    }
}
