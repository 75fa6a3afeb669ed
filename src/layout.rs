//! The GPU layouts through which effects, and the host's own shaders, meet.

use crate::check::{self, Field};
use crate::{Result, wgpu};

twin! {
    /// One metaball: 32 bytes, laid out like the WGSL
    /// `struct Ball { center: vec3f, radius: f32, color: vec3f, blend: f32 }`.
    pub struct Ball {
        /// In the effect's model space.
        pub center: [f32; 3],
        /// The ball's size when it is alone.
        pub radius: f32,
        /// Linear RGB, from 0 to 1. Colours mix where balls join.
        pub color: [f32; 3],
        /// How far beyond its radius the ball draws others in: two equal balls join when their gap
        /// is under 0.413 of this. Less than 1% of the radius counts as 1%.
        pub blend: f32,
    }
}

impl Ball {
    /// A sharper ball would be thinner than the samples that find its normal are apart.
    pub(crate) const MIN_BLEND_SHARE: f32 = 0.01;

    /// A light grey ball that blends over its own radius.
    pub fn new(center: impl Into<[f32; 3]>, radius: f32) -> Self {
        Self { center: center.into(), radius, color: [0.8; 3], blend: radius }
    }

    setters! {
        with_color => color: into [f32; 3],
        with_blend => blend: f32,
    }

    pub(crate) fn check(&self, index: usize) -> Result<()> {
        let name = |field| Field("balls", index, field);
        check::numbers(name("center"), &self.center, check::ANY)?;
        check::number(name("radius"), self.radius, check::NOT_NEGATIVE)?;
        check::numbers(name("color"), &self.color, check::UNIT)?;
        check::number(name("blend"), self.blend, check::NOT_NEGATIVE)
    }
}

/// The format of a flow texture, which has one texel for each cell of a fluid.
///
/// | Channel | Holds |
/// |---|---|
/// | R, G | Velocity at the cell's centre along the grid's two axes, in units a second |
/// | B | Density |
/// | A | 1 in fluid, 0 in an obstacle |
///
/// Texel (0, 0) is the cell at the grid's origin.
pub const FLOW_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba16Float;

twin! {
    /// A posed mesh vertex: 32 bytes, with the position at offset 0 and the normal at 16.
    pub struct PosedVertex {
        /// In the effect's model space.
        pub position: [f32; 3],
        _pad0: f32,
        /// Of unit length, or zero where the pose has collapsed the surface.
        pub normal: [f32; 3],
        _pad1: f32,
    }
}

impl PosedVertex {
    pub(crate) fn new(position: impl Into<[f32; 3]>, normal: impl Into<[f32; 3]>) -> Self {
        Self { position: position.into(), normal: normal.into(), ..Self::default() }
    }
}
