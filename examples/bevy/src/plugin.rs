//! ferrofx inside Bevy's own view: between its opaque and its transparent pass.

use bevy::core_pipeline::core_3d::{main_opaque_pass_3d, main_transparent_pass_3d};
use bevy::core_pipeline::{Core3d, Core3dSystems};
use bevy::prelude::*;
use bevy::render::extract_resource::{ExtractResource, ExtractResourcePlugin};
use bevy::render::renderer::{RenderAdapter, RenderContext, RenderDevice, RenderQueue, ViewQuery};
use bevy::render::view::{ExtractedView, ViewDepthTexture, ViewTarget};
use bevy::render::{RenderApp, RenderStartup};
use ferrofx::{
    Collider, Context, Ferrofluid, FerrofluidSettings, Fluid, FluidSettings, Fog, FogSettings,
    Lighting, Magnet, MetaballSettings, Metaballs, Shape, Target, View, ViewInput, wgpu,
};

/// What the game tells the effects.
#[derive(Resource, Clone, Default, ExtractResource)]
pub struct Stage {
    pub dt: f32,
    pub magnet: Vec3,
    pub sun_direction: Vec3,
    pub is_hidden: bool,
}

pub struct FerrofxPlugin;

impl Plugin for FerrofxPlugin {
    fn build(&self, app: &mut App) {
        app.add_plugins(ExtractResourcePlugin::<Stage>::default());
        let between = draw.after(main_opaque_pass_3d).before(main_transparent_pass_3d);
        app.sub_app_mut(RenderApp)
            .add_systems(RenderStartup, create)
            .add_systems(Core3d, between.in_set(Core3dSystems::MainPass));
    }
}

#[derive(Resource)]
struct Effects {
    context: Context,
    view: Option<(Target, View)>,
    liquid: Ferrofluid,
    surface: Metaballs,
    air: Fluid,
    fog: Fog,
}

fn create(
    mut commands: Commands,
    adapter: Res<RenderAdapter>,
    device: Res<RenderDevice>,
    queue: Res<RenderQueue>,
) -> Result {
    let context = Context::new(&adapter, device.wgpu_device(), &queue)?;
    let mut liquid = Ferrofluid::new(&context, &FerrofluidSettings::new(0.08))?;
    liquid.set_colliders(&[Collider::new(Shape::plane(0.5 * Vec3::Y, Vec3::Y))])?;
    let mut encoder = device.create_command_encoder(&default());
    liquid.spawn(
        &mut context.frame(&mut encoder),
        &Shape::sphere([0.0, 1.1, 0.0], 0.56),
        [0.0; 3],
    )?;
    queue.submit([encoder.finish()]);
    let floor = FluidSettings::new([80, 80]).with_floor(Vec3::ZERO, 8.0);
    commands.insert_resource(Effects {
        surface: Metaballs::new(
            &context,
            &MetaballSettings::default().with_material(ferrofx::Material::ferrofluid()),
        )?,
        air: Fluid::new(&context, &floor.with_ambient_density(1.0))?,
        fog: Fog::new(
            &context,
            &FogSettings::new(0.55).with_extinction(3.0).with_detail(0.8).with_detail_size(1.0),
        )?,
        view: None,
        liquid,
        context,
    });
    Ok(())
}

/// With several cameras, the simulation would go into a system of its own.
fn draw(
    camera: ViewQuery<(&ExtractedView, &ViewTarget, &ViewDepthTexture)>,
    stage: Res<Stage>,
    mut effects: ResMut<Effects>,
    mut render: RenderContext,
) -> Result {
    let (camera, color, depth) = camera.into_inner();
    let Effects { context, view, liquid, surface, air, fog } = &mut *effects;
    let target = Target::new(color.main_texture_format())
        .with_depth(depth.texture.format(), wgpu::CompareFunction::GreaterEqual)
        .with_samples(depth.texture.sample_count());
    let view = match view {
        Some((known, view)) if *known == target => view,
        view => &mut view.insert((target, View::new(context, target)?)).1,
    };
    let matrices = ferrofx::Camera::new(
        camera.world_from_view.to_matrix().inverse().to_cols_array_2d(),
        camera.clip_from_view.to_cols_array_2d(),
    );
    let input = ViewInput::new(matrices, camera.viewport.zw())
        .with_corner(camera.viewport.xy())
        .with_lighting(Lighting::default().with_sun_direction(stage.sun_direction))
        .with_scene_depth(&depth.texture);

    let mut frame = context.frame(render.command_encoder());
    liquid.set_magnets(&[Magnet::dipole(stage.magnet, Vec3::Y, 1.1)])?;
    liquid.step(&mut frame, stage.dt)?;
    surface.set_ball_buffer(&mut frame, &liquid.balls())?;
    air.step(&mut frame, stage.dt)?;
    fog.set_flow(air.texture(), air.area())?;
    fog.step(&mut frame, stage.dt)?;
    if stage.is_hidden {
        return Ok(());
    }
    view.update(&mut frame, &input)?;
    surface.prepare(&mut frame, view)?;
    fog.prepare(&mut frame, view)?;
    drop(frame);

    let mut pass = render.command_encoder().begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(color.get_color_attachment())],
        depth_stencil_attachment: Some(depth.get_attachment(wgpu::StoreOp::Store)),
        ..default()
    });
    let [x, y, width, height] = camera.viewport.as_vec4().to_array();
    pass.set_viewport(x, y, width, height, 0.0, 1.0);
    surface.draw(&mut pass, view);
    fog.draw(&mut pass, view);
    Ok(())
}
