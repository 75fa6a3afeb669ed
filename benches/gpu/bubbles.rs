//! Skinning and placing bubbles on the GPU, against the CPU path.

use std::f32::consts::TAU;

use ferrofx::{BubbleSettings, Bubbles, Mesh, Pose};
use glam::{Mat4, Vec3};

use crate::timer::Timer;
use crate::{Outcome, Row, require};

const JOINTS: u16 = 64;

pub fn place(timer: &Timer) -> Outcome<Row> {
    let gpu = &timer.gpu;
    let mesh = tentacle(timer.size(250, 10))?;
    let run = |force_cpu: bool| -> Outcome<_> {
        let settings = BubbleSettings::new(timer.size(1_000_000, 10_000)).with_force_cpu(force_cpu);
        let mut bubbles = Bubbles::new(gpu.context(), &mesh, &settings)?;
        let mut poses = [curled(0.03), curled(-0.02)];
        let timing = timer.time_frame(|frame| {
            poses.reverse();
            bubbles.set_pose(frame, &poses[0])
        })?;
        gpu.run(|frame| bubbles.set_pose(frame, &curled(0.05)))?;
        Ok((timing, gpu.read(|frame| bubbles.read_bubbles(frame))?))
    };
    let ((ours, on_gpu), (baseline, on_cpu)) = (run(false)?, run(true)?);
    let agree = on_gpu
        .iter()
        .zip(&on_cpu)
        .all(|(a, b)| Vec3::from(a.center).distance(b.center.into()) < 1e-4);
    require(
        agree && on_gpu.iter().any(|bubble| bubble.center[0].abs() > 1.0),
        "the two paths differ",
    )?;
    Ok(Row { ours, baseline_ms: Some(baseline.cpu + baseline.gpu) })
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
