//! Showing the media that lie behind clear layers, in those layers' own pictures.

use super::screen::Screen;
use crate::gpu::{Bindings, Image, Kernel, pixel_tiles};
use crate::shaders::view::media::BEHIND_CLEAR;
use crate::view::composite::COLOR_FORMAT;
use crate::view::{ClearLayer, Stamp, ViewState};
use crate::{Context, Frame};

#[derive(Default)]
pub(super) struct BehindClear {
    /// Each layer's picture without the media. A march is recorded again when a medium joins it
    /// late, and must then start from these.
    plain: Vec<Image>,
    copied: Stamp,
    /// One for each layer, since a kernel keeps only a few bind groups.
    kernels: Vec<Kernel>,
}

footprint!(BehindClear: plain);

impl BehindClear {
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
        let context = frame.context().clone();
        let new_image = || context.image("layer without media", state.size, COLOR_FORMAT);
        self.plain.resize_with(layers.len(), new_image);
        self.kernels.resize_with(layers.len(), || Self::kernel(&context));
        let is_first = self.copied.claim(frame, state);
        for ((layer, plain), kernel) in layers.iter().zip(&self.plain).zip(&mut self.kernels) {
            if is_first {
                frame.copy_image(&layer.picture.color, plain);
            }
            let mut source = layer.clone();
            source.picture.color = plain.clone();
            let bindings = source.add_to(screen.add_pixels_to(Bindings::new()));
            let bindings = bindings.with("corrected_out", &layer.picture.color);
            kernel.run(frame, &layer.params(state, false), &bindings, pixel_tiles(state.size));
        }
    }
}
