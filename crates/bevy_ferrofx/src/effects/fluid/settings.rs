//! A fluid's components.

use bevy::prelude::*;
use ferrofx::{Edge, FluidSettings, Solver};

use crate::mirror::Mirror;
use crate::tracking::Track;

/// A fog bank's walls are cut at this share of its thickness, so that the floor is none.
const CUT_SHARE: f32 = 0.25;

mirror! {
    /// A flow, and the dye that it carries, on a sheet in its entity's space. It is not seen until
    /// the entity has a [`Fog`](crate::Fog) or a [`FluidSheet`].
    ///
    /// Any field may change while it runs, and it keeps what it holds.
    #[derive(Component)]
    #[reflect(Component, Default)]
    #[require(Transform, Visibility)]
    pub struct Fluid(FluidSettings = FluidSettings::new([1, 1])) {
        with_resolution => resolution: UVec2,
        with_dye_scale => dye_scale: u32,
        with_cell_size => cell_size: f32,
        with_origin => origin: Vec3,
        with_axes => axes: [Vec3; 2],
        with_cut_offset => cut_offset: Vec3,
        with_thickness => thickness: f32,
        with_up => up: Vec3,
        with_edges => edges: [FluidEdge; 4],
        with_time_step => time_step: f32,
        with_max_steps => max_steps: u32,
        with_solver => solver: FluidSolver,
        with_ambient_density => ambient_density: f32,
        with_ambient_color => ambient_color: Color,
        with_density_dissipation => density_dissipation: f32,
        with_velocity_dissipation => velocity_dissipation: f32,
        with_settling => settling: f32,
        with_viscosity => viscosity: f32,
        with_vorticity => vorticity: f32,
        with_buoyancy => buoyancy: Vec3,
        with_gravity => gravity: Vec3,
        with_wind => wind: Vec3,
        with_wind_grip => wind_grip: f32,
    }
}

impl Fluid {
    /// Still, clear fluid in a closed box, upright in the XY plane and centred on its entity.
    pub fn upright(resolution: UVec2, width: f32) -> Self {
        let cell_size = width / resolution.x.max(1) as f32;
        let origin = (-0.5 * cell_size * resolution.as_vec2()).extend(0.0);
        Self::from_core(
            FluidSettings::new(resolution).with_cell_size(cell_size).with_origin(origin),
        )
    }

    /// The same, lying in the XZ plane.
    pub fn flat(resolution: UVec2, width: f32) -> Self {
        Self::from_core(FluidSettings::new(resolution).with_floor(Vec3::ZERO, width))
    }

    /// Ground fog in the XZ plane, which whatever is below `thickness` stirs. Colliders count from
    /// a quarter of that height up, so the floor is no wall.
    pub fn fog_bank(resolution: UVec2, width: f32, thickness: f32) -> Self {
        let bank = Self::flat(resolution, width).to_core().with_fog_bank(thickness);
        Self::from_core(bank.with_cut_offset(CUT_SHARE * thickness * Vec3::Y))
    }

    /// Takes the steps and the solver of [`FluidSettings::phone`], for less work.
    #[must_use]
    pub fn for_phones(self) -> Self {
        let Self { time_step, max_steps, solver, .. } =
            Self::from_core(FluidSettings::phone([1, 1]));
        Self { time_step, max_steps, solver, ..self }
    }
}

impl Default for Fluid {
    /// A fog bank of 128 by 128 cells, 24 wide and 1.5 thick.
    fn default() -> Self {
        Self::fog_bank(UVec2::splat(128), 24.0, 1.5)
    }
}

impl Track for Fluid {
    type Owner = ();
}

/// What lies beyond one side of a [`Fluid`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Default)]
#[non_exhaustive]
pub enum FluidEdge {
    /// A wall that the flow slips along.
    #[default]
    Slip,
    /// A wall that the flow sticks to, given some viscosity.
    NoSlip,
    /// Such a wall that moves along itself at this speed.
    Sliding(f32),
    /// Open air.
    Open,
    /// A steady stream into the grid.
    Inflow(Inflow),
    /// The opposite side, which must be periodic too.
    Periodic,
}

impl Mirror<Edge> for FluidEdge {
    fn to_core(&self) -> Edge {
        match self {
            Self::Slip => Edge::Slip,
            Self::NoSlip => Edge::NoSlip,
            Self::Sliding(speed) => Edge::Sliding(*speed),
            Self::Open => Edge::Open,
            Self::Inflow(inflow) => Edge::Inflow(inflow.to_core()),
            Self::Periodic => Edge::Periodic,
        }
    }

    fn from_core(core: Edge) -> Self {
        match core {
            Edge::NoSlip => Self::NoSlip,
            Edge::Sliding(speed) => Self::Sliding(speed),
            Edge::Open => Self::Open,
            Edge::Inflow(inflow) => Self::Inflow(Inflow::from_core(inflow)),
            Edge::Periodic => Self::Periodic,
            _ => Self::Slip,
        }
    }
}

mirror! {
    /// A stream over a [`FluidEdge`].
    #[derive(Copy)]
    #[reflect(Default)]
    pub struct Inflow(Inflow = ferrofx::Inflow::new(0.0)) {
        with_speed => speed: f32,
        with_parabolic => parabolic: bool,
        with_density => density: f32,
        with_color => color: Color,
    }
}

impl Inflow {
    /// An even stream of clear air.
    pub fn new(speed: f32) -> Self {
        Self::from_core(ferrofx::Inflow::new(speed))
    }
}

impl Default for Inflow {
    fn default() -> Self {
        Self::new(1.0)
    }
}

/// How a [`Fluid`] resists being squeezed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[non_exhaustive]
pub enum FluidSolver {
    /// From 1 to 64 iterations, each of which leaves about a fifth of the error.
    Multigrid(u32),
    /// From 1 to 4,096 plain sweeps, which leave the fluid springy.
    Sweeps(u32),
}

impl Mirror<Solver> for FluidSolver {
    fn to_core(&self) -> Solver {
        match *self {
            Self::Multigrid(iterations) => Solver::Multigrid(iterations),
            Self::Sweeps(sweeps) => Solver::Sweeps(sweeps),
        }
    }

    fn from_core(core: Solver) -> Self {
        match core {
            Solver::Multigrid(iterations) => Self::Multigrid(iterations),
            Solver::Sweeps(sweeps) => Self::Sweeps(sweeps),
            _ => Self::Multigrid(1),
        }
    }
}

mirror! {
    /// Shows its entity's [`Fluid`] flat and unlit.
    #[derive(Component)]
    #[reflect(Component, Default)]
    #[require(Fluid::upright(UVec2::splat(128), 2.0))]
    pub struct FluidSheet(FluidStyle = ferrofx::FluidStyle::default()) {
        with_field => field: FluidField,
        with_full_scale => full_scale: f32,
        with_opacity => opacity: f32,
        with_thin_color => thin_color: Color,
        with_thick_color => thick_color: Color,
        with_obstacle_color => obstacle_color: Color,
        with_fills_viewport => fills_viewport: bool,
    }
}

impl Default for FluidSheet {
    fn default() -> Self {
        Self::from_core(default())
    }
}

impl Track for FluidSheet {
    type Owner = ();
}

mirror_enum! {
    /// What a [`FluidSheet`] shows.
    pub enum FluidField(FluidField) { Dye, Density, Velocity, Pressure, Curl, }
}
