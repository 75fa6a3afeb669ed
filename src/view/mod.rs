//! What the host is looking through: a camera, its lighting, and the pass that it fills.

mod backdrop;
mod camera;
pub(crate) mod composite;
mod drawing;
mod input;
mod layers;
mod light;
mod media;
mod motion;
mod per_view;
mod ray;
mod scene_depth;
mod underlay;

use std::sync::Arc;

use glam::{DMat4, DVec2, Mat4, UVec2, Vec2};

pub(crate) use backdrop::Backdrop;
pub use camera::Camera;
pub(crate) use camera::Lens;
use camera::Projection;
pub(crate) use drawing::Drawing;
pub use input::ViewInput;
use layers::{ClearLayer, Layers};
pub(crate) use layers::{Clearness, OpaqueLayer};
use light::Viewpoint;
pub use light::{
    Cone, Lamp, LightHook, Lighting, PointLight, ShadowMap, ShadowView, Sky, ToneMapping,
};
pub(crate) use light::{LitProgram, PackedLight};
use media::SharedHaze;
pub(crate) use media::{
    Blanket, Cloud, CloudAtlas, FireLook, FireRegion, MarchQuality, Medium, PackedBlanket,
    PackedCloud, Seat,
};
pub use media::{HAZE_WGSL, Haze};
pub(crate) use motion::{MotionDrawing, Trail};
pub use motion::{MotionUnit, MotionVectors};
pub(crate) use per_view::PerView;
pub use ray::Ray;
pub(crate) use scene_depth::{SceneDepth, host_depth};
use underlay::SharedUnderlay;
pub(crate) use underlay::{Stamp, Underlay};

use crate::gpu::HostLayer;
use crate::support::check;
use crate::{Context, Error, Frame, Result, Target};

/// One camera's picture: a window, an eye of a stereo pair, a shadow map.
///
/// Effects keep resources for each view that they are prepared for, and free them at their next
/// `prepare` after the view is dropped.
///
/// # Effects see those prepared before them
///
/// A view is also where effects meet. Each `prepare` leaves what it made with the view, for the
/// effects that are prepared after it, and [`update`](Self::update) clears all that away. So update
/// once, and then prepare and draw in this order:
///
/// | Effect | Leaves | Uses |
/// |---|---|---|
/// | 1. [`Metaballs`](crate::Metaballs) | Its picture and depth | If they are clear, the metaballs so far: those show through them |
/// | 2. [`Fog`](crate::Fog) and [`Gas`](crate::Gas) | How it builds up along each ray | The metaballs so far: it stops at opaque ones, and shows through clear ones. The fogs and gases so far: it mixes with them |
/// | 3. [`Bubbles`](crate::Bubbles) | | The fog, which they fade into; and clear metaballs, which they show through |
///
/// Among metaballs, take the opaque ones first, and then the clear ones from the inside out: the
/// wine, and then its glass.
///
/// Another order is no error. Fog that is prepared first goes on behind the metaballs, and bubbles
/// that are prepared before the fog stay clear in it.
#[derive(Debug)]
pub struct View {
    context: Context,
    target: Target,
    /// Its address names the view, and effects hold it weakly.
    identity: Arc<()>,
    motion: Option<MotionVectors>,
    /// That of the latest update.
    light: Arc<PackedLight>,
    underlay: SharedUnderlay,
    haze: SharedHaze,
    state: Option<Arc<ViewState>>,
}

#[derive(Debug)]
pub(crate) struct ViewState {
    pub size: [u32; 2],
    /// Counts the view's updates. It seeds per-frame noise.
    pub frame_index: u32,
    /// With the jitter and the casters' reach.
    projection: Projection,
    /// See `shaders/view/view.wesl`.
    depth_stretch: f32,
    /// This frame's camera and last frame's, without.
    steady: [Projection; 2],
    pub light: Arc<PackedLight>,
    pub scene_depth: Option<HostLayer>,
    pub scene_color: Option<HostLayer>,
    pub is_deferred: bool,
    pub corner: [u32; 2],
    pub layers: Layers,
}

impl View {
    /// A view that is drawn in passes with these attachments.
    ///
    /// # Errors
    /// [`Error::UnsupportedFormat`] if the device cannot blend into the target.
    pub fn new(context: &Context, target: Target) -> Result<Self> {
        target.check(context)?;
        Ok(Self {
            context: context.clone(),
            target,
            identity: Arc::new(()),
            motion: None,
            light: Arc::default(),
            underlay: SharedUnderlay::default(),
            haze: SharedHaze::default(),
            state: None,
        })
    }

    /// Has the `prepare` calls that follow also ready each effect's `draw_motion`, or with `None`
    /// stops that.
    ///
    /// # Errors
    /// If their target lacks depth, compares it the other way or cannot hold signed values, or
    /// their scale is not finite.
    pub fn set_motion_vectors(&mut self, motion: impl Into<Option<MotionVectors>>) -> Result<()> {
        let motion = motion.into();
        motion.iter().try_for_each(|motion| motion.check(&self.context, &self.target))?;
        self.motion = motion;
        Ok(())
    }

    /// How its motion vectors are written, if it has any.
    pub fn motion_vectors(&self) -> Option<&MotionVectors> {
        self.motion.as_ref()
    }

    /// Sets the camera, size and lighting for the `prepare` calls that follow, and forgets
    /// what earlier ones left with the view for each other. Until an effect is prepared again, its
    /// `draw` shows its last picture.
    ///
    /// # Errors
    /// If the camera is singular, the size is zero or too large, a light is out of range, or a
    /// texture or its layer cannot be read.
    pub fn update(&mut self, frame: &mut Frame<'_>, input: &ViewInput) -> Result<()> {
        self.context.require_same(frame.context(), "frame")?;
        self.context.require_texture_size("the view's size", input.size)?;
        let checked = |name, camera| Projection::new(name, camera, self.target.nearer_is_greater());
        let steady = checked("camera", &input.camera)?;
        let previous = input.previous_camera.as_ref().map(|last| checked("previous_camera", last));
        let previous = previous.transpose()?.unwrap_or_else(|| steady.clone());
        check::numbers("jitter, in pixels,", &input.jitter, -1.0..=1.0)?;
        input.check_caster_reach(!steady.perspective && !self.target.has_color())?;
        let jitter = ndc_per_pixel(input.size) * Vec2::from(input.jitter).as_dvec2();
        let (projection, depth_stretch) = steady.shifted(jitter).pulled_back(input.caster_reach);
        let from = Viewpoint {
            pivot: projection.lens(DMat4::IDENTITY).pivot.into(),
            depth_plane: Mat4::from_cols_array_2d(&input.camera.view).row(2).as_dvec4(),
        };
        let light = self.light.successor(&self.context, &input.lighting, from, &self.target)?;
        let scene_color = input.checked_color(&self.context)?;
        let scene_depth = input.checked_depth(&self.context)?;
        self.light = Arc::new(light);
        // A march that still waits reads pictures that the coming `prepare` calls will redo.
        frame.record_deferred();
        self.state = Some(Arc::new(ViewState {
            size: input.size,
            frame_index: self.state.as_ref().map_or(0, |last| last.frame_index.wrapping_add(1)),
            projection,
            depth_stretch,
            steady: [steady, previous],
            light: Arc::clone(&self.light),
            scene_depth,
            scene_color,
            is_deferred: input.deferred,
            corner: input.corner,
            layers: Layers::default(),
        }));
        Ok(())
    }

    /// The ray through a point of the viewport, given in pixels from its top left corner. It
    /// has no jitter.
    ///
    /// # Errors
    /// If the view has not been updated, or the point is not finite.
    pub fn ray(&self, pixel: impl Into<[f32; 2]>) -> Result<Ray> {
        let (state, pixel) = (self.state.as_ref().ok_or(Error::ViewNotUpdated)?, pixel.into());
        check::numbers("pixel", &pixel, check::ANY)?;
        let from_corner = ndc_per_pixel(state.size) * Vec2::from(pixel).as_dvec2();
        Ok(state.steady[0].ray(DVec2::new(-1.0, 1.0) + from_corner))
    }

    /// The attachments that it was made for.
    pub fn target(&self) -> &Target {
        &self.target
    }

    /// The lights that an effect's `precompile` builds for: none, and those of the latest update.
    pub(crate) fn likely_lights(&self) -> [Arc<PackedLight>; 2] {
        [Arc::default(), Arc::clone(&self.light)]
    }

    pub(crate) fn is_deferred(&self) -> bool {
        self.state.as_ref().is_some_and(|state| state.is_deferred)
    }

    pub(crate) fn require_context(&self, context: &Context) -> Result<()> {
        context.require_same(&self.context, "view")
    }

    /// The checks that every `prepare` starts with; `context` is the effect's.
    pub(crate) fn state_for(&self, context: &Context, frame: &Frame<'_>) -> Result<&ViewState> {
        context.require_same(frame.context(), "frame")?;
        self.require_context(context)?;
        self.state.as_deref().ok_or(Error::ViewNotUpdated)
    }
}

impl ViewState {
    /// The camera as seen from an effect's model space.
    pub fn lens(&self, world_from_model: DMat4) -> Lens {
        self.projection.lens(world_from_model)
    }

    pub fn is_oblique(&self) -> bool {
        self.projection.is_oblique
    }
}

/// Rows run down the screen, and normalised device coordinates up.
fn ndc_per_pixel(size: [u32; 2]) -> DVec2 {
    DVec2::new(2.0, -2.0) / UVec2::from(size).as_dvec2()
}
