//! A bad setting logs one error that names it, and costs only its own effect or tool.

use bevy::asset::RenderAssetUsages;
use bevy::render::settings::{WgpuSettings, WgpuSettingsPriority};

use crate::life::spawn_every_effect;
use crate::liquid::liquid;
use crate::stage::*;

#[test]
fn each_bad_setting_is_logged_once_on_its_own_entity() {
    let mut stage = Stage::new();
    stage.insert_resource(GlobalAmbientLight { brightness: 4000.0, ..default() });
    let camera = stage.linear_camera(6.0 * Vec3::Z, Vec3::ZERO);
    stage.spawn((matt(Color::WHITE), children![Metaball::new(0.5)]));
    let pool = stage.spawn((liquid(), Pour::new(Sphere::new(0.2)), Visibility::Hidden));
    stage.spawn(Fluid::flat(UVec2::splat(8), 1.0));
    let ball = Mesh3d(stage.add(Sphere::new(0.5)));
    stage.spawn((ball.clone(), Bubbles::new(9), Deformable::default(), Visibility::Hidden));
    let mut gone = Mesh::from(Cuboid::default());
    gone.asset_usage = RenderAssetUsages::RENDER_WORLD;
    let gone = Mesh3d(stage.add(gone));
    let good = stage.picture("");

    let negative = EffectShape::from(Sphere { radius: -1.0 });
    let small = Fluid::flat(UVec2::splat(8), 1.0);
    let bad = [
        (stage.spawn(Ferrofluid::new(-1.0)), "Ferrofluid: particle_size is -1"),
        (
            stage.spawn((Metaballs::default().with_downscale(9), Metaball::new(1.0))),
            "Metaballs: downscale is 9",
        ),
        (stage.spawn(Metaball::new(f32::NAN)), "Metaball: radius is NaN"),
        (stage.spawn(Magnet::dipole(1.0).with_strength(99.0)), "Magnet: strength is 99"),
        (
            stage.spawn(EffectCollider::new(Sphere::default()).with_friction(2.0)),
            "EffectCollider: friction is 2",
        ),
        (stage.spawn(Stream::new(Vec3::Y, -1.0)), "Stream: radius is -1"),
        (stage.spawn(Pour::new(negative)), "Pour: "),
        (stage.spawn(Drain::new(negative)), "Drain: "),
        (stage.spawn(LiquidSensor::new(negative)), "LiquidSensor: "),
        (stage.spawn(Sponge::new(negative)), "Sponge: "),
        (stage.spawn(small.clone().with_vorticity(-1.0)), "Fluid: vorticity is -1"),
        (stage.spawn((small.clone(), Fog::new(1.0).with_steps(0))), "Fog: steps is 0"),
        (stage.spawn((small, FluidSheet::default().with_opacity(-1.0))), "FluidSheet: "),
        (stage.spawn(Brush::default().with_emit(-1.0)), "Brush: emit is -1"),
        (stage.spawn((FluidProbe::default(), at(f32::NAN, 0.0, 0.0))), "FluidProbe: "),
        (stage.spawn(Deformer::taper(Vec3::Y, 5.0)), "Deformer: "),
        (
            stage.spawn((ball.clone(), Deformable::default().with_resolution(0))),
            "Deformable: resolution is 0",
        ),
        (
            stage.spawn((
                ball.clone(),
                Bubbles::new(9).with_region(BubbleRegion::Bones("Tail".into())),
            )),
            "Tail",
        ),
        (
            stage.spawn((ball, Bubbles::new(9), BubbleStyle::default().with_foam(2.0))),
            "BubbleStyle: ",
        ),
        (stage.spawn((gone, Bubbles::new(9))), "MAIN_WORLD"),
        (stage.spawn(Rinses), "Rinses: it belongs beside a `Liquid` or a `Ferrofluid`"),
        (camera, "FilmGrain: amount is 7"),
    ];
    stage.insert(camera, FilmGrain::new(7.0));
    for (index, (entity, _)) in bad.iter().enumerate() {
        stage.insert(*entity, Name::new(format!("bad {index}")));
    }
    stage.run(20);
    for (index, (entity, words)) in bad.iter().enumerate() {
        let lines = logged(&format!("(bad {index})"));
        assert!(lines.len() == 1 && lines[0].contains(words), "{words}: {lines:#?}");
        assert!(stage.get::<EffectError>(*entity).0.contains(words));
    }
    assert_eq!(stage.world_mut().query::<&EffectError>().iter(stage.world()).count(), bad.len());
    assert!(stage.picture("") == good && stage.get::<Census>(pool).count > 20);
}

#[test]
fn a_liquid_outlasts_a_bad_setting_and_its_error_goes_when_that_is_mended() {
    let mut stage = Stage::new();
    let pool = stage.spawn((liquid(), Name::new("mended")));
    let pour = stage.spawn(Pour::new(Sphere::new(0.2)));
    stage.run(LATENCY);
    stage.despawn(pour);
    let count = stage.get::<Census>(pool).count;
    for frame in 0..12 {
        stage.insert(pool, liquid().0.with_particle_size(-(frame as f32)));
        stage.run(1);
    }
    stage.insert(pool, liquid().0);
    stage.run(15);
    stage.assert_no_errors();
    assert_eq!(logged("(mended)").len(), 1);
    assert!(count > 20 && stage.get::<Census>(pool).count == count);
}

#[test]
fn a_collider_that_never_gets_a_mesh_is_reported_and_holds_nothing_up() {
    let mut stage = Stage::new();
    let pool = stage.spawn((liquid(), Pour::new(Sphere::new(0.2))));
    let empty = stage.spawn(EffectCollider::from_mesh());
    stage.run_until(|stage| stage.get::<Census>(pool).count > 0);
    assert!(stage.get::<EffectError>(empty).0.contains("Mesh3d"));
}

#[test]
fn a_device_without_compute_shaders_gets_one_error() {
    let settings = WgpuSettings {
        priority: WgpuSettingsPriority::WebGL2,
        limits: bevy::render::settings::WgpuLimits::downlevel_webgl2_defaults(),
        ..default()
    };
    let mut stage = Stage::with(SIZE, settings, |_| ());
    spawn_every_effect(&mut stage);
    stage.run(5);
    assert_eq!(logged("no compute shaders").len(), 1);
}
