//! Runs Bevy apps without a window, and judges what they draw and what they answer.
//!
//! With `FERROFX_PICTURES` set to a folder, the frames are saved there.

mod bubbles;
mod cameras;
mod deform;
mod errors;
mod fluid;
mod gas;
mod hostile;
mod life;
mod light;
mod liquid;
mod overlap;
mod picture;
mod reflection;
mod stage;
mod water;
