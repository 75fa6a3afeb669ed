//! What the liquid gives back, in kilograms and metres.

use ferrofx_kit::meshes;
use glam::Quat;

use super::*;

const DT: f32 = 1.0 / 60.0;

fn oil() -> FerrofluidSettings {
    FerrofluidSettings::new(0.05).with_capacity(2048).with_density(1200.0)
}

impl Lab {
    fn impulses(&mut self) -> Impulses {
        self.gpu.read(|frame| self.liquid.read_impulses(frame)).unwrap()
    }

    fn momentum(&mut self) -> Vec3 {
        let all = self.census(&[]).all;
        self.liquid.settings().particle_mass() * all.count as f32 * Vec3::from(all.velocity)
    }
}

#[test]
fn a_resting_pool_weighs_on_its_floor_what_it_should_and_where_it_lies() {
    let mut lab = Lab::new(&gpu(), &oil());
    let (center, radius) = (vec3(2.0, 0.3, -1.0), 0.27_f32);
    lab.liquid.set_colliders(&[Collider::new(Shape::sphere(9.0 * Vec3::Y, 1.0)), floor()]).unwrap();
    let count = lab.spawn(Shape::sphere(center, radius), Vec3::ZERO);
    lab.run(700).impulses();
    let Impulses { colliders, seconds, .. } = lab.run(120).impulses();
    let mass = count as f32 * oil().particle_mass();
    assert_near(mass / (1200.0 * 4.18879 * radius.powi(3)), 1, 0.03);
    let weight = mass * Vec3::from(oil().gravity);
    let [force, torque] =
        [colliders[1].linear, colliders[1].angular].map(|it| Vec3::from(it) / seconds);
    println!("{force} N for a weight of {weight} N");
    assert!(force.distance(weight) < 0.005 * weight.length() && colliders[0] == Impulse::default());
    assert!(torque.distance(center.cross(weight)) < 0.02 * torque.length(), "{torque}");
    assert_near(seconds, 0.5, 1e-6);
    assert_eq!(lab.impulses().colliders[1], Impulse::default());
}

/// The rock gets each impulse two frames late, as in a game.
#[test]
fn liquid_and_a_free_rock_keep_their_momentum_with_or_without_a_magnet() {
    let gpu = gpu();
    let rock = solid_of(&gpu, &meshes::rock(0.3), 32);
    for strength in [0.0, 1.0] {
        let mut lab = Lab::new(&gpu, &oil().with_gravity(Vec3::ZERO).with_air_resistance(0.0));
        lab.spawn(Shape::sphere([-0.8, 0.15, 0.0], 0.22), vec3(1.5, 0.0, 0.1));
        let (before, mass) = (lab.momentum(), 150.0);
        let ([mut place, mut velocity, mut spin], mut turn) = ([Vec3::ZERO; 3], Quat::IDENTITY);
        let mut late = std::collections::VecDeque::from([Impulse::default(); 2]);
        for _ in 0..90 {
            let impulse = late.pop_front().unwrap();
            velocity += Vec3::from(impulse.linear) / mass;
            spin += Vec3::from(impulse.angular) / (0.4 * mass * 0.09);
            (place, turn) = (place + DT * velocity, Quat::from_scaled_axis(DT * spin) * turn);
            let moving = Obstacle::new(rock.instance(place, turn, Vec3::ONE));
            let collider = Collider::new(moving.with_velocity(velocity).with_spin(spin));
            lab.frame(&[collider.with_magnet(strength, 1.5)], DT);
            late.push_back(lab.impulses().colliders[0]);
        }
        let of_rock = mass * velocity + late.iter().map(|it| Vec3::from(it.linear)).sum::<Vec3>();
        let error = (lab.momentum() + of_rock).distance(before) / before.length();
        println!(
            "magnet {strength}: off by {error:.1e}; the rock has {of_rock} of {before}; {spin}"
        );
        assert!(error < 0.02 && of_rock.x > 0.3 * before.x && spin.length() > 0.05);
    }
}

#[test]
fn each_magnet_and_each_of_many_tiles_gets_its_own_share() {
    let mut lab = Lab::new(&gpu(), &oil().with_gravity(Vec3::ZERO).with_air_resistance(0.0));
    lab.spawn(Shape::sphere(Vec3::ZERO, 0.15), Vec3::ZERO);
    let dipole = Magnet::dipole([0.0, -0.9, 0.0], Vec3::Y, 0.8);
    let far = Magnet::attractor([9.0, 0.0, 0.0], 1.0);
    lab.liquid.set_magnets(&[dipole, far, Magnet::attractor([1.0, 0.0, 0.0], 3.0)]).unwrap();
    let pulls: Vec<_> =
        lab.run(20).impulses().magnets.iter().map(|it| Vec3::from(it.linear)).collect();
    assert!(
        pulls[0].normalize().y > 0.99 && pulls[1] == Vec3::ZERO && pulls[2].normalize().x < -0.99
    );
    assert!((lab.momentum() + pulls[0] + pulls[2]).length() < 1e-3 * pulls[0].length());

    // More tiles than a workgroup has accounts, with a particle at rest on each.
    let place = |index: u8| 0.4 * f32::from(index) * Vec3::X;
    let tiles: Vec<_> =
        (0..100).map(|it| Collider::new(Shape::cuboid(place(it), [0.05, 0.0, 0.05]))).collect();
    let mut lab = Lab::new(&lab.gpu, &oil().with_air_resistance(0.0));
    lab.liquid.set_colliders(&tiles).unwrap();
    lab.replace(&(0..100).map(|it| Particle::new(place(it) + 0.025 * Vec3::Y)).collect::<Vec<_>>());
    let Impulses { colliders, seconds, .. } = lab.run(10).impulses();
    for tile in colliders {
        assert_near(tile.linear[1] / seconds / oil().particle_mass() / oil().gravity[1], 1, 1e-3);
    }
}

#[test]
fn a_reading_whose_encoder_is_dropped_loses_nothing_and_one_without_a_density_is_refused() {
    let gpu = gpu();
    let [kept, lost] = [false, true].map(|drops| {
        let mut lab = Lab::pool(&gpu, &oil(), 2.0);
        lab.run(300);
        if drops {
            drop(lab.liquid.read_impulses(&mut gpu.context().frame(&mut encoder(&gpu))).unwrap());
        }
        lab.impulses().colliders[0]
    });
    assert!(kept == lost && kept.linear[1] < 0.0);
    let mut lab = Lab::new(&gpu, &weightless());
    assert_refused(gpu.run(|frame| lab.liquid.read_impulses(frame)), &["density", "with_density"]);
}

#[test]
fn a_spinning_magnet_and_its_coat_keep_their_angular_momentum() {
    let gpu = gpu();
    let ball =
        Collider::new(Obstacle::new(Shape::sphere(Vec3::ZERO, 0.2)).with_spin(3.0 * Vec3::Y));
    let within = vec![Magnet::attractor(Vec3::ZERO, 0.6).with_radius(0.2)];
    for (collider, magnets) in [(ball.with_magnet(1.0, 0.4), vec![]), (ball, within)] {
        let mut lab = Lab::new(&gpu, &oil().with_gravity(Vec3::ZERO).with_air_resistance(0.0));
        lab.liquid.set_colliders(&[collider]).and(lab.liquid.set_magnets(&magnets)).unwrap();
        lab.spawn(Shape::sphere(Vec3::ZERO, 0.31), Vec3::ZERO);
        let Impulses { colliders, magnets, .. } = lab.run(500).impulses();
        let given: f32 = colliders.iter().chain(&magnets).map(|it| it.angular[1]).sum();
        let moment = |it: &Particle| Vec3::from(it.position).cross(it.velocity.into()).y;
        let gained = oil().particle_mass() * lab.particles().iter().map(moment).sum::<f32>();
        assert!(gained > 5.0 && (given + gained).abs() < 0.02 * gained, "{given} for {gained}");
    }
}

#[test]
fn the_two_walls_of_a_gap_pull_alike_whichever_is_found_first() {
    let mut lab = Lab::new(&gpu(), &oil().with_gravity([0.0; 3]));
    let tank = Shape::cuboid([0.0, 1.0, 0.0], [0.25, 1.0, 0.25]);
    let block = Shape::cuboid([0.0, 0.2, 0.0], [0.1; 3]);
    lab.liquid.set_colliders(&[Collider::new(block), Collider::container(tank)]).unwrap();
    let [low, high] = [0.04, 0.06].map(|height| {
        lab.replace(&[Particle::new([0.0, height, 0.0])]);
        lab.run(1).momentum()
    });
    assert!(high.y > 1e-3 && (low + high).length() < 0.01 * high.y, "{low} and {high}");
}

#[test]
fn a_sunken_block_is_buoyed_by_what_it_displaces_and_a_narrow_gap_does_not_prise_it_up() {
    let gpu = gpu();
    let settings = oil().with_capacity(2100).with_viscosity(0.5).with_air_resistance(0.3);
    let displaced = -1200.0 * 0.2_f32.powi(3) * settings.gravity[1];
    let [far, near] = [0.25, 0.1].map(|gap| {
        let mut lab = Lab::new(&gpu, &settings);
        let tank = Shape::cuboid([0.0, 1.0, 0.0], [0.25, 1.0, 0.25]);
        let block = Shape::cuboid([0.0, gap + 0.1, 0.0], [0.1; 3]);
        lab.liquid.set_colliders(&[Collider::new(block), Collider::container(tank)]).unwrap();
        lab.spawn(Shape::cuboid([0.0, 0.46, 0.0], [0.245, 0.39, 0.245]), Vec3::ZERO);
        lab.run(500).impulses();
        let Impulses { colliders, seconds, .. } = lab.run(100).impulses();
        colliders[0].linear[1] / seconds / displaced
    });
    println!("lifted by {far:.2} and {near:.2} of the displaced weight");
    // Two particle sizes over the floor, the layers in the gap still count for something.
    assert!((far - 1.0).abs() < 0.15 && (near - 1.0).abs() < 0.6);
}
