//! Lighting the fog once on a coarse lattice, so that a ray pays one lookup a step for all lights.

use crate::gpu::{Bindings, Kernel, KernelSlot, Program, Volume, pixel_tiles};
use crate::shaders::effects::fog as wesl;
use crate::view::composite::COLOR_FORMAT;
use crate::{Context, Frame, wgpu};

/// The lattice has a column for each texel of the flow, within these bounds each way.
const MIN_COLUMNS: u32 = 32;
const MAX_COLUMNS: u32 = 192;
const LAYERS: u32 = 16;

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
    light: KernelSlot,
}

footprint!(Light: volume, shadows);

impl Light {
    /// Fewer rays need less detail in their light.
    pub fn size_for(flow: &wgpu::Texture, downscale: u32) -> [u32; 3] {
        let most = MAX_COLUMNS * 2 / (1 + downscale);
        [flow.width().clamp(MIN_COLUMNS, most), flow.height().clamp(MIN_COLUMNS, most), LAYERS]
    }

    pub fn new(context: &Context, size: [u32; 3]) -> Self {
        Self {
            volume: context.volume("fog light", size, COLOR_FORMAT),
            size,
            shadows: context.storage::<f32>("fog wall shadows", 1),
            wall_shadows: Kernel::new(context, &wesl::WALL_SHADOWS),
            light: KernelSlot::default(),
        }
    }

    /// `shared` is the two uniforms, the medium and the lighting. Walls shadow the first `shadowed`
    /// lights.
    pub fn run(
        &mut self,
        frame: &mut Frame<'_>,
        program: Program<'_>,
        shared: Bindings<'_>,
        shadowed: u32,
    ) {
        let heights = (self.size[0] * self.size[1] * shadowed) as usize;
        frame.context().grow_ahead::<f32>(&mut self.shadows, "fog wall shadows", heights);
        let params = ColumnParams { size: self.size, pitch: self.volume.pitch };
        let [columns, rows] = pixel_tiles([self.size[0], self.size[1]]);
        if shadowed > 0 {
            let bindings = shared.clone().with("shadows_out", &self.shadows);
            self.wall_shadows.run(frame, &params, &bindings, [columns, rows, shadowed]);
        }
        let bindings = shared.with("shadows", &self.shadows).with("light_out", &self.volume.texels);
        self.light.select(frame.context(), program).run(
            frame,
            &params,
            &bindings,
            [columns, rows, LAYERS],
        );
        self.volume.copy_texels(frame);
    }
}
