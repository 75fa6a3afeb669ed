//! Skinning, wiping and placing bubbles against the CPU path, drawing them against bare quads, and a
//! whole frame of a pet game.

use std::f32::consts::TAU;

use ferrofx::{
    Bubble, BubbleSettings, BubbleStyle, Bubbles, Camera, DriftSettings, Mesh, Pose, Ray, Region,
    Scrub, Swipe, Target, View, ViewInput, wgpu,
};
use ferrofx_demo::puppy::Puppy;
use ferrofx_kit::plain;
use glam::{Mat4, Vec3};

use crate::host::{self, Host};
use crate::metaballs::MovingBalls;
use crate::timer::Timer;
use crate::{Baseline, Outcome, Row, require};

const JOINTS: u16 = 64;
/// Its place on the skin and its life in, and its life and the bubble out.
const BUBBLE_BYTES: usize = 16 + 4 + 4 + size_of::<Bubble>();
/// A position, a normal, four joints and their weights.
const VERTEX_BYTES: usize = 12 + 12 + 8 + 16;

pub fn place(timer: &Timer, count: u32) -> Outcome<Row> {
    let gpu = &timer.gpu;
    let mesh = tentacle(timer.size(250, 10))?;
    let run = |force_cpu: bool| -> Outcome<_> {
        let settings = BubbleSettings::new(timer.size(count, 10_000)).with_force_cpu(force_cpu);
        let mut bubbles = Bubbles::new(gpu.context(), &mesh, &settings)?;
        let mut poses = [curled(0.03), curled(-0.02)];
        let [from, to] = [-0.5, 0.5].map(|x| Ray::new([0.0, 2.0, 6.0], [x, -1.0, -6.0]));
        let mut play = |frame: &mut ferrofx::Frame<'_>, pose: &Pose, dt: f32| {
            bubbles.set_pose(frame, pose)?;
            bubbles.step(frame, dt)?;
            bubbles.wipe(frame, &Swipe::new(from, to, 0.2))
        };
        let timing = timer.time_frame(|frame| {
            poses.reverse();
            play(frame, &poses[0], 1.0 / 60.0)
        })?;
        gpu.run(|frame| play(frame, &curled(0.05), 1.0))?;
        Ok((timing, gpu.read(|frame| bubbles.read_bubbles(frame))?, bubbles.gpu_bytes()))
    };
    let ((ours, on_gpu, bytes), (baseline, on_cpu, _)) = (run(false)?, run(true)?);
    require(
        on_gpu.iter().filter(|bubble| bubble.radius == 0.0).count() > on_gpu.len() / 100,
        "few are wiped",
    )?;
    // A bubble on the brush's very edge may go either way.
    let differing = on_gpu
        .iter()
        .zip(&on_cpu)
        .filter(|(a, b)| Vec3::from(a.center).distance(b.center.into()) > 1e-4);
    require(differing.count() < 10, "the two paths differ")?;
    Ok(Row {
        baseline: Some(Baseline::on_one_core("the CPU path with its upload", baseline, ours)),
        bytes,
        problem_bytes: BUBBLE_BYTES * on_gpu.len()
            + VERTEX_BYTES * mesh.positions().len()
            + size_of_val(mesh.triangles()),
        ..Row::new(ours, "skinning, wiping and placing", "drawing, and the one-off scatter")
    })
}

pub fn draw(timer: &Timer) -> Outcome<Row> {
    let (gpu, [width, height]) = (&timer.gpu, timer.size([1920, 1080], [96, 54]));
    let corners = vec![[-1.0, -1.0, 0.5], [1.0, -1.0, 0.5], [1.0, 1.0, 0.5], [-1.0, 1.0, 0.5]];
    let aspect_ratio = width as f32 / height as f32;
    let wall = Mesh::new(
        corners.into_iter().map(|[x, y, z]| [x * aspect_ratio, y, z]).collect(),
        vec![[0, 1, 2], [0, 2, 3]],
    )?;
    let settings =
        BubbleSettings::new(timer.size(1_000_000, 2500)).with_radius([4.0 / height as f32; 2]);
    let mut bubbles = Bubbles::new(gpu.context(), &wall, &settings)?;
    let format = wgpu::TextureFormat::Rgba8UnormSrgb;
    let screen = gpu.attachment([width, height], format, 1)?;
    let target = screen.create_view(&Default::default());
    let mut view = View::new(gpu.context(), Target::new(format))?;
    let projection = glam::camera::rh::proj::directx::orthographic(
        -aspect_ratio,
        aspect_ratio,
        -1.0,
        1.0,
        -2.0,
        2.0,
    );
    let input = ViewInput::new(
        Camera::new(Mat4::IDENTITY.to_cols_array_2d(), projection.to_cols_array_2d()),
        [width, height],
    );
    let is_covered = || -> Outcome {
        let pixels = gpu.read(|frame| frame.read_texture(&screen))?;
        require(
            pixels.chunks(4).filter(|pixel| pixel[3] > 100).count() > pixels.len() / 5,
            "few pixels are covered",
        )
    };
    let ours = timer.time(|encoder| {
        let mut frame = gpu.context().frame(encoder);
        view.update(&mut frame, &input)?;
        bubbles.prepare(&mut frame, &view)?;
        drop(frame);
        bubbles.draw(&mut plain::begin_pass(encoder, &target), &view);
        Ok(())
    })?;
    is_covered()?;

    let source =
        format!("const ASPECT_RATIO = {aspect_ratio:?};") + include_str!("bare_quads.wgsl");
    let placed = gpu.read(|frame| bubbles.read_bubbles(frame))?;
    let quads = plain::Quads::new(gpu, &source, format, &placed);
    let baseline = timer.time(|encoder| {
        quads.draw(&mut plain::begin_pass(encoder, &target));
        Ok(())
    })?;
    is_covered()?;
    Ok(Row {
        baseline: Some(Baseline::on_gpu("bare blended quads", baseline, ours)),
        bytes: bubbles.gpu_bytes(),
        problem_bytes: size_of_val(&placed[..]) + size_of::<[u8; 4]>() * (width * height) as usize,
        ..Row::new(ours, "drawing, with its pass", "skinning, wiping and placing")
    })
}

/// A tube of 200 triangles a ring, four units long, each of whose vertices follows four joints.
fn tentacle(rings: u32) -> ferrofx::Result<Mesh> {
    const SIDES: u32 = 100;
    let (mut positions, mut triangles, mut joints) = (Vec::new(), Vec::new(), Vec::new());
    for (ring, side) in (0..=rings).flat_map(|ring| (0..SIDES).map(move |side| (ring, side))) {
        let (share, (sin, cos)) =
            (ring as f32 / rings as f32, (TAU * side as f32 / SIDES as f32).sin_cos());
        positions.push([0.3 * sin, 4.0 * share, 0.3 * cos]);
        joints.push([0, 1, 2, 3].map(|next| (share * f32::from(JOINTS - 4)) as u16 + next));
        if ring < rings {
            let [here, next] = [side, (side + 1) % SIDES].map(|side| ring * SIDES + side);
            triangles.extend([[here, next, next + SIDES], [here, next + SIDES, here + SIDES]]);
        }
    }
    let weights = vec![[0.15, 0.35, 0.35, 0.15]; joints.len()];
    Mesh::new(positions, triangles)?.with_skin(
        vec![String::new(); JOINTS.into()],
        &joints,
        &weights,
    )
}

fn curled(radians_a_joint: f32) -> Pose {
    let joint =
        |index: u16| Mat4::from_rotation_z(radians_a_joint * f32::from(index)).to_cols_array_2d();
    Pose::new((0..JOINTS).map(joint).collect::<Vec<_>>())
}

/// The gallery's puppy, all lathered, in a whole frame of a pet game. The host draws no body, so
/// nothing on its far side is hidden.
pub fn wash(timer: &Timer, style: &BubbleStyle) -> Outcome<Row> {
    let (gpu, size) = (&timer.gpu, timer.size([1920, 1080], [96, 54]));
    let puppy = Puppy::new(timer.size(0.015, 0.05))?;
    let settings = BubbleSettings::new(timer.size(4000, 400)).with_region(Region::All);
    let mut bubbles = Bubbles::new(gpu.context(), &puppy.mesh, &settings.with_keeps_coat(true))?;
    bubbles.set_style(style)?;
    bubbles.set_drift(&DriftSettings::default().with_per_second(10.0))?;
    let aspect_ratio = size[0] as f32 / size[1] as f32;
    let camera = Camera::look_at([1.15, 1.25, 2.95], [0.08, 0.5, 0.0], 0.45, aspect_ratio);
    let mut host = Host::new(gpu, ViewInput::new(camera, size))?;
    let drops = ferrofx_kit::reference::metaballs::blob(timer.size(4096, 300));
    let mut water = MovingBalls::new(gpu, drops);
    let on_back = Mat4::from_translation(0.7 * Vec3::Y) * Mat4::from_scale(Vec3::splat(0.1));
    let mut seconds = 0.0;
    let ours = host.time_added(
        timer,
        &mut bubbles,
        |bubbles, frame, view| {
            seconds += 1.0 / 60.0;
            bubbles.set_pose(frame, &puppy.walk(seconds)).and(bubbles.step(frame, 1.0 / 60.0))?;
            let rinse = Scrub::balls(water.advance()).with_transform(on_back.to_cols_array_2d());
            bubbles.wipe_with(frame, &rinse).and(bubbles.prepare(frame, view))
        },
        |bubbles, pass, view| bubbles.draw(pass, view),
    )?;
    let covered = host::count_covered(&host.picture(gpu)?);
    require(covered > (size[0] * size[1] / 8) as usize, "few pixels are covered")?;
    let clean = gpu.read(|frame| bubbles.read_progress(frame))?.clean;
    require((0.001..0.2).contains(&clean), "the water has wiped nothing, or too much")?;
    Ok(Row {
        bytes: bubbles.gpu_bytes(),
        problem_bytes: BUBBLE_BYTES * bubbles.count() as usize
            + VERTEX_BYTES * puppy.mesh.positions().len()
            + size_of_val(water.latest())
            + host::COVERED_PIXEL_BYTES * covered,
        ..Row::new(
            ours,
            "skinning, rinsing, the coat, free bubbles, and drawing",
            "the one-off scatter",
        )
    })
}
