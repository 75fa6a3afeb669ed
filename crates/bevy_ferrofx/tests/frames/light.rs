//! A matt metaball beside a sphere of Bevy's own, which is the reference for all light.

use bevy::asset::RenderAssetUsages;
use bevy::camera::Exposure;
use bevy::camera::visibility::RenderLayers;
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::light::atmosphere::ScatteringMedium;
use bevy::light::{Atmosphere, NotShadowCaster};
use bevy::pbr::AtmosphereSettings;
use bevy::render::render_resource::{
    Extent3d, TextureDimension, TextureFormat, TextureViewDescriptor, TextureViewDimension,
};

use crate::stage::*;

const COLOR: Color = Color::linear_rgb(0.7, 0.5, 0.3);
const MESH: Vec3 = vec3(-0.9, 1.0, 0.0);
const BALL: Vec3 = vec3(0.9, 1.0, 0.0);
const EYE: Vec3 = vec3(0.0, 3.2, 4.2);
const MIDDLE: Vec3 = vec3(0.0, 0.5, 0.0);

/// The scene is symmetric, as long as its lights are.
fn twins() -> (Stage, [Entity; 2]) {
    let mut stage = Stage::new();
    stage.floor();
    let mesh = stage.prop(Sphere::new(0.5).mesh().ico(12).unwrap(), COLOR, MESH);
    let ball = stage.spawn((matt(COLOR), Metaball::new(0.5), Transform::from_translation(BALL)));
    (stage, [mesh, ball])
}

/// Holds the metaball to the sphere within 10% in each channel, and returns the sphere's colour.
#[track_caller]
fn compare(stage: &mut Stage, camera: Entity, name: &str) -> (Vec3, Picture) {
    let picture = stage.picture(name);
    let [mesh, ball] = [MESH, BALL].map(|center| picture.around(stage.pixel(camera, center), 19.0));
    println!("{name}: sphere {mesh:.4}, metaball over sphere {:.3}", ball / mesh);
    assert!(mesh.min_element() > 0.005 && mesh.max_element() < 0.95, "{name}: {mesh}");
    assert!((ball / mesh).abs_diff_eq(Vec3::ONE, 0.1), "{name}: {ball} against {mesh}");
    stage.assert_no_errors();
    (mesh, picture)
}

/// The floor where a light at a place puts each one's shadow.
fn shadows(stage: &Stage, camera: Entity, picture: &Picture, light: Vec3) -> [f32; 2] {
    [MESH, BALL].map(|center| {
        let on_floor = center + (center - light) * center.y / (light.y - center.y);
        picture.around(stage.pixel(camera, on_floor), 4.0).x
    })
}

#[test]
fn a_metaball_is_as_bright_as_a_sphere_in_sun_and_under_a_roof_and_casts_its_shadow() {
    let (mut stage, _) = twins();
    let toward = vec3(0.0, 1.0, 0.2).normalize();
    stage.sun(toward);
    let roof = stage.prop(Cuboid::new(8.0, 0.1, 5.0), Color::WHITE, vec3(0.0, 4.0, 0.0));
    for mode in MODES {
        let camera = stage.camera(mode, EYE, MIDDLE);
        stage.insert(roof, Visibility::Hidden);
        let (in_sun, picture) = compare(&mut stage, camera, &format!("sun-{mode:?}"));
        let [by_mesh, by_ball] = shadows(&stage, camera, &picture, 1e4 * toward);
        let open = picture.around(stage.pixel(camera, vec3(0.0, 0.0, 1.0)), 4.0).x;
        assert!(by_ball < 0.15 * open, "{by_ball} against {open}");
        assert_near(by_ball, by_mesh, 0.1 * by_mesh);

        stage.insert(roof, Visibility::Visible);
        let (in_shade, _) = compare(&mut stage, camera, &format!("roof-{mode:?}"));
        assert!(in_shade.x < 0.2 * in_sun.x);
        stage.despawn(camera);
    }
}

#[test]
fn it_follows_every_way_of_tone_mapping_and_the_exposure_without_hdr() {
    use Tonemapping::*;
    let (mut stage, _) = twins();
    stage.sun(vec3(0.0, 1.0, 0.8));
    let camera = stage.camera(Mode::Usual, EYE, MIDDLE);
    for method in [
        None,
        Reinhard,
        ReinhardLuminance,
        AcesFitted,
        AgX,
        SomewhatBoringDisplayTransform,
        BlenderFilmic,
        KhronosPbrNeutral,
    ] {
        stage.insert(camera, method);
        compare(&mut stage, camera, &format!("tone-{method:?}"));
    }
    stage.insert(camera, None);
    let (usual, _) = compare(&mut stage, camera, "");
    stage.insert(camera, Exposure { ev100: Exposure::default().ev100 + 2.0 });
    assert_near(compare(&mut stage, camera, "exposure").0.x, usual.x / 4.0, 0.01);
}

#[test]
fn lamps_and_further_suns_light_it_and_take_its_shadow() {
    let (mut stage, _) = twins();
    let camera = stage.linear_camera(EYE, MIDDLE);
    let place = vec3(0.0, 4.0, 0.6);
    let aimed = Transform::from_translation(place).looking_at(Vec3::ZERO, Vec3::X);
    let point = PointLight { intensity: 300_000.0, shadow_maps_enabled: true, ..default() };
    let spot = SpotLight {
        intensity: 300_000.0,
        shadow_maps_enabled: true,
        inner_angle: 0.2,
        outer_angle: 0.7,
        ..default()
    };
    // These take up layers of the same textures, so each light must find its own.
    let aside = at(0.0, 3.0, -3.0).looking_at(vec3(0.0, 0.0, -5.0), Vec3::Y);
    stage.spawn((PointLight { range: 2.0, ..point }, at(0.0, 0.5, -3.0)));
    stage.spawn((PointLight { range: 2.0, shadow_maps_enabled: false, ..point }, aside));
    stage.spawn((SpotLight { outer_angle: 0.3, ..spot }, aside));
    let first_sun =
        DirectionalLight { illuminance: 3000.0, shadow_maps_enabled: true, ..default() };
    stage.spawn((first_sun, Transform::default().looking_to(Vec3::Y, Vec3::X)));
    let roof = stage.prop(Cuboid::new(4.0, 0.05, 2.0), Color::WHITE, vec3(0.0, 3.0, 0.3));

    for name in ["point", "spot", "second-sun"] {
        let (light, from) = match name {
            "point" => (stage.spawn((point, aimed)), place),
            "spot" => (stage.spawn((spot, aimed)), place),
            _ => (stage.sun(place), 1e4 * place),
        };
        stage.insert(roof, Visibility::Hidden);
        let (lit, picture) = compare(&mut stage, camera, name);
        let [by_mesh, by_ball] = shadows(&stage, camera, &picture, from);
        assert!(by_ball < 0.2 * picture.around(stage.pixel(camera, Vec3::ZERO), 4.0).x, "{name}");
        assert_near(by_ball, by_mesh, 0.1 * by_mesh);
        stage.insert(roof, Visibility::Visible);
        assert!(compare(&mut stage, camera, &format!("{name}-roof")).0.x < 0.25 * lit.x);
        stage.despawn(light);
    }
}

#[test]
fn it_casts_from_far_above_the_picture_and_only_where_a_mesh_would() {
    let (mut stage, [mesh, ball]) = twins();
    let sun = stage.sun(Vec3::Y);
    let camera = stage.linear_camera(EYE, MIDDLE);
    stage.insert(mesh, Transform::from_translation(MESH.with_y(60.0)));
    stage.insert(ball, Transform::from_translation(BALL.with_y(60.0)));
    let floor = |stage: &mut Stage, name| {
        let picture = stage.picture(name);
        shadows(stage, camera, &picture, 1e6 * Vec3::Y)
    };
    let [by_mesh, by_ball] = floor(&mut stage, "high-casters");
    assert_near(by_ball, by_mesh, 0.1 * by_mesh);

    stage.insert(ball, NotShadowCaster);
    assert!(floor(&mut stage, "")[1] > 5.0 * by_mesh);
    stage.world_mut().entity_mut(ball).remove::<NotShadowCaster>().insert(RenderLayers::layer(1));
    assert!(floor(&mut stage, "")[1] > 5.0 * by_mesh);
    stage.insert(sun, RenderLayers::from_layers(&[0, 1]));
    assert_near(floor(&mut stage, "")[1], by_mesh, 0.1 * by_mesh);
}

fn cubemap(faces: [[u8; 4]; 6]) -> Image {
    let size = Extent3d { width: 1, height: 1, depth_or_array_layers: 6 };
    let data = faces.concat();
    let image = Image::new(
        size,
        TextureDimension::D2,
        data,
        TextureFormat::Rgba8Unorm,
        RenderAssetUsages::default(),
    );
    let view = TextureViewDescriptor { dimension: Some(TextureViewDimension::Cube), ..default() };
    Image { texture_view_descriptor: Some(view), ..image }
}

#[test]
fn the_environment_map_lights_it_and_shows_in_a_mirror() {
    let (mut stage, [mesh, ball]) = twins();
    let camera = stage.linear_camera(EYE, MIDDLE);
    let [grey, red, green, blue] =
        [[90, 90, 90, 255], [255, 40, 40, 255], [40, 255, 40, 255], [40, 40, 255, 255]];
    let diffuse_map = stage.add(cubemap([grey, grey, red, grey, green, blue]));
    let specular_map = stage.add(cubemap([grey, grey, blue, grey, red, green]));
    let light = EnvironmentMapLight { diffuse_map, specular_map, intensity: 700.0, ..default() };
    let turns = [Quat::IDENTITY, Quat::from_rotation_x(1.2)];
    let seen = turns.map(|rotation| {
        stage.insert(camera, EnvironmentMapLight { rotation, ..light.clone() });
        compare(&mut stage, camera, "environment").0
    });
    assert!(seen[0].distance(seen[1]) > 0.05);

    let mirror = StandardMaterial {
        base_color: COLOR,
        metallic: 1.0,
        perceptual_roughness: 0.1,
        ..default()
    };
    let mirror = stage.add::<StandardMaterial>(mirror);
    stage.insert(mesh, MeshMaterial3d(mirror));
    stage.insert(
        ball,
        Metaballs::new(LiquidMaterial::chrome().with_color(COLOR).with_roughness(0.1)),
    );
    compare(&mut stage, camera, "environment-mirror");
}

#[test]
fn glass_fog_and_bubbles_look_the_same_with_and_without_hdr() {
    let (mut stage, [mesh, _]) = twins();
    stage.sun(vec3(0.4, 1.0, 0.5));
    stage.spawn((Metaballs::new(LiquidMaterial::water()), Metaball::new(0.6), at(0.4, 1.3, 1.2)));
    stage.spawn((Fog::new(0.6).with_jitter(0.0).with_extinction(1.0), EffectPaused));
    stage.insert(mesh, (Bubbles::new(60), EffectPaused));
    for (method, [with, without]) in [
        (Tonemapping::TonyMcMapface, [Mode::HdrMsaa, Mode::Usual]),
        (Tonemapping::AcesFitted, [Mode::Hdr, Mode::Plain]),
        (Tonemapping::AgX, [Mode::Hdr, Mode::Plain]),
    ] {
        let [with, without] = [with, without].map(|mode| {
            let camera = stage.camera(mode, EYE, MIDDLE);
            stage.insert(camera, method);
            let picture = stage.picture(&format!("clear-{method:?}-{mode:?}"));
            stage.despawn(camera);
            picture
        });
        let mut differences = with.differences(&without);
        differences.sort_by(f32::total_cmp);
        let (mean, nearly_all) =
            (with.mean_difference(&without), differences[differences.len() * 99 / 100]);
        println!(
            "{method:?}: {mean:.2} levels on average, and {nearly_all:.0} at the 99th percentile"
        );
        // Bevy's dither alone is a level, and it resolves edges before the curve or after it.
        assert!(mean < 1.5 && nearly_all < 8.0);
    }
    stage.assert_no_errors();
}

#[test]
fn under_an_atmosphere_the_sun_reddens_and_sets_for_it_too() {
    let (mut stage, _) = twins();
    let air = stage.add(ScatteringMedium::default());
    stage.spawn(Atmosphere::earth(air));
    let camera = stage.linear_camera(EYE, MIDDLE);
    stage.insert(camera, AtmosphereSettings::default());
    let sun = stage.sun(Vec3::Y);
    let [noon, dusk, night] = [50.0_f32, 5.0, -3.0].map(|degrees| {
        let toward = Quat::from_rotation_x(-degrees.to_radians()) * Vec3::Z;
        stage.insert(sun, Transform::default().looking_to(-toward, Vec3::X));
        compare(&mut stage, camera, &format!("atmosphere-{degrees}")).0
    });
    assert!(dusk.x / dusk.z > 1.5 * noon.x / noon.z && night.x < 0.1 * noon.x);

    // The sky is drawn in a pass of its own, and must not be added over an effect.
    stage.insert(sun, Transform::default().looking_to(Vec3::NEG_Y, Vec3::X));
    stage.insert(camera, Transform::from_translation(EYE));
    let soot =
        Fluid::upright(UVec2::ONE, 0.5).with_ambient_density(9.0).with_ambient_color(Color::BLACK);
    stage.spawn((
        soot,
        FluidSheet::default(),
        Transform::from_translation(EYE + vec3(0.0, 0.6, -3.0)),
    ));
    let picture = stage.picture("atmosphere-sky");
    let [before_sky, sky] =
        [0.0, 1.0].map(|x| picture.at(stage.pixel(camera, EYE + vec3(x, 0.6, -3.0))).z);
    assert!(before_sky < 0.1 * sky, "{before_sky} against {sky}");
}
