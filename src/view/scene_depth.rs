//! The host's depth, in one form for every kernel that reads it.

use glam::DMat4;

use super::{Solid, ViewState};
use crate::gpu::Binding::{Load, LoadMultisampled, Store, Update};
use crate::gpu::{Image, Kernel, KernelSlot, Shader, Variant};
use crate::{Context, Frame, wgpu};

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::R32Float;

pub(super) static ONE_SAMPLE: Shader = Shader {
    name: "scene depth",
    constants: &[],
    files: wgsl!["common/finite", "view/one_sample", "view/params", "view/scene_depth"],
    bindings: &[Load, Store(FORMAT), Store(FORMAT)],
};
pub(super) static MANY_SAMPLES: Shader = Shader {
    name: "scene depth samples",
    constants: &[],
    files: wgsl!["common/finite", "view/many_samples", "view/params", "view/scene_depth"],
    bindings: &[LoadMultisampled, Store(FORMAT), Store(FORMAT)],
};

pub(super) static ADD_SOLID: Shader = Shader {
    name: "scene depth solid",
    constants: &[],
    files: wgsl!["view/params", "view/add_solid"],
    bindings: &[Load, Load, Update, Update],
};

twin! {
    pub(super) struct DepthParams {
        corner: [u32; 2],
        size: [u32; 2],
        near_depth: f32,
        samples: u32,
    }
}

/// The range of depth in each of the viewport's pixels: the far plane's, if the host gave none.
pub(crate) struct SceneDepth {
    pub nearest: Image,
    pub farthest: Image,
    read: KernelSlot,
    add_solid: KernelSlot,
}

footprint!(SceneDepth: nearest, farthest);

impl SceneDepth {
    pub fn new(context: &Context, size: [u32; 2]) -> Self {
        let [nearest, farthest] = [(); 2].map(|()| context.image("scene depth", size, FORMAT));
        Self { nearest, farthest, read: KernelSlot::default(), add_solid: KernelSlot::default() }
    }

    /// All that a view may need. The scene's depth can have samples though the target has none.
    pub fn kernels(context: &Context) -> impl Iterator<Item = Kernel> {
        let has_samples = context.reads_depth_samples();
        let shaders =
            [&ONE_SAMPLE, &ADD_SOLID].into_iter().chain(has_samples.then_some(&MANY_SAMPLES));
        shaders.map(|shader| Kernel::new(context, shader))
    }

    /// Takes the host's depth, and brings it forward to the `solids`.
    pub fn update(&mut self, frame: &mut Frame<'_>, view: &ViewState, solids: &[Solid]) {
        let context = frame.context().clone();
        let scene = view.scene_depth.as_ref().unwrap_or(&context.stand_ins().flat);
        let shader = if scene.sample_count() == 1 { &ONE_SAMPLE } else { &MANY_SAMPLES };
        let params = DepthParams {
            corner: view.corner,
            size: view.size,
            near_depth: view.lens(DMat4::IDENTITY).near_depth,
            samples: view.scene_depth.as_ref().map_or(0, wgpu::Texture::sample_count),
        };
        let (nearest, farthest, tiles) =
            (&self.nearest, &self.farthest, view.size.map(|side| side.div_ceil(8)));
        self.read.select(&context, Variant(shader, None)).run(
            frame,
            &params,
            &[scene, nearest, farthest],
            tiles,
        );
        for Solid { color, depth } in solids {
            let kernel = self.add_solid.select(&context, Variant(&ADD_SOLID, None));
            kernel.run(frame, &params, &[color, depth, nearest, farthest], tiles);
        }
    }
}
