//! A stream runs over a ring, and a magnet under the floor drags the liquid around it.

mod common;

use bevy::prelude::*;
use bevy_ferrofx::prelude::*;

fn main() {
    common::app(vec3(0.0, 1.6, 2.8), 0.3 * Vec3::Y)
        .add_systems(Startup, setup)
        .add_systems(Update, (circle, turn_off_when_full))
        .run();
}

fn setup(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    commands.spawn((Ferrofluid::new(0.05), Census::default()));
    commands.spawn((Stream::new(2.0 * Vec3::NEG_Y, 0.1), Transform::from_xyz(0.25, 1.2, 0.0)));
    commands.spawn(Magnet::dipole(0.85));
    commands.spawn((
        Mesh3d(meshes.add(Torus::new(0.15, 0.4))),
        MeshMaterial3d(materials.add(Color::srgb(0.9, 0.5, 0.2))),
        EffectCollider::from_mesh(),
        Transform::from_xyz(0.0, 0.6, 0.0),
    ));
}

fn circle(time: Res<Time>, mut magnet: Single<&mut Transform, With<Magnet>>) {
    magnet.translation = Quat::from_rotation_y(0.3 * time.elapsed_secs()) * vec3(0.4, -0.7, 0.0);
}

fn turn_off_when_full(census: Single<&Census>, mut stream: Single<&mut Stream>) {
    if census.count > 2500 {
        stream.velocity = Vec3::ZERO;
    }
}
