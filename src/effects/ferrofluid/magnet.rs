use glam::Vec3;

use crate::Result;
use crate::shaders::particles::units::MAX_POSITION;
use crate::support::check::{self, Field};

/// Something that pulls a [`Ferrofluid`](crate::Ferrofluid), and makes it bristle.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Magnet {
    /// Its centre.
    pub position: [f32; 3],
    /// Toward a dipole's north pole; `None` for an attractor.
    pub axis: Option<[f32; 3]>,
    /// How far along its axis a dipole grows full spikes, or where an attractor's pull ends.
    pub range: f32,
    /// The size of its body, inside which the field is softened. Liquid bristles around an
    /// attractor's body, if it has one.
    pub radius: f32,
    /// From -10 to 10, and 0 is off. A negative one turns a dipole around, and makes an attractor
    /// repel.
    pub strength: f32,
}

serializable! {
    Magnet(position: [f32; 3], axis: Option<[f32; 3]>, range: f32) => match axis {
        Some(axis) => Self::dipole(position, axis, range),
        None => Self::attractor(position, range),
    };
    optional: radius, strength;
}

impl Magnet {
    /// A real magnet. The fields of all dipoles add up, and their pull falls off steeply: for a
    /// range of 14 particle sizes it is about half the usual gravity at twice that.
    pub fn dipole(position: impl Into<[f32; 3]>, axis: impl Into<[f32; 3]>, range: f32) -> Self {
        Self { axis: Some(axis.into()), radius: 0.25 * range, ..Self::attractor(position, range) }
    }

    /// A plain pull toward a point, which fades evenly toward the end of its range.
    pub fn attractor(position: impl Into<[f32; 3]>, range: f32) -> Self {
        Self { position: position.into(), axis: None, range, radius: 0.0, strength: 1.0 }
    }

    /// A plain push away from a point, which fades as an attractor's pull does.
    pub fn repeller(position: impl Into<[f32; 3]>, range: f32) -> Self {
        Self::attractor(position, range).with_strength(-1.0)
    }

    setters! {
        with_radius => radius: f32,
        with_strength => strength: f32,
    }

    pub(super) fn pack(&self, index: usize, particle_size: f32) -> Result<PackedMagnet> {
        let name = |field| Field("magnets", index, field);
        check::numbers(name("position"), &self.position, check::ANY)?;
        check::number(name("range"), self.range, check::POSITIVE)?;
        check::number(name("radius"), self.radius, check::NOT_NEGATIVE)?;
        check::number(name("strength"), self.strength, -10.0..=10.0)?;
        let axis = self.axis.map(|axis| check::direction(name("axis"), axis)).transpose()?;
        // These bounds keep the field's square within f32.
        const LEAST: f32 = 1e-2;
        const MAX_RADIUS_IN_RANGES: f32 = 1e3;
        let range = (self.range / particle_size).clamp(LEAST, MAX_POSITION);
        let radius = (self.radius / self.range).min(MAX_RADIUS_IN_RANGES);
        let limit = Vec3::splat(4.0 * MAX_POSITION);
        Ok(PackedMagnet {
            position: (Vec3::from(self.position) / particle_size).clamp(-limit, limit),
            per_range: range.recip(),
            moment: self.strength * axis.unwrap_or_default(),
            radius: if axis.is_some() { radius.max(LEAST) } else { radius },
            attraction: if axis.is_some() { 0.0 } else { self.strength },
            _pad: [0.0; 3],
        })
    }
}

twin! {
    pub(super) struct PackedMagnet {
        position: Vec3,
        per_range: f32,
        moment: Vec3,
        radius: f32,
        attraction: f32,
        _pad: [f32; 3],
    }
}
