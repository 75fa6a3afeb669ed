//! The gallery's renderer and scenes.

// The playground uses a part of them.
#![allow(dead_code)]

#[path = "../../demo/geometry.rs"]
pub mod geometry;
#[path = "../../demo/gpu.rs"]
pub mod gpu;
#[path = "../../demo/host.rs"]
pub mod host;
#[path = "../../demo/house.rs"]
pub mod house;
#[path = "../../demo/lights.rs"]
pub mod lights;
#[path = "../../demo/picture.rs"]
pub mod picture;
#[path = "../../demo/portrait.rs"]
pub mod portrait;
#[path = "../../demo/puppy.rs"]
pub mod puppy;
#[path = "../../demo/scenes/mod.rs"]
pub mod scenes;
#[path = "../../demo/shot.rs"]
pub mod shot;
#[path = "../../demo/studio.rs"]
pub mod studio;
#[path = "../../demo/surface_nets.rs"]
pub mod surface_nets;
