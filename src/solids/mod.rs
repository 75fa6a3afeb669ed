//! What fluids flow around, and what brushes paint with.

mod atlas;
mod bake;
mod collider;
mod field;
mod followed;
mod ground;
mod impulses;
mod moving;
mod obstacle;
mod packed;
mod shape;
mod solid;
mod swept;

pub(crate) use atlas::{Atlas, Fields, MetPoses, ShapeKernel};
pub use bake::SolidBake;
pub use collider::Collider;
pub(crate) use followed::FollowedSolids;
pub(crate) use ground::{Ground, Plot};
pub use impulses::Impulse;
pub(crate) use impulses::Ledger;
pub(crate) use moving::{Body, Met, MovingSolids, SpeedLimit};
pub use obstacle::Obstacle;
pub(crate) use packed::PackedShape;
pub use shape::Shape;
pub use solid::{Solid, SolidSettings};
pub(crate) use swept::PackedObstacle;
