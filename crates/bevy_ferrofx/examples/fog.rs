//! A figure with a lantern walks through ground fog, between pillars. Space sets off a blast.

mod common;

use bevy::prelude::*;
use bevy_ferrofx::prelude::*;

fn main() {
    common::app(vec3(0.0, 4.0, 9.0), 0.5 * Vec3::Y)
        .add_systems(Startup, setup)
        .add_systems(Update, (walk, blast))
        .run();
}

fn setup(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    commands.spawn((
        Fog::new(1.0).with_distant_density(1.0),
        Fluid::fog_bank(UVec2::splat(160), 24.0, 1.5),
    ));
    let stone = MeshMaterial3d(materials.add(Color::srgb(0.6, 0.45, 0.35)));
    let pillar =
        (Mesh3d(meshes.add(Cylinder::new(0.4, 4.0))), stone.clone(), EffectCollider::from_mesh());
    for x in [-4.5, -1.0, 4.5] {
        commands.spawn((pillar.clone(), Transform::from_xyz(x, 2.0, 0.0)));
    }
    let body = Capsule3d::new(0.35, 1.0);
    let lantern =
        PointLight { color: Color::srgb(1.0, 0.4, 0.1), intensity: 100_000.0, ..default() };
    commands.spawn((
        Mesh3d(meshes.add(body)),
        stone,
        Brush::wake(body),
        children![(lantern, Transform::from_xyz(0.0, 0.0, -0.7))],
    ));
}

fn walk(time: Res<Time>, mut figure: Single<&mut Transform, With<Brush>>) {
    let turn = Quat::from_rotation_y(0.7 * time.elapsed_secs());
    **figure = Transform::from_translation(turn * vec3(3.0, 0.85, 0.0)).with_rotation(turn);
}

fn blast(keys: Res<ButtonInput<KeyCode>>, mut bursts: MessageWriter<Burst>) {
    if keys.just_pressed(KeyCode::Space) {
        bursts.write(Burst::new(vec3(1.0, 0.5, 0.0), 3.0));
    }
}
