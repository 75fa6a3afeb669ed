//! A shape in a file: its constructor's name and arguments, whatever it is like inside.

use glam::Quat;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Kind, Shape};

#[derive(Serialize, Deserialize)]
#[serde(rename = "Shape", rename_all = "snake_case", deny_unknown_fields)]
enum Stored {
    Sphere {
        center: [f32; 3],
        radius: f32,
    },
    Capsule {
        start: [f32; 3],
        end: [f32; 3],
        radius: f32,
    },
    Cuboid {
        center: [f32; 3],
        half_size: [f32; 3],
        #[serde(default = "unturned")]
        rotation: [f32; 4],
    },
    Plane {
        point: [f32; 3],
        normal: [f32; 3],
    },
}

fn unturned() -> [f32; 4] {
    Quat::IDENTITY.into()
}

impl Serialize for Shape {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let stored = match self.0 {
            Kind::Capsule { start, end, radius } if start == end => {
                Stored::Sphere { center: start.into(), radius }
            }
            Kind::Capsule { start, end, radius } => {
                Stored::Capsule { start: start.into(), end: end.into(), radius }
            }
            Kind::Cuboid { center, half_size, rotation } => Stored::Cuboid {
                center: center.into(),
                half_size: half_size.into(),
                rotation: rotation.into(),
            },
            Kind::Plane { point, normal } => {
                Stored::Plane { point: point.into(), normal: normal.into() }
            }
            Kind::Instance { .. } => {
                return Err(serde::ser::Error::custom(
                    "a shape from a `Solid` is a handle into a `Context`, and cannot be saved; \
                     save a plain shape or no `ground` in its place, and set it after loading",
                ));
            }
        };
        stored.serialize(to)
    }
}

impl<'de> Deserialize<'de> for Shape {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Ok(match Stored::deserialize(from)? {
            Stored::Sphere { center, radius } => Self::sphere(center, radius),
            Stored::Capsule { start, end, radius } => Self::capsule(start, end, radius),
            Stored::Cuboid { center, half_size, rotation } => {
                Self::rotated_cuboid(center, half_size, rotation)
            }
            Stored::Plane { point, normal } => Self::plane(point, normal),
        })
    }
}
