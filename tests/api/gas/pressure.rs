//! The projection, against conjugate gradients in f64.

use ferrofx_kit::reference::volume::{BoxProblem, is_solid};

use super::*;

fn solved(gpu: &Headless, problem: &BoxProblem, iterations: u32, balances: bool) -> Vec<f32> {
    let mut solver = problem.solver(gpu.context());
    let pressure = gpu.read(|frame| {
        solver.solve(frame, iterations, balances);
        solver.read_pressure(frame)
    });
    pressure.unwrap()
}

#[test]
fn the_solver_leaves_a_thousandth_of_the_error_on_odd_sizes_among_thin_walls() {
    let gpu = gpu();
    for (plan, size, is_open, iterations) in [
        ("empty", [2, 3, 2], false, 2),
        ("empty", [75, 5, 3], false, 6),
        ("sphere", [37, 29, 33], true, 3),
        ("sphere", [37, 29, 33], false, 3),
        ("house", [45, 39, 43], true, 8),
        ("turned house", [45, 39, 43], true, 8),
        ("sealed house", [45, 39, 43], true, 8),
        ("sealed house", [31, 33, 35], false, 8),
        // Its finest level is smoothed in place.
        ("sphere", [83, 81, 79], true, 3),
    ] {
        let problem = BoxProblem::new(plan, size, is_open, 0.1);
        let error =
            problem.error_left(&solved(&gpu, &problem, iterations, false), &problem.solve());
        assert!(error < 1e-3, "{plan} {size:?} leaves {error}");
    }
}

#[test]
fn a_sealed_pocket_shares_out_what_no_pressure_can_remove() {
    let gpu = gpu();
    let size = [29, 27, 31];
    for is_open in [true, false] {
        let mut problem = BoxProblem::new("sealed house", size, is_open, 0.1);
        let index = |[x, y, z]: [usize; 3]| x + 32 * (y + 27 * z);
        let (indoors, outdoors) = (index([14, 3, 15]), index([2, 20, 2]));
        problem.inflow[indoors] += 50.0;
        problem.inflow[outdoors] -= 20.0;
        let left = problem.residual(&solved(&gpu, &problem, 16, true));
        // The walls stand 7.56 cells from a middle at a height of 4.3.
        let room = 15.0 * 12.0 * 15.0;
        let all =
            indices(size).filter(|&cell| !is_solid("sealed house", size, cell.into())).count();
        assert_near(left[indoors], 50.0 / room, 1e-4);
        assert_near(left[outdoors], if is_open { 0.0 } else { -20.0 / (all as f64 - room) }, 1e-4);
    }
}

#[test]
fn a_step_projects_as_f64_does_around_obstacles_and_in_a_sealed_room() {
    let gpu = gpu();
    let size = [19, 17, 21];
    let mut problem = BoxProblem::new("sealed house", size, true, 0.0);
    let index = |cell: UVec3| (cell.x + 20 * (cell.y + 17 * cell.z)) as usize;
    let is_gas = |cell: UVec3| cell.cmplt(size.into()).all() && problem.stencils[index(cell)] != 0;
    let is_open = |site: UVec3, axis: usize| match site[axis] {
        0 => axis != 1 && is_gas(site),
        at => is_gas(site - UVec3::AXES[axis]) && (at == size[axis] || is_gas(site)),
    };
    // So slow that a step carries it nowhere, and exact in a half float.
    let blown = |place: Vec3| {
        (0.4 * place + 0.3 * Vec3::new(place.y, place.z, place.x))
            .map(|it| (8.0 * it.sin()).round() / 4096.0)
    };
    let given = |site: UVec3, axis: usize| {
        blown(site.as_vec3() + 0.5 * (1.0 - Vec3::AXES[axis]))[axis]
            * f32::from(is_open(site, axis))
    };
    let inflow =
        |cell: UVec3| (0..3).map(|it| given(cell, it) - given(cell + UVec3::AXES[it], it)).sum();
    let inflows: Vec<(usize, f32)> =
        indices(size).map(|cell| (index(cell), inflow(cell))).collect();

    let mut sides = [GasSide::Open; 6];
    sides[2] = GasSide::Slip;
    let settings = cells(size).with_sides(sides).with_time_step(1.0).with_iterations(10);
    let slow = |place: Vec3| blown(place) / 16.0;
    let mut gas = filled(&gpu, &settings.with_sleeps(false), slow, |_| [0.0; 3]);
    let blocks = indices(size).filter(|&cell| !is_gas(cell));
    let blocks = blocks.map(|cell| Shape::sphere(cell.as_vec3() + 0.5, 0.1).into());
    gas.set_obstacles(&blocks.collect::<Vec<_>>()).unwrap();
    run(&gpu, &mut gas, 1);
    let state = state_of(&gpu, &mut gas);

    let inner: Vec<(UVec3, usize, f32, bool)> = indices(size)
        .flat_map(|site| (0..3).map(move |axis| (site, axis)))
        .filter(|&(site, axis)| site[axis] > 0)
        .map(|(site, axis)| (site, axis, given(site, axis), is_open(site, axis)))
        .collect();
    inflows.into_iter().for_each(|(index, inflow)| problem.inflow[index] = inflow);
    let pressure = problem.solve();
    let (mut errors, mut squares) = (0.0, 0.0);
    for (site, axis, given, is_open) in inner {
        let slope = pressure[index(site)] - pressure[index(site - UVec3::AXES[axis])];
        let exact = (f64::from(given) - slope) * f64::from(is_open);
        errors += (16.0 * f64::from(faces(&state, site)[axis]) - exact).powi(2);
        squares += exact * exact;
    }
    assert!((errors / squares).sqrt() < 1e-3, "it is off by {}", (errors / squares).sqrt());
}
