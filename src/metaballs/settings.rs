use crate::{Result, check};

/// How [`Metaballs`](crate::Metaballs) are traced and how they look. Colour is each ball's own.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MetaballSettings {
    /// From 0, a mirror, to 1, matt.
    pub roughness: f32,
    /// From 0, a coloured liquid or plastic, to 1, a metal.
    pub metallic: f32,
    /// How many safe steps a ray may take, up to 4,096. After that it goes on in fixed strides,
    /// which can miss thin edges. The default is more than all but grazing rays need.
    pub step_budget: u32,
    /// From 0 to 1: how much those strides are offset for each pixel and frame, which turns
    /// their bands into fine grain. At 0 a still scene gives a still picture.
    pub jitter: f32,
}

impl Default for MetaballSettings {
    fn default() -> Self {
        Self { roughness: 0.15, metallic: 0.0, step_budget: 128, jitter: 1.0 }
    }
}

impl MetaballSettings {
    setters! {
        with_roughness => roughness: f32,
        with_metallic => metallic: f32,
        with_step_budget => step_budget: u32,
        with_jitter => jitter: f32,
    }

    pub(super) fn check(&self) -> Result<()> {
        check::number("roughness", self.roughness, check::UNIT)?;
        check::number("metallic", self.metallic, check::UNIT)?;
        check::number("step_budget", self.step_budget, 0..=4096)?;
        check::number("jitter", self.jitter, check::UNIT)
    }
}
