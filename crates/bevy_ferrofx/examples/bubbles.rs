//! Lather that the mouse wipes off. Give a glTF file and perhaps its scale, and it plays the file's
//! first animation: `cargo run --example bubbles -- pet.glb 0.5`.

mod common;

use bevy::prelude::*;
use bevy_ferrofx::prelude::*;

fn main() {
    common::app(vec3(2.6, 1.6, 2.0), 0.7 * Vec3::Y)
        .add_systems(Startup, setup)
        .add_systems(Update, (play, wipe, show_progress))
        .run();
}

#[derive(Resource)]
struct Clip(Handle<AnimationClip>);

fn setup(mut commands: Commands, assets: Res<AssetServer>) -> Result {
    let soap = (
        Bubbles::new(3000).with_seen_from(Some(Vec3::Y)),
        BubbleStyle::lather(),
        BubbleDrift::new(4.0),
    );
    let mut pet = commands.spawn((soap, WipeProgress::default()));
    if let Some((file, scale)) = common::model()? {
        pet.insert((
            WorldAssetRoot(assets.load(GltfAssetLabel::Scene(0).from_asset(file.clone()))),
            scale,
        ));
        commands.insert_resource(Clip(assets.load(GltfAssetLabel::Animation(0).from_asset(file))));
    } else {
        let material =
            MeshMaterial3d::<StandardMaterial>(assets.add(Color::srgb(0.9, 0.5, 0.2).into()));
        pet.insert((
            Mesh3d(assets.add(Torus::new(0.3, 0.8).into())),
            material,
            Transform::from_xyz(0.0, 0.7, 0.0),
        ));
    }
    Ok(())
}

fn play(
    mut commands: Commands,
    mut players: Query<(Entity, &mut AnimationPlayer), Added<AnimationPlayer>>,
    clip: If<Res<Clip>>,
    assets: Res<AssetServer>,
) {
    for (entity, mut player) in &mut players {
        let (graph, node) = AnimationGraph::from_clip(clip.0.0.clone());
        player.play(node).repeat();
        commands.entity(entity).insert(AnimationGraphHandle(assets.add(graph)));
    }
}

fn wipe(
    camera: Single<(&Camera, &GlobalTransform)>,
    window: Single<&Window>,
    buttons: Res<ButtonInput<MouseButton>>,
    mut wipes: MessageWriter<Wipe>,
    mut last: Local<Option<Ray3d>>,
) {
    let pointer = window.cursor_position().filter(|_| buttons.pressed(MouseButton::Left));
    let ray = pointer.and_then(|pointer| camera.0.viewport_to_world(camera.1, pointer).ok());
    wipes.write_batch(ray.map(|ray| Wipe::new(last.unwrap_or(ray), ray, 0.1)));
    *last = ray;
}

fn show_progress(
    progress: Single<&WipeProgress, Changed<WipeProgress>>,
    mut window: Single<&mut Window>,
) {
    window.title = format!("{:.0}% clean", 100.0 * progress.clean);
}
