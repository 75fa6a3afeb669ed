//! A solid's field on the CPU, and as bytes.

use glam::{UVec3, Vec3};

use super::field::SampleGrid;
use super::field::grid::MAX_SIDE;
use crate::support::check;
use crate::support::saved::{self, Words};
use crate::{Error, Result};

const MAGIC: &[u8; 8] = b"FFXSOLID";
const FORMAT_VERSION: u32 = 1;

/// The field of a [`Solid`](crate::Solid), from [`read_bake`](crate::Solid::read_bake). It is the
/// same on any device, so a game can ship it in place of baking.
#[derive(Clone, PartialEq)]
pub struct SolidBake {
    pub(super) grid: SampleGrid,
    /// As `shaders/solids/field.wesl` has them.
    pub(super) samples: Vec<f32>,
}

impl SolidBake {
    pub(super) fn of_terrain(heights: &[f32], counts: [u32; 2], size: [f32; 2]) -> Result<Self> {
        /// The ground reaches this share of its longer side below its lowest point.
        const DEPTH_SHARE: f32 = 0.25;
        counts
            .iter()
            .try_for_each(|&count| check::number("each of the counts", count, 2..=MAX_SIDE))?;
        check::numbers("size", &size, check::POSITIVE)?;
        check::length("heights", heights.len(), counts[0] as usize * counts[1] as usize)?;
        for (index, &height) in heights.iter().enumerate() {
            check::number(format_args!("heights[{index}]"), height, check::ANY)?;
        }
        let top = heights.iter().copied().fold(f32::MIN, f32::max);
        let bottom =
            heights.iter().copied().fold(top, f32::min) - DEPTH_SHARE * size[0].max(size[1]);
        let counts = UVec3::new(counts[0], 2, counts[1]);
        let grid = SampleGrid {
            origin: bottom * Vec3::Y,
            voxel: Vec3::new(size[0], top - bottom, size[1]) / (counts - 1).as_vec3(),
            counts,
            is_terrain: true,
        };
        grid.check()?;
        let samples = heights.iter().map(|height| (height - bottom) / grid.voxel.y).collect();
        Ok(Self { grid, samples })
    }

    /// The lowest and the highest corner of the box that its samples fill, in the solid's own
    /// space.
    pub fn bounds(&self) -> [[f32; 3]; 2] {
        self.grid.corners()
    }

    /// The distance from a point of the solid's own space to its surface, negative inside; for a
    /// terrain, the point's height over the ground. `None` beyond the [bounds](Self::bounds), but a
    /// terrain has none above.
    pub fn distance(&self, point: impl Into<[f32; 3]>) -> Option<f32> {
        let SampleGrid { origin, voxel, counts, is_terrain } = self.grid;
        let place = (Vec3::from(point.into()) - origin) / voxel;
        let held = if is_terrain { place.with_y(place.y.min(0.0)) } else { place };
        if !(place.is_finite() && held.min_element() >= 0.0)
            || held.cmpgt((counts - 1).as_vec3()).any()
        {
            return None;
        }
        let lowest = held.as_uvec3().min(counts - 2);
        let rows = if is_terrain { [0, 1] } else { [1, counts.y] };
        let strides = UVec3::new(1, rows[0] * counts.x, rows[1] * counts.x);
        let weighted = |corner: u32| {
            let sample = lowest + ((UVec3::splat(corner) >> UVec3::new(0, 1, 2)) & 1);
            let shares = 1.0 - (held - sample.as_vec3()).abs();
            shares.element_product() * self.samples[sample.dot(strides) as usize]
        };
        let value: f32 = (0..8).map(weighted).sum();
        Some(voxel.y * if is_terrain { place.y - value } else { value })
    }

    /// Gives its bytes. Every later release loads these bytes.
    pub fn to_bytes(&self) -> Vec<u8> {
        let SampleGrid { origin, voxel, counts, is_terrain } = self.grid;
        let mut words = Words::new(MAGIC, FORMAT_VERSION);
        words.push(&[is_terrain.into(), counts.x, counts.y, counts.z]);
        words.push(&[origin, voxel]);
        words.push(&self.samples);
        words.into_bytes()
    }

    /// Reads what [`Self::to_bytes`] wrote.
    ///
    /// # Errors
    /// [`Error::InvalidState`] for other, damaged or newer bytes.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let refuse = |error: Error| Error::InvalidState(error.to_string());
        let ([kind, x, y, z], mut rest) =
            saved::header(bytes, "solid's bake", MAGIC, FORMAT_VERSION)?;
        let [origin, voxel] = saved::take_one(&mut rest)?;
        let grid = SampleGrid { origin, voxel, counts: UVec3::new(x, y, z), is_terrain: kind == 1 };
        check::number("its kind", kind, 0..=u32::from(y == 2)).map_err(refuse)?;
        grid.check().map_err(refuse)?;
        let samples: Vec<f32> = saved::take(&mut rest, grid.sample_count() as usize)?;
        saved::finish(bytes, rest)?;
        let is_sound = |&sample| check::number("a sample", sample, -1e6..=1e6);
        samples.iter().try_for_each(is_sound).map_err(refuse)?;
        Ok(Self { grid, samples })
    }
}

opaque_debug!(SolidBake);
