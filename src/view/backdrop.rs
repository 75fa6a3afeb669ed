//! What a clear surface sees through itself: the host's picture, and the layers before its own.

use glam::DMat4;

use super::composite::COLOR_FORMAT;
use super::{OpaqueLayer, SceneDepth, ViewState};
use crate::gpu::{Bindings, HostLayer, Image, Kernel, pixel_tiles};
use crate::shaders::view::BACKDROP;
use crate::{Context, Frame};

twin! {
    struct BackdropParams {
        corner: [u32; 2],
        near_depth: f32,
        is_first: u32,
    }
}

/// Pictures of the viewport's size.
pub(crate) struct Backdrop {
    /// As the host's target would store it. It is made when there first is a layer.
    pub color: Option<Image>,
    pub depth: SceneDepth,
    /// One for each layer, since a kernel keeps only a few bind groups.
    kernels: Vec<Kernel>,
}

footprint!(Backdrop: color, depth);

impl Backdrop {
    pub fn new(context: &Context, size: [u32; 2]) -> Self {
        Self { color: None, depth: SceneDepth::new(context, size), kernels: Vec::new() }
    }

    pub fn kernel(context: &Context) -> Kernel {
        Kernel::new(context, &BACKDROP)
    }

    /// Takes the host's depth, and if there are layers, its colour with those over it. `lit` is the
    /// view's lighting.
    pub fn update(
        &mut self,
        frame: &mut Frame<'_>,
        view: &ViewState,
        scene_color: &HostLayer,
        layers: &[OpaqueLayer],
        lit: &Bindings<'_>,
    ) {
        let context = frame.context().clone();
        self.depth.update(frame, view, &[]);
        self.kernels.resize_with(layers.len(), || Self::kernel(&context));
        let near_depth = view.lens(DMat4::IDENTITY).near_depth;
        for (index, (layer, kernel)) in layers.iter().zip(&mut self.kernels).enumerate() {
            let new = || context.image("backdrop", view.size, COLOR_FORMAT);
            let bindings = (lit.clone())
                .with("scene_color", scene_color)
                .with("layer_color", &layer.color)
                .with("layer_depth", &layer.depth)
                .with("nearest", &self.depth.nearest)
                .with("backdrop_out", self.color.get_or_insert_with(new));
            let params =
                BackdropParams { corner: view.corner, near_depth, is_first: (index == 0).into() };
            kernel.run(frame, &params, &bindings, pixel_tiles(view.size));
        }
    }
}
