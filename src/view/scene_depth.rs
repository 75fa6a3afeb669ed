//! The host's depth, in one form for every kernel that reads it.

use glam::DMat4;

use super::{ClearLayer, OpaqueLayer, ViewState};
use crate::gpu::{Bindable, Bindings, HostLayer, Image, Kernel, KernelSlot, Program, pixel_tiles};
use crate::shaders::MULTISAMPLED;
use crate::shaders::view::{ADD_OPAQUE_LAYER, SCENE_DEPTH};
use crate::{Context, Frame, wgpu};

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::R32Float;

twin! {
    pub(super) struct DepthParams {
        corner: [u32; 2],
        size: [u32; 2],
        near_depth: f32,
        samples: u32,
        is_clear: u32,
        _pad: u32,
    }
}

/// What to bind for the host's depth, and its samples for each pixel: none, if it gave no depth.
pub(crate) fn host_depth<'a>(
    context: &'a Context,
    depth: Option<&'a HostLayer>,
) -> (&'a dyn Bindable, u32) {
    depth.map_or((&context.stand_ins().flat, 0), |depth| (depth, depth.texture.sample_count()))
}

/// The range of depth in each of the viewport's pixels: the far plane's, if the host gave none.
pub(crate) struct SceneDepth {
    pub nearest: Image,
    pub farthest: Image,
    read: KernelSlot,
    add_layer: KernelSlot,
}

footprint!(SceneDepth: nearest, farthest);

impl SceneDepth {
    pub fn new(context: &Context, size: [u32; 2]) -> Self {
        let [nearest, farthest] = [(); 2].map(|()| context.image("scene depth", size, FORMAT));
        Self { nearest, farthest, read: KernelSlot::default(), add_layer: KernelSlot::default() }
    }

    /// All that a view may need. The scene's depth can have samples though the target has none.
    pub fn kernels(context: &Context) -> [Kernel; 3] {
        let multisampled = SCENE_DEPTH.variant(MULTISAMPLED.when(context.reads_depth_samples()));
        [&SCENE_DEPTH, multisampled, &ADD_OPAQUE_LAYER].map(|shader| Kernel::new(context, shader))
    }

    /// Takes the host's depth, and brings it forward to the `layers`.
    pub fn update(&mut self, frame: &mut Frame<'_>, view: &ViewState, layers: &[OpaqueLayer]) {
        self.update_with_clear(frame, view, layers, &[]);
    }

    /// Likewise, and brings `nearest` alone forward to the `clear` layers too.
    pub(super) fn update_with_clear(
        &mut self,
        frame: &mut Frame<'_>,
        view: &ViewState,
        solid: &[OpaqueLayer],
        clear: &[ClearLayer],
    ) {
        let context = frame.context().clone();
        let (scene, samples) = host_depth(&context, view.scene_depth.as_ref());
        let shader = SCENE_DEPTH.variant(MULTISAMPLED.when(samples > 1));
        let params = DepthParams {
            corner: view.corner,
            size: view.size,
            near_depth: view.lens(DMat4::IDENTITY).near_depth,
            samples,
            ..Default::default()
        };
        let (nearest, farthest, tiles) = (&self.nearest, &self.farthest, pixel_tiles(view.size));
        let bindings = Bindings::new()
            .with("scene", scene)
            .with("nearest_out", nearest)
            .with("farthest_out", farthest);
        self.read.select(&context, Program(shader, None)).run(frame, &params, &bindings, tiles);
        let layers = solid.iter().chain(clear.iter().map(|layer| &layer.picture));
        for (index, OpaqueLayer { color, depth }) in layers.enumerate() {
            let params = DepthParams { is_clear: (index >= solid.len()).into(), ..params };
            let bindings = Bindings::new()
                .with("layer_color", color)
                .with("layer_depth", depth)
                .with("nearest", nearest)
                .with("farthest", farthest);
            let kernel = self.add_layer.select(&context, Program(&ADD_OPAQUE_LAYER, None));
            kernel.run(frame, &params, &bindings, tiles);
        }
    }
}
