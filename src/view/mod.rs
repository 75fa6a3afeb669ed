//! What the host is looking through: a camera, its lighting, and the pass that it fills.

mod camera;
pub(crate) mod composite;
mod drawing;
mod layers;
mod lighting;
mod lighting_group;
mod per_view;
mod ray;
mod scene_depth;

use std::sync::Arc;

use glam::DMat4;

pub use camera::Camera;
pub(crate) use camera::Lens;
use camera::Projection;
pub(crate) use drawing::Drawing;
use layers::Layers;
pub(crate) use layers::{Haze, OpaqueLayer};
pub use lighting::{Lighting, PointLight, Sky, ToneMapping};
use lighting_group::LightingGroup;
pub(crate) use per_view::PerView;
pub use ray::Ray;
pub(crate) use scene_depth::SceneDepth;

use crate::support::check;
use crate::{Context, Error, Frame, Result, Target, wgpu};

/// What a [`View`] shows this frame.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ViewInput {
    /// The host's camera.
    pub camera: Camera,
    /// The viewport's size in pixels. Effects fill the viewport that is set on the pass, which
    /// may be anywhere inside a larger target.
    pub size: [u32; 2],
    /// The light on every effect in this view.
    pub lighting: Lighting,
    /// The host's finished depth, at which fog stops. It needs `TEXTURE_BINDING`, may have several
    /// samples, and is read by `prepare` alone, so the pass that effects draw in may use it too.
    pub scene_depth: Option<wgpu::Texture>,
    /// The host's finished picture, which glass refracts. It has one sample and `TEXTURE_BINDING`,
    /// holds what the [`Target`] does, and is likewise read by `prepare` alone.
    pub scene_color: Option<wgpu::Texture>,
    /// Where the viewport's top left pixel lies in those textures.
    pub corner: [u32; 2],
}

impl ViewInput {
    /// A camera under the default daylight.
    pub fn new(camera: Camera, size: impl Into<[u32; 2]>) -> Self {
        Self {
            camera,
            size: size.into(),
            lighting: Lighting::default(),
            scene_depth: None,
            scene_color: None,
            corner: [0; 2],
        }
    }

    setters! {
        with_lighting => lighting: Lighting,
        with_corner => corner: into [u32; 2],
    }

    /// Sets [`scene_depth`](Self::scene_depth).
    #[must_use]
    pub fn with_scene_depth(self, texture: &wgpu::Texture) -> Self {
        Self { scene_depth: Some(texture.clone()), ..self }
    }

    /// Sets [`scene_color`](Self::scene_color).
    #[must_use]
    pub fn with_scene_color(self, texture: &wgpu::Texture) -> Self {
        Self { scene_color: Some(texture.clone()), ..self }
    }

    fn require_inside(&self, name: &str, texture: &wgpu::Texture) -> Result<()> {
        let size = [texture.width(), texture.height()];
        if (0..2).all(|axis| self.corner[axis].saturating_add(self.size[axis]) <= size[axis]) {
            return Ok(());
        }
        let expected =
            format_args!("enough for a viewport of {:?} at {:?}", self.size, self.corner);
        Err(check::invalid(format_args!("the size of {name}"), size, expected))
    }
}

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
/// | 1. [`Metaballs`](crate::Metaballs) | Its depth | |
/// | 2. [`Fog`](crate::Fog) | How it builds up along each ray | The depth of all metaballs so far: it stops there |
/// | 3. [`Bubbles`](crate::Bubbles) | | The latest fog: they fade into it |
///
/// Another order is no error. Fog that is prepared first goes on behind the metaballs, and bubbles
/// that are prepared before the fog stay clear in it.
#[derive(Debug)]
pub struct View {
    context: Context,
    target: Target,
    /// Its address names the view, and effects hold it weakly.
    identity: Arc<()>,
    state: Option<ViewState>,
}

#[derive(Debug)]
pub(crate) struct ViewState {
    pub size: [u32; 2],
    /// Counts the view's updates. It seeds per-frame noise.
    pub frame_index: u32,
    projection: Projection,
    pub lighting: Lighting,
    /// Whether shaders must do that, since the target does not.
    encode_srgb: bool,
    /// The same one in all of a view's states.
    lighting_group: Arc<LightingGroup>,
    pub scene_depth: Option<wgpu::Texture>,
    pub scene_color: Option<wgpu::Texture>,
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
        Ok(Self { context: context.clone(), target, identity: Arc::new(()), state: None })
    }

    /// Sets the camera, size and lighting for the `prepare` calls that follow, and forgets
    /// what earlier ones left with the view.
    ///
    /// # Errors
    /// If the camera is singular, the size is zero or too large, a light is out of range, or a
    /// texture cannot be read.
    pub fn update(&mut self, frame: &mut Frame<'_>, input: &ViewInput) -> Result<()> {
        self.context.require_same(frame.context(), "frame")?;
        self.context.require_texture_size("the view's size", input.size)?;
        let projection = Projection::new(&input.camera, self.target.nearer_is_greater())?;
        input.lighting.check(&self.context)?;
        if let Some(color) = &input.scene_color {
            self.context.require_readable("scene_color", color, true)?;
            input.require_inside("scene_color", color)?;
        }
        if let Some(depth) = &input.scene_depth {
            self.context.require_depth("scene_depth", depth)?;
            input.require_inside("scene_depth", depth)?;
        }
        self.state = Some(ViewState {
            size: input.size,
            frame_index: self.state.as_ref().map_or(0, |last| last.frame_index.wrapping_add(1)),
            projection,
            lighting: input.lighting.clone(),
            encode_srgb: self.target.shader_encodes_srgb(),
            lighting_group: self
                .state
                .as_ref()
                .map(|last| Arc::clone(&last.lighting_group))
                .unwrap_or_default(),
            scene_depth: input.scene_depth.clone(),
            scene_color: input.scene_color.clone(),
            corner: input.corner,
            layers: Layers::default(),
        });
        Ok(())
    }

    /// The ray through a point of the viewport, given in pixels from its top left corner.
    ///
    /// # Errors
    /// If the view has not been updated, or the point is not finite.
    pub fn ray(&self, pixel: impl Into<[f32; 2]>) -> Result<Ray> {
        let (state, pixel) = (self.state.as_ref().ok_or(Error::ViewNotUpdated)?, pixel.into());
        check::numbers("pixel", &pixel, check::ANY)?;
        let [x, y] =
            [0, 1].map(|axis| 2.0 * f64::from(pixel[axis]) / f64::from(state.size[axis]) - 1.0);
        Ok(state.projection.ray([x, -y]))
    }

    /// The attachments that it was made for.
    pub fn target(&self) -> &Target {
        &self.target
    }

    pub(crate) fn require_context(&self, context: &Context) -> Result<()> {
        context.require_same(&self.context, "view")
    }

    /// The checks that every `prepare` starts with; `context` is the effect's.
    pub(crate) fn state_for(&self, context: &Context, frame: &Frame<'_>) -> Result<&ViewState> {
        context.require_same(frame.context(), "frame")?;
        self.require_context(context)?;
        self.state.as_ref().ok_or(Error::ViewNotUpdated)
    }
}

impl ViewState {
    /// The camera as seen from an effect's model space.
    pub fn lens(&self, world_from_model: DMat4) -> Lens {
        self.projection.lens(world_from_model)
    }
}
