//! The pass that lights the traced surface.

use super::surface::Surface;
use super::trace::Tracer;
use crate::gpu::{Bindable, Bindings, Image, KernelSlot};
use crate::view::composite::{COLOR_FORMAT, wide_tiles};
use crate::view::{SceneDepth, ViewState};
use crate::{Context, Frame};

twin! {
    pub(super) struct ShadeParams {
        scene_corner: [u32; 2],
    }
}

pub(super) struct Shading {
    pub color: Image,
    pub edges: Image,
    scene_depth: Option<SceneDepth>,
    kernel: KernelSlot,
}

footprint!(Shading: color, edges, scene_depth);

impl Shading {
    pub fn new(context: &Context, size: [u32; 2]) -> Self {
        let [color, edges] =
            ["surface light", "surface edges"].map(|name| context.image(name, size, COLOR_FORMAT));
        Self { color, edges, scene_depth: None, kernel: KernelSlot::default() }
    }

    /// `seen` is the view's uniform and lighting, and the tiles' states.
    pub fn run(
        &mut self,
        frame: &mut Frame<'_>,
        surface: &Surface,
        view: &ViewState,
        seen: Bindings<'_>,
        traced: &Tracer,
    ) {
        let context = frame.context().clone();
        let blank = &context.stand_ins().flat;
        let (mut scene_color, mut scene_depth): (_, &dyn Bindable) = (blank, blank);
        let may_transmit = surface.transmits() || surface.material_hook.is_some();
        if let Some(color) = view.scene_color.as_ref().filter(|_| may_transmit) {
            let depth =
                self.scene_depth.get_or_insert_with(|| SceneDepth::new(&context, view.size));
            depth.update(frame, view, &[]);
            (scene_color, scene_depth) = (color, &depth.nearest);
        }
        let bindings = seen
            .with("surface", &traced.uniform)
            .with("materials", &traced.materials)
            .with("depths", &traced.depth)
            .with("normals", &traced.normal)
            .with("colors", &traced.color)
            .with("distances", &traced.distance)
            .with("thicknesses", &traced.thickness)
            .with("exits", &traced.exit)
            .with("visibilities", &traced.visibility)
            .with("scene_color", scene_color)
            .with("scene_depth", scene_depth)
            .with("color_out", &self.color)
            .with("edge_out", &self.edges);
        let params = ShadeParams { scene_corner: view.corner };
        let kernel = self.kernel.select(&context, surface.shading_program());
        kernel.run(frame, &params, &bindings, wide_tiles(traced.size));
    }
}
