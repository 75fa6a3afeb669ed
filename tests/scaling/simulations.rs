//! Spawning into simulations, and saving and loading them.

use ferrofx::*;
use glam::Vec3;

use crate::inputs::*;
use crate::{Row, recording};

pub const ROWS: &[Row] = &[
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
