use super::{Fluid, FluidState, Force, Probe, Residual};
use crate::support::check;
use crate::{FlowArea, Frame, Readback, Result, Speeds, StepReport, wgpu};

/// Reading it. Each answer is of this point in the frame, and fails if too many are pending.
impl Fluid {
    /// Velocity, density and obstacles, in the layout of [`FLOW_FORMAT`](crate::FLOW_FORMAT). It
    /// can be sampled and copied from.
    pub fn texture(&self) -> &wgpu::Texture {
        &self.simulation.publisher.flow.texture
    }

    /// `Rgba16Float` at the dye's resolution: colour times density, and density in alpha.
    pub fn dye_texture(&self) -> &wgpu::Texture {
        &self.simulation.publisher.dye.texture
    }

    /// The rectangle in model space that the grid and its textures cover.
    pub fn area(&self) -> FlowArea {
        self.settings.area()
    }

    /// The fluid under or over each point. A point beside a wall sees nothing of its far side.
    ///
    /// # Errors
    /// If a point is not finite, or there are more than 4,194,304 at the default limits.
    pub fn read_probes(
        &mut self,
        frame: &mut Frame<'_>,
        points: &[[f32; 3]],
    ) -> Result<Readback<Vec<Probe>>> {
        self.context.require_items("probes", points.len(), size_of::<Probe>())?;
        check::each("points", points, check::ANY)?;
        self.catch_up(frame)?;
        self.simulation.queries.probe(frame, &self.settings, &self.simulation.grid, points)
    }

    /// The force on each obstacle of the last step, in their order. Only differences in pressure
    /// mean anything, so only an obstacle that the fluid surrounds gets its true force.
    ///
    /// # Errors
    /// If too many readbacks are pending, or the squares around the obstacles hold more than
    /// 2<sup>32</sup> cells in all.
    pub fn read_forces(&mut self, frame: &mut Frame<'_>) -> Result<Readback<Vec<Force>>> {
        self.catch_up(frame)?;
        self.simulation.queries.forces(
            frame,
            &self.settings,
            &self.simulation.grid,
            &self.wall_sources.obstacles,
        )
    }

    /// The time that the latest [`step`](Self::step) dropped, and the obstacles that were too fast.
    pub fn step_report(&self) -> StepReport {
        self.clock.report
    }

    /// How near the flow is to its limit of 32 cells a step.
    ///
    /// # Errors
    /// If too many readbacks are pending.
    pub fn read_speeds(&mut self, frame: &mut Frame<'_>) -> Result<Readback<Speeds>> {
        self.catch_up(frame)?;
        self.simulation.queries.speeds(frame, &self.settings, &self.simulation.grid)
    }

    /// How incompressible the last step left the fluid.
    ///
    /// # Errors
    /// If too many readbacks are pending.
    pub fn read_residual(&mut self, frame: &mut Frame<'_>) -> Result<Readback<Residual>> {
        self.catch_up(frame)?;
        let seconds = self.settings.time_step;
        let leftover = self.simulation.projection.solver.read_leftover(frame)?;
        Ok(leftover.map(move |[before, after]| Residual {
            before: before / seconds,
            after: after / seconds,
        }))
    }

    /// The whole fluid, to save or to inspect.
    ///
    /// # Errors
    /// If too many readbacks are pending.
    pub fn read_state(&mut self, frame: &mut Frame<'_>) -> Result<Readback<FluidState>> {
        self.catch_up(frame)?;
        FluidState::read(frame, &self.simulation.grid.state)
    }
}
