//! What the host tells a view in each frame.

use crate::gpu::HostLayer;
use crate::support::check;
use crate::{Camera, Context, Lighting, Result, wgpu};

/// What a [`View`](crate::View) shows this frame.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ViewInput {
    /// The host's camera, without the [`jitter`](Self::jitter).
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
    /// holds what the [`Target`](crate::Target) does, and is likewise read by `prepare` alone.
    pub scene_color: Option<wgpu::Texture>,
    /// Where the viewport's top left pixel lies in those textures.
    pub corner: [u32; 2],
    /// Which layer of `scene_depth` is this view's, if that is an array.
    pub depth_layer: Option<u32>,
    /// Likewise, of `scene_color`.
    pub color_layer: Option<u32>,
    /// For temporal anti-aliasing: how far the host moves its picture in this frame, to the right
    /// and down, in pixels from -1 to 1. Effects move with it, and motion vectors leave it out.
    pub jitter: [f32; 2],
    /// Last frame's camera, without its jitter, for [motion vectors](crate::MotionVectors). `None`
    /// is a camera that has not moved, or a cut.
    pub previous_camera: Option<Camera>,
    /// Whether metaballs also give their [material](crate::SurfaceTextures::material) as textures,
    /// for a host that lights them itself.
    pub deferred: bool,
    /// For a sun's cascade: how far before the near plane effects still cast, in world units. They
    /// get the near plane's depth there, as meshes do under depth clamping. Above 0, it needs an
    /// orthographic camera and a [view without colour](crate::Target::depth_only).
    pub caster_reach: f32,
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
            depth_layer: None,
            color_layer: None,
            jitter: [0.0; 2],
            previous_camera: None,
            deferred: false,
            caster_reach: 0.0,
        }
    }

    setters! {
        with_lighting => lighting: Lighting,
        with_corner => corner: into [u32; 2],
        with_jitter => jitter: into [f32; 2],
        with_previous_camera => previous_camera: into Option<Camera>,
        with_deferred => deferred: bool,
        with_caster_reach => caster_reach: f32,
    }

    /// Sets [`scene_depth`](Self::scene_depth).
    #[must_use]
    pub fn with_scene_depth(self, texture: &wgpu::Texture) -> Self {
        Self { scene_depth: Some(texture.clone()), depth_layer: None, ..self }
    }

    /// Sets [`scene_color`](Self::scene_color).
    #[must_use]
    pub fn with_scene_color(self, texture: &wgpu::Texture) -> Self {
        Self { scene_color: Some(texture.clone()), color_layer: None, ..self }
    }

    /// Sets [`scene_depth`](Self::scene_depth) to one layer of an array.
    #[must_use]
    pub fn with_scene_depth_layer(self, texture: &wgpu::Texture, layer: u32) -> Self {
        Self { depth_layer: Some(layer), ..self.with_scene_depth(texture) }
    }

    /// Sets [`scene_color`](Self::scene_color) to one layer of an array.
    #[must_use]
    pub fn with_scene_color_layer(self, texture: &wgpu::Texture, layer: u32) -> Self {
        Self { color_layer: Some(layer), ..self.with_scene_color(texture) }
    }

    pub(super) fn check_caster_reach(&self, is_for_cascade: bool) -> Result<()> {
        check::number("caster_reach", self.caster_reach, check::NOT_NEGATIVE)?;
        if self.caster_reach == 0.0 || (is_for_cascade && self.scene_depth.is_none()) {
            return Ok(());
        }
        let expected = "0, except with an orthographic camera, no colour and no `scene_depth`";
        Err(check::invalid("caster_reach", self.caster_reach, expected))
    }

    pub(super) fn checked_color(&self, context: &Context) -> Result<Option<HostLayer>> {
        let (name, Some(color)) = ("scene_color", &self.scene_color) else { return Ok(None) };
        let layer = context.host_layer(name, color, self.color_layer, "with_scene_color_layer")?;
        context.require_floats(name, color, true)?;
        self.require_inside(name, color).map(|()| Some(layer))
    }

    pub(super) fn checked_depth(&self, context: &Context) -> Result<Option<HostLayer>> {
        let (name, Some(depth)) = ("scene_depth", &self.scene_depth) else { return Ok(None) };
        // First, since no other usage or layer would make such a texture fit.
        context.require_depth(name, depth)?;
        let layer = context.host_layer(name, depth, self.depth_layer, "with_scene_depth_layer")?;
        self.require_inside(name, depth).map(|()| Some(layer))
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
