//! Binned metaballs against looking at every ball in every step.

use ferrofx::{
    Ball, BallBuffer, Camera, Headless, Material, MetaballSettings, Metaballs, Target, View,
    ViewInput,
};
use ferrofx_kit::plain;
use ferrofx_kit::reference::{self, metaballs as field};
use glam::Vec3;
use glam::camera::rh::{proj::directx::perspective, view::look_at_mat4};

use crate::host::{self, COLOR_BYTES, COLOR_FORMAT, DEPTH_BYTES};
use crate::timer::{Timer, Timing};
use crate::{Baseline, Outcome, Row, require};

pub const EYE: Vec3 = Vec3::new(0.0, 0.0, -3.0);
const FOV: f32 = 53_f32.to_radians();

/// A camera that looks at the origin.
pub fn camera(eye: Vec3, [width, height]: [u32; 2]) -> Camera {
    Camera::new(
        look_at_mat4(eye, Vec3::ZERO, Vec3::Y).to_cols_array_2d(),
        perspective(FOV, width as f32 / height as f32, 0.5, 100.0).to_cols_array_2d(),
    )
}

/// Balls on the GPU that go back and forth between two poses, so that no frame can reuse the last.
pub struct MovingBalls([(Vec<Ball>, BallBuffer); 2]);

impl MovingBalls {
    pub fn new(gpu: &Headless, balls: Vec<Ball>) -> Self {
        let nudged = |(index, ball): (usize, &Ball)| Ball {
            center: (Vec3::from(ball.center) + 0.3 * ball.radius * Vec3::AXES[index % 3]).into(),
            ..*ball
        };
        let moved = balls.iter().enumerate().map(nudged).collect();
        Self([balls, moved].map(|balls| {
            let buffer = BallBuffer::new(&plain::storage(gpu, &balls));
            (balls, buffer)
        }))
    }

    /// Changes to the other pose, and gives it.
    pub fn advance(&mut self) -> &BallBuffer {
        self.0.reverse();
        &self.0[0].1
    }

    pub fn latest(&self) -> &[Ball] {
        &self.0[0].0
    }
}

/// What the traced rays are held to.
#[derive(Clone, Copy)]
enum Accuracy {
    Exact,
    /// A surface this near to the exact one.
    Within(f32),
}

pub fn small_spray(timer: &Timer) -> Outcome<Row> {
    let balls = field::spray(timer.size(10_000, 200));
    let theirs = every_ball(timer, &balls, picture_size(timer))?;
    let row = binned(timer, balls, &Default::default(), Accuracy::Exact)?;
    let baseline = Baseline::on_gpu("every ball at each of 32 steps, unlit", theirs, row.ours);
    Ok(Row { baseline: Some(baseline), ..row })
}

pub fn large_spray(timer: &Timer) -> Outcome<Row> {
    binned(timer, field::spray(timer.size(100_000, 1000)), &Default::default(), Accuracy::Exact)
}

pub fn blob(timer: &Timer, count: usize) -> Outcome<Row> {
    binned(timer, field::blob(count), &Default::default(), Accuracy::Exact)
}

pub fn glass(timer: &Timer) -> Outcome<Row> {
    let settings = MetaballSettings::default().with_material(Material::water()).with_shadow(1.0);
    binned(timer, field::blob(timer.size(100_000, 500)), &settings, Accuracy::Exact)
}

pub fn phone(timer: &Timer) -> Outcome<Row> {
    let count = timer.size(4096, 500);
    let accuracy = Accuracy::Within(0.5 * field::blob_spacing(count));
    binned(timer, field::blob(count), &MetaballSettings::phone(), accuracy)
}

fn picture_size(timer: &Timer) -> [u32; 2] {
    timer.size([1920, 1080], [96, 54])
}

/// Binning, trace, normals and lighting, with balls that move in every frame. A clear material also
/// refracts a scene, and is composited.
fn binned(
    timer: &Timer,
    balls: Vec<Ball>,
    settings: &MetaballSettings,
    accuracy: Accuracy,
) -> Outcome<Row> {
    let (gpu, size) = (&timer.gpu, picture_size(timer));
    let is_clear = settings.material.transmission > 0.0;
    let screen = gpu.attachment(size, COLOR_FORMAT, 1)?;
    let target = screen.create_view(&Default::default());
    let input = ViewInput::new(camera(EYE, size), size).with_scene_color(&screen);
    let mut view = View::new(gpu.context(), Target::new(COLOR_FORMAT))?;
    let mut metaballs = Metaballs::new(gpu.context(), settings)?;
    let mut balls = MovingBalls::new(gpu, balls);
    let ours = timer.time(|encoder| {
        let mut frame = gpu.context().frame(encoder);
        view.update(&mut frame, &input)?;
        metaballs.set_ball_buffer(&mut frame, balls.advance())?;
        metaballs.prepare(&mut frame, &view)?;
        drop(frame);
        if is_clear {
            metaballs.draw(&mut plain::begin_pass(encoder, &target), &view);
        }
        Ok(())
    })?;

    let report = gpu.read(|frame| metaballs.read_report(frame))?;
    require(report.overflowing_cells + report.abandoned_rays == 0, format_args!("{report:?}"))?;
    let depth = metaballs.surface(&view).ok_or("nothing was prepared")?.depth;
    let depths = reference::floats(&gpu.read(|frame| frame.read_texture(depth))?);
    let hits = depths.iter().filter(|&&depth| depth < 1.0).count();
    require(hits > depths.len() / 10, "few rays hit")?;
    let rays = [depth.width(), depth.height()];
    for ray in (0..depths.len()).step_by(depths.len() / 97 + 7) {
        let [start, end] =
            [0.0, depths[ray]].map(|depth| field::unproject(&input.camera, rays, ray, depth));
        let (balls, hit) = (balls.latest(), depths[ray] < 1.0);
        match accuracy {
            Accuracy::Exact => field::check_ray(balls, start, end, hit),
            Accuracy::Within(slack) => field::check_rough_ray(balls, start, end, hit, slack.into()),
        }
        .map_err(|why| format!("ray {ray}: {why}"))?;
    }

    // The balls in, and a colour and a depth for each pixel out.
    let mut problem_bytes =
        size_of_val(balls.latest()) + (COLOR_BYTES + DEPTH_BYTES) * (size[0] * size[1]) as usize;
    let row = if is_clear {
        let picture = reference::half_texels(&gpu.read(|frame| frame.read_texture(&screen))?);
        let covered = host::count_covered(&picture);
        // They may differ along the silhouette.
        require(covered.abs_diff(hits) < hits / 10, "what is drawn is not what was traced")?;
        problem_bytes += COLOR_BYTES * covered;
        Row::new(ours, "binning, tracing, lighting, and drawing with its pass", "the host's scene")
    } else {
        Row::new(ours, "binning, tracing and lighting", "drawing")
    };
    Ok(Row { bytes: metaballs.gpu_bytes(), problem_bytes, ..row })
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
