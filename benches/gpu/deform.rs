//! Bending a tower on the GPU against the CPU, and binding it.

use std::f32::consts::TAU;
use std::time::Instant;

use ferrofx::{Deform, DeformRig, DeformSettings, Emitter, Mesh};
use ferrofx_kit::reference::Random;
use glam::Vec3;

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
    let mut deform = Deform::new(timer.gpu.context(), &rig)?;
    let ours = timer.time_frame(|frame| deform.set_emitters(frame, &emitters))?;
    let (on_gpu, on_cpu) =
        (timer.gpu.read(|frame| deform.read_vertices(frame))?, rig.bake(&emitters)?.vertices);
    require(
        on_gpu
            .iter()
            .zip(&on_cpu)
            .all(|(a, b)| Vec3::from(a.position).distance(b.position.into()) < 1e-5),
        "the two paths differ",
    )?;
    require(on_gpu.iter().any(|vertex| vertex.volume_ratio > 1.2), "little was bent")?;
    let baking = on_one_core(|| rig.bake(&emitters))?;
    Ok(Row {
        baseline: Some(Baseline::on_one_core("baking a mesh, with no upload", baking, ours)),
        bytes: deform.gpu_bytes(),
        problem_bytes: 2 * VERTEX_BYTES * on_gpu.len(),
        ..Row::new(ours, "the lattice and the vertices", "drawing, and making the rig (bind-*)")
    })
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
