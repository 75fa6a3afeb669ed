//! What the fog is made of: the flow's density, and noise.

use crate::gpu::{Bindings, Kernel, Once, Volume, pixel_tiles};
use crate::shaders::effects::fog as wesl;
use crate::shaders::effects::fog::noise::NOISE_SIDE;
use crate::{Context, Frame, wgpu};

const NOISE_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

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
            fill: Kernel::new(context, &wesl::NOISE),
        }
    }

    /// Makes the noise if need be, and adds what `density.wesl` binds.
    pub fn prepare<'a>(
        &'a mut self,
        frame: &mut Frame<'_>,
        flow: &'a wgpu::Texture,
        shared: Bindings<'a>,
    ) -> Bindings<'a> {
        if self.filled.claim(frame) {
            let [columns, rows] = pixel_tiles([NOISE_SIDE; 2]);
            let bindings = Bindings::new().with("noise_out", &self.noise.texels);
            self.fill.run(frame, &(), &bindings, [columns, rows, NOISE_SIDE]);
            self.noise.copy_texels(frame);
        }
        shared
            .with("flow", flow)
            .with("clamped", &self.clamped)
            .with("noise", &self.noise.image)
            .with("repeated", &self.repeated)
    }
}
