//! Baking solids, once and for each pose.

use ferrofx::{Mesh, Pose, Solid, SolidSettings};
use ferrofx_kit::meshes;
use glam::{Mat4, Vec3};

use crate::timer::{Timer, Timing};
use crate::{Outcome, Row, require};

/// A triangle's corners in, and a distance for each sample out.
fn problem_bytes(mesh: &Mesh, resolution: u32) -> usize {
    36 * mesh.triangles().len() + 4 * resolution.pow(3) as usize
}

/// A ball is the hardest shape: from its middle, every triangle is as near as any other.
fn ball(timer: &Timer) -> Mesh {
    meshes::sphere(1.0, timer.size(50, 12))
}

fn check(timer: &Timer, solid: &Solid) -> Outcome {
    let bake = timer.gpu.read(|frame| solid.read_bake(frame))?;
    let is_right = |step: u8| {
        let point = 0.01 * f32::from(step) * Vec3::new(0.6, -0.48, 0.64);
        let error = bake.distance(point).map(|distance| distance - (point.length() - 1.0));
        error.is_some_and(|error| error.abs() < 0.5 * solid.voxel_size())
    };
    require((30..105).all(is_right), "the field is not a ball's")
}

pub fn bake(timer: &Timer) -> Outcome<Row> {
    let (mesh, resolution) = (ball(timer), timer.size(64, 16));
    let settings = SolidSettings::default().with_resolution(resolution);
    let new = || Solid::from_mesh(timer.gpu.context(), &mesh, &settings);
    let mut solid = new()?;
    let bytes = solid.gpu_bytes();
    let each = timer.time_frame(|frame| {
        solid = new()?;
        solid.bake(frame)
    })?;
    check(timer, &solid)?;
    let ours = Timing { gpu: each.gpu + each.cpu, ..each };
    Ok(Row {
        bytes,
        problem_bytes: problem_bytes(&mesh, resolution),
        ..Row::new(ours, "making and baking a solid, CPU and GPU together", "compiling, once")
    })
}

pub fn pose(timer: &Timer) -> Outcome<Row> {
    let (mesh, resolution) = (ball(timer), timer.size(32, 16));
    let settings = SolidSettings::default().with_resolution(resolution);
    let mut solid = Solid::animated(timer.gpu.context(), &mesh, &settings)?;
    let mut angle = 0.0;
    let ours = timer.time_frame(|frame| {
        angle = 0.01 - angle;
        solid
            .set_pose(&Pose::new([Mat4::from_rotation_y(angle).to_cols_array_2d()]), 1.0 / 60.0)?;
        solid.bake(frame)
    })?;
    check(timer, &solid)?;
    Ok(Row {
        bytes: solid.gpu_bytes(),
        problem_bytes: problem_bytes(&mesh, resolution),
        ..Row::new(ours, "skinning and baking one pose", "a simulation's copy of the field")
    })
}
