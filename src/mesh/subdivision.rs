//! The record of how a mesh was cut, and cutting all its long edges.

use std::collections::HashMap;

use glam::Vec3;

use super::Mesh;

/// How a mesh was cut.
#[derive(Clone, Debug, Default)]
pub(crate) struct Subdivision {
    /// For each added vertex: two earlier ones, and its share of the way from one to the other.
    pub parents: Vec<([u32; 2], f32)>,
    /// Where each old triangle's pieces start, and then where the last one's end.
    pub starts: Vec<u32>,
}

impl Subdivision {
    /// That of a mesh that was left as it is.
    pub fn none(mesh: &Mesh) -> Self {
        Self { parents: Vec::new(), starts: (0..=mesh.triangles.len() as u32).collect() }
    }

    /// This cut, followed by another.
    pub fn then(&self, next: &Self) -> Self {
        Self {
            parents: [self.parents.as_slice(), &next.parents].concat(),
            starts: self.starts.iter().map(|&start| next.starts[start as usize]).collect(),
        }
    }

    /// Gives the added vertices their values.
    pub fn extend<const N: usize>(&self, values: &mut Vec<[f32; N]>) {
        for &(ends, share) in &self.parents {
            let [from, to] = ends.map(|end| values[end as usize]);
            // Equal values may be numbers of things, which rounding would spoil.
            let between = |a: f32, b: f32| if a == b { a } else { (1.0 - share) * a + share * b };
            values.push(std::array::from_fn(|at| between(from[at], to[at])));
        }
    }

    /// Gives each piece the value of the triangle that it was cut from.
    pub fn inherited<T: Copy>(&self, values: &[T]) -> Vec<T> {
        let counts = self.starts.windows(2).map(|range| (range[1] - range[0]) as usize);
        values
            .iter()
            .zip(counts)
            .flat_map(|(&own, count)| std::iter::repeat_n(own, count))
            .collect()
    }
}

impl Mesh {
    /// Halves a frozen mesh's edges until none is longer than `limit`, or than the least limit that
    /// `max_triangles` allows. Whether an edge is cut depends on its ends alone, so seams still
    /// match.
    pub(crate) fn subdivided(
        mut self,
        mut limit: f32,
        max_triangles: usize,
    ) -> (Self, Subdivision) {
        let fits = |limit: f32| {
            let mut spare = max_triangles.saturating_sub(self.triangles.len());
            self.triangles
                .iter()
                .all(|triangle| cuts_fit(self.corners(triangle), limit, &mut spare))
        };
        // Small steps end near the finest cut that fits.
        const COARSENING: f32 = 1.1;
        while !fits(limit) {
            limit *= COARSENING;
        }
        let (mut cut, mut middles) =
            (Subdivision { parents: Vec::new(), starts: vec![0] }, HashMap::new());
        let mut pending = Vec::new();
        for triangle in std::mem::take(&mut self.triangles) {
            pending.push(triangle);
            while let Some(mut piece) = pending.pop() {
                let Some(turn) = edge_to_cut(self.corners(&piece), limit) else {
                    self.triangles.push(piece);
                    continue;
                };
                piece.rotate_left(turn);
                let ([a, b, c], [start, end, _]) = (piece, self.corners(&piece));
                let middle = *middles.entry([a.min(b), a.max(b)]).or_insert_with(|| {
                    cut.parents.push(([a, b], 0.5));
                    self.positions.push(((start + end) * 0.5).into());
                    self.positions.len() as u32 - 1
                });
                pending.extend([[middle, b, c], [a, middle, c]]);
            }
            cut.starts.push(self.triangles.len() as u32);
        }
        (self.completed(&cut), cut)
    }

    /// Gives a frozen mesh, whose positions and triangles have been cut, the rest of its data.
    pub(super) fn completed(mut self, cut: &Subdivision) -> Self {
        let old_count = self.normals.len();
        self.triangle_materials = cut.inherited(&self.triangle_materials);
        self.nodes.of_triangles = cut.inherited(&self.nodes.of_triangles);
        cut.extend(&mut self.normals);
        self.normals[old_count..]
            .iter_mut()
            .for_each(|normal| *normal = Vec3::from(*normal).normalize_or_zero().into());
        self.uvs.iter_mut().for_each(|uvs| cut.extend(uvs));
        self.paint.iter_mut().for_each(|paint| cut.extend(&mut paint.colors));
        if let Some(tangents) = &mut self.tangents {
            cut.extend(tangents);
            for tangent in &mut tangents[old_count..] {
                *tangent = Vec3::from_slice(tangent)
                    .normalize_or_zero()
                    .extend(tangent[3].signum())
                    .into();
            }
        }
        self.without_rig()
    }
}

/// The corner at which the longest edge starts, if that is too long and f32 can halve it.
fn edge_to_cut(corners: [Vec3; 3], limit: f32) -> Option<usize> {
    let length = |from: usize| corners[from].distance(corners[(from + 1) % 3]);
    let longest = (0..3).max_by(|&a, &b| length(a).total_cmp(&length(b)))?;
    // As a share of the coordinates: about a hundred steps of an f32.
    const SHORTEST: f32 = 1e-5;
    let coarseness =
        SHORTEST * corners[longest].abs().max(corners[(longest + 1) % 3].abs()).max_element();
    (length(longest) > limit.max(coarseness)).then_some(longest)
}

fn cuts_fit(mut corners: [Vec3; 3], limit: f32, spare: &mut usize) -> bool {
    let Some(turn) = edge_to_cut(corners, limit) else { return true };
    corners.rotate_left(turn);
    let [a, b, c] = corners;
    let middle = (a + b) * 0.5;
    spare.checked_sub(1).map(|left| *spare = left).is_some()
        && cuts_fit([a, middle, c], limit, spare)
        && cuts_fit([middle, b, c], limit, spare)
}
