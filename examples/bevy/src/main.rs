//! Ferrofluid and fog among Bevy's meshes, with as few of Bevy's features as the plugin needs.
//!
//! With the `window` feature it opens a window. Without, it checks one frame, and writes it to the
//! file that is named on the command line.

#[cfg(not(feature = "window"))]
mod check;

use bevy::camera::Hdr;
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::prelude::*;
use bevy_ferrofx::prelude::*;

const SUN: Vec3 = Vec3::new(-0.4, 0.8, 0.5);
const NEAR_POST: Vec3 = Vec3::new(-0.35, 0.0, 1.7);
const FAR_POST: Vec3 = Vec3::new(0.3, 0.0, -1.6);

#[cfg(feature = "window")]
fn main() {
    let sway = |time: Res<Time>, mut magnet: Single<&mut Transform, With<Magnet>>| {
        magnet.translation.x = 0.3 * time.elapsed_secs().sin();
    };
    App::new().add_plugins((DefaultPlugins, scene)).add_systems(Update, sway).run();
}

#[cfg(not(feature = "window"))]
fn main() -> Result {
    check::run()
}

fn scene(app: &mut App) {
    app.add_plugins(FerrofxPlugin)
        .insert_resource(ClearColor(Color::linear_rgb(0.2, 0.3, 0.5)))
        .add_systems(Startup, spawn);
}

fn spawn(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    for (mesh, color, place) in [
        (
            Mesh::from(Cuboid::new(8.0, 0.2, 8.0)),
            Color::linear_rgb(0.04, 0.1, 0.04),
            -0.1 * Vec3::Y,
        ),
        (Cylinder::new(1.3, 1.0).into(), Color::linear_rgb(0.8, 0.7, 0.55), Vec3::ZERO),
        (Cuboid::new(0.2, 3.6, 0.2).into(), Color::linear_rgb(0.8, 0.03, 0.02), NEAR_POST),
        (Cuboid::new(0.4, 3.6, 0.4).into(), Color::linear_rgb(0.9, 0.6, 0.02), FAR_POST),
    ] {
        commands.spawn((
            Mesh3d(meshes.add(mesh)),
            MeshMaterial3d(materials.add(color)),
            Transform::from_translation(place),
        ));
    }
    commands.spawn((
        DirectionalLight { illuminance: 3500.0, ..default() },
        Transform::default().looking_to(-SUN, Vec3::Y),
    ));
    commands.spawn((
        Ferrofluid::new(0.08),
        children![
            (Pour::new(Sphere::new(0.56)), Transform::from_xyz(0.0, 1.1, 0.0)),
            (
                EffectCollider::new(InfinitePlane3d::new(Vec3::Y)),
                Transform::from_xyz(0.0, 0.5, 0.0)
            ),
            (Magnet::dipole(1.1), Transform::from_xyz(0.0, -0.6, 0.0)),
        ],
    ));
    commands.spawn((
        Fluid::flat(UVec2::splat(80), 8.0).with_ambient_density(1.0),
        Fog::new(0.55)
            .with_edge_fade(0.0)
            .with_extinction(3.0)
            .with_detail(0.8)
            .with_detail_size(1.0),
    ));
    commands.spawn((
        Camera3d::default(),
        Hdr,
        Msaa::Sample4,
        Tonemapping::SomewhatBoringDisplayTransform,
        Transform::from_xyz(0.0, 1.9, 4.2).looking_at(0.6 * Vec3::Y, Vec3::Y),
    ));
}
