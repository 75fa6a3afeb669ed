use bevy::{color::palettes::css::*, prelude::*};
use bevy_ferrofx::prelude::*;

fn main() {
    App::new().add_plugins((DefaultPlugins, FerrofxPlugin)).add_systems(Startup, setup).run();
}

fn setup(mut commands: Commands, mut images: ResMut<Assets<Image>>) {
    let eye = Transform::from_xyz(0.0, 1.0, 1.8).looking_at(0.2 * Vec3::Y, Vec3::Y);
    let sky = EnvironmentMapLight::hemispherical_gradient(&mut images, WHITE, BLACK, BLACK);
    commands.spawn((Camera3d::default(), eye, EnvironmentMapLight { intensity: 2e3, ..sky }));
    commands
        .spawn((DirectionalLight::default(), Transform::default().looking_to(-Vec3::ONE, Vec3::Y)));
    commands.insert_resource(ClearColor(SILVER.into()));
    commands.spawn(Ferrofluid::new(0.05));
    commands.spawn((Pour::new(Sphere::new(0.4)), Transform::from_xyz(0.0, 0.5, 0.0)));
    commands.spawn(EffectCollider::new(InfinitePlane3d::new(Vec3::Y)));
    commands.spawn((Magnet::dipole(0.9), Transform::from_xyz(0.0, -0.7, 0.0)));
}
