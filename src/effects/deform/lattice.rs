//! The lattice on the CPU, function for function as in `shaders/effects/deform`. Lengths are in
//! cells.

use glam::{IVec3, Mat3, Vec3, Vec3A, Vec4};

use super::grid::{FACES, NodeGrid, around};
use super::packed::PackedEmitter;
use super::sphere;
use crate::shaders::effects::deform::damp::DAMPING_DIVISOR;

/// Each node's displacement, and in `w` how strongly the emitters cover it.
pub(super) fn solve_lattice(
    grid: &NodeGrid,
    emitters: &[PackedEmitter],
    damping_passes: u32,
) -> Vec<Vec4> {
    let active: Vec<IVec3> = grid.nodes().filter(|&node| grid.ring(node) == 0).collect();
    let mut nodes = vec![Vec4::ZERO; grid.rings.len()];
    for &node in &active {
        let (moved, cover) = sphere::displacement(emitters, node.as_vec3());
        nodes[grid.index(node)] = moved.extend(cover);
    }
    // A neighbour that carries no force is stood in for by the node itself.
    let neighbors = |&node: &IVec3| {
        (
            grid.index(node),
            FACES.map(|face| {
                grid.index(if grid.ring(node + face) == 0 { node + face } else { node }) as u32
            }),
        )
    };
    let links: Vec<_> = active.iter().map(neighbors).collect();
    let mut damped = nodes.clone();
    for _ in 0..damping_passes {
        for &(own, others) in &links {
            let pull: Vec4 = others.iter().map(|&other| nodes[other as usize] - nodes[own]).sum();
            damped[own] = nodes[own] + pull.with_w(0.0) / DAMPING_DIVISOR;
        }
        std::mem::swap(&mut nodes, &mut damped);
    }
    for ring in 1..=grid.filled_rings {
        for node in grid.nodes().filter(|&node| grid.ring(node) == ring) {
            let inner = around(node).filter(|&other| grid.ring(other) < ring);
            let sum: Vec4 = inner.map(|other| nodes[grid.index(other)].with_w(1.0)).sum();
            nodes[grid.index(node)] = sum.with_w(0.0) / sum.w;
        }
    }
    nodes
}

/// The displacement at a point, and its gradient.
#[derive(Clone, Copy)]
pub(super) struct Motion(pub Vec3, pub Mat3);

/// The cubic B-spline's four weights, and their slopes.
fn spline(t: f32) -> [[f32; 4]; 2] {
    let a = 1.0 - t;
    let weights = [
        a * a * a,
        3.0 * t * t * t - 6.0 * t * t + 4.0,
        3.0 * a * a * a - 6.0 * a * a + 4.0,
        t * t * t,
    ];
    [
        weights.map(|weight| weight / 6.0),
        [-0.5 * a * a, 1.5 * t * t - 2.0 * t, 2.0 * a - 1.5 * a * a, 0.5 * t * t],
    ]
}

impl Motion {
    pub fn at(grid: &NodeGrid, nodes: &[Vec4], position: Vec3) -> Self {
        // A vertex that no triangle uses may lie anywhere.
        let place = grid.in_cells(position).clamp(Vec3::ONE, (grid.size - 2).as_vec3());
        let cell = place.as_ivec3().min(grid.size - 3);
        let [x, y, z] = (place - cell.as_vec3()).to_array().map(spline);
        let mut sums = [Vec3A::ZERO; 4];
        for (j, k) in (0..16).map(|row| (row % 4, row / 4)) {
            let row = &nodes[grid.index(cell + IVec3::new(0, j as i32, k as i32) - 1)..][..4];
            let [value, slope] = x.map(|weights| {
                row.iter()
                    .zip(weights)
                    .map(|(&node, weight)| weight * Vec3A::from_vec4(node))
                    .sum::<Vec3A>()
            });
            sums[0] += y[0][j] * z[0][k] * value;
            sums[1] += y[0][j] * z[0][k] * slope;
            sums[2] += y[1][j] * z[0][k] * value;
            sums[3] += y[0][j] * z[1][k] * value;
        }
        Self(sums[0].into(), Mat3::from_cols(sums[1].into(), sums[2].into(), sums[3].into()))
    }

    /// The most that it shortens any direction: the largest eigenvalue of minus its strain.
    pub fn squash(&self) -> f32 {
        let strain = (self.1 + self.1.transpose()) * -0.5;
        let mean = strain.diagonal().element_sum() / 3.0;
        let rest = strain - Mat3::IDENTITY * mean;
        let spread =
            (rest.to_cols_array().iter().map(|value| value * value).sum::<f32>() / 6.0).sqrt();
        if spread < 1e-6 {
            return mean;
        }
        mean + 2.0
            * spread
            * ((rest.determinant() / (2.0 * spread.powi(3))).clamp(-1.0, 1.0).acos() / 3.0).cos()
    }
}
