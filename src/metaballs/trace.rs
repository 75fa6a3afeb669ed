//! The pass that finds the surface under each pixel.

use glam::{DMat3, DMat4};

use super::{MetaballSettings, TILE, TILE_CONSTANT};
use crate::composite::{DEPTH_FORMAT, Layer};
use crate::gpu::Binding::{Read, Store, Uniform};
use crate::gpu::{Image, Kernel, Shader};
use crate::grid::{BALL_CONSTANT, BallGrid};
use crate::view::{Lens, ViewState};
use crate::{Context, Frame, wgpu};

const NORMAL_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba16Float;
const ALBEDO_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

pub(crate) static TRACE: Shader = Shader {
    name: "metaballs trace",
    constants: &[BALL_CONSTANT, TILE_CONSTANT],
    files: wgsl![
        "common/ball",
        "common/lens",
        "common/noise",
        "grid/grid",
        "metaballs/field",
        "metaballs/march",
        "metaballs/trace"
    ],
    bindings: &[
        Read,
        Uniform,
        Read,
        Read,
        Store(DEPTH_FORMAT),
        Store(NORMAL_FORMAT),
        Store(ALBEDO_FORMAT),
    ],
};

twin! {
    pub(crate) struct TraceParams {
        lens: Lens,
        world_from_model_normal: [[f32; 4]; 3],
        size: [u32; 2],
        frame_index: u32,
        step_budget: u32,
        jitter: f32,
        _pad: [f32; 3],
    }
}

impl TraceParams {
    pub(super) fn new(view: &ViewState, transform: DMat4, settings: &MetaballSettings) -> Self {
        let linear = DMat3::from_mat4(transform);
        // Freed of its scale, so that no transform takes a normal out of f32's range.
        let normal = linear.inverse().transpose() * linear.determinant().abs().cbrt();
        Self {
            lens: view.lens(transform),
            world_from_model_normal: [0, 1, 2]
                .map(|axis| normal.col(axis).as_vec3().extend(0.0).into()),
            size: view.size,
            frame_index: view.frame_index,
            step_budget: settings.step_budget,
            jitter: settings.jitter,
            _pad: [0.0; 3],
        }
    }
}

pub(super) struct Tracer {
    pub normal: Image,
    pub albedo: Image,
    kernel: Kernel,
}

impl Tracer {
    pub fn new(context: &Context, size: [u32; 2]) -> Self {
        Self {
            normal: context.image("metaball normals", size, NORMAL_FORMAT),
            albedo: context.image("metaball albedo", size, ALBEDO_FORMAT),
            kernel: Kernel::new(context, &TRACE),
        }
    }

    /// Fills its own images and the layer's depth.
    pub fn run(
        &mut self,
        frame: &mut Frame<'_>,
        params: &TraceParams,
        balls: &wgpu::Buffer,
        grid: &BallGrid,
        layer: &Layer,
    ) {
        self.kernel.run(
            frame,
            params,
            &[
                balls,
                &grid.layout,
                &grid.cells,
                &grid.entries,
                &layer.depth,
                &self.normal,
                &self.albedo,
            ],
            layer.size.map(|side| side.div_ceil(TILE)),
        );
    }
}
