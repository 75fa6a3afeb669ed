//! Pressure problems, and their solution by conjugate gradients.

use ferrofx::internals::IsolatedSweeps;

use super::Random;

/// Fields have the library's padding.
pub struct Problem {
    pub size: [u32; 2],
    pub stride: usize,
    /// Open faces: 1 west, 2 east, 4 south, 8 north.
    pub links: Vec<u8>,
    pub inflow: Vec<f32>,
}

impl Problem {
    /// Scattered boxes, and the inflow of a velocity that has both a wide push and noise in it.
    pub fn with_obstacles(size: [u32; 2]) -> Self {
        let [width, height] = size;
        let [stride, rows] = IsolatedSweeps::padded(size).map(|side| side as usize);
        let mut fluid: Vec<bool> = (0..stride * rows)
            .map(|at| at % stride < width as usize && at / stride < height as usize)
            .collect();
        let mut random = Random(1);
        for _ in 0..(width * height / 60).clamp(1, 200) {
            let largest = (width.min(height) / 16).max(3);
            let [x, y, w, h] = [width, height, largest, largest].map(|limit| random.below(limit));
            for (x, y) in (y..height.min(y + h + 1))
                .flat_map(|y| (x..width.min(x + w + 1)).map(move |x| (x, y)))
            {
                fluid[x as usize + y as usize * stride] = false;
            }
        }
        let (mut links, mut inflow) = (vec![0; fluid.len()], vec![0.0; fluid.len()]);
        for cell in (0..fluid.len()).filter(|&cell| fluid[cell]) {
            let place = glam::vec2(
                (cell % stride) as f32 / width as f32 - 0.36,
                (cell / stride) as f32 / height as f32 - 0.3,
            );
            for (step, low_face, push) in
                [(1, 1, (-144.0 * place.length_squared()).exp()), (stride, 4, 0.0)]
            {
                if fluid[cell + step] {
                    let speed = push + random.between(-0.05, 0.05);
                    links[cell] |= 2 * low_face;
                    links[cell + step] |= low_face;
                    inflow[cell] -= speed;
                    inflow[cell + step] += speed;
                }
            }
        }
        Self { size, stride, links, inflow }
    }

    /// The share of the velocity's error that `pressure` leaves: sqrt(e.Ae / p.Ap), with p exact.
    pub fn error_left(&self, pressure: &[f32]) -> f64 {
        let exact = self.solve();
        let error: Vec<f64> =
            pressure.iter().zip(&exact).map(|(&ours, exact)| f64::from(ours) - exact).collect();
        (dot(&error, &self.apply(&error)) / dot(&exact, &self.apply(&exact))).sqrt()
    }

    fn apply(&self, field: &[f64]) -> Vec<f64> {
        let steps = [-1, 1, -(self.stride as isize), self.stride as isize];
        let at = |cell: usize| {
            let open = (0..4).filter(|face| self.links[cell] >> face & 1 == 1);
            open.map(|face| field[cell] - field[cell.wrapping_add_signed(steps[face])]).sum()
        };
        (0..field.len()).map(at).collect()
    }

    fn solve(&self) -> Vec<f64> {
        let mut residual: Vec<f64> = self.inflow.iter().map(|&inflow| inflow.into()).collect();
        let (mut pressure, mut direction) = (vec![0.0; residual.len()], residual.clone());
        let mut size = dot(&residual, &residual);
        // The inflow's own f32 rounding has no solution, and sets the floor.
        let enough = 1e-12 * size;
        while size > enough {
            let applied = self.apply(&direction);
            let step = size / dot(&direction, &applied);
            pressure.iter_mut().zip(&direction).for_each(|(p, d)| *p += step * d);
            residual.iter_mut().zip(&applied).for_each(|(r, q)| *r -= step * q);
            let last = std::mem::replace(&mut size, dot(&residual, &residual));
            direction.iter_mut().zip(&residual).for_each(|(d, r)| *d = r + size / last * *d);
        }
        pressure
    }
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
