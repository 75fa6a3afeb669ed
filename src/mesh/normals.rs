//! Normals for a mesh that has none.

use std::collections::HashMap;

use glam::{DVec3, Vec3};

/// Averages the faces around each position by their angles there, so that neither seams nor the
/// way a face is cut into triangles show.
pub(super) fn smooth(positions: &[[f32; 3]], triangles: &[[u32; 3]]) -> Vec<[f32; 3]> {
    let welded = weld(positions);
    let mut sums = vec![DVec3::ZERO; positions.len()];
    let mut own_faces = sums.clone();
    for triangle in triangles {
        let corners = triangle.map(|vertex| Vec3::from(positions[vertex as usize]).as_dvec3());
        let Some(face) = (corners[1] - corners[0]).cross(corners[2] - corners[0]).try_normalize()
        else {
            continue;
        };
        for (corner, &vertex) in triangle.iter().enumerate() {
            let edge = |step: usize| corners[(corner + step) % 3] - corners[corner];
            sums[welded[vertex as usize]] += face * edge(1).angle_between(edge(2));
            own_faces[vertex as usize] = face;
        }
    }
    // The two sides of a leaf or an ear cancel.
    let normal = |(&first, own): (&usize, DVec3)| {
        if sums[first].length() > 1e-4 { sums[first].normalize() } else { own }
    };
    welded.iter().zip(own_faces).map(|pair| normal(pair).as_vec3().into()).collect()
}

/// For each vertex, the first at the same position.
pub(crate) fn weld(positions: &[[f32; 3]]) -> Vec<usize> {
    let mut firsts = HashMap::with_capacity(positions.len());
    let first = |(index, &position)| *firsts.entry(position_key(position)).or_insert(index);
    positions.iter().enumerate().map(first).collect()
}

/// A key that equal positions share.
pub(crate) fn position_key(position: [f32; 3]) -> [u32; 3] {
    // Adding zero turns -0 into 0.
    position.map(|coordinate| (coordinate + 0.0).to_bits())
}
