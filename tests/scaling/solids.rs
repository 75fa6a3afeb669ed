//! Baking solids, and handing them to effects.

use ferrofx::*;
use glam::Vec3;

use crate::inputs::*;
use crate::{Row, recording, work};

pub const ROWS: &[Row] = &[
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
