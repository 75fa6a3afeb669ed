//! An Eulerian fluid on a staggered grid: velocities on faces, density and pressure at centres.
//!
//! A step advects by clamped MacCormack along traces that stop at walls, adds buoyancy and
//! vorticity confinement, and projects with tiled red-black Gauss-Seidel sweeps.

mod advect;
mod brush;
mod domain;
mod flat;
pub(crate) mod isolated;
mod project;
mod settings;
mod sweeps;
mod walls;

use advect::Advection;
pub use brush::Brush;
use brush::Painter;
use domain::{CONSTANTS, Cell, Domain, FluidParams};
use flat::Flat;
pub use flat::FlatStyle;
use project::Projection;
pub use settings::FluidSettings;
use walls::Walls;

use crate::clock::Clock;
use crate::gpu::Binding::{Read, Store};
use crate::gpu::{Image, Kernel, Shader};
use crate::view::Drawing;
use crate::{Context, FLOW_FORMAT, Frame, Matrix, Result, Shape, View, check, wgpu};

static PUBLISH: Shader = Shader {
    name: "fluid publish",
    constants: CONSTANTS,
    files: wgsl!["fluid/links", "fluid/read_links", "fluid/domain", "fluid/publish"],
    bindings: &[Read, Read, Store(FLOW_FORMAT)],
};

/// A sheet of smoke or ink in a closed box, which flows around obstacles.
///
/// Each frame: [`paint`](Self::paint) and [`step`](Self::step). Then use its
/// [`texture`](Self::texture), or [`prepare`](Self::prepare) and [`draw`](Self::draw) it flat.
pub struct Fluid {
    context: Context,
    settings: FluidSettings,
    clock: Clock,
    state: wgpu::Buffer,
    flow: Image,
    walls: Walls,
    painter: Painter,
    advection: Advection,
    projection: Projection,
    publish: Kernel,
    flat: Flat,
}

impl Fluid {
    /// Starts still and empty.
    ///
    /// # Errors
    /// If a setting is out of range, the grid is too large, or the device has no compute shaders.
    pub fn new(context: &Context, settings: &FluidSettings) -> Result<Self> {
        context.require_compute("Fluid")?;
        let domain = Domain::new(context, settings.resolution)?;
        settings.check()?;
        Ok(Self {
            context: context.clone(),
            settings: settings.clone(),
            clock: Clock::default(),
            state: domain.field::<Cell>(context, "fluid state"),
            flow: context.image("fluid flow", domain.size, FLOW_FORMAT),
            walls: Walls::new(context, domain),
            painter: Painter::new(context),
            advection: Advection::new(context, domain),
            projection: Projection::new(context, domain),
            publish: Kernel::new(context, &PUBLISH),
            flat: Flat::new(context),
        })
    }

    /// The settings in use.
    pub fn settings(&self) -> &FluidSettings {
        &self.settings
    }

    /// Changes the settings, keeping what each cell holds.
    ///
    /// # Errors
    /// If one is out of range, or the resolution differs.
    pub fn set_settings(&mut self, settings: &FluidSettings) -> Result<()> {
        settings.check()?;
        if settings.resolution != self.settings.resolution {
            let expected = format_args!("{:?}, as it was made", self.settings.resolution);
            return Err(check::invalid("resolution", settings.resolution, expected));
        }
        self.settings = settings.clone();
        self.walls.fit(settings);
        Ok(())
    }

    /// Replaces all obstacles, and empties the cells that they cover. One thinner than a cell is
    /// made a cell thick, so that nothing leaks through.
    ///
    /// # Errors
    /// If a shape is out of range, or there are more than 16,384.
    pub fn set_obstacles(&mut self, frame: &mut Frame<'_>, obstacles: &[Shape]) -> Result<()> {
        self.context.require_same(frame.context(), "frame")?;
        self.walls.set_obstacles(&self.settings, obstacles)?;
        self.catch_up(frame);
        Ok(())
    }

    /// Applies brushes for `seconds`, at once. Pass the frame's time for a steady source, or any
    /// amount for a splash, also while the fluid is paused.
    ///
    /// # Errors
    /// If a brush or `seconds` is out of range, or there are more than 16,384 brushes.
    pub fn paint(&mut self, frame: &mut Frame<'_>, brushes: &[Brush], seconds: f32) -> Result<()> {
        self.context.require_same(frame.context(), "frame")?;
        check::number("seconds", seconds, check::NOT_NEGATIVE)?;
        self.painter.set_brushes(&self.settings, brushes)?;
        if !brushes.is_empty() {
            let params = self.catch_up(frame);
            self.painter.run(frame, &params, seconds, &self.walls.links, &self.state);
            self.publish(frame, &params);
        }
        Ok(())
    }

    /// Lets `dt` seconds pass, in whole steps; the rest is kept for the next call. Zero is a pause.
    ///
    /// # Errors
    /// If `dt` is negative or not finite.
    pub fn step(&mut self, frame: &mut Frame<'_>, dt: f32) -> Result<()> {
        self.context.require_same(frame.context(), "frame")?;
        let steps = self.clock.advance(dt, self.settings.time_step, self.settings.max_steps)?;
        let params = self.catch_up(frame);
        let (links, state) = (&self.walls.links, &self.state);
        for _ in 0..steps {
            let moved = self.advection.run(frame, &params, links, state);
            self.projection.run(frame, &params, self.settings.sweeps, links, moved, state);
        }
        if steps > 0 {
            self.publish(frame, &params);
        }
        Ok(())
    }

    /// Velocity, density and obstacles, in the layout of [`FLOW_FORMAT`]. It can be sampled and
    /// copied from.
    pub fn texture(&self) -> &wgpu::Texture {
        &self.flow.texture
    }

    /// Changes the look from the next `prepare` on.
    ///
    /// # Errors
    /// If a value is out of range.
    pub fn set_style(&mut self, style: &FlatStyle) -> Result<()> {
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

    /// Builds the pipeline for a view now, rather than in its first `prepare`.
    ///
    /// # Errors
    /// If the view is of another context.
    pub fn precompile(&self, view: &View) -> Result<()> {
        Drawing::precompile(&self.context, view, &flat::FLAT)
    }

    /// Readies the flat picture for one view.
    ///
    /// # Errors
    /// If the view has not been updated, or it or the frame is of another context.
    pub fn prepare(&mut self, frame: &mut Frame<'_>, view: &View) -> Result<()> {
        let state = view.state_for(&self.context, frame)?;
        self.catch_up(frame);
        self.flat.prepare(frame, view, state, &self.settings, &self.flow);
        Ok(())
    }

    /// Blends the fluid's rectangle into the pass, if it was prepared for this view. It tests
    /// depth and writes none.
    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>, view: &View) {
        self.flat.draw(pass, view);
    }

    /// Lays down walls that have changed, or whose frame was dropped.
    fn catch_up(&mut self, frame: &mut Frame<'_>) -> FluidParams {
        let params = FluidParams::new(&self.settings);
        if self.walls.sync(frame, &params, &self.state) {
            self.publish(frame, &params);
        }
        params
    }

    fn publish(&mut self, frame: &mut Frame<'_>, params: &FluidParams) {
        self.publish.run(
            frame,
            params,
            &[&self.walls.links, &self.state, &self.flow],
            params.tiles(),
        );
    }
}

opaque_debug!(Fluid);

#[cfg(test)]
pub(crate) static SHADERS: &[&Shader] = &[
    &walls::RASTERIZE,
    &walls::LINK,
    &brush::PAINT,
    &advect::PREDICT,
    &advect::CORRECT,
    &advect::ACCELERATE,
    &project::DIVERGENCE,
    &sweeps::SWEEP,
    &project::SUBTRACT,
    &PUBLISH,
    &flat::FLAT.shader,
];
#[cfg(test)]
pub(crate) const TWINS: &[crate::shader_tests::Twin] = &[
    FluidParams::TWIN,
    Cell::TWIN,
    brush::PackedBrush::TWIN,
    sweeps::SweepParams::TWIN,
    flat::FlatUniform::TWIN,
];
