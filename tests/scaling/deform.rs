//! Binding and bending meshes.

use ferrofx::*;
use glam::Vec3;

use crate::inputs::*;
use crate::{Row, Work, recording, work};

/// A unit square of two triangles, with about this many loose ones just in front of it.
fn bricked_wall(count: usize) -> Mesh {
    let corners = vec![[0.0; 3], [1.0, 0.0, 0.0], [1.0, 1.0, 0.0], [0.0, 1.0, 0.0]];
    let (square, side) = (Mesh::new(corners, vec![[0, 1, 2], [0, 2, 3]]).unwrap(), count.isqrt());
    let place = |size: f32, [x, y, z]: [f32; 3]| {
        [[size, 0.0, 0.0, 0.0], [0.0, size, 0.0, 0.0], [0.0, 0.0, size, 0.0], [x, y, z, 1.0]]
    };
    let brick = |at: usize| {
        let [x, y] = [at % side, at / side].map(|own| own as f32 / side as f32);
        ("brick", &square, place(0.5 / side as f32, [x, y, 0.003]))
    };
    Mesh::join((0..side * side).map(brick).chain([("wall", &square, place(1.0, [0.0; 3]))]))
        .unwrap()
}

fn binding(mesh: Mesh, settings: DeformSettings) -> Work {
    work(move || DeformRig::new(&mesh, &settings))
}

fn masked() -> DeformSettings {
    DeformSettings::default().with_weight("shell 0", 0.0)
}

pub const ROWS: &[Row] = &[
    ("DeformRig::new, a dome's triangles", 4000, |_, size| {
        binding(shells(size, &[10.0, 1.0], false), masked())
    }),
    ("DeformRig::new, shuffled", 4000, |_, size| {
        binding(shells(size, &[10.0, 1.0], true), masked())
    }),
    ("DeformRig::new, a speck in a dome", 1000, |_, size| {
        binding(shells(size, &[10.0, 1e-3], false), masked())
    }),
    ("DeformRig::new, weighted materials", 1000, |_, size| {
        let weigh = |settings: DeformSettings, at| {
            settings.with_weight(format!("part {at}"), (at % 5) as f32 / 4.0)
        };
        binding(confetti(size), (0..size).fold(DeformSettings::default(), weigh))
    }),
    ("DeformRig::new, subdivision", 5000, |_, size| {
        binding(
            shells(200, &[1.0], false),
            DeformSettings::default()
                .with_lattice(Lattice::Box)
                .with_resolution(128)
                .with_subdivide(size as u32),
        )
    }),
    ("DeformRig::new, nodes", 100_000, |_, size| {
        binding(
            shells(200, &[1.0], false),
            DeformSettings::default().with_resolution((size as f32).cbrt() as u32),
        )
    }),
    ("DeformRig::new and cut_for, rigid loose parts", 200, |_, size| {
        let wall = bricked_wall(size);
        let settings = DeformSettings::default().with_rigid(Selection::Node("brick".into()));
        let edit = [Emitter::new([0.5, 0.5, 0.2], 0.3, 0.1)];
        work(move || DeformRig::new(&wall, &settings)?.cut_for(&edit, Budget::ExtraPercent(15.0)))
    }),
    ("bend_transforms and so a follower, sockets", 300, |_, size| {
        let rig = DeformRig::new(&bricked_wall(size), &Default::default()).unwrap();
        let sockets = many(size, |at| glam::Mat4::from_translation(at).to_cols_array_2d());
        work(move || rig.bend_transforms(&[Emitter::twist(Vec3::ZERO, Vec3::Y, 0.5)], &sockets))
    }),
    ("bake, triangles", 5000, |_, size| {
        let rig = DeformRig::new(&shells(size, &[10.0, 1.0], true), &masked()).unwrap();
        work(move || rig.bake(&[Emitter::new([0.5; 3], 5.0, 1.0)]))
    }),
    ("set_emitters and prepare, nodes", 209_715, |gpu, size| {
        let settings =
            DeformSettings::default().with_resolution((size as f32).cbrt().round() as u32);
        let rig = DeformRig::new(&shells(200, &[1.0], false), &settings).unwrap();
        let mut deform = Deform::new(gpu.context(), &rig).unwrap();
        let mut view =
            View::new(gpu.context(), Target::new(wgpu::TextureFormat::Rgba8Unorm)).unwrap();
        let mut strength = 0.0;
        recording(gpu, move |frame| {
            strength += 0.01;
            view.update(
                frame,
                &ViewInput::new(Camera::look_at([3.0; 3], [0.0; 3], 1.0, 1.0), [8; 2]),
            )?;
            deform
                .set_emitters(frame, &[Emitter::new([0.5; 3], 0.5, strength)])
                .and(deform.prepare(frame, &view))
        })
    }),
    ("Recipe, emitters", 100, |_, size| {
        let recipe = Recipe::new(Default::default(), many(size, |at| Emitter::new(at, 1.0, 1.0)));
        work(move || Recipe::from_json(&recipe.to_json()?))
    }),
];
