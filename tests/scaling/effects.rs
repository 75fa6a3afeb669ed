//! Making effects, and filling them.

use ferrofx::*;

use crate::inputs::*;
use crate::{Row, Work, recording, work};

fn scattering(gpu: &Headless, mesh: Mesh, settings: BubbleSettings) -> Work {
    let context = gpu.context().clone();
    work(move || Bubbles::new(&context, &mesh, &settings))
}

pub const ROWS: &[Row] = &[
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
