//! The floor, the light and the camera that the examples share.

use std::path::PathBuf;

use bevy::prelude::*;
use bevy::render::render_resource::{
    Extent3d, TextureDimension, TextureFormat, TextureViewDescriptor, TextureViewDimension,
};
use bevy_ferrofx::prelude::*;

/// An app whose camera looks at `target`, over a floor that is a collider.
pub fn app(eye: Vec3, target: Vec3) -> App {
    let set_stage = move |mut commands: Commands,
                          mut meshes: ResMut<Assets<Mesh>>,
                          mut materials: ResMut<Assets<StandardMaterial>>,
                          mut images: ResMut<Assets<Image>>| {
        let sky = sky(&mut images);
        commands.spawn((
            Camera3d::default(),
            sky,
            Transform::from_translation(eye).looking_at(target, Vec3::Y),
        ));
        commands.spawn((
            DirectionalLight { illuminance: 4000.0, shadow_maps_enabled: true, ..default() },
            Transform::from_xyz(3.0, 4.0, 2.0).looking_at(Vec3::ZERO, Vec3::Y),
        ));
        commands.spawn((
            Mesh3d(meshes.add(Plane3d::new(Vec3::Y, Vec2::splat(100.0)))),
            MeshMaterial3d(materials.add(Color::srgb(0.3, 0.36, 0.3))),
            EffectCollider::new(InfinitePlane3d::new(Vec3::Y)),
        ));
    };
    // A model that is named on the command line may lie anywhere.
    let assets =
        AssetPlugin { unapproved_path_mode: bevy::asset::UnapprovedPathMode::Allow, ..default() };
    let mut app = App::new();
    app.add_plugins((DefaultPlugins.set(assets), FerrofxPlugin))
        .insert_resource(ClearColor(Color::srgb(0.55, 0.68, 0.85)))
        .add_systems(Startup, set_stage);
    app
}

/// Liquids and bubbles are mostly seen by what they reflect, so this sky has a sharp horizon.
fn sky(images: &mut Assets<Image>) -> EnvironmentMapLight {
    const SIDE: u32 = 64;
    let [zenith, horizon, ground] =
        [[0.62, 0.72, 0.9], [1.0, 1.0, 1.0], [0.2, 0.22, 0.18]].map(Srgba::from_f32_array_no_alpha);
    let texel = |index: u32| {
        let on_face = (uvec2(index % SIDE, index / SIDE % SIDE).as_vec2() + 0.5) / SIDE as f32;
        let way = (1.0 - 2.0 * on_face).extend(1.0).normalize();
        // A cube's third face is its top, and its fourth its bottom.
        let height = [way.y, way.y, way.z, -way.z, way.y, way.y][(index / (SIDE * SIDE)) as usize];
        if height > 0.0 { horizon.mix(&zenith, height.sqrt()) } else { ground }.to_u8_array()
    };
    let size = Extent3d { width: SIDE, height: SIDE, depth_or_array_layers: 6 };
    let bytes = (0..6 * SIDE * SIDE).flat_map(texel).collect();
    let mut sharp =
        Image::new(size, TextureDimension::D2, bytes, TextureFormat::Rgba8UnormSrgb, default());
    sharp.texture_view_descriptor =
        Some(TextureViewDescriptor { dimension: Some(TextureViewDimension::Cube), ..default() });
    let blurred = EnvironmentMapLight::hemispherical_gradient(
        images,
        zenith,
        horizon.mix(&ground, 0.4),
        ground,
    );
    EnvironmentMapLight { specular_map: images.add(sharp), intensity: 1200.0, ..blurred }
}

/// The file that the command line names, and the scale that follows it.
#[allow(dead_code, reason = "not every example takes a model")]
pub fn model() -> Result<Option<(PathBuf, Transform)>> {
    let mut arguments = std::env::args().skip(1);
    let Some(file) = arguments.next() else { return Ok(None) };
    let scale = arguments.next().map_or(Ok(1.0), |scale| scale.parse())?;
    Ok(Some((std::path::absolute(file)?, Transform::from_scale(Vec3::splat(scale)))))
}
