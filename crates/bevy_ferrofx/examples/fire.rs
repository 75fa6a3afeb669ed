//! A camp fire lights the stones around it. Space sets off a grenade behind it.

mod common;

use bevy::prelude::*;
use bevy_ferrofx::prelude::*;

const BLAST_HEIGHT: f32 = 10.0;

#[derive(Component)]
struct Grenade;

fn main() {
    common::app(vec3(0.0, 1.6, 5.5), 1.5 * Vec3::Y)
        .add_systems(Startup, setup)
        .add_systems(Update, throw)
        .run();
}

fn setup(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    commands.spawn((
        Gas::campfire(3.0),
        GasEmitter::campfire(3.0),
        children![FireLight::default()],
    ));
    let stone = (
        Mesh3d(meshes.add(Sphere::new(0.13))),
        MeshMaterial3d(materials.add(Color::srgb(0.5, 0.48, 0.45))),
        EffectCollider::new(Sphere::new(0.13)),
    );
    for index in 0..12_u8 {
        let place =
            Quat::from_rotation_y(f32::from(index) * 30_f32.to_radians()) * vec3(0.55, 0.05, 0.0);
        commands.spawn((stone.clone(), Transform::from_translation(place)));
    }
    // It costs nothing until it is given an emitter.
    let far = Transform::from_xyz(4.0, 0.0, -12.0);
    commands.spawn((Grenade, Gas::explosion(BLAST_HEIGHT), far, children![FireLight::default()]));
}

fn throw(
    mut commands: Commands,
    keys: Res<ButtonInput<KeyCode>>,
    grenade: Single<Entity, With<Grenade>>,
) {
    if keys.just_pressed(KeyCode::Space) {
        commands.entity(*grenade).insert(GasEmitter::explosion(BLAST_HEIGHT));
    }
}
