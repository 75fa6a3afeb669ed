//! Adding and removing liquid, its colours, and its settings.

use std::f32::consts::PI;

use super::*;

#[test]
fn a_stream_gives_its_area_times_its_speed_however_fast() {
    let gpu = gpu();
    for (speed, radius) in [(1.0, 0.26), (20.0, 0.26), (4.0, 0.05), (4.0, 0.04), (4.0, 0.015)] {
        let mut tank = Tank::new(&gpu, &water([3.0, 0.8, 0.8]).with_gravity(Vec3::ZERO));
        tank.liquid.set_streams(&[Stream::new([0.2, 0.4, 0.4], speed * Vec3::X, radius)]).unwrap();
        let all = tank.run(2.0 / speed).all();
        let right = PI * radius * radius * 2.0 / SIZE.powi(3);
        assert_near(all.count as f32, right, f64::from(1.0 + 0.002 * right));
        assert_share(all.velocity[0], speed, 0.01);
    }
}

#[test]
fn a_slow_tap_gives_an_unbroken_jet_of_the_same_flow_and_a_shut_one_nothing() {
    let (speed, radius) = (0.3, 4.0 * SIZE);
    let mut tank = Tank::new(&gpu(), &water([0.8, 2.0, 0.8]));
    let tap = |x: f32, radius: f32| Stream::new([x, 1.9, 0.4], -speed * Vec3::Y, radius);
    tank.liquid.set_streams(&[tap(0.4, radius), tap(0.05, 0.0)]).unwrap();
    let positions = tank.run(0.4).positions();
    assert_share(positions.len() as f32 * SIZE.powi(3), PI * radius * radius * speed * 0.4, 0.02);
    assert!(positions.iter().all(|at| (at.x - 0.4).abs() < radius));
    for layer in 16..37 {
        assert!(positions.iter().any(|at| (at.y / SIZE) as u32 == layer), "a gap at {layer}");
    }
}

#[test]
fn a_tap_that_is_left_on_fills_the_box_and_no_more() {
    let mut tank = Tank::new(&gpu(), &water([0.6; 3]));
    tank.liquid.set_streams(&[Stream::new([0.3, 0.5, 0.3], -4.0 * Vec3::Y, 0.15)]).unwrap();
    let census = tank.run(1.5).census(&[]);
    assert_eq!(census.all.count, 12 * 12 * 12);
    let streamed = PI * 0.15 * 0.15 * 4.0 * 1.5 / SIZE.powi(3);
    assert_share((census.all.count + census.turned_away) as f32, streamed, 0.01);
}

#[test]
fn walls_keep_all_and_open_sides_and_drains_remove_it() {
    let gpu = gpu();
    for (side, axis) in (0..6).map(|side| (side, Vec3::AXES[side / 2])) {
        let outward = if side % 2 == 0 { -axis } else { axis };
        let mut sides = [LiquidSide::Wall; 6];
        sides[side] = LiquidSide::Open;
        for (gravity, left) in [(outward, 0), (-outward, 216)] {
            let mut tank =
                Tank::new(&gpu, &water([0.4; 3]).with_sides(sides).with_gravity(5.0 * gravity));
            tank.spawn(between([0.05; 3], [0.35; 3]), Vec3::ZERO);
            assert_eq!(tank.run(0.5).all().count, left, "side {side}");
        }
    }
    let mut tank = Tank::filled(&gpu, &water([0.4; 3]), [0.4, 0.3, 0.4]);
    tank.liquid.set_drains(&[Shape::plane(0.1 * Vec3::Y, Vec3::Y)]).unwrap();
    assert_eq!(tank.run(0.6).all().count, 0);
}

#[test]
fn what_is_added_outside_the_bounds_is_removed() {
    let mut tank = Tank::new(&gpu(), &water([0.4; 3]));
    tank.spawn(between([-0.4, 0.0, 0.0], [0.4, 0.2, 0.4]), Vec3::ZERO);
    tank.add(&[Particle::new([0.2, 9.0, 0.2])]);
    assert_eq!(tank.run(FRAME).all().count, 8 * 4 * 8);
}

#[test]
fn colours_run_into_each_other_and_keep_their_mean() {
    let gpu = gpu();
    let [apart, mixed] = [0.0, 1.0].map(|mixing| {
        let mut tank = Tank::new(&gpu, &water([0.4; 3]).with_color_mixing(mixing));
        for (x, color) in [(0.0, [1.0, 0.0, 0.0]), (0.2, [0.0, 0.0, 1.0])] {
            let half = between([x, 0.0, 0.0], [x + 0.2, 0.2, 0.4]);
            gpu.run(|frame| tank.liquid.spawn_colored(frame, &half, Vec3::ZERO, color)).unwrap();
        }
        let reds: Vec<f32> = tank.run(1.0).particles().iter().map(|it| it.color()[0]).collect();
        assert_share(reds.iter().sum::<f32>() / reds.len() as f32, 0.5, 0.02);
        reds.iter().map(|red| (red - 0.5).abs()).fold(0.0, f32::max)
    });
    assert!(apart == 0.5 && mixed < 0.2, "{apart}, {mixed}");
}

#[test]
fn bad_settings_are_refused_by_name() {
    let gpu = gpu();
    let sized = |size: f32, low: f32, high: f32| LiquidSettings::water(size, [low; 3], [high; 3]);
    let usual = || water([1.0; 3]);
    for (settings, words) in [
        (sized(0.0, 0.0, 1.0), &["particle_size"][..]),
        (sized(0.1, 1.0, 0.0), &["bounds", "low corner"]),
        (sized(0.1, 0.0, f32::NAN), &["bounds"]),
        (sized(0.001, 0.0, 1.0), &["cells", "larger particles"]),
        (sized(0.01, 500.0, 501.0), &["bounds", "origin", "transform"]),
        (usual().with_gravity([0.0, -1e4, 0.0]), &["gravity", "time_step"]),
        (usual().with_surface_tension(1e4), &["surface_tension", "time_step"]),
        (usual().with_viscosity(1e6), &["viscosity", "time_step"]),
        (usual().with_viscosity(-1.0), &["viscosity"]),
        (usual().with_density(0.0), &["density"]),
        (usual().with_capacity(0), &["capacity"]),
        (usual().with_iterations(0), &["iterations"]),
        (usual().with_foam(5.0), &["foam"]),
        (usual().with_foam_color([2.0; 3]), &["foam_color"]),
        (usual().with_time_step(0.0), &["time_step"]),
    ] {
        assert_refused(Liquid::new(gpu.context(), &settings), words);
    }
    let mut tank = Tank::new(&gpu, &usual());
    assert_refused(tank.liquid.set_settings(&water([2.0; 3])), &["bounds", "new one"]);
    assert_eq!(
        water([1.01, 1.0, 0.95]).whole_bounds()[1].map(|it| (10.0 * it).round()),
        [11.0, 10.0, 10.0]
    );
}
