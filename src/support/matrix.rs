use glam::DMat4;

use crate::Matrix;

/// A matrix that was worked out in double precision, as shaders and hosts take it.
pub(crate) fn narrow(matrix: DMat4) -> Matrix {
    matrix.as_mat4().to_cols_array_2d()
}

/// What a matrix does to lengths, on average over its three axes.
pub(crate) fn mean_scale(matrix: DMat4) -> f64 {
    matrix.determinant().abs().cbrt()
}
