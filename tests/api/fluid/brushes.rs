use std::f32::consts::PI;

use ferrofx::{FlowArea, wgpu};

use super::*;
use crate::support::*;

#[test]
fn brushes_emit_push_drag_and_erase_at_their_rates() {
    let mut tank = Tank::new(&settings([50, 21]));
    tank.splash(&[disc(30.0, 10.5, 6.0)
        .with_emit(2.0)
        .with_color([0.5, 0.25, 0.0])
        .with_push([4.0, -1.0, 5.0])]);
    assert_eq!(tank.cells()[30 + 10 * 50], [4.0, -1.0, 2.0, 1.0]);
    assert_eq!(tank.probe(30.0, 10.0).dye, [1.0, 0.5, 0.0]);
    let total = tank.mass();
    assert_near(total, 2.0 * PI * 36.0, 2.0);
    assert!(tank.center_of_mass().distance(vec2(30.0, 10.5)) < 0.01);

    tank.splash(&[disc(30.0, 10.5, 30.0)
        .with_erase(1.5)
        .with_drag(2.0)
        .with_velocity([10.0, 0.0, 0.0])]);
    assert_near(tank.mass() / total, (-1.5_f32).exp(), 1e-4);
    assert_near(tank.probe(30.0, 10.0).velocity[0], 10.0 - 6.0 * (-2_f32).exp(), 1e-3);
}

#[test]
fn thousands_of_brushes_in_one_batch_all_count() {
    let mut tank = Tank::new(&settings([80, 50]));
    let brush = |at: u16| {
        Brush::new(Shape::cuboid(
            [f32::from(at % 80) + 0.5, f32::from(at / 80) + 0.5, 0.0],
            [0.5; 3],
        ))
        .with_emit(at.into())
    };
    tank.splash(&(0..4000).map(brush).collect::<Vec<_>>());
    assert!(tank.masses().iter().enumerate().all(|(at, &(_, mass))| mass == at as f32));
}

#[test]
fn a_stroke_leaves_the_same_dye_at_any_frame_rate() {
    let gpu = gpu();
    let path =
        |seconds: f32| glam::vec3(20.0 + 110.0 * seconds, 32.0 + 12.0 * (9.0 * seconds).sin(), 0.0);
    let totals = [30, 60, 144, 240].map(|rate| {
        let (mut tank, dt) = (Tank::on(&gpu, &settings([96, 64])), 1.0 / rate as f32);
        for frame_index in 1..=rate / 2 {
            let (from, to) = (path((frame_index - 1) as f32 * dt), path(frame_index as f32 * dt));
            let brush = Brush::new(Shape::sphere(to, 4.0))
                .with_velocity((to - from) / dt)
                .with_emit(10.0)
                .with_drag(10.0)
                .with_feather(3.0);
            tank.run(|fluid, frame| {
                fluid.paint(frame, &[brush], dt).and_then(|()| fluid.step(frame, dt))
            });
        }
        assert!(tank.top_speed() > 0.2);
        tank.mass()
    });
    println!("dye at 30, 60, 144 and 240 Hz: {totals:?}");
    let [least, most] = [f32::min, f32::max].map(|pick| totals.into_iter().reduce(pick).unwrap());
    assert!(most / least < 1.02);
    assert_near(least, 10.0 * 0.5 * PI * 16.0, 0.06 * 251.0);
}

#[test]
fn a_fast_disc_or_box_leaves_an_even_trail() {
    let mut tank = Tank::new(&settings([200, 20]));
    for shape in
        [Shape::sphere([190.0, 10.5, 0.0], 2.0), Shape::cuboid([190.0, 10.5, 0.0], [2.0; 3])]
    {
        tank.run(|fluid, frame| fluid.reset(frame));
        tank.splash(&[Brush::new(shape).with_velocity([180.0, 0.0, 0.0]).with_emit(45.0)]);
        // Each place is covered for 4 / 180 seconds.
        assert!(tank.cells()[2015..2185].iter().all(|cell| (cell[2] - 1.0).abs() < 0.02));
        assert_eq!(tank.mass_where(|place| place.x < 7.0), 0.0);
    }
}

#[test]
fn a_round_brush_is_round_on_wide_and_tall_grids() {
    let gpu = gpu();
    for (size, dye_scale) in [([256, 64], 1), ([64, 256], 2)] {
        let mut tank = Tank::on(&gpu, &FluidSettings::new(size).with_dye_scale(dye_scale));
        tank.splash(&[disc(0.125, 0.125, 0.1).with_emit(1.0)]);
        for (place, mass) in tank.masses() {
            let from_edge = place.distance(Vec2::splat(32.0)) - 25.6;
            assert!(
                from_edge.abs() < 0.51
                    || mass * (dye_scale * dye_scale) as f32 == f32::from(from_edge < 0.0)
            );
        }
    }
}

#[test]
fn a_burst_blows_a_hole_of_its_radius_in_a_sealed_room_and_spares_the_next() {
    let mut tank = Tank::new(&settings([150, 96]).with_ambient_density(1.0));
    tank.wall_off(|x, _| x == 110);
    tank.splash(&[Brush::burst([55.0, 48.0, 0.0], 15.0)]);
    tank.advance(45, &[]);
    let cleared = 110.0 * 96.0 - tank.mass_where(|place| place.x < 110.0);
    assert_near((cleared / PI).sqrt(), 15, 2.0);
    assert!(tank.probe(55.0, 58.0).density < 0.1 && tank.top_speed() < 0.1);
    assert_near(tank.mass_where(|place| place.x > 111.0), 39 * 96, 0.01);
}

#[test]
fn no_brush_erases_or_fills_a_wall() {
    let mut tank = Tank::new(&settings([20, 20]));
    tank.wall_off(|x, _| x == 9);
    tank.advance(
        5,
        &[
            disc(9.0, 9.0, 8.0).with_erase(1e9).with_emit(1e9).with_push([500.0; 3]),
            Brush::burst([9.0, 9.0, 0.0], 9.0),
        ],
    );
    assert!(
        tank.cells().iter().enumerate().all(|(at, cell)| (at % 20 == 9) == (*cell == [0.0; 4]))
    );
}

#[test]
fn a_stamp_adds_its_picture_the_right_way_round() {
    let mut tank = Tank::new(&settings([32, 32]).with_dye_scale(2));
    let picture = picture(
        &tank.gpu,
        [2, 1],
        wgpu::TextureFormat::Rgba8Unorm,
        &[255, 0, 0, 255, 0, 0, 255, 51],
    );
    let turned = FlowArea::new([20.0, 4.0, 0.0], [0.0, 16.0, 0.0], [-8.0, 0.0, 0.0]);
    tank.run(|fluid, frame| fluid.stamp(frame, &picture, turned, 2.0));
    assert_eq!(tank.probe(16.0, 6.0).dye, [2.0, 0.0, 0.0]);
    assert_near(tank.probe(16.0, 18.0).dye[2], 0.4, 1e-3);
    assert_near(tank.mass(), 2.0 * 128.0 * 0.6, 0.5);
    let depth = tank.gpu.attachment([2, 2], DEPTH, 1).unwrap();
    assert_refused(
        tank.try_to(|fluid, frame| fluid.stamp(frame, &depth, turned, 1.0)),
        &["Depth32Float", "the stamp"],
    );
}

#[test]
fn the_strongest_brush_in_each_corner_stays_bounded_for_a_thousand_steps() {
    let mut tank =
        Tank::new(&settings([32, 24]).with_vorticity(1e9).with_buoyancy([0.0, 1e9, 0.0]));
    let strongest = |[x, y]: [f32; 2]| {
        disc(x, y, 4.0).with_emit(1e9).with_push([1e9 * (1.0 - x / 16.0), 1e9, 0.0]).with_swell(1e9)
    };
    tank.advance(1000, &[[0.0, 0.0], [32.0, 0.0], [0.0, 24.0], [32.0, 24.0]].map(strongest));
    assert!(tank.top_speed() <= 32.0 * 1.415);
    assert!(FluidState::from_bytes(&tank.state().to_bytes()).is_ok(), "every value is finite");

    let calm = settings([32, 24]).with_velocity_dissipation(10.0).with_density_dissipation(10.0);
    tank.run(|fluid, frame| fluid.set_settings(frame, &calm));
    tank.advance(200, &[]);
    assert!(tank.top_speed() < 1e-3 && tank.mass() < 1e-3, "{} {}", tank.top_speed(), tank.mass());
}

#[test]
fn bad_input_is_named_and_changes_nothing() {
    let gpu = gpu();
    let new = |settings| Fluid::new(gpu.context(), &settings);
    assert_refused(new(FluidSettings::new([0, 8])), &["resolution", "[0, 8]"]);
    assert_refused(
        new(FluidSettings::new([2048, 2048]).with_dye_scale(2)),
        &["fluid cells", "lower the resolution"],
    );
    assert_refused(new(settings([8, 8]).with_axes([[1.0; 3]; 2])), &["axes", "right angles"]);
    assert_refused(new(settings([8, 8]).with_time_step(0.0)), &["time_step"]);
    assert_refused(
        new(settings([8, 8]).with_solver(ferrofx::Solver::Multigrid(0))),
        &["iterations is 0"],
    );
    let (ring, wall) = (ferrofx::Edge::Periodic, ferrofx::Edge::Slip);
    assert_refused(
        new(settings([8, 8]).with_edges([ring, wall, wall, wall])),
        &["edges", "both ends"],
    );
    assert_refused(WallMask::new([3, 3], &[true; 8]), &["solid is 8", "9"]);

    let mut tank = Tank::on(&gpu, &settings([8, 8]));
    let good = disc(4.0, 4.0, 2.0).with_emit(1.0).with_push([9.0; 3]);
    tank.splash(&[good]);
    let before = tank.state();
    tank.run(|fluid, frame| {
        for dt in [f32::NAN, -0.1, f32::INFINITY] {
            assert_refused(fluid.step(frame, dt), &["dt is"]);
            assert_refused(fluid.paint(frame, &[good], dt), &["seconds is"]);
        }
        assert_refused(
            fluid.paint(frame, &[good, good.with_emit(f32::NAN)], 1.0),
            &["brushes[1].emit"],
        );
        assert_refused(fluid.paint(frame, &[good.with_push([1e30; 3])], 1.0), &["brushes[0].push"]);
        assert_refused(
            fluid.paint(frame, &[disc(f32::NAN, 0.0, 1.0)], 1.0),
            &["brushes[0].position"],
        );
        assert_refused(fluid.paint(frame, &vec![good; 16_385], 1.0), &["brushes", "16384"]);
        let runaway = Obstacle::new(good.shape).with_velocity([f32::NAN; 3]);
        assert_refused(
            fluid.set_obstacles(frame, &[Obstacle::new(good.shape), runaway]),
            &["obstacles[1].velocity"],
        );
        assert_refused(fluid.read_probes(frame, &[[f32::NAN; 3]]), &["points[0]"]);
        assert_refused(fluid.resize(frame, [0, 4]), &["resolution"]);
        assert_refused(fluid.scroll_to(frame, [f32::INFINITY; 3]), &["center"]);
        Ok(())
    });
    assert!(tank.state() == before);

    let mut twin = Tank::on(&gpu, &settings([8, 8]));
    twin.splash(&[good]);
    twin.advance(4, &[]);
    tank.run(|fluid, frame| fluid.step(frame, f32::MAX));
    assert!(tank.state() == twin.state(), "a huge time step is `max_steps` steps");
}
