//! Every CPU entry point at its usual size and at ten times that, on awkward meshes too. It is a
//! program of its own, with one test, so that no other runs while it is timed.

use std::time::Instant;

use ferrofx::*;
use glam::Vec3;
use serde_json::json;

/// Work that follows the size takes 10 times as long, and up to twice that once it outgrows the
/// processor's caches. Quadratic work takes 100 times.
const MOST_GROWTH: f64 = 35.0;

/// Prepares the work at a size, and gives it to be timed.
type Row = (&'static str, usize, fn(&Headless, usize) -> Work);
type Work = Box<dyn FnMut()>;

fn work<T>(mut call: impl FnMut() -> Result<T> + 'static) -> Work {
    Box::new(move || drop(std::hint::black_box(call().unwrap())))
}

/// Records a frame and drops it, so that no GPU time counts.
fn recording<T>(
    gpu: &Headless,
    mut call: impl FnMut(&mut Frame<'_>) -> Result<T> + 'static,
) -> Work {
    let gpu = gpu.clone();
    work(move || {
        call(
            &mut gpu.context().frame(&mut gpu.device().create_command_encoder(&Default::default())),
        )
    })
}

/// Spread evenly over the unit cube, in no order.
fn point(index: usize) -> Vec3 {
    (index as f64 * glam::dvec3(0.819_172_513, 0.671_043_607, 0.549_700_478)).fract().as_vec3()
}

fn many<T>(count: usize, make: impl Fn(Vec3) -> T) -> Vec<T> {
    (0..count).map(point).map(make).collect()
}

/// Spheres around the origin, each of a material of its own, with about this many triangles in all.
fn shells(triangles: usize, radii: &[f32], is_shuffled: bool) -> Mesh {
    let side = (triangles / 2 / radii.len()).isqrt() as u32;
    let (mut positions, mut faces) = (Vec::new(), Vec::new());
    for (material, radius) in (0..).zip(radii) {
        let place = |x: u32, y: u32| {
            let [around, down] =
                [2 * x, y].map(|steps| std::f32::consts::PI * steps as f32 / side as f32);
            (radius * Vec3::new(down.sin() * around.cos(), down.cos(), down.sin() * around.sin()))
                .to_array()
        };
        for (x, y) in (0..side * side).map(|at| (at % side, at / side)) {
            faces.push((material, [place(x, y), place(x + 1, y), place(x, y + 1)]));
            faces.push((material, [place(x + 1, y), place(x + 1, y + 1), place(x, y + 1)]));
        }
    }
    if is_shuffled {
        (1..faces.len()).for_each(|at| faces.swap(at, (point(at).x * at as f32) as usize));
    }
    faces.iter().for_each(|(_, corners)| positions.extend(corners));
    let triangles = (0..faces.len() as u32).map(|at| [3 * at, 3 * at + 1, 3 * at + 2]).collect();
    let names = (0..radii.len()).map(|material| format!("shell {material}")).collect();
    let mesh = Mesh::new(positions, triangles).unwrap();
    mesh.with_materials(names, faces.iter().map(|face| face.0).collect()).unwrap()
}

/// Loose triangles, each with a material and a joint of its own.
fn confetti(count: usize) -> Mesh {
    let corners =
        |at: Vec3| [Vec3::ZERO, Vec3::X, Vec3::Y].map(|corner| (at + 0.01 * corner).to_array());
    let triangles = (0..count as u32).map(|at| [3 * at, 3 * at + 1, 3 * at + 2]).collect();
    let names: Vec<String> = (0..count).map(|at| format!("part {at}")).collect();
    let joints: Vec<_> = (0..3 * count).map(|vertex| [(vertex / 3) as u16]).collect();
    let mesh = Mesh::new(many(count, corners).into_flattened(), triangles).unwrap();
    let mesh = mesh.with_materials(names.clone(), (0..count as u32).collect()).unwrap();
    mesh.with_skin(names, &joints, &vec![[1.0]; 3 * count]).unwrap()
}

/// A glTF whose nodes, each a child of the last and each animated, all show one triangle.
fn chain_of_nodes(count: usize) -> Vec<u8> {
    let node = |at: usize| json!({ "mesh": 0, "translation": [0.1, 0, 0], "children": Vec::from_iter((at + 1..count).take(1)) });
    let channel = |at: usize| json!({ "sampler": 0, "target": { "node": at, "path": "scale" } });
    let accessor =
        |kind: &str| json!({ "bufferView": 0, "componentType": 5126, "count": 3, "type": kind });
    let file = json!({
        "asset": { "version": "2.0" },
        "buffers": [{ "byteLength": 36, "uri": "data:;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA" }],
        "bufferViews": [{ "buffer": 0, "byteLength": 36 }],
        "accessors": [accessor("VEC3"), accessor("SCALAR")],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
        "nodes": Vec::from_iter((0..count).map(node)),
        "animations": [{ "samplers": [{ "input": 1, "output": 0 }], "channels": Vec::from_iter((0..count).map(channel)) }],
    });
    file.to_string().into_bytes()
}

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

fn exporting(model: Model) -> Work {
    let rig = DeformRig::new(model.mesh(), &Default::default()).unwrap();
    work(move || rig.to_glb(&model, &[Emitter::new([0.5; 3], 0.5, 0.1)]))
}

fn scattering(gpu: &Headless, mesh: Mesh, settings: BubbleSettings) -> Work {
    let context = gpu.context().clone();
    work(move || Bubbles::new(&context, &mesh, &settings))
}

fn coarse() -> SolidSettings {
    SolidSettings::default().with_resolution(8)
}

/// Of four cells each way, with particles of size 1.
fn tank(gpu: &Headless) -> Liquid {
    Liquid::new(gpu.context(), &LiquidSettings::water(1.0, [0.0; 3], [8.0; 3])).unwrap()
}

fn small_gas(gpu: &Headless) -> Gas {
    Gas::new(gpu.context(), &GasSettings::new([4; 3])).unwrap()
}

const MESHES: &[Row] = &[
    ("Mesh::new, triangles", 10_000, |_, size| {
        let mesh = shells(size, &[1.0], true);
        work(move || Mesh::new(mesh.positions().to_vec(), mesh.triangles().to_vec()))
    }),
    ("with_morph_target and posed, targets", 10, |_, size| {
        let mesh = shells(3000, &[1.0], false);
        work(move || {
            let add =
                |more: Mesh, _| more.with_morph_target(mesh.positions(), Some(mesh.normals()));
            let morphed = (0..size).try_fold(mesh.clone(), add)?;
            morphed.posed(morphed.rest_pose())
        })
    }),
    ("Model::from_mesh, materials", 200, |_, size| {
        let mesh = confetti(size);
        work(move || Model::from_mesh(&mesh))
    }),
    ("Model::from_mesh, shuffled triangles", 400, |_, size| {
        let mesh = shells(size, &[1.0, 2.0], true);
        work(move || Model::from_mesh(&mesh))
    }),
    ("Model::from_bytes, nodes", 500, |_, size| {
        let file = chain_of_nodes(size);
        work(move || Model::from_bytes(&file))
    }),
    ("Model::pose, nodes", 2000, |_, size| {
        let model = Model::from_bytes(&chain_of_nodes(size)).unwrap();
        work(move || model.pose(0, 0.0))
    }),
    ("Model::blend, nodes", 2000, |_, size| {
        let model = Model::from_bytes(&chain_of_nodes(size)).unwrap();
        work(move || Ok((model.blend(&[(0, 0.0, 1.0), (0, 0.5, 1.0)])?.pose(), model.nodes())))
    }),
    ("ClipPlayer and its posture, nodes", 2000, |_, size| {
        let model = Model::from_bytes(&chain_of_nodes(size)).unwrap();
        work(move || {
            let mut player = ClipPlayer::new(&model, 0)?;
            player.play_once(0, 0.5).and(player.advance(0.1))?;
            let mut posture = player.posture().mix(&model.rest_posture(), 0.5)?;
            (0..size).try_for_each(|node| posture.turn(node, [0.0, 0.1, 0.0, 1.0]))?;
            Ok((posture.node_matrices(), model.joints(), model.unbent_nodes()))
        })
    }),
    ("Mesh::join, meshes of a material each", 500, |_, size| {
        let named = |at: usize| confetti(1).with_materials(vec![at.to_string()], vec![0]).unwrap();
        let (pieces, still) = (Vec::from_iter((0..size).map(named)), glam::Mat4::IDENTITY);
        work(move || Mesh::join(pieces.iter().map(|own| ("piece", own, still.to_cols_array_2d()))))
    }),
    ("Mesh::parts and Selection::triangles, parts", 2000, |_, size| {
        let mesh = confetti(size);
        let selections = [
            Selection::Part(point(7).into()),
            Selection::Within([[0.0; 3], [0.5; 3]]),
            Selection::Material("part *1".into()),
        ];
        work(move || {
            selections.iter().try_for_each(|own| own.triangles(&mesh).map(drop))?;
            Ok(mesh.parts())
        })
    }),
    ("skin_weights and morph_target, joints", 3000, |_, size| {
        let mesh = confetti(size);
        let mesh = mesh.clone().with_morph_target(mesh.positions(), None).unwrap();
        work(move || {
            Ok((mesh.skin_weights::<4>()?, mesh.joints_per_vertex(), mesh.morph_target(0)))
        })
    }),
    ("to_glb, nodes", 300, |_, size| exporting(Model::from_bytes(&chain_of_nodes(size)).unwrap())),
    ("to_glb, materials", 300, |_, size| exporting(Model::from_mesh(&confetti(size)).unwrap())),
];

const DEFORM: &[Row] = &[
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

const EFFECTS: &[Row] = &[
    ("Bubbles::new, bubbles kept apart", 3000, |gpu, size| {
        let settings = BubbleSettings::new(size as u32).with_spacing(2.0 / (size as f32).sqrt());
        scattering(gpu, shells(2000, &[1.0], true), settings)
    }),
    ("Bubbles::new, joints and materials", 3000, |gpu, size| {
        let region = Region::Product(vec![
            Region::Bones("part *1".into()),
            Region::Materials("part *".into()),
        ]);
        scattering(gpu, confetti(size), BubbleSettings::new(3000).with_region(region))
    }),
    ("Bubbles::new with a coat and a margin, triangles", 2000, |gpu, size| {
        let mesh = shells(size, &[1.0, 0.9], true);
        let cap = mesh.positions().iter().map(|point| f32::from(point[1] > 0.8)).collect();
        let region = Region::All.without(Region::Weights(cap).grown(0.2));
        let settings = BubbleSettings::new(size as u32).with_region(region);
        scattering(gpu, mesh, settings.with_keeps_coat(true))
    }),
    ("Bubbles::new and a lather, bubbles", 1000, |gpu, size| {
        let (context, mesh) = (gpu.context().clone(), shells(2000, &[1.0], true));
        let settings = BubbleSettings::new(size as u32).with_radius([0.5; 2]);
        work(move || Bubbles::new(&context, &mesh, &settings)?.set_style(&BubbleStyle::lather()))
    }),
    ("set_pose and wipe on the CPU, shuffled triangles", 3000, |gpu, size| {
        let (mesh, settings) =
            (shells(size, &[1.0], true), BubbleSettings::new(size as u32).with_force_cpu(true));
        let mut bubbles = Bubbles::new(gpu.context(), &mesh, &settings).unwrap();
        let [from, to] = [0.0, 0.2].map(|x| Ray::new([x, 0.0, 3.0], [0.0, 0.0, -1.0]));
        recording(gpu, move |frame| {
            bubbles
                .set_pose(frame, mesh.rest_pose())
                .and(bubbles.wipe(frame, &Swipe::new(from, to, 0.1)))
        })
    }),
    ("set_balls, balls", 30_000, |gpu, size| {
        let (mut blobs, balls) = (
            Metaballs::new(gpu.context(), &Default::default()).unwrap(),
            many(size, |at| Ball::new(at, 0.01)),
        );
        recording(gpu, move |frame| blobs.set_balls(frame, &balls))
    }),
    ("spawn, particles", 20_000, |gpu, size| {
        let mut liquid =
            Ferrofluid::new(gpu.context(), &FerrofluidSettings::new(1.0).with_capacity(300_000))
                .unwrap();
        let block = Shape::cuboid([0.0; 3], [0.5 * (size as f32).cbrt(); 3]);
        recording(gpu, move |frame| liquid.reset(frame).and(liquid.spawn(frame, &block, [0.0; 3])))
    }),
    ("add_particles, calls in a frame", 200, |gpu, size| {
        let mut liquid = Ferrofluid::new(gpu.context(), &FerrofluidSettings::phone(1.0)).unwrap();
        recording(gpu, move |frame| {
            liquid.reset(frame)?;
            (0..size).try_for_each(|at| liquid.add_particles(frame, &[Particle::new(point(at))]))
        })
    }),
    ("set_obstacles, paint and step, shapes", 1600, |gpu, size| {
        let mut fluid = Fluid::new(gpu.context(), &FluidSettings::new([64, 64])).unwrap();
        let obstacles = many(size, |at| Obstacle::new(Shape::sphere(at, 0.01)).with_velocity(at));
        let brushes = many(size, |at| Brush::new(Shape::sphere(at, 0.01)).with_emit(1.0));
        recording(gpu, move |frame| {
            fluid
                .set_obstacles(frame, &obstacles)
                .and(fluid.paint(frame, &brushes, 0.02))
                .and(fluid.step(frame, 0.02))
        })
    }),
    ("FluidState to and from bytes, cells", 30_000, |_, size| {
        work(move || {
            let state = FluidState::from_fn([size.isqrt() as u32; 2], 1, |at| at, |_| [1.0; 4])?;
            FluidState::from_bytes(&state.to_bytes())
        })
    }),
];

const SOLIDS: &[Row] = &[
    ("Solid::from_mesh, shuffled triangles", 3000, |gpu, size| {
        let (context, mesh) = (gpu.context().clone(), shells(size, &[1.0, 0.5], true));
        work(move || Solid::from_mesh(&context, &mesh, &coarse()))
    }),
    ("Solid::animated, joints", 1000, |gpu, size| {
        let (context, mesh) = (gpu.context().clone(), confetti(size));
        work(move || Solid::animated(&context, &mesh, &coarse()))
    }),
    ("Solid::set_pose, joints", 3000, |gpu, size| {
        let mesh = confetti(size);
        let mut solid = Solid::animated(gpu.context(), &mesh, &coarse()).unwrap();
        work(move || solid.set_pose(mesh.rest_pose(), 0.02))
    }),
    ("Solid::terrain, heights", 50_000, |gpu, size| {
        let (context, side) = (gpu.context().clone(), size.isqrt());
        let heights = many(side * side, |at| at.x);
        work(move || Solid::terrain(&context, &heights, [side as u32; 2], [1.0; 2]))
    }),
    ("SolidBake to and from bytes, and load, samples", 50_000, |gpu, size| {
        let (context, side) = (gpu.context().clone(), size.isqrt());
        let heights = many(side * side, |at| at.x);
        let solid = Solid::terrain(&context, &heights, [side as u32; 2], [1.0; 2]).unwrap();
        let bake = gpu.read(|frame| solid.read_bake(frame)).unwrap();
        work(move || Solid::load(&context, &SolidBake::from_bytes(&bake.to_bytes())?))
    }),
    ("set_colliders and step, moving instances", 1600, |gpu, size| {
        let rock = Solid::from_mesh(gpu.context(), &shells(200, &[1.0], false), &coarse()).unwrap();
        let mut liquid = tank(gpu);
        recording(gpu, move |frame| {
            let moving = |at: Vec3| {
                let instance = rock.instance(8.0 * at, glam::Quat::IDENTITY, [0.1; 3]);
                Collider::new(Obstacle::new(instance).with_velocity(at))
            };
            liquid.set_colliders(&many(size, moving))?;
            liquid.add_particles(frame, &[Particle::new([4.0; 3])])?;
            liquid.step(frame, 0.02)
        })
    }),
    ("set_obstacles, different solids", 400, |gpu, size| {
        let terrain =
            |at: Vec3| Solid::terrain(gpu.context(), &[at.x; 4], [2; 2], [1.0; 2]).unwrap();
        let (solids, mut gas) = (many(size, terrain), small_gas(gpu));
        work(move || {
            gas.set_obstacles(&[])?;
            gas.set_obstacles(&Vec::from_iter(solids.iter().map(|own| Obstacle::new(own.shape()))))
        })
    }),
];

const SIMULATIONS: &[Row] = &[
    ("Liquid::spawn, particles", 10_000, |gpu, size| {
        let side = (size as f32).cbrt();
        let (mut liquid, block) = (tank(gpu), Shape::cuboid([0.0; 3], [0.5 * side; 3]));
        recording(gpu, move |frame| liquid.reset(frame).and(liquid.spawn(frame, &block, [0.0; 3])))
    }),
    ("spawn in a solid, particles", 3000, |gpu, size| {
        let rock = Solid::from_mesh(gpu.context(), &shells(200, &[1.0], false), &coarse()).unwrap();
        let (mut liquid, radius) = (tank(gpu), 0.4 * (size as f32).cbrt());
        recording(gpu, move |frame| {
            let shape = rock.instance(Vec3::ZERO, glam::Quat::IDENTITY, [radius; 3]);
            liquid.reset(frame).and(liquid.spawn(frame, &shape, [0.0; 3]))
        })
    }),
    ("LiquidState to and from bytes, and load, particles", 5000, |gpu, size| {
        let (mut liquid, particles) = (tank(gpu), many(size, |at| Particle::new(8.0 * at)));
        gpu.run(|frame| liquid.add_particles(frame, &particles)).unwrap();
        let state = gpu.read(|frame| liquid.read_state(frame)).unwrap();
        assert!(state.count() as usize > size / 2);
        recording(gpu, move |frame| {
            liquid.load_state(frame, &LiquidState::from_bytes(&state.to_bytes())?)
        })
    }),
    ("FerrofluidState likewise, particles", 5000, |gpu, size| {
        let mut liquid = Ferrofluid::new(
            gpu.context(),
            &FerrofluidSettings::new(0.01).with_capacity(size as u32),
        )
        .unwrap();
        gpu.run(|frame| liquid.add_particles(frame, &many(size, Particle::new))).unwrap();
        let state = gpu.read(|frame| liquid.read_state(frame)).unwrap();
        assert!(state.count() as usize > size / 2);
        recording(gpu, move |frame| {
            liquid.load_state(frame, &FerrofluidState::from_bytes(&state.to_bytes())?)
        })
    }),
    ("GasState likewise, and stretched, cells", 4000, |gpu, size| {
        let side = (size as f32).cbrt().round() as u32;
        let mut gas = Gas::new(gpu.context(), &GasSettings::new([side; 3])).unwrap();
        recording(gpu, move |frame| {
            let state = GasState::from_fn([side + 1; 3], 1, |at| at, |_| [0.5; 3])?;
            gas.load_state(frame, &GasState::from_bytes(&state.to_bytes())?)
        })
    }),
    ("BubbleState likewise, bubbles", 10_000, |gpu, size| {
        let settings = BubbleSettings::new(size as u32).with_least_exposure(0.0);
        let mut bubbles =
            Bubbles::new(gpu.context(), &shells(200, &[1.0], false), &settings).unwrap();
        let state = gpu.read(|frame| bubbles.read_state(frame)).unwrap();
        recording(gpu, move |frame| {
            bubbles.load_state(frame, &BubbleState::from_bytes(&state.to_bytes())?)
        })
    }),
    ("A gas's three lists and step, shapes", 800, |gpu, size| {
        let ball = |at| Obstacle::new(Shape::sphere(at, 0.01)).with_velocity(at);
        let (mut gas, obstacles) = (small_gas(gpu), many(size, ball));
        let emitters = many(size, |at| GasEmitter::new(ball(at)).with_smoke(1.0));
        recording(gpu, move |frame| {
            gas.reset(frame)?;
            gas.set_emitters(&emitters)?;
            gas.burst(&emitters)?;
            gas.set_obstacles(&obstacles)?;
            gas.step(frame, 0.02)
        })
    }),
    ("Bubbles::emit, bubbles", 6000, |gpu, size| {
        let settings = BubbleSettings::new(10).with_free_capacity(size as u32);
        let mut bubbles =
            Bubbles::new(gpu.context(), &shells(200, &[1.0], false), &settings).unwrap();
        let free = many(size, |at| FreeBubble::new(at, 0.01));
        recording(gpu, move |frame| bubbles.emit(frame, &free))
    }),
    ("set_bodies, bodies of 400 balls", 25, |gpu, size| {
        let mut blobs = Metaballs::new(gpu.context(), &Default::default()).unwrap();
        let (balls, centers) = (many(400, |at| Ball::new(at, 0.01)), many(400, Vec3::into));
        recording(gpu, move |frame| {
            let body = Body::new(&balls).with_previous_centers(&centers);
            blobs.set_bodies(frame, &vec![body; size])
        })
    }),
];

#[test]
fn ten_times_the_size_takes_about_ten_times_as_long() {
    let gpu = Headless::new().unwrap();
    let mut too_steep = Vec::new();
    for &(name, usual, prepare) in [MESHES, DEFORM, EFFECTS, SOLIDS, SIMULATIONS].concat().iter() {
        let [small, large] = [usual, 10 * usual].map(|size| {
            let mut work = prepare(&gpu, size);
            let time = |_| {
                let start = Instant::now();
                work();
                1e3 * start.elapsed().as_secs_f64()
            };
            (0..4).map(time).fold(f64::MAX, f64::min)
        });
        println!(
            "{name:<50} {usual:>7} {small:>8.2} ms {large:>8.2} ms {:>5.1} times",
            large / small
        );
        too_steep.extend((large > MOST_GROWTH * small).then_some(name));
    }
    assert!(too_steep.is_empty(), "{too_steep:?}");
}
