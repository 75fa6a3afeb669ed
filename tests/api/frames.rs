//! Hosts that batch, drop and mix up their encoders.

use ferrofx::*;
use glam::Mat4;

use crate::support::*;

#[test]
fn two_steps_in_one_submit_equal_two_submits() {
    let gpu = gpu();
    let step = |fluid: &mut Fluid, frame: &mut Frame<'_>, x: f32| {
        fluid.set_obstacles(
            frame,
            &[Obstacle::new(Shape::sphere([x, 0.7, 0.0], 0.1)).with_velocity([x; 3])],
        )?;
        fluid.paint(
            frame,
            &[Brush::new(Shape::sphere([x, 0.4, 0.0], 0.15)).with_emit(x).with_push([x, 2.0, 0.0])],
            x,
        )?;
        fluid.step(frame, 1.0 / 60.0)
    };
    let [mut together, mut apart] =
        [(); 2].map(|()| Fluid::new(gpu.context(), &FluidSettings::new([33, 31])).unwrap());
    gpu.run(|frame| [0.3, 0.6].into_iter().try_for_each(|x| step(&mut together, frame, x)))
        .unwrap();
    let mut after_each = [0.3, 0.6].map(|x| {
        gpu.read(|frame| {
            step(&mut apart, frame, x).and_then(|()| frame.read_texture(apart.texture()))
        })
        .unwrap()
    });
    let [first, second] = &mut after_each;
    assert!(
        first != second
            && gpu.read(|frame| frame.read_texture(together.texture())).unwrap() == *second
    );
}

#[test]
fn two_views_with_their_own_balls_and_poses_in_one_submit_equal_two_submits() {
    let gpu = gpu();
    let mut balls = metaballs(&gpu, &[]);
    let mut bubbles = Bubbles::new(gpu.context(), &square(), &BubbleSettings::new(20)).unwrap();
    let mut record = |encoder: &mut wgpu::CommandEncoder, canvas: &mut Canvas, x: f32| {
        let mut frame = gpu.context().frame(encoder);
        canvas.aim(&mut frame, Camera::look_at([x, 0.0, 4.0], [0.0; 3], 0.7, 1.0));
        balls.set_balls(&mut frame, &[Ball::new([x, 0.0, 0.0], 0.5)]).unwrap();
        bubbles
            .set_pose(&mut frame, &Pose::new([Mat4::from_rotation_z(x).to_cols_array_2d()]))
            .unwrap();
        bubbles.set_style(&BubbleStyle::default().with_foam(0.5 + x)).unwrap();
        balls
            .prepare(&mut frame, &canvas.view)
            .and(bubbles.prepare(&mut frame, &canvas.view))
            .unwrap();
        drop(frame);
        let mut pass = canvas.pass(encoder);
        balls.draw(&mut pass, &canvas.view);
        bubbles.draw(&mut pass, &canvas.view);
    };
    let canvases = || [(Canvas::new(&gpu, [24; 2]), -0.4), (Canvas::new(&gpu, [24; 2]), 0.4)];
    let (mut together, mut apart, mut shared) = (canvases(), canvases(), encoder(&gpu));
    for (canvas, x) in &mut together {
        record(&mut shared, canvas, *x);
    }
    gpu.submit(shared).unwrap();
    for (canvas, x) in &mut apart {
        let mut own = encoder(&gpu);
        record(&mut own, canvas, *x);
        gpu.submit(own).unwrap();
    }
    let [together, apart] =
        [together, apart].map(|canvases| canvases.map(|(canvas, _)| canvas.pixels()));
    assert!(together == apart && apart[0] != apart[1]);
}

#[test]
fn what_a_dropped_encoder_carried_is_sent_again_and_its_readbacks_fail() {
    let gpu = gpu();
    let mut canvas = Canvas::new(&gpu, [1, 1]);
    let mut balls = metaballs(&gpu, &[]);
    let mut fluid = Fluid::new(gpu.context(), &FluidSettings::new([4, 4])).unwrap();
    let mut bubbles =
        Bubbles::new(gpu.context(), &square(), &BubbleSettings::new(1).with_lift(0.0)).unwrap();

    let mut dropped = encoder(&gpu);
    let mut frame = gpu.context().frame(&mut dropped);
    balls.set_balls(&mut frame, &[Ball::new([0.0; 3], 0.5)]).unwrap();
    fluid
        .set_obstacles(&mut frame, &[Obstacle::new(Shape::plane([0.5, 0.0, 0.0], [1.0, 0.0, 0.0]))])
        .unwrap();
    bubbles
        .set_pose(
            &mut frame,
            &Pose::new([Mat4::from_translation(glam::Vec3::Z).to_cols_array_2d()]),
        )
        .unwrap();
    let mut readback = bubbles.read_bubbles(&mut frame).unwrap();
    drop(frame);
    assert!(readback.try_take().unwrap().is_none());
    drop(dropped);

    assert_refused(readback.try_take(), &["dropped"]);
    assert_eq!(coverage(&canvas.show(&mut balls, &canvas.input(front_camera()))), 1.0);
    assert_eq!(gpu.read(|frame| bubbles.read_bubbles(frame)).unwrap()[0].center[2], 1.0);
    gpu.run(|frame| fluid.step(frame, 0.0)).unwrap();
    assert_eq!(coverage(&crate::fluid::cells(&gpu, &fluid)), 8.0);
}

#[test]
fn a_readback_delivers_once_and_pending_ones_are_capped() {
    let gpu = gpu();
    let texture = picture(&gpu, [3, 2], wgpu::TextureFormat::R8Unorm, &[1, 2, 3, 4, 5, 6]);
    let read = || gpu.run(|frame| frame.read_texture(&texture));
    let mut pending: Vec<_> = (0..256).map(|_| read().unwrap()).collect();
    assert_refused(read(), &["pending readbacks", "256"]);
    assert_eq!(pending[0].try_take().unwrap(), Some(vec![1, 2, 3, 4, 5, 6]));
    assert_refused(pending[0].try_take(), &["already been taken"]);
    assert!(read().is_ok());
}

#[test]
fn a_texture_larger_than_one_buffer_is_read_whole() {
    let gpu = gpu();
    let texture = gpu.attachment([8192, 4100], HALF, 1).unwrap();
    let origin = wgpu::Origin3d { x: 8191, y: 4099, z: 0 };
    let last_texel = wgpu::TexelCopyTextureInfo { origin, ..texture.as_image_copy() };
    gpu.queue().write_texture(last_texel, &[7; 8], Default::default(), Default::default());
    let bytes = gpu.read(|frame| frame.read_texture(&texture)).unwrap();
    assert!(
        bytes.len() == 8192 * 4100 * 8
            && bytes.len() as u64 > gpu.device().limits().max_buffer_size
    );
    assert_eq!(bytes[bytes.len() - 9..], [0, 7, 7, 7, 7, 7, 7, 7, 7]);
}

#[test]
fn textures_that_cannot_be_read_are_refused() {
    let gpu = gpu();
    for (format, samples) in [(DEPTH, 1), (HALF, 4)] {
        let texture = gpu.attachment([4; 2], format, samples).unwrap();
        assert_refused(gpu.run(|frame| frame.read_texture(&texture)), &["COPY_SRC"]);
    }
}

#[test]
fn objects_of_another_context_are_refused() {
    let gpu = gpu();
    let other = Context::new(gpu.adapter(), gpu.device(), gpu.queue()).unwrap();
    let mut balls = Metaballs::new(&other, &Default::default()).unwrap();
    assert_refused(gpu.run(|frame| balls.set_balls(frame, &[])), &["frame", "another `Context`"]);
    assert_refused(
        balls.precompile(&Canvas::new(&gpu, [1, 1]).view),
        &["view", "another `Context`"],
    );
}

#[test]
fn a_lost_device_causes_no_panic() {
    let gpu = gpu();
    let mut canvas = Canvas::new(&gpu, [8; 2]);
    let mut bubbles = Bubbles::new(gpu.context(), &square(), &BubbleSettings::new(9)).unwrap();
    let mut readback = gpu.run(|frame| bubbles.read_bubbles(frame)).unwrap();
    gpu.device().destroy();
    let _ = gpu.device().poll(wgpu::PollType::wait_indefinitely());
    assert_refused(readback.try_take(), &["lost"]);

    let mut encoder = encoder(&gpu);
    let mut frame = gpu.context().frame(&mut encoder);
    canvas.aim(&mut frame, front_camera());
    let mut balls = Metaballs::new(gpu.context(), &Default::default()).unwrap();
    balls
        .set_balls(&mut frame, &[Ball::new([0.0; 3], 1.0)])
        .and(balls.prepare(&mut frame, &canvas.view))
        .unwrap();
    Fluid::new(gpu.context(), &FluidSettings::new([8, 8])).unwrap().step(&mut frame, 0.1).unwrap();
    Bubbles::new(gpu.context(), &square(), &BubbleSettings::new(9))
        .unwrap()
        .prepare(&mut frame, &canvas.view)
        .unwrap();
    drop(frame);
    balls.draw(&mut canvas.pass(&mut encoder), &canvas.view);
    gpu.queue().submit([encoder.finish()]);
}

#[test]
fn a_device_lost_between_recording_and_submitting_fails_the_readback() {
    let gpu = gpu();
    let mut fluid = Fluid::new(gpu.context(), &FluidSettings::new([8, 8])).unwrap();
    let mut encoder = encoder(&gpu);
    let mut readback = fluid.read_state(&mut gpu.context().frame(&mut encoder)).unwrap();
    gpu.device().destroy();
    let _ = gpu.device().poll(wgpu::PollType::wait_indefinitely());
    gpu.queue().submit([encoder.finish()]);
    assert_refused(readback.try_take(), &["lost"]);
}

#[test]
fn everything_can_move_to_a_render_thread() {
    fn shareable<T: Send + Sync>() {}
    shareable::<(Context, View, Metaballs, Fluid, Fog, Bubbles, Mesh, Readback<Vec<u8>>, Error)>();
}

#[test]
fn timings_list_each_kernel_once_and_only_while_they_are_on() {
    assert_refused(gpu().context().set_timing(true), &["TIMESTAMP_QUERY"]);
    let gpu = Headless::with_device(wgpu::Features::TIMESTAMP_QUERY, Default::default()).unwrap();
    let mut balls = metaballs(&gpu, &[Ball::new([0.0; 3], 1.0)]);
    // Balls are only binned once something needs them.
    gpu.read(|frame| balls.read_report(frame)).unwrap();
    let balls_bytes = balls.gpu_bytes();
    let mut bin_twice = |is_timed| {
        gpu.context().set_timing(is_timed).unwrap();
        (0..2).for_each(|_| {
            gpu.run(|frame| balls.set_balls(frame, &[Ball::new([0.0; 3], 1.0)])).unwrap();
            gpu.read(|frame| balls.read_report(frame)).unwrap();
        });
        gpu.read(|frame| frame.read_timings()).unwrap()
    };
    for timings in [true; 2].map(&mut bin_twice) {
        assert_eq!(
            timings.iter().map(|timing| timing.dispatches).collect::<Vec<_>>(),
            [2, 2, 4, 2]
        );
        assert!(
            timings.iter().all(|timing| timing.name.starts_with("grid")
                && (0.0..1e4).contains(&timing.milliseconds))
        );
        assert!(timings.iter().any(|timing| timing.milliseconds > 0.0));
        let one_run = 1..=balls_bytes;
        assert!(
            timings.iter().all(
                |timing| one_run.contains(&(timing.bound_bytes / u64::from(timing.dispatches)))
            )
        );
    }
    assert_eq!(bin_twice(false), []);
}
