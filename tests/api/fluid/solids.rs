//! Walls and brushes from meshes.

use ferrofx::{Pose, Solid, SolidSettings};
use ferrofx_kit::meshes;
use glam::{Mat4, Quat, Vec3};

use super::*;
use crate::support::{assert_near, solid_of};

const SIDE: usize = 48;

fn floor() -> FluidSettings {
    FluidSettings::new([SIDE as u32; 2]).with_floor(Vec3::ZERO, SIDE as f32)
}

/// Each cell, with its distance from the middle.
fn by_radius(tank: &Tank) -> impl Iterator<Item = (f32, [f32; 4])> {
    let radius = |at: usize| (vec2((at % SIDE) as f32, (at / SIDE) as f32) - 23.5).length();
    cells(&tank.gpu, &tank.fluid).into_iter().enumerate().map(move |(at, cell)| (radius(at), cell))
}

#[test]
fn walls_are_a_solids_cut_at_the_chosen_height() {
    let mut tank = Tank::new(&floor());
    let ball = solid_of(&tank.gpu, &meshes::sphere(1.0, 16), 32);
    tank.place(&[ball.instance(12.0 * Vec3::Y, Quat::IDENTITY, Vec3::splat(15.0)).into()]);
    for (height, cut) in [(0.0, 9.0), (12.0, 15.0), (21.0, 12.0), (30.0, -9.0)] {
        tank.run(|fluid, frame| {
            fluid.set_settings(frame, &floor().with_cut_offset([5.0, height, 0.0]))
        });
        for (radius, cell) in by_radius(&tank).filter(|(radius, _)| (radius - cut).abs() > 0.6) {
            assert_eq!(cell[3] == 0.0, radius < cut, "{radius} out, at {height}");
        }
    }
}

#[test]
fn a_mesh_wall_thinner_than_a_cell_lets_nothing_through() {
    let gpu = gpu();
    for voxel in [0.4, 2.5] {
        let mut tank = Tank::on(&gpu, &floor().with_cut_offset([0.0, 3.0, 0.0]));
        let settings = SolidSettings::default().with_voxel_size(voxel).with_hollow(true);
        let pen = Solid::from_mesh(gpu.context(), &meshes::cup(vec2(12.0, 5.0), 0.0), &settings);
        tank.place(&[pen.as_ref().unwrap().shape().into()]);
        let source = Brush::new(Shape::sphere(Vec3::ZERO, 7.0)).with_emit(1.0);
        tank.splash(&[source.with_push([150.0, 0.0, 60.0])]);
        (0..40).for_each(|_| tank.run(|fluid, frame| fluid.step(frame, STEP)));
        assert!(by_radius(&tank).all(|(radius, cell)| radius < 12.0 || cell[2] == 0.0));
        assert!(by_radius(&tank).any(|(radius, cell)| radius > 9.0 && cell[2] > 0.1));
    }
}

#[test]
fn a_concave_brush_paints_its_cut_and_all_of_its_stroke() {
    let mut tank = Tank::new(&floor());
    let ring = solid_of(&tank.gpu, &meshes::torus(10.0, 2.0, 12), 48);
    tank.splash(&[Brush::new(ring.shape()).with_emit(1.0)]);
    for (radius, cell) in by_radius(&tank).filter(|(it, _)| ((it - 10.0).abs() - 2.0).abs() > 0.7) {
        assert_near(cell[2], f32::from((radius - 10.0).abs() < 2.0), 1e-3);
    }
    // Both sides of the ring pass over the middle, each for a tenth of the stroke.
    let mut tank = Tank::on(&tank.gpu, &floor());
    let past = ring.instance(20.0 * Vec3::X, Quat::IDENTITY, Vec3::ONE);
    tank.splash(&[Brush::new(past).with_emit(1.0).with_velocity(40.0 * Vec3::X)]);
    assert_near(
        tank.read(|fluid, frame| fluid.read_probes(frame, &[[0.0; 3]]))[0].density,
        0.2,
        0.01,
    );
}

#[test]
fn an_animated_solid_is_a_wall_that_moves_at_the_speed_of_its_pose() {
    let mut tank = Tank::new(&floor());
    let settings = SolidSettings::default().with_resolution(20);
    let mut ball = Solid::animated(tank.gpu.context(), &meshes::sphere(5.0, 8), &settings).unwrap();
    tank.place(&[ball.shape().into()]);
    for frame in 1..=20 {
        let moved = Mat4::from_translation(0.5 * frame as f32 * Vec3::X);
        ball.set_pose(&Pose::new([moved.to_cols_array_2d()]), STEP).unwrap();
        tank.run(|fluid, frame| fluid.step(frame, STEP));
    }
    let points = [[0.0; 3], [10.0, 0.0, 0.0], [15.8, 0.0, 0.0]];
    let probes = tank.read(|fluid, frame| fluid.read_probes(frame, &points));
    assert!(!probes[0].is_solid() && probes[1].is_solid() && probes[2].velocity[0] > 15.0);
    assert_near(probes[1].velocity[0], 30, 0.3);
    tank.run(|fluid, frame| fluid.step(frame, STEP));
    assert_eq!(tank.read(|fluid, frame| fluid.read_probes(frame, &points))[1].velocity, [0.0; 3]);
}
