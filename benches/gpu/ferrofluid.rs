//! A large pool that bristles over eight magnets.

use ferrofx::{
    Camera, Collider, Ferrofluid, FerrofluidSettings, Magnet, Material, MetaballSettings,
    Metaballs, Shape, Solid, SolidSettings, ViewInput,
};
use ferrofx_kit::meshes;
use ferrofx_kit::reference::metaballs::project;
use glam::{Quat, Vec3};

use crate::host::{self, COVERED_PIXEL_BYTES, Host};
use crate::timer::Timer;
use crate::{Baseline, Outcome, Row, require};

const DEPTH: f32 = 9.0;
/// A position and a velocity, in and out.
const PARTICLE_BYTES: usize = 2 * (12 + 12);

fn bristling(
    timer: &Timer,
    settings: &FerrofluidSettings,
    count: u32,
) -> Outcome<(Ferrofluid, f32)> {
    let mut liquid = Ferrofluid::new(timer.gpu.context(), settings)?;
    let side = (count as f32 / DEPTH).sqrt().ceil();
    let place = |index: u32| {
        Vec3::new(
            index as f32 % side - side / 2.0,
            (index as f32 / (side * side)).floor() + 0.5,
            (index as f32 / side).floor() % side - side / 2.0,
        )
    };
    let jittered = |index: u32| {
        ferrofx::Particle::new(0.96 * place(index) + 0.05 * (place(index) * 7.3).map(f32::sin))
    };
    let magnet = |index: u8| {
        let around = Quat::from_rotation_y(f32::from(index) * std::f32::consts::FRAC_PI_4)
            * (0.3 * side * Vec3::X);
        Magnet::dipole(around - 0.3 * side * Vec3::Y, Vec3::Y, 0.3 * side)
    };
    liquid.set_magnets(&[0, 1, 2, 3, 4, 5, 6, 7].map(magnet))?;
    liquid.set_colliders(&[Collider::new(Shape::plane(Vec3::ZERO, Vec3::Y))])?;
    timer
        .gpu
        .run(|frame| liquid.add_particles(frame, &(0..count).map(jittered).collect::<Vec<_>>()))?;
    for _ in 0..timer.size(50, 15) {
        timer.gpu.run(|frame| liquid.step(frame, 8.0 * settings.time_step))?;
    }
    Ok((liquid, side))
}

fn check(timer: &Timer, liquid: &mut Ferrofluid, count: u32) -> Outcome {
    let particles = timer.gpu.read(|frame| liquid.read_particles(frame))?;
    let is_calm = |particle: &&ferrofx::Particle| {
        particle.position[1] > 0.4 && Vec3::from(particle.velocity).length() < 72.0
    };
    require(
        particles.iter().filter(is_calm).count() == count as usize,
        "particles are lost, or race",
    )
}

pub fn substep(timer: &Timer, count: u32) -> Outcome<Row> {
    let (settings, count) =
        (FerrofluidSettings::new(1.0).with_capacity(count), timer.size(count, 500));
    let (mut liquid, _) = bristling(timer, &settings, count)?;
    let ours = timer.time_frame(|frame| liquid.step(frame, settings.time_step))?;
    check(timer, &mut liquid, count)?;
    Ok(Row {
        bytes: liquid.gpu_bytes(),
        problem_bytes: PARTICLE_BYTES * count as usize,
        ..Row::new(ours, "one substep", "a 60 Hz frame's other three, and the picture")
    })
}

/// Something that a liquid may do without.
#[derive(Clone, Copy)]
pub enum Extra {
    /// A thousand rocks all around, none of which it touches.
    FarSolids,
    /// A floor that is baked from a mesh.
    MeshFloor,
    Impulses,
    Colors,
}

/// A frame's substeps for 4,096 particles, against the same without the extra.
pub fn with_extra(timer: &Timer, extra: Extra) -> Outcome<Row> {
    let (gpu, count) = (&timer.gpu, timer.size(4096, 500));
    let settings = FerrofluidSettings::new(1.0).with_capacity(count);
    let (mut liquid, _) = bristling(timer, &settings, count)?;
    let plain = timer.time_frame(|frame| liquid.step(frame, 1.0 / 60.0))?;
    let slab = [[0.0, -9.0], [40.0, -9.0], [40.0, 0.0], [0.0, 0.0]].map(glam::Vec2::from);
    let coarse = SolidSettings::default().with_resolution(timer.size(64, 24));
    let solid = |mesh| Solid::from_mesh(gpu.context(), &mesh, &coarse);
    match extra {
        Extra::FarSolids => {
            let rock = solid(meshes::rock(4.0))?;
            let far = |index: u16| {
                let place = Vec3::from([index % 10, index / 10 % 10, index / 100].map(f32::from));
                Collider::new(rock.instance(100.0 * (place - 4.5), Quat::IDENTITY, Vec3::ONE))
            };
            let floor = Collider::new(Shape::plane(Vec3::ZERO, Vec3::Y));
            liquid.set_colliders(&(0..1000).map(far).chain([floor]).collect::<Vec<_>>())?;
        }
        Extra::MeshFloor => {
            let floor = solid(meshes::lathe(&slab, 32))?;
            liquid.set_colliders(&[Collider::new(floor.shape())])?;
        }
        Extra::Impulses => liquid.set_settings(&settings.with_density(1.0))?,
        Extra::Colors => {
            let painted = |it: ferrofx::Particle| it.with_color(it.position.map(f32::sin));
            let particles = gpu.read(|frame| liquid.read_particles(frame))?;
            let particles: Vec<_> = particles.into_iter().map(painted).collect();
            gpu.run(|frame| liquid.reset(frame).and(liquid.add_particles(frame, &particles)))?;
        }
    }
    let ours = timer.time_frame(|frame| liquid.step(frame, 1.0 / 60.0))?;
    check(timer, &mut liquid, count)?;
    Ok(Row {
        baseline: Some(Baseline::on_gpu("without it", plain, ours)),
        bytes: liquid.gpu_bytes(),
        problem_bytes: PARTICLE_BYTES * count as usize,
        ..Row::new(ours, "a 60 Hz frame's substeps", "the picture")
    })
}

/// A 60 Hz frame's substeps, and the picture, drawn.
pub fn frame(
    timer: &Timer,
    count: u32,
    settings: FerrofluidSettings,
    look: MetaballSettings,
) -> Outcome<Row> {
    let (gpu, count, size) =
        (&timer.gpu, timer.size(count, 500), timer.size([1920, 1080], [96, 54]));
    let (mut liquid, side) = bristling(timer, &settings, count)?;
    let mut surface = Metaballs::new(gpu.context(), &look.with_material(Material::ferrofluid()))?;
    // A small pool is as deep as a large one, so it spreads much further for its width.
    let height = timer.size(side, 2.0 * side);
    let camera = Camera::look_at([0.0, height, 1.4 * height], [0.0; 3], 0.7, 16.0 / 9.0);
    let mut host = Host::new(gpu, ViewInput::new(camera, size))?;
    let prepare = |surface: &mut Metaballs, frame: &mut ferrofx::Frame<'_>, view: &_| {
        liquid.step(frame, 1.0 / 60.0)?;
        surface.set_ball_buffer(frame, &liquid.balls())?;
        surface.prepare(frame, view)
    };
    let ours = host.time_added(timer, &mut surface, prepare, Metaballs::draw)?;
    check(timer, &mut liquid, count)?;

    let picture = host.picture(gpu)?;
    let particles = gpu.read(|frame| liquid.read_particles(frame))?;
    let pixels = particles.iter().filter_map(|it| project(&camera, size, it.position.into()));
    let drawn = pixels.filter(|&pixel| host::is_covered(&picture[pixel])).count();
    // A few may be out of view, or in a tip that is thinner than a pixel.
    require(drawn > particles.len() * 9 / 10, format_args!("only {drawn} particles are drawn"))?;
    let covered = host::count_covered(&picture);
    require(covered < picture.len() * 9 / 10, "the pool has no outline")?;
    Ok(Row {
        bytes: liquid.gpu_bytes() + surface.gpu_bytes(),
        problem_bytes: PARTICLE_BYTES * particles.len() + COVERED_PIXEL_BYTES * covered,
        ..Row::new(
            ours,
            "a 60 Hz frame's substeps, and its picture, drawn",
            "the host's own passes",
        )
    })
}
