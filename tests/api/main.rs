//! The library through its public API. Any wgpu validation error panics, and so fails its test.

mod asteroids;
mod bubbles;
mod cameras;
mod deform;
mod dropped;
mod ferrofluid;
mod fluid;
mod fog;
mod frames;
mod gas;
#[cfg(feature = "gltf")]
mod gltf;
mod grain;
mod host;
mod hostile;
mod liquid;
mod memory;
mod metaballs;
mod pressure;
#[cfg(feature = "serde")]
mod saved_settings;
mod solids;
mod start;
mod steady;
mod support;
mod targets;
mod together;
