//! The liquid among solids from meshes, judged by the meshes' own triangles.

use ferrofx_kit::meshes;
use ferrofx_kit::reference::solids::Soup;
use glam::{Quat, vec2};

use super::*;

fn heavy() -> FerrofluidSettings {
    weightless().with_gravity([0.0, -0.2, 0.0])
}

/// How far inside the deepest particle is, and how many are within a size and a half of the
/// surface.
fn depth_and_touching(soup: &Soup, positions: impl Iterator<Item = Vec3>, size: f32) -> (f32, u32) {
    positions.fold((0.0, 0), |(deepest, touching), position| {
        let is_touching = soup.distance(position) < 1.5 * size;
        (deepest.max(soup.depth(position) / size), touching + u32::from(is_touching))
    })
}

#[test]
fn liquid_that_is_hurled_at_a_tumbling_stretched_rock_stays_out_of_it() {
    let (gpu, mesh) = (gpu(), meshes::rock(1.0));
    let (rock, scale) = (solid_of(&gpu, &mesh, 40), vec3(9.0, -6.0, 7.0));
    let stretched = Pose::new([glam::Mat4::from_scale(scale).to_cols_array_2d()]);
    let soup = Soup::of(&mesh, &stretched);
    let mut lab = Lab::new(&gpu, &weightless());
    lab.spawn(Shape::sphere(18.0 * Vec3::X, 4.5), -8.0 * Vec3::X);
    let (velocity, spin, mut touched) = (vec3(1.0, 0.0, 0.2), vec3(0.1, 0.3, 0.2), 0);
    for frame in 1..=40 {
        let time = 4.0 * STEP * frame as f32;
        let (place, turn) = (time * velocity, Quat::from_scaled_axis(time * spin));
        let moving = Obstacle::new(rock.instance(place, turn, scale)).with_velocity(velocity);
        lab.frame(&[Collider::new(moving.with_spin(spin)).with_magnet(2.0, 30.0)], 4.0 * STEP);
        let seen = lab.positions().into_iter().map(|it| turn.inverse() * (it - place));
        let (deepest, touching) = depth_and_touching(&soup, seen, 1.0);
        assert_eq!(deepest, 0.0, "in frame {frame}");
        touched = touching;
    }
    assert!(touched > 100, "{touched}");
}

#[test]
fn a_tilted_cup_with_walls_one_voxel_thick_loses_none_until_it_pours() {
    let (gpu, size) = (gpu(), vec2(5.0, 14.0));
    // Walls that are thinner and thicker than a particle, and a cup of a single surface.
    for (voxel, thickness) in [(0.4, 0.4), (1.5, 1.5), (0.6, 0.0)] {
        let settings =
            SolidSettings::default().with_voxel_size(voxel).with_hollow(thickness == 0.0);
        let cup =
            Solid::from_mesh(gpu.context(), &meshes::cup(size, thickness), &settings).unwrap();
        let mut lab = Lab::new(&gpu, &heavy().with_stickiness(0.0).with_air_resistance(0.1));
        let count = lab.spawn(Shape::cuboid(5.0 * Vec3::Y, [2.5, 3.0, 2.5]), Vec3::ZERO) as usize;
        let mut angle = 0.0;
        let mut held_after = |spin: f32, frames: u32| {
            for _ in 0..frames {
                angle += 8.0 * STEP * spin;
                let shape = cup.instance(Vec3::ZERO, Quat::from_rotation_z(angle), Vec3::ONE);
                let turning = Obstacle::new(shape).with_spin(spin * Vec3::Z);
                lab.frame(&[Collider::new(turning)], 8.0 * STEP);
            }
            let seen = lab.positions().into_iter().map(|it| Quat::from_rotation_z(-angle) * it);
            seen.filter(|it| it.with_y(0.0).length() < size.x && (0.0..size.y).contains(&it.y))
                .count()
        };
        // To 52 degrees, where it stands a while, and on to 162.
        assert_eq!([held_after(0.03, 50), held_after(0.0, 40)], [count; 2], "{voxel}");
        let [_, left] = [held_after(0.08, 40), held_after(0.0, 60)];
        assert!(left < count / 10, "{left} of {count} at {voxel}");
    }
}

#[test]
fn a_mesh_cup_takes_its_liquid_through_fast_and_long_frames() {
    let (gpu, size) = (gpu(), vec2(6.0, 20.0));
    let cup = solid_of(&gpu, &meshes::cup(size, 0.6), 40);
    for (way, dt, frames) in [(vec3(2.0, 0.0, 1.0), STEP, 4), (vec3(40.0, 30.0, -9.0), 30.0, 1)] {
        let mut lab = Lab::new(&gpu, &weightless().with_max_steps(2));
        let count = lab.spawn(Shape::sphere(6.0 * Vec3::Y, 3.5), Vec3::ZERO) as usize;
        lab.frame(&[Collider::new(cup.shape())], STEP);
        let place = |frame: u8| f32::from(frame) * way;
        for frame in 1..=frames {
            let shape = cup.instance(place(frame), Quat::IDENTITY, Vec3::ONE);
            lab.frame(&[Collider::new(Obstacle::new(shape).with_velocity(way / dt))], dt);
        }
        let seen = lab.positions().into_iter().map(|it| it - place(frames));
        assert_eq!(seen.filter(|it| it.with_y(0.0).length() < size.x && it.y > 0.0).count(), count);
    }
}

#[test]
fn a_solid_is_a_spawn_region_a_container_a_census_and_a_drain() {
    let gpu = gpu();
    let ring = solid_of(&gpu, &meshes::torus(1.0, 0.35, 24), 32);
    let at = |scale: f32| ring.instance([5.0, 0.0, 0.0], Quat::IDENTITY, Vec3::splat(scale));
    let from_ring =
        |it: &Vec3| vec2((it - 5.0 * Vec3::X).with_y(0.0).length() - 9.0, it.y).length();
    // Its box would not fit.
    let mut lab = Lab::new(&gpu, &heavy().with_capacity(2500));
    lab.spawn(at(9.0), Vec3::ZERO);
    let (census, volume) = (lab.census(&[at(9.0)]), 2.0 * 9.8696 * 9.0 * 3.15_f32.powi(2));
    assert_near(census.all.count as f32 * 0.96_f32.powi(3) / volume, 1, 0.06);
    assert_eq!([census.inside[0].count, census.turned_away], [census.all.count, 0]);
    lab.liquid.set_colliders(&[Collider::container(at(9.0))]).unwrap();
    let held = lab.run(150).positions();
    assert!(held.len() as u32 == census.all.count && held.iter().all(|it| from_ring(it) < 3.15));
    lab.liquid.set_drains(&[at(9.0)]).unwrap();
    assert_eq!(lab.run(1).census(&[]).all.count, 0);
}

#[test]
fn liquid_runs_down_a_terrain_and_pools_in_its_hollow_even_once_the_solid_is_dropped() {
    let gpu = gpu();
    let height = |x: f32, z: f32| 0.03 * (x * x + z * z);
    let place = |index: u16| 2.0 * f32::from(index) - 30.0;
    let heights: Vec<_> = (0..31 * 31).map(|at| height(place(at % 31), place(at / 31))).collect();
    let ground = Solid::terrain(gpu.context(), &heights, [31, 31], [60.0, 60.0]).unwrap();
    let mut lab = Lab::new(&gpu, &heavy().with_air_resistance(0.15));
    let centered = ground.instance([-30.0, 0.0, -30.0], Quat::IDENTITY, Vec3::ONE);
    lab.liquid.set_colliders(&[Collider::new(centered)]).unwrap();
    drop(ground);
    lab.spawn(Shape::sphere([12.0, 12.0, 5.0], 4.0), -8.0 * Vec3::Y);
    for _ in 0..16 {
        assert!(lab.run(60).positions().iter().all(|it| it.y > height(it.x, it.z) + 0.4));
    }
    assert!(Vec3::from(lab.census(&[]).all.center_of_mass).length() < 3.0);
}

#[test]
fn thousands_of_far_colliders_change_nothing_and_the_near_one_among_them_is_found() {
    let gpu = gpu();
    let rock = solid_of(&gpu, &meshes::rock(3.0), 16);
    let far = |index: u16| {
        let place = 20.0 * vec3(f32::from(index % 70) - 34.5, 2.0, f32::from(index / 70) - 34.5);
        Collider::new(rock.instance(place, Quat::IDENTITY, Vec3::ONE))
    };
    let [alone, among] = [0, 4900].map(|count| {
        let mut lab = Lab::pool(&gpu, &heavy(), 3.0);
        let mut colliders: Vec<_> = (0..count).map(far).chain([far(9999)]).collect();
        colliders
            .insert(count as usize / 3, Collider::new(Shape::cuboid(-Vec3::Y, [30.0, 1.0, 30.0])));
        lab.liquid.set_colliders(&colliders).unwrap();
        lab.run(100).positions()
    });
    assert!(alone == among && alone.iter().all(|position| position.y > 0.49));
    let mut lab = Lab::new(&gpu, &heavy());
    assert_refused(lab.liquid.set_colliders(&vec![floor(); 16_385]), &["colliders", "16384"]);
}

#[test]
fn an_animated_solid_pushes_at_the_speed_of_its_pose_and_stands_still_without_one() {
    let (gpu, mesh) = (gpu(), meshes::sphere(6.0, 8));
    let settings = SolidSettings::default().with_resolution(20);
    let mut ball = Solid::animated(gpu.context(), &mesh, &settings).unwrap();
    let mut lab = Lab::new(&gpu, &weightless().with_air_resistance(0.0).with_stickiness(0.0));
    lab.liquid.set_colliders(&[Collider::new(ball.shape())]).unwrap();
    lab.replace(&[Particle::new(7.0 * Vec3::X)]);
    let (speed, dt) = (5.0, 4.0 * STEP);
    for frame in 1..=3 {
        let moved = glam::Mat4::from_translation(speed * dt * frame as f32 * Vec3::X);
        ball.set_pose(&Pose::new([moved.to_cols_array_2d()]), dt).unwrap();
        lab.gpu.run(|frame| lab.liquid.step(frame, dt)).unwrap();
    }
    let pushed = lab.particles()[0];
    assert_near(pushed.velocity[0], speed, 0.5);
    assert_near(pushed.position[0], 6.5 + 3.0 * speed * dt, 0.4);
    let resting = [Particle::new([6.6 + 3.0 * speed * dt, 0.0, 0.0])];
    lab.replace(&resting);
    assert!(lab.run(4).particles() == resting);
}

#[cfg(feature = "gltf")]
#[test]
#[ignore = "needs FERROFX_MODELS"]
fn no_particle_ends_half_its_size_inside_a_fox_that_runs_through_a_pool_and_a_shower() {
    let (gpu, fox) = (gpu(), Model::load(sample_path("Fox.glb")).unwrap());
    let (run, size) = (fox.find_clip("Run").unwrap(), 4.0);
    let settings = SolidSettings::default().with_resolution(48);
    let mut body = Solid::animated(gpu.context(), fox.mesh(), &settings).unwrap();
    for dt in [1.0 / 60.0, 1.0 / 30.0] {
        let mut lab = Lab::new(&gpu, &FerrofluidSettings::new(size).with_capacity(4096));
        body.set_pose(&fox.pose(run, 0.0).unwrap(), 0.0).unwrap();
        let pen = Collider::container(Shape::cuboid([0.0, 198.0, 0.0], [24.0, 200.0, 110.0]));
        lab.liquid.set_colliders(&[Collider::new(body.shape()), pen]).unwrap();
        lab.spawn(Shape::cuboid([0.0, 8.0, 0.0], [21.0, 8.0, 70.0]), Vec3::ZERO);
        lab.liquid.set_streams(&[Stream::new([0.0, 100.0, 0.0], [0.0, -150.0, 0.0], 8.0)]).unwrap();
        let (mut deepest, mut touched) = (0.0_f32, 0);
        for frame in 1..=(1.0 / dt) as u32 {
            let pose = fox.pose(run, frame as f32 * dt % fox.clips()[run].duration()).unwrap();
            body.set_pose(&pose, dt).unwrap();
            lab.gpu.run(|frame| lab.liquid.step(frame, dt)).unwrap();
            let soup = Soup::of(fox.mesh(), &pose);
            let (depth, touching) = depth_and_touching(&soup, lab.positions().into_iter(), size);
            (deepest, touched) = (deepest.max(depth), touched.max(touching));
        }
        println!("at {dt:.3} s a frame: {deepest:.2} sizes deep, and up to {touched} touching");
        assert!(deepest < 0.5 && touched > 100);
        assert!(lab.positions().iter().all(|position| position.y > -2.0));
    }
}

#[cfg(feature = "gltf")]
#[test]
#[ignore = "needs FERROFX_MODELS"]
fn no_particle_ends_half_its_size_inside_a_house_that_it_is_poured_on() {
    let gpu = gpu();
    let house = Model::load(sample_path("Quaternius_Inn.glb")).unwrap();
    let (solid, soup) =
        (solid_of(&gpu, house.mesh(), 64), Soup::of(house.mesh(), house.mesh().rest_pose()));
    let [low, high] = solid.bounds().map(Vec3::from);
    let size = solid.voxel_size();
    let mut lab = Lab::new(&gpu, &FerrofluidSettings::new(size).with_capacity(1024));
    lab.liquid.set_colliders(&[Collider::new(solid.shape()), floor()]).unwrap();
    let over = low.midpoint(high).with_y(high.y + 4.0 * size);
    lab.spawn(Shape::cuboid(over, size * vec3(9.0, 1.0, 6.0)), -140.0 * size * Vec3::Y);
    let (mut deepest, mut touched) = (0.0_f32, 0);
    for _ in 0..6 {
        let (depth, touching) =
            depth_and_touching(&soup, lab.run(60).positions().into_iter(), size);
        (deepest, touched) = (deepest.max(depth), touched.max(touching));
    }
    println!("{deepest:.2} sizes deep, and up to {touched} touching");
    assert!(deepest < 0.5 && touched > 100);
}
