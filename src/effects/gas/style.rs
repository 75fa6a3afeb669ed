use glam::Vec3;

use crate::Result;
use crate::support::check;
use crate::view::{FireLook, MarchQuality};

/// How a [`Gas`](crate::Gas) looks, and what drawing it may cost. Lengths are in its model space.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
#[non_exhaustive]
pub struct GasStyle {
    /// The share of the light that smoke scatters, from 0 to 1: near 1 for steam, and 0.1 for soot.
    pub color: [f32; 3],
    /// A length d of smoke at 1 lets exp(-extinction d) of the light through.
    pub extinction: f32,
    /// From -0.95 to 0.95: above 0, smoke is brighter with the light behind it.
    pub anisotropy: f32,
    /// From 0 to 1: how much light has scattered more than once, which softens the shadows.
    pub bounce: f32,
    /// Scales the smoke's shadow on itself, up to 10. 1 is true to its extinction.
    pub shadow: f32,
    /// The same as `extinction`, for flame. More makes flames more solid, and brighter.
    pub flame_extinction: f32,
    /// The luminance of a thick flame at 1,800 K, where a white wall in a sun of 1 has 1.
    pub flame_brightness: f32,
    /// From 0 to 1: how much of a black body's steep rise in brightness with heat is kept.
    pub flame_contrast: f32,
    /// Multiplies the black body's colour.
    pub flame_tint: [f32; 3],
    /// Scales the fire's light on its own smoke, up to 100. 1 is true to its brightness.
    pub glow: f32,
    /// How far detail that rides the flow displaces the picture, in voxels, up to 3.5.
    pub detail: f32,
    /// The size of its largest features, in voxels, from 1 to 1,000.
    pub detail_voxels: f32,
    /// For how many seconds it rides before a new pattern has taken over.
    pub detail_life: f32,
    /// From 0 to 0.25: the share of the grid in which the picture fades out toward an open side.
    pub edge_fade_share: f32,
    /// The length of a ray's steps, in voxels, from 0.25 to 8.
    pub step_voxels: f32,
    /// One ray for so many pixels each way, up to 8.
    pub downscale: u32,
}

impl Default for GasStyle {
    /// Grey smoke, for a grid of about a metre.
    fn default() -> Self {
        Self {
            color: [0.6; 3],
            extinction: 10.0,
            anisotropy: 0.3,
            bounce: 0.7,
            shadow: 1.0,
            flame_extinction: 10.0,
            flame_brightness: 2.0,
            flame_contrast: 0.4,
            flame_tint: [1.0; 3],
            glow: 1.0,
            detail: 1.0,
            detail_voxels: 10.0,
            detail_life: 0.25,
            edge_fade_share: 0.2,
            step_voxels: 1.0,
            downscale: 2,
        }
    }
}

impl GasStyle {
    setters! {
        with_color => color: into [f32; 3],
        with_extinction => extinction: f32,
        with_anisotropy => anisotropy: f32,
        with_bounce => bounce: f32,
        with_shadow => shadow: f32,
        with_flame_extinction => flame_extinction: f32,
        with_flame_brightness => flame_brightness: f32,
        with_flame_contrast => flame_contrast: f32,
        with_flame_tint => flame_tint: into [f32; 3],
        with_glow => glow: f32,
        with_detail => detail: f32,
        with_detail_voxels => detail_voxels: f32,
        with_detail_life => detail_life: f32,
        with_edge_fade_share => edge_fade_share: f32,
        with_step_voxels => step_voxels: f32,
        with_downscale => downscale: u32,
    }

    pub(super) fn look(&self, voxel_size: f32) -> FireLook {
        // A voxel this thick is opaque at any smoke worth the name, and sums of such stay finite.
        const MAX_DEPTH: f32 = 1e4;
        FireLook {
            color: self.color,
            extinction: (self.extinction * voxel_size).min(MAX_DEPTH),
            flame_color: self.flame_tint.map(|tint| tint * self.flame_brightness),
            flame_extinction: (self.flame_extinction * voxel_size).min(MAX_DEPTH),
            contrast: self.flame_contrast,
            _pad: [0.0; 3],
        }
    }

    /// The fire's luminance has its tint's in it already. Later bounces add to its light, as they
    /// do to any other.
    pub(super) fn glow_color(&self) -> Vec3 {
        let tint = Vec3::from(self.flame_tint).normalize_or_zero() * 3_f32.sqrt();
        tint * self.glow * (1.0 + self.bounce)
    }

    /// Only fog has a budget of steps, and a flame changes too fast for the temporal filter.
    pub(super) fn quality(&self) -> MarchQuality {
        MarchQuality { steps: 1, jitter: 1.0, downscale: self.downscale, temporal_frames: 1 }
    }

    pub(super) fn check(&self) -> Result<()> {
        use crate::shaders::view::media::cloud::MAX_DISPLACEMENT;
        for (name, value, range) in [
            ("style.extinction", self.extinction, check::NOT_NEGATIVE),
            ("style.anisotropy", self.anisotropy, -0.95..=0.95),
            ("style.bounce", self.bounce, check::UNIT),
            ("style.shadow", self.shadow, 0.0..=10.0),
            ("style.flame_extinction", self.flame_extinction, check::NOT_NEGATIVE),
            ("style.flame_brightness", self.flame_brightness, check::NOT_NEGATIVE),
            ("style.flame_contrast", self.flame_contrast, check::UNIT),
            ("style.glow", self.glow, 0.0..=100.0),
            ("style.detail", self.detail, 0.0..=MAX_DISPLACEMENT),
            ("style.detail_voxels", self.detail_voxels, 1.0..=1000.0),
            ("style.detail_life", self.detail_life, 1e-3..=1000.0),
            ("style.edge_fade_share", self.edge_fade_share, 0.0..=0.25),
            ("style.step_voxels", self.step_voxels, 0.25..=8.0),
        ] {
            check::number(name, value, range)?;
        }
        check::numbers("style.color", &self.color, check::UNIT)?;
        check::numbers("style.flame_tint", &self.flame_tint, 0.0..=100.0)?;
        check::number("style.downscale", self.downscale, 1..=8)
    }
}
