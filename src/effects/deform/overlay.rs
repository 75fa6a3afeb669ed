//! The lattice and the emitters as lines, for an editor.

use std::f32::consts::TAU;

use glam::{Vec3, Vec4};

use super::{Emitter, EmitterKind};
use crate::gpu::{Coverage, DrawShader};
use crate::shaders::effects::deform as wesl;
use crate::support::check;
use crate::{Result, wgpu};

pub(super) const BLUE: Vec3 = Vec3::new(0.02, 0.2, 1.0);
pub(super) const RED: Vec3 = Vec3::new(1.0, 0.04, 0.02);

const GREEN: Vec3 = Vec3::new(0.05, 0.9, 0.1);
/// Of a circle.
const SIDES: u8 = 48;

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

/// What [`Deform::draw`](crate::Deform::draw) shows: by default, both the lattice and the emitters.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
#[non_exhaustive]
pub struct DeformStyle {
    /// The lattice's outer nodes, from blue where there is no force to red.
    pub lattice: bool,
    /// The emitters, each within its fainter reach: red for a sphere that pulls, blue for one that
    /// pushes, and green for the other kinds. They show through everything, since they are often
    /// inside the mesh.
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

    pub(super) fn lines_of(&self, emitter: &Emitter) -> Vec<Line> {
        // Each is a share of the lines' width, and an opacity.
        const BOLD: [f32; 2] = [1.5, 1.0];
        const FAINT: [f32; 2] = [0.7, 0.35];
        let (start, is_sphere) =
            (Vec3::from(emitter.position), emitter.kind == EmitterKind::Sphere);
        let axis = if is_sphere { Vec3::ZERO } else { Vec3::from(emitter.axis) };
        let color = match () {
            () if !is_sphere => GREEN,
            () if emitter.strength < 0.0 => BLUE,
            () => RED,
        };
        let mut lines = Vec::new();
        let mut add = |points: &[Vec3], [boldness, alpha]: [f32; 2]| {
            let line = |ends: &[Vec3]| {
                [
                    ends[0].extend(boldness * self.line_width),
                    ends[1].extend(1.0),
                    color.extend(alpha),
                ]
            };
            lines.extend(points.windows(2).map(line));
        };
        let reach = emitter.radius * emitter.range_multiplier;
        let radii = [(emitter.radius, BOLD), (reach, FAINT)];
        for (radius, look) in radii.into_iter().filter(|_| emitter.radius < Emitter::EVERYWHERE) {
            let rings = match axis.try_normalize() {
                Some(along) => vec![(start, along), (start + axis, along)],
                None => Vec3::AXES.map(|along| (start, along)).into(),
            };
            rings.into_iter().for_each(|(center, along)| add(&circle(center, along, radius), look));
        }
        if !is_sphere {
            add(&[start, start + axis], BOLD);
        }
        if let Some(heading) = emitter.heading().filter(|_| emitter.kind.needs_direction()) {
            // A push's arrow is as long as it goes, and the others' are a part of their axis.
            let length =
                emitter.strength * if emitter.kind.is_angle() { 0.5 * axis.length() } else { 1.0 };
            let tip = start + axis + length * heading;
            add(&[start + axis, tip], BOLD);
            for barb in
                circle(tip - 0.25 * length * heading, heading, 0.1 * length).iter().step_by(8)
            {
                add(&[*barb, tip], BOLD);
            }
        }
        lines
    }
}

/// Its last point is its first.
fn circle(center: Vec3, normal: Vec3, radius: f32) -> Vec<Vec3> {
    let (along, across) = normal.any_orthonormal_pair();
    let point = |side: u8| {
        let (sin, cos) = (TAU * f32::from(side) / f32::from(SIDES)).sin_cos();
        center + radius * (cos * along + sin * across)
    };
    (0..=SIDES).map(point).collect()
}
