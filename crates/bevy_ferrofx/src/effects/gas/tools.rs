//! What feeds and places a gas.

use bevy::prelude::*;
use ferrofx::Shape;

use crate::EffectShape;
use crate::effects::collider::{ToolOwner, obstacle};
use crate::mirror::Mirror;
use crate::tracking::{Motion, Track};

mirror! {
    /// Makes, blows or removes gas in its shape, all along its entity's path. Its `margin` and
    /// `velocity` are in the entity's space.
    #[derive(Component)]
    #[reflect(Component, Default)]
    #[require(Transform)]
    pub struct GasEmitter(GasEmitter = ferrofx::GasEmitter::new(Shape::sphere([0.0; 3], 0.0))) {
        with_margin => margin: f32,
        with_smoke => smoke: f32,
        with_heat => heat: f32,
        with_fuel => fuel: f32,
        with_rate => rate: f32,
        with_flicker => flicker: f32,
        with_color => color: Option<Color>,
        with_velocity => velocity: Vec3,
        with_drag => drag: f32,
        with_swell => swell: f32,
        with_erase => erase: f32,
        with_burst_seconds => burst_seconds: f32,
    }
    with {
        /// Where it acts. That of a preset is a point, which its `margin` makes a ball.
        with_shape => shape: EffectShape = Sphere::new(0.0).into(),
        /// Makes it act only for its `burst_seconds`, whenever it is inserted or changed.
        with_burst => is_burst: bool = false,
    }
}

macro_rules! presets {
    ($($name:ident: $is_burst:literal),*) => {$(
        #[doc = concat!("For [`Gas::", stringify!($name), "`](crate::Gas::", stringify!($name), ").")]
        pub fn $name(height: f32) -> Self {
            Self::from_core(ferrofx::GasEmitter::$name([0.0; 3], height)).with_burst($is_burst)
        }
    )*};
}

impl GasEmitter {
    /// One that does nothing until it is given an amount.
    pub fn new(shape: impl Into<EffectShape>) -> Self {
        let idle = ferrofx::GasEmitter::new(Shape::sphere([0.0; 3], 0.0));
        Self::from_core(idle).with_shape(shape.into())
    }

    presets!(smoke: false, steam: false, campfire: false, explosion: true);

    pub(super) fn placed(&self, shape: Shape, motion: &Motion) -> ferrofx::GasEmitter {
        (self.to_core().with_source(obstacle(shape, motion)))
            .with_margin(self.margin * motion.scale())
            .with_velocity(motion.place.transform_vector3(self.velocity))
    }
}

impl Default for GasEmitter {
    /// For the default [`Gas`](crate::Gas).
    fn default() -> Self {
        Self::campfire(3.0)
    }
}

impl Track for GasEmitter {
    type Owner = ToolOwner;

    fn shape(&self) -> Option<EffectShape> {
        Some(self.shape)
    }
}

/// Has a gas's grid follow this entity, such as a torch, while the gas in it stays where it is.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Default)]
#[require(Transform)]
pub struct GasFocus;

impl Track for GasFocus {
    type Owner = ToolOwner;
}
