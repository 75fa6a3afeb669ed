//! Lights that have a place.

use std::f32::consts::FRAC_PI_2;

use super::{PointLight, ShadowMap};
use crate::Result;
use crate::support::check;

/// A point light or a spot light, perhaps with shadows.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Lamp {
    /// In world space.
    pub position: [f32; 3],
    /// How bright it makes a matt white surface one unit away. It falls with distance squared.
    pub color: [f32; 3],
    /// The distance at which it has faded out altogether. Beyond that, it costs nothing.
    pub range: f32,
    /// Makes it a spot light.
    pub cone: Option<Cone>,
    /// One view for a spot light, or six for a point light.
    pub shadow: Option<ShadowMap>,
}

serializable! {
    Lamp(position: [f32; 3], color: [f32; 3]) => Self::point(position, color);
    optional: range, cone;
    left_out: shadow;
}

/// Where a spot light shines. It fades from the inner angle to the outer, as glTF's do.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
#[non_exhaustive]
pub struct Cone {
    /// Away from the lamp, in world space.
    pub direction: [f32; 3],
    /// Up to this many radians from the direction, it is at full strength.
    pub inner_angle: f32,
    /// From this many on, it is dark. It is at most a right angle.
    pub outer_angle: f32,
}

impl Lamp {
    /// One of unlimited range that shines equally in all directions.
    pub fn point(position: impl Into<[f32; 3]>, color: impl Into<[f32; 3]>) -> Self {
        PointLight::new(position, color).into()
    }

    /// One of unlimited range that shines into a [`Cone`] with these inner and outer angles.
    pub fn spot(
        position: impl Into<[f32; 3]>,
        color: impl Into<[f32; 3]>,
        direction: impl Into<[f32; 3]>,
        [inner_angle, outer_angle]: [f32; 2],
    ) -> Self {
        let cone = Cone { direction: direction.into(), inner_angle, outer_angle };
        Self { cone: Some(cone), ..Self::point(position, color) }
    }

    setters! {
        with_range => range: f32,
        with_shadow => shadow: into Option<ShadowMap>,
    }

    /// Checks all but its shadow. Errors call it `list[index]`.
    pub(super) fn check(&self, list: &str, index: usize) -> Result<()> {
        let name = |field| check::Field(list, index, field);
        check::numbers(name("position"), &self.position, check::ANY)?;
        check::numbers(name("color"), &self.color, check::NOT_NEGATIVE)?;
        check::number(name("range"), self.range, check::POSITIVE)?;
        let Some(cone) = self.cone else { return Ok(()) };
        check::direction(name("cone.direction"), cone.direction)?;
        check::number(name("cone.outer_angle, in radians,"), cone.outer_angle, 0.0..=FRAC_PI_2)?;
        check::number(name("cone.inner_angle"), cone.inner_angle, 0.0..=cone.outer_angle)
    }
}

impl From<PointLight> for Lamp {
    fn from(PointLight { position, color, range }: PointLight) -> Self {
        Self { position, color, range, cone: None, shadow: None }
    }
}
