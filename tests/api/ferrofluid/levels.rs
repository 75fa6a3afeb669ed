//! Floors of many pieces, several containers, and coats on magnetic rocks.

use ferrofx_kit::meshes;

use super::*;

#[test]
fn a_drop_slides_as_far_over_many_tiles_or_copies_as_over_one() {
    let gpu = gpu();
    let tile = |x: f32, half: f32| Collider::new(Shape::cuboid([x, -5.0, 0.0], [half, 5.0, 30.0]));
    let tiles = (0..60).map(|index| tile(index as f32 * 2.0 - 19.0, 1.0)).collect();
    let [one, many, copies] =
        [vec![tile(40.0, 60.0)], tiles, vec![tile(40.0, 60.0); 9]].map(|floor| {
            let mut lab = Lab::new(&gpu, &weightless().with_gravity([0.0, -0.1, 0.0]));
            lab.liquid.set_colliders(&floor).unwrap();
            lab.spawn(Shape::sphere([0.0, 3.6, 0.0], 3.0), 2.0 * Vec3::X);
            lab.run(500).census(&[]).all.center_of_mass[0]
        });
    assert!(
        one > 10.0 && (many / one - 1.0).abs() < 0.02 && copies == one,
        "{one} {many} {copies}"
    );
}

#[test]
fn each_container_keeps_its_own_liquid_also_within_another_and_in_a_long_frame() {
    let mut lab = Lab::new(&gpu(), &weightless().with_gravity([0.2, -0.2, 0.0]).with_max_steps(2));
    let jar = |x: f32| Shape::cuboid([x, 0.0, 0.0], [4.0; 3]);
    let hall = Collider::container(Shape::sphere(Vec3::ZERO, 200.0));
    let counts = [(0.0, 3.0), (8.0, 2.0)]
        .map(|(x, r)| lab.spawn(Shape::sphere([x, 0.0, 0.0], r), Vec3::ZERO));
    let held =
        |lab: &mut Lab, x: f32| [0, 1].map(|it| lab.census(&[jar(x), jar(8.0)]).inside[it].count);
    lab.frame(&[Collider::container(jar(0.0)), hall, Collider::container(jar(8.0))], 0.0);
    assert_eq!(held(lab.run(200), 0.0), counts);
    let leaving = Obstacle::new(jar(-50.0)).with_velocity(-5.0 * Vec3::X);
    lab.frame(&[Collider::container(leaving), hall, Collider::container(jar(8.0))], 10.0);
    assert_eq!(held(&mut lab, -50.0), counts);
}

#[test]
fn a_thin_coat_is_one_film_with_spikes_on_it_and_comes_to_rest() {
    let (gpu, radius) = (gpu(), 7.6);
    let rock = solid_of(&gpu, &meshes::sphere(radius, 16), 32);
    let ball = Collider::new(Shape::sphere(Vec3::ZERO, radius));
    for (collider, magnets) in [
        (ball, vec![Magnet::attractor(Vec3::ZERO, 47.0).with_radius(radius)]),
        (Collider::new(rock.shape()).with_magnet(1.0, 40.0), vec![]),
    ] {
        let mut lab = Lab::new(&gpu, &weightless());
        lab.liquid.set_colliders(&[collider]).and(lab.liquid.set_magnets(&magnets)).unwrap();
        lab.spawn(Shape::sphere(-16.4 * Vec3::X, 6.9), Vec3::ZERO);
        let (particles, positions) = (lab.run(1200).particles(), lab.positions());
        let speeds = particles.iter().map(|particle| Vec3::from(particle.velocity).length());
        // In sizes a second at the default step.
        let speed = 18.0 * speeds.sum::<f32>() / particles.len() as f32;
        let surface = meshes::sphere(radius + 0.5, 12);
        let gap = |&point: &[f32; 3]| {
            positions.iter().map(|it| it.distance(point.into())).fold(f32::MAX, f32::min)
        };
        let widest = surface.positions().iter().map(gap).fold(0.0, f32::max);
        // An even coat would reach half as high.
        let tall = positions.iter().filter(|position| position.length() > radius + 3.0).count();
        println!("{speed:.2} sizes a second; bare for up to {widest:.2}; {tall} high in spikes");
        assert!(speed < 1.0 && widest < 1.0 && tall > 50);

        // Let go, it does not spray.
        let off = collider.with_magnet(0.0, 0.0).with_stickiness(0.0);
        lab.liquid.set_colliders(&[off]).and(lab.liquid.set_magnets(&[])).unwrap();
        let farthest = lab.run(150).positions().iter().map(|it| it.length()).fold(0.0, f32::max);
        assert!(farthest < radius + 8.0, "{farthest}");
    }
}
