//! Effects before and behind each other, and Bevy's own clear meshes.

use bevy::core_pipeline::tonemapping::Tonemapping;

use crate::stage::*;

#[test]
fn a_surface_has_no_dark_outline_against_fog() {
    let mut stage = Stage::new();
    let white = LiquidMaterial::default().with_color(Color::BLACK).with_emission(Color::WHITE);
    stage.spawn((Metaballs::new(white), Metaball::new(0.5), at(0.0, 2.0, 0.0)));
    let glowing = Fog::new(1.0).with_detail(0.0).with_extinction(20.0).with_color(Color::BLACK);
    stage.spawn(glowing.with_emission(Color::WHITE));
    for mode in MODES {
        let camera = stage.camera(mode, vec3(0.0, 5.0, 0.5), Vec3::ZERO);
        let picture = stage.picture(&format!("outline-{mode:?}"));
        let darkest = picture.pixels.iter().map(|it| it.x).fold(1.0, f32::min);
        assert!(darkest > 0.95 * picture.pixels[0].x && darkest > 0.4, "{mode:?}: {darkest}");
        stage.despawn(camera);
    }
}

#[test]
fn lather_hides_a_transparent_mesh_behind_it_and_shows_through_glass_before_it() {
    let mut stage = Stage::new();
    stage.insert_resource(GlobalAmbientLight { brightness: 1500.0, ..default() });
    let camera = stage.camera(Mode::Usual, 3.0 * Vec3::Z, Vec3::ZERO);
    stage.insert(camera, Tonemapping::Reinhard);
    // The mesh has no material, so only the foam is seen.
    let ball = Mesh3d(stage.add(Sphere::new(0.5)));
    stage.spawn((
        ball,
        Bubbles::new(1500),
        BubbleStyle::lather().with_large_share(0.0),
        EffectPaused,
    ));
    let middle = SIZE.as_vec2() / 2.0;
    let alone = stage.picture("").around(middle, 15.0);
    let curtain = StandardMaterial {
        unlit: true,
        ..StandardMaterial::from(Color::srgba(1.0, 0.0, 0.0, 0.8))
    };
    let glass =
        StandardMaterial { specular_transmission: 1.0, perceptual_roughness: 0.0, ..default() };
    for (name, material, z) in [("curtain", curtain, -1.5), ("glass", glass, 1.0)] {
        let pane = (
            Mesh3d(stage.add(Rectangle::new(3.0, 0.7))),
            MeshMaterial3d::<StandardMaterial>(stage.add(material)),
        );
        let pane = stage.spawn((pane, at(0.0, 0.0, z)));
        let seen = stage.picture(name).around(middle, 15.0);
        assert!(
            alone.x > 0.2 && (seen / alone).abs_diff_eq(Vec3::ONE, 0.3),
            "{name}: {seen} against {alone}"
        );
        stage.despawn(pane);
    }
}
