//! A fluid that stands for a layer: with a thickness, on a ground, and finding its level.

use ferrofx::{Brush, Edge, Fluid, FluidSettings, Obstacle, Shape, Solid};
use glam::{Quat, Vec2, Vec3, vec2, vec3};

use super::{STEP, Tank, disc, settings};
use crate::support::*;

/// Cells of one unit, from the origin on along X and Z.
fn floor() -> FluidSettings {
    settings([48, 48]).with_axes([Vec3::X.into(), Vec3::Z.into()])
}

/// The cells that a shape makes solid, and those that it paints.
fn footprints(settings: &FluidSettings, shape: Shape) -> [f32; 2] {
    let mut tank = Tank::new(&floor());
    tank.run(|fluid, frame| fluid.set_settings(frame, settings));
    tank.splash(&[Brush::new(shape).with_emit(1.0)]);
    let painted = tank.mass();
    tank.place(&[Obstacle::new(shape)]);
    [tank.cells().iter().map(|cell| 1.0 - cell[3]).sum(), painted]
}

#[test]
fn a_shape_counts_with_the_shadow_of_all_of_it_that_is_within_the_thickness() {
    use std::f32::consts::PI;
    let ball = |height| Shape::sphere([24.0, height, 24.0], 10.0);
    // It leans by 45 degrees, and leaves the layer through its top.
    let pole = Shape::capsule([4.0, -10.0, 24.0], [54.0, 40.0, 24.0], 4.0);
    let tilted = Quat::from_rotation_z(0.5);
    for (shape, area) in [
        (ball(15.0), PI * 100.0),
        (ball(26.0), PI * 64.0),
        (ball(-8.0), PI * 36.0),
        (ball(31.0), 0.0),
        (pole, 20.0 * 8.0 + PI * 16.0 * 2_f32.sqrt()),
        (
            Shape::rotated_cuboid([24.0, 10.0, 24.0], [8.0, 2.0, 5.0], tilted),
            10.0 * (16.0 * 0.5_f32.cos() + 4.0 * 0.5_f32.sin()),
        ),
    ] {
        for covered in footprints(&floor().with_thickness(20.0), shape) {
            assert_near(covered, area, 0.04 * f64::from(area));
        }
    }
    assert_eq!(footprints(&floor(), ball(15.0)), [0.0; 2]);
    assert_eq!(footprints(&floor().with_thickness(20.0).with_up(-Vec3::Y), ball(15.0)), [0.0; 2]);
    // Obstacles count only from their cut on.
    let cut = floor().with_thickness(20.0).with_cut_offset([0.0, 3.0, 0.0]);
    let [solid, painted] = footprints(&cut, ball(-8.0));
    assert!(solid == 0.0 && painted > 100.0);
}

#[test]
fn a_bullet_at_chest_height_cuts_its_whole_path() {
    let mut tank = Tank::new(&floor().with_fog_bank(3.0).with_settling(0.0));
    let bullet = Shape::sphere([40.0, 2.0, 20.5], 0.01);
    let shot = Brush::new(bullet).with_velocity([2000.0, 0.0, 0.0]).with_erase(1e5);
    tank.run(|fluid, frame| fluid.paint(frame, &[shot], STEP));
    let cells = tank.cells();
    assert!((8..40).all(|x| cells[20 * 48 + x][2] < 0.01 && cells[22 * 48 + x][2] == 1.0));

    // So does an obstacle, and it pushes.
    let crate_ = Shape::cuboid([40.0, 2.5, 35.0], [1.0, 0.2, 2.0]);
    tank.place(&[Obstacle::new(crate_).with_velocity([600.0, 0.0, 0.0])]);
    tank.advance(1, &[]);
    let cells = tank.cells();
    assert!((30..41).all(|x| cells[35 * 48 + x][3] == 0.0) && cells[35 * 48 + 41][0] > 200.0);
}

#[test]
fn on_a_ground_shapes_are_met_at_its_height_wherever_the_grid_goes() {
    let gpu = gpu();
    // It rises by one for each unit of X.
    let ramp = Solid::terrain(gpu.context(), &[0.0, 96.0, 0.0, 96.0], [2, 2], [96.0; 2]).unwrap();
    let figure = solid_of(&gpu, &ferrofx_kit::meshes::sphere(1.0, 12), 16);
    let mut tank = Tank::on(&gpu, &floor().with_thickness(6.0).with_ground(ramp.shape()));
    for x in [20.0, 60.0] {
        tank.run(|fluid, frame| fluid.scroll_to(frame, [x, 0.0, 24.0]));
        for (over_ground, counts) in [(3.0, true), (12.0, false), (-6.0, false)] {
            let place = vec3(x, x + over_ground, 24.0);
            for shape in [
                Shape::sphere(place, 1.5),
                figure.instance(place, Quat::IDENTITY, Vec3::splat(1.5)),
            ] {
                tank.place(&[]);
                tank.run(|fluid, frame| fluid.reset(frame));
                tank.splash(&[Brush::new(shape).with_emit(1.0)]);
                assert_eq!(tank.mass() > 2.0, counts, "{x} {over_ground} {shape:?}");
                tank.place(&[Obstacle::new(shape)]);
                assert_eq!(tank.cells()[24 * 48 + 24][3] == 0.0, counts, "{x} {over_ground}");
            }
        }
    }
    let settings = tank.fluid.settings().clone();
    drop(ramp);
    tank.run(|fluid, frame| fluid.scroll_to(frame, Vec3::ZERO));
    assert_refused(Fluid::new(gpu.context(), &settings), &["ground"]);
    assert_refused(Fluid::new(gpu.context(), &floor().with_up(Vec3::ZERO)), &["up"]);
    assert_refused(Fluid::new(gpu.context(), &floor().with_thickness(-1.0)), &["thickness"]);
}

#[test]
fn a_hole_closes_from_its_rim_at_the_settling_rate_and_a_heap_spreads() {
    let layer = settings([64, 64]).with_edges([Edge::Open; 4]).with_ambient_density(1.0);
    let mut tank = Tank::new(&layer.with_settling(0.5));
    let is_inside = |place: [f32; 2]| Vec2::from(place).distance(vec2(32.0, 32.0)) < 14.0;
    tank.load(|_| [0.0; 2], |place| f32::from(!is_inside(place)));
    let mut hole_after = |steps| {
        tank.advance(steps, &[]);
        4096.0 - tank.mass()
    };
    let [first, second] = [hole_after(30), hole_after(60)];
    // The rim is blurred over a cell, and so a tenth of the hole sinks at less than the full rate.
    assert_near((first / second).ln(), 0.5, 0.05);
    assert!(tank.probe(32.0, 32.0).density == 0.0 && tank.probe(45.0, 32.0).density > 0.95);
    assert!(tank.probe(45.0, 32.0).velocity[0] < -1.0, "it flows in, and does not fade in");

    tank.load(|_| [0.0; 2], |_| 1.0);
    tank.splash(&[disc(32.0, 32.0, 8.0).with_emit(3.0)]);
    let heap = tank.mass() - 4096.0;
    tank.advance(90, &[]);
    assert_near(tank.probe(32.0, 32.0).density, 1.0 + 3.0 * (-0.75_f32).exp(), 0.05);
    assert!(tank.probe(41.0, 32.0).density > 2.0 && tank.mass() - 4096.0 < heap);
}

#[test]
fn a_layer_settles_to_an_ambient_that_the_gpu_takes_for_zero() {
    let mut tank = Tank::new(&floor().with_ambient_density(1e-38).with_settling(0.5));
    tank.advance(2, &[]);
    assert!(tank.cells().iter().all(|cell| *cell == [0.0, 0.0, 0.0, 1.0]));
}

#[test]
fn a_new_fluid_shows_its_air_before_any_call() {
    let gpu = gpu();
    let air = settings([5, 3]).with_ambient_density(0.5).with_ambient_color([1.0, 0.5, 0.0]);
    let fluid =
        Fluid::new(gpu.context(), &air.with_dye_scale(2).with_wind([2.0, -1.0, 9.0])).unwrap();
    assert_eq!(super::cells(&gpu, &fluid), [[2.0, -1.0, 0.5, 1.0]; 15]);
    let dye = gpu.read(|frame| frame.read_texture(fluid.dye_texture())).unwrap();
    assert_eq!(ferrofx_kit::reference::half_texels(&dye), [[0.5, 0.25, 0.0, 0.5]; 60]);
}
