//! Smoke and fire among Bevy's entities.

use std::f32::consts::PI;

use crate::stage::*;

/// A weightless gas from -1 to 1.
fn air() -> Gas {
    Gas::new(UVec3::ONE).with_box(-Vec3::ONE, Vec3::ONE, 12).with_buoyancy(Vec3::ZERO)
}

#[test]
fn a_jet_follows_its_entity_and_a_mesh_stops_its_smoke() {
    let mut stage = Stage::new();
    stage.spawn((air(), at(10.0, 0.0, 0.0).with_rotation(Quat::from_rotation_x(0.5 * PI))));
    let jet = GasEmitter::new(Sphere::new(0.3))
        .with_smoke(1.0)
        .with_velocity(2.0 * Vec3::Y)
        .with_drag(200.0);
    let nozzle = at(9.4, 0.0, 0.0).with_rotation(Quat::from_rotation_z(-0.5 * PI));
    let nozzle = stage.spawn((jet, nozzle, GasProbe::default()));
    let wall = stage.prop(Cuboid::new(0.02, 4.0, 4.0), Color::WHITE, vec3(10.4, 0.0, 0.0));
    stage.insert(wall, EffectCollider::from_mesh());
    let [before, behind] =
        [10.1, 10.7].map(|x| stage.spawn((GasProbe::default(), at(x, 0.0, 0.0))));
    stage.run(50);
    let velocity = stage.get::<GasProbe>(nozzle).velocity;
    assert!(velocity.normalize().distance(Vec3::X) < 0.1 && velocity.x > 1.0, "{velocity}");
    assert!(
        stage.get::<GasProbe>(before).smoke > 0.3 && stage.get::<GasProbe>(behind).smoke == 0.0
    );
    stage.assert_no_errors();
}

#[test]
fn a_burst_goes_off_once_for_each_change_where_the_focus_has_taken_the_grid() {
    let mut stage = Stage::new();
    let gas = stage.spawn(air());
    let puff = GasEmitter::new(Sphere::new(0.5)).with_smoke(1.0).with_rate(5.0).with_burst(true);
    let torch = stage.spawn((
        puff.clone(),
        GasFocus,
        GasProbe::default(),
        ActsOn(vec![gas]),
        at(30.0, 0.0, 0.0),
    ));
    for seconds in [0.1_f32, 0.2] {
        stage.run(20);
        assert_near(stage.get::<GasProbe>(torch).smoke, 1.0 - (-5.0 * seconds).exp(), 0.01);
        stage.insert(torch, puff.clone());
    }
    stage.insert(torch, puff.with_smoke(-1.0));
    stage.run(LATENCY);
    assert!(stage.world().get::<EffectError>(torch).is_some_and(|error| error.0.contains("smoke")));
}

#[test]
fn a_fire_light_makes_a_wall_as_bright_as_the_fire_would() {
    let mut stage = Stage::new();
    stage.insert_resource(GlobalAmbientLight::NONE);
    // A black ball at 1,800 K whose luminance is 2, two units from a white wall.
    let style =
        GasStyle::default().with_color(Color::BLACK).with_extinction(8.0).with_edge_fade_share(0.0);
    let ball =
        GasEmitter::new(Sphere::new(0.5)).with_smoke(2.0).with_heat(1507.0).with_rate(1000.0);
    let fire = stage.spawn((air().with_voxel_scale(3).with_style(style), ball, at(0.0, 0.0, 2.0)));
    let lamp = stage.spawn((FireLight::default(), ChildOf(fire)));
    stage.prop(Plane3d::new(Vec3::Z, Vec2::splat(5.0)), Color::WHITE, Vec3::ZERO);
    let camera = stage.linear_camera(vec3(4.0, 0.0, 5.0), Vec3::Z);
    stage.run(2 * LATENCY);
    let picture = stage.picture("fire-light");
    assert!(stage.get::<GlobalTransform>(lamp).translation().distance(2.0 * Vec3::Z) < 0.05);
    let [flame, wall] =
        [2.0 * Vec3::Z, Vec3::ZERO].map(|it| picture.around(stage.pixel(camera, it), 1.0));
    // A sphere fills the share (r / d)^2 of what a surface that faces it sees.
    assert_near(wall.y / flame.y / (0.5_f32 / 2.0).powi(2), 1.0, 0.25);
    stage.assert_no_errors();
}
