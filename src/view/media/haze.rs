//! How the media build up with depth, for the clear things that are drawn after them.

use std::sync::Mutex;

use glam::DMat4;

use crate::gpu::{Image, lock};
use crate::shaders::view::haze::{HAZE_COLUMNS, HAZE_ROWS};
use crate::view::composite::COLOR_FORMAT;
use crate::view::{View, ViewState};
use crate::{Frame, Matrix, Result, wgpu};

/// Pixels to a ray of the haze, each way.
const DOWNSCALE: u32 = 8;

/// WGSL that fogs the host's own glass and particles. Put it before your source, bind a [`Haze`],
/// and call `fog_before`. Its other names start with `haze_` or `HAZE_`, and may change, as may the
/// fields of `HazeView`.
///
/// ```wgsl
/// @group(0) @binding(0) var haze: texture_2d<f32>;
/// @group(0) @binding(1) var<uniform> haze_view: HazeView;
///
/// let fog = fog_before(haze, haze_view, world_position);
/// let shown = color * (1.0 - fog.a) + fog.rgb;
/// ```
pub const HAZE_WGSL: &str = include_str!("../../../shaders/view/haze.wgsl");

/// What [`HAZE_WGSL`] reads, from [`View::haze`]. A view gives the same two until its size changes,
/// so keep your bind group for as long as they compare equal.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Haze {
    /// Bind it as a `texture_2d<f32>`. It needs no sampler.
    pub texture: wgpu::Texture,
    /// Bind it as a uniform `HazeView`.
    pub uniform: wgpu::Buffer,
}

twin! {
    struct HazeView {
        clip_from_local: Matrix,
        local_from_clip: Matrix,
        pivot: [f32; 3],
        near_depth: f32,
        per_reach: f32,
        exposure: f32,
        _pad: [f32; 2],
    }
}

/// Empty until a view is first asked for its haze.
#[derive(Default)]
pub(in crate::view) struct SharedHaze {
    image: Mutex<Option<Image>>,
    uniform: Mutex<Option<wgpu::Buffer>>,
}

opaque_debug!(SharedHaze);

impl View {
    /// The fog that has been prepared since the view's update, for your own glass and particles to
    /// fade into. Call it after the last fog's `prepare`, and draw those after the fog. It is clear
    /// if there is none.
    ///
    /// # Errors
    /// If the view has not been updated, or the frame is of another context.
    pub fn haze(&self, frame: &mut Frame<'_>) -> Result<Haze> {
        let state = self.state_for(&self.context, frame)?;
        let per_reach = self.marched_haze(frame, state).map_or(0.0, |(_, reach)| reach.recip());
        let lens = state.lens(DMat4::IDENTITY);
        let view = HazeView {
            clip_from_local: lens.clip_from_local,
            local_from_clip: lens.local_from_clip,
            pivot: lens.pivot,
            near_depth: lens.near_depth,
            per_reach,
            exposure: state.light.exposure(),
            _pad: [0.0; 2],
        };
        let new = || self.context.array::<HazeView>("haze", 1, wgpu::BufferUsages::UNIFORM);
        let uniform = lock(&self.haze.uniform).get_or_insert_with(new).clone();
        frame.upload(&uniform, &[view]);
        let texture = match self.context.require_compute("") {
            Ok(()) => self.haze_image(state).0.texture,
            Err(_) => self.context.stand_ins().flat.clone(),
        };
        Ok(Haze { texture, uniform })
    }

    /// The texture that `haze.wgsl` reads and the unit of its distances, if there are any media.
    pub(crate) fn marched_haze(
        &self,
        frame: &mut Frame<'_>,
        state: &ViewState,
    ) -> Option<(Image, f32)> {
        let marcher = state.layers.latest_march()?;
        frame.record_deferred();
        let (image, rays) = self.haze_image(state);
        let reach = lock(&marcher).march_haze(frame, state, &image, rays);
        Some((image, reach))
    }

    /// With its count of rays.
    fn haze_image(&self, state: &ViewState) -> (Image, [u32; 2]) {
        let most = self.context.max_texture_side() / HAZE_COLUMNS;
        let rays = state.size.map(|side| side.div_ceil(DOWNSCALE).min(most));
        let size = [rays[0] * HAZE_COLUMNS, rays[1] * HAZE_ROWS];
        let mut image = lock(&self.haze.image);
        image.take_if(|image| image.size() != size);
        (image.get_or_insert_with(|| self.context.image("haze", size, COLOR_FORMAT)).clone(), rays)
    }
}
