use ferrofx::Headless;
use ferrofx::internals::IsolatedSweeps;

use crate::reference::pressure::Problem;
use crate::support::{encoder, gpu};
use crate::untiled::Untiled;

fn tiled(gpu: &Headless, problem: &Problem, sweeps: u32) -> Vec<f32> {
    let mut solver =
        IsolatedSweeps::new(gpu.context(), problem.size, &problem.links, &problem.inflow).unwrap();
    let pressure = gpu.read(|frame| {
        solver.sweep(frame, sweeps);
        solver.read_pressure(frame)
    });
    pressure.unwrap()
}

#[test]
fn tiled_sweeps_equal_untiled_ones_bit_for_bit() {
    let gpu = gpu();
    for size in [[1, 7], [7, 1], [33, 31], [40, 80], [250, 131]] {
        let problem = Problem::with_obstacles(size);
        let untiled = Untiled::new(&gpu, &problem);
        let mut done = 0;
        for sweeps in [1, 2, 7, 12, 25, 48] {
            let mut encoder = encoder(&gpu);
            untiled.sweep(&mut encoder, sweeps - std::mem::replace(&mut done, sweeps));
            gpu.submit(encoder).unwrap();
            let expected = untiled.pressure(&gpu);
            assert!(expected.iter().any(|&pressure| pressure != 0.0));
            assert!(tiled(&gpu, &problem, sweeps) == expected, "{sweeps} sweeps at {size:?}");
        }
    }
}

#[test]
fn five_thousand_sweeps_reach_the_f64_solution() {
    let (gpu, problem) = (gpu(), Problem::with_obstacles([33, 31]));
    let [early, late] = [10, 5000].map(|sweeps| problem.error_left(&tiled(&gpu, &problem, sweeps)));
    println!("error left: {early:.2e} after 10 sweeps, {late:.2e} after 5,000");
    assert!(early > 0.1 && late < 1e-3);
}
