use glam::Vec3;

use super::Edge;
use super::grid::check_dye_scale;
use crate::support::check;
use crate::{FlowArea, Result, Shape, Solver};

/// Where a [`Fluid`](crate::Fluid) lies and how it behaves. Lengths are in its model space, and of
/// a vector only the part in the grid's plane counts.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FluidSettings {
    /// Cells along the grid's two axes.
    pub resolution: [u32; 2],
    /// Density and dye have this many texels to a cell each way, up to 8.
    pub dye_scale: u32,
    /// The side of a cell. Cells are square.
    pub cell_size: f32,
    /// The corner of the first cell.
    pub origin: [f32; 3],
    /// The directions of the grid's axes, at right angles: +X and +Y for an upright sheet, +X and
    /// +Z for a floor.
    pub axes: [[f32; 3]; 2],
    /// Where obstacles are cut, as an offset across the grid: `[0.0, 0.3, 0.0]` gives a floor of
    /// fog the walls that there are at a height of 0.3.
    pub cut_offset: [f32; 3],
    /// Brushes and obstacles count up to this far above the grid, or above its `ground`. At 0 they
    /// count only where they cut it.
    pub thickness: f32,
    /// The side of the grid that is above it.
    pub up: [f32; 3],
    /// What the grid is draped over, such as a [terrain](crate::Solid::terrain). Shapes are then
    /// met at the height of its top. The flow itself stays flat.
    pub ground: Option<Shape>,
    /// The low and high ends of the first axis, and then those of the second.
    pub edges: [Edge; 4],
    /// Seconds that one step simulates.
    pub time_step: f32,
    /// The most steps that one call takes, up to 64. Time beyond them is dropped, as
    /// [`Fluid::step_report`](crate::Fluid::step_report) tells.
    pub max_steps: u32,
    /// How the fluid is made incompressible.
    pub solver: Solver,
    /// The density that the fluid starts with, fades to, and gets over open edges.
    pub ambient_density: f32,
    /// The colour of that density.
    pub ambient_color: [f32; 3],
    /// Density and dye fade by this rate: t seconds leave exp(-rate t) of their difference to the
    /// ambient.
    pub density_dissipation: f32,
    /// The same for velocity, which fades to zero.
    pub velocity_dissipation: f32,
    /// The rate at which the dye flows back to the ambient density, as a heavy layer does: holes
    /// close from their rims, and heaps spread. It needs an ambient density.
    pub settling: f32,
    /// Kinematic, in square units a second. With any, the flow sticks to obstacles. It is clamped
    /// to 100 square cells a step.
    pub viscosity: f32,
    /// How quickly currents break up into small eddies: 0 for not at all, about 5 for lively smoke.
    /// It adds no energy.
    pub vorticity: f32,
    /// Acceleration for each unit of density above the ambient: up for smoke, down for ink.
    pub buoyancy: [f32; 3],
    /// Acceleration of all the fluid, which moves it only where edges let it go.
    pub gravity: [f32; 3],
    /// The velocity of the air around the grid. The fluid starts with it.
    pub wind: [f32; 3],
    /// The rate at which all the fluid is drawn to the wind's velocity.
    pub wind_grip: f32,
}

serializable! {
    FluidSettings(resolution: [u32; 2]) => Self::new(resolution);
    optional: dye_scale, cell_size, origin, axes, cut_offset, thickness, up, ground, edges,
        time_step, max_steps, solver, ambient_density, ambient_color, density_dissipation,
        velocity_dissipation, settling, viscosity, vorticity, buoyancy, gravity, wind, wind_grip;
}

impl FluidSettings {
    /// A still, clear fluid in a closed box in the XY plane, from the origin on, whose longer side
    /// is one unit. It takes 60 steps a second, of two multigrid iterations.
    pub fn new(resolution: impl Into<[u32; 2]>) -> Self {
        let resolution = resolution.into();
        Self {
            resolution,
            dye_scale: 1,
            cell_size: 1.0 / resolution[0].max(resolution[1]).max(1) as f32,
            origin: [0.0; 3],
            axes: [Vec3::X.into(), Vec3::Y.into()],
            cut_offset: [0.0; 3],
            thickness: 0.0,
            up: Vec3::Y.into(),
            ground: None,
            edges: [Edge::Slip; 4],
            time_step: 1.0 / 60.0,
            max_steps: 4,
            solver: Solver::Multigrid(2),
            ambient_density: 0.0,
            ambient_color: [1.0; 3],
            density_dissipation: 0.0,
            velocity_dissipation: 0.0,
            settling: 0.0,
            viscosity: 0.0,
            vorticity: 0.0,
            buoyancy: [0.0; 3],
            gravity: [0.0; 3],
            wind: [0.0; 3],
            wind_grip: 0.0,
        }
    }

    /// The settings of [`new`](Self::new), but with 30 steps a second, of one iteration each.
    pub fn phone(resolution: impl Into<[u32; 2]>) -> Self {
        let solver = Solver::Multigrid(1);
        Self { time_step: 1.0 / 30.0, max_steps: 2, solver, ..Self::new(resolution) }
    }

    /// The settings of [`new`](Self::new), but with 120 steps a second, of eight iterations each.
    pub fn accurate(resolution: impl Into<[u32; 2]>) -> Self {
        let solver = Solver::Multigrid(8);
        Self { time_step: 1.0 / 120.0, max_steps: 8, solver, ..Self::new(resolution) }
    }

    /// Lays the grid flat around a point, as [`Fog`](crate::Fog) expects: its first axis is `width`
    /// long along +X, and its second along +Z.
    #[must_use]
    pub fn with_floor(self, center: impl Into<[f32; 3]>, width: f32) -> Self {
        let [columns, rows] = self.resolution.map(|cells| cells.max(1) as f32);
        let corner = Vec3::from(center.into()) - 0.5 * width * Vec3::new(1.0, 0.0, rows / columns);
        self.with_cell_size(width / columns)
            .with_origin(corner)
            .with_axes([Vec3::X.into(), Vec3::Z.into()])
    }

    /// Fills it with fog of this thickness, in open air. Whatever is within the fog stirs it, wakes
    /// curl, and it rolls back into holes.
    #[must_use]
    pub fn with_fog_bank(self, thickness: f32) -> Self {
        Self {
            thickness,
            edges: [Edge::Open; 4],
            ambient_density: 1.0,
            density_dissipation: 0.08,
            velocity_dissipation: 0.1,
            settling: 0.35,
            vorticity: 5.0,
            ..self
        }
    }

    setters! {
        with_resolution => resolution: into [u32; 2],
        with_dye_scale => dye_scale: u32,
        with_cell_size => cell_size: f32,
        with_origin => origin: into [f32; 3],
        with_axes => axes: [[f32; 3]; 2],
        with_cut_offset => cut_offset: into [f32; 3],
        with_thickness => thickness: f32,
        with_up => up: into [f32; 3],
        with_ground => ground: into Option<Shape>,
        with_edges => edges: [Edge; 4],
        with_time_step => time_step: f32,
        with_max_steps => max_steps: u32,
        with_solver => solver: Solver,
        with_ambient_density => ambient_density: f32,
        with_ambient_color => ambient_color: into [f32; 3],
        with_density_dissipation => density_dissipation: f32,
        with_velocity_dissipation => velocity_dissipation: f32,
        with_settling => settling: f32,
        with_viscosity => viscosity: f32,
        with_vorticity => vorticity: f32,
        with_buoyancy => buoyancy: into [f32; 3],
        with_gravity => gravity: into [f32; 3],
        with_wind => wind: into [f32; 3],
        with_wind_grip => wind_grip: f32,
    }

    /// All but the resolution, whose range is the device's.
    pub(super) fn check(&self) -> Result<()> {
        check_dye_scale(self.dye_scale)?;
        check::number("cell_size", self.cell_size, check::POSITIVE)?;
        check::perpendicular("axes", self.axes)?;
        (self.edges.iter().enumerate()).try_for_each(|(index, edge)| edge.check(index))?;
        if self
            .edges
            .chunks(2)
            .any(|pair| (pair[0] == Edge::Periodic) != (pair[1] == Edge::Periodic))
        {
            return Err(check::invalid(
                "edges",
                self.edges,
                "periodic at both ends of an axis, or at neither",
            ));
        }
        check::number("time_step", self.time_step, 1e-6..=1e3)?;
        check::number("max_steps", self.max_steps, 1..=64)?;
        self.solver.check()?;
        check::direction("up", self.up)?;
        check::numbers("ambient_color", &self.ambient_color, check::NOT_NEGATIVE)?;
        for (name, amount) in [
            ("ambient_density", self.ambient_density),
            ("density_dissipation", self.density_dissipation),
            ("velocity_dissipation", self.velocity_dissipation),
            ("settling", self.settling),
            ("thickness", self.thickness),
            ("viscosity", self.viscosity),
            ("vorticity", self.vorticity),
            ("wind_grip", self.wind_grip),
        ] {
            check::number(name, amount, check::NOT_NEGATIVE)?;
        }
        let vectors = [
            ("origin", self.origin),
            ("cut_offset", self.cut_offset),
            ("buoyancy", self.buoyancy),
            ("gravity", self.gravity),
            ("wind", self.wind),
        ];
        vectors.iter().try_for_each(|(name, vector)| check::numbers(name, vector, check::ANY))
    }

    pub(super) fn unit_axes(&self) -> [Vec3; 2] {
        self.axes.map(|axis| Vec3::from(axis).normalize())
    }

    /// The part of a model-space vector that lies in the grid, along its axes.
    pub(super) fn in_plane(&self, vector: impl Into<Vec3> + Copy) -> glam::Vec2 {
        self.unit_axes().map(|axis| axis.dot(vector.into())).into()
    }

    /// The part of `cut_offset` that lies across the grid.
    pub(super) fn cut_across(&self) -> Vec3 {
        let [x_axis, y_axis] = self.unit_axes();
        Vec3::from(self.cut_offset).project_onto(x_axis.cross(y_axis))
    }

    /// At right angles to the grid, on the side of `up`.
    pub(super) fn upward(&self) -> Vec3 {
        self.area().normal_toward(self.up).as_vec3()
    }

    /// Whether shapes can count that do not cut the grid's plane.
    pub(super) fn has_depth(&self) -> bool {
        self.thickness > 0.0 || self.ground.is_some()
    }

    pub(super) fn periodic(&self) -> [bool; 2] {
        [0, 2].map(|edge| self.edges[edge] == Edge::Periodic)
    }

    pub(super) fn area(&self) -> FlowArea {
        let side =
            |axis: usize| self.unit_axes()[axis] * (self.resolution[axis] as f32 * self.cell_size);
        FlowArea::new(self.origin, side(0), side(1))
    }

    /// The speed of one cell a step.
    pub(super) fn cell_speed(&self) -> f32 {
        self.cell_size / self.time_step
    }
}
