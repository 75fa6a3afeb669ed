use crate::Result;
use crate::support::check;

/// What a surface is made of. Colours are linear RGB.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
#[non_exhaustive]
pub struct Material {
    /// From 0 to 1, and multiplied by the balls' own. It is what a matt surface or a metal
    /// reflects, and what [`tint_distance`](Self::tint_distance) of a clear one lets through.
    pub color: [f32; 3],
    /// From 0, a mirror, to 1, matt.
    pub roughness: f32,
    /// Light of its own.
    pub emission: [f32; 3],
    /// From 0, a liquid or plastic, to 1, a metal.
    pub metallic: f32,
    /// From 0, opaque, to 1, clear. What is seen through it is the view's
    /// [`scene_color`](crate::ViewInput::scene_color), or else the environment.
    pub transmission: f32,
    /// From 1 to 4. It sets how much light bends, and how much a non-metal reflects.
    pub refractive_index: f32,
    /// In model units.
    pub tint_distance: f32,
}

impl Default for Material {
    /// Glossy, light grey paint.
    fn default() -> Self {
        Self {
            color: [0.8; 3],
            roughness: 0.15,
            emission: [0.0; 3],
            metallic: 0.0,
            transmission: 0.0,
            refractive_index: 1.5,
            tint_distance: 1.0,
        }
    }
}

impl Material {
    /// A glossy black oil.
    pub fn ferrofluid() -> Self {
        Self {
            color: [0.004, 0.003, 0.002],
            roughness: 0.06,
            refractive_index: 1.9,
            ..Self::default()
        }
    }

    /// A polished metal. Coloured balls make it gold or copper.
    pub fn chrome() -> Self {
        Self { color: [0.78, 0.8, 0.82], roughness: 0.04, metallic: 1.0, ..Self::default() }
    }

    /// Clear glass, which coloured balls tint.
    pub fn glass() -> Self {
        Self { color: [1.0; 3], roughness: 0.03, transmission: 1.0, ..Self::default() }
    }

    /// Water, slightly blue over one unit.
    pub fn water() -> Self {
        Self { color: [0.6, 0.88, 0.95], refractive_index: 1.333, ..Self::glass() }
    }

    /// Honey, which is amber over a few centimetres if the unit is a metre.
    pub fn honey() -> Self {
        Self {
            color: [0.92, 0.5, 0.05],
            refractive_index: 1.49,
            tint_distance: 0.02,
            ..Self::glass()
        }
    }

    /// Wet, brown mud.
    pub fn mud() -> Self {
        Self {
            color: [0.13, 0.075, 0.035],
            roughness: 0.22,
            refractive_index: 1.35,
            ..Self::default()
        }
    }

    setters! {
        with_color => color: into [f32; 3],
        with_roughness => roughness: f32,
        with_emission => emission: into [f32; 3],
        with_metallic => metallic: f32,
        with_transmission => transmission: f32,
        with_refractive_index => refractive_index: f32,
        with_tint_distance => tint_distance: f32,
    }

    /// `name` is the material's, in an error.
    pub(super) fn check(&self, name: impl std::fmt::Display) -> Result<()> {
        check::numbers(format_args!("{name}.color"), &self.color, check::UNIT)?;
        check::number(format_args!("{name}.roughness"), self.roughness, check::UNIT)?;
        check::numbers(
            format_args!("{name}.emission"),
            &self.emission,
            0.0..=check::LARGEST_HALF_FLOAT,
        )?;
        check::number(format_args!("{name}.metallic"), self.metallic, check::UNIT)?;
        check::number(format_args!("{name}.transmission"), self.transmission, check::UNIT)?;
        check::number(format_args!("{name}.refractive_index"), self.refractive_index, 1.0..=4.0)?;
        check::number(format_args!("{name}.tint_distance"), self.tint_distance, check::POSITIVE)
    }
}
