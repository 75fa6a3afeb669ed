//! Several cameras, temporal anti-aliasing and the prepass.

use bevy::asset::uuid_handle;
use bevy::camera::visibility::RenderLayers;
use bevy::camera::{ScalingMode, Viewport};
use bevy::core_pipeline::prepass::{DeferredPrepass, DepthPrepass, MotionVectorPrepass};
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::pbr::{DefaultOpaqueRendererMethod, ScreenSpaceAmbientOcclusion};
use bevy::render::camera::TemporalJitter;
use bevy::render::render_resource::AsBindGroup;
use bevy::shader::ShaderRef;

use crate::stage::*;

/// Two cameras in one place, each on half of the picture and on its own layer.
pub fn side_by_side(
    stage: &mut Stage,
    mode: Mode,
    eye: Vec3,
    target: Vec3,
    layers: [usize; 2],
) -> [Entity; 2] {
    [0, 1].map(|half| {
        let size = SIZE / uvec2(2, 1);
        let viewport = Viewport {
            physical_position: uvec2(half * size.x, 0),
            physical_size: size,
            ..default()
        };
        let settings = Camera { viewport: Some(viewport), order: half as isize, ..default() };
        let camera = stage.camera(mode, eye, target);
        stage.insert(camera, (settings, RenderLayers::layer(layers[half as usize])));
        camera
    })
}

/// A white sphere on layer 0, and its twin of a metaball on layer 1.
fn glowing_twins(stage: &mut Stage) -> [Entity; 2] {
    let material = StandardMaterial {
        base_color: Color::BLACK,
        reflectance: 0.0,
        emissive: LinearRgba::WHITE,
        ..default()
    };
    let mesh = Mesh3d(stage.add(Sphere::new(0.5).mesh().ico(30).unwrap()));
    let material = MeshMaterial3d(stage.add::<StandardMaterial>(material));
    let glow = LiquidMaterial::default().with_color(Color::BLACK).with_emission(Color::WHITE);
    stage.insert_resource(GlobalAmbientLight::NONE);
    [
        stage.spawn((mesh, material)),
        stage.spawn((Metaballs::new(glow), Metaball::new(0.5), RenderLayers::layer(1))),
    ]
}

#[test]
fn two_cameras_show_one_simulation_at_its_usual_pace() {
    let fall = |is_split: bool| {
        let mut stage = Stage::new();
        stage.sun(vec3(0.3, 1.0, 0.5));
        let (eye, target) = (vec3(0.0, 0.0, 5.0), Vec3::ZERO);
        let cameras = side_by_side(&mut stage, Mode::Usual, eye, target, [0, 0]);
        if !is_split {
            stage.despawn(cameras[1]);
        }
        stage.run(8);
        let liquid = Ferrofluid::new(0.1).with_gravity(-2.0 * Vec3::Y).with_air_resistance(0.0);
        stage.spawn((liquid, matt(Color::WHITE).with_jitter(0.0), Pour::new(Sphere::new(0.4))));
        stage.run(29);
        let shot = stage.shoot();
        // It has fallen for a second.
        let expected = stage.pixel(cameras[0], Vec3::NEG_Y);
        (stage.collect(shot, &format!("cameras-{is_split}")).halves(), expected)
    };
    let (([alone, _], _), ([left, right], expected)) = (fall(false), fall(true));
    let rows: Vec<f32> = left.iter().filter(|it| it.1.x > 0.005).map(|it| it.0.y).collect();
    assert_near(rows.iter().sum::<f32>() / rows.len() as f32, expected.y, 2.0);
    assert!(left == alone);
    assert!(left.differences(&right).iter().all(|&levels| levels < 1.5), "only the dither differs");
}

#[test]
fn a_metaball_takes_the_same_jitter_as_a_mesh() {
    let flat = OrthographicProjection {
        scaling_mode: ScalingMode::FixedVertical { viewport_height: 2.0 },
        ..OrthographicProjection::default_3d()
    };
    for projection in [Projection::default(), flat.into()] {
        let mut stage = Stage::new();
        glowing_twins(&mut stage);
        let cameras = side_by_side(&mut stage, Mode::Plain, 3.0 * Vec3::Z, Vec3::ZERO, [0, 1]);
        let centers = [Vec2::ZERO, vec2(0.4, -0.3)].map(|offset| {
            for camera in cameras {
                stage.insert(
                    camera,
                    (projection.clone(), Tonemapping::None, TemporalJitter { offset }),
                );
            }
            stage.picture("").halves().map(|half| half.blot().1)
        });
        let [by_mesh, by_ball] = [0, 1].map(|half| centers[1][half] - centers[0][half]);
        assert!(
            by_mesh.length() > 0.4 && by_ball.distance(by_mesh) < 0.1,
            "{by_ball} against {by_mesh}"
        );
    }
}

#[test]
fn under_taa_a_silhouette_is_as_still_as_a_meshs_and_leaves_no_trail() {
    for mode in [Mode::Taa, Mode::HdrTaa] {
        let mut stage = Stage::new();
        let twins = glowing_twins(&mut stage);
        let camera = stage.camera(mode, 3.0 * Vec3::Z, Vec3::ZERO);
        stage.insert(camera, RenderLayers::from_layers(&[0, 1]));
        let place = |stage: &mut Stage, y: f32| {
            stage.insert(twins[0], at(-1.0, y, 0.0));
            stage.insert(twins[1], at(1.0, y, 0.0));
        };
        place(&mut stage, 0.0);
        stage.run(40);
        let frames = stage.film(9, &format!("still-{mode:?}"), |_, _| ());
        let unrest = |half: usize| {
            let change =
                |pair: &[Picture]| pair[0].halves()[half].mean_difference(&pair[1].halves()[half]);
            frames.windows(2).map(change).sum::<f32>()
        };
        let wander = |half: usize| {
            let center = |frame: &Picture| frame.halves()[half].blot().1;
            frames.iter().map(|it| center(it).distance(center(&frames[0]))).fold(0.0, f32::max)
        };
        let [mesh, ball] = [0, 1].map(|half| vec2(unrest(half), wander(half)));
        println!("{mode:?}: change and wander in pixels {ball:.3}, and the mesh's {mesh:.3}");
        assert!(ball.cmple(1.1 * mesh).all());

        let moving = stage.film(10, &format!("moving-{mode:?}"), |stage, frame| {
            place(stage, 0.05 * frame as f32)
        });
        let [mesh, ball] = moving[9].halves().map(|half| half.blot());
        assert_near(ball.0, mesh.0, 0.02 * mesh.0);
        assert_near(ball.1.y, mesh.1.y, 0.3);
    }
}

/// Shows the prepass: motion in red and green, and depth in blue.
#[derive(Asset, AsBindGroup, Clone, TypePath)]
struct PrepassViewer {}

const VIEWER: Handle<Shader> = uuid_handle!("6f6c0c7e-2f0b-4c55-9a53-0d5f1f0b7a11");

impl Material for PrepassViewer {
    fn fragment_shader() -> ShaderRef {
        VIEWER.into()
    }

    fn alpha_mode(&self) -> AlphaMode {
        AlphaMode::Blend
    }
}

#[test]
fn the_prepass_gets_the_depth_and_the_motion_that_a_mesh_gives_it() {
    let mut stage = Stage::with(SIZE, default(), |app| {
        _ = app.add_plugins(MaterialPlugin::<PrepassViewer>::default())
    });
    let source = "#import bevy_pbr::prepass_utils::{prepass_depth, prepass_motion_vector}
        @fragment fn fragment(@builtin(position) at: vec4f) -> @location(0) vec4f {
            return vec4f(10.0 * prepass_motion_vector(at, 0u) + 0.25, 10.0 * prepass_depth(at, 0u), 1.0);
        }";
    stage
        .world_mut()
        .resource_mut::<Assets<Shader>>()
        .insert(&VIEWER, Shader::from_wgsl(source, "viewer"))
        .unwrap();
    let [mesh, ball] = glowing_twins(&mut stage);
    stage.world_mut().entity_mut(ball).remove::<Metaball>();
    let inner = stage.spawn((Metaball::new(0.5), ChildOf(ball)));
    let pane = (
        Mesh3d(stage.add(Rectangle::new(9.0, 9.0))),
        MeshMaterial3d(stage.add::<PrepassViewer>(PrepassViewer {})),
    );
    stage.spawn((pane, at(0.0, 0.0, 2.0)));

    for mode in [Mode::Hdr, Mode::Usual] {
        let camera = stage.camera(mode, 3.0 * Vec3::Z, Vec3::ZERO);
        stage.insert(
            camera,
            (
                RenderLayers::from_layers(&[0, 1]),
                DepthPrepass,
                MotionVectorPrepass,
                Tonemapping::None,
            ),
        );
        stage.run(8);
        // The effect, the ball within it and the camera all move.
        let frames = stage.film(3, &format!("prepass-{mode:?}"), |stage, frame| {
            let way = 0.04 * frame as f32;
            stage.insert(mesh, at(-1.0 + way, -0.5 * way, 0.0));
            stage.insert(ball, at(1.0 + way, 0.0, 0.0));
            stage.insert(inner, at(0.0, -0.5 * way, 0.0));
            stage.insert(camera, at(0.0, way, 3.0));
        });
        let [by_mesh, by_ball] = [-1.0, 1.0]
            .map(|x| frames[2].around(stage.pixel(camera, vec3(x + 0.08, -0.04, 0.0)), 12.0));
        assert!(
            by_mesh.cmpgt(Vec3::splat(0.3)).all() && by_ball.abs_diff_eq(by_mesh, 0.01),
            "{by_ball} against {by_mesh}"
        );
        stage.despawn(camera);
    }
}

#[test]
fn ambient_occlusion_darkens_the_floor_around_a_metaball_also_when_deferred() {
    for is_deferred in [false, true] {
        let mut stage = Stage::new();
        if is_deferred {
            stage.insert_resource(DefaultOpaqueRendererMethod::deferred());
        }
        stage.insert_resource(GlobalAmbientLight { brightness: 3000.0, ..default() });
        stage.floor();
        stage.prop(Sphere::new(0.5), Color::WHITE, vec3(-0.9, 0.3, 0.0));
        stage.spawn((matt(Color::WHITE), Metaball::new(0.5), at(0.9, 0.3, 0.0)));
        let camera = stage.linear_camera(vec3(0.0, 1.2, 3.0), Vec3::ZERO);
        stage.insert(camera, ScreenSpaceAmbientOcclusion::default());
        if is_deferred {
            stage.insert(camera, DeferredPrepass);
        }
        let picture = stage.picture(&format!("occlusion-{is_deferred}"));
        let floor = |x, z| picture.around(stage.pixel(camera, vec3(x, 0.0, z)), 3.0).x;
        let [open, by_mesh, by_ball] = [floor(0.0, 1.0), floor(-0.9, 0.55), floor(0.9, 0.55)];
        assert!(by_mesh < 0.9 * open, "{by_mesh} against {open}");
        assert_near(by_ball, by_mesh, 0.3 * (open - by_mesh));
    }
}

#[test]
fn grain_is_on_its_own_camera_and_keeps_the_brightness() {
    let mut stage = Stage::new();
    stage.insert_resource(ClearColor(Color::linear_rgb(0.3, 0.3, 0.3)));
    let cameras = side_by_side(&mut stage, Mode::Plain, Vec3::Z, Vec3::ZERO, [0, 0]);
    stage.insert(cameras[1], FilmGrain::new(0.3));
    let [plain, grainy] = stage.picture("grain").halves();
    assert!(plain.pixels.iter().all(|it| *it == plain.pixels[0]));
    assert!(grainy.mean_difference(&plain) > 3.0);
    assert_near(grainy.blot().0, plain.blot().0, 0.01 * plain.blot().0);
}
