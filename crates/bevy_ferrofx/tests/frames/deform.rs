//! Meshes that Bevy draws, bent on the GPU.

use crate::stage::*;

const ANGLE: f32 = 0.4;

fn lit_stage(eye: Vec3, target: Vec3) -> (Stage, Entity) {
    let mut stage = Stage::new();
    stage.insert_resource(GlobalAmbientLight { brightness: 500.0, ..default() });
    stage.sun(vec3(1.0, 0.6, 0.8));
    let camera = stage.camera(Mode::Plain, eye, target);
    (stage, camera)
}

#[test]
fn a_leaning_tower_looks_like_a_sheared_one_and_stands_up_again() {
    let (mut stage, _) = lit_stage(vec3(3.0, 2.0, 4.0), Vec3::Y);
    let tower = stage.spawn((
        Deformable::default(),
        at(0.0, 0.0, 0.0).with_rotation(Quat::from_rotation_y(0.3)),
    ));
    let block = stage.prop(Cuboid::default(), Color::srgb(0.9, 0.5, 0.1), Vec3::Y);
    let place = at(0.0, 1.0, 0.0).with_scale(vec3(-0.5, 2.0, 1.0));
    stage.insert(block, (place, ChildOf(tower)));
    // Mirroring turns its triangles over.
    let material: MeshMaterial3d<StandardMaterial> = stage.get(block);
    stage
        .world_mut()
        .resource_mut::<Assets<StandardMaterial>>()
        .get_mut(&material)
        .unwrap()
        .cull_mode = None;
    let source: Mesh3d = stage.get(block);
    let straight = stage.picture("");
    let lean = stage.spawn((Deformer::lean(3.0 * Vec3::Y, Vec3::X, ANGLE), ChildOf(tower)));
    let leaning = stage.picture("leaning");

    stage.despawn(lean);
    stage.world_mut().entity_mut(tower).remove::<Deformable>();
    assert!(stage.picture("").mean_difference(&straight) < 0.01);
    assert_eq!(stage.get::<Mesh3d>(block), source);

    let mut sheared = Mesh::from(Cuboid::new(0.5, 2.0, 1.0)).translated_by(Vec3::Y);
    let corners = sheared.attribute(Mesh::ATTRIBUTE_POSITION).unwrap().as_float3().unwrap();
    let corners: Vec<_> = corners.iter().map(|&[x, y, z]| [x + y * ANGLE.tan(), y, z]).collect();
    sheared.insert_attribute(Mesh::ATTRIBUTE_POSITION, corners);
    let sheared = Mesh3d(stage.add(sheared.with_computed_normals()));
    stage.insert(block, (sheared, Transform::IDENTITY));
    let expected = stage.picture("sheared");
    assert!(expected.beyond(&straight, 2) > 300);
    assert!(leaning.mean_difference(&expected) < 0.1, "{}", leaning.mean_difference(&expected));
    stage.assert_no_errors();
}

#[test]
fn a_subdivided_pole_curves_into_a_view_that_its_rest_is_outside_of() {
    // A quarter circle of length 4 ends this far up and to the side.
    let radius = 8.0 / std::f32::consts::PI;
    let (mut stage, camera) = lit_stage(vec3(radius, radius, 1.5), vec3(radius, radius, 0.0));
    let pole = stage.prop(
        Mesh::from(Cuboid::new(0.2, 4.0, 0.2)).translated_by(2.0 * Vec3::Y),
        Color::WHITE,
        Vec3::ZERO,
    );
    let twin: (Mesh3d, MeshMaterial3d<StandardMaterial>) = (stage.get(pole), stage.get(pole));
    let twin = stage.spawn((twin, at(radius + 0.6, 0.0, 0.0)));
    stage.insert(pole, Deformable::default().with_subdivide(Some(2000)));
    stage.spawn(Deformer::bend(4.0 * Vec3::Y, Vec3::X, std::f32::consts::FRAC_PI_2));
    stage.run(LATENCY);
    let picture = stage.picture("pole");
    let is_seen = |x: f32, y: f32| picture.at(stage.pixel(camera, vec3(x, y, 0.1))).x > 0.01;
    for angle in [1.25_f32, 1.4, 1.54] {
        let on_arc =
            |radius_here: f32| (radius - radius_here * angle.cos(), radius_here * angle.sin());
        assert_eq!(
            [-0.15, 0.0, 0.15].map(|out| on_arc(radius + out)).map(|(x, y)| is_seen(x, y)),
            [false, true, false]
        );
    }
    assert!(is_seen(radius + 0.6, radius), "another user of the same mesh stays straight: {twin}");
    stage.assert_no_errors();
}

#[test]
#[ignore = "needs FERROFX_MODELS"]
fn gltf_buildings_keep_their_look_until_they_are_bent() {
    for (file, scale) in
        [("Quaternius_Inn.glb", 1.0), ("Kenney_building-small-a/building-small-a.glb", 3.0)]
    {
        let (mut stage, _) = lit_stage(vec3(4.0, 3.0, 6.0), 1.5 * Vec3::Y);
        let house = stage.model(file, Transform::from_scale(Vec3::splat(scale)));
        let plain = stage.picture("");
        for subdivide in [None, Some(20_000)] {
            stage
                .insert(house, Deformable::default().with_pin_base(true).with_subdivide(subdivide));
            assert!(stage.picture("").mean_difference(&plain) < 0.1, "{file}");
            let twist = stage.spawn(Deformer::twist(3.0 * Vec3::Y, 0.6));
            let bent = stage.picture(&format!("twisted-{}-{}", &file[..6], subdivide.is_some()));
            assert!(bent.mean_difference(&plain) > 1.0);
            stage.insert(house, DeformOverlay::default());
            assert!(stage.picture(&format!("overlay-{}", &file[..6])).mean_difference(&bent) > 1.0);
            stage.world_mut().entity_mut(house).remove::<DeformOverlay>();
            stage.despawn(twist);
        }
        stage.assert_no_errors();
    }
}

#[test]
fn a_deformer_stays_with_its_building_when_that_is_no_longer_deformable() {
    let (mut stage, _) = lit_stage(vec3(0.0, 1.0, 6.0), Vec3::Y);
    let [first, second] = [-2.0, 2.0]
        .map(|x| stage.prop(Cuboid::new(1.0, 2.0, 1.0), Color::WHITE, vec3(x, 1.0, 0.0)));
    let straight = stage.picture("");
    stage
        .insert(first, (Deformable::default(), children![Deformer::lean(Vec3::Y, Vec3::X, ANGLE)]));
    stage.insert(second, Deformable::default());
    assert!(stage.picture("").mean_difference(&straight) > 0.5);
    stage.world_mut().entity_mut(first).remove::<Deformable>();
    assert!(stage.picture("").mean_difference(&straight) < 0.01);

    stage.insert(first, (Deformable::default(), ChildOf(second)));
    stage.run(LATENCY);
    assert!(stage.get::<EffectError>(first).0.contains("IgnoredByEffects"));
    stage.insert(first, IgnoredByEffects);
    stage.run(20);
    stage.assert_no_errors();
}
