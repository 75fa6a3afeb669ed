use ferrofx::{Edge, Inflow, Solver};
use ferrofx_kit::reference::pressure::{Problem, plan, push};

use super::*;
use crate::support::*;

fn channel(sides: [Edge; 2]) -> [Edge; 4] {
    [Edge::Periodic, Edge::Periodic, sides[0], sides[1]]
}

#[test]
fn a_step_leaves_the_velocity_of_the_f64_projection() {
    let gpu = gpu();
    for name in ["rooms U", "open"] {
        let size = [70, 64];
        let east = if name == "open" { Edge::Open } else { Edge::Slip };
        // So slow that advection changes nothing.
        let mut tank =
            Tank::on(
                &gpu,
                &settings(size)
                    .with_time_step(1e-5)
                    .with_solver(Solver::Multigrid(8))
                    .with_edges([Edge::Slip, east, Edge::Slip, Edge::Slip]),
            );
        let solid = plan(name, size);
        tank.wall_off(|x, y| solid[(x + 70 * y) as usize]);
        tank.load(|place| [push(place, size), 0.0], |_| 0.0);
        tank.advance(1, &[]);
        let (problem, state) = (Problem::new(name, size, [false; 2], 0.0), tank.state());
        let exact = problem.solve();
        for (x, y) in (0..64).flat_map(|y| (1..70).map(move |x| (x, y))) {
            let cell = x as usize + y as usize * problem.stride;
            let projected =
                f64::from(push([x as f32, y as f32 + 0.5], size)) - (exact[cell] - exact[cell - 1]);
            assert_near(
                state.face_velocity([x, y]).unwrap()[0],
                projected * f64::from(problem.stencils[cell] & 1),
                2e-4,
            );
        }
    }
}

#[test]
fn the_residual_is_the_divergence_that_is_left_and_falls_with_quality() {
    let gpu = gpu();
    let [phone, default, accurate] =
        [FluidSettings::phone, FluidSettings::new, FluidSettings::accurate].map(|preset| {
            let mut tank = Tank::on(&gpu, &preset([64, 48]).with_cell_size(1.0));
            tank.load(|place| [20.0 * push(place, [64, 48]), 0.0], |_| 0.0);
            tank.advance(1, &[]);
            let state = tank.state();
            let face = |x, y| state.face_velocity([x, y]).unwrap();
            let squares = (0..64 * 48).map(|at| (at % 64, at / 64)).map(|(x, y)| {
                (face(x + 1, y)[0] - face(x, y)[0] + face(x, y + 1)[1] - face(x, y)[1]).powi(2)
            });
            let residual = tank.read(|fluid, frame| fluid.read_residual(frame));
            assert_near(residual.after, (squares.sum::<f32>() / (64.0 * 48.0)).sqrt(), 1e-5);
            residual.after / residual.before
        });
    assert!(
        phone < 0.3 && default < 0.3 * phone && accurate < 1e-4,
        "{phone} {default} {accurate}"
    );
}

#[test]
fn dye_goes_round_a_periodic_box_and_keeps_its_shape() {
    let gpu = gpu();
    for (size, dye_scale) in [([48, 32], 1), ([37, 29], 2)] {
        let lap = vec2(size[0] as f32, -(size[1] as f32));
        let mut tank = Tank::on(
            &gpu,
            &settings(size).with_dye_scale(dye_scale).with_edges([Edge::Periodic; 4]),
        );
        tank.load(
            |_| (lap * 2.0).into(),
            |place| (-Vec2::from(place).distance_squared(Vec2::splat(14.5)) / 32.0).exp(),
        );
        let before = tank.masses();
        tank.advance(30, &[]);
        let moved: f32 = before
            .iter()
            .zip(tank.masses())
            .map(|(before, after)| (before.1 - after.1).abs())
            .sum();
        // Linear interpolation would change nearly half of it.
        assert!(moved < 0.05 * tank.mass(), "{}", moved / tank.mass());
    }
}

#[test]
fn flow_along_slip_walls_keeps_its_speed() {
    let gpu = gpu();
    for viscosity in [0.0, 50.0] {
        let mut tank = Tank::on(
            &gpu,
            &settings([30, 16]).with_edges(channel([Edge::Slip; 2])).with_viscosity(viscosity),
        );
        tank.wall_off(|_, y| viscosity == 0.0 && y == 5);
        tank.load(|_| [150.0, 0.0], |_| 0.0);
        tank.advance(120, &[]);
        assert!(tank.cells().iter().all(|cell| cell[..2] == [150.0 * cell[3], 0.0]));
    }
}

#[test]
fn viscous_channels_have_the_profiles_of_couette_and_poiseuille() {
    let gpu = gpu();
    let mut tank = Tank::on(
        &gpu,
        &settings([4, 16])
            .with_edges(channel([Edge::NoSlip, Edge::Sliding(8.0)]))
            .with_viscosity(3000.0),
    );
    tank.advance(30, &[]);
    for y in [0.5, 4.0, 15.5] {
        assert_near(tank.probe(2.0, y).velocity[0], y / 2.0, 0.01);
    }
    let mut tank = Tank::on(
        &gpu,
        &settings([4, 18])
            .with_edges(channel([Edge::Slip; 2]))
            .with_viscosity(30.0)
            .with_gravity([30.0, 0.0, 0.0])
            .with_time_step(0.01),
    );
    tank.wall_off(|_, y| y % 17 == 0);
    tank.advance(700, &[]);
    for y in [2.5, 5.5, 8.5] {
        assert_near(tank.probe(2.0, 1.0 + y).velocity[0], 0.5 * y * (16.0 - y), 0.3);
    }
}

#[test]
fn an_inflow_brings_its_dye_and_an_open_edge_lets_it_out() {
    let gpu = gpu();
    let stream = Edge::Inflow(Inflow::new(90.0).with_density(2.0).with_color([0.5, 0.0, 1.0]));
    for (edges, size, velocity) in [
        ([stream, Edge::Open, Edge::Slip, Edge::Slip], [40, 10], [90.0, 0.0]),
        ([Edge::Slip, Edge::Slip, Edge::Open, stream], [10, 40], [0.0, -90.0]),
    ] {
        let mut tank = Tank::on(&gpu, &settings(size).with_edges(edges));
        tank.advance(10, &[]);
        assert_near(tank.mass(), 2.0 * 10.0 * 15.0, 15.0);
        tank.advance(40, &[]);
        assert!(
            tank.cells().iter().all(
                |cell| vec2(cell[0], cell[1]).distance(velocity.into()) < 0.1 && cell[2] == 2.0
            )
        );
        assert_near(tank.probe(5.0, 5.0).dye[0], 1, 1e-4);
    }
}

#[test]
fn wind_takes_hold_at_its_rate_and_brings_the_ambient_air() {
    let windy = settings([24, 24])
        .with_edges([Edge::Open; 4])
        .with_wind([60.0, 30.0, 0.0])
        .with_ambient_density(0.5);
    let mut tank = Tank::new(&windy.clone().with_edges([Edge::Periodic; 4]).with_wind_grip(2.0));
    tank.load(|_| [0.0; 2], |_| 3.0);
    tank.advance(30, &[]);
    assert_near(tank.probe(5.0, 5.0).velocity[0], 60.0 * (1.0 - (-1_f32).exp()), 0.01);
    tank.run(|fluid, frame| fluid.set_settings(frame, &windy));
    tank.advance(240, &[]);
    assert!(
        tank.cells()
            .iter()
            .all(|cell| vec2(cell[0], cell[1]).distance(vec2(60.0, 30.0)) < 1.5 && cell[2] == 0.5),
        "{:?}",
        tank.cells()
    );
}

#[test]
fn a_fade_of_one_percent_a_second_leaves_0_905_after_ten() {
    let faded = settings([4, 4])
        .with_edges([Edge::Periodic; 4])
        .with_density_dissipation(0.01)
        .with_velocity_dissipation(0.01);
    let mut tank = Tank::new(&faded);
    tank.load(|_| [1.0, 0.0], |_| 1.0);
    tank.advance(600, &[]);
    let probe = tank.probe(2.0, 2.0);
    assert_near(probe.density, 0.905, 5e-4);
    assert_near(probe.velocity[0], 0.905, 5e-4);
}

#[test]
fn buoyant_smoke_rises_and_a_pause_moves_nothing() {
    let mut tank = Tank::new(&settings([81, 80]).with_buoyancy([0.0, 100.0, 0.0]));
    tank.load(
        |_| [0.0; 2],
        |place| 2.0 * (-Vec2::from(place).distance_squared(vec2(40.5, 40.0)) / 36.0).exp(),
    );
    let mass = tank.mass();
    tank.advance(12, &[]);
    // The mean of a bell's density, weighted by itself, is half of its peak. Half of that buoyancy
    // goes into moving other fluid aside.
    let rise = 50.0 * STEP * STEP * (12.0 * 13.0 / 2.0);
    assert!(
        tank.center_of_mass().distance(vec2(40.5, 40.0 + rise)) < 0.1 * rise,
        "{}",
        tank.center_of_mass()
    );
    assert_near(tank.mass() / mass, 1, 0.05);
    let risen = tank.state();
    tank.run(|fluid, frame| fluid.step(frame, 0.0));
    assert!(tank.state() == risen);
}

#[test]
fn a_vortex_keeps_its_energy_and_confinement_gives_back_no_more_than_it_lost() {
    let gpu = gpu();
    let [plain, confined] = [0.0, 2.0].map(|vorticity| {
        let mut tank = Tank::on(&gpu, &settings([48, 48]).with_vorticity(vorticity));
        tank.load(
            |place| {
                (Vec2::from(place) - 24.0)
                    .perp()
                    .map(|x| {
                        12.0 * x
                            * (-Vec2::from(place).distance_squared(Vec2::splat(24.0)) / 64.0).exp()
                    })
                    .into()
            },
            |_| 0.0,
        );
        let mut energy = |steps| {
            tank.advance(steps, &[]);
            tank.cells().iter().map(|cell| cell[0] * cell[0] + cell[1] * cell[1]).sum::<f32>()
        };
        let start = energy(1);
        energy(60) / start
    });
    assert!(
        (0.97..=1.0).contains(&plain) && (plain..=1.0).contains(&confined),
        "{plain} {confined}"
    );
}

#[test]
fn confinement_makes_curls_but_never_speeds_the_fluid_up() {
    let gpu = gpu();
    for (edge, wind) in [(Edge::Slip, 0.0), (Edge::Periodic, 16.0)] {
        let [plain, lively, wild] = [0.0, 5.0, 1000.0].map(|vorticity| {
            let air = settings([32, 32]).with_edges([edge; 4]).with_wind([wind, 0.0, 0.0]);
            let mut tank = Tank::on(&gpu, &air.with_vorticity(vorticity).with_max_steps(60));
            tank.splash(&[disc(13.0, 10.0, 5.0).with_push([10.0, 6.0, 0.0])]);
            // The energy, and that of the differences between neighbours.
            let mut energies = |seconds| {
                tank.run(|fluid, frame| fluid.step(frame, seconds));
                let state = tank.state();
                let at = |x, y| Vec2::from(state.face_velocity([x, y]).unwrap()) - wind * Vec2::X;
                let both = |(x, y)| [at(x, y), at(x, y) - at((x + 1) % 32, (y + 1) % 32)];
                let cells = (0..32 * 32).map(|cell| both((cell % 32, cell / 32)));
                cells.map(|both| Vec2::from(both.map(Vec2::length_squared))).sum::<Vec2>()
            };
            let start = energies(STEP);
            let later: Vec<Vec2> = (0..8).map(|_| energies(1.0) / start).collect();
            assert!(later.iter().all(|energy| energy.x < 1.01), "{vorticity}: {later:?}");
            later[3]
        });
        assert!(lively.y > 1.5 * plain.y && wild.y > plain.y, "{plain} {lively} {wild}");
    }
}

#[test]
fn the_textures_move_on_evenly_between_steps() {
    let air = settings([64, 8]).with_edges([Edge::Periodic; 4]).with_wind([45.0, 0.0, 0.0]);
    for dt in [1.0 / 600.0, 1.0 / 144.0, 1.0 / 50.0] {
        let mut tank = Tank::new(&air.clone().with_density_dissipation(0.6));
        tank.splash(&[disc(12.0, 4.0, 3.0).with_emit(1.0).with_feather(6.0)]);
        let mut first_mass = None;
        for frame in 0..25_u8 {
            let cells = tank.cells();
            let mass: f32 = cells.iter().map(|cell| cell[2]).sum();
            let places =
                cells.iter().enumerate().map(|(at, cell)| ((at % 64) as f32 + 0.5) * cell[2]);
            let seconds = dt * f32::from(frame);
            // A frame at a tenth of the speed moves it by 0.075.
            assert_near(places.sum::<f32>() / mass, 12.0 + 45.0 * seconds, 0.02);
            assert_near(mass / *first_mass.get_or_insert(mass), (-0.6 * seconds).exp(), 0.01);
            tank.run(|fluid, frame| fluid.step(frame, dt));
        }
    }
}

#[test]
fn the_smallest_grids_step_with_any_edges() {
    let gpu = gpu();
    for size in [[1, 1], [1, 7], [7, 1], [2, 3]] {
        for edge in [
            Edge::Slip,
            Edge::Sliding(9.0),
            Edge::Open,
            Edge::Periodic,
            Edge::Inflow(Inflow::new(5.0).with_density(1.0)),
        ] {
            let mut tank = Tank::on(
                &gpu,
                &settings(size)
                    .with_edges([edge; 4])
                    .with_vorticity(5.0)
                    .with_viscosity(1.0)
                    .with_ambient_density(1.0),
            );
            tank.advance(4, &[disc(0.0, 0.0, 1.0).with_push([60.0; 3])]);
            assert!(
                tank.cells().iter().all(|cell| cell[0].hypot(cell[1]) < 10.0 && cell[2] == 1.0),
                "{size:?} {edge:?}"
            );
        }
    }
}
