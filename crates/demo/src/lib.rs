//! A small mesh renderer that plays the host to ferrofx's effects, and the gallery's scenes.
//!
//! Borrow it to see an effect among meshes and shadows without writing a renderer. A
//! [`Shot`](shot::Shot) holds the camera, the light, the [`Prop`](geometry::Prop)s and the effects.
//! `offline::render` turns one into a picture, and a [`Host`](host::Host) draws one on your own
//! device. It uploads every prop for every picture, so it suits experiments and not games.
//!
//! ```no_run
//! use ferrofx::{Ball, Headless, Metaballs};
//! use ferrofx_demo::glam::{Vec3, vec3};
//! use ferrofx_demo::{geometry::Prop, offline, scenes::daylight, shot::Shot};
//!
//! fn main() -> Result<(), Box<dyn std::error::Error>> {
//!     let gpu = Headless::new()?;
//!     let mut blobs = Metaballs::new(gpu.context(), &Default::default())?;
//!     let balls = [Ball::new([-0.3, 0.4, 0.0], 0.4), Ball::new([0.35, 0.6, 0.0], 0.25)];
//!     gpu.run(|frame| blobs.set_balls(frame, &balls))?;
//!
//!     let floor = vec3(0.1, 0.3, 0.36);
//!     let shot = Shot {
//!         eye: vec3(0.0, 2.0, 5.0),
//!         focus: vec3(0.0, 0.4, 0.0),
//!         radius: 2.0,
//!         vertical_fov_degrees: 25.0,
//!         lighting: daylight(floor),
//!         backdrop: 0.5 * floor,
//!         props: vec![
//!             Prop::floor(Vec3::ZERO, 1.0, floor),
//!             Prop::cuboid(vec3(-1.2, 0.3, 0.0), Vec3::splat(0.3), vec3(0.9, 0.2, 0.05)),
//!             Prop::sphere(vec3(1.2, 0.3, 0.0), 0.3, vec3(0.85, 0.55, 0.12)),
//!         ],
//!         effects: vec![&mut blobs],
//!     };
//!     offline::render(&gpu, shot, [640, 360])?.save("blobs.png".as_ref())
//! }
//! ```
//!
//! For a glTF model, [`portrait::props`] makes the props, and [`portrait::portrait`] the shot.
//!
//! The modules `offline` and `cli` need the default feature `offline`, and are absent in a browser.

#![deny(missing_docs)]

pub mod asteroids;
#[cfg(all(feature = "offline", not(target_family = "wasm")))]
pub mod cli;
pub mod emitters;
pub mod figurine;
pub mod flotsam;
pub mod geometry;
pub mod gpu;
pub mod host;
pub mod house;
mod lights;
pub mod mist;
#[cfg(all(feature = "offline", not(target_family = "wasm")))]
pub mod offline;
pub mod picture;
pub mod portrait;
mod prop_pipelines;
pub mod puppy;
pub mod scenes;
pub mod shot;
pub mod studio;
mod surface_nets;
mod temporal;

/// The version of glam whose vectors this crate takes.
pub use glam;
