//! The one lighting model. All colours are linear RGB.

use super::{Lamp, LightHook, ShadowMap};
use crate::shaders::view::lighting::MAX_LAMPS;
use crate::support::check;
use crate::{Context, Result, wgpu};

/// The light on every effect in a view. Give it the host's values, so that effects sit in the
/// scene.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
#[non_exhaustive]
pub struct Lighting {
    /// Toward the sun, in world space.
    pub sun_direction: [f32; 3],
    /// How bright the sun makes a matt white surface that faces it.
    pub sun_color: [f32; 3],
    /// The sun's shadows: one map, or cascades.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub sun_shadow: Option<ShadowMap>,
    /// Plain lamps. With [`lamps`](Self::lamps), there may be 128.
    pub point_lights: Vec<PointLight>,
    /// Spot lights, and point lights that may have shadows.
    pub lamps: Vec<Lamp>,
    /// Adds the lights of an engine's own shaders.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub hook: Option<LightHook>,
    /// Light from all directions, in addition to the sky's.
    pub ambient: [f32; 3],
    /// The environment, which surfaces reflect and are lit by.
    pub sky: Sky,
    /// Takes the place of the sky's colours: six square layers that can be filtered, looked up by
    /// world-space direction. Rough surfaces use its mip levels, and matt ones the last.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub cubemap: Option<wgpu::Texture>,
    /// Multiplies the light before tone mapping.
    pub exposure: f32,
    /// Leave this off where the host tone maps the whole picture.
    pub tone_mapping: ToneMapping,
}

impl Default for Lighting {
    /// Daylight with +Y up.
    fn default() -> Self {
        Self {
            sun_direction: [0.45, 0.75, 0.5],
            sun_color: [0.9, 0.85, 0.75],
            sun_shadow: None,
            point_lights: Vec::new(),
            lamps: Vec::new(),
            hook: None,
            ambient: [0.0; 3],
            sky: Sky::default(),
            cubemap: None,
            exposure: 1.0,
            tone_mapping: ToneMapping::None,
        }
    }
}

impl Lighting {
    setters! {
        with_sun_direction => sun_direction: into [f32; 3],
        with_sun_color => sun_color: into [f32; 3],
        with_sun_shadow => sun_shadow: into Option<ShadowMap>,
        with_point_lights => point_lights: into Vec<PointLight>,
        with_lamps => lamps: into Vec<Lamp>,
        with_hook => hook: into Option<LightHook>,
        with_ambient => ambient: into [f32; 3],
        with_sky => sky: Sky,
        with_exposure => exposure: f32,
        with_tone_mapping => tone_mapping: ToneMapping,
    }

    /// Sets [`cubemap`](Self::cubemap).
    #[must_use]
    pub fn with_cubemap(self, texture: &wgpu::Texture) -> Self {
        Self { cubemap: Some(texture.clone()), ..self }
    }

    pub(super) fn check(&self, context: &Context) -> Result<()> {
        if let Some(cubemap) = &self.cubemap {
            context.require_cubemap("lighting.cubemap", cubemap)?;
        }
        check::direction("lighting.sun_direction", self.sun_direction)?;
        check::direction("lighting.sky.up", self.sky.up)?;
        check::number("lighting.exposure", self.exposure, check::NOT_NEGATIVE)?;
        for (name, color) in [
            ("lighting.sun_color", self.sun_color),
            ("lighting.ambient", self.ambient),
            ("lighting.sky.zenith", self.sky.zenith),
            ("lighting.sky.horizon", self.sky.horizon),
            ("lighting.sky.ground", self.sky.ground),
        ] {
            check::numbers(name, &color, check::NOT_NEGATIVE)?;
        }
        let count = (self.point_lights.len() + self.lamps.len()) as u64;
        check::at_most("point lights and lamps", count, MAX_LAMPS.into(), "pass the nearest ones")?;
        for (index, &light) in self.point_lights.iter().enumerate() {
            Lamp::from(light).check("lighting.point_lights", index)?;
        }
        (self.lamps.iter().enumerate())
            .try_for_each(|(index, lamp)| lamp.check("lighting.lamps", index))
    }
}

/// A lamp that shines equally in all directions. A [`Lamp`] can also have a cone and shadows.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PointLight {
    /// In world space.
    pub position: [f32; 3],
    /// How bright it makes a matt white surface one unit away. It falls with distance squared.
    pub color: [f32; 3],
    /// The distance at which it has faded out altogether.
    pub range: f32,
}

serializable! {
    PointLight(position: [f32; 3], color: [f32; 3]) => Self::new(position, color);
    optional: range;
}

impl PointLight {
    /// A lamp of unlimited range.
    pub fn new(position: impl Into<[f32; 3]>, color: impl Into<[f32; 3]>) -> Self {
        Self { position: position.into(), color: color.into(), range: check::HUGE }
    }

    setters! {
        with_range => range: f32,
    }
}

/// An environment that fades from the zenith to the horizon, over a plain ground.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
#[non_exhaustive]
pub struct Sky {
    /// The colour straight up.
    pub zenith: [f32; 3],
    /// The colour just above the horizon.
    pub horizon: [f32; 3],
    /// The colour below the horizon.
    pub ground: [f32; 3],
    /// The world's up axis.
    pub up: [f32; 3],
}

impl Default for Sky {
    fn default() -> Self {
        Self::new([0.16, 0.28, 0.55], [0.7, 0.75, 0.8], [0.12, 0.11, 0.1])
    }
}

impl Sky {
    /// A sky with +Y up.
    pub fn new(
        zenith: impl Into<[f32; 3]>,
        horizon: impl Into<[f32; 3]>,
        ground: impl Into<[f32; 3]>,
    ) -> Self {
        Self {
            zenith: zenith.into(),
            horizon: horizon.into(),
            ground: ground.into(),
            up: [0.0, 1.0, 0.0],
        }
    }

    setters! {
        with_up => up: into [f32; 3],
    }
}

/// How light above 1 is brought into the display's range.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
#[non_exhaustive]
pub enum ToneMapping {
    /// Float targets keep it, and others clip it.
    #[default]
    None,
    /// Narkowicz's fit of the ACES curve.
    Filmic,
}
