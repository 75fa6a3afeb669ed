//! Legal input that is a lot of work.

use std::time::Instant;

use glam::Vec3;

use super::*;
use crate::support::{assert_near, assert_refused};

fn best_seconds(tank: &mut Tank, call: impl Fn(&mut Fluid, &mut Frame<'_>) -> Result<()>) -> f64 {
    let time = |_| {
        let start = Instant::now();
        tank.run(&call);
        start.elapsed().as_secs_f64()
    };
    (0..5).map(time).fold(f64::MAX, f64::min)
}

#[test]
fn a_brush_that_slides_along_the_sheet_costs_about_as_much_as_one_that_cuts_through_it() {
    let mut tank = Tank::new(&settings([128, 128]));
    let [through, resting] = [0.0, 64.0].map(|height| {
        let slab = Brush::new(Shape::cuboid([64.0, 64.0, height], [2500.0, 2500.0, 64.0]));
        let brushes = [slab.with_velocity([256.0, 0.0, 0.0]).with_emit(1e-3).with_drag(0.1); 8];
        best_seconds(&mut tank, |fluid, frame| fluid.paint(frame, &brushes, 5.0))
    });
    assert!(resting < 20.0 * through, "{resting} s against {through} s");
}

#[test]
fn long_strokes_of_any_slant_leave_the_integral_of_their_cover() {
    let gpu = gpu();
    let half_size = Vec3::new(20.0, 6.0, 3.0);
    for (end, travel, feather) in [
        (Vec3::new(400.0, 16.0, 0.0), Vec3::new(800.0, 0.0, 0.0), 1.0),
        (Vec3::new(300.0, 18.0, 3.0), Vec3::new(600.0, 3.0, 0.0), 2.0),
        (Vec3::new(50.0, 16.0, 5.0), Vec3::new(60.0, 0.0, 3.0), 4.0),
        (Vec3::new(30.0, 90.0, 0.0), Vec3::new(10.0, 150.0, 0.0), 1.0),
    ] {
        let mut tank = Tank::on(&gpu, &settings([64, 32]));
        let brush = Brush::new(Shape::cuboid(end, half_size));
        tank.splash(&[brush.with_velocity(travel).with_feather(feather).with_emit(1.0)]);
        let exact = |place: Vec2| {
            let cover = |moment: u16| {
                let beyond =
                    (place.extend(0.0) - end + (f32::from(moment) + 0.5) / 8000.0 * travel).abs()
                        - half_size;
                let gap = beyond.max(Vec3::ZERO).length() + beyond.max_element().min(0.0);
                let share = f64::from(0.5 - gap / feather).clamp(0.0, 1.0);
                share * share * (3.0 - 2.0 * share)
            };
            (0..8000).map(cover).sum::<f64>() / 8000.0
        };
        let expected: Vec<_> =
            tank.masses().into_iter().map(|(place, mass)| (mass, exact(place))).collect();
        let most = expected.iter().map(|pair| pair.1).fold(0.0, f64::max);
        expected.into_iter().for_each(|(mass, exact)| assert_near(mass, exact, 0.01 * most));
    }
}

#[test]
fn too_much_work_is_refused_by_its_amount_and_many_small_shapes_are_not() {
    let mut tank = Tank::new(&settings([1024, 1024]));
    let everywhere = Shape::sphere([512.0, 512.0, 0.0], 2000.0);
    let brushes = vec![Brush::new(everywhere).with_emit(1.0); 5000];
    assert_refused(
        tank.try_to(|fluid, frame| fluid.paint(frame, &brushes, 1.0)),
        &["5242880000", "4294967296"],
    );
    let spinning = vec![Obstacle::new(everywhere).with_spin([0.0, 0.0, 9.0]); 2000];
    assert_refused(
        tank.try_to(|fluid, frame| fluid.set_obstacles(frame, &spinning)),
        &["8388608000", "max_steps"],
    );

    let place = |at: u16| [8.0 * f32::from(at % 128), 8.0 * f32::from(at / 128), 0.0];
    let pebbles: Vec<_> = (0..16_384)
        .map(|at| Obstacle::new(Shape::sphere(place(at), 2.0)).with_spin([0.0, 0.0, 9.0]))
        .collect();
    let mut encoder = crate::support::encoder(&tank.gpu);
    let frame = &mut tank.gpu.context().frame(&mut encoder);
    tank.fluid.set_obstacles(frame, &pebbles).unwrap();
    // Refused when the same obstacles would come to cover too much.
    tank.fluid.set_obstacles(frame, &spinning[..1000]).unwrap();
    assert_refused(
        tank.fluid.set_settings(frame, &settings([1024, 1024]).with_max_steps(8)),
        &["max_steps"],
    );
}

#[test]
fn a_fluid_larger_than_one_buffer_is_saved_whole() {
    let mut tank = Tank::new(&settings([2600, 2600]).with_wind([3.0, 4.0, 0.0]));
    tank.splash(&[disc(2599.0, 2599.0, 9.0).with_emit(2.0)]);
    let state = tank.state();
    assert!(state.to_bytes().len() as u64 > tank.gpu.device().limits().max_buffer_size);
    assert_eq!(state.face_velocity([2599, 2599]), Some([3.0, 4.0]));
    assert_eq!([state.dye()[0], state.dye()[2600 * 2600 - 1]], [[0.0; 4], [2.0; 4]]);
}

#[test]
fn too_many_probes_are_refused_by_their_own_number() {
    let (mut tank, points) = (Tank::new(&settings([4, 4])), vec![[0.0; 3]; 4_194_305]);
    assert_refused(
        tank.try_to(|fluid, frame| fluid.read_probes(frame, &points)),
        &["4194305", "4194304"],
    );
}
