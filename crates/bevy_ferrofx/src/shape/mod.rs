//! The shapes of colliders, brushes and other tools.

mod outline;
mod solids;

use bevy::ecs::system::SystemParam;
use bevy::math::Affine3A;
use bevy::prelude::*;
use bevy::render::RenderApp;
use ferrofx::Shape;
pub(crate) use outline::Outline;
use solids::Solids;

use crate::effects::Gpu;
use crate::faults::Faults;
use crate::tracking::{Motion, Placed, Track};

pub(crate) fn plugin(app: &mut App) {
    Solids::add_to(app.sub_app_mut(RenderApp));
}

/// A shape around an entity's origin, which its transform moves, turns and scales.
///
/// Bevy's `Sphere`, `Capsule3d`, `Cuboid` and `InfinitePlane3d` convert into it.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Default)]
#[non_exhaustive]
pub enum EffectShape {
    /// A ball. It stays round, at the largest of its scales.
    Sphere(Sphere),
    /// A capsule along Y.
    Capsule(Capsule3d),
    /// A box.
    Cuboid(Cuboid),
    /// Everything behind a plane.
    HalfSpace(InfinitePlane3d),
    /// Every `Mesh3d` on and below the entity, as Bevy animates them.
    Mesh {
        /// Samples along the longest side, from 8 to 1,024. `None` suits the simulation: see the
        /// manual.
        resolution: Option<u32>,
        /// Makes only the triangles solid, for a cup or a room that is a single surface.
        is_hollow: bool,
    },
}

impl EffectShape {
    /// The entity's meshes, and what they enclose.
    pub const MESH: Self = Self::Mesh { resolution: None, is_hollow: false };
    /// The entity's meshes, as thin walls.
    pub const HOLLOW_MESH: Self = Self::Mesh { resolution: None, is_hollow: true };
}

impl Default for EffectShape {
    fn default() -> Self {
        Sphere::default().into()
    }
}

macro_rules! from_primitives {
    ($($variant:ident($primitive:ty)),*) => {$(
        impl From<$primitive> for EffectShape {
            fn from(primitive: $primitive) -> Self {
                Self::$variant(primitive)
            }
        }
    )*};
}

from_primitives!(Sphere(Sphere), Capsule(Capsule3d), Cuboid(Cuboid), HalfSpace(InfinitePlane3d));

/// Turns [`EffectShape`]s into the library's.
#[derive(SystemParam)]
pub(crate) struct Shapes<'w> {
    gpu: Res<'w, Gpu>,
    faults: Res<'w, Faults>,
    solids: ResMut<'w, Solids>,
}

impl Shapes<'_> {
    /// For each tool whose shape is ready, its entity and what `item` makes of it.
    pub fn list<'a, C: Track, Item>(
        &mut self,
        tools: impl Iterator<Item = (&'a Placed<C>, Motion)>,
        detail: f32,
        item: impl Fn(&C, Shape, &Motion) -> Item,
    ) -> Vec<(Entity, Item)> {
        let listed = |(tool, motion): (&Placed<C>, Motion)| {
            let shape = self.of(tool, motion.place, detail)?;
            Some((tool.entity, item(&tool.value, shape, &motion)))
        };
        tools.filter_map(listed).collect()
    }

    /// A tool's shape at a place, for a simulation whose particles or cells are `detail` wide.
    /// `None` if its mesh is still loading, or at fault.
    pub fn of<C: Track>(
        &mut self,
        tool: &Placed<C>,
        place: Affine3A,
        detail: f32,
    ) -> Option<Shape> {
        let (scale, rotation, center) = place.to_scale_rotation_translation();
        let (size, rotation) = (scale.abs(), rotation.normalize());
        Some(match tool.value.shape()? {
            EffectShape::Sphere(ball) => Shape::sphere(center, ball.radius * size.max_element()),
            EffectShape::Capsule(capsule) => {
                let half = place.transform_vector3(capsule.half_length * Vec3::Y);
                Shape::capsule(center - half, center + half, capsule.radius * size.x.max(size.z))
            }
            EffectShape::Cuboid(cuboid) => {
                Shape::rotated_cuboid(center, cuboid.half_size * size, rotation)
            }
            EffectShape::HalfSpace(plane) => {
                Shape::plane(center, (rotation * (*plane.normal / scale)).normalize())
            }
            EffectShape::Mesh { resolution, is_hollow } => {
                let posed = self.faults.check::<C, _>(tool.entity, tool.figure.ready())??;
                match posed.geometry.outline {
                    Outline::Box { middle, half_size } if !posed.is_animated && !is_hollow => {
                        Shape::rotated_cuboid(
                            place.transform_point3(middle),
                            half_size * size,
                            rotation,
                        )
                    }
                    _ => {
                        let fitting =
                            || solids::fitting_resolution(posed, detail / size.max_element());
                        let resolution = resolution.unwrap_or_else(fitting);
                        let solid =
                            self.solids.solid(&self.gpu, tool, posed, resolution, is_hollow);
                        self.faults
                            .check::<C, _>(tool.entity, solid)?
                            .instance(center, rotation, scale)
                    }
                }
            }
        })
    }
}
