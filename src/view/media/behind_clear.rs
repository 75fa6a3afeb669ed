//! Showing the media that lie behind clear layers, in those layers' own pictures.

use super::screen::Screen;
use crate::gpu::{Bindings, Image, Kernel, pixel_tiles};
use crate::shaders::view::media::BEHIND_CLEAR;
use crate::view::composite::COLOR_FORMAT;
use crate::view::{ClearLayer, Stamp, ViewState};
use crate::{Context, Frame};

pub(super) struct BehindClear {
    corrected: Image,
    /// One for each layer, since a kernel keeps only a few bind groups.
    kernels: Vec<Kernel>,
    /// A picture that was corrected twice would show the media twice.
    added: Stamp,
}

footprint!(BehindClear: corrected);

impl BehindClear {
    pub fn new(context: &Context, size: [u32; 2]) -> Self {
        let corrected = context.image("corrected layer", size, COLOR_FORMAT);
        Self { corrected, kernels: Vec::new(), added: Stamp::default() }
    }

    pub fn kernel(context: &Context) -> Kernel {
        Kernel::new(context, &BEHIND_CLEAR)
    }

    /// Call it once the screen has its pixels.
    pub fn add(
        &mut self,
        frame: &mut Frame<'_>,
        state: &ViewState,
        screen: &Screen,
        layers: &[ClearLayer],
    ) {
        if !self.added.claim(frame, state) {
            return;
        }
        let context = frame.context().clone();
        self.kernels.resize_with(layers.len(), || Self::kernel(&context));
        for (layer, kernel) in layers.iter().zip(&mut self.kernels) {
            let bindings = layer.add_to(screen.add_pixels_to(Bindings::new()));
            let bindings = bindings.with("corrected_out", &self.corrected);
            kernel.run(frame, &layer.params(state, false), &bindings, pixel_tiles(state.size));
            frame.copy_image(&self.corrected, &layer.picture.color);
        }
    }
}
