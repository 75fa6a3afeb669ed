//! Weight, volume, viscosity and surface tension, against closed forms.

use std::f32::consts::{PI, TAU};

use super::*;

#[test]
fn a_drop_falls_freely_and_keeps_its_shape() {
    let mut tank = Tank::new(&gpu(), &water([0.8, 2.4, 0.8]));
    tank.spawn(Shape::sphere([0.4, 2.0, 0.4], 0.25), Vec3::ZERO);
    let before = tank.positions();
    let after = tank.run(0.5).positions();
    // Each substep moves it by the speed at its end.
    let fall = 0.5 * GRAVITY * 0.5 * (0.5 + tank.liquid.settings().time_step);
    for (before, after) in before.iter().zip(after) {
        assert!(after.distance(before - fall * Vec3::Y) < 0.5 * SIZE, "{before} went to {after}");
    }
    assert_share(tank.all().velocity[1], -0.5 * GRAVITY, 0.002);
}

#[test]
fn after_a_splash_it_comes_to_rest_at_its_level() {
    // A column in the middle, since water would slosh from side to side for a minute.
    let phone = LiquidSettings::phone(SIZE, Vec3::ZERO, [0.6, 1.2, 0.6]);
    for settings in [water([0.6, 1.2, 0.6]), phone] {
        let mut tank = Tank::new(&gpu(), &settings);
        tank.spawn(between([0.1, 0.2, 0.1], [0.5, 1.1, 0.5]), Vec3::ZERO);
        // No particle moves by its own size in a second, and none is left above the surface.
        let fastest = tank.run(24.0).fastest();
        assert!(fastest < SIZE, "{fastest}");
        assert_share(2.0 * tank.all().center_of_mass[1], 0.4, 0.02);
        assert!(tank.positions().iter().all(|at| at.y < 0.4 + 0.5 * SIZE));
    }
}

#[test]
fn it_does_not_hang_from_a_ceiling() {
    let mut tank = Tank::new(&gpu(), &water([1.4, 1.4, 1.4]));
    // Clear of the sides, which would rub.
    tank.spawn(between([0.2, 1.2, 0.2], [1.2, 1.4, 1.2]), Vec3::ZERO);
    assert_share(tank.run(0.4).all().velocity[1], -0.4 * GRAVITY, 0.05);
}

/// A film that a force `g` drives along a wall has the mean speed g h² / 3 nu, and the wall bears it.
#[test]
fn a_thick_film_creeps_at_nusselts_speed_on_a_side_and_on_a_collider() {
    const DEPTH: f32 = 0.4;
    for (viscosity, density, floor) in [(2000.0, 1000.0, 0.0), (1000.0, 2000.0, 0.2)] {
        let settings = water([6.4, 0.8, 2.0]).with_gravity([0.5, 0.0, 0.0]);
        let mut tank = Tank::new(&gpu(), &settings.with_viscosity(viscosity).with_density(density));
        let ground = Collider::new(Shape::plane(floor * Vec3::Y, Vec3::Y)).with_friction(0.0);
        tank.liquid.set_colliders(&[ground][..usize::from(floor > 0.0)]).unwrap();
        tank.spawn(between([0.2, floor, 0.2], [6.2, floor + DEPTH, 1.8]), Vec3::ZERO);
        let middle = tank.run(0.6).census(&[between([2.9, 0.0, 0.8], [3.5, 1.0, 1.2])]).inside[0];
        // Four cells across a parabola add 3%, and particles glide a little in the wall's own cell.
        assert_share(middle.velocity[0], 0.5 * DEPTH * DEPTH * density / (3.0 * viscosity), 0.1);
        if floor > 0.0 {
            assert_share(tank.wrench(0.1)[0].x, 0.5 * density * 6.0 * 1.6 * DEPTH, 0.05);
        }
    }
}

#[test]
fn viscosity_leaves_a_spinning_drop_its_spin() {
    let settings = water([1.2; 3]).with_gravity(Vec3::ZERO).with_viscosity(2000.0);
    let (mut tank, center) = (Tank::new(&gpu(), &settings), Vec3::splat(0.6));
    tank.spawn(Shape::sphere(center, 0.35), Vec3::ZERO);
    let spun = |at: &Vec3| Particle::new(*at).with_velocity(Vec3::Y.cross(at - center));
    let particles: Vec<_> = tank.positions().iter().map(spun).collect();
    let mut tank = Tank::new(&tank.gpu, &settings);
    tank.add(&particles);
    let turning = |particles: &[Particle]| -> f32 {
        particles
            .iter()
            .map(|it| (Vec3::from(it.position) - center).cross(it.velocity.into()).y)
            .sum()
    };
    assert_share(turning(&tank.run(0.5).particles()), turning(&particles), 0.1);
}

/// Rayleigh (1879): the lowest mode of a free drop has w² = 8 sigma / rho R³.
#[test]
fn a_weightless_drop_wobbles_at_rayleighs_rate() {
    const RADIUS: f32 = 0.5;
    for (tension, density) in [(400.0, 1000.0), (400.0, 4000.0)] {
        let settings = water([1.6; 3]).with_gravity(Vec3::ZERO).with_density(density);
        let settings = settings.with_surface_tension(tension);
        let (mut tank, center) = (Tank::new(&gpu(), &settings), Vec3::splat(0.8));
        tank.spawn(Shape::sphere(center, RADIUS), Vec3::ZERO);
        let stretched =
            |at: &Vec3| Particle::new(center + (at - center) * vec3(1.21, 1.0 / 1.1, 1.0 / 1.1));
        let particles: Vec<_> = tank.positions().iter().map(stretched).collect();
        let mut tank = Tank::new(&tank.gpu, &settings);
        tank.add(&particles);
        let period = TAU * (density * RADIUS.powi(3) / (8.0 * tension)).sqrt();
        let lengths: Vec<f32> = (0..(0.8 * period / FRAME) as u32)
            .map(|_| tank.run(FRAME).positions().iter().map(|at| (at.x - center.x).powi(2)).sum())
            .collect();
        let shortest =
            (0..lengths.len()).min_by(|&a, &b| lengths[a].total_cmp(&lengths[b])).unwrap();
        // The drop is only five cells in radius.
        assert_share(2.0 * (shortest + 1) as f32 * FRAME, period, 0.1);
        assert_share(tank.all().count as f32 * SIZE.powi(3), 4.0 / 3.0 * PI * RADIUS.powi(3), 0.02);
    }
}

#[test]
fn liquid_that_is_put_into_liquid_makes_room_without_a_burst() {
    let mut tank = Tank::filled(&gpu(), &water([0.6, 1.2, 0.6]), [0.6, 0.4, 0.6]);
    let count = tank.run(0.1).all().count;
    tank.spawn(between([0.1; 3], [0.5, 0.3, 0.5]), Vec3::ZERO);
    assert_eq!(tank.all().count, count);
    // The same places once more, and a pile in one place.
    let twins = [tank.particles(), vec![Particle::new([0.3, 0.2, 0.3]); 288]].concat();
    tank.add(&twins);
    let fastest = (0..120).map(|_| tank.run(FRAME).fastest()).fold(0.0, f32::max);
    // Slower than a fall from the top of the tank.
    assert!(fastest < (2.0 * GRAVITY * 1.2).sqrt(), "{fastest}");
    assert_share(2.0 * tank.run(1.0).all().center_of_mass[1], 0.9, 0.03);
}

#[test]
fn the_presets_suit_every_scale_and_flow_in_their_order() {
    let presets: [fn(f32, Vec3, Vec3) -> LiquidSettings; 4] =
        [LiquidSettings::water, LiquidSettings::honey, LiquidSettings::mud, LiquidSettings::phone];
    let gpu = gpu();
    for (preset, size) in
        presets.into_iter().flat_map(|it| [0.001, 0.0025, 0.05, 2.0].map(|size| (it, size)))
    {
        let settings = preset(size, Vec3::ZERO, Vec3::splat(8.0 * size)).with_capacity(64);
        assert!(Liquid::new(gpu.context(), &settings).is_ok(), "{settings:?}");
    }
    for (size, substeps) in [(0.0025, 3.0), (0.005, 2.0), (0.1, 2.0)] {
        assert_share(
            FRAME / LiquidSettings::water(size, Vec3::ZERO, Vec3::ONE).time_step,
            substeps,
            1e-5,
        );
    }
    let [water, honey, mud] = [0, 1, 2].map(|preset| {
        let settings =
            presets[preset](0.005, Vec3::ZERO, vec3(0.3, 0.08, 0.04)).with_capacity(2000);
        Tank::filled(&gpu, &settings, [0.04, 0.06, 0.04]).run(0.25).all().center_of_mass[0]
    });
    assert!(water > 2.0 * honey && honey > mud && mud > 0.02, "{water}, {honey}, {mud}");
}
