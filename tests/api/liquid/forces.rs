//! What the liquid does to its colliders.

use std::f32::consts::PI;

use ferrofx_demo::flotsam::{Crate, Flotsam};
use glam::Quat;

use super::*;

#[test]
fn a_vessel_bears_the_weight_of_what_it_holds_at_any_density() {
    for density in [1000.0, 13_500.0] {
        let mut tank = Tank::new(&gpu(), &water([1.2; 3]).with_density(density));
        let turned = Shape::rotated_cuboid([0.6; 3], [0.4; 3], Quat::from_rotation_z(0.3));
        tank.liquid.set_colliders(&[Collider::container(turned)]).unwrap();
        tank.spawn(between(Vec3::ZERO, [1.2, 0.6, 1.2]), Vec3::ZERO);
        let weight = tank.run(1.0).all().count as f32 * SIZE.powi(3) * density * GRAVITY;
        let [force, _] = tank.wrench(0.5);
        assert_share(-force.y, weight, 0.03);
        assert!(force.with_y(0.0).length() < 0.02 * weight, "{force}");
    }
}

#[test]
fn a_sunken_ball_feels_archimedes_force_about_any_pivot() {
    const RADIUS: f32 = 0.3;
    let (gpu, center) = (gpu(), vec3(0.52, 0.47, 0.5));
    let mesh = solid_of(&gpu, &ferrofx_kit::meshes::sphere(RADIUS, 16), 32);
    for ball in [Shape::sphere(center, RADIUS), mesh.instance(center, Quat::IDENTITY, Vec3::ONE)] {
        let mut tank = Tank::new(&gpu, &water([1.0, 1.3, 1.0]));
        let held = Obstacle::new(ball).with_pivot(center - 2.0 * Vec3::X);
        tank.liquid.set_colliders(&[Collider::new(held)]).unwrap();
        tank.spawn(between(Vec3::ZERO, Vec3::ONE), Vec3::ZERO);
        let [force, torque] = tank.run(0.4).wrench(0.2);
        let lift = 1000.0 * GRAVITY * 4.0 / 3.0 * PI * RADIUS.powi(3);
        // The ball is three cells in radius.
        assert_share(force.y, lift, 0.05);
        assert_share(torque.z, 2.0 * lift, 0.05);
    }
}

#[test]
fn a_gate_feels_the_push_and_the_torque_of_still_water() {
    const DEPTH: f32 = 0.8;
    let mut tank = Tank::new(&gpu(), &water([1.0, 1.0, 0.6]));
    let gate =
        Obstacle::new(between([0.65, -1.0, -1.0], [0.66, 2.0, 2.0])).with_pivot([0.65, 0.0, 0.3]);
    tank.liquid.set_colliders(&[Collider::new(gate)]).unwrap();
    tank.spawn(between(Vec3::ZERO, [0.65, DEPTH, 0.6]), Vec3::ZERO);
    let [force, torque] = tank.run(0.5).wrench(0.5);
    let push = 0.5 * 1000.0 * GRAVITY * DEPTH * DEPTH * 0.6;
    assert_share(force.x, push, 0.03);
    assert_share(-torque.z, push * DEPTH / 3.0, 0.03);
}

#[test]
fn a_drop_that_lands_on_a_floor_gives_it_the_momentum_that_it_loses() {
    let mut tank = Tank::new(&gpu(), &water([2.0, 1.6, 2.0]).with_gravity(Vec3::ZERO));
    tank.liquid.set_colliders(&[Collider::new(Shape::plane(0.23 * Vec3::Y, Vec3::Y))]).unwrap();
    let count = tank.spawn(Shape::sphere([1.0, 0.9, 1.0], 0.6), -2.0 * Vec3::Y);
    let gained = count as f32 * SIZE.powi(3) * 1000.0 * (tank.run(0.25).all().velocity[1] + 2.0);
    assert!(gained > 500.0, "{gained}");
    assert_share(-tank.impulses().colliders[0].linear[1], gained, 0.1);
}

#[test]
fn an_empty_crate_floats_calmly_though_its_impulses_are_four_frames_late() {
    let gpu = gpu();
    let mut tank = Tank::filled(&gpu, &water([1.2, 1.4, 1.2]), [1.2, 0.4, 1.2]);
    let mut flotsam = Flotsam::default();
    flotsam.crates.push(Crate::new(vec3(0.6, 0.9, 0.6), vec3(0.3, 0.2, 0.3), 60.0).unwrap());
    flotsam.crates[0].rotation = Quat::from_rotation_z(0.3);
    flotsam.lateness = 3;
    let mut heights = Vec::new();
    for _ in 0..420 {
        gpu.run(|frame| flotsam.step(frame, &mut tank.liquid, &[], FRAME)).unwrap();
        tank.fastest();
        heights.push(flotsam.crates[0].position.y);
    }
    println!("{:?}", heights.iter().step_by(10).collect::<Vec<_>>());
    assert!(heights[20..].iter().all(|&height| height < 0.9), "it was thrown out");
    // It sinks by 6% of its height, and raises the water by a quarter of that.
    for height in &heights[330..] {
        assert_near(*height, 0.4 + 0.2 - 0.75 * 0.06 * 0.4, f64::from(0.5 * SIZE));
    }
    assert!((flotsam.crates[0].rotation * Vec3::Y).y > 0.99);
}

#[test]
fn a_floating_body_refuses_what_it_cannot_use_and_is_left_alone_in_the_air() {
    assert_refused(FloatingBody::new(0.0, 1.0), &["mass"]);
    assert_refused(FloatingBody::new(1.0, f32::NAN), &["moment_of_inertia"]);
    let (gpu, mut body) = (gpu(), FloatingBody::new(1.0, 1.0).unwrap());
    let mut tank = Tank::filled(&gpu, &water([0.4, 1.0, 0.4]), [0.4, 0.2, 0.4]);
    tank.liquid.set_colliders(&[Collider::new(Shape::sphere([0.2, 0.8, 0.2], 0.1))]).unwrap();
    let impulses = tank.run(0.1).impulses();
    assert_refused(body.receive(&impulses, 1), &["collider", "1"]);
    body.receive(&impulses, 0).unwrap();
    assert_eq!(body.impulse(FRAME, [1.0; 3], [1.0; 3]).unwrap(), Impulse::default());
    assert_refused(body.impulse(-1.0, [0.0; 3], [0.0; 3]), &["dt"]);
    assert_refused(body.impulse(FRAME, [0.0; 3], [f32::NAN; 3]), &["spin"]);
}
