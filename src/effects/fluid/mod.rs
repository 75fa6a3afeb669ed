//! An Eulerian fluid on a staggered grid: velocities on faces, dye and pressure at centres.
//!
//! A step lays the walls that moved, carries the velocity along itself by clamped cubic
//! interpolation on traces that stop at walls, adds the forces and viscosity, projects, and then
//! carries the dye along the projected flow.

mod advect;
mod brush;
mod confinement;
mod edge;
mod flat;
mod grid;
mod mask;
mod obstacle;
mod paint;
mod project;
mod publish;
mod query;
mod reading;
mod resample;
mod settings;
mod simulation;
mod state;
mod viscosity;
mod walls;
mod workload;

use glam::{UVec2, Vec2, Vec3};

pub use brush::Brush;
use brush::Strokes;
pub use edge::{Edge, Inflow};
use flat::Flat;
pub use flat::{FluidField, FluidStyle};
use grid::Extent;
pub use mask::WallMask;
pub use query::{Force, Probe, Residual};
use resample::{Resampler, Source};
pub use settings::FluidSettings;
use simulation::Simulation;
pub use state::FluidState;
use walls::WallSources;

use crate::gpu::Stage;
use crate::solids::Ground;
use crate::support::check;
use crate::support::clock::Clock;
use crate::{Context, FlowArea, Frame, Matrix, Obstacle, Result, View, wgpu};

/// A sheet of smoke, fog or ink that flows around obstacles.
///
/// Each frame: [`set_obstacles`](Self::set_obstacles) if they moved, [`paint`](Self::paint) and
/// [`step`](Self::step). Then give its [`texture`](Self::texture) to a [`Fog`](crate::Fog) or your
/// own shaders, or [`prepare`](Self::prepare) and [`draw`](Self::draw) it flat.
///
/// Every method that takes a frame refuses one of another [`Context`].
pub struct Fluid {
    context: Context,
    settings: FluidSettings,
    clock: Clock,
    wall_sources: WallSources,
    resampler: Resampler,
    simulation: Simulation,
    flat: Flat,
}

footprint!(pub Fluid: wall_sources, resampler, simulation, flat);

/// Making and changing it.
impl Fluid {
    /// Starts with the wind and the ambient density everywhere. It compiles what every step needs,
    /// and leaves the rest to [`precompile`](Self::precompile) or to its first use.
    ///
    /// # Errors
    /// If a setting is out of range, the grid is too large, or the device has no compute shaders.
    pub fn new(context: &Context, settings: &FluidSettings) -> Result<Self> {
        context.require_compute("Fluid")?;
        settings.check()?;
        Extent::of(settings).check(context)?;
        let ground = settings.ground.map(|shape| Ground::new(context, shape)).transpose()?;
        let mut fluid = Self {
            context: context.clone(),
            settings: settings.clone(),
            clock: Clock::default(),
            wall_sources: WallSources::new(context, ground),
            resampler: Resampler::new(context),
            simulation: Simulation::new(context, settings),
            flat: Flat::new(),
        };
        fluid.fill_with_air()?;
        fluid.simulation.publisher.show_air(context, settings);
        context.compile(&fluid, Stage::Creation);
        Ok(fluid)
    }

    /// The settings in use.
    pub fn settings(&self) -> &FluidSettings {
        &self.settings
    }

    /// Changes the settings. When the grid is moved or resized, the fluid stays where it is in
    /// model space and new parts get the ambient air; when its axes change, the fluid turns with
    /// it. Changing the resolution, the dye scale or which edges are periodic replaces the
    /// textures.
    ///
    /// # Errors
    /// As [`Self::new`], or if the obstacles would cover too many cells.
    pub fn set_settings(&mut self, frame: &mut Frame<'_>, settings: &FluidSettings) -> Result<()> {
        self.context.require_same(frame.context(), "frame")?;
        settings.check()?;
        let extent = Extent::of(settings);
        extent.check(&self.context)?;
        self.wall_sources.obstacles.check_fit(settings)?;
        Ground::follow(&self.context, &mut self.wall_sources.ground, settings.ground)?;
        let old = std::mem::replace(&mut self.settings, settings.clone());
        let source = self.simulation.grid.state.clone();
        // Periodic edges need other kernels, and repeat their faces, which resampling sees to.
        let is_rebuilt = extent != source.extent || old.periodic() != settings.periodic();
        if is_rebuilt {
            self.simulation = Simulation::new(&self.context, settings);
            self.simulation.projection.expect_swell();
            self.context.compile(&self.simulation, Stage::Creation);
        } else if old.has_depth() != settings.has_depth() {
            self.simulation.depth_changed(&self.context, settings);
        }
        let is_moved = (old.origin, old.cell_size) != (settings.origin, settings.cell_size);
        if is_moved || is_rebuilt {
            let shift =
                old.in_plane(Vec3::from(settings.origin) - Vec3::from(old.origin)) / old.cell_size;
            // A shift by whole cells blurs nothing, so one that misses that by rounding counts as
            // one.
            const ROUNDING_CELLS: f32 = 0.05;
            let corner = if shift.abs_diff_eq(shift.round(), ROUNDING_CELLS) {
                shift.round()
            } else {
                shift
            };
            let corner = if old.axes == settings.axes { corner } else { Vec2::ZERO };
            let source =
                Source::grid(source, corner, Vec2::splat(settings.cell_size / old.cell_size));
            self.resampler.add(&self.context, source, &self.simulation.grid, settings);
        }
        let fit = |it: &FluidSettings| (it.cell_size, it.cut_across(), it.has_depth());
        if fit(&old) != fit(settings) {
            self.wall_sources.obstacles.refit();
        }
        let walls =
            |it: &FluidSettings| (it.edges, it.axes, it.time_step, it.thickness, it.up, it.ground);
        self.simulation.settings_changed(walls(&old) != walls(settings));
        self.catch_up(frame)
    }

    /// Changes the resolution and keeps the picture. The first side keeps its length, and cells
    /// stay square, so another aspect ratio crops or extends the second.
    ///
    /// # Errors
    /// If the grid would be empty or too large.
    pub fn resize(&mut self, frame: &mut Frame<'_>, resolution: impl Into<[u32; 2]>) -> Result<()> {
        let resolution = resolution.into();
        let cell_size = self.settings.cell_size
            * (self.settings.resolution[0] as f32 / resolution[0].max(1) as f32);
        self.set_settings(
            frame,
            &self.settings.clone().with_resolution(resolution).with_cell_size(cell_size),
        )
    }

    /// Moves the grid by whole cells so that its middle is at a point, such as the player's feet.
    /// The fluid and the walls stay where they are.
    ///
    /// # Errors
    /// If the point is not finite.
    pub fn scroll_to(&mut self, frame: &mut Frame<'_>, center: impl Into<[f32; 3]>) -> Result<()> {
        let center = center.into();
        check::numbers("center", &center, check::ANY)?;
        let cells = (self.area().coordinates(center) - 0.5)
            * UVec2::from(self.settings.resolution).as_dvec2();
        let (shift, [x_axis, y_axis]) =
            (cells.round().as_vec2() * self.settings.cell_size, self.settings.unit_axes());
        let origin = Vec3::from(self.settings.origin) + shift.x * x_axis + shift.y * y_axis;
        self.set_settings(frame, &self.settings.clone().with_origin(origin))
    }

    /// Fills the grid with the wind and the ambient density again. The walls stay.
    ///
    /// # Errors
    /// Only for a foreign frame.
    pub fn reset(&mut self, frame: &mut Frame<'_>) -> Result<()> {
        self.context.require_same(frame.context(), "frame")?;
        self.fill_with_air()?;
        self.catch_up(frame)
    }

    /// Replaces the fluid's contents. A state of another resolution is stretched over the grid.
    ///
    /// # Errors
    /// If the state is too large for the device.
    pub fn load_state(&mut self, frame: &mut Frame<'_>, state: &FluidState) -> Result<()> {
        self.context.require_same(frame.context(), "frame")?;
        state.extent.check(&self.context)?;
        let scale = UVec2::from(state.resolution()).as_vec2()
            / UVec2::from(self.settings.resolution).as_vec2();
        self.replace(state.clone(), Vec2::ZERO, scale);
        self.catch_up(frame)
    }

    fn fill_with_air(&mut self) -> Result<()> {
        const BEYOND_THE_SOURCE: Vec2 = Vec2::NEG_ONE;
        self.replace(
            FluidState::from_fn([1, 1], 1, |_| [0.0; 2], |_| [0.0; 4])?,
            BEYOND_THE_SOURCE,
            Vec2::ZERO,
        );
        Ok(())
    }

    fn replace(&mut self, state: FluidState, corner: Vec2, scale: Vec2) {
        self.clock = Clock::default();
        if state.has_swell() {
            self.simulation.projection.expect_swell();
        }
        let source = Source::state(&self.context, state, corner, scale);
        self.resampler.add(&self.context, source, &self.simulation.grid, &self.settings);
    }

    /// Records all that has changed, or whose frame was dropped.
    fn catch_up(&mut self, frame: &mut Frame<'_>) -> Result<()> {
        self.catch_up_to(frame, self.clock.lag())
    }

    /// Likewise, with textures that show the dye as it is `lag` after the last step.
    fn catch_up_to(&mut self, frame: &mut Frame<'_>, lag: f32) -> Result<()> {
        self.context.require_same(frame.context(), "frame")?;
        if self.resampler.sync(frame) {
            self.simulation.settings_changed(true);
        }
        if !self.wall_sources.obstacles.are_moving() {
            self.wall_sources.obstacles.place(&self.settings, 0.0, 0.0);
        }
        let is_later = self.simulation.publisher.look_ahead(&self.settings, lag);
        if self.simulation.sync(frame, &self.settings, &mut self.wall_sources) || is_later {
            self.simulation.publisher.after_edit(frame, &self.simulation.grid);
        }
        Ok(())
    }
}

/// Driving it.
impl Fluid {
    /// Replaces all obstacles, and empties the cells that they cover. While any of them moves, that
    /// waits for the next `step`. Keep them in the same order from frame to frame.
    ///
    /// # Errors
    /// If one is out of range, there are more than 16,384, or together they cover more cells than
    /// 2<sup>32</sup>, or than that over `max_steps` if any moves.
    pub fn set_obstacles(&mut self, frame: &mut Frame<'_>, obstacles: &[Obstacle]) -> Result<()> {
        self.context.require_same(frame.context(), "frame")?;
        self.wall_sources.obstacles.set(&self.context, obstacles, &self.settings)?;
        self.catch_up(frame)
    }

    /// Replaces or removes the mask, whose walls stand beside the obstacles.
    ///
    /// # Errors
    /// If it is too large, its area is not a rectangle, or its texture cannot be read.
    pub fn set_mask(&mut self, frame: &mut Frame<'_>, mask: Option<&WallMask>) -> Result<()> {
        self.context.require_same(frame.context(), "frame")?;
        mask.map(|mask| mask.check(&self.context)).transpose()?;
        self.wall_sources.set_mask(mask, self.settings.area());
        self.catch_up(frame)
    }

    /// Applies brushes for `seconds`, at once. Pass the frame's time for a steady source, or any
    /// amount for a splash, also while the fluid is paused.
    ///
    /// # Errors
    /// If a brush or `seconds` is out of range, there are more than 16,384 brushes, or together
    /// they pass over more than 2<sup>32</sup> cells and texels.
    pub fn paint(&mut self, frame: &mut Frame<'_>, brushes: &[Brush], seconds: f32) -> Result<()> {
        let strokes = Strokes::new(&self.context, brushes, &self.settings, seconds)?;
        self.catch_up(frame)?;
        let Simulation { grid, painter, projection, publisher, .. } = &mut self.simulation;
        if strokes.brushes.iter().any(brush::PackedBrush::swells) {
            projection.expect_swell();
        }
        if !strokes.brushes.is_empty() {
            painter.paint(frame, grid, &strokes, self.wall_sources.ground_heights());
            publisher.after_edit(frame, grid);
        }
        Ok(())
    }

    /// Adds a picture over an area: its alpha times `amount` is the density, in its colour.
    ///
    /// # Errors
    /// If the texture cannot be filtered, the area is not a rectangle, or `amount` is negative.
    pub fn stamp(
        &mut self,
        frame: &mut Frame<'_>,
        picture: &wgpu::Texture,
        area: FlowArea,
        amount: f32,
    ) -> Result<()> {
        self.context.require_readable("the stamp", picture, true)?;
        area.check()?;
        check::number("amount", amount, check::NOT_NEGATIVE)?;
        self.catch_up(frame)?;
        let Simulation { grid, painter, publisher, .. } = &mut self.simulation;
        painter.stamp(
            frame,
            grid,
            picture,
            area.locate(&self.settings.area(), self.settings.resolution),
            amount,
        );
        publisher.after_edit(frame, grid);
        Ok(())
    }

    /// Lets `dt` seconds pass, in whole steps; the rest is kept for the next call, and the textures
    /// show the dye carried on through it. Zero is a pause.
    /// Time beyond `max_steps` is [dropped](Self::step_report), but obstacles still sweep their
    /// path.
    ///
    /// # Errors
    /// If `dt` is negative or not finite.
    pub fn step(&mut self, frame: &mut Frame<'_>, dt: f32) -> Result<()> {
        self.context.require_same(frame.context(), "frame")?;
        let (seconds, shown_lag) = (self.settings.time_step, self.clock.lag());
        let steps = self.clock.advance(dt, seconds, self.settings.max_steps)?;
        self.wall_sources.obstacles.follow_poses(steps > 0)?;
        if dt == 0.0 {
            self.wall_sources.obstacles.place(&self.settings, 0.0, 0.0);
        }
        // Steps write the textures anyway.
        self.catch_up_to(frame, if steps > 0 { shown_lag } else { self.clock.lag() })?;
        self.clock.report.clamped_solids =
            self.wall_sources.obstacles.count_too_fast(&self.settings);
        let mut skipped = self.clock.skipped_seconds();
        for later_steps in (0..steps).rev() {
            self.wall_sources.obstacles.place(
                &self.settings,
                self.clock.lag() + later_steps as f32 * seconds,
                seconds + std::mem::take(&mut skipped),
            );
            let lag = if later_steps == 0 { self.clock.lag() } else { 0.0 };
            self.simulation.publisher.look_ahead(&self.settings, lag);
            self.simulation.step(frame, &self.settings, &mut self.wall_sources);
        }
        Ok(())
    }
}

/// Drawing it flat.
impl Fluid {
    /// The style in use.
    pub fn style(&self) -> &FluidStyle {
        &self.flat.style
    }

    /// Changes the style from the next `prepare` on.
    ///
    /// # Errors
    /// If a value is out of range.
    pub fn set_style(&mut self, style: &FluidStyle) -> Result<()> {
        style.check()?;
        self.flat.style = style.clone();
        Ok(())
    }

    /// Places the fluid's space in the world, from the next `prepare` on.
    ///
    /// # Errors
    /// If the matrix is not affine and invertible.
    pub fn set_transform(&mut self, world_from_model: impl Into<Matrix>) -> Result<()> {
        self.flat.transform = check::transform(world_from_model.into())?;
        Ok(())
    }

    /// Builds now every pipeline that any call may need at the present settings, and those for a
    /// view. Call it while loading, on any thread.
    ///
    /// # Errors
    /// If the view is of another context.
    pub fn precompile(&self, view: &View) -> Result<()> {
        Flat::precompile(&self.context, view)?;
        self.context.compile(self, self.context.last_stage());
        Ok(())
    }

    /// Readies the flat picture for one view.
    ///
    /// # Errors
    /// If the view has not been updated, or is of another context.
    pub fn prepare(&mut self, frame: &mut Frame<'_>, view: &View) -> Result<()> {
        let state = view.state_for(&self.context, frame)?;
        self.catch_up(frame)?;
        self.flat.prepare(frame, view, state, &self.settings, &self.simulation);
        Ok(())
    }

    /// Blends the picture into the pass, if it was prepared for this view. It tests depth and
    /// writes none.
    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>, view: &View) {
        self.flat.draw(pass, view);
    }
}

opaque_debug!(Fluid);
