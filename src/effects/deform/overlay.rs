//! The lattice and the spheres as lines, for an editor.

use std::f32::consts::TAU;

use glam::{Vec3, Vec4};

use super::Emitter;
use crate::gpu::{Coverage, DrawShader};
use crate::shaders::effects::deform as wesl;
use crate::support::check;
use crate::{Result, wgpu};

pub(super) const BLUE: Vec3 = Vec3::new(0.02, 0.2, 1.0);
pub(super) const RED: Vec3 = Vec3::new(1.0, 0.04, 0.02);

pub(super) static OVERLAY: DrawShader = DrawShader {
    shader: &wesl::OVERLAY,
    instances: &[wgpu::VertexBufferLayout {
        array_stride: size_of::<Line>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Float32x4],
    }],
    coverage: Coverage::Translucent,
};

/// Its start with its width in pixels, its end with 1 if nothing hides it, and its colour.
pub(super) type Line = [Vec4; 3];

/// What [`Deform::draw`](crate::Deform::draw) shows: by default, both the lattice and the spheres.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct DeformStyle {
    /// The lattice's outer nodes, from blue where there is no force to red.
    pub lattice: bool,
    /// The emitters, red for a pull and blue for a push, each within its fainter reach.
    /// They show through everything, since they are often inside the mesh.
    pub spheres: bool,
    /// In pixels, up to 64.
    pub line_width: f32,
}

impl Default for DeformStyle {
    fn default() -> Self {
        Self { lattice: true, spheres: true, line_width: 1.5 }
    }
}

impl DeformStyle {
    setters! {
        with_lattice => lattice: bool,
        with_spheres => spheres: bool,
        with_line_width => line_width: f32,
    }

    pub(super) fn check(&self) -> Result<()> {
        check::number("line_width", self.line_width, 0.0..=64.0)
    }

    pub(super) fn sphere_lines(&self, emitter: &Emitter) -> impl Iterator<Item = Line> + use<> {
        const SIDES: u8 = 48;
        let (center, color, width) = (
            Vec3::from(emitter.position),
            if emitter.strength < 0.0 { BLUE } else { RED },
            self.line_width,
        );
        // Each with its lines' share of the width and their opacity: bold for itself, faint for its
        // reach.
        let spheres =
            [(emitter.radius, 1.5, 1.0), (emitter.radius * emitter.range_multiplier, 0.7, 0.35)];
        spheres.into_iter().flat_map(move |(radius, boldness, alpha)| {
            (0..3).flat_map(move |axis| {
                let point = move |side: u8| {
                    let (sin, cos) = (TAU * f32::from(side) / f32::from(SIDES)).sin_cos();
                    (center + radius * (cos * Vec3::AXES[axis] + sin * Vec3::AXES[(axis + 1) % 3]))
                        .extend(boldness * width)
                };
                (0..SIDES).map(move |side| {
                    [point(side), point(side + 1).with_w(1.0), color.extend(alpha)]
                })
            })
        })
    }
}
