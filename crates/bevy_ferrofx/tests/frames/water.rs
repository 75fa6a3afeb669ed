//! Water among Bevy's entities.

use crate::stage::*;

const PARTICLE: f32 = 0.05;
const GRAVITY: Vec3 = vec3(0.0, -9.81, 0.0);

/// A tank of 1.6 by 1 m.
fn tank() -> (Liquid, Census) {
    let water = Liquid::water(PARTICLE, vec3(-0.8, 0.0, -0.5), vec3(0.8, 1.2, 0.5));
    (water.with_capacity(8192).with_foam_capacity(4096), Census::default())
}

fn filling(depth: f32) -> (Pour, Transform) {
    (Pour::new(Cuboid::new(1.6, depth, 1.0)), at(0.0, 0.5 * depth, 0.0))
}

#[test]
fn a_light_crate_floats_at_its_draft_in_a_tank_that_is_turned() {
    let mut stage = Stage::new();
    let pool = stage.spawn((tank(), at(3.0, 1.0, 0.0).with_rotation(Quat::from_rotation_y(1.0))));
    stage.spawn((filling(0.4), ChildOf(pool)));
    let (size, density) = (vec3(0.6, 0.3, 0.6), 300.0);
    let mass = size.element_product() * density;
    let floats = Floats::new(mass, mass * (size.x * size.x + size.y * size.y) / 12.0);
    let mut place =
        at(3.0, 1.6, 0.0).with_rotation(Quat::from_rotation_y(1.0) * Quat::from_rotation_z(0.2));
    let body = stage.spawn((EffectCollider::new(Cuboid::from_size(size)), floats, place));
    let (mut velocity, mut spin, mut heights) = (Vec3::ZERO, Vec3::ZERO, Vec::new());
    for _ in 0..240 {
        let (linear, angular) = stage.get::<Buoyancy>(body).impulse(DT, velocity, spin).unwrap();
        // It is moored, so that it meets no wall.
        velocity.y += DT * GRAVITY.y + linear.y / mass;
        spin += angular / floats.moment_of_inertia;
        place.translation += DT * velocity;
        place.rotate(Quat::from_scaled_axis(DT * spin));
        stage.insert(body, place);
        stage.run(1);
        heights.push(place.translation.y - 1.0);
    }
    let draft = size.y * density / 1000.0;
    let level = 0.4 + draft * size.x * size.z / 1.6;
    for height in &heights[180..] {
        assert_near(*height, level - draft + 0.5 * size.y, 0.5 * PARTICLE);
    }
    assert!(place.up().y > 0.995, "{place:?}");
    assert_eq!(stage.get::<Census>(pool).count, 32 * 8 * 20);
    stage.assert_no_errors();
}

#[test]
fn it_is_drawn_with_its_foam_by_every_camera_and_leaves_by_an_open_side() {
    let mut stage = Stage::new();
    stage.floor();
    stage.sun(vec3(0.4, 1.0, 0.6));
    let water = tank().0.with_foam(4.0).with_foam_color(LinearRgba::RED.into());
    let blue = LiquidMaterial::water().with_color(Color::srgb(0.0, 0.2, 0.9));
    let pool =
        stage.spawn((water.clone(), Metaballs::new(blue), Census::default(), at(1.0, 0.0, 0.0)));
    stage.spawn((filling(0.2), ChildOf(pool)));
    let tap = stage.spawn((Stream::new(5.0 * Vec3::NEG_Y, 0.08), at(1.0, 1.0, 0.0)));
    stage.run(20);
    stage.insert(pool, EffectPaused);
    for mode in MODES {
        let camera = stage.camera(mode, vec3(1.0, 1.6, 1.6), Vec3::X);
        let picture = stage.picture(&format!("water-{mode:?}"));
        let over_tank = (0..400)
            .map(|i| vec3(0.3 + 0.07 * (i % 20) as f32, 0.25, 0.04 * (i / 20) as f32 - 0.4));
        let colors: Vec<Vec3> = over_tank.map(|it| picture.at(stage.pixel(camera, it))).collect();
        let blues = colors.iter().filter(|it| it.z > 1.5 * it.x).count();
        let reds = colors.iter().filter(|it| it.x > 1.5 * it.z).count();
        assert!(blues > 100 && reds > 5, "{mode:?}: {blues} and {reds}");
        stage.despawn(camera);
    }
    stage.despawn(tap);
    let mut sides = [LiquidSide::Wall; 6];
    sides[2] = LiquidSide::Open;
    stage.world_mut().entity_mut(pool).insert(water.with_sides(sides)).remove::<EffectPaused>();
    stage.run(40);
    assert_eq!(stage.get::<Census>(pool).count, 0);
    stage.assert_no_errors();
}

#[test]
fn it_rinses_the_bubbles_that_it_reaches() {
    let mut stage = Stage::new();
    let pet = stage.prop(Sphere::new(0.3), Color::WHITE, 0.4 * Vec3::Y);
    stage.insert(pet, (Bubbles::new(400), WipeProgress::default(), EffectCollider::from_mesh()));
    stage.spawn((tank(), Rinses));
    // It stands about as high as the pet's middle.
    stage.spawn(filling(0.4));
    stage.run(20);
    assert_near(stage.get::<WipeProgress>(pet).clean, 0.5, 0.15);
    stage.assert_no_errors();
}

#[test]
fn a_ferrofluid_on_its_entity_and_a_body_without_mass_are_errors() {
    let mut stage = Stage::new();
    let both = stage.spawn((tank(), Ferrofluid::new(0.1).with_capacity(16)));
    stage.spawn(tank());
    let body = stage.spawn((EffectCollider::new(Sphere::new(0.2)), Floats::new(0.0, 1.0)));
    stage.run(2 * LATENCY);
    assert!(stage.get::<EffectError>(both).0.contains("with a `Ferrofluid`"));
    assert!(stage.get::<EffectError>(body).0.starts_with("Floats: mass is 0"));
}
