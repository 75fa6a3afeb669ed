//! The nearest clear surface in each pixel, for translucent things that are drawn after it.
//!
//! Clear metaballs write depth, so the depth test would hide what is drawn behind them later. Such
//! a draw reads the veil instead: see `shaders/view/veil.wesl`. All draws in a view share one.

use std::sync::Mutex;

use glam::DMat4;

use super::composite::{COLOR_FORMAT, DEPTH_FORMAT};
use super::{SceneDepth, View, ViewState};
use crate::gpu::{Bindings, Image, Kernel, Once, lock, pixel_tiles};
use crate::shaders::view::WEAVE_VEIL;
use crate::{Context, Frame, wgpu};

twin! {
    struct VeilParams {
        near_depth: f32,
        downscale: f32,
        is_first: u32,
    }
}

/// Pictures of the viewport's size.
#[derive(Clone)]
pub(crate) struct Veil {
    depth: Image,
    reflected: Image,
    transmitted: Image,
    /// The depth of the nearest thing that is not clear.
    solid: Image,
}

impl Veil {
    /// All that a view may need.
    pub fn kernels(context: &Context) -> ([Kernel; 3], Kernel) {
        (SceneDepth::kernels(context), Kernel::new(context, &WEAVE_VEIL))
    }

    /// Adds what `shaders/view/veil.wesl` binds.
    pub fn add_to<'a>(&'a self, bindings: Bindings<'a>) -> Bindings<'a> {
        bindings
            .with("veil_depth", &self.depth)
            .with("veil_reflected", &self.reflected)
            .with("veil_transmitted", &self.transmitted)
            .with("solid_depth", &self.solid)
    }
}

/// What makes a view's veil.
struct Loom {
    veil: Veil,
    size: [u32; 2],
    solid: SceneDepth,
    /// One for each layer, since a kernel keeps only a few bind groups.
    kernels: Vec<Kernel>,
    /// The view's update, and the version of its layers.
    made_for: [u32; 2],
    made: Once,
}

/// Empty until a view first needs a veil.
#[derive(Default)]
pub(super) struct SharedVeil(Mutex<Option<Loom>>);

opaque_debug!(SharedVeil);

impl View {
    /// Whether the target and the device allow for one.
    pub(crate) fn may_have_veil(&self) -> bool {
        self.target.has_color()
            && self.target.has_depth()
            && self.context.require_compute("").is_ok()
    }

    /// Whether a draw that is prepared now can show through something clear. That takes the host's
    /// depth, since the depth test can no longer tell what else hides it.
    pub(crate) fn has_veil(&self, state: &ViewState) -> bool {
        state.scene_depth.is_some()
            && !state.layers.by_clearness().1.is_empty()
            && self.may_have_veil()
    }

    /// The veil of the layers so far, if the view [has one](Self::has_veil).
    pub(crate) fn veil(&self, frame: &mut Frame<'_>, state: &ViewState) -> Veil {
        let mut shared = lock(&self.veil.0);
        shared.take_if(|loom| loom.size != state.size);
        let loom = shared.get_or_insert_with(|| Loom::new(&self.context, state.size));
        let wanted = [state.frame_index, state.layers.version()];
        if loom.made_for != wanted {
            (loom.made_for, loom.made) = (wanted, Once::default());
        }
        if loom.made.claim(frame) {
            loom.weave(frame, state);
        }
        loom.veil.clone()
    }
}

impl Loom {
    fn new(context: &Context, size: [u32; 2]) -> Self {
        let solid = SceneDepth::new(context, size);
        let veil = Veil {
            depth: context.image("veil depth", size, DEPTH_FORMAT),
            reflected: context.image("veil reflected", size, COLOR_FORMAT),
            transmitted: context.image("veil transmitted", size, wgpu::TextureFormat::Rgba8Unorm),
            solid: solid.nearest.clone(),
        };
        Self { veil, size, solid, kernels: Vec::new(), made_for: [0; 2], made: Once::default() }
    }

    fn weave(&mut self, frame: &mut Frame<'_>, view: &ViewState) {
        let (opaque, clear) = view.layers.by_clearness();
        self.solid.update(frame, view, &opaque);
        self.kernels.resize_with(clear.len(), || Kernel::new(frame.context(), &WEAVE_VEIL));
        for (index, (layer, clearness)) in clear.iter().enumerate() {
            let bindings = Bindings::new()
                .with("layer_color", &layer.color)
                .with("layer_depth", &layer.depth)
                .with("reflected", &clearness.reflected)
                .with("transmitted", &clearness.transmitted)
                .with("nearest", &self.veil.depth)
                .with("reflected_out", &self.veil.reflected)
                .with("transmitted_out", &self.veil.transmitted);
            let params = VeilParams {
                near_depth: view.lens(DMat4::IDENTITY).near_depth,
                downscale: clearness.downscale as f32,
                is_first: (index == 0).into(),
            };
            self.kernels[index].run(frame, &params, &bindings, pixel_tiles(view.size));
        }
    }
}
