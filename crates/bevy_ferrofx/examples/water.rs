//! A wave and a tap in a pool, in which a light crate floats.

mod common;

use bevy::prelude::*;
use bevy_ferrofx::prelude::*;

const CRATE_SIDE: f32 = 0.5;
const GRAVITY: Vec3 = vec3(0.0, -9.81, 0.0);

/// Stands in for a physics engine's rigid body.
#[derive(Component, Default)]
struct Body {
    velocity: Vec3,
    spin: Vec3,
}

fn main() {
    common::app(vec3(0.0, 2.8, 4.6), 0.2 * Vec3::Y)
        .add_systems(Startup, setup)
        .add_systems(Update, (float, turn_off_when_full))
        .run();
}

fn setup(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let water = Liquid::water(0.05, vec3(-2.0, 0.0, -1.2), vec3(2.0, 2.4, 1.2));
    let blue = LiquidMaterial::water().with_color(Color::srgb(0.35, 0.7, 0.78));
    commands.spawn((water, Metaballs::new(blue), Census::default()));
    commands.spawn(Pour::new(Cuboid::new(4.0, 0.6, 2.4)));
    commands.spawn((Pour::new(Cuboid::new(0.8, 1.0, 2.4)), Transform::from_xyz(-1.6, 0.8, 0.0)));
    commands.spawn((Stream::new(vec3(-2.0, 0.0, 0.0), 0.12), Transform::from_xyz(1.8, 1.5, -0.5)));
    commands.spawn((
        Mesh3d(meshes.add(Cuboid::from_length(CRATE_SIDE))),
        MeshMaterial3d(materials.add(Color::srgb(0.7, 0.45, 0.2))),
        Transform::from_xyz(0.3, 0.8, 0.3),
        EffectCollider::from_mesh(),
        Floats::new(40.0, 40.0 * CRATE_SIDE * CRATE_SIDE / 6.0),
        Body::default(),
    ));
}

fn float(time: Res<Time>, body: Single<(&mut Transform, &mut Body, &Floats, &Buoyancy)>) -> Result {
    let (mut place, mut body, floats, buoyancy) = body.into_inner();
    let dt = time.delta_secs().clamp(1e-4, 0.05);
    let (linear, angular) = buoyancy.impulse(dt, body.velocity, body.spin)?;
    body.velocity += dt * GRAVITY + linear / floats.mass;
    body.spin += angular / floats.moment_of_inertia;
    let free = place.translation + dt * body.velocity;
    place.translation = free.clamp(vec3(-1.6, 0.5 * CRATE_SIDE, -0.8), vec3(1.6, 2.0, 0.8));
    body.velocity += (place.translation - free) / dt;
    place.rotate(Quat::from_scaled_axis(dt * body.spin));
    Ok(())
}

fn turn_off_when_full(census: Single<&Census>, mut stream: Single<&mut Stream>) {
    if census.count > 46_000 {
        stream.velocity = Vec3::ZERO;
    }
}
