use std::f32::consts::{PI, TAU};

use ferrofx::{Edge, FlowArea, Solver, wgpu};
use glam::{Vec3, vec3};

use super::*;
use crate::support::*;

#[test]
fn dye_stays_behind_a_one_cell_wall() {
    let gpu = gpu();
    for (slope, dye_scale) in [(0, 1), (1, 1), (0, 2), (1, 3)] {
        let side = move |x: f32, y: f32| x.floor() + slope as f32 * (y.floor() - 32.0) - 36.0;
        let shares = |walled: bool| {
            let mut tank = Tank::on(&gpu, &settings([64, 64]).with_dye_scale(dye_scale));
            tank.wall_off(|x, y| walled && side(x as f32, y as f32) == 0.0);
            tank.splash(&[disc(22.0, 32.0, 7.0).with_emit(1.0)]);
            let emitted = tank.mass();
            let mut fastest: f32 = 0.0;
            for _ in 0..20 {
                tank.advance(
                    1,
                    &[Brush::new(Shape::cuboid([22.0, 32.0, 0.0], [11.0, 3.0, 1.0]))
                        .with_drag(1e4)
                        .with_velocity([600.0, 0.0, 0.0])],
                );
                fastest = fastest.max(tank.top_speed());
            }
            assert!(fastest >= 8.0, "the jet only reached {fastest} cells a step");
            [
                tank.mass_where(|place| side(place.x, place.y) < 0.0) / emitted,
                tank.mass_where(|place| side(place.x, place.y) >= 0.0) / emitted,
            ]
        };
        let ([before, behind], [_, crossed]) = (shares(true), shares(false));
        println!(
            "slope {slope}, dye scale {dye_scale}: {before:.2} before the wall, {behind} behind; \
             {crossed:.2} crosses without it"
        );
        assert!(behind == 0.0 && before > 0.5 && crossed > 0.25);
    }
}

#[test]
fn a_shape_thinner_than_a_cell_is_as_tight() {
    let mut tank = Tank::new(&settings([32, 32]));
    tank.place(&[Obstacle::new(Shape::capsule([-1.0, 27.3, 0.0], [33.0, 4.1, 0.0], 0.01))]);
    tank.advance(30, &[disc(9.0, 9.0, 3.0).with_emit(60.0).with_push([9000.0, 9000.0, 0.0])]);
    assert!(
        tank.mass_where(|place| 23.2 * (place.x + 1.0) > 34.0 * (27.3 - place.y)) == 0.0
            && tank.mass() > 100.0
    );
}

#[test]
fn a_ring_moving_five_cells_a_step_lets_no_dye_in() {
    let gpu = gpu();
    for (rate, heading) in
        [(60, Vec3::X), (144, vec3(0.96, 0.28, 0.0)), (24, vec3(0.96, -0.28, 0.0))]
    {
        let mut tank = Tank::on(&gpu, &settings([160, 96]));
        let mut center = vec3(24.0, 48.0 - 50.0 * heading.y, 0.0);
        let ring = |center: Vec3, velocity: Vec3| {
            let corner =
                |at: u8| center + 14.0 * Vec2::from_angle(TAU * f32::from(at) / 24.0).extend(0.0);
            (0..24)
                .map(|at| {
                    Obstacle::new(Shape::capsule(corner(at), corner(at + 1), 0.1))
                        .with_velocity(velocity)
                })
                .collect::<Vec<_>>()
        };
        tank.load(
            |_| [0.0; 2],
            |place| f32::from(Vec2::from(place).distance(center.truncate()) > 14.0),
        );
        tank.place(&ring(center, Vec3::ZERO));
        for _ in 0..rate / 3 + 1 {
            center += 300.0 * heading / rate as f32;
            tank.run(|fluid, frame| {
                fluid
                    .set_obstacles(frame, &ring(center, 300.0 * heading))
                    .and_then(|()| fluid.step(frame, 1.0 / rate as f32))
            });
        }
        assert!(
            Vec3::from(tank.probe(center.x, center.y).velocity).distance(300.0 * heading) < 15.0,
            "the air inside goes along"
        );
        tank.place(&ring(center, Vec3::ZERO));
        tank.advance(3, &[]);
        assert_eq!(
            tank.mass_where(|place| place.distance(center.truncate()) < 13.9),
            0.0,
            "at {rate} Hz"
        );
        assert!(tank.mass() > 0.9 * (160.0 * 96.0 - PI * 14.0 * 14.0));
    }
}

#[test]
fn a_piston_in_a_sealed_room_stays_bounded_and_compresses_evenly() {
    let gpu = gpu();
    for solver in [Solver::Multigrid(2), Solver::Sweeps(24)] {
        let mut tank =
            Tank::on(&gpu, &settings([56, 24]).with_solver(solver).with_ambient_density(1.0));
        tank.wall_off(|x, y| x == 45 || y == 19);
        let mut fastest: f32 = 0.0;
        for step in 1..=1000_u16 {
            let (sin, cos) = (0.1 * f32::from(step)).sin_cos();
            let piston =
                Obstacle::new(Shape::cuboid([22.0 + 10.0 * sin, 9.0, 0.0], [1.0, 10.5, 1.0]))
                    .with_velocity([60.0 * cos, 0.0, 0.0]);
            tank.run(|fluid, frame| {
                fluid.set_obstacles(frame, &[piston]).and_then(|()| fluid.step(frame, STEP))
            });
            if step % 50 == 0 {
                fastest = fastest.max(tank.top_speed());
            }
        }
        println!("{solver:?}: at most {fastest} cells a step, from a piston at 1");
        assert!(fastest < 2.0 && tank.probe(50.0, 10.0).velocity == [0.0; 3]);
        assert!(tank.cells().iter().all(|cell| cell[2] == cell[3]), "an even fog stays even");
        if solver == Solver::Multigrid(2) {
            let back = 21.0 + 10.0 * 99.9_f32.sin();
            assert_near(tank.probe(back / 2.0, 9.0).velocity[0], 30.0 * 100_f32.cos(), 2.0);
        }
    }
}

#[test]
fn a_swinging_door_pushes_the_air_and_stays_tight() {
    let mut tank = Tank::new(&settings([48, 48]));
    let hinge = vec3(24.0, 24.0, 0.0);
    let door = |angle: f32| {
        let reach = 40.0 * Vec2::from_angle(angle).extend(0.0);
        [Obstacle::new(Shape::capsule(hinge - reach, hinge + reach, 0.1))
            .with_spin([0.0, 0.0, 6.0])
            .with_pivot(hinge)]
    };
    tank.load(|_| [0.0; 2], |[_, y]| f32::from(y > 25.0));
    for step in 1..=15_u8 {
        tank.run(|fluid, frame| {
            fluid
                .set_obstacles(frame, &door(0.1 * f32::from(step)))
                .and_then(|()| fluid.step(frame, STEP))
        });
    }
    assert_eq!(tank.mass_where(|place| Vec2::from_angle(1.5).perp_dot(place - 24.0) < 0.0), 0.0);
    assert!(tank.mass() > 900.0);
    assert_near(tank.probe(23.0, 36.0).velocity[0], -6.0 * 12.0, 15.0);
}

#[test]
fn obstacles_of_every_shape_cover_their_area_on_a_floor() {
    let floor = FluidSettings::new([200, 100])
        .with_cell_size(0.1)
        .with_origin([-10.0, 1.0, -5.0])
        .with_axes([[1.0, 0.0, 0.0], [0.0, 0.0, 1.0]]);
    assert_eq!(floor, FluidSettings::new([200, 100]).with_floor([0.0, 1.0, 0.0], 20.0));
    let mut tank = Tank::new(&floor);
    for (shape, area) in [
        (Shape::sphere([1.0, 4.0, 0.0], 5.0), 16.0 * PI),
        (Shape::capsule([-3.0, 1.0, -1.0], [1.0, 1.0, 2.0], 1.0), 10.0 + PI),
        (Shape::rotated_cuboid([0.0; 3], [3.0, 2.0, 1.0], glam::Quat::from_rotation_y(0.5)), 12.0),
        (Shape::plane([4.0, 0.0, 0.0], [-3.0, 0.0, 1.0]), 60.0),
        (Shape::sphere([0.0, 9.0, 0.0], 5.0), 0.0),
    ] {
        tank.place(&[Obstacle::new(shape)]);
        assert_near(0.01 * (20_000.0 - coverage(&tank.cells())), area, 0.01 * f64::from(area));
    }
}

#[test]
fn a_mask_of_any_resolution_lands_where_it_is_placed_and_keeps_its_thin_walls() {
    let mut tank = Tank::new(&settings([16, 8]));
    let mut solid_cells = |mask: Option<WallMask>| {
        tank.run(|fluid, frame| fluid.set_mask(frame, mask.as_ref()));
        (0..)
            .zip(tank.cells())
            .filter(|(_, cell)| cell[3] == 0.0)
            .map(|(at, _)| [at % 16, at / 16])
            .collect::<Vec<[u32; 2]>>()
    };
    let line: Vec<bool> = (0..160 * 80).map(|at| at % 160 == 51).collect();
    assert_eq!(
        solid_cells(WallMask::new([160, 80], &line).ok()),
        (0..8).map(|y| [5, y]).collect::<Vec<_>>()
    );
    let placed = WallMask::new([2, 1], &[false, true]).unwrap().with_area(FlowArea::new(
        [3.0, 2.0, 0.0],
        [0.0, 4.0, 0.0],
        [1.0, 0.0, 0.0],
    ));
    assert_eq!(solid_cells(Some(placed)), [[3, 4], [3, 5]]);
    assert!(solid_cells(None).is_empty());

    let texture = picture(&tank.gpu, [4, 1], wgpu::TextureFormat::R8Unorm, &[0, 100, 200, 0]);
    tank.run(|fluid, frame| fluid.set_mask(frame, Some(&WallMask::from_texture(&texture))));
    assert!(
        tank.cells().iter().enumerate().all(|(at, cell)| (cell[3] == 0.0) == (at % 16 / 4 == 2))
    );
}

#[test]
fn an_obstacle_feels_the_weight_of_the_fluid_that_it_displaces() {
    let mut tank = Tank::new(
        &FluidSettings::new([64, 64])
            .with_gravity([0.0, -10.0, 0.0])
            .with_solver(Solver::Multigrid(6)),
    );
    let block = |x: f32| Obstacle::new(Shape::cuboid([x, 0.5, 0.0], [0.125; 3]));
    tank.place(&[block(0.25), block(0.75).with_pivot([0.5, 0.5, 0.0]), block(9.0)]);
    tank.advance(3, &[]);
    let forces = tank.read(|fluid, frame| fluid.read_forces(frame));
    // Pressure is taken at the centres of the cells above and below.
    let lift = 10.0 * 0.25 * (0.25 + 1.0 / 64.0);
    assert!(
        forces[..2].iter().all(|force| Vec3::from(force.force).distance(lift * Vec3::Y) < 1e-3),
        "{forces:?}"
    );
    assert_near(forces[0].torque[2], 0, 1e-4);
    assert_near(forces[1].torque[2], 0.25 * lift, 1e-3);
    assert_eq!(forces[2].force, [0.0; 3]);
}

#[test]
fn in_a_steady_periodic_flow_the_obstacle_bears_all_of_the_driving_force() {
    let driven = settings([32, 32])
        .with_edges([Edge::Periodic; 4])
        .with_gravity([5.0, 0.0, 0.0])
        .with_viscosity(60.0)
        .with_solver(Solver::Multigrid(4));
    let mut tank = Tank::new(&driven);
    tank.place(&[Obstacle::new(Shape::sphere([16.0, 16.0, 0.0], 6.0))]);
    tank.advance(500, &[]);
    let open_faces = coverage(&tank.cells()) - 12.0;
    assert_near(
        tank.read(|fluid, frame| fluid.read_forces(frame))[0].force[0] / (5.0 * open_faces),
        1,
        0.05,
    );
}

#[test]
fn a_probe_sees_its_own_side_of_a_wall() {
    let mut tank =
        Tank::new(&settings([16, 8]).with_ambient_density(0.25).with_wind([1.0, 2.0, 0.0]));
    tank.load(|[x, _]| [0.0, x], |[x, _]| x);
    tank.wall_off(|x, _| x == 8);
    let probes = tank.read(|fluid, frame| {
        fluid.read_probes(frame, &[3.25, 7.99, 8.5, 9.01, 17.0].map(|x| [x, 4.0, 50.0]))
    });
    assert_eq!(
        probes.iter().map(|probe| [probe.density, probe.velocity[1]]).collect::<Vec<_>>(),
        [[3.25; 2], [7.5; 2], [0.0; 2], [9.5; 2], [0.25, 2.0]]
    );
    assert!(
        probes[2].is_solid()
            && probes[4].is_outside()
            && !probes[0].is_solid()
            && !probes[0].is_outside()
    );
    assert!(tank.read(|fluid, frame| fluid.read_probes(frame, &[])).is_empty());
}

#[test]
fn a_refused_reading_does_not_lay_the_walls_of_a_dropped_encoder() {
    let mut tank = Tank::new(&settings([16, 16]));
    tank.splash(&[disc(8.0, 8.0, 4.0).with_emit(1.0)]);
    let (mut dropped, wall) = (crate::support::encoder(&tank.gpu), disc(8.0, 8.0, 2.0).shape);
    tank.fluid.set_obstacles(&mut tank.gpu.context().frame(&mut dropped), &[wall.into()]).unwrap();
    drop(dropped);
    tank.run(|fluid, frame| {
        assert!(fluid.read_probes(frame, &[[f32::NAN; 3]]).is_err());
        fluid.set_obstacles(frame, &[])
    });
    assert_eq!(cells(&tank.gpu, &tank.fluid)[8 * 16 + 8][2], 1.0);
}
