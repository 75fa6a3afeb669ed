//! Where new particles come from.

use glam::{IVec3, Vec3, Vec3Swizzles};

use super::Units;
use super::arrivals::Region;
use super::color::{checked_tint, color_of, tint_of};
use crate::shaders::particles::units::MAX_POSITION;
use crate::solids::Fields;
use crate::support::check::{self, Field};
use crate::support::random::Random;
use crate::{Context, Result, Shape};

/// In particle sizes. At this spacing a new drop neither swells nor shrinks.
pub(crate) const REST_SPACING: f32 = 0.96;
/// Enough that the lattice melts.
const JITTER: f32 = 0.05;

twin! {
    /// One particle of a [`Ferrofluid`](crate::Ferrofluid) or a [`Liquid`](crate::Liquid).
    pub struct Particle {
        /// Its centre.
        pub position: [f32; 3],
        tint: u32,
        /// In units a second.
        pub velocity: [f32; 3],
        is_declined: u32,
    }
}

impl Particle {
    /// One at rest.
    pub fn new(position: impl Into<[f32; 3]>) -> Self {
        Self { position: position.into(), ..Self::default() }
    }

    setters! {
        with_velocity => velocity: into [f32; 3],
    }

    /// Gives it a linear RGB, from 0 to 1, which is kept in 1,023 steps. It is white otherwise.
    #[must_use]
    pub fn with_color(self, color: impl Into<[f32; 3]>) -> Self {
        self.with_tint(tint_of(color.into()))
    }

    /// Its linear RGB, which multiplies the colour of the material that draws it.
    pub fn color(&self) -> [f32; 3] {
        color_of(self.tint)
    }

    pub(super) fn with_tint(self, tint: u32) -> Self {
        Self { tint, ..self }
    }

    pub(super) fn tint(&self) -> u32 {
        self.tint
    }

    /// Checks it, and takes it into the model's units.
    pub(crate) fn pack(&self, list: &'static str, index: usize, units: Units) -> Result<Self> {
        let farthest = (MAX_POSITION * units.length).min(check::HUGE);
        check::numbers(Field(list, index, "position"), &self.position, -farthest..=farthest)?;
        check::numbers(Field(list, index, "velocity"), &self.velocity, check::ANY)?;
        let velocity =
            (Vec3::from(self.velocity) / units.speed()).clamp_length_max(units.top_speed);
        Ok(Self::new(Vec3::from(self.position) / units.length)
            .with_velocity(velocity)
            .with_tint(self.tint))
    }
}

/// The places of a spawn, and its shape in the model's
/// units. Only the GPU knows a field's inside, so for one the places fill its box.
pub(crate) fn fill(
    context: &Context,
    shape: &Shape,
    (velocity, color): ([f32; 3], [f32; 3]),
    (units, capacity, packing): (Units, u32, Packing),
    random: &mut Random,
) -> Result<(Vec<Particle>, Region)> {
    /// In the box around a field.
    const MAX_PLACES: u64 = 1 << 22;
    let fields = Fields::of(context, "shape", [shape])?;
    let packed = shape.pack("shape", 0, &fields)?;
    let tint = checked_tint("color", color)?;
    let center = Particle::new(packed.center()).with_velocity(velocity).pack("shape", 0, units)?;
    let packed = packed.in_units_of(units.length);
    let extent = packed.half_extent().ok_or_else(|| {
        check::invalid("the shape to fill", shape, "one that ends, unlike a plane")
    })?;
    let counts = packing.counts(extent);
    let in_box = counts.as_dvec3().element_product() as u64;
    let too_many = |what, count: u64| {
        let remedy = "use a smaller shape, larger particles or a larger capacity";
        check::at_most(what, count, capacity.into(), remedy)
    };
    if packed.is_field() {
        let remedy = "use a smaller solid or larger particles";
        check::at_most("particles in the box around the solid", in_box, MAX_PLACES, remedy)?;
    } else {
        // Any other shape holds over a quarter of its box's points.
        too_many("particles in the shape, at the least", in_box / 4)?;
    }
    let places: Vec<Vec3> = lattice(counts)
        .map(|own| packing.staggered(own, counts))
        .filter_map(|own| packed.place_inside(own))
        .collect();
    if !packed.is_field() {
        too_many("particles in the shape", places.len() as u64)?;
    }
    let particle = |place: Vec3| {
        Particle::new(place + jitter(random)).with_velocity(center.velocity).with_tint(tint)
    };
    Ok((places.into_iter().map(particle).collect(), Region { shape: packed, fields }))
}

/// How a lattice is fitted into a box.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Packing {
    /// It has a point in the middle, and all others that lie within the box.
    Centered,
    /// It has as many as give the box's volume most nearly, in rows that are slid against each
    /// other. A flow would stretch straight ranks into grooves.
    ByVolume,
}

impl Packing {
    /// The points along each axis, for a box that reaches `extent` each way.
    pub(super) fn counts(self, extent: Vec3) -> Vec3 {
        match self {
            Self::Centered => 2.0 * (extent / REST_SPACING).floor() + 1.0,
            Self::ByVolume => (2.0 * extent / REST_SPACING).round().max(Vec3::ONE),
        }
    }

    /// Slides each of a point's three rows along itself, which leaves the density as it is. The
    /// rows' ends stay, so that the box's sides are flat.
    fn staggered(self, point: Vec3, counts: Vec3) -> Vec3 {
        /// In spacings: the most that a row slides, and how far from its end it does so fully.
        const SLIDE: f32 = 0.35;
        const TAPER: f32 = 3.0;
        /// The steps of Roberts' R2 sequence.
        const STEPS: [f32; 2] = [0.754_877_7, 0.569_840_3];
        if self == Self::Centered {
            return point;
        }
        let place = point / REST_SPACING;
        let turns = STEPS[0] * place.yzx() + STEPS[1] * place.zxy();
        let from_end = 0.5 * (counts - 1.0) - place.abs();
        let slide = SLIDE * (2.0 * turns.fract_gl() - 1.0) * (from_end / TAPER).min(Vec3::ONE);
        point + REST_SPACING * slide
    }
}

/// The points of a cubic lattice around the origin.
pub(super) fn lattice(counts: Vec3) -> impl Iterator<Item = Vec3> {
    let (middle, counts) = (0.5 * (counts - 1.0), counts.as_ivec3());
    let rows = (0..counts.z).flat_map(move |z| (0..counts.y).map(move |y| (y, z)));
    rows.flat_map(move |(y, z)| {
        (0..counts.x).map(move |x| REST_SPACING * (IVec3::new(x, y, z).as_vec3() - middle))
    })
}

pub(super) fn jitter(random: &mut Random) -> Vec3 {
    Vec3::from([(); 3].map(|()| JITTER * (2.0 * random.unit() as f32 - 1.0)))
}
