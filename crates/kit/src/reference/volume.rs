//! Pressure problems in a box.

use ferrofx::internals::IsolatedVolumeSolver;

use super::Random;
use super::pressure::{conjugate_gradients, dot, error_share};

/// Whether a cell is solid in a layout of walls. All but the sphere's are one cell thick.
pub fn is_solid(plan: &str, size: [u32; 3], cell: [u32; 3]) -> bool {
    let side = size.into_iter().min().unwrap_or(1) as f32;
    let from =
        |middle: [f32; 3]| [0, 1, 2].map(|it| cell[it] as f32 + 0.5 - middle[it] * size[it] as f32);
    let house = |[x, y, z]: [f32; 3], has_door: bool| {
        let out = x.abs().max(y.abs()).max(z.abs()) - 0.28 * side;
        let is_door = has_door && x > 0.0 && y < 0.0 && z.abs() < (0.05 * side).max(1.0);
        (0.0..1.01).contains(&out) && !is_door
    };
    let [x, y, z] = from([0.5, 0.16, 0.5]);
    match plan {
        "empty" => false,
        "sphere" => {
            from([0.45, 0.5, 0.55]).iter().map(|it| it * it).sum::<f32>().sqrt() < 0.2 * side
        }
        "house" => house([x, y, z], true),
        "turned house" => house([0.8 * x + 0.6 * z, y, 0.8 * z - 0.6 * x], true),
        "sealed house" => house([x, y, z], false),
        _ => panic!("there is no plan called {plan}"),
    }
}

/// A pressure equation in a box. Its fields have the library's padding.
pub struct BoxProblem {
    /// In cells, without the padding.
    pub size: [u32; 3],
    /// As [`IsolatedVolumeSolver::new`] takes them.
    pub stencils: Vec<u32>,
    /// The net flow into each cell, which the pressure must cancel.
    pub inflow: Vec<f32>,
    /// Pairs of cells that share an open face.
    faces: Vec<[usize; 2]>,
}

impl BoxProblem {
    /// The inflow of a wide push upward, with `noise` on every face. If it `is_open`, all sides but
    /// the floor are.
    pub fn new(plan: &str, size: [u32; 3], is_open: bool, noise: f32) -> Self {
        let [width, height, depth] = size;
        let strides = [1, width.next_multiple_of(4), width.next_multiple_of(4) * height]
            .map(|it| it as usize);
        let length = strides[2] * depth as usize;
        let mut problem =
            Self { size, stencils: vec![0; length], inflow: vec![0.0; length], faces: Vec::new() };
        let mut random = Random(2);
        let cells = (0..width * height * depth)
            .map(|at| [at % width, at / width % height, at / (width * height)]);
        for cell in cells.filter(|&cell| !is_solid(plan, size, cell)) {
            let index: usize = (0..3).map(|axis| cell[axis] as usize * strides[axis]).sum();
            let away = |axis: usize| {
                (cell[axis] as f32 / size[axis] as f32 - [0.4, 0.25, 0.55][axis]) / 0.12
            };
            let push = (-(0..3).map(|axis| away(axis).powi(2)).sum::<f32>()).exp();
            for axis in 0..3 {
                let mut next = cell;
                next[axis] += 1;
                let outlets =
                    u32::from(cell[axis] == 0 && axis != 1) + u32::from(next[axis] == size[axis]);
                problem.stencils[index] += (16 * outlets * u32::from(is_open)) << 24;
                if next[axis] < size[axis] && !is_solid(plan, size, next) {
                    let speed = random.between(-noise, noise) + if axis == 1 { push } else { 0.0 };
                    let other = index + strides[axis];
                    problem.stencils[index] |= 0xf0 << (8 * axis);
                    problem.stencils[other] |= 0x0f << (8 * axis);
                    problem.inflow[index] -= speed;
                    problem.inflow[other] += speed;
                    problem.faces.push([index, other]);
                }
            }
        }
        problem
    }

    /// The library's solver, set to this problem.
    pub fn solver(&self, context: &ferrofx::Context) -> IsolatedVolumeSolver {
        IsolatedVolumeSolver::new(context, self.size, &self.stencils, &self.inflow)
    }

    /// The exact pressure.
    pub fn solve(&self) -> Vec<f64> {
        conjugate_gradients(&self.inflow, |field| self.apply(field))
    }

    /// The share of the velocity's error that `pressure` leaves.
    pub fn error_left(&self, pressure: &[f32], exact: &[f64]) -> f64 {
        error_share(pressure, exact, |field| self.apply(field))
    }

    /// What `pressure` leaves of the inflow in each cell.
    pub fn residual(&self, pressure: &[f32]) -> Vec<f64> {
        let applied = self.apply(&pressure.iter().map(|&it| it.into()).collect::<Vec<_>>());
        self.inflow.iter().zip(applied).map(|(&inflow, out)| f64::from(inflow) - out).collect()
    }

    /// The size of that, as a share of the inflow's.
    pub fn residual_left(&self, pressure: &[f32]) -> f64 {
        let [left, whole] = [pressure, &vec![0.0; pressure.len()]].map(|it| self.residual(it));
        (dot(&left, &left) / dot(&whole, &whole)).sqrt()
    }

    fn apply(&self, field: &[f64]) -> Vec<f64> {
        let to_air = |(pressure, stencil): (&f64, &u32)| f64::from(stencil >> 24) / 8.0 * pressure;
        let mut applied: Vec<f64> = field.iter().zip(&self.stencils).map(to_air).collect();
        for &[a, b] in &self.faces {
            applied[a] += field[a] - field[b];
            applied[b] += field[b] - field[a];
        }
        applied
    }
}
