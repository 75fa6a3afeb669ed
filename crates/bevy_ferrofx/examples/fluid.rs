//! Two plumes of dye rise around a turning paddle, on a flat sheet.

mod common;

use bevy::prelude::*;
use bevy_ferrofx::prelude::*;

fn main() {
    common::app(vec3(0.0, 1.6, 4.5), 1.6 * Vec3::Y)
        .add_systems(Startup, setup)
        .add_systems(Update, turn)
        .run();
}

fn setup(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let smoke = Fluid::upright(UVec2::splat(128), 3.0)
        .with_dye_scale(3)
        .with_edges([FluidEdge::Open; 4])
        .with_buoyancy(Vec3::Y)
        .with_vorticity(5.0)
        .with_density_dissipation(0.2);
    commands.spawn((smoke, FluidSheet::default(), Transform::from_xyz(0.0, 1.6, 0.0)));
    for (x, color) in [(-0.3, Color::srgb(0.9, 0.1, 0.3)), (0.3, Color::srgb(1.0, 0.8, 0.1))] {
        let chimney = Brush::new(Sphere::new(0.1)).with_emit(5.0).with_color(color);
        commands.spawn((chimney, Transform::from_xyz(x, 0.4, 0.0)));
    }
    let paddle = Cuboid::new(0.9, 0.08, 0.3);
    commands.spawn((
        Mesh3d(meshes.add(paddle)),
        MeshMaterial3d(materials.add(Color::WHITE)),
        EffectCollider::new(paddle),
        Transform::from_xyz(0.0, 1.5, 0.0),
        Paddle,
    ));
}

#[derive(Component)]
struct Paddle;

fn turn(time: Res<Time>, mut paddle: Single<&mut Transform, With<Paddle>>) {
    paddle.rotate_z(time.delta_secs());
}
