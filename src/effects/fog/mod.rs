//! A bank of fog over a flow texture.
//!
//! `step` carries the billows along the flow. `prepare` turns the flow, the ground and the billows
//! into a few flat pages, and hands those to the view, which marches all its media together.

mod bank;
mod billows;
mod pages;
mod settings;

use glam::DMat4;

use bank::{Bank, Makings};
use billows::{Billows, Progress};
use pages::{PageSet, Pages};
pub use settings::FogSettings;

use crate::gpu::{Bindable, Bindings, Features, Stage};
use crate::solids::Ground;
use crate::support::check;
use crate::view::{Medium, PerView, Seat};
use crate::{Context, FlowArea, Frame, Matrix, Result, View, wgpu};

/// Lit, self-shadowing fog that stands on a flow texture: a [`Fluid`](crate::Fluid)'s, or any other
/// in the layout of [`FLOW_FORMAT`](crate::FLOW_FORMAT).
///
/// Each frame: [`set_flow`](Self::set_flow) and [`step`](Self::step). After your opaque pass,
/// update the view with its [`scene_depth`](crate::ViewInput::scene_depth) and
/// [`prepare`](Self::prepare); then [`draw`](Self::draw) in a second pass.
///
/// Fogs that are prepared for a view one after another are marched together, and mix. The first of
/// them to be drawn draws them all.
pub struct Fog {
    context: Context,
    settings: FogSettings,
    transform: DMat4,
    flow: Option<(wgpu::Texture, FlowArea)>,
    dye: Option<wgpu::Texture>,
    ground: Option<Ground>,
    billows: Billows,
    views: PerView<InView>,
}

footprint!(pub Fog: ground, billows, views);

struct InView {
    /// For each bank.
    pages: Vec<Pages>,
    seat: Seat,
    last_seen: Progress,
}

footprint!(InView: pages, seat);

impl Fog {
    /// Draws nothing until it has a flow.
    ///
    /// # Errors
    /// If a setting is out of range, the ground's solid is gone, or the device has no compute
    /// shaders.
    pub fn new(context: &Context, settings: &FogSettings) -> Result<Self> {
        context.require_compute("Fog")?;
        settings.check()?;
        let fog = Self {
            context: context.clone(),
            settings: settings.clone(),
            transform: DMat4::IDENTITY,
            flow: None,
            dye: None,
            ground: settings.ground.map(|shape| Ground::new(context, shape)).transpose()?,
            billows: Billows::new(context),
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
    /// If one is out of range, or the solid of a new ground is gone.
    pub fn set_settings(&mut self, settings: &FogSettings) -> Result<()> {
        settings.check()?;
        Ground::follow(&self.context, &mut self.ground, settings.ground)?;
        self.settings = settings.clone();
        Ok(())
    }

    /// Sets the texture that each `step` and `prepare` reads, and the floor that it covers. Any
    /// format that can be filtered will do.
    ///
    /// # Errors
    /// If the texture cannot be filtered, or the area is not a rectangle.
    pub fn set_flow(&mut self, texture: &wgpu::Texture, area: FlowArea) -> Result<()> {
        self.context.require_readable("the flow", texture, true)?;
        area.check()?;
        self.flow = Some((texture.clone(), area));
        Ok(())
    }

    /// Sets or removes a texture over the same floor that colours the fog, such as a fluid's
    /// [`dye_texture`](crate::Fluid::dye_texture): colour times density, and density in alpha. That
    /// density then replaces the flow's, and may be finer. What a colour has above 1 glows.
    ///
    /// # Errors
    /// If the texture cannot be filtered.
    pub fn set_dye(&mut self, texture: Option<&wgpu::Texture>) -> Result<()> {
        texture.map(|dye| self.context.require_readable("the dye", dye, true)).transpose()?;
        self.dye = texture.cloned();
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

    /// Lets the billows ride the flow and drift for `dt` seconds.
    ///
    /// # Errors
    /// If `dt` is negative or not finite.
    pub fn step(&mut self, frame: &mut Frame<'_>, dt: f32) -> Result<()> {
        self.context.require_same(frame.context(), "frame")?;
        // As in a simulation, a long frame is forgiven; a huge one would use up the precision.
        const LONGEST_FRAME: f32 = 1.0;
        check::number("dt", dt, 0.0..=f32::MAX)?;
        self.billows.step(frame, &self.settings, self.flow.as_ref(), dt.min(LONGEST_FRAME));
        Ok(())
    }

    /// Builds the pipelines for a view as it was last updated, rather than in its first `prepare`.
    ///
    /// # Errors
    /// If the view is of another context, or the platform's compiler refuses its light hook.
    pub fn precompile(&self, view: &View) -> Result<()> {
        let kernels = (
            Pages::kernels(&self.context),
            Seat::precompile(&self.context, view, Features::default())?,
        );
        self.context.compile(&(kernels, &self.ground), Stage::Solids);
        Ok(())
    }

    /// Has the fog lit and marched for one view, up to the view's scene depth if it has one, and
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
        let (context, settings) = (&self.context, &self.settings);
        let program = Seat::program(context, state, Features::default())?;
        if self.views.get(view).is_none() {
            // Side by side, rather than each as it first runs.
            let kernels =
                (Pages::kernels(context), Seat::kernels(context, [&program], Features::default()));
            context.compile(&kernels, Stage::Creation);
        }
        let dye = self.dye.as_ref().unwrap_or(flow);
        let near = Bank::over(context, settings, *area, dye);
        let banks: Vec<Bank> = std::iter::once(near).chain(near.surroundings(settings)).collect();
        let create =
            || InView { pages: Vec::new(), seat: Seat::new(), last_seen: self.billows.progress };
        let InView { pages, seat, last_seen } = self.views.prepare(view, |_| true, create);
        let last_seen = std::mem::replace(last_seen, self.billows.progress);
        pages.resize_with(banks.len(), || Pages::new(context, near.size));

        let shaded_lamps = if settings.wall_height > 0.0 { state.light.lamp_count() } else { 0 };
        let lighting = (shaded_lamps > 0).then(|| state.light.for_kernels(frame));
        let lamps = lighting.as_ref().map_or_else(Bindings::new, |lighting| lighting.bindings());
        let sources = self.billows.add_to(lamps).with("flow", flow).with("dye", dye);
        let mut blankets = Vec::new();
        for (number, (bank, pages)) in banks.iter().zip(pages).enumerate() {
            let makings = Makings {
                settings,
                transform: self.transform,
                ground: self.ground.as_ref(),
                has_dye: self.dye.is_some(),
                billows: &self.billows,
                last_seen,
            };
            let placed = bank.place(makings, state);
            let set = PageSet {
                size: bank.size,
                has_ground: self.ground.is_some(),
                is_colored: self.dye.is_some() || settings.distant_color != [1.0; 3],
                lamps: if bank.is_distant() { 0 } else { shaded_lamps },
            };
            let survey: &dyn Bindable = match &mut self.ground {
                Some(ground) => ground.survey(frame, number, &bank.plot(settings)).0,
                None => &context.stand_ins().flat,
            };
            blankets.push(pages.write(frame, set, (&sources, survey), placed));
        }
        seat.join(
            frame,
            view,
            Medium { blankets, cloud: None, quality: settings.quality(), program },
        );
        Ok(())
    }

    /// Blends what was last prepared for this view, if anything, over the whole viewport. Of fogs
    /// that were marched together, the first to be drawn draws all, and the others nothing.
    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>, view: &View) {
        if let Some(in_view) = self.views.get(view) {
            in_view.seat.draw(pass);
        }
    }
}

opaque_debug!(Fog);
