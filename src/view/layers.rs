//! What the effects in a view tell each other, so that they hide and fog each other.
//!
//! No effect knows another. Each `prepare` may add a layer to the view, and sees those that were
//! added before it since the view's last update. So the order of the host's calls decides who sees
//! whom, and [`View`](crate::View) documents it.
//!
//! | Layer | Added by | Read by |
//! |---|---|---|
//! | [`OpaqueLayer`] | Metaballs | Fog and gas, which stop at it; clear metaballs, which refract it |
//! | Its [`Clearness`] | Clear metaballs | Fog, gas and bubbles, which add themselves to its picture |
//! | A [`Marcher`] | Fog or gas | Other media, which join it; bubbles, foam and the host, for its haze |

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex};

use glam::DMat4;

use super::media::Marcher;
use super::{Lens, ViewState};
use crate::gpu::{Bindings, Image, lock};

/// An opaque picture of the view's size.
#[derive(Clone, Debug)]
pub(crate) struct OpaqueLayer {
    /// Straight linear light, with coverage in alpha.
    pub color: Image,
    /// As the host's depth buffer would hold it.
    pub depth: Image,
}

footprint!(OpaqueLayer: color, depth);

/// What tells how something that is prepared later looks behind a picture's clear parts. A texel is
/// `reflected`, plus `transmitted` times what it found in the host's picture. Their alphas are how
/// many pixels to the right and down it looked for that. Off the surface, `transmitted` is
/// negative.
#[derive(Clone, Debug)]
pub(crate) struct Clearness {
    pub reflected: Image,
    pub transmitted: Image,
    /// In alpha, the share of the way to what it found that lies beyond its exit.
    pub air_shares: Image,
    /// Pixels to a texel of these, each way.
    pub downscale: u32,
}

footprint!(Clearness: reflected, transmitted);

twin! {
    pub(super) struct ThroughParams {
        lens: Lens,
        downscale: f32,
        has_next: u32,
        _pad: [u32; 2],
    }
}

#[derive(Clone)]
pub(super) struct ClearLayer {
    pub picture: OpaqueLayer,
    clearness: Clearness,
}

impl ClearLayer {
    /// Those of `shaders/view/clearness.wesl`.
    pub fn params(&self, view: &ViewState, has_next: bool) -> ThroughParams {
        ThroughParams {
            lens: view.lens(DMat4::IDENTITY),
            downscale: self.clearness.downscale as f32,
            has_next: has_next.into(),
            _pad: [0; 2],
        }
    }

    /// Adds what that binds, and the layer's depth.
    pub fn add_to<'a>(&'a self, bindings: Bindings<'a>) -> Bindings<'a> {
        bindings
            .with("layer_color", &self.picture.color)
            .with("layer_depth", &self.picture.depth)
            .with("reflected", &self.clearness.reflected)
            .with("transmitted", &self.clearness.transmitted)
            .with("air_shares", &self.clearness.air_shares)
    }
}

/// The layers since the view's last update. They are behind locks because `prepare` takes a
/// `&View`.
#[derive(Debug, Default)]
pub(crate) struct Layers {
    opaque: Mutex<Vec<(OpaqueLayer, Option<Clearness>)>>,
    /// How often one has been added.
    additions: AtomicU32,
    march: Mutex<Option<Arc<Mutex<Marcher>>>>,
}

impl Layers {
    /// An effect that is prepared again replaces its own.
    pub fn add_opaque(&self, layer: OpaqueLayer, clearness: Option<Clearness>) {
        let mut layers = lock(&self.opaque);
        layers.retain(|(known, _)| known.depth.view != layer.depth.view);
        layers.push((layer, clearness));
        self.additions.fetch_add(1, Ordering::Relaxed);
    }

    pub fn opaque_so_far(&self) -> Vec<OpaqueLayer> {
        lock(&self.opaque).iter().map(|(layer, _)| layer.clone()).collect()
    }

    /// Those so far, without the one that an effect left when it was prepared before.
    pub fn opaque_besides(&self, own: &OpaqueLayer) -> Vec<OpaqueLayer> {
        let mut layers = self.opaque_so_far();
        layers.retain(|layer| layer.depth.view != own.depth.view);
        layers
    }

    pub fn has_clear(&self) -> bool {
        lock(&self.opaque).iter().any(|(_, clearness)| clearness.is_some())
    }

    /// Those that are wholly opaque, and those with clear parts.
    pub(super) fn by_clearness(&self) -> (Vec<OpaqueLayer>, Vec<ClearLayer>) {
        let (mut opaque, mut clear) = (Vec::new(), Vec::new());
        for (layer, clearness) in lock(&self.opaque).iter().cloned() {
            match clearness {
                None => opaque.push(layer),
                Some(clearness) => clear.push(ClearLayer { picture: layer, clearness }),
            }
        }
        (opaque, clear)
    }

    /// Changes whenever the opaque layers do.
    pub fn version(&self) -> u32 {
        self.additions.load(Ordering::Relaxed)
    }

    pub(super) fn set_march(&self, marcher: Arc<Mutex<Marcher>>) {
        *lock(&self.march) = Some(marcher);
    }

    pub(super) fn latest_march(&self) -> Option<Arc<Mutex<Marcher>>> {
        lock(&self.march).clone()
    }
}
