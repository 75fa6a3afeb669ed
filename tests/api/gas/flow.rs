//! How the gas moves and fades.

use std::f32::consts::PI;

use super::*;

fn blob(center: Vec3, radius: f32) -> impl Fn(Vec3) -> [f32; 3] {
    move |place| [(-place.distance_squared(center) / (radius * radius)).exp(), 0.0, 0.0]
}

/// The Taylor-Green vortex in a box of so many cells, at this speed.
fn vortex(side: f32, speed: f32) -> impl Fn(Vec3) -> Vec3 {
    move |place| {
        let (sines, cosines) =
            ((PI * place / side).map(f32::sin), (PI * place / side).map(f32::cos));
        speed * Vec3::new(sines.x * cosines.y, -cosines.x * sines.y, 0.0)
    }
}

#[test]
fn the_wind_carries_a_puff_at_its_speed_and_with_an_error_of_the_second_order() {
    let gpu = gpu();
    let (wind, start) = (Vec3::new(20.0, -7.0, 0.0), Vec3::new(8.0, 12.0, 1.0));
    let end = start + 0.5 * wind;
    let [coarse, fine] = [2, 4].map(|scale| {
        let settings = cells([26, 20, 2]).with_voxel_scale(scale).with_wind(wind);
        let settings = settings.with_time_step(1.0 / (30 * scale) as f32);
        let mut gas = filled(&gpu, &settings, |_| wind, blob(start, 2.5));
        run(&gpu, &mut gas, 15 * scale);
        let state = state_of(&gpu, &mut gas);
        assert!(smoke_center(&state).distance(end) < 0.2, "{}", smoke_center(&state));
        let errors = voxels(&state).map(|(place, held)| (held[0] - blob(end, 2.5)(place)[0]).abs());
        errors.sum::<f32>() / scale.pow(3) as f32
    });
    // First order would halve it. The same scheme in f64 divides it by 3.5 at these sizes.
    assert!(fine < coarse / 3.3, "{coarse} and {fine}");
}

#[test]
fn fading_goes_by_the_second_even_where_a_step_is_less_than_a_half_float_can_show() {
    let gpu = gpu();
    let settings = closed([8; 3]).with_smoke_dissipation(0.005).with_heat_dissipation(0.5);
    let settings = settings.with_fuel_dissipation(1.0).with_ignition(1000.0);
    let mut gas = filled(&gpu, &settings, still, |_| [0.9, 200.0, 0.5]);
    run(&gpu, &mut gas, 120);
    let state = state_of(&gpu, &mut gas);
    let mean = |part: usize| voxels(&state).map(|(_, held)| held[part]).sum::<f32>() / 512.0;
    // A tenth of the smoke's change.
    assert_near(mean(0), 0.9 * (-0.01_f32).exp(), 9e-4);
    assert_near(mean(1), 200.0 * (-1_f32).exp(), 0.2);
    assert_near(mean(2), 0.5 * (-2_f32).exp(), 2e-4);
}

#[test]
fn a_hot_ball_starts_to_rise_at_two_thirds_of_its_buoyancy_and_heavy_smoke_sinks() {
    let gpu = gpu();
    let middle = Vec3::splat(12.0);
    for (contents, kelvins) in [([0.0, 100.0, 0.0], 100.0), ([2.0, 0.0, 0.0], -50.0)] {
        let settings = cells([24; 3]).with_buoyancy([0.0, 0.0, 0.3]).with_smoke_weight(25.0);
        let ball = |place: Vec3| if place.distance(middle) < 4.0 { contents } else { [0.0; 3] };
        let mut gas = filled(&gpu, &settings.with_iterations(4), still, ball);
        run(&gpu, &mut gas, 1);
        // The rest goes into moving the air around it: a sphere's added mass is half its own.
        let expected = 2.0 / 3.0 * 0.3 * kelvins * DT;
        assert_near(probe(&gpu, &mut gas, middle).velocity[2] / expected, 1, 0.02);
    }
}

#[test]
fn viscosity_damps_a_vortex_at_the_exact_rate_and_without_any_it_keeps_its_energy() {
    let gpu = gpu();
    for viscosity in [0.0, 2.0] {
        let settings = closed([24, 24, 2]).with_viscosity(viscosity).with_sleeps(false);
        let mut gas = filled(&gpu, &settings, vortex(24.0, 60.0), |_| [0.0; 3]);
        let before = energy(&state_of(&gpu, &mut gas));
        // Two turns of its middle. Plain advection and projection would lose half the energy.
        run(&gpu, &mut gas, 96);
        let exact = (-4.0 * viscosity * (PI / 24.0).powi(2) * 96.0 * DT).exp();
        assert_near(energy(&state_of(&gpu, &mut gas)) / before, exact, 0.03);
    }
}

#[test]
fn a_sliding_wall_drags_a_viscous_gas_into_a_straight_profile() {
    let gpu = gpu();
    let mut sides = [GasSide::Open; 6];
    [sides[2], sides[3]] = [GasSide::Sliding([0.0; 3]), GasSide::Sliding([0.0, 0.0, 0.01])];
    let settings = cells([2, 6, 2]).with_sides(sides).with_viscosity(8.0).with_sleeps(false);
    let mut gas = Gas::new(gpu.context(), &settings).unwrap();
    run(&gpu, &mut gas, 200);
    for height in [0.5, 2.5, 5.5] {
        assert_near(
            probe(&gpu, &mut gas, [1.0, height, 1.0]).velocity[2],
            0.01 * height / 6.0,
            1e-4,
        );
    }
}

#[test]
fn vorticity_breaks_up_a_flow_and_adds_no_energy_at_any_strength() {
    let gpu = gpu();
    let stirred = |place: Vec3| vortex(12.0, 20.0)(place) * (PI * place.z / 12.0).cos();
    let [plain, _, strong, extreme] = [0.0, 3.0, 20.0, 1e6].map(|vorticity| {
        let settings = closed([12; 3]).with_vorticity(vorticity).with_sleeps(false);
        let mut gas = filled(&gpu, &settings, stirred, |_| [0.0; 3]);
        let before = energy(&state_of(&gpu, &mut gas));
        let mut roughness = 0.0;
        for round in 0..6 {
            run(&gpu, &mut gas, 20);
            let state = state_of(&gpu, &mut gas);
            let share = energy(&state) / before;
            assert!(vorticity == 0.0 || share < 1.0, "{share} at {vorticity}");
            let shear =
                |cell| (faces(&state, cell + UVec3::X) - faces(&state, cell)).length_squared();
            if round == 0 {
                roughness = indices([11, 12, 12]).map(shear).sum::<f32>() / energy(&state);
            }
        }
        roughness
    });
    assert!(strong > 1.3 * plain && extreme > plain, "{plain} {strong} {extreme}");
}

#[test]
fn an_emitter_approaches_its_amounts_at_its_rate_all_along_its_path() {
    let gpu = gpu();
    let mut gas = Gas::new(gpu.context(), &cells([24, 8, 8]).with_voxel_scale(2)).unwrap();
    let ball =
        Obstacle::new(Shape::sphere([20.0, 4.0, 4.0], 1.0)).with_velocity([16.0 / DT, 0.0, 0.0]);
    let emitter = GasEmitter::new(ball).with_smoke(2.0).with_heat(100.0).with_rate(30.0);
    gas.set_emitters(&[emitter.with_margin(1.0)]).unwrap();
    run(&gpu, &mut gas, 1);
    for (point, share) in [([4.0, 4.0, 4.0], 1.0), ([11.3, 5.2, 4.0], 1.0), ([11.0, 7.0, 4.0], 0.0)]
    {
        let (found, reached) = (probe(&gpu, &mut gas, point), share * (1.0 - (-0.5_f32).exp()));
        assert_near(found.smoke, 2.0 * reached, 2e-3);
        assert_near(found.heat, 100.0 * reached, 0.1);
    }
    // A burst of a step and a half, which then ends.
    let hose = GasEmitter::new(Shape::sphere([10.0, 4.0, 4.0], 3.0)).with_erase(40.0);
    gas.set_emitters(&[]).and(gas.burst(&[hose.with_burst_seconds(1.5 * DT)])).unwrap();
    run(&gpu, &mut gas, 4);
    let [washed, other] = [10.0, 16.0].map(|x| probe(&gpu, &mut gas, [x, 4.0, 4.0]).smoke);
    assert_near(washed / other, (-1_f32).exp(), 3e-3);
}

fn lively(gpu: &Headless) -> Gas {
    let mut gas = Gas::new(gpu.context(), &coarse(GasSettings::campfire(3.0), 12)).unwrap();
    gas.set_emitters(&[GasEmitter::campfire([0.0; 3], 3.0)]).unwrap();
    gas.burst(&[GasEmitter::explosion([0.3, 0.0, 0.0], 3.0)]).unwrap();
    gas
}

#[test]
fn a_run_is_the_same_at_30_and_144_hz_and_another_seed_gives_another() {
    let gpu = gpu();
    let play = |rate: u16, seed: u64, speed: f32| {
        let mut gas = lively(&gpu);
        gpu.run(|frame| gas.set_settings(frame, &gas.settings().clone().with_seed(seed))).unwrap();
        for number in 1..=rate / 2 {
            let place = [speed * f32::from(number) / f32::from(rate) - 0.4, 0.8, 0.03];
            let ball = Obstacle::new(Shape::sphere(place, 0.31)).with_velocity([speed, 0.0, 0.0]);
            gas.set_obstacles(&[ball]).unwrap();
            gpu.run(|frame| gas.step(frame, 1.0 / f32::from(rate))).unwrap();
        }
        state_of(&gpu, &mut gas)
    };
    let slow = play(30, 0, 0.0);
    assert!(slow == play(144, 0, 0.0) && slow != play(30, 1, 0.0));
    assert!(slow != play(30, 1 << 40, 0.0), "the seed's high bits count too");
    // A moving obstacle is placed with other rounding.
    let [slow, fast] = [30, 144].map(|rate| play(rate, 0, 1.7));
    let gaps = voxels(&slow).zip(voxels(&fast)).map(|((_, a), (_, b))| (a[0] - b[0]).abs());
    assert!(gaps.sum::<f32>() / 8.0 < 0.02 * smoke_where(&slow, |_| true));
}

#[test]
fn presets_behave_alike_at_any_size() {
    let gpu = gpu();
    type Preset = (fn(f32) -> GasSettings, fn([f32; 3], f32) -> GasEmitter, f32);
    let presets: [Preset; 4] = [
        (GasSettings::smoke, GasEmitter::smoke, 6.0),
        (GasSettings::steam, GasEmitter::steam, 3.0),
        (GasSettings::campfire, GasEmitter::campfire, 3.0),
        (GasSettings::explosion, GasEmitter::explosion, 20.0),
    ];
    for (settings, emitter, height) in presets {
        // Four times the size takes twice as long, and a quarter of it half.
        let [small, usual, large] = [(0.25, 30), (1.0, 30), (4.0, 60)].map(|(scale, steps)| {
            let mut gas = Gas::new(gpu.context(), &coarse(settings(scale * height), 14)).unwrap();
            gas.burst(&[emitter([0.0; 3], scale * height)]).unwrap();
            run(&gpu, &mut gas, steps);
            let state = state_of(&gpu, &mut gas);
            let depth = gas.settings().style.extinction * gas.settings().cell_size;
            [smoke_center(&state).y, depth * smoke_where(&state, |_| true)]
        });
        for other in [small, large] {
            assert!(
                (0..2).all(|it| (other[it] / usual[it] - 1.0).abs() < 0.2),
                "{other:?} {usual:?}"
            );
        }
    }
}

#[test]
fn ten_minutes_of_the_strongest_settings_stay_finite_and_bounded() {
    let gpu = gpu();
    // A software adapter takes longer steps, in which everything is stronger still.
    let (side, time_step) = if is_software(&gpu) { (8, 1.0) } else { (32, DT) };
    let middle = Vec3::splat(0.5 * side as f32);
    for sides in [GasSide::Open, GasSide::Slip] {
        let settings = (cells([side; 3]).with_sides([sides; 6]).with_colored(true))
            .with_time_step(time_step)
            .with_max_steps(60)
            .with_iterations(1)
            .with_buoyancy([0.0, 1e9, 0.0])
            .with_vorticity(1e9)
            .with_turbulence(10.0)
            .with_turbulence_size(3.0)
            .with_wisps(1.0)
            .with_ignition(0.0)
            .with_burn_rate(1e9)
            .with_fuel_heat(1e9)
            .with_fuel_smoke(1e9)
            .with_fuel_swell(100.0);
        let mut gas = Gas::new(gpu.context(), &settings).unwrap();
        let furnace = GasEmitter::new(Shape::sphere(middle, 2.0)).with_smoke(1e3).with_heat(1e4);
        let furnace = furnace.with_fuel(1.0).with_color([1.0; 3]).with_swell(1e9);
        gas.set_emitters(&[furnace.with_velocity([1e9; 3]).with_drag(1e9)]).unwrap();
        let paddle =
            Obstacle::new(Shape::cuboid(0.5 * middle, [2.0, 0.1, 1.0])).with_spin([0.0, 0.0, 1e3]);
        gas.set_obstacles(&[paddle]).unwrap();
        (0..600).for_each(|_| gpu.run(|frame| gas.step(frame, 1.0)).unwrap());
        assert_eq!(gas.step_report().total_dropped_seconds, 0.0);
        // Loading refuses any value that is not finite.
        let state = GasState::from_bytes(&state_of(&gpu, &mut gas).to_bytes()).unwrap();
        let limit = 16.0 / time_step;
        assert!(
            indices([side; 3]).all(|cell| faces(&state, cell).abs().max_element() <= 1.001 * limit)
        );
        assert!(energy(&state) > 0.0 && smoke_where(&state, |_| true) > 0.0);
        // And it calms down, which it would not with a pressure that had run away.
        let calm =
            cells([side; 3]).with_colored(true).with_time_step(time_step).with_wind_grip(1e9);
        gas.set_emitters(&[]).and(gas.set_obstacles(&[])).unwrap();
        gpu.run(|frame| gas.set_settings(frame, &calm.with_sleeps(false))).unwrap();
        run(&gpu, &mut gas, 60);
        assert!(gpu.read(|frame| gas.read_speeds(frame)).unwrap().fastest < 0.01 * limit);
    }
}
