//! A ray-marched bank of fog over a flow texture.
//!
//! Light is first worked out on a coarse lattice, with the shadows of the fog and of the flow's
//! walls. Each ray then keeps the fog before both the nearest and the farthest of the host's
//! surfaces in its pixels, so neither multisampling nor a lower resolution leaves a halo.

mod bank;
mod light;
mod march;
mod medium;
mod settings;

use glam::{DMat4, DVec3, Vec3};

use bank::FogUniform;
use light::Light;
use march::Marcher;
use medium::Medium;
pub use settings::FogSettings;

use crate::gpu::{Bindings, Coverage, DrawShader, Kernel, Stage};
use crate::shaders::effects::fog as wesl;
use crate::support::check;
use crate::view::{Drawing, PerView, SceneDepth};
use crate::{Context, FlowArea, Frame, Matrix, Result, View, wgpu};

static BLEND: DrawShader =
    DrawShader { shader: &wesl::BLEND, instances: &[], coverage: Coverage::TranslucentBySample };

/// Lit, self-shadowing fog that stands on a flow texture: a [`Fluid`](crate::Fluid)'s, or any other
/// in the layout of [`FLOW_FORMAT`](crate::FLOW_FORMAT).
///
/// Each frame: [`set_flow`](Self::set_flow) and [`step`](Self::step). After your opaque pass,
/// update the view with its [`scene_depth`](crate::ViewInput::scene_depth) and
/// [`prepare`](Self::prepare); then [`draw`](Self::draw) in a second pass.
pub struct Fog {
    context: Context,
    settings: FogSettings,
    transform: DMat4,
    flow: Option<(wgpu::Texture, FlowArea)>,
    drifted: DVec3,
    medium: Medium,
    views: PerView<ViewPasses>,
}

footprint!(pub Fog: medium, views);

struct ViewPasses {
    /// The view's size, and the downscale.
    made_for: ([u32; 2], u32),
    depth: SceneDepth,
    light: Light,
    marcher: Marcher,
    drawing: Drawing,
}

footprint!(ViewPasses: depth, light, marcher, drawing);

impl Fog {
    /// Draws nothing until it has a flow.
    ///
    /// # Errors
    /// If a setting is out of range, or the device has no compute shaders.
    pub fn new(context: &Context, settings: &FogSettings) -> Result<Self> {
        context.require_compute("Fog")?;
        settings.check()?;
        let fog = Self {
            context: context.clone(),
            settings: settings.clone(),
            transform: DMat4::IDENTITY,
            flow: None,
            drifted: DVec3::ZERO,
            medium: Medium::new(context),
            views: PerView::new(),
        };
        context.compile(&fog, Stage::Creation);
        Ok(fog)
    }

    /// The settings in use.
    pub fn settings(&self) -> &FogSettings {
        &self.settings
    }

    /// Changes the settings from the next `prepare` on.
    ///
    /// # Errors
    /// If one is out of range.
    pub fn set_settings(&mut self, settings: &FogSettings) -> Result<()> {
        settings.check()?;
        self.settings = settings.clone();
        Ok(())
    }

    /// Sets the texture that each `prepare` reads, and the floor that it covers. Only its density
    /// (blue) and openness (alpha) matter, so any format that can be filtered will do.
    ///
    /// # Errors
    /// If the texture cannot be filtered, or the area is not a rectangle.
    pub fn set_flow(&mut self, texture: &wgpu::Texture, area: FlowArea) -> Result<()> {
        self.context.require_readable("the flow", texture, true)?;
        area.check()?;
        self.flow = Some((texture.clone(), area));
        Ok(())
    }

    /// Places the fog's space in the world, from the next `prepare` on.
    ///
    /// # Errors
    /// If the matrix is not affine and invertible.
    pub fn set_transform(&mut self, world_from_model: impl Into<Matrix>) -> Result<()> {
        self.transform = check::transform(world_from_model.into())?;
        Ok(())
    }

    /// Lets the billows drift for `dt` seconds.
    ///
    /// # Errors
    /// If `dt` is negative or not finite.
    pub fn step(&mut self, frame: &mut Frame<'_>, dt: f32) -> Result<()> {
        self.context.require_same(frame.context(), "frame")?;
        // As in a simulation, a long frame is forgiven; a huge one would use up the precision.
        const LONGEST_FRAME: f32 = 1.0;
        check::number("dt", dt, 0.0..=f32::MAX)?;
        self.drifted += (Vec3::from(self.settings.drift) * dt.min(LONGEST_FRAME)).as_dvec3();
        Ok(())
    }

    /// Builds the pipelines for a view as it was last updated, rather than in its first `prepare`.
    ///
    /// # Errors
    /// If the view is of another context, or the platform's compiler refuses its light hook.
    pub fn precompile(&self, view: &View) -> Result<()> {
        let context = &self.context;
        Drawing::precompile(context, view, &BLEND)?;
        let mut own = Vec::from(
            [&wesl::WALL_SHADOWS, &wesl::MARCH, &wesl::UPSAMPLE]
                .map(|shader| Kernel::new(context, shader)),
        );
        for light in view.likely_lights() {
            own.push(Kernel::of(context, light.program(context, &wesl::LIGHT, None)?.get()));
        }
        context.compile(&(own, SceneDepth::kernels(context)), Stage::Precompile);
        Ok(())
    }

    /// Lights and marches the fog for one view, up to the view's scene depth if it has one, and
    /// to the metaballs that were prepared since the view's update.
    ///
    /// # Errors
    /// If the view has not been updated, it or the frame is of another context, or the platform's
    /// compiler refuses its light hook.
    pub fn prepare(&mut self, frame: &mut Frame<'_>, view: &View) -> Result<()> {
        let state = view.state_for(&self.context, frame)?;
        let Some((flow, area)) = self.flow.as_ref().filter(|_| view.target().has_color()) else {
            return Ok(());
        };
        let program = state.light.program(&self.context, &wesl::LIGHT, None)?;
        let (made_for, light_size) =
            ((state.size, self.settings.downscale), Light::size_for(flow, self.settings.downscale));
        let ViewPasses { depth, light, marcher, drawing, .. } = self.views.prepare(
            view,
            |passes| passes.made_for == made_for && passes.light.size == light_size,
            || ViewPasses {
                made_for,
                depth: SceneDepth::new(&self.context, state.size),
                light: Light::new(&self.context, light_size),
                marcher: Marcher::new(&self.context, state.size, self.settings.downscale),
                drawing: Drawing::new(view, &BLEND),
            },
        );
        let uniform = FogUniform::new(&self.settings, area, self.drifted, self.transform, state);
        drawing.update(frame, state, self.transform, &uniform);
        let pictures = Bindings::new()
            .with("near", &marcher.pixels[0])
            .with("far", &marcher.pixels[1])
            .with("nearest", &depth.nearest)
            .with("farthest", &depth.farthest);
        drawing.bind(&self.context, state, pictures);
        let lighting = state.light.for_kernels(frame);
        let shared = self
            .medium
            .prepare(frame, flow, lighting.bindings())
            .with("view", &drawing.uniform)
            .with("fog", &drawing.style);
        let shadowed =
            if self.settings.wall_height > 0.0 { 1 + state.light.lamp_count() } else { 0 };
        depth.update(frame, state, &state.layers.opaque_so_far());
        light.run(frame, program.get(), shared.clone(), shadowed);
        marcher.run(frame, shared, depth, &light.volume.image);
        state.layers.set_haze(marcher.haze(uniform.reach, self.settings.downscale));
        Ok(())
    }

    /// Blends what was last prepared for this view, if anything, over the whole viewport.
    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>, view: &View) {
        if let Some(passes) = self.views.get(view) {
            passes.drawing.draw(pass, 1 + u32::from(view.target().has_depth_samples()));
        }
    }
}

opaque_debug!(Fog);
