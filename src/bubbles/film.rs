//! How bubbles look.

use super::Bubble;
use crate::gpu::Binding::{Load, SampleCube, Sampler, Uniform};
use crate::gpu::{Coverage, DrawShader, Shader};
use crate::view::VIEW_CONSTANT;
use crate::{Result, check, wgpu};

pub(super) static BILLBOARD: DrawShader = DrawShader {
    shader: Shader {
        name: "bubbles billboard",
        constants: &[VIEW_CONSTANT],
        files: wgsl![
            "common/lens",
            "common/view",
            "common/environment",
            "common/finite",
            "common/haze",
            "common/lights",
            "common/reflection",
            "common/noise",
            "common/output",
            "common/quad",
            "bubbles/billboard"
        ],
        bindings: &[Uniform, Uniform, SampleCube, Sampler, Load, Load],
    },
    instances: Some(wgpu::VertexBufferLayout {
        array_stride: size_of::<Bubble>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![0 => Float32x4],
    }),
    coverage: Coverage::Translucent,
};

/// The soap film that [`Bubbles`](crate::Bubbles) are drawn with.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BubbleStyle {
    /// From 0, a clear film, to 1, an opaque lather.
    pub foam: f32,
    /// The lather's colour, in linear RGB.
    pub color: [f32; 3],
    /// From 0, plain reflections, to 1, the full colours of a thin film.
    pub iridescence: f32,
}

impl Default for BubbleStyle {
    fn default() -> Self {
        Self { foam: 0.25, color: [0.9; 3], iridescence: 0.6 }
    }
}

impl BubbleStyle {
    setters! {
        with_foam => foam: f32,
        with_color => color: into [f32; 3],
        with_iridescence => iridescence: f32,
    }

    pub(super) fn uniform(&self) -> Result<FilmUniform> {
        check::number("foam", self.foam, check::UNIT)?;
        check::numbers("color", &self.color, check::UNIT)?;
        check::number("iridescence", self.iridescence, check::UNIT)?;
        Ok(FilmUniform {
            color: self.color,
            foam: self.foam,
            iridescence: self.iridescence,
            ..Default::default()
        })
    }
}

twin! {
    pub(super) struct FilmUniform {
        color: [f32; 3],
        foam: f32,
        iridescence: f32,
        pub haze_reach: f32,
        pub haze_downscale: f32,
        _pad: f32,
    }
}
