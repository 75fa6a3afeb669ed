//! The host's depth, in one form for every kernel that reads it.

use glam::DMat4;

use super::ViewState;
use crate::gpu::Binding::{Load, LoadMultisampled, Store};
use crate::gpu::{Image, Kernel, Shader};
use crate::{Context, Frame, wgpu};

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::R32Float;

pub(super) static ONE_SAMPLE: Shader = Shader {
    name: "scene depth",
    constants: &[],
    files: wgsl!["common/finite", "view/one_sample", "view/scene_depth"],
    bindings: &[Load, Store(FORMAT), Store(FORMAT)],
};
pub(super) static MANY_SAMPLES: Shader = Shader {
    name: "scene depth samples",
    constants: &[],
    files: wgsl!["common/finite", "view/many_samples", "view/scene_depth"],
    bindings: &[LoadMultisampled, Store(FORMAT), Store(FORMAT)],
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
    no_scene: Image,
    one_sample: Kernel,
    many_samples: Option<Kernel>,
}

impl SceneDepth {
    pub fn new(context: &Context, size: [u32; 2]) -> Self {
        let [nearest, farthest, no_scene] =
            [size, size, [1, 1]].map(|size| context.image("scene depth", size, FORMAT));
        Self {
            nearest,
            farthest,
            no_scene,
            one_sample: Kernel::new(context, &ONE_SAMPLE),
            many_samples: None,
        }
    }

    pub fn precompile(context: &Context, target: &crate::Target) {
        Kernel::new(context, &ONE_SAMPLE);
        if target.has_depth_samples() && context.reads_depth_samples() {
            Kernel::new(context, &MANY_SAMPLES);
        }
    }

    pub fn update(&mut self, frame: &mut Frame<'_>, view: &ViewState) {
        let scene = view.scene_depth.as_ref().unwrap_or(&self.no_scene.texture);
        let kernel = match scene.sample_count() {
            1 => &mut self.one_sample,
            _ => {
                self.many_samples.get_or_insert_with(|| Kernel::new(frame.context(), &MANY_SAMPLES))
            }
        };
        let params = DepthParams {
            corner: view.corner,
            size: view.size,
            near_depth: view.lens(DMat4::IDENTITY).near_depth,
            samples: view.scene_depth.as_ref().map_or(0, wgpu::Texture::sample_count),
        };
        kernel.run(
            frame,
            &params,
            &[scene, &self.nearest, &self.farthest],
            view.size.map(|side| side.div_ceil(8)),
        );
    }
}
