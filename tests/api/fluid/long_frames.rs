//! Frames longer than `max_steps` can follow, and speeds past the limit.

use super::*;
use crate::support::assert_near;

/// A wall right across the grid, that has come to `x` at this speed.
fn piston(x: f32, speed: f32) -> Obstacle {
    Obstacle::new(Shape::cuboid([x, 8.0, 0.0], [0.1, 50.0, 1.0])).with_velocity([speed, 0.0, 0.0])
}

#[test]
fn no_dye_gets_behind_a_piston_however_long_the_frame_or_fast_the_piston() {
    let gpu = gpu();
    // The last two are past the speed limit, and the very last has come from far away.
    for (dt, start) in [(0.25, 10.0), (30.0, 10.0), (1e9, 10.0), (STEP, 10.0), (STEP, -1e5)] {
        let mut tank = Tank::on(&gpu, &settings([256, 16]));
        tank.place(&[piston(start, 0.0)]);
        tank.splash(&[
            Brush::new(Shape::cuboid([140.0, 8.0, 0.0], [125.0, 50.0, 1.0])).with_emit(1.0)
        ]);
        tank.place(&[piston(230.0, (230.0 - start) / dt)]);
        tank.run(|fluid, frame| fluid.step(frame, dt));
        tank.place(&[piston(230.0, 0.0)]);
        tank.advance(2, &[]);
        assert_eq!(tank.mass_where(|place| place.x < 229.0), 0.0, "in {dt} s from {start}");
        assert!(tank.mass() > 100.0, "in {dt} s from {start}");
    }
}

#[test]
fn a_door_that_swings_in_a_long_frame_sweeps_its_whole_arc_and_no_more() {
    let mut tank = Tank::new(&settings([64, 64]).with_max_steps(1));
    let door =
        |end: [f32; 3]| Obstacle::new(Shape::capsule([0.0; 3], end, 0.1)).with_pivot([0.0; 3]);
    tank.place(&[door([50.0, 0.0, 0.0])]);
    tank.advance(1, &[]);
    tank.place(&[door([0.0, 50.0, 0.0]).with_spin([0.0, 0.0, std::f32::consts::FRAC_PI_2])]);
    tank.run(|fluid, frame| fluid.step(frame, 1.0));
    for (at, cell) in cells(&tank.gpu, &tank.fluid).iter().enumerate() {
        let from_hinge = (vec2((at % 64) as f32, (at / 64) as f32) + 0.5).length();
        assert!((cell[3] == 0.0) == (from_hinge < 50.5) || (from_hinge - 50.5).abs() < 0.5, "{at}");
    }
}

#[test]
fn dropped_time_and_clamped_speeds_can_be_read() {
    let mut tank = Tank::new(&settings([16, 16]).with_edges([ferrofx::Edge::Periodic; 4]));
    tank.place(&[piston(-1e4, 10.0), piston(-1e4, 5000.0)]);
    for total in [0.1, 0.2] {
        tank.run(|fluid, frame| fluid.step(frame, 10.0 * STEP));
        let report = tank.fluid.step_report();
        assert_eq!([report.steps, report.clamped_solids], [4, 1]);
        assert_near(report.dropped_seconds, 0.1, 1e-6);
        assert_near(report.total_dropped_seconds, total, 1e-6);
    }
    tank.place(&[]);
    for (wind, fastest, at_limit) in [(600.0, 600.0, 0), (9000.0, 1920.0, 256)] {
        tank.load(|_| [wind, 0.0], |_| 0.0);
        tank.advance(1, &[]);
        let speeds = tank.read(|fluid, frame| fluid.read_speeds(frame));
        assert_near(speeds.limit, 32.0 * 60.0, 1e-3);
        assert_near(speeds.fastest, fastest, 0.1);
        assert_eq!(speeds.at_limit, at_limit);
    }
    assert_eq!(tank.fluid.step_report().total_dropped_seconds, 0.0);
}
