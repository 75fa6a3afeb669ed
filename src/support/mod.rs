//! Helpers that know nothing of the GPU.

#[macro_use]
mod macros;

pub(crate) mod check;
pub(crate) mod clock;
#[cfg(any(feature = "gltf", feature = "serde"))]
pub(crate) mod file;
#[cfg(feature = "serde")]
pub(crate) mod given;
pub(crate) mod matrix;
pub(crate) mod pattern;
pub(crate) mod random;
pub(crate) mod saved;
pub(crate) mod text;
