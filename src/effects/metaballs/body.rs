//! Bodies: several sets of balls in one effect.

use glam::{DMat3, DMat4, Vec3};

use super::Material;
use crate::shaders::effects::metaballs::bodies::RED_PER_BODY;
use crate::support::check;
use crate::{Ball, BallBuffer, Matrix, Result};

/// How far a body's axes may be from square and equally long, as a share: rounding, and no more.
const SHAPE_TOLERANCE: f64 = 2e-3;

/// A set of balls with a place and a material of its own, for
/// [`Metaballs::set_bodies`](crate::Metaballs::set_bodies).
#[derive(Clone, Debug)]
pub struct Body<'a> {
    pub(super) balls: Source<'a>,
    pub(super) previous_centers: Option<&'a [[f32; 3]]>,
    transform: Matrix,
    material: Option<Material>,
}

#[derive(Clone, Debug)]
pub(super) enum Source<'a> {
    Slice(&'a [Ball]),
    Buffer(BallBuffer),
}

impl<'a> Body<'a> {
    /// These balls, unmoved, in the material of the effect's settings.
    pub fn new(balls: &'a [Ball]) -> Self {
        Self::of(Source::Slice(balls))
    }

    /// Likewise, the balls of a GPU buffer, such as
    /// [`Ferrofluid::balls`](crate::Ferrofluid::balls).
    pub fn from_buffer(balls: &BallBuffer) -> Self {
        Self::of(Source::Buffer(balls.clone()))
    }

    fn of(balls: Source<'a>) -> Self {
        let transform = glam::Mat4::IDENTITY.to_cols_array_2d();
        Self { balls, previous_centers: None, transform, material: None }
    }

    /// Places the body in the effect's model space. It may move, turn and mirror it, and scale it
    /// alike along all axes.
    #[must_use]
    pub fn with_transform(self, model_from_body: impl Into<Matrix>) -> Self {
        Self { transform: model_from_body.into(), ..self }
    }

    /// Gives the body its own material. Its `tint_distance` is in the body's units.
    #[must_use]
    pub fn with_material(self, material: Material) -> Self {
        Self { material: Some(material), ..self }
    }

    /// For [motion vectors](crate::MotionVectors): each ball's centre in the last frame, in the
    /// body's space. Give them if balls come, go or change places in the slice. Otherwise a ball is
    /// taken to be the one that had its index.
    #[must_use]
    pub fn with_previous_centers(self, centers: &'a [[f32; 3]]) -> Self {
        Self { previous_centers: Some(centers), ..self }
    }

    /// Checks all but the balls of body number `index`.
    pub(super) fn placement(&self, index: usize) -> Result<Placement> {
        let name = format!("bodies[{index}].transform");
        let transform = check::affine(&name, &self.transform)?;
        let linear = DMat3::from_mat4(transform);
        let scale = linear.determinant().abs().cbrt();
        let products = linear.transpose() * linear / (scale * scale);
        if !products.abs_diff_eq(DMat3::IDENTITY, SHAPE_TOLERANCE) {
            let expected = "one that scales alike along all axes, by more than 0 (to stretch a \
                            body, give it a Metaballs of its own)";
            return Err(check::invalid(name, self.transform, expected));
        }
        if let Some(centers) = self.previous_centers {
            let name = format!("bodies[{index}].previous_centers");
            let Source::Slice(balls) = self.balls else {
                let expected = "left out, since a buffer has its own `with_previous_centers`";
                return Err(check::invalid(name, format_args!("a slice"), expected));
            };
            check::length(&name, centers.len(), balls.len())?;
            check::each(&name, centers, check::ANY)?;
        }
        let scale = scale as f32;
        let in_model_units = |material: Material| {
            material.check(format_args!("bodies[{index}].material"))?;
            Ok(material.with_tint_distance(scale * material.tint_distance))
        };
        let material = self.material.map(in_model_units).transpose()?;
        Ok(Placement { number: index as u32, transform, scale, material })
    }
}

/// What takes a body's balls into the effect.
#[derive(Clone, Copy)]
pub(super) struct Placement {
    pub number: u32,
    pub transform: DMat4,
    pub scale: f32,
    pub material: Option<Material>,
}

impl Placement {
    /// That of an effect's balls when it has no bodies.
    pub const WHOLE: Self =
        Self { number: 0, transform: DMat4::IDENTITY, scale: 1.0, material: None };

    pub fn moved(&self, ball: &Ball) -> Ball {
        let center = self.transform.transform_point3(Vec3::from(ball.center).as_dvec3());
        Ball {
            center: center.as_vec3().into(),
            radius: self.scale * ball.radius,
            blend: self.scale * ball.blend,
            ..*ball
        }
    }

    /// With the body's number, as `shaders/effects/metaballs/bodies.wesl` reads it.
    pub fn tagged(&self, mut ball: Ball) -> Ball {
        ball.color[0] += RED_PER_BODY * self.number as f32;
        ball
    }
}
