//! Bubbles on meshes that Bevy animates. One camera sees the mesh and another the bubbles, and the
//! two silhouettes must agree.

use bevy::animation::{AnimatedBy, AnimationTargetId, animated_field};
use bevy::camera::visibility::{NoFrustumCulling, RenderLayers};
use bevy::mesh::VertexAttributeValues;
use bevy::mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes};

use crate::cameras::side_by_side;
use crate::stage::*;

/// Small, opaque and on the skin, so that they have its silhouette.
fn coat(count: u32, radius: f32) -> impl Bundle {
    let bubbles = Bubbles::new(count)
        .with_region(BubbleRegion::All)
        .with_radius(Some([radius; 2]))
        .with_lift(0.0);
    (bubbles, BubbleStyle::default().with_foam(1.0), RenderLayers::layer(1))
}

fn bright_stage() -> Stage {
    let mut stage = Stage::new();
    stage.insert_resource(GlobalAmbientLight { brightness: 8000.0, ..default() });
    stage
}

fn play(stage: &mut Stage, player: Entity, clip: Handle<AnimationClip>) {
    let (graph, node) = AnimationGraph::from_clip(clip);
    let mut playing = AnimationPlayer::default();
    playing.play(node).repeat();
    let graph = AnimationGraphHandle(stage.add(graph));
    stage.insert(player, (playing, graph));
}

/// In every frame, the bubbles cover that frame's mesh, and none is over two pixels from it.
fn assert_they_stay_on(stage: &mut Stage, name: &str) {
    stage.run(8);
    let frames = stage.film(12, name, |_, _| ());
    let halves: Vec<_> = frames.iter().map(Picture::halves).collect();
    let mut strays_if_late = 0;
    for pair in halves.windows(2) {
        let ([last_mesh, _], [mesh, bubbles]) = (&pair[0], &pair[1]);
        assert_eq!((bubbles.beyond(mesh, 2), mesh.beyond(bubbles, 1)), (0, 0), "{name}");
        strays_if_late += bubbles.beyond(last_mesh, 2) + last_mesh.beyond(bubbles, 1);
    }
    assert!(strays_if_late > 20, "{name} moves too little to show a frame's lag");
    stage.assert_no_errors();
}

#[test]
fn they_stay_on_a_skin_that_an_animation_bends() {
    let mut stage = bright_stage();
    let mut arm = Cylinder::new(0.25, 2.0).mesh().segments(8).build();
    let positions = arm.attribute(Mesh::ATTRIBUTE_POSITION).unwrap().as_float3().unwrap();
    let upper = positions.iter().map(|position| (position[1] + 0.5).clamp(0.0, 1.0));
    let weights: Vec<_> = upper.map(|upper| [1.0 - upper, upper, 0.0, 0.0]).collect();
    arm.insert_attribute(
        Mesh::ATTRIBUTE_JOINT_INDEX,
        VertexAttributeValues::Uint16x4(vec![[0, 1, 0, 0]; weights.len()]),
    );
    arm.insert_attribute(Mesh::ATTRIBUTE_JOINT_WEIGHT, weights);

    let root = stage.spawn((coat(30_000, 0.01), at(0.2, 0.0, 0.0).with_scale(Vec3::splat(0.9))));
    let target = AnimationTargetId::from_name(&Name::new("elbow"));
    let shoulder = stage.spawn((at(0.0, -1.0, 0.0), ChildOf(root)));
    let elbow = stage.spawn((at(0.0, 1.0, 0.0), target, AnimatedBy(root), ChildOf(shoulder)));
    let bind_poses =
        SkinnedMeshInverseBindposes::from(vec![Mat4::from_translation(Vec3::Y), Mat4::IDENTITY]);
    let skin =
        SkinnedMesh { inverse_bindposes: stage.add(bind_poses), joints: vec![shoulder, elbow] };
    // Bevy ignores the transform of a skinned mesh's own entity.
    let shown = stage.prop(arm, Color::WHITE, 7.0 * Vec3::X);
    stage.insert(shown, (skin, NoFrustumCulling, ChildOf(root)));

    let turns = [(0.0, -1.2), (0.5, 1.2), (1.0, -1.2)]
        .map(|(time, angle)| (time, Quat::from_rotation_z(angle)));
    let curve = AnimatableCurve::new(
        animated_field!(Transform::rotation),
        AnimatableKeyframeCurve::new(turns).unwrap(),
    );
    let mut clip = AnimationClip::default();
    clip.add_curve_to_target(target, curve);
    let clip = stage.add(clip);
    play(&mut stage, root, clip);
    side_by_side(&mut stage, Mode::Plain, 3.5 * Vec3::Z, Vec3::ZERO, [0, 1]);
    assert_they_stay_on(&mut stage, "arm");
}

#[test]
#[ignore = "needs FERROFX_MODELS"]
fn they_stay_on_gltf_scenes_with_skins_and_morph_targets() {
    const NUDGE: Vec3 = vec3(0.0, 1e-3, 0.0);
    for (file, clip, scale, radius, height) in [
        ("Fox.glb", 2, 0.015, 0.5, 0.6),
        ("Quaternius_ShibaInu.glb", 3, 0.5, 0.015, 0.7),
        ("AnimatedMorphCube.glb", 0, 0.7, 0.015, 0.0),
    ] {
        let mut stage = bright_stage();
        let root = stage.model(file, Transform::from_scale(Vec3::splat(scale)));
        stage.insert(root, coat(30_000, radius));
        let clip = stage
            .world()
            .resource::<AssetServer>()
            .load(GltfAssetLabel::Animation(clip).from_asset(file));
        let mut players = stage.world_mut().query_filtered::<Entity, With<AnimationPlayer>>();
        let player = players.single(stage.world()).unwrap();
        play(&mut stage, player, clip);
        stage
            .insert_resource(Time::<Virtual>::default())
            .world_mut()
            .resource_mut::<Time<Virtual>>()
            .set_relative_speed(3.0);
        side_by_side(
            &mut stage,
            Mode::Plain,
            vec3(3.5, height + 0.3, 0.8),
            height * Vec3::Y,
            [0, 1],
        );
        // Bevy 0.19 finds a mesh's morph targets only if it changes after its first visible frame.
        stage.run(2);
        stage.insert(root, Transform::from_scale(Vec3::splat(scale)).with_translation(NUDGE));
        assert_they_stay_on(&mut stage, file.trim_end_matches(".glb"));
    }
}

/// A unit square that faces +Z, with its left half named.
fn soapy_wall(stage: &mut Stage, bubbles: Bubbles) -> Entity {
    let wall = stage.spawn((bubbles, WipeProgress::default(), at(0.0, 5.0, 0.0)));
    for (name, x) in [("Left", -0.25), ("Right", 0.25)] {
        let half = stage.prop(Rectangle::new(0.5, 1.0), Color::WHITE, x * Vec3::X);
        stage.insert(half, (Name::new(name), ChildOf(wall)));
    }
    wall
}

#[test]
fn a_wipe_a_sponge_and_water_clean_the_area_that_they_cover() {
    let mut stage = Stage::new();
    let wall = soapy_wall(&mut stage, Bubbles::new(2000).with_radius(Some([0.001; 2])));
    stage.insert(wall, BubbleStyle::default().with_pops(true).with_leave_seconds(0.0));
    let clean = |stage: &mut Stage| {
        stage.run(LATENCY + 2);
        stage.get::<WipeProgress>(wall).clean
    };
    assert_eq!(clean(&mut stage), 0.0);

    let [from, to] = [-0.6, 0.6].map(|x| Ray3d::new(vec3(x, 5.3, 2.0), Dir3::NEG_Z));
    stage.send(Wipe::new(from, to, 0.05));
    let mut pops = Vec::new();
    for _ in 0..2 * LATENCY {
        stage.run(1);
        pops.extend(stage.take::<BubblePopped>());
    }
    assert_near(clean(&mut stage), 0.1, 0.02);
    assert_near(pops.len() as f32, 200.0, 40.0);
    assert!(pops.iter().all(|pop| pop.entity == wall && (pop.position.y - 5.3).abs() < 0.06));

    // It crosses the wall in one frame.
    let sponge = stage.spawn((Sponge::new(Cuboid::from_length(0.2)), at(-2.0, 4.8, 0.0)));
    stage.run(1);
    stage.insert(sponge, at(2.0, 4.8, 0.0));
    assert_near(clean(&mut stage), 0.3, 0.03);
    stage.insert(sponge, (Sponge::new(Sphere::new(5.0)).with_lathers(true), at(0.0, 5.0, 0.0)));
    assert_eq!(clean(&mut stage), 0.0);
    stage.despawn(sponge);

    let water = Ferrofluid::new(0.05).with_capacity(4096);
    stage.spawn((
        water,
        Rinses,
        EffectPaused,
        Pour::new(Cuboid::new(0.5, 1.2, 0.1)),
        at(0.3, 5.0, 0.0),
    ));
    assert_near(clean(&mut stage), 0.47, 0.05);
    stage.assert_no_errors();
}

#[test]
fn regions_go_by_names_and_a_new_style_keeps_what_was_wiped() {
    let mut stage = Stage::new();
    let wall =
        soapy_wall(&mut stage, Bubbles::new(500).without(BubbleRegion::Materials("Le*".into())));
    let sponge = stage.spawn((Sponge::new(InfinitePlane3d::new(Vec3::NEG_X)), at(0.0, 5.0, 0.0)));
    stage.run(LATENCY + 2);
    stage.despawn(sponge);
    stage.insert(wall, BubbleStyle::lather());
    stage.run(LATENCY + 2);
    assert_eq!(stage.get::<WipeProgress>(wall).clean, 1.0);
    stage.send(RestartEffect(wall));
    stage.run(LATENCY + 2);
    assert_eq!(stage.get::<WipeProgress>(wall).clean, 0.0);
}
