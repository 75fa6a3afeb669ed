//! From the host's two matrices to rays and depth, assuming nothing of handedness, up axis or
//! depth direction. The algebra is done in f64 and then moved next to the camera, so that f32
//! shaders stay exact far from the origin.

use glam::{DMat4, DVec2, DVec3, Mat4, Vec4Swizzles};

use crate::support::check;
use crate::support::matrix::narrow;
use crate::{Matrix, Ray, Result};

/// The matrices that the host draws its own geometry with.
///
/// Any projection onto wgpu's depth range of 0 to 1 works: perspective or orthographic,
/// off-centre, reversed, infinite, with an oblique near plane, of either handedness. An
/// orthographic matrix does not tell which end is near, so that is taken from the
/// [`Target`](crate::Target)'s depth comparison.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Camera {
    /// From world space to view space.
    pub view: Matrix,
    /// From view space to clip space.
    pub projection: Matrix,
}

impl Camera {
    /// Takes the host's view and projection matrices.
    pub fn new(view: impl Into<Matrix>, projection: impl Into<Matrix>) -> Self {
        Self { view: view.into(), projection: projection.into() }
    }

    /// A right-handed perspective camera with +Y up, for hosts that have none of their own.
    /// `vertical_fov` is in radians. Depth is 0 at 1% of the way to `target` and 1 at infinity.
    pub fn look_at(
        eye: impl Into<[f32; 3]>,
        target: impl Into<[f32; 3]>,
        vertical_fov: f32,
        aspect_ratio: f32,
    ) -> Self {
        use glam::camera::rh::{proj::directx::perspective_infinite, view::look_at_mat4};
        let (eye, target) = (glam::Vec3::from(eye.into()), glam::Vec3::from(target.into()));
        let near = 0.01 * eye.distance(target);
        Self::new(
            look_at_mat4(eye, target, glam::Vec3::Y).to_cols_array_2d(),
            perspective_infinite(vertical_fov, aspect_ratio, near).to_cols_array_2d(),
        )
    }
}

twin! {
    /// A camera in local space: some space with its origin moved to `pivot`, beside the camera.
    pub(crate) struct Lens {
        pub clip_from_local: Matrix,
        pub local_from_clip: Matrix,
        /// The eye with w = 1, or the direction toward an orthographic viewer with w = 0.
        pub eye: [f32; 4],
        pub pivot: [f32; 3],
        /// 0, or 1 with reverse Z.
        pub near_depth: f32,
    }
}

/// A near plane is oblique if its distance varies over the picture by more than this share.
const MIN_OBLIQUENESS: f64 = 0.01;

#[derive(Clone, Debug)]
pub(super) struct Projection {
    pub clip_from_world: DMat4,
    world_from_clip: DMat4,
    pub perspective: bool,
    /// Whether rays from the eye meet the near plane at very different distances, or never.
    pub is_oblique: bool,
    near_depth: f64,
}

impl Projection {
    /// `name` is the camera's, in an error.
    pub fn new(name: &str, camera: &Camera, nearer_is_greater: bool) -> Result<Self> {
        let (view_name, name) = (format_args!("{name}.view"), format_args!("{name}.projection"));
        let view = check::affine(view_name, &camera.view)?;
        check::numbers(name, camera.projection.as_flattened(), check::ANY)?;
        let projection = Mat4::from_cols_array_2d(&camera.projection).as_dmat4();
        let clip_from_world = projection * view;
        let world_from_clip = inverse(view_name, view, &camera.view)?
            * inverse(name, projection, &camera.projection)?;

        let perspective = projection.row(3).xyz() != DVec3::ZERO;
        // An unprojected point's w is one over its distance, so it is largest at the near plane.
        let w = world_from_clip.row(3);
        let reversed = if perspective { w.z > 0.0 } else { nearer_is_greater };
        let near_depth = f64::from(u8::from(reversed));
        let near_w = w.z * near_depth + w.w;
        let is_oblique = w.x.abs() + w.y.abs() > MIN_OBLIQUENESS * near_w.abs();
        if (near_w <= 0.0 && !is_oblique) || (perspective && w.z == 0.0) {
            let expected = "column-major, with a near plane in front of the eye";
            return Err(check::invalid(name, camera.projection, expected));
        }
        Ok(Self { clip_from_world, world_from_clip, perspective, is_oblique, near_depth })
    }

    pub fn is_reversed(&self) -> bool {
        self.near_depth > 0.5
    }

    /// The same, with its picture moved by so much in normalised device coordinates.
    pub fn shifted(&self, shift: DVec2) -> Self {
        let [there, back] = [shift, -shift].map(|way| DMat4::from_translation(way.extend(0.0)));
        Self {
            clip_from_world: there * self.clip_from_world,
            world_from_clip: self.world_from_clip * back,
            ..*self
        }
    }

    /// An orthographic one with its near plane moved back by `reach`, and how many times deeper
    /// that sees.
    pub fn pulled_back(&self, reach: f32) -> (Self, f32) {
        if reach == 0.0 {
            return (self.clone(), 1.0);
        }
        let stretch = 1.0 + f64::from(reach) / self.world_from_clip.z_axis.xyz().length();
        let far = DVec3::Z * (1.0 - self.near_depth);
        let [there, back] = [stretch.recip(), stretch].map(|scale| {
            DMat4::from_translation(far * (1.0 - scale))
                * DMat4::from_scale(DVec3::new(1.0, 1.0, scale))
        });
        let pulled = Self {
            clip_from_world: there * self.clip_from_world,
            world_from_clip: self.world_from_clip * back,
            ..*self
        };
        (pulled, stretch as f32)
    }

    /// The ray through a point in normalised device coordinates: from the near plane, or from the
    /// eye if it never meets that.
    pub fn ray(&self, ndc: DVec2) -> Ray {
        let near = self.world_from_clip * ndc.extend(self.near_depth).extend(1.0);
        let focus = self.world_from_clip.z_axis;
        let (start, direction) = if self.perspective {
            let eye = focus / focus.w;
            (if near.w > 0.0 { near } else { eye }, near - eye * near.w)
        } else {
            (near, focus * (1.0 - 2.0 * self.near_depth))
        };
        Ray::new((start.xyz() / start.w).as_vec3(), direction.xyz().normalize().as_vec3())
    }

    pub fn lens(&self, world_from_model: DMat4) -> Lens {
        let model_from_clip = world_from_model.inverse() * self.world_from_clip;
        // All rays meet in the point that depth alone unprojects to.
        let focus = model_from_clip.z_axis;
        let anchor = if self.perspective {
            focus.xyz() / focus.w
        } else {
            model_from_clip.project_point3(DVec3::Z * self.near_depth)
        };
        let pivot = anchor.as_vec3();
        let eye = if self.perspective {
            (anchor - pivot.as_dvec3()).extend(1.0)
        } else {
            (focus.xyz().normalize() * (2.0 * self.near_depth - 1.0)).extend(0.0)
        };
        let shift = |sign: f64| DMat4::from_translation(pivot.as_dvec3() * sign);
        Lens {
            clip_from_local: narrow(self.clip_from_world * world_from_model * shift(1.0)),
            local_from_clip: narrow(shift(-1.0) * model_from_clip),
            eye: eye.as_vec4().into(),
            pivot: pivot.into(),
            near_depth: self.near_depth as f32,
        }
    }
}

fn inverse(name: impl std::fmt::Display, matrix: DMat4, given: &Matrix) -> Result<DMat4> {
    (matrix.try_inverse())
        .filter(|inverse| inverse.as_mat4().is_finite())
        .ok_or_else(|| check::invalid(name, given, "invertible"))
}
