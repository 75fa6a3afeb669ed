//! What a march has for each pixel, and its draw.

use glam::DMat4;

use crate::gpu::{Bindable, Bindings, Coverage, DrawShader, HostLayer, Image};
use crate::shaders::view::media as wesl;
use crate::view::composite::COLOR_FORMAT;
use crate::view::{ClearLayer, Drawing, OpaqueLayer, SceneDepth, View, ViewState};
use crate::{Context, Frame, Result, wgpu};

static BLEND: DrawShader =
    DrawShader { shader: &wesl::BLEND, instances: &[], coverage: Coverage::TranslucentBySample };

/// The media before the nearest and the farthest surface, premultiplied.
pub(super) type Pair = [Image; 2];

pub(super) fn pair(context: &Context, size: [u32; 2]) -> Pair {
    ["near media", "far media"].map(|name| context.image(name, size, COLOR_FORMAT))
}

pub(super) struct Screen {
    pub pixels: Pair,
    depth: SceneDepth,
    /// The host's depth, while kernels can read that as it is.
    plain_depth: Option<HostLayer>,
    /// Whether the draw reads the second of the pixels, and whether clear layers do.
    draws_far: bool,
    has_clear: bool,
    drawing: Drawing,
}

footprint!(Screen: pixels, depth, drawing);

impl Screen {
    pub fn new(view: &View, size: [u32; 2]) -> Self {
        Self {
            pixels: pair(&view.context, size),
            depth: SceneDepth::new(&view.context, size),
            plain_depth: None,
            draws_far: view.target().has_depth_samples(),
            has_clear: false,
            drawing: Drawing::new(view, &BLEND),
        }
    }

    pub fn precompile(context: &Context, view: &View) -> Result<()> {
        Drawing::precompile(context, view, &BLEND)
    }

    pub fn size(&self) -> [u32; 2] {
        self.pixels[0].size()
    }

    /// Readies the draw, and the view that kernels bind.
    pub fn update(&mut self, frame: &mut Frame<'_>, state: &ViewState) {
        self.drawing.update(frame, state, DMat4::IDENTITY, &());
        let pictures = pixel_bindings(Bindings::new(), &self.pixels, &self.depth);
        self.drawing.bind(frame.context(), state, pictures);
    }

    pub fn needs_far(&self) -> bool {
        self.draws_far || self.has_clear
    }

    /// Adds the pixels, and the depths at which they end.
    pub fn add_pixels_to<'a>(&'a self, bindings: Bindings<'a>) -> Bindings<'a> {
        pixel_bindings(bindings, &self.pixels, &self.depth)
    }

    /// Finds where rays end. Kernels that alternate between textures of their own `need_copy`, or a
    /// host that does so too would make more bind groups than they keep.
    pub fn find_depth(
        &mut self,
        frame: &mut Frame<'_>,
        state: &ViewState,
        (opaque, clear): (&[OpaqueLayer], &[ClearLayer]),
        need_copy: bool,
    ) {
        self.has_clear = !clear.is_empty();
        let is_whole = opaque.is_empty() && !self.has_clear && state.corner == [0, 0] && !need_copy;
        self.plain_depth =
            state.scene_depth.clone().filter(|depth| is_whole && depth.texture.sample_count() == 1);
        if self.plain_depth.is_none() {
            self.depth.update_with_clear(frame, state, opaque, clear);
        }
    }

    /// Adds what `rays.wesl` binds.
    pub fn add_to<'a>(&'a self, bindings: Bindings<'a>) -> Bindings<'a> {
        let [nearest, farthest]: [&dyn Bindable; 2] = match &self.plain_depth {
            Some(depth) => [depth, depth],
            None => [&self.depth.nearest, &self.depth.farthest],
        };
        bindings
            .with("view", &self.drawing.uniform)
            .with("nearest", nearest)
            .with("farthest", farthest)
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>) {
        self.drawing.draw(pass, 1 + u32::from(self.draws_far));
    }
}

fn pixel_bindings<'a>(
    others: Bindings<'a>,
    pixels: &'a Pair,
    depth: &'a SceneDepth,
) -> Bindings<'a> {
    others
        .with("near", &pixels[0])
        .with("far", &pixels[1])
        .with("nearest", &depth.nearest)
        .with("farthest", &depth.farthest)
}
