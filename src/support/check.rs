//! Checks on the caller's numbers, made before wgpu or a shader sees them.

use std::fmt::{self, Debug, Display};
use std::ops::RangeInclusive;

use glam::{DMat4, DVec4, Mat4, Quat, Vec3, Vec4};

pub(crate) use crate::shaders::support::finite::{HUGE, LARGEST_HALF_FLOAT};
use crate::{Error, Matrix, Result};

/// The smallest length that must not be zero.
pub(crate) const TINY: f32 = 1e-9;

pub(crate) const ANY: RangeInclusive<f32> = -HUGE..=HUGE;
pub(crate) const NOT_NEGATIVE: RangeInclusive<f32> = 0.0..=HUGE;
pub(crate) const POSITIVE: RangeInclusive<f32> = TINY..=HUGE;
pub(crate) const UNIT: RangeInclusive<f32> = 0.0..=1.0;

/// Names `list[index].field`, at no cost unless the check fails.
pub(crate) struct Field<'a>(pub &'a str, pub usize, pub &'static str);

impl Display for Field<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}[{}].{}", self.0, self.1, self.2)
    }
}

#[cold]
pub(crate) fn invalid(name: impl Display, value: impl Debug, expected: impl Display) -> Error {
    Error::InvalidValue {
        name: name.to_string(),
        value: format!("{value:?}"),
        expected: expected.to_string(),
    }
}

/// NaN is in no range.
#[inline]
pub(crate) fn number<T: PartialOrd + Debug>(
    name: impl Display,
    value: T,
    range: RangeInclusive<T>,
) -> Result<()> {
    if range.contains(&value) {
        return Ok(());
    }
    let expected = format_args!("from {:?} to {:?}", range.start(), range.end());
    Err(invalid(name, value, expected))
}

#[inline]
pub(crate) fn numbers(
    name: impl Display,
    values: &[f32],
    range: RangeInclusive<f32>,
) -> Result<()> {
    if values.iter().all(|value| range.contains(value)) {
        return Ok(());
    }
    let (low, high) = range.into_inner();
    let expected = format_args!("from {low:?} to {high:?} in every component");
    Err(invalid(name, values, expected))
}

/// Returns the direction at unit length.
pub(crate) fn direction(name: impl Display, value: [f32; 3]) -> Result<Vec3> {
    Vec3::from(value)
        .try_normalize()
        .ok_or_else(|| invalid(name, value, "a finite direction that is not zero"))
}

pub(crate) fn perpendicular(name: &str, pair: [[f32; 3]; 2]) -> Result<()> {
    // Enough for directions that were typed with three decimals.
    const MAX_COSINE: f32 = 1e-3;
    if direction(name, pair[0])?.dot(direction(name, pair[1])?).abs() > MAX_COSINE {
        return Err(invalid(name, pair, "at right angles"));
    }
    Ok(())
}

/// Returns the quaternion at unit length.
pub(crate) fn rotation(name: impl Display, value: [f32; 4]) -> Result<Quat> {
    (Vec4::from(value).try_normalize().map(Quat::from_vec4))
        .ok_or_else(|| invalid(name, value, "a finite quaternion that is not zero"))
}

pub(crate) fn at_most(
    what: &'static str,
    requested: u64,
    limit: u64,
    remedy: &'static str,
) -> Result<()> {
    if requested <= limit {
        return Ok(());
    }
    Err(Error::TooLarge { what, requested, limit, remedy })
}

/// A matrix without perspective, which may flatten space.
pub(crate) fn affine(name: impl Display, matrix: &Matrix) -> Result<DMat4> {
    numbers(&name, matrix.as_flattened(), ANY)?;
    let mut wide = Mat4::from_cols_array_2d(matrix).as_dmat4();
    // Inverting a matrix in f32 leaves rounding in its last row.
    const ROUNDING: f64 = 1e-4;
    if !wide.row(3).abs_diff_eq(DVec4::W, ROUNDING) {
        let expected =
            "column-major with a last row of 0, 0, 0, 1 (is it transposed, or a projection?)";
        return Err(invalid(name, matrix, expected));
    }
    (wide.x_axis.w, wide.y_axis.w, wide.z_axis.w, wide.w_axis.w) = (0.0, 0.0, 0.0, 1.0);
    Ok(wide)
}

/// An effect's model-to-world transform.
pub(crate) fn transform(matrix: Matrix) -> Result<DMat4> {
    let wide = affine("transform", &matrix)?;
    if super::matrix::mean_scale(wide) < f64::from(TINY) {
        let expected = "invertible (to hide an effect, do not draw it)";
        return Err(invalid("transform", matrix, expected));
    }
    Ok(wide)
}

/// Checks `list[0]`, `list[1]` and so on.
pub(crate) fn each<const N: usize>(
    list: &str,
    items: &[[f32; N]],
    range: RangeInclusive<f32>,
) -> Result<()> {
    (items.iter().enumerate())
        .try_for_each(|(index, item)| numbers(format_args!("{list}[{index}]"), item, range.clone()))
}

/// A setting of a liquid that only `new` can choose.
pub(crate) fn unchanged<T: PartialEq + Debug>(name: &str, old: T, new: T) -> Result<()> {
    if old == new {
        return Ok(());
    }
    Err(invalid(name, new, format_args!("{old:?} for this liquid; make a new one")))
}

pub(crate) fn length(list: &str, length: usize, expected: usize) -> Result<()> {
    if length == expected {
        return Ok(());
    }
    Err(invalid(format_args!("the length of {list}"), length, expected))
}

pub(crate) fn indices(list: &str, indices: impl Iterator<Item = u32>, count: usize) -> Result<()> {
    match indices.max() {
        Some(index) if index as usize >= count => {
            Err(invalid(format_args!("one of the {list}"), index, format_args!("below {count}")))
        }
        _ => Ok(()),
    }
}
