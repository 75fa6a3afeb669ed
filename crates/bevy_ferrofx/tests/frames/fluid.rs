//! A fluid and its fog among Bevy's entities.

use std::f32::consts::PI;

use crate::stage::*;

#[test]
fn a_moving_brush_dyes_its_whole_path_and_drags_the_fluid_along() {
    let mut stage = Stage::new();
    // The sheet is turned and moved, and all that goes in and comes out is in the world.
    let place = at(10.0, 0.0, 0.0).with_rotation(Quat::from_rotation_z(0.5 * PI));
    let sheet = stage.spawn((Fluid::upright(UVec2::splat(48), 4.0), FluidSheet::default(), place));
    let red = Color::linear_rgb(1.0, 0.0, 0.0);
    let pen = stage
        .spawn((Brush::new(Sphere::new(0.2)).with_emit(10.0).with_color(red), at(8.5, 1.0, 0.0)));
    let paddle = stage.spawn((Brush::new(Sphere::new(0.4)).with_drag(200.0), at(8.5, -1.0, 0.0)));
    let probes = [(9.25, 1.0), (9.25, 1.8), (8.9, -1.0), (0.0, 0.0)];
    let [path, beside, wake, outside] =
        probes.map(|(x, y)| stage.spawn((FluidProbe::default(), at(x, y, 0.0))));
    stage.run(1);
    stage.insert(pen, at(10.0, 1.0, 0.0));
    stage.run(1);
    stage.despawn(pen);
    stage.run(LATENCY);
    // It covered the place for 0.4 / 1.5 of a frame.
    let dyed: FluidProbe = stage.get(path);
    assert_near(dyed.density, 10.0 * DT * 0.4 / 1.5, 0.015);
    assert!(dyed.fluid == Some(sheet) && dyed.dye.to_linear().green == 0.0);
    assert_eq!(
        (stage.get::<FluidProbe>(beside).density, stage.get::<FluidProbe>(outside).fluid),
        (0.0, None)
    );

    for frame in 1..=12 {
        stage.insert(paddle, at(8.5 + DT * frame as f32, -1.0, 0.0));
        stage.run(1);
    }
    assert!(
        stage.get::<FluidProbe>(wake).velocity.distance(Vec3::X) < 0.2,
        "{:?}",
        stage.get::<FluidProbe>(wake)
    );

    let camera = stage.linear_camera(vec3(10.0, 0.0, 6.0), vec3(10.0, 0.0, 0.0));
    let picture = stage.picture("sheet");
    let [on, off] = [1.0, 1.5].map(|y| picture.at(stage.pixel(camera, vec3(9.25, y, 0.0))));
    // The style's opacity is 3.
    assert!(
        on.abs_diff_eq(Vec3::X * (1.0 - (-3.0 * dyed.density).exp()), 0.03) && off == Vec3::ZERO,
        "{on}"
    );
}

#[test]
fn wind_pushes_a_mesh_downstream() {
    let mut stage = Stage::new();
    let edges =
        [FluidEdge::Inflow(Inflow::new(1.0)), FluidEdge::Open, FluidEdge::Slip, FluidEdge::Slip];
    stage.spawn(Fluid::flat(uvec2(64, 32), 6.0).with_edges(edges).with_viscosity(0.02));
    let post = stage.prop(Cylinder::new(0.3, 2.0), Color::WHITE, Vec3::NEG_X);
    stage.insert(
        post,
        (EffectCollider::from_mesh(), EffectForces::default(), FluidProbe::default()),
    );
    stage.run(60);
    // A cylinder's drag coefficient at a Reynolds number of 30 is 1.7, and more between walls.
    let drag = stage.get::<EffectForces>(post).fluid_force / (0.5 * 0.6);
    assert!((1.7..4.5).contains(&drag.x) && drag.z.abs() < 0.3, "{drag}");
    assert!(stage.get::<FluidProbe>(post).is_solid);
}

#[test]
fn fog_lies_on_a_floor_that_is_a_collider_stops_at_meshes_and_parts_for_a_burst() {
    let mut stage = Stage::new();
    let floor = stage.prop(Plane3d::new(Vec3::Y, Vec2::splat(10.0)), Color::BLACK, Vec3::ZERO);
    stage.insert(floor, EffectCollider::from_mesh());
    stage.prop(Cuboid::new(1.0, 4.0, 1.0), Color::linear_rgb(0.8, 0.0, 0.0), vec3(-3.0, 0.0, 0.0));
    stage.sun(vec3(0.2, 1.0, 0.2));
    stage.spawn((Fog::new(1.0), Fluid::fog_bank(UVec2::splat(48), 16.0, 1.0)));
    let camera = stage.camera(Mode::Usual, vec3(0.0, 9.0, 4.0), Vec3::ZERO);
    let before = stage.picture("fog");
    stage.send(Burst::new(vec3(2.0, 0.3, 0.0), 2.0));
    let after = stage.picture("fog-burst");
    let seen = |picture: &Picture, point| picture.around(stage.pixel(camera, point), 4.0);
    let (hole, top) = (vec3(2.0, 0.0, 0.0), vec3(-3.0, 2.0, 0.0));
    assert!(seen(&before, top).x > 5.0 * seen(&before, top).y);
    assert!(seen(&before, hole).y > 0.12 && seen(&after, hole).y < 0.4 * seen(&before, hole).y);
    stage.assert_no_errors();
}

#[test]
fn a_fog_follows_its_focus_and_lies_on_its_ground() {
    let mut stage = Stage::new();
    let plateau = stage.prop(Cuboid::new(20.0, 1.0, 20.0), Color::BLACK, vec3(50.0, 2.5, 0.0));
    stage.insert(plateau, (FluidGround::default(), EffectCollider::from_mesh()));
    stage.sun(Vec3::Y);
    let bank =
        stage.spawn((Fog::new(1.0).with_detail(0.0), Fluid::fog_bank(UVec2::splat(32), 16.0, 1.0)));
    let player = stage.spawn((FluidFocus, FluidProbe::default(), at(50.0, 3.0, 0.0)));
    let camera = stage.linear_camera(vec3(50.0, 3.5, 12.0), vec3(50.0, 3.5, 0.0));
    let picture = stage.picture("fog-on-ground");
    let probe: FluidProbe = stage.get(player);
    assert!(probe.fluid == Some(bank) && !probe.is_solid);
    let [within, above] =
        [3.3, 5.5].map(|y| picture.around(stage.pixel(camera, vec3(50.0, y, 0.0)), 2.0).y);
    assert!(within > 0.1 && above == 0.0, "{within} {above}");
    stage.assert_no_errors();
}
