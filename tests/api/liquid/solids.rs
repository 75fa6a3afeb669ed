//! Meshes, thin walls and characters, which may move too fast or leave no room.

use std::f32::consts::PI;

use ferrofx_demo::puppy::Puppy;
use ferrofx_demo::scenes::pour::{self, GLASS_RADIUS, Vessels, WALL};
use ferrofx_kit::meshes;
use glam::{Quat, vec2};

use super::*;

#[test]
fn a_bottle_of_260_ml_is_poured_whole_into_a_glass() {
    let gpu = gpu();
    // A software adapter gets a quarter of the particles, in cells nearly three walls thick.
    for size in [0.004, 0.0025].into_iter().take(if is_software(&gpu) { 1 } else { 2 }) {
        let settings = LiquidSettings::water(size, pour::BOUNDS[0], pour::BOUNDS[1]);
        let mut tank = Tank::new(&gpu, &settings.with_capacity(20_000).with_foam_capacity(0));
        let vessels = Vessels::new(gpu.context()).unwrap();
        gpu.run(|frame| vessels.fill(frame, &mut tank.liquid)).unwrap();
        let poured = tank.all().count;
        assert_share(poured as f32 * size.powi(3), pour::VOLUME, 1e-3);
        for frame in 1..=((pour::POURING_SECONDS + 2.0) / FRAME) as u32 {
            tank.liquid.set_colliders(&vessels.colliders(frame as f32 * FRAME, FRAME)).unwrap();
            tank.step(FRAME);
        }
        let is_in_glass = |at: &Vec3| {
            at.with_y(0.0).length() < GLASS_RADIUS && (WALL..pour::GLASS_HEIGHT).contains(&at.y)
        };
        let (inside, astray): (Vec<Vec3>, Vec<Vec3>) =
            tank.positions().into_iter().partition(is_in_glass);
        assert!(inside.len() == poured as usize, "{astray:?}");
        let level = pour::VOLUME / (PI * GLASS_RADIUS.powi(2));
        assert_share(2.0 * (tank.all().center_of_mass[1] - WALL), level, 0.03);
        // The top layer's middle is half a particle under the surface.
        let mut heights: Vec<f32> = inside.iter().map(|at| at.y - WALL).collect();
        heights.sort_by(f32::total_cmp);
        let top = heights[((1.0 - 0.5 * size / level) * poured as f32) as usize] + 0.5 * size;
        assert_share(top, level, 0.03);
    }
}

#[test]
fn fast_drops_that_skim_a_curved_wall_do_not_pass_the_floor_in_the_corner() {
    let gpu = gpu();
    let settings = LiquidSettings::water(0.0025, [-0.04, -0.01, -0.04], [0.04, 0.12, 0.04]);
    let mut tank = Tank::new(&gpu, &settings.with_capacity(1024).with_foam_capacity(0));
    let vessels = Vessels::new(gpu.context()).unwrap();
    tank.liquid.set_colliders(&vessels.colliders(0.0, 0.0)[1..]).unwrap();
    let drop = |index: u32| {
        let [turn, height, speed, swirl] =
            [0.618, 0.414, 0.732, 0.303].map(|step| (step * index as f32).fract());
        let outward = glam::Quat::from_rotation_y(2.0 * PI * turn) * Vec3::X;
        let velocity = (0.3 * outward + swirl * outward.cross(Vec3::Y) - Vec3::Y) * 5.0 * speed;
        Particle::new(0.031 * outward + (0.01 + 0.1 * height) * Vec3::Y).with_velocity(velocity)
    };
    tank.add(&(0..600).map(drop).collect::<Vec<_>>());
    let is_astray = |at: &&Vec3| at.y < WALL || at.with_y(0.0).length() > GLASS_RADIUS;
    assert_eq!(tank.run(0.25).positions().iter().filter(is_astray).count(), 0);
}

#[test]
fn a_slanted_sheet_far_thinner_than_a_cell_holds_back_a_wave() {
    let gpu = gpu();
    let turn = Quat::from_rotation_y(0.4) * Quat::from_rotation_z(0.2);
    let (center, normal) = (vec3(1.23, 0.5, 0.3), turn * Vec3::X);
    let hollow = SolidSettings::default().with_voxel_size(0.02).with_hollow(true);
    let mesh = Solid::from_mesh(gpu.context(), &square(), &hollow).unwrap();
    let upright = turn * Quat::from_rotation_y(0.5 * PI);
    for sheet in [
        Shape::rotated_cuboid(center, [0.001, 1.0, 1.0], turn),
        mesh.instance(center, upright, Vec3::ONE),
    ] {
        let mut tank = Tank::new(&gpu, &water([2.0, 1.0, 0.6]));
        tank.liquid.set_colliders(&[Collider::new(sheet)]).unwrap();
        tank.spawn(between(Vec3::ZERO, [0.6, 1.0, 0.6]), 3.0 * Vec3::X);
        let positions = tank.run(2.0).positions();
        // Thickening it ends the sloshing.
        tank.liquid.set_settings(&water([2.0, 1.0, 0.6]).with_viscosity(300.0)).unwrap();
        tank.run(2.0);
        assert_eq!(positions.len(), 12 * 20 * 12);
        assert!(positions.iter().all(|at| (at - center).dot(normal) < 0.0));
        // It has kept its volume, so the grid has not let it through either.
        let level = 2.0 * tank.all().center_of_mass[1];
        let width = center.x - (0.5 * level - center.y) * normal.y / normal.x;
        assert_share(level * width, 0.6, 0.04);
    }
}

#[test]
fn a_cup_of_one_surface_is_swung_about_and_spills_nothing() {
    let gpu = gpu();
    let settings = SolidSettings::default().with_voxel_size(0.025).with_hollow(true);
    let cup =
        Solid::from_mesh(gpu.context(), &meshes::cup(vec2(0.3, 1.0), 0.0), &settings).unwrap();
    let place = |seconds: f32| {
        vec3(0.9 - 0.3 * (3.0 * seconds).cos(), 0.4 - 0.2 * (5.0 * seconds).cos(), 0.5)
    };
    let mut tank = Tank::new(&gpu, &water([1.8, 1.8, 1.0]));
    tank.spawn(
        between(place(0.0) - vec3(0.2, -0.05, 0.2), place(0.0) + vec3(0.2, 0.55, 0.2)),
        Vec3::ZERO,
    );
    let mut seconds = 0.0;
    for frame in 1..=150 {
        // One frame is so long that most of it is dropped.
        let dt = if frame == 100 { 0.4 } else { FRAME };
        seconds += dt;
        let shape = cup.instance(place(seconds), Quat::IDENTITY, Vec3::ONE);
        let velocity = (place(seconds) - place(seconds - dt)) / dt;
        tank.liquid
            .set_colliders(&[Collider::new(Obstacle::new(shape).with_velocity(velocity))])
            .unwrap();
        tank.step(dt);
    }
    let positions = tank.positions();
    let is_in_cup =
        |at: &&Vec3| (*at - place(seconds)).with_y(0.0).length() < 0.3 && at.y > place(seconds).y;
    assert_eq!(positions.iter().filter(is_in_cup).count(), 8 * 10 * 8);
}

#[test]
fn a_piston_in_a_full_sealed_tank_stays_bounded_and_the_water_recovers() {
    let mut tank = Tank::filled(&gpu(), &water([1.0, 0.6, 0.6]), [1.0, 0.6, 0.6]);
    let mut face = 0.0;
    for speed in [1.0, -1.0] {
        for _ in 0..30 {
            face += speed * FRAME;
            let piston =
                Obstacle::new(Shape::plane(face * Vec3::X, Vec3::X)).with_velocity(speed * Vec3::X);
            tank.liquid.set_colliders(&[Collider::new(piston)]).unwrap();
            let fastest = tank.run(FRAME).fastest();
            assert!(fastest < 5.0, "{fastest} m/s with the piston at {face}");
        }
        let positions = tank.positions();
        assert!(positions.len() == 20 * 12 * 12 && positions.iter().all(|at| at.x > face));
    }
    tank.liquid.set_colliders(&[]).unwrap();
    let center = Vec3::from(tank.run(3.0).all().center_of_mass);
    assert!(center.distance(vec3(0.5, 0.3, 0.3)) < 0.02, "{center}");
}

#[test]
fn a_long_frame_is_capped_and_a_paddle_that_leaps_throws_nothing() {
    let mut tank = Tank::filled(&gpu(), &water([2.0, 1.2, 0.6]), [2.0, 0.3, 0.6]);
    let paddle = |x: f32, speed: f32| {
        [Collider::new(
            Obstacle::new(Shape::plane(x * Vec3::X, Vec3::X)).with_velocity(speed * Vec3::X),
        )]
    };
    tank.liquid.set_colliders(&paddle(0.0, 0.0)).unwrap();
    tank.run(0.1).liquid.set_colliders(&paddle(1.0, 0.1)).unwrap();
    tank.step(10.0);
    let report = tank.liquid.step_report();
    assert!(report.steps == 6 && report.dropped_seconds > 9.9, "{report:?}");
    tank.liquid.set_colliders(&paddle(1.0, 0.0)).unwrap();
    let fastest = (0..120).map(|_| tank.run(FRAME).fastest()).fold(0.0, f32::max);
    assert!(fastest < (2.0 * GRAVITY * 1.2).sqrt(), "{fastest}");
    let positions = tank.run(2.0).positions();
    assert!(positions.len() == 40 * 6 * 12 && positions.iter().all(|at| at.x > 1.0));
    assert_share(2.0 * tank.all().center_of_mass[1], 0.6, 0.03);
}

#[test]
fn a_wading_character_stirs_the_water_and_swallows_none() {
    let (gpu, puppy) = (gpu(), Puppy::new(0.05).unwrap());
    let fineness = SolidSettings::default().with_voxel_size(SIZE);
    let mut solid = Solid::animated(gpu.context(), &puppy.mesh, &fineness).unwrap();
    let mut tank =
        Tank::new(&gpu, &LiquidSettings::water(SIZE, [-1.2, 0.0, -0.8], [1.2, 1.0, 0.8]));
    solid.set_pose(&puppy.walk(0.0), 0.0).unwrap();
    tank.liquid.set_colliders(&[Collider::new(solid.shape())]).unwrap();
    tank.spawn(between([-1.2, 0.0, -0.8], [1.2, 0.3, 0.8]), Vec3::ZERO);
    let count = tank.run(FRAME).all().count;
    let mut fastest = 0.0_f32;
    for frame in 1..=45 {
        solid.set_pose(&puppy.walk(frame as f32 * FRAME), FRAME).unwrap();
        fastest = fastest.max(tank.run(FRAME).fastest());
        let census = tank.census(&[solid.shape()]);
        // Only a foot that comes down on the floor leaves a particle nowhere to be.
        assert!(census.all.count == count && census.inside[0].count < count / 500, "{census:?}");
    }
    assert!((0.3..10.0).contains(&fastest), "{fastest}");
}

#[test]
fn a_stream_rinses_the_bubbles_that_it_runs_over() {
    let gpu = gpu();
    let mut bubbles = Bubbles::new(gpu.context(), &square(), &BubbleSettings::new(2000)).unwrap();
    let settings =
        LiquidSettings::water(0.025, [-1.0, -1.1, -0.1], [1.0, 1.3, 0.2]).with_foam_capacity(0);
    let mut sides = [LiquidSide::Wall; 6];
    sides[2] = LiquidSide::Open;
    let mut tank = Tank::new(&gpu, &settings.with_sides(sides).with_capacity(4000));
    tank.liquid.set_colliders(&[Collider::new(Shape::plane(Vec3::ZERO, Vec3::Z))]).unwrap();
    tank.liquid.set_streams(&[Stream::new([-0.5, 1.15, 0.08], [0.0, -1.5, -0.7], 0.06)]).unwrap();
    for _ in 0..40 {
        tank.step(FRAME);
        let scrub = Scrub::balls(&tank.liquid.balls()).with_reach(0.025);
        gpu.run(|frame| bubbles.wipe_with(frame, &scrub)).unwrap();
    }
    // A strip that is wider than the jet, and not the far half.
    let clean = gpu.read(|frame| bubbles.read_progress(frame)).unwrap().clean;
    assert!((0.06..0.5).contains(&clean), "{clean}");
}
