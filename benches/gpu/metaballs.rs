//! Binned metaballs against looking at every ball in every step.

use ferrofx::{Ball, Camera, Metaballs, Target, View, ViewInput, wgpu};
use glam::Vec3;
use glam::camera::rh::{proj::directx::perspective, view::look_at_mat4};

use crate::reference::{self, metaballs as field};
use crate::timer::{Timer, Timing};
use crate::{Outcome, Row, plain, require};

const EYE: Vec3 = Vec3::new(0.0, 0.0, -3.0);
const FOV: f32 = 53_f32.to_radians();

pub fn spray(timer: &Timer) -> Outcome<Row> {
    let balls = field::spray(timer.size(10_000, 200));
    let size = timer.size([1920, 1080], [96, 54]);
    Ok(Row {
        ours: binned(timer, &balls, size)?,
        baseline_ms: Some(every_ball(timer, &balls, size)?.gpu),
    })
}

/// Upload, binning, trace, normals and lighting, with balls that move in every frame.
fn binned(timer: &Timer, balls: &[Ball], size: [u32; 2]) -> Outcome<Timing> {
    let gpu = &timer.gpu;
    let projection = perspective(FOV, size[0] as f32 / size[1] as f32, 0.5, 10.0);
    let camera = Camera::new(
        look_at_mat4(EYE, Vec3::ZERO, Vec3::Y).to_cols_array_2d(),
        projection.to_cols_array_2d(),
    );
    let mut view = View::new(gpu.context(), Target::new(wgpu::TextureFormat::Rgba16Float))?;
    let mut metaballs = Metaballs::new(gpu.context(), &Default::default())?;
    let nudged = |(index, ball): (usize, &Ball)| Ball {
        center: (Vec3::from(ball.center) + 0.3 * ball.radius * Vec3::AXES[index % 3]).into(),
        ..*ball
    };
    let moved: Vec<Ball> = balls.iter().enumerate().map(nudged).collect();
    let (mut shown, mut next) = (balls, moved.as_slice());
    let timing = timer.time_frame(|frame| {
        (shown, next) = (next, shown);
        view.update(frame, &ViewInput::new(camera, size))?;
        metaballs.set_balls(frame, shown)?;
        metaballs.prepare(frame, &view)
    })?;

    let surface = metaballs.surface(&view).ok_or("nothing was prepared")?;
    let depths = reference::floats(&gpu.read(|frame| frame.read_texture(surface.depth))?);
    require(
        depths.iter().filter(|&&depth| depth < 1.0).count() > depths.len() / 10,
        "few rays hit",
    )?;
    for pixel in (0..depths.len()).step_by(depths.len() / 97 + 7) {
        let [start, end] =
            [0.0, depths[pixel]].map(|depth| field::unproject(&camera, size, pixel, depth));
        field::check_ray(shown, start, end, depths[pixel] < 1.0)
            .map_err(|why| format!("pixel {pixel}: {why}"))?;
    }
    Ok(timing)
}

fn every_ball(timer: &Timer, balls: &[Ball], [width, height]: [u32; 2]) -> Outcome<Timing> {
    let gpu = &timer.gpu;
    let spheres: Vec<_> =
        balls.iter().map(|ball| Vec3::from(ball.center).extend(ball.radius)).collect();
    let hits = plain::storage(gpu, &vec![[0.0_f32; 4]; (width * height) as usize]);
    let constants = format!(
        "const SIZE = vec2u({width}, {height}); const FOV = {FOV}; const EYE = vec3f({}, {}, {});",
        EYE.x, EYE.y, EYE.z
    );
    let kernel = plain::Kernel::new(
        gpu,
        &(constants + include_str!("every_ball.wgsl")),
        vec![plain::storage(gpu, &spheres).as_entire_binding(), hits.as_entire_binding()],
    );
    let timing = timer.time(|encoder| {
        kernel.dispatch(
            &mut encoder.begin_compute_pass(&Default::default()),
            [width.div_ceil(8), height.div_ceil(8)],
        );
        Ok(())
    })?;
    let hits: Vec<[f32; 4]> = plain::read(gpu, &hits);
    require(
        hits.iter().filter(|hit| hit[3] > 0.0).count() > hits.len() / 10,
        "few baseline rays hit",
    )?;
    Ok(timing)
}
