//! Gold and water, each a few entities that melt into one surface.

mod common;

use bevy::color::palettes::css::GOLD;
use bevy::prelude::*;
use bevy_ferrofx::prelude::*;

fn main() {
    common::app(vec3(0.0, 2.0, 5.0), Vec3::Y)
        .add_systems(Startup, setup)
        .add_systems(Update, swirl)
        .run();
}

fn setup(mut commands: Commands) {
    let gold = LiquidMaterial::chrome().with_color(GOLD.into());
    for (x, material) in [(-1.2, gold), (1.2, LiquidMaterial::water())] {
        let balls = Children::spawn(SpawnIter((0..6).map(|_| Metaball::new(0.3))));
        commands.spawn((Metaballs::new(material), Transform::from_xyz(x, 1.0, 0.0), balls));
    }
}

fn swirl(time: Res<Time>, mut balls: Query<&mut Transform, With<Metaball>>) {
    for (index, mut ball) in balls.iter_mut().enumerate() {
        let angles = vec3(1.0, 1.3, 0.7) * (time.elapsed_secs() + 9.0 * index as f32);
        ball.translation = 0.6 * angles.map(f32::sin);
    }
}
