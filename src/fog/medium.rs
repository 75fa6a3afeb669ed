//! What the fog is made of: the flow's density, and noise.

use crate::gpu::Binding::ReadWrite;
use crate::gpu::{Bindable, Constant, Kernel, Once, Shader, Volume};
use crate::{Context, Frame, wgpu};

/// Its rows need no padding.
const NOISE_SIDE: u32 = 64;
const NOISE_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

pub(super) static NOISE: Shader = Shader {
    name: "fog noise",
    constants: &[Constant::U32("NOISE_SIDE", NOISE_SIDE)],
    files: wgsl!["common/noise", "fog/noise"],
    bindings: &[ReadWrite],
};

pub(super) struct Medium {
    noise: Volume,
    clamped: wgpu::Sampler,
    repeated: wgpu::Sampler,
    filled: Once,
    fill: Kernel,
}

footprint!(Medium: noise, fill);

impl Medium {
    pub fn new(context: &Context) -> Self {
        Self {
            noise: context.volume("fog noise", [NOISE_SIDE; 3], NOISE_FORMAT),
            clamped: context.bilinear_sampler(),
            repeated: context.sampler(wgpu::AddressMode::Repeat),
            filled: Once::default(),
            fill: Kernel::new(context, &NOISE),
        }
    }

    /// What `shaders/fog/density.wgsl` binds.
    pub fn prepare<'a>(
        &'a mut self,
        frame: &mut Frame<'_>,
        flow: &'a wgpu::Texture,
    ) -> [&'a dyn Bindable; 4] {
        if self.filled.claim(frame) {
            self.fill.run(
                frame,
                &(),
                &[&self.noise.texels],
                [NOISE_SIDE / 8, NOISE_SIDE * NOISE_SIDE / 8],
            );
            self.noise.copy_texels(frame);
        }
        [flow, &self.clamped, &self.noise.image, &self.repeated]
    }
}
