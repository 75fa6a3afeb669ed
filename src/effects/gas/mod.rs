//! Smoke and fire in a box: velocities on the faces of a staggered grid, and smoke, heat and fuel in
//! finer voxels.
//!
//! A step lays the walls that moved, pushes the velocity and carries it along itself, projects it,
//! lets the voxels react, and carries those along the projected flow. `prepare` hands the voxels to
//! the view, which marches all its media together.

mod contents;
mod eddies;
mod edits;
mod emitter;
mod fields;
mod fire;
mod grid;
mod picture;
mod presets;
mod reading;
mod rest;
mod settings;
mod shapes;
mod simulation;
mod sources;
mod state;
mod style;
mod velocity;
mod walls;

use glam::{DMat4, DVec3, Vec3};

pub use emitter::GasEmitter;
pub use fire::FireLight;
use fire::FireSurvey;
use grid::{Extent, Progress};
use picture::InView;
pub use reading::GasProbe;
use reading::Queries;
use rest::Rest;
pub use settings::{GasSettings, GasSide};
use shapes::{Moment, Role, Shapes};
use simulation::Simulation;
use sources::Sources;
pub use state::GasState;
use state::MAX_SCROLL;
pub use style::GasStyle;

use crate::gpu::Stage;
use crate::support::check;
use crate::support::clock::Clock;
use crate::view::PerView;
use crate::{Context, Frame, Obstacle, Result};

/// Smoke, steam, fire or an explosion in three dimensions, which flows around obstacles.
///
/// Give it [emitters](Self::set_emitters) or a [`burst`](Self::burst), and [`step`](Self::step) it
/// in each frame. After your opaque pass, update the view with its
/// [`scene_depth`](crate::ViewInput::scene_depth) and [`prepare`](Self::prepare); then
/// [`draw`](Self::draw) in a second pass.
///
/// Every method that takes a frame refuses one of another [`Context`].
pub struct Gas {
    context: Context,
    settings: GasSettings,
    transform: DMat4,
    clock: Clock,
    rest: Rest,
    obstacles: Shapes,
    sources: Sources,
    simulation: Simulation,
    survey: FireSurvey,
    queries: Queries,
    views: PerView<InView>,
}

footprint!(pub Gas: obstacles, sources, simulation, survey, queries, views);

/// Making and changing it.
impl Gas {
    /// Starts with clear air. It compiles what every step needs, and leaves the rest to
    /// [`precompile`](Self::precompile) or to its first use.
    ///
    /// # Errors
    /// If a setting is out of range, the grid is too large, or the device has no compute shaders.
    /// Nothing has been allocated then.
    pub fn new(context: &Context, settings: &GasSettings) -> Result<Self> {
        context.require_compute("Gas")?;
        Extent::of(settings).check(context)?;
        settings.check()?;
        let mut gas = Self {
            context: context.clone(),
            settings: settings.clone(),
            transform: DMat4::IDENTITY,
            clock: Clock::default(),
            rest: Rest::Asleep,
            obstacles: Shapes::new(context, Role::Obstacles),
            sources: Sources::new(context),
            simulation: Simulation::new(context, Extent::of(settings)),
            survey: FireSurvey::new(context),
            queries: Queries::new(context),
            views: PerView::new(),
        };
        gas.replace(None);
        context.compile(&gas, Stage::Creation);
        Ok(gas)
    }

    /// The settings in use.
    pub fn settings(&self) -> &GasSettings {
        &self.settings
    }

    /// Changes the settings. The gas stays in its cells, and so moves and grows with the grid.
    /// Changing `resolution`, `voxel_scale` or `colored` empties it and replaces its textures; to
    /// keep it, load a state that you read before.
    ///
    /// # Errors
    /// As [`Self::new`], or if the emitters or obstacles would be too many.
    pub fn set_settings(&mut self, frame: &mut Frame<'_>, settings: &GasSettings) -> Result<()> {
        self.context.require_same(frame.context(), "frame")?;
        let extent = Extent::of(settings);
        extent.check(&self.context)?;
        settings.check()?;
        for shapes in [&self.obstacles, &self.sources.shapes] {
            shapes.check_count(shapes.len(), settings)?;
        }
        let old = std::mem::replace(&mut self.settings, settings.clone());
        // It goes on following the same point.
        let scrolled = self.simulation.progress.scrolled.as_dvec3() * f64::from(old.cell_size);
        if extent != self.simulation.fields.extent {
            self.simulation = Simulation::new(&self.context, extent);
            self.queries = Queries::new(&self.context);
            self.replace(None);
            self.context.compile(&self.simulation, Stage::Creation);
        }
        if old.cell_size != settings.cell_size || extent != Extent::of(&old) {
            self.scroll(scrolled / f64::from(settings.cell_size));
        }
        if old.speed_unit() != settings.speed_unit() {
            self.simulation.edits.shift();
        }
        if old.sides != settings.sides {
            self.simulation.walls.invalidate();
        }
        if old != *settings {
            self.survey.invalidate();
        }
        self.catch_up(frame)
    }

    /// The style in use, which is that of the settings.
    pub fn style(&self) -> &GasStyle {
        &self.settings.style
    }

    /// Changes the settings' style alone, from the next `prepare` on.
    ///
    /// # Errors
    /// If a value is out of range.
    pub fn set_style(&mut self, style: &GasStyle) -> Result<()> {
        style.check()?;
        if std::mem::replace(&mut self.settings.style, style.clone()) != *style {
            self.survey.invalidate();
        }
        Ok(())
    }

    /// Moves the grid by whole cells, so that it lies around a point as the settings put it around
    /// zero. The gas and the obstacles stay where they are, so a torch leaves a trail; closed sides
    /// move along. A fluid's [`scroll_to`](crate::Fluid::scroll_to) takes the middle instead.
    ///
    /// # Errors
    /// If the point is not finite, or over 2<sup>29</sup> cells away.
    #[doc(alias = "scroll_to")]
    pub fn follow(&mut self, frame: &mut Frame<'_>, point: impl Into<[f32; 3]>) -> Result<()> {
        self.context.require_same(frame.context(), "frame")?;
        let point = point.into();
        let furthest = (MAX_SCROLL as f32 * self.settings.cell_size).min(check::HUGE);
        check::numbers("point", &point, -furthest..=furthest)?;
        self.scroll(Vec3::from(point).as_dvec3() / f64::from(self.settings.cell_size));
        self.catch_up(frame)
    }

    /// Empties the grid, and ends the bursts. The emitters and the obstacles stay.
    ///
    /// # Errors
    /// Only for a foreign frame.
    pub fn reset(&mut self, frame: &mut Frame<'_>) -> Result<()> {
        self.context.require_same(frame.context(), "frame")?;
        self.sources.drop_bursts(&self.context, &self.settings, true)?;
        let scrolled = self.simulation.progress.scrolled;
        self.simulation.progress = Progress { scrolled, ..Progress::default() };
        self.replace(None);
        self.catch_up(frame)
    }

    /// Replaces the gas, moves the grid to where it had followed, and ends the bursts. A state of
    /// another resolution is stretched over the grid, on the CPU.
    ///
    /// # Errors
    /// Only for a foreign frame.
    pub fn load_state(&mut self, frame: &mut Frame<'_>, state: &GasState) -> Result<()> {
        self.context.require_same(frame.context(), "frame")?;
        self.sources.drop_bursts(&self.context, &self.settings, true)?;
        let refitted = state.refitted(self.simulation.fields.extent, self.settings.speed_unit());
        let state = refitted.as_ref().unwrap_or(state);
        self.simulation.progress = state.progress;
        self.replace(Some(state));
        self.catch_up(frame)
    }

    fn replace(&mut self, state: Option<&GasState>) {
        let params = self.simulation.params(&self.settings);
        self.simulation.edits.replace(&self.context, &params, state);
        self.clock = Clock::default();
        self.rest = if state.is_some() { Rest::Driven } else { Rest::Asleep };
        self.forget_paths();
    }

    fn scroll(&mut self, cells: DVec3) {
        let furthest = DVec3::splat(MAX_SCROLL.into());
        let scrolled = cells.round().clamp(-furthest, furthest).as_ivec3();
        if std::mem::replace(&mut self.simulation.progress.scrolled, scrolled) != scrolled {
            self.simulation.edits.shift();
        }
    }

    fn corner(&self) -> DVec3 {
        self.simulation.progress.corner(&self.settings)
    }

    fn forget_paths(&mut self) {
        for shapes in [&mut self.obstacles, &mut self.sources.shapes] {
            shapes.followed.solids.last.clear();
        }
    }

    /// Records all that has changed, or whose frame was dropped.
    fn catch_up(&mut self, frame: &mut Frame<'_>) -> Result<()> {
        self.context.require_same(frame.context(), "frame")?;
        if self.simulation.sync(frame, &self.settings, self.is_asleep()) {
            self.survey.invalidate();
        }
        Ok(())
    }
}

/// Driving it. Lists take effect with the next step; keep each in the same order from frame to
/// frame.
impl Gas {
    /// Replaces all emitters. They act in every step, until they are replaced.
    ///
    /// # Errors
    /// If one is out of range, or with the bursts there are more than 16,384. A large grid
    /// allows fewer.
    pub fn set_emitters(&mut self, emitters: &[GasEmitter]) -> Result<()> {
        self.sources.set(&self.context, emitters, &self.settings)
    }

    /// Adds emitters that each act for its [`burst_seconds`](GasEmitter::burst_seconds), and then
    /// end: an explosion, or a puff.
    ///
    /// # Errors
    /// As [`Self::set_emitters`].
    pub fn burst(&mut self, emitters: &[GasEmitter]) -> Result<()> {
        self.sources.burst(&self.context, emitters, &self.settings)
    }

    /// Replaces all obstacles. Each is at least a cell thick, and empties the cells that it covers.
    ///
    /// # Errors
    /// If one is out of range, or there are more than 16,384. A large grid allows fewer.
    pub fn set_obstacles(&mut self, obstacles: &[Obstacle]) -> Result<()> {
        self.obstacles.set(&self.context, obstacles, &self.settings)
    }

    /// Lets `dt` seconds pass, in whole steps; the rest is kept for the next call, and the picture
    /// is carried on through it. Zero is a pause. Time beyond `max_steps` is
    /// [dropped](Self::step_report), but obstacles and emitters still sweep their paths.
    ///
    /// # Errors
    /// If `dt` is negative or not finite.
    pub fn step(&mut self, frame: &mut Frame<'_>, dt: f32) -> Result<()> {
        self.context.require_same(frame.context(), "frame")?;
        let steps = self.clock.advance(dt, self.settings.time_step, self.settings.max_steps)?;
        self.clock.report.clamped_solids = self.obstacles.count_too_fast(&self.settings);
        for shapes in [&mut self.obstacles, &mut self.sources.shapes] {
            shapes.followed.follow_poses(steps > 0)?;
        }
        self.rest.listen();
        self.catch_up(frame)?;
        if self.is_asleep() {
            (0..steps).for_each(|_| self.simulation.pass_time(&self.settings));
        } else if steps > 0 {
            self.take_steps(frame, steps)?;
        }
        Ok(())
    }

    fn is_driven(&self) -> bool {
        !self.settings.sleeps || !self.sources.is_empty()
    }

    fn take_steps(&mut self, frame: &mut Frame<'_>, steps: u32) -> Result<()> {
        // A march that waits would otherwise show what is to come.
        frame.record_deferred();
        if self.is_driven() && !matches!(self.rest, Rest::Driven) {
            // It starts from the same state, whether or not it had been heard to be empty.
            self.simulation.calm_if_empty(frame, &self.settings);
            self.simulation.walls.invalidate();
            self.forget_paths();
            self.rest = Rest::Driven;
        }
        let (corner, step) = (self.corner().as_vec3(), self.settings.time_step);
        let mut skipped = self.clock.skipped_seconds();
        for later_steps in (0..steps).rev() {
            let lag = self.clock.lag() + later_steps as f32 * step;
            let moment = Moment { corner, lag, seconds: step + std::mem::take(&mut skipped) };
            let shapes = (&mut self.obstacles, &mut self.sources);
            self.simulation.step(frame, &self.settings, shapes, moment);
        }
        self.survey.invalidate();
        self.sources.drop_bursts(&self.context, &self.settings, false)?;
        if !self.is_driven() {
            self.simulation.calm_if_empty(frame, &self.settings);
            self.rest.fade(frame, &self.simulation.fields.status);
        }
        Ok(())
    }
}

opaque_debug!(Gas);
