//! Ray-marched metaballs.
//!
//! With d the distance to a ball's surface and k its blend width, the surface is where the sum of
//! max(0, 1 - d/k)^3 is 1. That sum has no order and each term ends at d = k, so a ray that only
//! looks at its grid cell's list sees exactly the true field. Rays advance by a step that provably
//! cannot cross the surface; `shaders/metaballs/field.wgsl` has the argument.

mod settings;
mod shade;
mod trace;

use glam::DMat4;

pub use settings::MetaballSettings;
use shade::Shading;
use trace::{TraceParams, Tracer};

use crate::composite::{COMPOSITE, Layer};
use crate::gpu::{Constant, Kernel, Mirror};
use crate::grid::BallGrid;
use crate::view::{Drawing, PerView};
use crate::{Ball, Context, Frame, Matrix, Result, View, check, wgpu};

/// The side of a workgroup, in pixels.
const TILE: u32 = 8;
const TILE_CONSTANT: Constant = Constant::U32("TILE", TILE);

/// Balls that melt into one smooth, opaque surface, which intersects the host's geometry.
///
/// Each frame: [`set_balls`](Self::set_balls) if they moved, [`prepare`](Self::prepare) for each
/// view, and [`draw`](Self::draw) in that view's pass.
pub struct Metaballs {
    context: Context,
    settings: MetaballSettings,
    transform: DMat4,
    balls: Mirror<Ball>,
    grid: BallGrid,
    views: PerView<ViewPasses>,
}

struct ViewPasses {
    tracer: Tracer,
    shading: Shading,
    layer: Layer,
}

/// What was traced for one view, one texel a pixel, for the host's own passes. The textures can be
/// sampled and copied from, and are replaced when the view's size changes.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct SurfaceTextures<'a> {
    /// `R32Float`: depth as the host's depth buffer holds it, and the far plane's where there is
    /// no surface.
    pub depth: &'a wgpu::Texture,
    /// `Rgba16Float`: the world-space normal with alpha 1, and zero where there is no surface.
    pub normal: &'a wgpu::Texture,
}

impl Metaballs {
    /// Starts with no balls.
    ///
    /// # Errors
    /// If a setting is out of range, or the device has no compute shaders.
    pub fn new(context: &Context, settings: &MetaballSettings) -> Result<Self> {
        context.require_compute("Metaballs")?;
        settings.check()?;
        Ok(Self {
            context: context.clone(),
            settings: settings.clone(),
            transform: DMat4::IDENTITY,
            balls: Mirror::new(context, "balls", wgpu::BufferUsages::STORAGE),
            grid: BallGrid::new(context),
            views: PerView::new(),
        })
    }

    /// The settings in use.
    pub fn settings(&self) -> &MetaballSettings {
        &self.settings
    }

    /// Changes the settings from the next `prepare` on.
    ///
    /// # Errors
    /// If one is out of range.
    pub fn set_settings(&mut self, settings: &MetaballSettings) -> Result<()> {
        settings.check()?;
        self.settings = settings.clone();
        Ok(())
    }

    /// Places the balls' space in the world, from the next `prepare` on.
    ///
    /// # Errors
    /// If the matrix is not affine and invertible.
    pub fn set_transform(&mut self, world_from_model: impl Into<Matrix>) -> Result<()> {
        self.transform = check::transform(world_from_model.into())?;
        Ok(())
    }

    /// Replaces all balls, and bins them. Their order does not matter.
    ///
    /// # Errors
    /// If a ball is out of range, or there are more than fit: 2,097,152 at the default limits.
    pub fn set_balls(&mut self, frame: &mut Frame<'_>, balls: &[Ball]) -> Result<()> {
        self.context.require_same(frame.context(), "frame")?;
        BallGrid::require_room(&self.context, balls.len())?;
        (balls.iter().enumerate()).try_for_each(|(index, ball)| ball.check(index))?;
        self.balls.set(balls.iter().copied());
        self.bin(frame);
        Ok(())
    }

    /// Builds the pipelines for a view now, rather than in its first `prepare`.
    ///
    /// # Errors
    /// If the view is of another context.
    pub fn precompile(&self, view: &View) -> Result<()> {
        Drawing::precompile(&self.context, view, &COMPOSITE)?;
        for shader in [&trace::TRACE, &shade::SHADE] {
            Kernel::new(&self.context, shader);
        }
        Ok(())
    }

    /// Traces and lights the surface for one view.
    ///
    /// # Errors
    /// If the view has not been updated, or it or the frame is of another context.
    pub fn prepare(&mut self, frame: &mut Frame<'_>, view: &View) -> Result<()> {
        let state = view.state_for(&self.context, frame)?;
        self.bin(frame);
        let ViewPasses { tracer, shading, layer } = self.views.prepare(
            view,
            |passes| passes.layer.size == state.size,
            || ViewPasses {
                tracer: Tracer::new(&self.context, state.size),
                shading: Shading::new(&self.context),
                layer: Layer::new(&self.context, view, state.size),
            },
        );
        layer.drawing.update(frame, state, self.transform, &());
        let params = TraceParams::new(state, self.transform, &self.settings);
        tracer.run(frame, &params, self.balls.buffer(), &self.grid, layer);
        shading.run(frame, &self.settings, tracer, layer);
        Ok(())
    }

    /// Draws what was last prepared for this view, if anything, writing colour and depth.
    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>, view: &View) {
        if let Some(passes) = self.views.get(view) {
            passes.layer.draw(pass);
        }
    }

    /// The depth and normals that were last prepared for this view, if any.
    pub fn surface(&self, view: &View) -> Option<SurfaceTextures<'_>> {
        self.views.get(view).map(|passes| SurfaceTextures {
            depth: &passes.layer.depth.texture,
            normal: &passes.tracer.normal.texture,
        })
    }

    fn bin(&mut self, frame: &mut Frame<'_>) {
        if self.balls.sync(frame) {
            self.grid.build(frame, self.balls.buffer(), self.balls.items().len());
        }
    }
}

opaque_debug!(Metaballs);

#[cfg(test)]
pub(crate) static SHADERS: &[&crate::gpu::Shader] = &[&trace::TRACE, &shade::SHADE];
#[cfg(test)]
pub(crate) const TWINS: &[crate::shader_tests::Twin] =
    &[TraceParams::TWIN, shade::ShadeParams::TWIN];
