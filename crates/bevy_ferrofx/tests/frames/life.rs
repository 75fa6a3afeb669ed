//! Spawning, hiding, pausing, changing and despawning.

use std::sync::{Arc, Mutex};

use bevy::camera::visibility::RenderLayers;
use bevy::render::render_resource::PollType;
use bevy::render::renderer::RenderDevice;
use bevy::render::settings::WgpuSettings;
use bevy::render::{Render, RenderApp, RenderPlugin, RenderSystems};

use crate::liquid::liquid;
use crate::stage::*;

/// One entity for each effect, below one root.
pub fn spawn_every_effect(stage: &mut Stage) -> Entity {
    let root = stage.spawn((Transform::default(), Visibility::default()));
    let rock = stage.prop(Cuboid::default(), Color::WHITE, vec3(1.0, 0.5, 0.0));
    stage.insert(
        rock,
        (
            EffectCollider::from_mesh(),
            EffectForces::default(),
            Floats::default(),
            Deformable::default(),
            DeformOverlay::default(),
        ),
    );
    let pet = stage.prop(Sphere::new(0.4), Color::WHITE, vec3(-1.0, 0.5, 0.0));
    stage.insert(
        pet,
        (Bubbles::new(50), BubbleStyle::lather(), BubbleDrift::default(), WipeProgress::default()),
    );
    let air = Fluid::fog_bank(UVec2::splat(16), 8.0, 1.0);
    let others = [
        stage.spawn((
            liquid().0.with_capacity(256),
            Census::default(),
            Pour::new(Sphere::new(0.2)),
            Rinses,
            at(0.0, 1.0, 0.0),
        )),
        stage.spawn((
            Liquid::phone(0.1, Vec3::splat(-0.6), Vec3::splat(0.6)).with_capacity(512),
            Census::default(),
            Pour::new(Sphere::new(0.3)),
            Rinses,
            at(0.0, 1.0, -1.0),
        )),
        stage.spawn((
            Metaballs::new(LiquidMaterial::glass()),
            Metaball::new(0.3),
            at(0.0, 0.5, 1.0),
        )),
        stage.spawn((Fog::phone(0.5), air, FluidSheet::default())),
        stage.spawn((
            Gas::phone(2.0).with_box(-Vec3::ONE, Vec3::ONE, 6),
            GasEmitter::campfire(2.0),
            GasProbe::default(),
            children![FireLight::default()],
        )),
        stage.spawn((
            Magnet::default(),
            Stream::default(),
            Deformer::default(),
            Brush::wake(Sphere::default()),
            FluidProbe::default(),
        )),
        stage.spawn((
            Drain::default(),
            LiquidSensor::default(),
            Sponge::default(),
            at(0.0, -1.0, 0.0),
        )),
    ];
    stage.world_mut().entity_mut(root).add_children(&[rock, pet]).add_children(&others);
    root
}

/// Each allocation's name and size, by the driver's allocator and not by the library's own count.
/// The pool of staging buffers is apart, since its size follows how many frames were in flight.
#[derive(Clone, Default)]
struct Memory {
    held: Vec<(String, u64)>,
    staging: u64,
}

/// The allocator counts the padding before a buffer, which changes when Bevy makes one anew.
const ALIGNMENT: u64 = 256;

#[test]
fn a_hundred_spawns_and_despawns_leave_gpu_memory_flat() {
    // It is read between two frames, on the thread that renders: within one, uploads are in flight.
    let latest = Arc::new(Mutex::new(Memory::default()));
    let shared = Arc::clone(&latest);
    let measure = move |device: Res<RenderDevice>| {
        device.poll(PollType::wait_indefinitely()).unwrap();
        let report = device.wgpu_device().generate_allocator_report().expect("use Vulkan");
        let (staging, held): (Vec<_>, Vec<_>) =
            report.allocations.iter().partition(|it| it.name == "ferrofx staging");
        let mut held: Vec<_> = held.iter().map(|it| (it.name.clone(), it.size)).collect();
        held.sort();
        *shared.lock().unwrap() = Memory { held, staging: staging.iter().map(|it| it.size).sum() };
    };
    let allocated = |stage: &mut Stage| {
        stage.run(12);
        latest.lock().unwrap().clone()
    };
    let mut stage = Stage::with(UVec2::splat(48), default(), |app| {
        app.insert_resource(bevy::light::DirectionalLightShadowMap { size: 64 });
        app.sub_app_mut(RenderApp).add_systems(Render, measure.in_set(RenderSystems::PostCleanup));
    });
    stage.sun(Vec3::ONE);
    stage.camera(Mode::Usual, vec3(0.0, 2.0, 5.0), Vec3::ZERO);
    let cycle = |stage: &mut Stage, count| {
        for _ in 0..count {
            let root = spawn_every_effect(stage);
            stage.run(2);
            stage.despawn(root);
            stage.run(1);
        }
        allocated(stage)
    };
    let first = cycle(&mut stage, 5);
    let root = spawn_every_effect(&mut stage);
    let alive = allocated(&mut stage);
    stage.assert_no_errors();
    stage.despawn(root);
    let last = cycle(&mut stage, 100);
    let totals = [&first, &alive, &last]
        .map(|it| (it.held.iter().map(|it| it.1).sum::<u64>(), it.held.len()));
    println!("bytes and allocations before, with one of each, and after 100: {totals:?}");
    assert!(alive.held.len() > first.held.len() + 200);
    assert_eq!(last.held.len(), first.held.len());
    for (before, after) in
        first.held.iter().zip(&last.held).filter(|(before, after)| before != after)
    {
        println!("{before:?} became {after:?}");
        assert!(before.0 == after.0 && before.1.abs_diff(after.1) < ALIGNMENT);
    }
    assert!(first.staging > 0 && last.staging <= 2 * first.staging);
}

#[test]
fn effects_follow_transform_visibility_and_layers() {
    let mut stage = Stage::new();
    stage.insert_resource(GlobalAmbientLight { brightness: 4000.0, ..default() });
    let camera = stage.linear_camera(6.0 * Vec3::Z, Vec3::ZERO);
    let parent = stage.spawn((Transform::default(), Visibility::default()));
    let soapy = (Mesh3d(stage.add(Sphere::new(0.4))), Bubbles::new(200), BubbleStyle::lather());
    let pool =
        (liquid().0.with_gravity(Vec3::ZERO), matt(Color::WHITE), Pour::new(Sphere::new(0.4)));
    let air = Fluid::upright(UVec2::splat(8), 1.0).with_ambient_density(1.0);
    let fog =
        Fog::new(0.3).with_up(Vec3::Z).with_edge_fade(0.0).with_detail(0.0).with_temporal_frames(1);
    let effects = [
        stage.spawn((matt(Color::WHITE), Metaball::new(0.5))),
        stage.spawn(pool),
        stage.spawn(soapy),
        stage.spawn((air.clone(), FluidSheet::default())),
        stage.spawn((air, fog)),
    ];
    effects
        .into_iter()
        .for_each(|effect| stage.insert(effect, (RenderLayers::layer(2), ChildOf(parent))));
    assert_eq!(stage.picture("").blot().0, 0.0);
    for effect in effects {
        stage.insert(effect, RenderLayers::layer(0));
        stage.insert(parent, (Transform::IDENTITY, Visibility::Inherited));
        let (area, _) = stage.picture("").blot();
        stage.insert(parent, at(1.0, 0.5, 0.0).with_scale(Vec3::splat(0.5)));
        let (smaller, center) = stage.picture("").blot();
        assert!(
            area > 100.0 && center.distance(stage.pixel(camera, vec3(1.0, 0.5, 0.0))) < 2.5,
            "{area} {center}"
        );
        assert_near(smaller / area, 0.25, 0.04);
        stage.insert(parent, Visibility::Hidden);
        assert_eq!(stage.picture("").blot().0, 0.0);
        stage.insert(parent, (Transform::from_scale(Vec3::ZERO), Visibility::Inherited));
        assert_eq!(stage.picture("").blot().0, 0.0);
        stage.assert_no_errors();
        stage.despawn(effect);
    }
}

#[test]
fn a_liquid_runs_on_virtual_time_and_is_rebuilt_only_when_it_must_be() {
    let mut stage = Stage::new();
    let falling = liquid().0.with_gravity(Vec3::NEG_Y).with_air_resistance(0.0);
    let pool = stage.spawn((falling.clone(), Census::default(), Pour::new(Sphere::new(0.3))));
    let after = |stage: &mut Stage, frames, speed| {
        stage.world_mut().resource_mut::<Time<Virtual>>().set_relative_speed(speed);
        stage.world_mut().resource_mut::<Time<Virtual>>().unpause();
        stage.run(frames);
        stage.world_mut().resource_mut::<Time<Virtual>>().pause();
        stage.run(LATENCY);
        stage.get::<Census>(pool)
    };
    assert_near(after(&mut stage, 15, 1.0).velocity.y, -0.5, 0.01);
    let coarse = after(&mut stage, 30, 0.5);
    assert_near(coarse.velocity.y, -1.0, 0.01);

    stage.insert(pool, falling.clone().with_gravity(Vec3::Y));
    assert_near(after(&mut stage, 15, 1.0).velocity.y, -0.5, 0.01);
    assert_eq!(stage.get::<Census>(pool).count, coarse.count);
    stage.insert(pool, Pour::new(Sphere::new(0.3)));
    assert!(after(&mut stage, 1, 1.0).count > 3 * coarse.count / 2);

    stage.insert(pool, falling.with_particle_size(0.05));
    let fine = after(&mut stage, 3, 1.0);
    assert_near(fine.velocity.y, -0.1, 0.01);
    assert_near(fine.count as f32 / coarse.count as f32, 8.0, 1.0);
}

#[test]
fn an_app_without_a_renderer_takes_the_components() {
    let mut minimal = App::new();
    minimal.add_plugins(MinimalPlugins);
    let mut headless = App::new();
    let render = RenderPlugin {
        render_creation: WgpuSettings { backends: None, ..default() }.into(),
        ..default()
    };
    headless.add_plugins(
        DefaultPlugins
            .set(render)
            .disable::<bevy::winit::WinitPlugin>()
            .disable::<bevy::log::LogPlugin>(),
    );
    for mut app in [minimal, headless] {
        app.add_plugins(FerrofxPlugin).finish();
        let pool = app.world_mut().spawn((liquid(), Pour::default())).id();
        app.world_mut().write_message(RestartEffect(pool)).unwrap();
        app.update();
        assert_eq!(app.world().get::<Census>(pool), Some(&Census::default()));
    }
}
