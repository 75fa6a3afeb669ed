//! Questions that gameplay asks of the fluid.

use glam::Vec2;

use super::FluidSettings;
use super::grid::{GridBuffers, max_speed};
use super::obstacle::Obstacles;
use super::viscosity::Viscosity;
use crate::gpu::{Features, Kernel, Mirror, Speedometer};
use crate::shaders::effects::fluid as wesl;
use crate::shaders::effects::fluid::grid::TILE;
use crate::shaders::effects::fluid::probe::{IN_SOLID, OUTSIDE};
use crate::{Context, Frame, Readback, Result, Speeds, wgpu};

twin! {
    /// The fluid at a point. Beyond the grid it is the wind and the ambient density.
    pub struct Probe {
        /// In model space. In an obstacle, that obstacle's.
        pub velocity: [f32; 3],
        /// Zero in an obstacle.
        pub density: f32,
        /// Colour times density.
        pub dye: [f32; 3],
        place: u32,
    }
}

impl Probe {
    /// Whether the point is in an obstacle or the mask.
    pub fn is_solid(&self) -> bool {
        self.place == IN_SOLID
    }

    /// Whether the point is beyond the grid's edges.
    pub fn is_outside(&self) -> bool {
        self.place == OUTSIDE
    }
}

twin! {
    /// What the fluid does to an obstacle, in model space, for a sheet of unit mass per unit area.
    pub struct Force {
        /// From pressure and viscosity.
        pub force: [f32; 3],
        _pad0: f32,
        /// About the obstacle's pivot.
        pub torque: [f32; 3],
        _pad1: f32,
    }
}

/// How well the last step made the fluid incompressible: the root mean square of its divergence,
/// a share of area each second, without what bursts and sealed pistons ask for.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Residual {
    /// Before the pressure solve.
    pub before: f32,
    /// After it.
    pub after: f32,
}

twin! {
    pub(super) struct ProbeParams {
        count: u32,
    }
}

twin! {
    pub(super) struct ForceParams {
        per_pressure: f32,
        viscosity: f32,
    }
}

pub(super) struct Queries {
    points: Mirror<Vec2>,
    answers: wgpu::Buffer,
    probe: Kernel,
    forces: Kernel,
    speedometer: Speedometer,
}

footprint!(Queries: points, answers, probe, forces, speedometer);

impl Queries {
    pub fn new(context: &Context, features: Features) -> Self {
        Self {
            points: Mirror::new(context, "fluid probe points", wgpu::BufferUsages::STORAGE),
            answers: context.storage::<Probe>("fluid answers", 1),
            probe: Kernel::optional(context, wesl::PROBE.variant(features)),
            forces: Kernel::optional(context, wesl::FORCES.variant(features)),
            speedometer: Speedometer::new(context, wesl::SPEEDS.variant(features)),
        }
    }

    pub fn probe(
        &mut self,
        frame: &mut Frame<'_>,
        settings: &FluidSettings,
        grid @ GridBuffers { state, .. }: &GridBuffers,
        points: &[[f32; 3]],
    ) -> Result<Readback<Vec<Probe>>> {
        let (area, cells) = (settings.area(), glam::UVec2::from(settings.resolution).as_dvec2());
        self.points.set(points.iter().map(|&point| (area.coordinates(point) * cells).as_vec2()));
        self.points.sync(frame);
        frame.context().grow_ahead::<Probe>(&mut self.answers, "fluid answers", points.len());
        let count = points.len() as u32;
        let bindings = grid
            .bindings()
            .with("faces", &state.faces)
            .with("dye", &state.dye)
            .with("points", self.points.buffer())
            .with("probes_out", &self.answers);
        self.probe.run(frame, &ProbeParams { count }, &bindings, [count.div_ceil(TILE * TILE)]);
        frame.read_items(&self.answers, points.len())
    }

    pub fn speeds(
        &mut self,
        frame: &mut Frame<'_>,
        settings: &FluidSettings,
        grid @ GridBuffers { state, .. }: &GridBuffers,
    ) -> Result<Readback<Speeds>> {
        let (cells, limit) = (state.extent.cells(), max_speed(settings));
        self.speedometer.read(frame, &(), grid.bindings().with("faces", &state.faces), cells, limit)
    }

    pub fn forces(
        &mut self,
        frame: &mut Frame<'_>,
        settings: &FluidSettings,
        grid @ GridBuffers { state, .. }: &GridBuffers,
        obstacles: &Obstacles,
    ) -> Result<Readback<Vec<Force>>> {
        obstacles.check_forces(settings)?;
        let count = obstacles.packed.items().len();
        frame.context().grow_ahead::<Force>(&mut self.answers, "fluid answers", count);
        let params = ForceParams {
            per_pressure: settings.cell_speed().powi(2) * settings.cell_size,
            viscosity: Viscosity::clamped(settings),
        };
        let bindings = grid
            .bindings()
            .with("faces", &state.faces)
            .with("pressure", &state.pressure)
            .with("obstacles", obstacles.packed.buffer())
            .with("forces_out", &self.answers);
        self.forces.run(frame, &params, &bindings, [count as u32]);
        frame.read_items(&self.answers, count)
    }
}
