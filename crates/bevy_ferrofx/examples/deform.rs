//! A tower that twists and sways. Give a glTF file and perhaps its scale to bend that instead:
//! `cargo run --example deform -- house.glb 1.0`.

mod common;

use bevy::prelude::*;
use bevy_ferrofx::prelude::*;

fn main() {
    common::app(vec3(4.0, 3.0, 6.0), 1.6 * Vec3::Y)
        .add_systems(Startup, setup)
        .add_systems(Update, sway)
        .run();
}

fn setup(mut commands: Commands, assets: Res<AssetServer>) -> Result {
    let mut building =
        commands.spawn(Deformable::default().with_pin_base(true).with_subdivide(Some(20_000)));
    if let Some((file, scale)) = common::model()? {
        building.insert((
            WorldAssetRoot(assets.load(GltfAssetLabel::Scene(0).from_asset(file))),
            scale,
        ));
    } else {
        let material =
            MeshMaterial3d::<StandardMaterial>(assets.add(Color::srgb(0.9, 0.5, 0.2).into()));
        let tower = Mesh3d(assets.add(Cuboid::new(1.0, 3.5, 1.0).into()));
        building.insert((tower, material, Transform::from_xyz(0.0, 1.75, 0.0)));
    }
    commands.spawn(Deformer::twist(3.5 * Vec3::Y, 0.0));
    commands.spawn(Deformer::bend(3.5 * Vec3::Y, Vec3::X, 0.0).with_order(1));
    Ok(())
}

fn sway(time: Res<Time>, mut deformers: Query<&mut Deformer>) {
    for mut deformer in &mut deformers {
        deformer.strength = 0.6 * (time.elapsed_secs() + deformer.order as f32).sin();
    }
}
