//! Bounding the work that shapes make, so that no list of them trips a GPU's watchdog.
//!
//! A kernel visits each shape from every cell near it, and a visit to a moving one takes several
//! samples of its path. The visits are estimated here; the samples then share a budget.

use glam::{DVec2, DVec3, UVec2, Vec3};

use super::FluidSettings;
use crate::Result;
use crate::shaders::effects::fluid::cull::HALF_DIAGONAL;
use crate::shaders::effects::fluid::grid::TILE;
use crate::solids::PackedShape;
use crate::support::check;

/// In one call.
pub(super) const MAX_VISITS: f64 = (1_u64 << 32) as f64;
const SAMPLE_BUDGET: f64 = (1_u64 << 31) as f64;
/// Searching a column for a shape counts as this many visits.
const COLUMN_VISITS: f64 = 8.0;

/// The fluid's rectangle, in cells.
pub(super) struct Sheet {
    origin: DVec3,
    /// From model units to cells, along its axes and then across it.
    per_unit: [DVec3; 3],
    cell_size: f64,
    size: DVec2,
    /// Whether shapes count that lie off its plane.
    has_depth: bool,
}

/// All that a moving shape can touch lies within both of two bounds, as the shaders test them.
pub(super) struct Sweep {
    /// The shape, grown by `growth`.
    pub shape: PackedShape,
    pub growth: f32,
    /// Everything within `radius` of the path that ends at `end`.
    pub end: Vec3,
    pub travel: Vec3,
    pub radius: f32,
}

impl Sheet {
    pub fn of(settings: &FluidSettings) -> Self {
        let [x_axis, y_axis] = settings.unit_axes().map(|axis| axis.as_dvec3());
        let cell_size = f64::from(settings.cell_size);
        Self {
            origin: Vec3::from(settings.origin).as_dvec3(),
            per_unit: [x_axis, y_axis, x_axis.cross(y_axis)].map(|axis| axis / cell_size),
            cell_size,
            size: UVec2::from(settings.resolution).as_dvec2(),
            has_depth: settings.has_depth(),
        }
    }

    /// About how many threads visit a shape, where there are `scale` to a cell each way.
    pub fn visits(&self, sweep: &Sweep, scale: u32) -> f64 {
        let Sweep { shape, growth, end, travel, radius } = *sweep;
        let scale = f64::from(scale);
        // A tile visits whatever comes within its own radius of its centre.
        let margin = f64::from(HALF_DIAGONAL) * f64::from(TILE) / scale;
        let by_path =
            self.cells(end - 0.5 * travel, [0.5 * travel, Vec3::ZERO, Vec3::ZERO], radius, margin);
        let by_shape = shape.rounded_box().map_or(f64::MAX, |(half_sides, rounding)| {
            self.cells(shape.center(), half_sides, rounding + growth, margin)
        });
        by_path.min(by_shape) * scale * scale * if self.has_depth { COLUMN_VISITS } else { 1.0 }
    }

    /// The cells within `reach` of a point along both axes.
    pub fn square(&self, center: Vec3, reach: f32) -> f64 {
        let center = self.in_cells(center.as_dvec3() - self.origin);
        self.clipped(center, DVec3::splat(f64::from(reach) / self.cell_size + 1.0))
    }

    fn in_cells(&self, vector: DVec3) -> DVec3 {
        self.per_unit.map(|axis| axis.dot(vector)).into()
    }

    /// The area that a box shares with the sheet, seen from above.
    fn clipped(&self, center: DVec3, extent: DVec3) -> f64 {
        let within = |corner: DVec3| corner.truncate().clamp(DVec2::ZERO, self.size);
        (within(center + extent) - within(center - extent)).element_product()
    }

    /// The area of a rounded box's shadow on the sheet, if it reaches that.
    fn cells(&self, center: Vec3, half_sides: [Vec3; 3], rounding: f32, margin: f64) -> f64 {
        let center = self.in_cells(center.as_dvec3() - self.origin);
        let sides = half_sides.map(|side| self.in_cells(side.as_dvec3()));
        let rounding = f64::from(rounding) / self.cell_size + margin;
        let extent = sides.iter().map(|side| side.abs()).sum::<DVec3>() + rounding;
        if center.z.abs() > extent.z && !self.has_depth {
            return 0.0;
        }
        // Steiner's formula: the shadow's faces, a strip along its rim, and its corners.
        let [a, b, c] = sides.map(DVec3::truncate);
        let faces = 4.0 * (a.perp_dot(b).abs() + b.perp_dot(c).abs() + c.perp_dot(a).abs());
        let rim = 4.0 * (a.length() + b.length() + c.length());
        let shadow = faces + rim * rounding + std::f64::consts::PI * rounding * rounding;
        shadow.min(self.clipped(center, extent))
    }
}

/// Refuses a list that is too much work even at one sample a visit.
pub(super) fn check_visits(what: &'static str, visits: f64) -> Result<()> {
    let remedy = "use fewer or smaller shapes, or a coarser grid";
    check::at_most(what, visits as u64, MAX_VISITS as u64, remedy)
}

/// How many samples of its path each visit may take.
pub(super) fn samples_per_visit(visits: f64, most: u32) -> u32 {
    ((SAMPLE_BUDGET / visits) as u32).clamp(1, most)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Shape;

    #[test]
    fn visits_are_within_a_fifth_of_the_tiles_that_the_shaders_test_passes() {
        let sheet = Sheet::of(&FluidSettings::new([2048; 2]).with_cell_size(1.0));
        let (start, end) = (Vec3::new(100.0, 200.0, 0.0), Vec3::new(1900.0, 1500.0, 0.0));
        for (end, radius, height) in
            [(end, 3.0, 0.0), (end, 60.0, 0.0), (start, 90.0, 0.0), (end, 3.0, 50.0)]
        {
            let [start, end] = [start, end].map(|point| point.with_z(height));
            let is_near = |tile: &u32| {
                let center =
                    16.0 * Vec3::new((tile % 128) as f32 + 0.5, (tile / 128) as f32 + 0.5, 0.0);
                let along =
                    (center - start).dot(end - start) / start.distance_squared(end).max(1e-9);
                center.distance(start.lerp(end, along.clamp(0.0, 1.0))) <= radius + 0.71 * 16.0
            };
            let counted = 256.0 * (0..128 * 128).filter(is_near).count() as f64;
            let shape =
                Shape::capsule(start, end, radius).pack("", 0, &Default::default()).unwrap();
            let still = Sweep {
                shape,
                growth: 0.0,
                end: shape.center(),
                travel: Vec3::ZERO,
                radius: shape.reach(),
            };
            let estimate = sheet.visits(&still, 1);
            assert!((estimate - counted).abs() <= 0.2 * counted, "{estimate} for {counted}");
        }
    }
}
