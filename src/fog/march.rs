//! Marching the rays, and spreading fewer rays over all pixels.

use super::bank::fog_shader;
use crate::composite::COLOR_FORMAT;
use crate::gpu::{Bindable, Image, Kernel, Shader};
use crate::view::{Haze, SceneDepth};
use crate::{Context, Frame, wgpu};

pub(super) static MARCH: Shader = fog_shader!(
    "march",
    ["common/finite", "common/haze", "common/noise", "fog/density", "fog/rays", "fog/march"],
    [
        Sample,
        Sampler,
        SampleVolume,
        Sampler,
        Load,
        Load,
        SampleVolume,
        ReadWrite,
        Store(COLOR_FORMAT),
        Store(COLOR_FORMAT),
        Store(COLOR_FORMAT)
    ]
);
pub(super) static UPSAMPLE: Shader = fog_shader!(
    "upsample",
    ["common/quad", "fog/rays", "fog/upsample"],
    [Read, Load, Load, Store(COLOR_FORMAT), Load, Load, Store(COLOR_FORMAT)]
);

pub(super) struct Marcher {
    /// The fog before each pixel's nearest and farthest surface, premultiplied.
    pub pixels: [Image; 2],
    size: [u32; 2],
    rays: [u32; 2],
    distances: wgpu::Buffer,
    profile: Image,
    march: Kernel,
    /// With the same two pictures for the rays, where those are fewer than the pixels.
    upsample: Option<(Kernel, [Image; 2])>,
}

footprint!(Marcher: pixels, distances, profile, upsample);

impl Marcher {
    pub fn new(context: &Context, size: [u32; 2], downscale: u32) -> Self {
        let rays = size.map(|side| side.div_ceil(downscale));
        let pictures =
            |size| ["near fog", "far fog"].map(|name| context.image(name, size, COLOR_FORMAT));
        let upsample = (downscale > 1).then(|| (Kernel::new(context, &UPSAMPLE), pictures(rays)));
        let distances = context.storage::<[f32; 2]>(
            "fog distances",
            if downscale > 1 { (rays[0] * rays[1]) as usize } else { 1 },
        );
        Self {
            pixels: pictures(size),
            size,
            rays,
            distances,
            profile: context.image("fog profile", rays, COLOR_FORMAT),
            march: Kernel::new(context, &MARCH),
            upsample,
        }
    }

    fn marched(&self) -> &[Image; 2] {
        self.upsample.as_ref().map_or(&self.pixels, |(_, rays)| rays)
    }

    pub fn haze(&self, reach: f32, downscale: u32) -> Haze {
        Haze { light: self.marched()[1].clone(), profile: self.profile.clone(), reach, downscale }
    }

    /// `shared` is the two uniforms and the medium.
    pub fn run(
        &mut self,
        frame: &mut Frame<'_>,
        shared: &[&dyn Bindable],
        depth: &SceneDepth,
        light: &Image,
    ) {
        let tiles = |size: [u32; 2]| size.map(|side| side.div_ceil(8));
        let [near, far] = self.marched().clone();
        self.march.run(
            frame,
            &(),
            &[
                shared,
                &[
                    &depth.nearest,
                    &depth.farthest,
                    light,
                    &self.distances,
                    &near,
                    &far,
                    &self.profile,
                ],
            ]
            .concat(),
            tiles(self.rays),
        );
        if let Some((kernel, [near, far])) = &mut self.upsample {
            let own: [&dyn Bindable; 7] = [
                &self.distances,
                near,
                far,
                &self.pixels[0],
                &depth.nearest,
                &depth.farthest,
                &self.pixels[1],
            ];
            kernel.run(frame, &(), &[&shared[..2], &own].concat(), tiles(self.size));
        }
    }
}
