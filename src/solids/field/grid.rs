//! Where a field's samples lie, and how many there may be.

use glam::{UVec3, Vec3};

use crate::Result;
use crate::spatial::TreeBox;
use crate::support::check;

/// Each takes 28 bytes while it is baked, of which 16 are in one buffer.
pub(in crate::solids) const MAX_SAMPLES: u64 = 1 << 23;
/// Beyond this an f32 would not tell the samples' places apart well enough.
pub(in crate::solids) const MAX_SIDE: u32 = 8192;
/// In voxels, on each side of a mesh. It is no whole or half number, since faces at the mesh's
/// bounds would then lie right on samples, which are neither inside nor outside.
const MARGIN: f32 = 2.37;
/// The samples along a mesh's longest side that its margins take.
pub(in crate::solids) const MARGIN_SAMPLES: u32 = 6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::solids) struct SampleGrid {
    /// The first sample, in the solid's own space.
    pub origin: Vec3,
    pub voxel: Vec3,
    /// A terrain has two along Y, of which neither is stored: its bottom and its top.
    pub counts: UVec3,
    pub is_terrain: bool,
}

impl SampleGrid {
    pub fn around(bounds: TreeBox, voxel: f32) -> Self {
        let counts = (bounds.size() / voxel + 2.0 * MARGIN).ceil() + 1.0;
        Self {
            origin: bounds.low - MARGIN * voxel,
            voxel: Vec3::splat(voxel),
            counts: counts.as_uvec3(),
            is_terrain: false,
        }
    }

    /// How many are stored.
    pub fn sample_count(&self) -> u64 {
        let counts = if self.is_terrain { self.counts.with_y(1) } else { self.counts };
        counts.to_array().into_iter().fold(1, |product, count| product.saturating_mul(count.into()))
    }

    pub fn half_size(&self) -> Vec3 {
        0.5 * (self.counts - 1).as_vec3() * self.voxel
    }

    pub fn center(&self) -> Vec3 {
        self.origin + self.half_size()
    }

    pub fn corners(&self) -> [[f32; 3]; 2] {
        [self.origin, self.center() + self.half_size()].map(Into::into)
    }

    pub fn check(&self) -> Result<()> {
        let remedy = "use larger voxels or a lower resolution, or cut it into several solids";
        let longest = self.counts.max_element().into();
        check::at_most("samples along one side of the solid", longest, MAX_SIDE.into(), remedy)?;
        check::at_most("samples in the solid's field", self.sample_count(), MAX_SAMPLES, remedy)?;
        check::number("the fewest samples along a side", self.counts.min_element(), 2..=MAX_SIDE)?;
        check::numbers("the size of the solid's voxels", self.voxel.as_ref(), check::POSITIVE)?;
        check::numbers("the solid's corner", self.origin.as_ref(), check::ANY)
    }
}
