//! Bending a tower and a house on the GPU against the CPU, and binding them.

use std::f32::consts::TAU;
use std::time::Instant;

use ferrofx::{Deform, DeformRig, DeformSettings, Emitter, Mesh, Selection};
use ferrofx_demo::house::town_house;
use ferrofx_kit::reference::Random;
use ferrofx_kit::reference::burial::buried_share;
use glam::{Mat4, Vec2, Vec3};

use crate::timer::{Timer, Timing};
use crate::{Baseline, Outcome, Row, require};

/// A position and a normal.
const VERTEX_BYTES: usize = 12 + 12;

/// A fluted tower of about `side` squared vertices, whose lowest tenth is stone.
fn tower(side: u32) -> ferrofx::Result<Mesh> {
    let position = |index: u32| {
        let (angle, height) =
            (TAU * (index % side) as f32 / side as f32, (index / side) as f32 / side as f32);
        let reach = (0.45 + 0.02 * (12.0 * angle).sin()) * (4.0 - 4.0 * height).min(1.0);
        [reach * angle.sin(), height, reach * angle.cos()]
    };
    let quad = |here: u32| {
        let next = here - here % side + (here + 1) % side;
        [[here, next, next + side], [here, next + side, here + side]]
    };
    let triangles: Vec<[u32; 3]> = (0..side * (side - 1)).flat_map(quad).collect();
    let materials =
        triangles.iter().map(|triangle| u32::from(triangle[0] / side >= side / 10)).collect();
    Mesh::new((0..side * side).map(position).collect(), triangles)?
        .with_materials(vec!["Stone".into(), "Wall".into()], materials)
}

fn masked() -> DeformSettings {
    DeformSettings::default().with_weight("Stone", 0.0)
}

/// The median of three.
fn on_one_core<T>(mut work: impl FnMut() -> ferrofx::Result<T>) -> Outcome<Timing> {
    let mut time = |_| {
        let start = Instant::now();
        work().map(|_| 1e3 * start.elapsed().as_secs_f64())
    };
    let mut times = (0..3).map(&mut time).collect::<Result<Vec<f64>, _>>()?;
    times.sort_by(f64::total_cmp);
    Ok(Timing::on_cpu(times[1]))
}

pub fn bend(timer: &Timer, side: u32) -> Outcome<Row> {
    let rig = DeformRig::new(&tower(timer.size(side, 50))?, &masked().with_resolution(32))?;
    let mut random = Random(1);
    let mut emitter = |_| {
        Emitter::new(
            [-0.5, 0.0, -0.5].map(|low| random.between(low, low + 1.0)),
            random.between(0.08, 0.25),
            random.between(-0.05, 0.05),
        )
    };
    let emitters: Vec<Emitter> = (0..64).map(&mut emitter).collect();
    bend_row(timer, &rig, emitters, "the lattice and the vertices")
}

/// A house of loose parts with every stage at work: attached, with rigid windows, and twisted.
pub fn bend_house(timer: &Timer, has_rigid_parts: bool) -> Outcome<Row> {
    let mut settings = DeformSettings::default().with_pin_base(true);
    let mut emitters = vec![Emitter::new([0.5, 3.0, 1.0], 1.5, -0.6)];
    if has_rigid_parts {
        settings = settings.with_rigid(Selection::Material("Window*".into()));
        emitters.push(Emitter::twist(Vec3::ZERO, 5.0 * Vec3::Y, 0.4));
    }
    bend_row(
        timer,
        &DeformRig::new(&houses(1)?, &settings)?,
        emitters,
        "the field, the net and the vertices",
    )
}

fn bend_row(
    timer: &Timer,
    rig: &DeformRig,
    mut emitters: Vec<Emitter>,
    what: &'static str,
) -> Outcome<Row> {
    let mut deform = Deform::new(timer.gpu.context(), rig)?;
    let ours = timer.time_frame(|frame| {
        // The same edit again would cost nothing.
        emitters[0].strength = emitters[0].strength.next_up();
        deform.set_emitters(frame, &emitters)
    })?;
    let (on_gpu, on_cpu) =
        (timer.gpu.read(|frame| deform.read_vertices(frame))?, rig.bake(&emitters)?.vertices);
    let gaps =
        on_gpu.iter().zip(&on_cpu).map(|(a, b)| Vec3::from(a.position).distance(b.position.into()));
    require(gaps.fold(0.0, f32::max) < 3e-4 * rig.cell_size(), "the two paths differ")?;
    let moved = on_gpu
        .iter()
        .zip(rig.mesh().positions())
        .map(|(bent, &rest)| Vec3::from(rest).distance(bent.position.into()));
    require(moved.fold(0.0, f32::max) > 0.3 * rig.cell_size(), "little was bent")?;
    let baking = on_one_core(|| rig.bake(&emitters))?;
    Ok(Row {
        baseline: Some(Baseline::on_one_core("baking a mesh, with no upload", baking, ours)),
        bytes: deform.gpu_bytes(),
        problem_bytes: 2 * VERTEX_BYTES * on_gpu.len(),
        ..Row::new(ours, what, "drawing, and making the rig (bind-*)")
    })
}

/// Houses of loose parts, in rows of four.
fn houses(count: u8) -> ferrofx::Result<Mesh> {
    let house = town_house(Vec2::new(1.9, 1.9), 4, Vec3::ONE, Vec3::ONE)?;
    let place =
        |at: u8| Mat4::from_translation(5.0 * Vec3::new((at % 4).into(), 0.0, (at / 4).into()));
    Mesh::join((0..count).map(|at| ("house", &house, place(at).to_cols_array_2d())))
}

/// It takes no GPU time.
pub fn bind_houses(timer: &Timer, count: u8) -> Outcome<Row> {
    let (mesh, mut rig) = (houses(timer.size(count, 1))?, None);
    let ours =
        on_one_core(|| DeformRig::new(&mesh, &Default::default()).map(|made| rig.replace(made)))?;
    let bent = rig.ok_or("no rig was made")?.bake(&[Emitter::new([0.0, 2.0, 2.0], 1.5, 0.5)])?.mesh;
    require(mesh.triangles().len() >= 10_000, "the house is too small")?;
    require(buried_share(&mesh, &bent) < 0.03, "its details are buried")?;
    Ok(Row::new(ours, "making a rig of loose parts, on 1 core", "its upload"))
}

/// It takes no GPU time.
pub fn bind(timer: &Timer, triangles: u32) -> Outcome<Row> {
    let mesh = tower((timer.size(triangles, triangles / 10) / 2).isqrt() + 1)?;
    let mut rig = None;
    let ours = on_one_core(|| DeformRig::new(&mesh, &masked()).map(|made| rig.replace(made)))?;
    let at_the_foot = Emitter::new([0.4, 0.1, 0.0], 0.4, 0.05);
    let bent = rig.ok_or("no rig was made")?.bake(&[at_the_foot])?.vertices;
    let moved = || bent.iter().zip(mesh.positions()).filter(|(bent, rest)| bent.position != **rest);
    require(moved().count() > 0, "nothing bends")?;
    require(moved().all(|(_, rest)| rest[1] > 0.05), "the stone bends")?;
    Ok(Row::new(ours, "making a rig, on 1 core", "its upload"))
}
