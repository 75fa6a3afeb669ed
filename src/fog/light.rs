//! Lighting the fog once on a coarse lattice, so that a ray pays one lookup a step for all lights.

use super::bank::fog_shader;
use crate::composite::COLOR_FORMAT;
use crate::gpu::{Bindable, Kernel, Shader, Volume};
use crate::view::MAX_POINT_LIGHTS;
use crate::{Context, Frame, wgpu};

const MAX_COLUMNS: u32 = 192;
const LAYERS: u32 = 16;

pub(super) static WALL_SHADOWS: Shader = fog_shader!(
    "wall shadows",
    ["common/lights", "fog/columns", "fog/wall_shadows"],
    [Sample, Sampler, ReadWrite]
);
pub(super) static LIGHT: Shader = fog_shader!(
    "light",
    [
        "common/finite",
        "common/environment",
        "common/lights",
        "fog/density",
        "fog/columns",
        "fog/light"
    ],
    [Sample, Sampler, SampleVolume, Sampler, Read, ReadWrite, SampleCube, Sampler]
);

twin! {
    pub(super) struct ColumnParams {
        size: [u32; 3],
        pitch: u32,
    }
}

pub(super) struct Light {
    pub volume: Volume,
    pub size: [u32; 3],
    shadows: wgpu::Buffer,
    wall_shadows: Kernel,
    light: Kernel,
}

footprint!(Light: volume, shadows);

impl Light {
    /// Fewer rays need less detail in their light.
    pub fn size_for(flow: &wgpu::Texture, downscale: u32) -> [u32; 3] {
        let most = MAX_COLUMNS * 2 / (1 + downscale);
        [flow.width().clamp(32, most), flow.height().clamp(32, most), LAYERS]
    }

    pub fn new(context: &Context, size: [u32; 3]) -> Self {
        Self {
            volume: context.volume("fog light", size, COLOR_FORMAT),
            size,
            shadows: context.storage::<f32>(
                "fog wall shadows",
                (size[0] * size[1]) as usize * (1 + MAX_POINT_LIGHTS),
            ),
            wall_shadows: Kernel::new(context, &WALL_SHADOWS),
            light: Kernel::new(context, &LIGHT),
        }
    }

    /// `shared` is the two uniforms and the medium. Walls shadow the first `shadowed` lights.
    pub fn run(
        &mut self,
        frame: &mut Frame<'_>,
        shared: &[&dyn Bindable],
        environment: &[&dyn Bindable],
        shadowed: u32,
    ) {
        let params = ColumnParams { size: self.size, pitch: self.volume.pitch };
        let sheets = |count: u32| [self.size[0].div_ceil(8), self.size[1].div_ceil(8) * count];
        if shadowed > 0 {
            self.wall_shadows.run(
                frame,
                &params,
                &[&shared[..4], &[&self.shadows]].concat(),
                sheets(shadowed),
            );
        }
        self.light.run(
            frame,
            &params,
            &[shared, &[&self.shadows, &self.volume.texels], environment].concat(),
            sheets(LAYERS),
        );
        self.volume.copy_texels(frame);
    }
}
