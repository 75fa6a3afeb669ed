//! What the effects in a view tell those that are prepared after them.

use std::sync::Mutex;

use crate::gpu::{Image, lock};

/// An opaque picture of the view's size, which fog must stop at.
#[derive(Clone, Debug)]
pub(crate) struct Solid {
    /// Straight linear light, with coverage in alpha.
    pub color: Image,
    /// As the host's depth buffer would hold it.
    pub depth: Image,
}

footprint!(Solid: color, depth);

/// Fog, for what is drawn after it; see `shaders/common/haze.wgsl`.
#[derive(Clone, Debug)]
pub(crate) struct Haze {
    pub light: Image,
    pub profile: Image,
    /// The unit of the profile's distances.
    pub reach: f32,
    pub downscale: u32,
}

/// Each update of the view starts with none.
#[derive(Debug, Default)]
pub(crate) struct Layers {
    solids: Mutex<Vec<Solid>>,
    haze: Mutex<Option<Haze>>,
}

impl Layers {
    pub fn add_solid(&self, solid: Solid) {
        let mut solids = lock(&self.solids);
        solids.retain(|known| known.depth.view != solid.depth.view);
        solids.push(solid);
    }

    pub fn solids(&self) -> Vec<Solid> {
        lock(&self.solids).clone()
    }

    pub fn set_haze(&self, haze: Haze) {
        *lock(&self.haze) = Some(haze);
    }

    pub fn haze(&self) -> Option<Haze> {
        lock(&self.haze).clone()
    }
}
