//! A crate, a tenth as dense as water, is dropped askew into a pool. It rights itself, and floats
//! as deep as Archimedes says.

use anstream::println;
use ferrofx::{Collider, FloatingBody, Headless, Liquid, LiquidSettings, Obstacle, Shape};
use rapier3d::prelude::{ColliderBuilder, PhysicsWorld, RigidBodyBuilder, Vector};

use crate::frames::{DT, Frames, Outcome};

const PARTICLE_SIZE: f32 = 0.04;
const HALF_POOL: Vector = Vector::new(0.8, 0.2, 0.8);
const HALF_CRATE: Vector = Vector::new(0.3, 0.2, 0.3);
const CRATE_DENSITY: f32 = 100.0;
const SETTLING_FRAMES: usize = 480;
const WATCHED_FRAMES: usize = 120;

pub fn run(gpu: &Headless) -> Outcome {
    let settings = LiquidSettings::water(PARTICLE_SIZE, -HALF_POOL, HALF_POOL.with_y(1.0));
    let mut liquid = Liquid::new(gpu.context(), &settings)?;
    gpu.run(|frame| liquid.spawn(frame, &Shape::cuboid([0.0; 3], HALF_POOL), [0.0; 3]))?;

    let mut world = PhysicsWorld::new();
    world.gravity = settings.gravity.into();
    world.integration_parameters.dt = DT;
    // The liquid's bounds hold only the liquid, so Rapier needs the pool's walls too.
    for outward in [Vector::X, Vector::NEG_X, Vector::Z, Vector::NEG_Z] {
        let wall = RigidBodyBuilder::fixed().translation(outward * (HALF_POOL + 1.0));
        world.insert(wall, ColliderBuilder::cuboid(1.0, 1.0, 1.0));
    }
    let start = RigidBodyBuilder::dynamic().translation(0.7 * Vector::Y).rotation(0.4 * Vector::Z);
    let hull =
        ColliderBuilder::cuboid(HALF_CRATE.x, HALF_CRATE.y, HALF_CRATE.z).density(CRATE_DENSITY);
    let own = hull.build().mass_properties();
    let mut floating = FloatingBody::new(own.mass(), own.principal_inertia().min_element())?;
    let (handle, _) = world.insert(start.can_sleep(false), hull);

    let (mut frames, mut heights) = (Frames::new(gpu), Vec::new());
    for _ in 0..SETTLING_FRAMES + WATCHED_FRAMES {
        while let Some(impulses) = frames.take()? {
            floating.receive(&impulses, 0)?;
        }
        let body = &mut world.bodies[handle];
        let impulse = floating.impulse(DT, body.linvel(), body.angvel())?;
        // Rapier spreads gravity over its substeps, so this must be spread too, as a force.
        body.reset_forces(true);
        body.reset_torques(true);
        body.add_force(Vector::from(impulse.linear) / DT, true);
        body.add_torque(Vector::from(impulse.angular) / DT, true);
        world.step();

        let body = &world.bodies[handle];
        let shape =
            Shape::rotated_cuboid(body.translation(), HALF_CRATE, body.rotation().to_array());
        let moving = Obstacle::new(shape).with_velocity(body.linvel()).with_spin(body.angvel());
        liquid.set_colliders(&[Collider::new(moving)])?;
        frames.submit(|frame| liquid.step(frame, DT).and_then(|()| liquid.read_impulses(frame)))?;
        heights.push(body.translation().y);
    }

    let right_draft = 2.0 * HALF_CRATE.y * CRATE_DENSITY / settings.density;
    let level =
        HALF_POOL.y + right_draft * (HALF_CRATE.x * HALF_CRATE.z) / (HALF_POOL.x * HALF_POOL.z);
    let watched = &heights[SETTLING_FRAMES..];
    let height = watched.iter().sum::<f32>() / WATCHED_FRAMES as f32;
    let bobbing = watched.iter().map(|it| (it - height).abs()).fold(0.0, f32::max);
    let draft = level - (height - HALF_CRATE.y);
    let tilt = (*world.bodies[handle].rotation() * Vector::Y).angle_between(Vector::Y).to_degrees();
    println!("The crate floats {draft:.3} m deep, where {right_draft:.3} m is right");
    println!("It bobs by {bobbing:.3} m, and leans by {tilt:.1} degrees");
    match (
        (draft - right_draft).abs() < 0.5 * PARTICLE_SIZE,
        bobbing < 0.5 * PARTICLE_SIZE && tilt < 5.0,
    ) {
        (false, _) => Err("the crate's draft is off by over half a particle".into()),
        (_, false) => Err("the crate has not settled".into()),
        _ => Ok(()),
    }
}
