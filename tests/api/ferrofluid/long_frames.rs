//! Frames longer than `max_steps` can follow, and speeds past the limit.

use glam::Quat;

use super::*;

fn lab(gpu: &Headless) -> Lab {
    Lab::new(gpu, &weightless().with_max_steps(2).with_stickiness(0.0))
}

fn plate(center: Vec3, half_size: Vec3, velocity: Vec3) -> Collider {
    Collider::new(Obstacle::new(Shape::cuboid(center, half_size)).with_velocity(velocity))
}

#[test]
fn a_thin_tray_keeps_its_liquid_in_a_frame_of_any_length_and_does_not_burst_it() {
    let gpu = gpu();
    let tray = |y: f32, speed: f32| [plate(y * Vec3::Y, vec3(40.0, 0.01, 40.0), speed * Vec3::Y)];
    for (dt, rise) in [(2.0, 3.0), (2.0, 10.0), (300.0, 900.0), (1e9, 50.0)] {
        // With and without an earlier step, and with a stated speed that is half the true one.
        for (has_past, stated_share) in [(false, 1.0), (true, 1.0), (true, 0.5)] {
            let mut lab = lab(&gpu);
            let count = lab.spawn(Shape::cuboid(3.5 * Vec3::Y, [4.0, 3.0, 4.0]), Vec3::ZERO);
            if has_past {
                lab.frame(&tray(0.0, 0.0), STEP);
            }
            lab.frame(&tray(rise, stated_share * rise / dt), dt);
            (0..5).for_each(|_| lab.frame(&tray(rise, 0.0), STEP));
            let particles = lab.particles();
            let above = particles
                .iter()
                .filter(|particle| (0.0..12.0).contains(&(particle.position[1] - rise)));
            assert_eq!(
                above.count(),
                count as usize,
                "{rise} in {dt} s, {has_past}, {stated_share}"
            );
            assert_eq!(gpu.read(|frame| lab.liquid.read_speeds(frame)).unwrap().at_limit, 0);
        }
    }
}

#[test]
fn a_cup_of_thin_walls_and_a_container_take_their_liquid_along_any_way() {
    let gpu = gpu();
    let cup = |at: Vec3, velocity: Vec3| -> Vec<Collider> {
        let wall = |side: Vec3| plate(at + 5.0 * side, 5.1 - 5.09 * side.abs(), velocity);
        Vec3::AXES.iter().flat_map(|&axis| [wall(axis), wall(-axis)]).collect()
    };
    let jar = |at: Vec3, velocity: Vec3| {
        vec![Collider::container(
            Obstacle::new(Shape::cuboid(at, [5.0; 3])).with_velocity(velocity),
        )]
    };
    for vessel in [&cup as &dyn Fn(Vec3, Vec3) -> Vec<Collider>, &jar] {
        // The last is one ordinary step, at far more than the speed limit.
        for (way, dt) in [
            (vec3(30.0, 0.0, 0.0), 10.0),
            (vec3(-70.0, 45.0, 20.0), 40.0),
            (vec3(0.0, -60.0, 9.0), STEP),
        ] {
            let mut lab = lab(&gpu);
            let count = lab.spawn(Shape::cuboid(Vec3::ZERO, [4.0; 3]), Vec3::ZERO);
            lab.frame(&vessel(Vec3::ZERO, Vec3::ZERO), STEP);
            lab.frame(&vessel(way, way / dt), dt);
            assert_eq!(lab.census(&[Shape::cuboid(way, [5.0; 3])]).inside[0].count, count, "{way}");
        }
    }
}

#[test]
fn a_paddle_that_turns_in_a_long_frame_stays_behind_the_liquid() {
    let mut lab = lab(&gpu());
    let paddle = |angle: f32, spin: f32| {
        let turn = Quat::from_rotation_z(angle);
        let blade = Shape::rotated_cuboid(turn * vec3(200.0, 0.0, 0.0), [200.0, 0.01, 30.0], turn);
        [Collider::new(Obstacle::new(blade).with_pivot(Vec3::ZERO).with_spin(spin * Vec3::Z))]
    };
    lab.spawn(Shape::sphere([20.0, 5.0, 0.0], 3.0), Vec3::ZERO);
    lab.frame(&paddle(2.5, 0.05), 50.0);
    for position in lab.positions() {
        let seen = Quat::from_rotation_z(-2.5) * position;
        assert!(seen.y > 0.0 && seen.x > 0.0, "{seen}");
    }
}

#[test]
fn a_piston_that_nears_a_wall_in_a_long_frame_squeezes_the_liquid_evenly_between_them() {
    let gpu = gpu();
    let piston = plate(8.0 * Vec3::X, vec3(0.01, 50.0, 50.0), 0.01 * Vec3::X);
    let wall = plate(20.0 * Vec3::X, vec3(0.01, 50.0, 50.0), Vec3::ZERO);
    let tank = Collider::container(Shape::cuboid(Vec3::ZERO, [20.0, 50.0, 50.0]));
    // Too far apart to feel each other.
    let row = [1.0, 5.0, 10.0, 15.0, 19.0].map(|x| Particle::new([x, 2.0 * x, 0.0]));
    for colliders in [[piston, wall], [wall, piston], [piston, tank], [tank, piston]] {
        let mut lab = lab(&gpu);
        lab.replace(&row);
        lab.frame(&colliders, 800.0);
        for (before, after) in row.iter().zip(lab.positions()) {
            assert_near(after.x, 8.0 + before.position[0] * 12.0 / 20.0, 0.25);
        }
    }
}

#[test]
fn a_pool_that_a_long_frame_has_squeezed_rises_about_as_high_as_in_short_frames() {
    let gpu = gpu();
    let tank = Collider::container(Shape::cuboid([0.0, 100.0, 0.0], [12.0, 100.0, 4.0]));
    let piston =
        |x: f32, speed: f32| plate(vec3(x, 0.0, 0.0), vec3(0.1, 300.0, 9.0), speed * Vec3::X);
    let [in_short_frames, in_one] = [120_u8, 1].map(|frames| {
        let mut lab =
            Lab::new(&gpu, &weightless().with_max_steps(2).with_gravity([0.0, -0.1, 0.0]));
        lab.spawn(Shape::cuboid([0.0, 3.0, 0.0], [11.0, 2.5, 3.5]), Vec3::ZERO);
        (0..30).for_each(|_| lab.frame(&[tank, piston(-12.0, 0.0)], 2.0 * STEP));
        let dt = 120.0 * STEP / f32::from(frames);
        (1..=frames)
            .for_each(|frame| lab.frame(&[tank, piston(-12.0 + f32::from(frame) * dt, 1.0)], dt));
        lab.liquid.set_colliders(&[tank, piston(-3.0, 0.0)]).unwrap();
        let highest = |_| lab.run(20).positions().iter().map(|place| place.y).fold(0.0, f32::max);
        (0..10).map(highest).fold(0.0, f32::max)
    });
    assert!(in_one < 1.5 * in_short_frames, "{in_one} against {in_short_frames}");
}

#[test]
fn a_ball_that_passes_in_a_long_frame_leaves_alone_what_it_misses() {
    let gpu = gpu();
    let ball = [Collider::new(
        Obstacle::new(Shape::sphere([100.0, 9.0, 0.0], 2.0)).with_velocity([2.0, 0.0, 0.0]),
    )];
    let [passed, alone] = [&ball[..], &[]].map(|colliders| {
        let mut lab = lab(&gpu);
        lab.spawn(Shape::sphere(Vec3::ZERO, 4.0), Vec3::ZERO);
        lab.frame(colliders, 100.0);
        lab.positions()
    });
    assert!(passed == alone);
}

#[test]
fn dropped_time_and_clamped_speeds_can_be_read() {
    let mut lab = Lab::new(&gpu(), &weightless().with_max_steps(2).with_air_resistance(0.0));
    assert_eq!(lab.gpu.read(|frame| lab.liquid.read_speeds(frame)).unwrap().fastest, 0.0);
    let flying = |z: f32, speed: f32| Particle::new([0.0, 0.0, z]).with_velocity([speed, 0.0, 0.0]);
    lab.replace(&[flying(0.0, 3.0), flying(10.0, 100.0), flying(20.0, -9.0)]);
    let far = |speed: f32| plate(1e4 * Vec3::Y, Vec3::ONE, speed * Vec3::X);
    lab.frame(&[far(60.0), far(70.0)], 12.0 * STEP);
    let report = lab.liquid.step_report();
    assert_eq!([report.steps, report.clamped_solids], [2, 1]);
    assert_near(report.dropped_seconds, 10.0 * STEP, 1e-6);
    let speeds = lab.gpu.read(|frame| lab.liquid.read_speeds(frame)).unwrap();
    assert_near(speeds.limit, 0.6 / STEP, 1e-5);
    assert_near(speeds.fastest, speeds.limit, 1e-3);
    assert_eq!(speeds.at_limit, 2);
}
