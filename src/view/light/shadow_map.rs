//! The host's shadow maps, as it describes them.

use crate::{Camera, wgpu};

/// The shadows of one light: a depth texture that the host has drawn, and the cameras that it drew
/// it with.
///
/// Several lights may share a texture, by its layers or as an atlas. A
/// [`Lighting`](crate::Lighting) may have four textures, and 96 views in all.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ShadowMap {
    /// 2D, an array or a cube, in a depth format, with one sample and `TEXTURE_BINDING`.
    pub texture: wgpu::Texture,
    /// The comparison that it was drawn with: `Less` or `LessEqual`, or for reverse Z `Greater` or
    /// `GreaterEqual`.
    pub compare: wgpu::CompareFunction,
    /// A spot light's one view, a point light's six in any order, or the sun's cascades from the
    /// finest on. A point takes the first that sees it, and is lit if none does.
    pub views: Vec<ShadowView>,
    /// How far a point is moved toward the light before it is looked up, in world units.
    pub depth_bias: f32,
    /// How far it is moved off its surface, in texels of the map.
    pub normal_bias: f32,
    /// From 0 to 7. Shadows are filtered over a square of twice this plus one texels each way.
    pub filter_radius: u32,
    /// From 0 to 1: the share of a cascade's [`split`](ShadowView::split), or else of its half
    /// width, over which it fades into the next.
    pub cascade_blend: f32,
}

impl ShadowMap {
    /// A map with the default bias, filtered over 3x3 texels.
    pub fn new(
        texture: &wgpu::Texture,
        compare: wgpu::CompareFunction,
        views: impl IntoIterator<Item = ShadowView>,
    ) -> Self {
        Self {
            texture: texture.clone(),
            compare,
            views: views.into_iter().collect(),
            depth_bias: 0.0,
            normal_bias: 1.5,
            filter_radius: 1,
            cascade_blend: 0.1,
        }
    }

    setters! {
        with_depth_bias => depth_bias: f32,
        with_normal_bias => normal_bias: f32,
        with_filter_radius => filter_radius: u32,
        with_cascade_blend => cascade_blend: f32,
    }
}

/// One picture in a [`ShadowMap`]: a cascade, a face of a cube, or all that a spot light sees.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ShadowView {
    /// What it was drawn with. If you keep one matrix from world to clip space, give that as the
    /// projection, and the identity as the view.
    pub camera: Camera,
    /// The texture's layer that it was drawn into. A cube's faces are its layers.
    pub layer: u32,
    /// In an atlas: the corner and the size of its viewport, in texels.
    pub viewport: Option<[[u32; 2]; 2]>,
    /// For a cascade: the depth in the main camera's view space at which the host turns to the
    /// next. Give it, and effects turn at the same place. Without it, they use all that it sees.
    pub split: Option<f32>,
}

impl ShadowView {
    /// One that fills a layer.
    pub fn new(camera: Camera, layer: u32) -> Self {
        Self { camera, layer, viewport: None, split: None }
    }

    setters! {
        with_split => split: into Option<f32>,
    }

    /// Sets [`viewport`](Self::viewport).
    #[must_use]
    pub fn with_viewport(self, corner: impl Into<[u32; 2]>, size: impl Into<[u32; 2]>) -> Self {
        Self { viewport: Some([corner.into(), size.into()]), ..self }
    }
}
