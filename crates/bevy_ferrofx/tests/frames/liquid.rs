//! A ferrofluid among Bevy's entities.

use std::f32::consts::PI;

use crate::stage::*;

const PARTICLE: f32 = 0.1;

fn particle_volume() -> f32 {
    bevy_ferrofx::ferrofx::FerrofluidSettings::new(PARTICLE).with_density(1.0).particle_mass()
}

pub fn liquid() -> (Ferrofluid, Census) {
    (Ferrofluid::new(PARTICLE).with_capacity(4096), Census::default())
}

fn weightless() -> (Ferrofluid, Census) {
    (liquid().0.with_gravity(Vec3::ZERO), Census::default())
}

fn ground() -> EffectCollider {
    EffectCollider::new(InfinitePlane3d::new(Vec3::Y))
}

#[test]
fn liquid_rests_on_a_mesh_and_is_drawn_there() {
    let mut stage = Stage::new();
    stage.floor();
    stage.sun(vec3(0.4, 1.0, 0.6));
    let tops: [(&str, Mesh, Transform); 6] = [
        (
            "wide-plane",
            Plane3d::new(Vec3::Y, Vec2::splat(100.0)).mesh().subdivisions(3).into(),
            at(0.0, 1.0, 0.0),
        ),
        ("wide-slab", Cuboid::new(100.0, 0.02, 100.0).into(), at(0.0, 0.99, 0.0)),
        (
            "wide-disc",
            Circle::new(30.0).into(),
            at(0.0, 1.0, 0.0).with_rotation(Quat::from_rotation_x(-0.5 * PI)),
        ),
        ("cylinder", Cylinder::new(1.0, 1.0).into(), at(0.0, 0.5, 0.0)),
        ("plane", Plane3d::new(Vec3::Y, Vec2::ONE).into(), at(0.0, 1.0, 0.0)),
        (
            "mirrored",
            Cylinder::default().into(),
            at(0.0, 0.75, 0.0).with_scale(vec3(-2.0, 0.5, 2.0)),
        ),
    ];
    for (name, mesh, place) in tops {
        let table = stage.prop(mesh, Color::srgb(0.9, 0.1, 0.1), Vec3::ZERO);
        stage.insert(table, (EffectCollider::from_mesh(), place));
        let pool = stage.spawn(liquid());
        stage.spawn((Pour::new(Sphere::new(0.35)), at(0.0, 1.5, 0.0), ChildOf(pool)));
        stage.run(90);
        let census: Census = stage.get(pool);
        println!("{name}: {census:?}");
        assert_near(
            census.count as f32,
            4.0 / 3.0 * PI * 0.35_f32.powi(3) / particle_volume(),
            10.0,
        );
        assert!((1.0..1.0 + 1.5 * PARTICLE).contains(&census.center_of_mass.y));
        assert!(census.velocity.length() < 0.02);

        let camera = stage.camera(Mode::Usual, vec3(0.0, 1.9, 2.6), Vec3::Y);
        let picture = stage.picture(&format!("resting-{name}"));
        let [wet, dry] = [vec3(0.0, 1.1, 0.0), vec3(0.0, 1.0, 0.93)]
            .map(|it| picture.at(stage.pixel(camera, it)));
        assert!(
            dry.x > 5.0 * dry.y && wet.x < 0.02 + 1.5 * wet.y && wet.y < 0.05,
            "{wet} and {dry}"
        );
        stage.assert_no_errors();
        [table, pool, camera].into_iter().for_each(|entity| stage.despawn(entity));
    }
}

#[test]
#[ignore = "needs FERROFX_MODELS"]
fn a_pour_waits_for_a_building_to_load_and_lands_on_its_roof() {
    let mut stage = Stage::new();
    let pool = stage.spawn(liquid());
    stage.spawn((Pour::new(Sphere::new(0.3)), at(0.0, 3.4, 0.0)));
    let house = stage.spawn((EffectCollider::from_mesh(), Transform::from_scale(Vec3::splat(3.0))));
    stage.run(40);
    assert_eq!(stage.get::<Census>(pool).count, 0);
    let scene = stage.model("Kenney_building-small-a/building-small-a.glb", default());
    stage.insert(scene, ChildOf(house));
    stage.run(60);
    stage.sun(vec3(0.4, 1.0, 0.6));
    stage.camera(Mode::Usual, vec3(2.0, 4.5, 3.5), 2.0 * Vec3::Y);
    stage.picture("roof-of-a-model");
    let census: Census = stage.get(pool);
    assert!(census.count > 80 && census.center_of_mass.y > 2.0, "{census:?}");
    stage.assert_no_errors();
}

#[test]
fn a_magnet_draws_only_the_liquids_that_it_acts_on() {
    let mut stage = Stage::new();
    let pools = [(); 3].map(|()| stage.spawn((weightless(), Pour::new(Sphere::new(0.25)))));
    stage.spawn((Magnet::attractor(2.0), at(1.0, 0.0, 0.0), ChildOf(pools[0])));
    stage.spawn((Magnet::attractor(2.0), at(0.0, 0.0, -1.0), ActsOn(vec![pools[1]])));
    stage.run(12);
    let [first, second, third] = pools.map(|pool| stage.get::<Census>(pool).center_of_mass);
    assert!(first.x > 0.1 && first.z.abs() < 0.02, "{first}");
    assert!(second.z < -0.1 && second.x.abs() < 0.02, "{second}");
    assert!(third.length() < 0.02);
}

#[test]
fn a_collider_carries_the_weight_wherever_the_liquid_is_placed() {
    let mut stage = Stage::new();
    let place = at(5.0, 1.0, 0.0).with_rotation(Quat::from_rotation_z(0.5 * PI));
    let pool = stage.spawn((liquid(), place));
    let floor = stage.spawn((ground(), EffectForces::default(), ChildOf(pool)));
    stage.spawn((Pour::new(Sphere::new(0.3)), at(1.0, 0.35, 0.0), ChildOf(pool)));
    stage.run(120);
    let (census, settings): (Census, Ferrofluid) = (stage.get(pool), stage.get(pool));
    let weight = place.rotation
        * settings.gravity
        * census.count as f32
        * settings.density
        * particle_volume();
    let forces: EffectForces = stage.get(floor);
    assert!(
        forces.liquid_force.distance(weight) < 0.03 * weight.length(),
        "{forces:?} against {weight}"
    );
    let torque = (census.center_of_mass - place.translation).cross(weight);
    assert!(
        forces.liquid_torque.distance(torque) < 0.05 * torque.length(),
        "{forces:?} against {torque}"
    );

    stage.take::<LiquidImpulse>();
    let mut momentum = Vec3::ZERO;
    for _ in 0..60 {
        stage.run(1);
        momentum += stage.take::<LiquidImpulse>().iter().map(|it| it.linear).sum::<Vec3>();
    }
    assert!(momentum.distance(2.0 * weight) < 0.1 * weight.length(), "{momentum}");
}

#[test]
fn a_moving_collider_gives_its_velocity_and_a_teleported_one_none() {
    for is_teleported in [false, true] {
        let mut stage = Stage::new();
        let pool = stage.spawn((weightless(), Pour::new(Sphere::new(0.25))));
        let bat =
            stage.spawn((EffectCollider::new(Cuboid::new(0.02, 2.0, 2.0)), at(-1.0, 0.0, 0.0)));
        stage.run(2);
        if is_teleported {
            stage.insert(bat, at(1.0, 0.0, 0.0));
            stage.send(Teleported(bat));
        }
        for frame in 1..=20 {
            if !is_teleported {
                stage.insert(bat, at(-1.0 + 3.0 * DT * frame as f32, 0.0, 0.0));
            }
            stage.run(1);
        }
        assert_near(
            stage.get::<Census>(pool).velocity.x,
            if is_teleported { 0.0 } else { 3.0 },
            0.3,
        );
    }
}

#[test]
fn streams_flow_at_their_rate_and_leave_nothing_between_them_as_they_come_and_go() {
    let mut stage = Stage::new();
    let pool = stage.spawn((weightless().0.with_air_resistance(0.0), Census::default()));
    let between = stage.spawn(LiquidSensor::new(Cuboid::new(1.8, 200.0, 200.0)));
    // Single files, with several particles in each frame.
    let jet = Stream::new(12.0 * Vec3::Y, 0.0);
    let [first, _] = [-1.2, 1.2].map(|x| stage.spawn((jet, at(x, 0.0, 0.0))));
    stage.run(10);
    stage.despawn(first);
    let third = stage.spawn((jet, at(1.2, 0.0, 1.0)));
    stage.run(10);
    stage.insert(third, at(-1.2, 0.0, 1.0));
    stage.send(Teleported(third));
    stage.run(10);
    stage.insert(pool, EffectPaused);
    stage.run(LATENCY);
    let poured = 2.0 * 12.0 / particle_volume().cbrt();
    assert_near(stage.get::<Census>(pool).count as f32, poured, 4.0);
    assert_eq!(stage.get::<Census>(between), Census::default());

    stage.world_mut().entity_mut(pool).remove::<EffectPaused>();
    stage.spawn(Drain::new(InfinitePlane3d::new(Vec3::X)));
    let [left, right] = [Vec3::X, Vec3::NEG_X]
        .map(|side| stage.spawn(LiquidSensor::new(InfinitePlane3d::new(side))));
    stage.run(LATENCY);
    assert!(stage.get::<Census>(left).count <= 1 && stage.get::<Census>(right).count > 160);
}

#[test]
fn a_part_that_starts_to_move_within_a_collider_pushes_the_liquid() {
    let mut stage = Stage::new();
    let pool = stage.spawn((weightless(), Pour::new(Sphere::new(0.2))));
    let machine = stage.spawn((EffectCollider::from_mesh(), Visibility::default()));
    let [piston, decoration] =
        [-0.7, 0.0].map(|x| stage.prop(Cuboid::new(0.5, 1.0, 1.0), Color::WHITE, x * Vec3::X));
    stage.insert(piston, ChildOf(machine));
    stage.insert(decoration, (ChildOf(machine), IgnoredByEffects));
    stage.run(LATENCY);
    for frame in 1..=15 {
        stage.insert(piston, at(-0.7 + 1.5 * DT * frame as f32, 0.0, 0.0));
        stage.run(1);
    }
    let census: Census = stage.get(pool);
    assert!(census.count > 30 && census.center_of_mass.x > 0.15, "{census:?}");
    assert_near(census.velocity.x, 1.5, 0.3);
    stage.assert_no_errors();
}
