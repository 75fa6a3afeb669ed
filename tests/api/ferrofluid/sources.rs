//! Adding, removing and counting liquid.

use super::*;

#[test]
fn a_spawn_fills_its_shape_and_a_census_finds_it() {
    let mut lab = Lab::new(&gpu(), &FerrofluidSettings::new(0.1));
    let (center, velocity) = (vec3(2.0, -1.0, 0.5), vec3(0.0, 0.5, 0.0));
    let count = lab.spawn(Shape::sphere(center, 1.0), velocity);
    assert_near(count, 4.18879 / 0.096_f64.powi(3), 60.0);
    let cut = Shape::plane(center + 0.048, Vec3::X);
    let census = lab.census(&[Shape::sphere(center, 1.01), cut, Shape::sphere(Vec3::ZERO, 0.5)]);
    let behind = lab.positions().iter().filter(|position| position.x < 2.048).count() as u32;
    assert_eq!(
        census.inside.iter().map(|tally| tally.count).collect::<Vec<_>>(),
        [count, behind, 0]
    );
    assert!(
        center.abs_diff_eq(census.all.center_of_mass.into(), 1e-3)
            && velocity.abs_diff_eq(census.all.velocity.into(), 1e-5)
    );
    assert_eq!(census.inside[2].center_of_mass, [0.0; 3]);
}

#[test]
fn a_stream_flows_at_its_rate_and_a_drain_makes_room_for_more() {
    let mut lab = Lab::new(&gpu(), &weightless().with_capacity(600).with_air_resistance(0.0));
    lab.liquid.set_streams(&[Stream::new(Vec3::ZERO, 3.0 * Vec3::X, 2.5)]).unwrap();
    let flow = std::f32::consts::PI * 2.5 * 2.5 * 3.0 * STEP / 0.96_f32.powi(3);
    assert_near(lab.run(100).census(&[]).all.count, 100.0 * flow, 0.05 * 500.0);
    let full = lab.run(50).census(&[]);
    assert!(full.all.count == 600 && full.turned_away > 100);
    lab.liquid.set_drains(&[Shape::plane(10.0 * Vec3::X, Vec3::NEG_X)]).unwrap();
    let drained = lab.run(200).census(&[]);
    assert!(
        (150..350).contains(&drained.all.count) && drained.turned_away == full.turned_away,
        "{drained:?}"
    );
    assert_eq!(
        lab.balls().iter().filter(|ball| ball.blend > 0.0).count() as u32,
        drained.all.count
    );
    lab.replace(&[]);
    assert_eq!(
        (lab.census(&[]).all.count, lab.census(&[]).turned_away, lab.liquid.balls().capacity),
        (0, 0, 0)
    );
}

#[test]
fn liquid_that_a_dropped_encoder_carried_is_added_once() {
    let mut lab = Lab::new(&gpu(), &weightless());
    let drop = Shape::sphere(Vec3::ZERO, 3.0);
    let count = lab
        .liquid
        .spawn(&mut lab.gpu.context().frame(&mut encoder(&lab.gpu)), &drop, Vec3::ZERO)
        .unwrap();
    assert_eq!([0, 2].map(|substeps| lab.run(substeps).census(&[]).all.count), [count; 2]);
}

#[test]
fn bad_input_is_named_and_changes_nothing() {
    let gpu = gpu();
    let mut lab = Lab::pool(&gpu, &weightless(), 2.0);
    let before = lab.particles();
    let liquid = &mut lab.liquid;
    assert_refused(
        Ferrofluid::new(gpu.context(), &FerrofluidSettings::new(0.0)),
        &["particle_size"],
    );
    assert_refused(
        Ferrofluid::new(
            gpu.context(),
            &FerrofluidSettings::new(0.01).with_gravity([0.0, -9.8, 0.0]),
        ),
        &["gravity", "1.62", "time_step"],
    );
    assert_refused(liquid.set_settings(&weightless().with_capacity(5)), &["capacity", "new one"]);
    assert_refused(liquid.set_settings(&weightless().with_spikiness(f32::NAN)), &["spikiness"]);
    assert_refused(
        liquid.set_magnets(&[Magnet::dipole(Vec3::ZERO, Vec3::ZERO, 1.0)]),
        &["magnets[0].axis"],
    );
    assert_refused(liquid.set_magnets(&[Magnet::attractor(Vec3::ZERO, 1.0); 257]), &["257", "256"]);
    assert_refused(
        liquid.set_colliders(&[floor(), floor().with_friction(2.0)]),
        &["colliders[1].friction"],
    );
    assert_refused(
        liquid.set_streams(&[Stream::new(Vec3::NAN, Vec3::X, 1.0)]),
        &["streams[0].position"],
    );
    assert_refused(liquid.set_drains(&[Shape::sphere(Vec3::ZERO, -1.0)]), &["drains[0].radius"]);
    assert_refused(gpu.run(|frame| liquid.step(frame, -1.0)), &["dt"]);
    assert_refused(
        gpu.run(|frame| liquid.add_particles(frame, &[Particle::new(Vec3::splat(1e8))])),
        &["particles[0].position"],
    );
    for (shape, word) in [
        (floor().obstacle.shape, "plane"),
        (Shape::sphere(Vec3::ZERO, 1e9), "capacity"),
        (Shape::sphere(Vec3::ZERO, 10.0), "4096"),
    ] {
        assert_refused(gpu.run(|frame| liquid.spawn(frame, &shape, Vec3::ZERO)), &[word]);
    }
    assert!(lab.particles() == before);
}

#[test]
fn a_spawn_tops_up_what_is_there_and_leaves_out_what_is_in_a_collider() {
    let gpu = gpu();
    let [small, large] = [3.0, 5.0].map(|radius| Shape::sphere(Vec3::ZERO, radius));
    let whole = Lab::new(&gpu, &weightless()).spawn(large, Vec3::ZERO);
    // With no room for both, were the second not screened first.
    let mut lab = Lab::new(&gpu, &weightless().with_capacity(whole));
    let both = |frame: &mut Frame<'_>| {
        [small, large, large]
            .iter()
            .try_for_each(|it| lab.liquid.spawn(frame, it, Vec3::ZERO).map(drop))
    };
    gpu.run(both).unwrap();
    let census = lab.run(100).census(&[Shape::sphere(Vec3::ZERO, 6.0)]);
    assert!((whole * 8 / 10..=whole).contains(&census.all.count), "{census:?} of {whole}");
    assert_eq!([census.inside[0].count, census.turned_away], [census.all.count, 0]);

    for collider in [Collider::new(small), Collider::container(small)] {
        let mut lab = Lab::new(&gpu, &weightless());
        lab.spawn(large, Vec3::ZERO);
        let within = lab.census(&[small]).inside[0].count;
        lab.liquid.set_colliders(&[collider]).unwrap();
        let left = if collider.is_container { within } else { whole - within };
        assert_eq!(lab.run(100).census(&[Shape::sphere(Vec3::ZERO, 8.0)]).inside[0].count, left);
    }
}

#[test]
fn spawns_of_dropped_encoders_do_not_pile_up() {
    let mut lab = Lab::new(&gpu(), &weightless());
    let mut count = 0;
    for index in 0..40_u8 {
        let (mut dropped, drop) =
            (encoder(&lab.gpu), Shape::sphere([9.0 * f32::from(index); 3], 1.0));
        count += lab
            .liquid
            .spawn(&mut lab.gpu.context().frame(&mut dropped), &drop, Vec3::ZERO)
            .unwrap();
    }
    let census = lab.census(&[]);
    assert_eq!([census.all.count, census.turned_away], [count * 16 / 40, count * 24 / 40]);
}

#[test]
fn a_moving_stream_lays_the_same_even_trail_at_any_frame_rate() {
    let gpu = gpu();
    for rate in [10_u16, 30, 144, 500] {
        let settings =
            FerrofluidSettings::new(1.0).with_gravity(Vec3::ZERO).with_air_resistance(0.0);
        let mut lab = Lab::new(&gpu, &settings.with_capacity(64).with_max_steps(32));
        // A layer every 0.032 s, each too far from the last to feel it.
        for frame in 0..=rate {
            let place = 100.0 * f32::from(frame) / f32::from(rate) * Vec3::X;
            lab.liquid.set_streams(&[Stream::new(place, -30.0 * Vec3::Y, 0.0)]).unwrap();
            gpu.run(|it| lab.liquid.step(it, f32::from(frame.min(1)) / f32::from(rate))).unwrap();
        }
        let trail = lab.positions();
        assert_eq!(trail.len(), 31, "at {rate} Hz");
        trail.windows(2).for_each(|pair| assert_near(pair[1].x - pair[0].x, 3.2, 0.11));
    }
}
