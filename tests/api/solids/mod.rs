//! Solids from meshes and height maps. The ferrofluid's and the fluid's own tests have them
//! collide.

mod bakes;
#[cfg(feature = "gltf")]
mod models;
mod refusals;

use ferrofx::*;
use ferrofx_kit::meshes;
use ferrofx_kit::reference::Random;
use glam::{Vec3, vec2, vec3};

use crate::support::*;

fn baked(gpu: &Headless, mesh: &Mesh, settings: &SolidSettings) -> (SolidBake, f32) {
    let solid = Solid::from_mesh(gpu.context(), mesh, settings).unwrap();
    (gpu.read(|frame| solid.read_bake(frame)).unwrap(), solid.voxel_size())
}

fn coarse() -> SolidSettings {
    SolidSettings::default().with_resolution(32)
}

/// Points all over a bake's box.
fn scattered(bake: &SolidBake, count: usize) -> Vec<Vec3> {
    let ([low, high], mut random) = (bake.bounds().map(Vec3::from), Random(7));
    let share = |_| Vec3::from([(); 3].map(|()| random.between(0.001, 0.999)));
    (0..count).map(share).map(|share| low + share * (high - low)).collect()
}
