//! The lamps as shaders read them, with the slices that tell which may reach a point.
//! `shaders/view/light/lamps.wesl` has the method.

use std::mem::offset_of;

use glam::{UVec3, Vec3};

use super::Lamp;
use crate::shaders::view::lighting::{LAMP_SLICES, MAX_LAMPS};

/// A cone fades over at least this much of its cosine.
const MIN_CONE_FADE: f32 = 1e-5;

twin! {
    struct PackedLamp {
        position: Vec3,
        range: f32,
        color: [f32; 3],
        cone_offset: f32,
        cone_axis: Vec3,
        _pad0: f32,
        shadow_span: [u32; 2],
        _pad1: [u32; 2],
    }
}

twin! {
    pub(super) struct LampTable {
        middle: Vec3,
        per_length: f32,
        slices_per_octave: Vec3,
        _pad: f32,
        slices: [[[u32; 4]; LAMP_SLICES as usize]; 3],
        lamps: [PackedLamp; MAX_LAMPS as usize],
    }
}

impl LampTable {
    /// As much of a table as these lamps fill. Each comes with the span of its shadow views.
    /// Positions are measured from `pivot`.
    pub fn bytes(lamps: &[(Lamp, [u32; 2])], pivot: Vec3) -> Vec<u8> {
        if lamps.is_empty() {
            return Vec::new();
        }
        let length = offset_of!(Self, lamps) + lamps.len() * size_of::<PackedLamp>();
        bytemuck::bytes_of(&Self::new(lamps, pivot))[..length].to_vec()
    }

    fn new(lamps: &[(Lamp, [u32; 2])], pivot: Vec3) -> Self {
        let place = |lamp: &Lamp| Vec3::from(lamp.position) - pivot;
        // Medians, so that a stray lamp costs the others little of the slices' fineness.
        let median = |value: &dyn Fn(&Lamp) -> f32| {
            let mut values: Vec<f32> = lamps.iter().map(|(lamp, _)| value(lamp)).collect();
            *values.select_nth_unstable_by((lamps.len() - 1) / 2, f32::total_cmp).1
        };
        let middle = Vec3::from([0, 1, 2].map(|axis| median(&|lamp| place(lamp)[axis])));
        let per_length = median(&|lamp| lamp.range).recip();
        let offsets = lamps.iter().map(|(lamp, _)| (place(lamp) - middle).abs());
        let octaves = (2.0 + per_length * offsets.fold(Vec3::ZERO, Vec3::max)).map(f32::log2);
        // The outermost slices are left for what lies beyond all lamps.
        let slices_per_octave = (0.5 * LAMP_SLICES as f32 - 2.0) / octaves;
        let mut table = Self { middle, per_length, slices_per_octave, ..Self::default() };

        for (index, (lamp, shadow_span)) in lamps.iter().enumerate() {
            table.lamps[index] = PackedLamp::new(lamp, place(lamp), *shadow_span);
            let [first, last] =
                [-1.0, 1.0].map(|side| table.slice_of(place(lamp) + side * reach(lamp, side)));
            for axis in 0..3 {
                for slice in &mut table.slices[axis][first[axis] as usize..=last[axis] as usize] {
                    slice[index / 32] |= 1 << (index % 32);
                }
            }
        }
        table
    }

    fn slice_of(&self, position: Vec3) -> UVec3 {
        let offset = (position - self.middle) * self.per_length;
        let octaves = offset.signum() * (1.0 + offset.abs()).map(f32::log2);
        let slice = 0.5 * LAMP_SLICES as f32 + octaves * self.slices_per_octave;
        slice.as_uvec3().min(UVec3::splat(LAMP_SLICES - 1))
    }
}

/// How far a lamp's light goes along each axis, or against it if `side` is -1.
fn reach(lamp: &Lamp, side: f32) -> Vec3 {
    let shares = lamp.cone.map_or(Vec3::ONE, |cone| {
        let cosines = (side * Vec3::from(cone.direction).normalize()).clamp(-Vec3::ONE, Vec3::ONE);
        cosines.map(|cosine| (cosine.acos() - cone.outer_angle).max(0.0).cos().max(0.0))
    });
    lamp.range * shares
}

impl PackedLamp {
    fn new(lamp: &Lamp, position: Vec3, shadow_span: [u32; 2]) -> Self {
        let (cone_axis, cone_offset) = lamp.cone.map_or((Vec3::ZERO, 1.0), |cone| {
            let [inner, outer] = [cone.inner_angle, cone.outer_angle].map(f32::cos);
            let fade = (inner - outer).max(MIN_CONE_FADE);
            (Vec3::from(cone.direction).normalize() / fade, -outer / fade)
        });
        let Lamp { range, color, .. } = *lamp;
        Self { position, range, color, cone_offset, cone_axis, shadow_span, ..Self::default() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_point_is_offered_every_lamp_that_reaches_it_and_few_others() {
        let street = |index: u32| Vec3::new((index % 11) as f32, 0.3, (index / 11) as f32) * 12.0;
        let mut lamps: Vec<_> =
            (0..121).map(|index| Lamp::point(street(index), [1.0; 3]).with_range(8.0)).collect();
        lamps.push(Lamp::point([3000.0, 50.0, -900.0], [1.0; 3]).with_range(8.0));
        let lamps: Vec<_> = lamps.into_iter().map(|lamp| (lamp, [0; 2])).collect();
        let table = LampTable::new(&lamps, Vec3::ZERO);
        let offered = |point: Vec3| {
            let slice = table.slice_of(point);
            let masks = [0, 1, 2].map(|axis| table.slices[axis][slice[axis] as usize]);
            masks.into_iter().map(bytemuck::cast::<_, u128>).fold(!0, |all, mask| all & mask)
        };
        let points =
            (0..10_000).map(|at| Vec3::new((at % 100) as f32, 1.0, (at / 100) as f32) * 1.2);
        let mut total = 0;
        for point in points {
            for (index, (lamp, _)) in lamps.iter().enumerate() {
                let reaches = point.distance(lamp.position.into()) < lamp.range;
                assert!(!reaches || offered(point) >> index & 1 == 1, "{index} at {point}");
            }
            total += offered(point).count_ones();
        }
        // On average, 1.4 do reach a point.
        assert!(total < 4 * 10_000, "{total}");
        assert_eq!(offered(Vec3::new(-500.0, 1.0, 60.0)), 0);
    }
}
