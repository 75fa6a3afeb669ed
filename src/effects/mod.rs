//! The effects. None imports another: they meet through the buffers and textures of `layout`, and
//! through the view's layers.

pub(crate) mod bubbles;
pub(crate) mod deform;
pub(crate) mod ferrofluid;
pub(crate) mod fluid;
pub(crate) mod fog;
pub(crate) mod gas;
pub(crate) mod grain;
pub(crate) mod liquid;
pub(crate) mod metaballs;
