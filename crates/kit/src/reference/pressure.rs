//! Pressure problems, and their solution by conjugate gradients.

use ferrofx::internals::IsolatedSolver;

use super::Random;

/// Floor plans, most with walls one cell thick. Those marked U are not aligned with powers of two.
pub const PLANS: [&str; 13] = [
    "empty", "pillar", "rooms A", "rooms U", "sealed A", "sealed U", "serp A", "serp U", "diag A",
    "diag U", "ring", "boxes", "open",
];

/// Which cells are solid, row after row.
pub fn plan(name: &str, size: [u32; 2]) -> Vec<bool> {
    let [w, h] = size.map(|side| side as i32);
    let (m, door) = (w.min(h), w.min(h) / 32);
    let shifted = name.ends_with('U') || name == "open";
    let is_line = |at: i32, side: i32| {
        (1..4).zip([-5, -3, 6]).any(|(i, shift)| at == i * side / 4 + shift * i32::from(shifted))
    };
    let is_door =
        |at: i32, side: i32| (0..4).any(|j| (0..door).contains(&(at - (8 * j + 3) * side / 32)));
    let in_disc = |x: i32, y: i32| {
        f64::from(x - w / 2).hypot(f64::from(y - 7 * h / 16)) < 0.22 * f64::from(m)
    };
    let mut random = Random(1);
    let mut below = |limit: i32| random.below(limit.max(1) as u32) as i32;
    let boxes: Vec<[i32; 4]> = (0..200.min(w * h / 60 + 1))
        .map(|_| [below(w), below(h), 1 + below(m / 16), 1 + below(m / 16)])
        .collect();
    let is_solid = |x: i32, y: i32| match name.split(' ').next().unwrap_or_default() {
        "empty" | "boxes" => false,
        "pillar" => {
            (7 * w / 16..9 * w / 16).contains(&x) && (53 * h / 128..75 * h / 128).contains(&y)
        }
        "sealed" => is_line(x, w) || is_line(y, h),
        "rooms" | "open" => (is_line(x, w) && !is_door(y, h)) || (is_line(y, h) && !is_door(x, w)),
        "serp" => (1..8 + i32::from(shifted)).any(|i| {
            x == if shifted { i * w / 9 + 1 } else { i * w / 8 }
                && if i % 2 == 1 { y >= door } else { y < h - door }
        }),
        "diag" => {
            let (half, offset) = (m / 2, 5 * i32::from(shifted));
            ((x + y) % half == offset && y % half >= door) || (x - y == offset && x % half >= door)
        }
        "ring" => {
            in_disc(x, y)
                && !(in_disc(x - 1, y)
                    && in_disc(x + 1, y)
                    && in_disc(x, y - 1)
                    && in_disc(x, y + 1))
        }
        _ => panic!("there is no plan called {name}"),
    };
    let mut solid: Vec<bool> = (0..w * h).map(|at| is_solid(at % w, at / w)).collect();
    for [left, low, width, height] in boxes.into_iter().filter(|_| name == "boxes") {
        (low..h.min(low + height)).for_each(|y| {
            solid[(y * w + left) as usize..(y * w + w.min(left + width)) as usize].fill(true)
        });
    }
    solid
}

/// A wide push along x, at a place in cells.
pub fn push([x, y]: [f32; 2], [width, height]: [u32; 2]) -> f32 {
    let reach = width.min(height).max(12) as f32 / 12.0;
    (-((x - 0.36 * width as f32).powi(2) + (y - 0.3 * height as f32).powi(2)) / (reach * reach))
        .exp()
}

/// A pressure equation on a floor plan. Its fields have the library's padding.
pub struct Problem {
    /// In cells, without the padding.
    pub size: [u32; 2],
    /// Whether each axis wraps around.
    pub periodic: [bool; 2],
    /// Cells from one row to the next.
    pub stride: usize,
    /// Fluid to the west 1, east 2, south 4 and north 8; 16 for an open edge.
    pub stencils: Vec<u8>,
    /// The net flow into each cell, which the pressure must cancel.
    pub inflow: Vec<f32>,
    /// Pairs of cells that share an open face.
    faces: Vec<[u32; 2]>,
}

impl Problem {
    /// The inflow of [`push`], with `noise` on every face.
    pub fn new(name: &str, size: [u32; 2], periodic: [bool; 2], noise: f32) -> Self {
        let [stride, rows] = IsolatedSolver::padded(size).map(|side| side as usize);
        let [width, height] = size.map(|side| side as usize);
        let solid = plan(name, size);
        let (mut stencils, mut inflow, mut faces) =
            (vec![0; stride * rows], vec![0.0; stride * rows], Vec::new());
        let mut random = Random(2);
        for (x, y) in (0..solid.len()).filter(|&at| !solid[at]).map(|at| (at % width, at / width)) {
            let cell = x + y * stride;
            let neighbors = [
                ((x + 1) % width, y, x + 1 < width || periodic[0]),
                (x, (y + 1) % height, y + 1 < height || periodic[1]),
            ];
            for (axis, (x, y, exists)) in neighbors.into_iter().enumerate() {
                if exists && !solid[x + y * width] {
                    let next = x + y * stride;
                    let speed = random.between(-noise, noise)
                        + if axis == 0 { push([x as f32, y as f32 + 0.5], size) } else { 0.0 };
                    stencils[cell] |= 2 << (2 * axis);
                    stencils[next] |= 1 << (2 * axis);
                    inflow[cell] -= speed;
                    inflow[next] += speed;
                    faces.push([cell as u32, next as u32]);
                }
            }
            if name == "open" && x + 1 == width {
                stencils[cell] += 16;
            }
        }
        Self { size, periodic, stride, stencils, inflow, faces }
    }

    /// The library's solver, set to this problem.
    pub fn solver(&self, context: &ferrofx::Context) -> IsolatedSolver {
        IsolatedSolver::new(context, self.size, self.periodic, &self.stencils, &self.inflow)
    }

    /// The share of the velocity's error that `pressure` leaves: sqrt(e.Ae / p.Ap), with p `exact`.
    pub fn error_left(&self, pressure: &[f32], exact: &[f64]) -> f64 {
        error_share(pressure, exact, |field| self.apply(field))
    }

    /// The exact pressure, by conjugate gradients.
    pub fn solve(&self) -> Vec<f64> {
        conjugate_gradients(&self.inflow, |field| self.apply(field))
    }

    /// As good as [`Self::solve`], and far sooner on a large grid: `rough` answers what is left of
    /// the inflow, until f64 finds as little left.
    pub fn refine(&self, rough: impl Fn(&[f32]) -> Vec<f32>) -> Option<Vec<f64>> {
        let inflow: Vec<f64> = self.inflow.iter().map(|&inflow| inflow.into()).collect();
        let mut pressure = vec![0.0; inflow.len()];
        for _ in 0..8 {
            let left: Vec<f64> =
                inflow.iter().zip(self.apply(&pressure)).map(|(b, q)| b - q).collect();
            if dot(&left, &left) <= 1e-12 * dot(&inflow, &inflow) {
                return Some(pressure);
            }
            let correction = rough(&left.iter().map(|&left| left as f32).collect::<Vec<_>>());
            pressure.iter_mut().zip(correction).for_each(|(p, more)| *p += f64::from(more));
        }
        None
    }

    fn apply(&self, field: &[f64]) -> Vec<f64> {
        let mut applied: Vec<f64> = field
            .iter()
            .zip(&self.stencils)
            .map(|(p, stencil)| 2.0 * f64::from(stencil / 16) * p)
            .collect();
        for [a, b] in self.faces.iter().map(|face| face.map(|cell| cell as usize)) {
            applied[a] += field[a] - field[b];
            applied[b] += field[b] - field[a];
        }
        applied
    }
}

pub(super) fn error_share(
    pressure: &[f32],
    exact: &[f64],
    apply: impl Fn(&[f64]) -> Vec<f64>,
) -> f64 {
    let error: Vec<f64> =
        pressure.iter().zip(exact).map(|(&ours, exact)| f64::from(ours) - exact).collect();
    (dot(&error, &apply(&error)) / dot(exact, &apply(exact))).sqrt()
}

pub(super) fn conjugate_gradients(inflow: &[f32], apply: impl Fn(&[f64]) -> Vec<f64>) -> Vec<f64> {
    let mut residual: Vec<f64> = inflow.iter().map(|&inflow| inflow.into()).collect();
    let (mut pressure, mut direction) = (vec![0.0; residual.len()], residual.clone());
    let mut size = dot(&residual, &residual);
    // The inflow's own f32 rounding has no solution, and sets the floor.
    let enough = 1e-12 * size;
    while size > enough {
        let applied = apply(&direction);
        let step = size / dot(&direction, &applied);
        pressure.iter_mut().zip(&direction).for_each(|(p, d)| *p += step * d);
        residual.iter_mut().zip(&applied).for_each(|(r, q)| *r -= step * q);
        let last = std::mem::replace(&mut size, dot(&residual, &residual));
        direction.iter_mut().zip(&residual).for_each(|(d, r)| *d = r + size / last * *d);
    }
    pressure
}

pub(super) fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
