//! Marching all of a view's fog and smoke together, so that they mix and hide each other rightly.
//!
//! No call says that the last of them has been prepared. So each effect's `prepare` only takes a
//! [`Seat`] in the view's march, and the frame records that march when the host next needs its
//! encoder. Whichever of the effects is drawn first then draws them all.

mod atlas;
mod behind_clear;
mod blanket;
mod cloud;
mod cloud_atlas;
mod haze;
mod marcher;
mod noise;
mod rays;
mod screen;
mod table;

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

pub(crate) use blanket::{Blanket, PackedBlanket};
pub(crate) use cloud::{Cloud, FireLook, FireRegion, PackedCloud};
pub(crate) use cloud_atlas::CloudAtlas;
pub(super) use haze::SharedHaze;
pub use haze::{HAZE_WGSL, Haze};
pub(super) use marcher::Marcher;

use super::{LitProgram, SceneDepth, View, ViewState};
use crate::gpu::{Deferred, Features, Footprint, Kernel, Resources, lock};
use crate::shaders::view::media::MARCH;
use crate::{Context, Frame, Result, wgpu};

/// What a march may cost.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct MarchQuality {
    pub steps: u32,
    pub jitter: f32,
    pub downscale: u32,
    pub temporal_frames: u32,
}

impl MarchQuality {
    fn is_filtered(self) -> bool {
        self.temporal_frames > 1
    }

    /// One that is enough for both.
    fn joined(self, other: Self) -> Self {
        Self {
            steps: self.steps.max(other.steps),
            jitter: self.jitter.max(other.jitter),
            downscale: self.downscale.min(other.downscale),
            temporal_frames: self.temporal_frames.max(other.temporal_frames),
        }
    }
}

/// What one effect adds to a march. Its pages must stay as they are until it is next prepared for
/// the same view, and its cloud's textures until the frame's deferred work is recorded.
pub(crate) struct Medium {
    pub blankets: Vec<Blanket>,
    pub cloud: Option<Cloud>,
    pub quality: MarchQuality,
    /// From [`Seat::program`].
    pub program: LitProgram,
}

/// One effect's place in the marches of one view.
pub(crate) struct Seat {
    id: u64,
    /// The last that it took part in.
    marcher: Option<Arc<Mutex<Marcher>>>,
    /// Whether it has since had nothing to show.
    has_left: bool,
}

impl Footprint for Seat {
    fn list(&self, resources: &mut Resources) {
        self.marcher.iter().for_each(|marcher| lock(marcher).list(resources));
    }
}

impl Seat {
    pub fn new() -> Self {
        static SEATS: AtomicU64 = AtomicU64::new(0);
        Self { id: SEATS.fetch_add(1, Ordering::Relaxed), marcher: None, has_left: false }
    }

    /// The march's kernel for a view's light. A cloud needs the feature `CLOUDS`, here and below.
    ///
    /// # Errors
    /// If the platform's compiler refuses the light's hook.
    pub fn program(context: &Context, state: &ViewState, features: Features) -> Result<LitProgram> {
        state.light.program_with(context, &MARCH, features, None)
    }

    /// The kernels of marches with these programs.
    pub fn kernels<'a>(
        context: &Context,
        programs: impl IntoIterator<Item = &'a LitProgram>,
        features: Features,
    ) -> Vec<Kernel> {
        let marches = programs.into_iter().map(|program| Kernel::of(context, program.get()));
        marches.chain(Marcher::unlit_kernels(context, features)).collect()
    }

    /// Builds the draw for a view, and gives all the kernels for it as it was last updated.
    pub fn precompile(context: &Context, view: &View, features: Features) -> Result<Vec<Kernel>> {
        screen::Screen::precompile(context, view)?;
        let [plain, lit] =
            view.likely_lights().map(|light| light.program_with(context, &MARCH, features, None));
        let mut kernels = Self::kernels(context, [&plain?, &lit?], features);
        kernels.extend(SceneDepth::kernels(context));
        Ok(kernels)
    }

    /// Adds a medium to the march that the view is gathering. It starts a new one if there is none,
    /// or that has been drawn or is full.
    pub fn join(&mut self, frame: &mut Frame<'_>, view: &View, medium: Medium) {
        let Some(state) = &view.state else { return };
        let gathering = state.layers.latest_march().filter(|it| lock(it).admits(self.id, &medium));
        let marcher = gathering.unwrap_or_else(|| {
            // Unless another effect has taken over its last one, that can be used again.
            let own = self.marcher.take().filter(|last| lock(last).dismiss_if_seated(self.id));
            own.unwrap_or_else(|| Arc::new(Mutex::new(Marcher::new(&view.context))))
        });
        let ticket = lock(&marcher).seat(frame, view, state, (self.id, medium));
        state.layers.set_march(Arc::clone(&marcher));
        frame.defer(March { marcher: Arc::clone(&marcher), state: Arc::clone(state), ticket });
        (self.marcher, self.has_left) = (Some(marcher), false);
    }

    /// Whether it has never joined a march.
    pub fn is_new(&self) -> bool {
        self.marcher.is_none()
    }

    /// Has it draw nothing until it joins again. It keeps its memory for then.
    pub fn leave(&mut self) {
        self.has_left = true;
    }

    /// Blends the march that it took part in, unless another effect in that does.
    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>) {
        if let Some(marcher) = self.marcher.as_ref().filter(|_| !self.has_left) {
            lock(marcher).draw(pass, self.id);
        }
    }
}

/// A march that waits in a frame. It lapses if another medium joins.
struct March {
    marcher: Arc<Mutex<Marcher>>,
    state: Arc<ViewState>,
    ticket: u64,
}

impl Deferred for March {
    fn record(self: Box<Self>, frame: &mut Frame<'_>) {
        lock(&self.marcher).march(frame, &self.state, self.ticket);
    }
}
