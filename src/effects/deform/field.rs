//! The smooth field that an edit makes of space: the lattice, the masks, and then the shapers.
//! `shaders/effects/deform/field.wesl` and `change.wesl` are the same on the GPU.

use glam::{Mat3, Vec3, Vec4};

use super::grid::NodeGrid;
use super::lattice::Motion;
use super::packed::PackedEmitter;
use super::rows::Tie;
use super::{DeformedVertex, shapers};
use crate::shaders::effects::deform::field::{
    DIFFERENCE_STEP, FEATHER_GROWTH_SQUARED, MIN_FEATHER_SQUARED, SHAPER_FEATHER,
};
use crate::shaders::effects::deform::skeleton::sample::LEAST_VOLUME;

/// How a point is moved, in model units, and the gradient of that.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Change {
    pub shift: Vec3,
    pub gradient: Mat3,
}

impl Change {
    pub const NONE: Self = Self { shift: Vec3::ZERO, gradient: Mat3::ZERO };

    /// With a share of another added.
    pub fn plus(self, share: f32, other: Self) -> Self {
        Self {
            shift: self.shift + share * other.shift,
            gradient: self.gradient + other.gradient * share,
        }
    }

    /// The same motion, continued in a straight line to a point at this offset.
    pub fn continued(self, offset: Vec3) -> Self {
        Self { shift: self.shift + self.gradient * offset, ..self }
    }

    /// The ties' shares of their leaders' changes, continued by `offset`, and the rest of this one.
    pub fn blended(self, ties: &[Tie], leaders: &[Self], offset: Vec3) -> Self {
        let (sum, left) = ties.iter().fold((Self::NONE, 1.0), |(sum, left), tie| {
            (sum.plus(tie.share, leaders[tie.leader as usize]), left - tie.share)
        });
        sum.continued(offset).plus(left, self)
    }

    pub fn jacobian(&self) -> Mat3 {
        Mat3::IDENTITY + self.gradient
    }

    pub fn applied(self, rest: DeformedVertex) -> DeformedVertex {
        if self == Self::NONE {
            return rest;
        }
        let jacobian = self.jacobian();
        let normal =
            (cofactors(jacobian) * Vec3::from(rest.normal)).normalize_or(rest.normal.into());
        let tangent = (jacobian * Vec3::from_slice(&rest.tangent))
            .reject_from_normalized(normal)
            .normalize_or_zero();
        DeformedVertex {
            volume_ratio: jacobian.determinant(),
            ..DeformedVertex::new(
                (Vec3::from(rest.position) + self.shift).into(),
                normal.into(),
                tangent.extend(rest.tangent[3]).into(),
            )
        }
    }
}

pub(super) fn cofactors(Mat3 { x_axis: x, y_axis: y, z_axis: z }: Mat3) -> Mat3 {
    Mat3::from_cols(y.cross(z), z.cross(x), x.cross(y))
}

/// The root of the sum of its entries' squares.
pub(super) fn norm(matrix: Mat3) -> f32 {
    matrix.to_cols_array().iter().map(|entry| entry * entry).sum::<f32>().sqrt()
}

/// The matrix that takes `x` to `column` times the dot product of `row` and `x`.
pub(super) fn outer(column: Vec3, row: Vec3) -> Mat3 {
    Mat3::from_cols(row.x * column, row.y * column, row.z * column)
}

/// The share of a motion that a point takes, and that share's gradient. The part that holds it
/// back most decides. `widening` is the feather's own gradient.
fn freedom(masks: impl Iterator<Item = Vec4>, feather: f32, widening: Vec3) -> (f32, Vec3) {
    let own = |mask: Vec4| {
        let t = (mask.truncate().length() / feather).min(1.0);
        let slope = (1.0 - mask.w) * 6.0 * t * (1.0 - t) / feather;
        (
            mask.w + (1.0 - mask.w) * t * t * (3.0 - 2.0 * t),
            slope * (mask.truncate().normalize_or_zero() - t * widening),
        )
    };
    masks.map(own).fold((1.0, Vec3::ZERO), |least, own| if own.0 < least.0 { own } else { least })
}

/// What is left of the lattice's motion at a point, after the gain and the masks.
pub(super) fn by_lattice(
    grid: &NodeGrid,
    full: Motion,
    gain: f32,
    masks: impl Iterator<Item = Vec4>,
) -> Change {
    let (displacement, gradient) = (gain * full.0, full.1 * gain);
    let feather =
        (MIN_FEATHER_SQUARED + FEATHER_GROWTH_SQUARED * displacement.length_squared()).sqrt();
    let widening = FEATHER_GROWTH_SQUARED * (gradient.transpose() * displacement) / feather;
    let (share, slope) = freedom(masks, feather, widening);
    Change {
        shift: grid.cell_size * share * displacement,
        gradient: gradient * share + outer(displacement, slope),
    }
}

/// A point that the lattice has moved, and that the shapers are yet to.
pub(super) struct Unshaped {
    pub change: Change,
    /// In cells.
    place: Vec3,
    /// Along each axis, to where the gradient's differences are taken.
    steps: Vec3,
    freedom: (f32, Vec3),
}

impl Unshaped {
    pub fn new(
        grid: &NodeGrid,
        position: Vec3,
        change: Change,
        masks: impl Iterator<Item = Vec4>,
    ) -> Self {
        let (rest, step) = (grid.in_cells(position), Vec3::splat(DIFFERENCE_STEP * grid.span));
        Self {
            change,
            place: rest + change.shift / grid.cell_size,
            steps: Vec3::select(rest.cmplt(0.5 * (grid.size - 1).as_vec3()), step, -step),
            freedom: freedom(masks, SHAPER_FEATHER * grid.span, Vec3::ZERO),
        }
    }

    pub fn shaped(&self, grid: &NodeGrid, shapers: &[PackedEmitter], gain: f32) -> Change {
        let ((share, slope), jacobian) = (self.freedom, self.change.jacobian());
        let moved = |step: Vec3| {
            let share = gain * (share + slope.dot(step));
            shapers::displacement(shapers, self.place + jacobian * step, share)
        };
        let own = moved(Vec3::ZERO);
        let [x, y, z] =
            Vec3::AXES.map(|axis| (moved(self.steps * axis) - own) / self.steps.dot(axis));
        let more = Change { shift: grid.cell_size * own, gradient: Mat3::from_cols(x, y, z) };
        self.change.plus(1.0, more)
    }
}

/// The field at a point, as the net needs it.
#[derive(Clone, Copy)]
pub(super) struct Sample {
    pub change: Change,
    /// How a small gap between two parts should change. See `sample.wesl`.
    pub gap_gradient: Mat3,
}

impl Sample {
    pub fn new(by_lattice: Change, change: Change) -> Self {
        let cofactors = cofactors(by_lattice.jacobian());
        let volume = by_lattice.jacobian().determinant().max(LEAST_VOLUME);
        let undoing = cofactors.transpose() * cofactors * volume.powf(-4.0 / 3.0) - Mat3::IDENTITY;
        Self { change, gap_gradient: change.gradient + change.jacobian() * undoing * 0.5 }
    }
}
