//! Renders the scene with and without the effects, and checks what hides what.

use std::sync::mpsc::channel;
use std::time::Duration;

use bevy::camera::RenderTarget;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::render_resource::{PollType, TextureFormat};
use bevy::render::renderer::RenderDevice;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::time::TimeUpdateStrategy;
use bevy::window::ExitCondition;
use bevy_ferrofx::prelude::*;

use crate::{FAR_POST, NEAR_POST};

pub fn run() -> Result {
    let window =
        WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() };
    let mut app = App::new();
    app.add_plugins((
        DefaultPlugins
            .set(window)
            .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() }),
        crate::scene,
    ));
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 30));
    app.finish();
    app.cleanup();
    update(&mut app)?;
    set_visibility(&mut app, Visibility::Hidden);
    let world = app.world_mut();
    let target = world.resource_mut::<Assets<Image>>().add(Image::new_target_texture(
        960,
        540,
        TextureFormat::Rgba8UnormSrgb,
        None,
    ));
    let camera = world.query_filtered::<Entity, With<Camera3d>>().single(world)?;
    world.entity_mut(camera).insert(RenderTarget::from(target.clone()));
    (0..50).try_for_each(|_| update(&mut app))?;
    let without = capture(&mut app, &target)?;
    set_visibility(&mut app, Visibility::Visible);
    let with = capture(&mut app, &target)?;
    if let Some(path) = std::env::args_os().nth(1) {
        with.clone().try_into_dynamic()?.save(path)?;
    }

    let (camera, place) =
        app.world_mut().query::<(&Camera, &GlobalTransform)>().single(app.world())?;
    let colors = |point: Vec3| -> Result<[Vec3; 2]> {
        let UVec2 { x, y } = camera.world_to_viewport(place, point)?.as_uvec2();
        Ok([without.get_color_at(x, y)?, with.get_color_at(x, y)?]
            .map(|color| color.to_srgba().to_vec3()))
    };
    let [post, same_post] = colors(NEAR_POST.with_y(1.15))?;
    let [far_post, liquid] = colors(FAR_POST.with_y(0.42))?;
    let [table, same_table] = colors(Vec3::new(1.0, 0.5, 0.7))?;
    let [floor, fogged_floor] = colors(Vec3::new(2.2, 0.0, 0.0))?;
    let [_, beside_post] = colors(NEAR_POST.with_y(1.15) + 0.22 * Vec3::X)?;
    let checks = [
        (
            "a nearer mesh hides the liquid",
            post.abs_diff_eq(same_post, 0.01) && post.x > 2.0 * post.z && beside_post.x < 0.45,
        ),
        ("the liquid hides a farther mesh", far_post.x > 0.5 && liquid.x < 0.7 * far_post.x),
        ("fog stops at a mesh that stands out of it", table.distance(same_table) < 0.06),
        ("fog covers the floor", fogged_floor.z > floor.z + 0.2),
    ];
    for (what, holds) in checks {
        anstream::println!("{} {what}", if holds { "ok  " } else { "FAIL" });
    }
    if checks.iter().all(|(_, holds)| *holds) { Ok(()) } else { Err("the picture is wrong".into()) }
}

fn set_visibility(app: &mut App, visibility: Visibility) {
    let world = app.world_mut();
    let mut effects = world.query_filtered::<&mut Visibility, Or<(With<Ferrofluid>, With<Fog>)>>();
    effects.iter_mut(world).for_each(|mut own| *own = visibility);
}

fn update(app: &mut App) -> Result {
    app.update();
    app.world().resource::<RenderDevice>().poll(PollType::wait_indefinitely())?;
    Ok(())
}

fn capture(app: &mut App, target: &Handle<Image>) -> Result<Image> {
    let (sender, receiver) = channel();
    app.world_mut()
        .spawn(Screenshot::image(target.clone()))
        .observe(move |captured: On<ScreenshotCaptured>| _ = sender.send(captured.image.clone()));
    for _ in 0..20 {
        update(app)?;
        if let Ok(image) = receiver.try_recv() {
            return Ok(image);
        }
    }
    Err("no screenshot arrived".into())
}
