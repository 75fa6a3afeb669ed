use glam::Vec3;

use crate::{Result, check};

/// Where a [`Fluid`](crate::Fluid) lies and how it behaves. Lengths are in its model space.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FluidSettings {
    /// Cells along the grid's two axes.
    pub resolution: [u32; 2],
    /// The side of a cell. Cells are square.
    pub cell_size: f32,
    /// The corner of the first cell.
    pub origin: [f32; 3],
    /// The directions of the grid's axes, at right angles: +X and +Y for an upright sheet, +X and
    /// +Z for a floor.
    pub axes: [[f32; 3]; 2],
    /// Seconds that one step simulates.
    pub time_step: f32,
    /// The most steps that one call takes, up to 64. Time beyond them is dropped.
    pub max_steps: u32,
    /// Pressure sweeps in each step, up to 4,096. More make the fluid less springy.
    pub sweeps: u32,
    /// Density fades by this rate a second: t seconds leave exp(-rate t) of it.
    pub density_dissipation: f32,
    /// The same for velocity.
    pub velocity_dissipation: f32,
    /// How strongly small eddies are kept spinning: 0 for not at all, about 5 for lively smoke.
    pub vorticity: f32,
    /// Acceleration for each unit of density: up for smoke, down for ink.
    pub buoyancy: [f32; 3],
}

impl FluidSettings {
    /// A still fluid in the XY plane, from the origin on, whose longer side is one unit.
    pub fn new(resolution: impl Into<[u32; 2]>) -> Self {
        let resolution = resolution.into();
        Self {
            resolution,
            cell_size: 1.0 / resolution[0].max(resolution[1]).max(1) as f32,
            origin: [0.0; 3],
            axes: [Vec3::X.into(), Vec3::Y.into()],
            time_step: 1.0 / 60.0,
            max_steps: 4,
            sweeps: 48,
            density_dissipation: 0.0,
            velocity_dissipation: 0.0,
            vorticity: 0.0,
            buoyancy: [0.0; 3],
        }
    }

    setters! {
        with_cell_size => cell_size: f32,
        with_origin => origin: into [f32; 3],
        with_axes => axes: [[f32; 3]; 2],
        with_time_step => time_step: f32,
        with_max_steps => max_steps: u32,
        with_sweeps => sweeps: u32,
        with_density_dissipation => density_dissipation: f32,
        with_velocity_dissipation => velocity_dissipation: f32,
        with_vorticity => vorticity: f32,
        with_buoyancy => buoyancy: into [f32; 3],
    }

    /// All but the resolution, whose range is the device's.
    pub(super) fn check(&self) -> Result<()> {
        check::number("cell_size", self.cell_size, check::POSITIVE)?;
        check::numbers("origin", &self.origin, check::ANY)?;
        let [x_axis, y_axis] = self.axes.map(|axis| check::direction("axes", axis));
        if x_axis?.dot(y_axis?).abs() > 1e-3 {
            return Err(check::invalid("axes", self.axes, "at right angles"));
        }
        check::number("time_step", self.time_step, 1e-6..=1e3)?;
        check::number("max_steps", self.max_steps, 1..=64)?;
        check::number("sweeps", self.sweeps, 1..=4096)?;
        check::number("density_dissipation", self.density_dissipation, check::NOT_NEGATIVE)?;
        check::number("velocity_dissipation", self.velocity_dissipation, check::NOT_NEGATIVE)?;
        check::number("vorticity", self.vorticity, check::NOT_NEGATIVE)?;
        check::numbers("buoyancy", &self.buoyancy, check::ANY)
    }

    pub(super) fn unit_axes(&self) -> [Vec3; 2] {
        self.axes.map(|axis| Vec3::from(axis).normalize())
    }

    /// The part of a model-space vector that lies in the grid, along its axes.
    pub(super) fn in_plane(&self, vector: [f32; 3]) -> [f32; 2] {
        self.unit_axes().map(|axis| axis.dot(vector.into()))
    }
}
