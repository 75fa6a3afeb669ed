//! What a march has for each pixel, and its draw.

use glam::DMat4;

use crate::gpu::{Bindings, Coverage, DrawShader, Image};
use crate::shaders::view::media as wesl;
use crate::view::composite::COLOR_FORMAT;
use crate::view::{Drawing, SceneDepth, View, ViewState};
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
    pub depth: SceneDepth,
    drawing: Drawing,
}

footprint!(Screen: pixels, depth, drawing);

impl Screen {
    pub fn new(view: &View, size: [u32; 2]) -> Self {
        Self {
            pixels: pair(&view.context, size),
            depth: SceneDepth::new(&view.context, size),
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
        let pictures = Bindings::new()
            .with("near", &self.pixels[0])
            .with("far", &self.pixels[1])
            .with("nearest", &self.depth.nearest)
            .with("farthest", &self.depth.farthest);
        self.drawing.bind(frame.context(), state, pictures);
    }

    /// Adds what `rays.wesl` binds.
    pub fn add_to<'a>(&'a self, bindings: Bindings<'a>) -> Bindings<'a> {
        bindings
            .with("view", &self.drawing.uniform)
            .with("nearest", &self.depth.nearest)
            .with("farthest", &self.depth.farthest)
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>, view: &View) {
        self.drawing.draw(pass, 1 + u32::from(view.target().has_depth_samples()));
    }
}
