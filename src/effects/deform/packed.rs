//! Emitters as the kernels take them, in cells from the lattice's first node. See
//! `shaders/effects/deform/emitter.wesl`.

use glam::{DVec3, IVec3, Vec3};

use super::grid::NodeGrid;
use super::{Emitter, EmitterKind, EmitterNoise};
use crate::Result;
use crate::shaders::effects::deform::emitter::{BEND, LEAN, NOISE_PERIOD, PUSH, TAPER, TWIST};
use crate::support::random::{hash, unit_float};

// In cells. These bounds keep the shaders' arithmetic within f32.
const FARTHEST: f32 = 1e6;
const LEAST_REACH: f32 = 1e-6;
const MAX_FREQUENCY: f32 = 1e3;
/// As a share of the reach. Without any fade, the mesh would tear there.
const MAX_CORE: f32 = 0.8;

twin! {
    pub(super) struct PackedEmitter {
        pub center: Vec3,
        pub reach: f32,
        noise_corner: Vec3,
        pub strength: f32,
        pub axis: Vec3,
        pub axis_length: f32,
        pub direction: Vec3,
        pub core: f32,
        noise_frequency: f32,
        noise_amplitude: f32,
        pub kind: u32,
        _pad: f32,
    }
}

/// The emitters that have any effect.
#[derive(Default)]
pub(super) struct PackedEdit {
    pub spheres: Vec<PackedEmitter>,
    /// Those of every other kind, in order.
    pub shapers: Vec<PackedEmitter>,
}

impl PackedEdit {
    /// Checks the emitters first.
    pub fn new(emitters: &[Emitter], grid: &NodeGrid) -> Result<Self> {
        Emitter::check_all(emitters)?;
        let mut edit = Self::default();
        for emitter in emitters {
            let packed = PackedEmitter::new(emitter, grid);
            if packed.reach > LEAST_REACH && packed.strength != 0.0 {
                let is_sphere = emitter.kind == EmitterKind::Sphere;
                if is_sphere { &mut edit.spheres } else { &mut edit.shapers }.push(packed);
            }
        }
        Ok(edit)
    }
}

impl PackedEmitter {
    fn new(emitter: &Emitter, grid: &NodeGrid) -> Self {
        let EmitterNoise { frequency, amplitude, offset } = emitter.noise;
        let reach = (emitter.radius * emitter.range_multiplier / grid.cell_size).min(FARTHEST);
        let corner = grid.origin.as_dvec3() * f64::from(frequency) + Vec3::from(offset).as_dvec3();
        let distance = emitter.strength / grid.cell_size;
        let (kind, strength) = match emitter.kind {
            EmitterKind::Sphere => (0, distance.clamp(-reach, reach)),
            EmitterKind::Push => (PUSH, distance.clamp(-FARTHEST, FARTHEST)),
            EmitterKind::Lean => (LEAN, emitter.strength.tan()),
            EmitterKind::Twist => (TWIST, emitter.strength),
            EmitterKind::Taper => (TAPER, emitter.strength),
            EmitterKind::Bend => (BEND, emitter.strength),
        };
        let axis = Vec3::from(emitter.axis);
        Self {
            center: grid.in_cells(emitter.position.into()).clamp_length_max(4.0 * FARTHEST),
            reach,
            noise_corner: corner.rem_euclid(DVec3::splat(NOISE_PERIOD.into())).as_vec3(),
            strength,
            axis: axis.normalize_or_zero(),
            axis_length: (axis.length() / grid.cell_size).clamp(LEAST_REACH, FARTHEST),
            direction: emitter.heading().unwrap_or_default(),
            core: (emitter.radius / grid.cell_size).min(MAX_CORE * reach),
            noise_frequency: (frequency * grid.cell_size).min(MAX_FREQUENCY),
            noise_amplitude: amplitude,
            kind,
            _pad: 0.0,
        }
    }
}

/// What an emitter's noise multiplies its strength by at a place.
pub(super) fn unevenness(emitter: &PackedEmitter, place: Vec3) -> f32 {
    if emitter.noise_amplitude == 0.0 {
        return 1.0;
    }
    let noise = value_noise(emitter.noise_corner + emitter.noise_frequency * place);
    1.0 + emitter.noise_amplitude * (2.0 * noise - 1.0)
}

/// Smooth noise from 0 to 1, which repeats every `NOISE_PERIOD`.
fn value_noise(point: Vec3) -> f32 {
    const PERIOD: i32 = NOISE_PERIOD as i32;
    let within = point - point.floor();
    let eased = within * within * (3.0 - 2.0 * within);
    let corner = |corner: i32| {
        let side = IVec3::new(corner & 1, corner >> 1 & 1, corner >> 2);
        let key = (point.floor().as_ivec3().wrapping_add(side) & (PERIOD - 1)).dot(IVec3::new(
            1,
            PERIOD,
            PERIOD * PERIOD,
        ));
        (1.0 - side.as_vec3() - eased).abs().element_product() * unit_float(hash(key as u32))
    };
    (0..8).map(corner).sum()
}

#[cfg(test)]
mod tests {
    #[test]
    fn noise_beyond_the_range_of_integers_is_still_a_number_from_0_to_1() {
        assert!((0.0..=1.0).contains(&super::value_noise(glam::Vec3::splat(1e18))));
    }
}
