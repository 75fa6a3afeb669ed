//! Ferrofluid and fog among Bevy's meshes, in its HDR, reverse-Z, multisampled view.
//!
//! With the `window` feature it opens a window. Without, it checks one frame, and writes it to the
//! file that is named on the command line.

#[cfg(not(feature = "window"))]
mod check;
mod plugin;

use bevy::camera::Hdr;
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::prelude::*;
use bevy::render::render_resource::TextureUsages;
use plugin::{FerrofxPlugin, Stage};

const SUN: Vec3 = Vec3::new(-0.4, 0.8, 0.5);
const NEAR_POST: Vec3 = Vec3::new(-0.35, 0.0, 1.7);
const FAR_POST: Vec3 = Vec3::new(0.3, 0.0, -1.6);

#[cfg(feature = "window")]
fn main() {
    let follow_time = |time: Res<Time>, mut stage: ResMut<Stage>| {
        (stage.dt, stage.magnet.x) = (time.delta_secs(), 0.3 * time.elapsed_secs().sin());
    };
    App::new().add_plugins((DefaultPlugins, scene)).add_systems(Update, follow_time).run();
}

#[cfg(not(feature = "window"))]
fn main() -> Result {
    check::run()
}

fn scene(app: &mut App) {
    app.add_plugins(FerrofxPlugin)
        .insert_resource(Stage {
            dt: 1.0 / 30.0,
            magnet: -0.6 * Vec3::Y,
            sun_direction: SUN,
            is_hidden: false,
        })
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
    // Fog reads the depth.
    let depth_texture_usages =
        (TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING).into();
    commands.spawn((
        Camera3d { depth_texture_usages, ..default() },
        Hdr,
        Msaa::Sample4,
        Tonemapping::SomewhatBoringDisplayTransform,
        Transform::from_xyz(0.0, 1.9, 4.2).looking_at(0.6 * Vec3::Y, Vec3::Y),
    ));
}
