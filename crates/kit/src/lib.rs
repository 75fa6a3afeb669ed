//! What ferrofx's tests and benchmark share: answers and baselines to hold the library against.

#![deny(missing_docs)]

pub mod meshes;
pub mod plain;
pub mod reference;
pub mod untiled;
