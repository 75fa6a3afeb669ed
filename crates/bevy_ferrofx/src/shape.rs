//! The shapes of colliders, brushes and other tools, and the solids that are baked for meshes.

use bevy::ecs::system::SystemParam;
use bevy::math::Affine3A;
use bevy::prelude::*;
use bevy::render::RenderApp;
use ferrofx::{Shape, Solid, SolidSettings};

use crate::effects::Gpu;
use crate::faults::{Fault, Faults};
use crate::figure::{Figure, Posed};
use crate::recent::Recent;
use crate::tracking::{Placed, Track};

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

    pub(crate) fn is_mesh(&self) -> bool {
        matches!(self, Self::Mesh { .. })
    }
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

/// Instances of a rigid mesh share a solid, and each that moves its parts has its own.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct SolidKey {
    geometry: u64,
    animated: Option<Entity>,
    resolution: u32,
    is_hollow: bool,
}

type Solids = Recent<SolidKey, Result<Solid, Fault>>;

/// Turns [`EffectShape`]s into the library's.
#[derive(SystemParam)]
pub(crate) struct Shapes<'w> {
    gpu: Res<'w, Gpu>,
    faults: Res<'w, Faults>,
    solids: ResMut<'w, Solids>,
}

impl Shapes<'_> {
    /// A tool's shape at a place, for a simulation whose particles or cells are `detail` wide.
    /// `None` if its mesh is still loading, or at fault.
    pub fn of<C: Track>(
        &mut self,
        tool: &Placed<C>,
        shape: EffectShape,
        place: Affine3A,
        detail: f32,
    ) -> Option<Shape> {
        let (scale, rotation, center) = place.to_scale_rotation_translation();
        let (size, rotation) = (scale.abs(), rotation.normalize());
        Some(match shape {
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
                let solid = match &tool.figure {
                    Figure::Loading => return None,
                    Figure::Failed(fault) => Err(fault.clone()),
                    Figure::Ready(posed) => {
                        let fitting = || fitting_resolution(posed, detail / size.max_element());
                        let settings = SolidSettings::default()
                            .with_resolution(resolution.unwrap_or_else(fitting))
                            .with_hollow(is_hollow);
                        solid(&mut self.solids, &self.gpu, tool, posed, &settings)
                    }
                };
                self.faults.check::<C, _>(tool.entity, solid)?.instance(center, rotation, scale)
            }
        })
    }
}

fn solid<'a, C>(
    solids: &'a mut Solids,
    gpu: &Gpu,
    tool: &Placed<C>,
    posed: &Posed,
    settings: &SolidSettings,
) -> Result<&'a Solid, Fault> {
    let key = SolidKey {
        geometry: posed.geometry.id,
        animated: posed.is_animated.then_some(tool.entity),
        resolution: settings.resolution,
        is_hollow: settings.is_hollow,
    };
    let mut is_new = false;
    let (solid, is_first_use) = solids.get(key, || {
        is_new = true;
        let make = if posed.is_animated { Solid::animated } else { Solid::from_mesh };
        Ok(make(gpu, &posed.geometry.mesh, settings)?)
    });
    let solid = solid.as_mut().map_err(|fault| fault.clone())?;
    if posed.is_animated && is_first_use {
        let seconds = if is_new || tool.has_jumped { 0.0 } else { tool.seconds };
        solid.set_pose(&posed.pose, seconds)?;
    }
    Ok(solid)
}

/// The least resolution whose voxels are no wider than `detail`, within what a solid may cost.
fn fitting_resolution(posed: &Posed, detail: f32) -> u32 {
    /// Few and far between, so that a mesh that is being scaled is seldom baked anew.
    const RESOLUTIONS: [u32; 11] = [32, 48, 64, 96, 128, 192, 256, 384, 512, 768, 1024];
    /// 2 MB, so that 64 different meshes fit in one simulation on any device.
    const MOST_SAMPLES: f32 = 500_000.0;
    /// For one that is baked in every frame.
    const MOST_ANIMATED_SAMPLES: f32 = 40_000.0;
    /// The library puts this many samples beyond the mesh.
    const MARGIN: f32 = 6.0;
    let size = posed.geometry.size;
    let most = if posed.is_animated { MOST_ANIMATED_SAMPLES } else { MOST_SAMPLES };
    let voxel = |resolution: u32| size.max_element() / (resolution as f32 - MARGIN);
    let will_do = |pair: &&[u32]| {
        voxel(pair[0]) <= detail || (size / voxel(pair[1]) + MARGIN).element_product() > most
    };
    RESOLUTIONS.windows(2).find(will_do).map_or(RESOLUTIONS[10], |pair| pair[0])
}
