//! The pass that lights the traced surface.

use super::passes::Plan;
use crate::gpu::{Bindable, Bindings, Image, KernelSlot, Program};
use crate::view::composite::{COLOR_FORMAT, wide_tiles};
use crate::view::{Backdrop, Clearness, OpaqueLayer, ViewState, host_depth};
use crate::{Context, Frame};

twin! {
    pub(super) struct ShadeParams {
        scene_corner: [u32; 2],
        depth_corner: [u32; 2],
        has_scene_depth: u32,
        is_clear: u32,
    }
}

pub(super) struct Shading {
    pub color: Image,
    pub edges: Image,
    size: [u32; 2],
    is_clear: bool,
    /// A single texel unless the surface may be clear.
    clearness: Clearness,
    /// Only for glass with other metaballs behind it, or where the host's depth has several
    /// samples.
    backdrop: Option<Backdrop>,
    kernel: KernelSlot,
}

footprint!(Shading: color, edges, clearness, backdrop);

impl Shading {
    pub fn new(context: &Context, size: [u32; 2], plan: &Plan) -> Self {
        let [color, edges] =
            ["surface light", "surface edges"].map(|name| context.image(name, size, COLOR_FORMAT));
        let clear_size = if plan.may_be_clear { size } else { [1, 1] };
        let clearness = Clearness {
            reflected: context.image("surface reflected", clear_size, COLOR_FORMAT),
            transmitted: context.image("surface transmitted", clear_size, COLOR_FORMAT),
            air_shares: edges.clone(),
            downscale: plan.downscale,
        };
        let (is_clear, kernel) = (plan.may_be_clear, KernelSlot::default());
        Self { color, edges, size, is_clear, clearness, backdrop: None, kernel }
    }

    pub fn clearness(&self) -> Option<Clearness> {
        self.is_clear.then(|| self.clearness.clone())
    }

    /// `seen` is what `texel.wesl` binds, and the lighting. `behind` are the other layers so far.
    pub fn run(
        &mut self,
        frame: &mut Frame<'_>,
        program: Program<'_>,
        view: &ViewState,
        seen: Bindings<'_>,
        behind: &[OpaqueLayer],
    ) {
        let context = frame.context().clone();
        let host_color = view.scene_color.as_ref().filter(|_| self.is_clear);
        let (mut depth, samples) = host_depth(&context, host_color.and(view.scene_depth.as_ref()));
        let mut color = host_color.map_or(&context.stand_ins().flat as &dyn Bindable, |own| own);
        let mut params = ShadeParams {
            scene_corner: view.corner,
            depth_corner: view.corner,
            has_scene_depth: (samples > 0).into(),
            is_clear: self.is_clear.into(),
        };
        if let Some(host_color) = host_color.filter(|_| samples > 1 || !behind.is_empty()) {
            let backdrop = self.backdrop.get_or_insert_with(|| Backdrop::new(&context, view.size));
            backdrop.update(frame, view, host_color, behind, &seen);
            (depth, params.depth_corner, params.has_scene_depth) =
                (&backdrop.depth.nearest, [0; 2], 1);
            if let Some(with_layers) = backdrop.color.as_ref().filter(|_| !behind.is_empty()) {
                (color, params.scene_corner) = (with_layers, [0; 2]);
            }
        }
        let bindings = seen
            .with("scene_color", color)
            .with("scene_depth", depth)
            .with("color_out", &self.color)
            .with("edge_out", &self.edges)
            .with("reflected_out", &self.clearness.reflected)
            .with("transmitted_out", &self.clearness.transmitted);
        self.kernel.select(&context, program).run(frame, &params, &bindings, wide_tiles(self.size));
    }
}
