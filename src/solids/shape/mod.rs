//! The one vocabulary for obstacles, brushes and colliders.

#[cfg(feature = "serde")]
mod stored;

use glam::{Quat, Vec3};

use super::{Fields, PackedShape};
use crate::shaders::solids::shape::{PLANE, TERRAIN, VOLUME};
use crate::support::check::{self, Field};
use crate::{Error, Result};

/// How many times as much an instance may be scaled along one axis as along another.
const MAX_STRETCH: f32 = 1000.0;

/// A solid in an effect's model space. Besides those here, a [`Solid`](crate::Solid) gives shapes
/// from meshes and height maps. Those are handles into a context, and serde refuses to save them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shape(Kind);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Capsule { start: Vec3, end: Vec3, radius: f32 },
    Cuboid { center: Vec3, half_size: Vec3, rotation: Quat },
    Plane { point: Vec3, normal: Vec3 },
    Instance { solid: u64, position: Vec3, rotation: Quat, scale: Vec3 },
}

impl Shape {
    /// A ball.
    pub fn sphere(center: impl Into<[f32; 3]>, radius: f32) -> Self {
        let center = center.into();
        Self::capsule(center, center, radius)
    }

    /// Everything within `radius` of a line segment: also the path of a moving sphere.
    pub fn capsule(start: impl Into<[f32; 3]>, end: impl Into<[f32; 3]>, radius: f32) -> Self {
        Self(Kind::Capsule { start: start.into().into(), end: end.into().into(), radius })
    }

    /// A box along the axes, reaching `half_size` each way from its centre.
    pub fn cuboid(center: impl Into<[f32; 3]>, half_size: impl Into<[f32; 3]>) -> Self {
        Self::rotated_cuboid(center, half_size, Quat::IDENTITY)
    }

    /// A box turned about its centre by the quaternion `[x, y, z, w]`.
    pub fn rotated_cuboid(
        center: impl Into<[f32; 3]>,
        half_size: impl Into<[f32; 3]>,
        rotation: impl Into<[f32; 4]>,
    ) -> Self {
        Self(Kind::Cuboid {
            center: center.into().into(),
            half_size: half_size.into().into(),
            rotation: Quat::from_array(rotation.into()),
        })
    }

    /// Everything behind a plane through `point`; `normal` points out of the solid.
    pub fn plane(point: impl Into<[f32; 3]>, normal: impl Into<[f32; 3]>) -> Self {
        Self(Kind::Plane { point: point.into().into(), normal: normal.into().into() })
    }

    pub(super) fn instance(
        solid: u64,
        position: [f32; 3],
        rotation: [f32; 4],
        scale: [f32; 3],
    ) -> Self {
        let rotation = Quat::from_array(rotation);
        Self(Kind::Instance { solid, position: position.into(), rotation, scale: scale.into() })
    }

    /// The id of the solid that it is an instance of.
    pub(super) fn solid(&self) -> Option<u64> {
        if let Kind::Instance { solid, .. } = self.0 { Some(solid) } else { None }
    }

    /// What it turns about unless told otherwise.
    pub(super) fn origin(&self) -> Vec3 {
        match self.0 {
            Kind::Capsule { start, end, .. } => start.midpoint(end),
            Kind::Cuboid { center: point, .. }
            | Kind::Plane { point, .. }
            | Kind::Instance { position: point, .. } => point,
        }
    }

    /// Checks the shape, which errors call `list[index]`, and gives its GPU form. `fields` holds
    /// its solid's, if it has one.
    pub(crate) fn pack(
        &self,
        list: &'static str,
        index: usize,
        fields: &Fields,
    ) -> Result<PackedShape> {
        let name = |field| Field(list, index, field);
        let place = |field, point: Vec3| check::numbers(name(field), point.as_ref(), check::ANY);
        let packed = |center: Vec3, rotation: Quat| PackedShape {
            center: center.into(),
            inverse_rotation: rotation.conjugate().into(),
            ..Default::default()
        };
        match self.0 {
            Kind::Capsule { start, end, radius } => {
                place("position", start)?;
                place("position", end)?;
                check::number(name("radius"), radius, check::NOT_NEGATIVE)?;
                let (axis, length) = (end - start).normalize_and_length();
                Ok(PackedShape {
                    radius,
                    half_size: [0.0, 0.0, length / 2.0],
                    ..packed(start.midpoint(end), turning_z_to(axis))
                })
            }
            Kind::Cuboid { center, half_size, rotation } => {
                place("center", center)?;
                check::numbers(name("half_size"), half_size.as_ref(), check::NOT_NEGATIVE)?;
                let rotation = check::rotation(name("rotation"), rotation.into())?;
                Ok(PackedShape { half_size: half_size.into(), ..packed(center, rotation) })
            }
            Kind::Plane { point, normal } => {
                place("point", point)?;
                let normal = check::direction(name("normal"), normal.into())?;
                Ok(PackedShape { kind: PLANE, ..packed(point, turning_z_to(normal)) })
            }
            Kind::Instance { solid, position, rotation, scale } => {
                place("position", position)?;
                let rotation = check::rotation(name("rotation"), rotation.into())?;
                let stale = || Error::StaleSolid(format!("{list}[{index}]"));
                let held = fields.get(solid).ok_or_else(stale)?;
                let grid = held.snapshot.grid;
                let sizes = scale.abs();
                if !(scale.is_finite() && (1e-6..=1e6).contains(&sizes.min_element()))
                    || sizes.max_element() > MAX_STRETCH * sizes.min_element()
                {
                    let expected = format_args!(
                        "from 1e-6 to 1e6 in size, and on no axis over {MAX_STRETCH} times another"
                    );
                    return Err(check::invalid(name("scale"), scale.to_array(), expected));
                }
                Ok(PackedShape {
                    half_size: (sizes * grid.half_size()).into(),
                    kind: if grid.is_terrain { TERRAIN } else { VOLUME },
                    voxel: scale * grid.voxel,
                    first_word: held.first_word,
                    last_sample: grid.counts - 1,
                    pose_time: held.snapshot.pose_seconds,
                    ..packed(position + rotation * (scale * grid.center()), rotation)
                })
            }
        }
    }
}

/// A rotation that takes Z to the axis. It is worked out in f64, since glam snaps nearly parallel
/// axes together.
fn turning_z_to(axis: Vec3) -> Quat {
    glam::DQuat::from_rotation_arc(glam::DVec3::Z, axis.as_dvec3().normalize()).as_quat()
}
