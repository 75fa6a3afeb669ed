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
        depth_corner: [u32; 2],
        has_scene_depth: u32,
        _pad: u32,
    }
}

pub(super) struct Shading {
    pub color: Image,
    pub edges: Image,
    /// Only for glass, where the host's depth has several samples.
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

    /// `seen` is the view's uniform and lighting, and the blocks' states.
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
        let may_transmit = surface.transmits() || surface.material_hook.is_some();
        let color = view.scene_color.as_ref().filter(|_| may_transmit);
        let (scene_depth, depth_corner): (&dyn Bindable, _) =
            match color.and(view.scene_depth.as_ref()) {
                None => (blank, [0; 2]),
                Some(depth) if depth.sample_count() == 1 => (depth, view.corner),
                Some(_) => {
                    let new = || SceneDepth::new(&context, view.size);
                    let depth = self.scene_depth.get_or_insert_with(new);
                    depth.update(frame, view, &[]);
                    (&depth.nearest, [0; 2])
                }
            };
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
            .with("scene_color", color.unwrap_or(blank))
            .with("scene_depth", scene_depth)
            .with("color_out", &self.color)
            .with("edge_out", &self.edges);
        let params = ShadeParams {
            scene_corner: view.corner,
            depth_corner,
            has_scene_depth: view.scene_depth.is_some().into(),
            _pad: 0,
        };
        let kernel = self.kernel.select(&context, surface.shading_program());
        kernel.run(frame, &params, &bindings, wide_tiles(traced.size));
    }
}
