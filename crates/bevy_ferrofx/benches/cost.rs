//! What each effect adds to a Bevy frame on the GPU: `cargo bench`. As a test, it runs at its
//! smallest.
//!
//! Bevy submits a frame all at once, so timestamps around it leave the CPU out.

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../tests/frames/picture.rs"]
mod picture;
#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../tests/frames/stage.rs"]
mod stage;

use std::sync::mpsc::{Sender, channel};

use bevy::light::DirectionalLightShadowMap;
use bevy::render::RenderApp;
use bevy::render::render_resource::Buffer;
use bevy::render::renderer::{
    RenderContext, RenderDevice, RenderGraph, RenderGraphSystems, RenderQueue,
};
use bevy_ferrofx::ferrofx::wgpu::{self, BufferUsages as Usage};
use stage::*;

/// Spawns an effect on or below an entity.
type Spawn = fn(&mut Stage, Entity);

const ROWS: [(&str, Spawn); 7] = [
    ("nothing", |_, _| ()),
    ("ferrofluid", crown),
    ("ferrofluid, casting no shadow", |stage, root| {
        crown(stage, root);
        stage.insert(root, bevy::light::NotShadowCaster);
    }),
    ("water", |stage, root| {
        crown(stage, root);
        stage.insert(root, Metaballs::new(LiquidMaterial::water()));
    }),
    ("fog", |stage, root| {
        stage.insert(root, (Fog::new(0.5), Fluid::fog_bank(UVec2::splat(256), 24.0, 1.0)));
    }),
    ("lather", |stage, root| {
        let pet = stage.prop(Capsule3d::new(0.25, 0.4), Color::WHITE, 0.45 * Vec3::Y);
        stage.insert(pet, (Bubbles::new(3000), BubbleStyle::lather(), ChildOf(root)));
    }),
    ("deform", |stage, root| {
        let tower = stage.prop(Cuboid::new(0.4, 0.9, 0.4), Color::WHITE, 0.45 * Vec3::Y);
        stage.insert(tower, (Deformable::default().with_subdivide(Some(20_000)), ChildOf(root)));
        stage.spawn((Deformer::twist(Vec3::Y, 0.0), ChildOf(root)));
    }),
];

fn crown(stage: &mut Stage, root: Entity) {
    stage.insert(root, Ferrofluid::new(0.05).with_capacity(8192));
    stage.spawn((Pour::new(Sphere::new(0.475)), at(0.0, 0.5, 0.0), ChildOf(root)));
    stage.spawn((Magnet::dipole(0.9), at(0.0, -0.7, 0.0), ChildOf(root)));
    stage.spawn((EffectCollider::new(InfinitePlane3d::new(Vec3::Y)), ChildOf(root)));
}

fn main() {
    let is_real = std::env::args().any(|argument| argument == "--bench");
    let (size, map, warm_up, frames) =
        if is_real { (uvec2(1920, 1080), 2048, 90, 31) } else { (uvec2(64, 36), 64, 4, 3) };
    let (sender, times) = channel();
    let mut stage = Stage::with(size, default(), |app| {
        app.insert_resource(DirectionalLightShadowMap { size: map });
        app.add_systems(Update, |time: Res<Time>, mut twist: Single<&mut Deformer>| {
            twist.strength = time.elapsed_secs().sin();
        });
        time_frames(app.sub_app_mut(RenderApp), sender, if is_real { 400 } else { 0 });
    });
    stage.world_mut().resource_mut::<Time<Virtual>>().set_relative_speed(1.0 / 60.0 / DT);
    stage.floor();
    stage.sun(vec3(0.4, 1.0, 0.5));
    for mode in [Mode::Usual, Mode::HdrTaa] {
        let camera = stage.camera(mode, vec3(0.0, 1.0, 1.8), 0.2 * Vec3::Y);
        let mut plain = None;
        for (name, spawn) in ROWS {
            let root = stage.spawn((Transform::default(), Visibility::default()));
            spawn(&mut stage, root);
            stage.run(warm_up);
            times.try_iter().for_each(drop);
            stage.run(frames + 2);
            let mut ms: Vec<f64> = times.try_iter().collect();
            ms.sort_by(f64::total_cmp);
            let report =
                stage.world().resource::<RenderDevice>().wgpu_device().generate_allocator_report();
            let (ms, mb) = (
                ms[ms.len() / 2],
                report.map_or(f64::NAN, |it| it.total_allocated_bytes as f64 / 1e6),
            );
            let (plain_ms, plain_mb) = *plain.get_or_insert((ms, mb));
            println!(
                "{mode:?}, {name}: {ms:.2} ms, which is {:+.2} ms and {:+.0} MB",
                ms - plain_ms,
                mb - plain_mb
            );
            stage.assert_no_errors();
            stage.picture(&format!("cost-{mode:?}-{name}"));
            stage.despawn(root);
        }
        stage.despawn(camera);
    }
}

#[derive(Resource, Deref)]
struct Stamps(wgpu::QuerySet);

/// Sends each frame's milliseconds.
fn time_frames(render_app: &mut SubApp, sender: Sender<f64>, busy_clears: u32) {
    let create = |mut commands: Commands, device: Res<RenderDevice>| {
        let descriptor =
            wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Timestamp, count: 2 };
        commands.insert_resource(Stamps(device.wgpu_device().create_query_set(&descriptor)));
    };
    // A card that waits for a slow CPU lowers its clock, so it is kept busy before each frame.
    let start = move |stamps: Res<Stamps>,
                      mut ballast: Local<Option<Buffer>>,
                      mut render: RenderContext| {
        let ballast = ballast.get_or_insert_with(|| buffer(&render, 1 << 27, Usage::COPY_DST));
        (0..busy_clears).for_each(|_| render.command_encoder().clear_buffer(ballast, 0, None));
        render.command_encoder().write_timestamp(&stamps, 0);
    };
    let end = move |stamps: Res<Stamps>, queue: Res<RenderQueue>, mut render: RenderContext| {
        let resolved = buffer(&render, 16, Usage::QUERY_RESOLVE | Usage::COPY_SRC);
        let mapped = buffer(&render, 16, Usage::COPY_DST | Usage::MAP_READ);
        let encoder = render.command_encoder();
        encoder.write_timestamp(&stamps, 1);
        encoder.resolve_query_set(&stamps, 0..2, &resolved, 0);
        encoder.copy_buffer_to_buffer(&resolved, 0, &mapped, 0, None);
        let (buffer, sender, period) =
            (mapped.clone(), sender.clone(), queue.get_timestamp_period());
        encoder.map_buffer_on_submit(&mapped, wgpu::MapMode::Read, .., move |outcome| {
            if outcome.is_ok() {
                let [start, end]: [u64; 2] =
                    bytemuck::pod_read_unaligned(&buffer.get_mapped_range(..));
                _ = sender.send((end - start) as f64 * f64::from(period) / 1e6);
            }
        });
    };
    let end = end.after(RenderGraphSystems::Render).before(RenderGraphSystems::Submit);
    render_app
        .add_systems(bevy::render::RenderStartup, create)
        .add_systems(RenderGraph, (start.in_set(RenderGraphSystems::Begin), end));
}

fn buffer(render: &RenderContext, size: u64, usage: Usage) -> Buffer {
    let descriptor = wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false };
    render.render_device().create_buffer(&descriptor)
}
