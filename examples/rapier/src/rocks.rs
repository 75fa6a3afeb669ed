//! A drop of ferrofluid hits rocks that Rapier moves, and the two keep their momentum between them.

use anstream::println;
use ferrofx::{
    Collider, Ferrofluid, FerrofluidSettings, Headless, Impulses, Mesh, Obstacle, Shape, Solid,
    SolidSettings,
};
use rapier3d::prelude::{ColliderBuilder, PhysicsWorld, RigidBodyBuilder, RigidBodyHandle, Vector};

use crate::frames::{DT, Frames, Outcome};

/// Each rock's position, scale and magnet strength.
const ROCKS: [([f32; 3], f32, f32); 3] =
    [([0.0, 0.2, 0.0], 0.2, 0.0), ([0.1, -0.25, 0.15], 0.17, 0.0), ([0.5, -0.1, -0.3], 0.22, 1.0)];

pub fn run(gpu: &Headless) -> Outcome {
    let mesh = rock_mesh()?;
    // About one voxel to a particle, at the rocks' scale.
    let bake = SolidSettings::default().with_voxel_size(0.25);
    let solid = Solid::from_mesh(gpu.context(), &mesh, &bake)?;

    let mut world = PhysicsWorld::new();
    world.gravity = Vector::ZERO;
    world.integration_parameters.dt = DT;
    let mut rocks = Vec::new();
    for (position, scale, _) in ROCKS {
        let points: Vec<_> = mesh.positions().iter().map(|&p| Vector::from(p) * scale).collect();
        let hull = ColliderBuilder::convex_hull(&points).ok_or("the rock has no volume")?;
        // Falling asleep would discard a slow rock's momentum.
        let body = RigidBodyBuilder::dynamic().translation(position.into()).can_sleep(false);
        // Impulses come late, so a rock much lighter than the liquid on it would shake.
        rocks.push(world.insert(body, hull.density(2700.0)).0);
    }

    // A density turns the impulses on. Gravity and air would change the total momentum.
    let settings = FerrofluidSettings::new(0.05).with_density(1200.0);
    let settings = settings.with_gravity([0.0; 3]).with_air_resistance(0.0);
    let mut liquid = Ferrofluid::new(gpu.context(), &settings)?;
    gpu.run(|frame| liquid.spawn(frame, &Shape::sphere([-0.7, 0.0, 0.0], 0.3), [1.0, 0.0, 0.0]))?;
    let before = momentum(gpu, &mut liquid, &world)?;

    let mut frames = Frames::new(gpu);
    for _ in 0..180 {
        while let Some(impulses) = frames.take()? {
            apply(&mut world, &rocks, &impulses);
        }
        // Rapier goes first, since a collider is given its place at the end of the liquid's step.
        world.step();
        let colliders = rocks.iter().zip(ROCKS).map(|(&rock, (_, scale, magnet_strength))| {
            let body = &world.bodies[rock];
            let shape = solid.instance(body.translation(), body.rotation().to_array(), [scale; 3]);
            // Rapier's velocity and torque are about the centre of mass, not the mesh's origin.
            let obstacle = Obstacle::new(shape).with_pivot(body.center_of_mass());
            Collider::new(obstacle.with_velocity(body.linvel()).with_spin(body.angvel()))
                .with_magnet(magnet_strength, 0.4)
        });
        liquid.set_colliders(&colliders.collect::<Vec<_>>())?;
        frames.submit(|frame| liquid.step(frame, DT).and_then(|()| liquid.read_impulses(frame)))?;
    }
    // The liquid has already lost the momentum that is still on its way.
    for readback in frames.pending {
        apply(&mut world, &rocks, &gpu.wait(readback)?);
    }

    let after = momentum(gpu, &mut liquid, &world)?;
    let change = after.distance(before) / before.length();
    println!("Momentum before: {before:.2} kg m/s");
    println!("Momentum after:  {after:.2} kg m/s, which differs by {:.3}%", change * 100.0);
    let mut are_all_stirred = true;
    for (index, (&rock, (start, ..))) in rocks.iter().zip(ROCKS).enumerate() {
        let body = &world.bodies[rock];
        let (moved, spin) = (body.translation().distance(start.into()), body.angvel().length());
        println!(
            "Rock {index}: {:.0} kg, moved {moved:.2} m, spins at {spin:.2} rad/s",
            body.mass()
        );
        are_all_stirred &= moved > 0.05 && spin > 0.05;
    }
    match (change <= 0.02, are_all_stirred) {
        (false, _) => Err("the total momentum changed by over 2%".into()),
        (_, false) => Err("the liquid did not move and spin every rock".into()),
        _ => Ok(()),
    }
}

/// The impulses are in the order of the colliders, which is that of `rocks`.
fn apply(world: &mut PhysicsWorld, rocks: &[RigidBodyHandle], impulses: &Impulses) {
    for (&rock, impulse) in rocks.iter().zip(&impulses.colliders) {
        world.bodies[rock].apply_impulse(impulse.linear.into(), true);
        world.bodies[rock].apply_torque_impulse(impulse.angular.into(), true);
    }
}

/// That of the liquid and the rocks together. It waits for the GPU, so it is not for every frame.
fn momentum(
    gpu: &Headless,
    liquid: &mut Ferrofluid,
    world: &PhysicsWorld,
) -> ferrofx::Result<Vector> {
    let all = gpu.read(|frame| liquid.read_census(frame, &[]))?.all;
    let mass = all.count as f32 * liquid.settings().particle_mass();
    let rocks: Vector = world.bodies.iter().map(|(_, body)| body.linvel() * body.mass()).sum();
    Ok(Vector::from(all.velocity) * mass + rocks)
}

/// A lumpy ball with a radius of about 1, whose centre of mass is off its origin.
fn rock_mesh() -> ferrofx::Result<Mesh> {
    let (points, triangles) = rapier3d::prelude::Ball::new(1.0).to_trimesh(20, 12);
    let lumpy = points.into_iter().map(|p| {
        let lumps = 0.2 * (3.0 * p.x + 1.0).sin() + 0.15 * (4.0 * p.y + 2.0 * p.z).cos();
        (p * (1.0 + lumps)).to_array()
    });
    Mesh::new(lumpy.collect(), triangles)
}
