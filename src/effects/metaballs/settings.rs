use super::Material;
use crate::Result;
use crate::support::check;

/// How [`Metaballs`](crate::Metaballs) look, and what they may cost.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
#[non_exhaustive]
pub struct MetaballSettings {
    /// What the surface is made of.
    pub material: Material,
    /// From 0 to 1: how much it shades itself from the sun. Above 0 it costs a ray a pixel.
    pub shadow: f32,
    /// The sun's radius for those shadows, in radians up to 0.5.
    pub shadow_softness: f32,
    /// From 0 to 1: how much its creases are darkened.
    pub occlusion: f32,
    /// How far occlusion reaches, in model units. `None` follows the size of the balls.
    pub occlusion_radius: Option<f32>,
    /// Measures thickness even for an opaque material, for a hook or the host to use.
    pub thickness: bool,
    /// Blends silhouettes by the share of each pixel that they cover.
    pub antialiasing: bool,
    /// How many safe steps a ray may take, up to 4,096. After that it goes on in fixed strides,
    /// which can miss thin edges. The default is more than all but grazing rays need.
    pub step_budget: u32,
    /// From 0 to 1: how much those strides are offset for each pixel and frame, which turns
    /// their bands into fine grain. At 0 a still scene gives a still picture.
    pub jitter: f32,
    /// One ray for this many pixels each way, up to 4. Silhouettes stay sharp. Views without colour
    /// always trace every pixel.
    pub downscale: u32,
    /// Takes the surface from a coarse copy of the field, instead of the exact sum. It is within
    /// about 1% of a ball's reach, and the finest points are blunter.
    pub baked: bool,
    /// From 0 to 1: how much a baked surface's normals are evened out where it is nearly flat,
    /// which turns the orange peel of a still pool into a mirror.
    pub smoothing: f32,
    /// Skips what lies behind the view's `scene_depth`, which the draw must then be tested against.
    /// Turn it on unless you read hidden parts from [`surface`](crate::Metaballs::surface).
    pub depth_culling: bool,
}

impl Default for MetaballSettings {
    fn default() -> Self {
        Self {
            material: Material::default(),
            shadow: 0.0,
            shadow_softness: 0.08,
            occlusion: 0.0,
            occlusion_radius: None,
            thickness: false,
            antialiasing: true,
            step_budget: 128,
            jitter: 1.0,
            downscale: 1,
            baked: false,
            smoothing: 0.0,
            depth_culling: false,
        }
    }
}

impl MetaballSettings {
    /// A quarter of the rays, at a baked surface.
    pub fn phone() -> Self {
        Self { step_budget: 12, downscale: 2, baked: true, ..Self::default() }
    }

    setters! {
        with_material => material: Material,
        with_shadow => shadow: f32,
        with_shadow_softness => shadow_softness: f32,
        with_occlusion => occlusion: f32,
        with_occlusion_radius => occlusion_radius: into Option<f32>,
        with_thickness => thickness: bool,
        with_antialiasing => antialiasing: bool,
        with_step_budget => step_budget: u32,
        with_jitter => jitter: f32,
        with_downscale => downscale: u32,
        with_baked => baked: bool,
        with_smoothing => smoothing: f32,
        with_depth_culling => depth_culling: bool,
    }

    pub(super) fn check(&self) -> Result<()> {
        self.material.check("material")?;
        check::number("shadow", self.shadow, check::UNIT)?;
        check::number("shadow_softness", self.shadow_softness, 0.0..=0.5)?;
        check::number("occlusion", self.occlusion, check::UNIT)?;
        check::number("occlusion_radius", self.occlusion_radius.unwrap_or(1.0), check::POSITIVE)?;
        check::number("step_budget", self.step_budget, 0..=4096)?;
        check::number("jitter", self.jitter, check::UNIT)?;
        check::number("smoothing", self.smoothing, check::UNIT)?;
        check::number("downscale", self.downscale, 1..=4)
    }
}
