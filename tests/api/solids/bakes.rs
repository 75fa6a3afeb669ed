use super::*;

/// The worst error in voxels: at all samples, and between those near the surface. Elsewhere the
/// distance has ridges, where two parts of the surface are equally near, and a blend rounds them
/// off.
fn worst_errors(bake: &SolidBake, voxel: f32, exact: impl Fn(Vec3) -> f32) -> [f32; 2] {
    let (points, low) = (scattered(bake, 100_000), Vec3::from(bake.bounds()[0]));
    let error = |point: Vec3| Some((bake.distance(point)? - exact(point)).abs() / voxel);
    let samples = points.iter().map(|point| low + ((point - low) / voxel).round() * voxel);
    let between = points.iter().copied().filter(|&it| (0.0..3.0 * voxel).contains(&exact(it)));
    let worst = |points: Vec<Vec3>| points.into_iter().filter_map(error).fold(0.0, f32::max);
    [worst(samples.collect()), worst(between.collect())]
}

#[test]
fn a_sphere_a_torus_and_a_thin_cup_match_their_closed_forms_within_half_a_voxel() {
    let gpu = gpu();
    let (size, voxel) = (vec2(0.7, 1.5), 0.05);
    let to_ring = |point: Vec3| vec2(point.with_y(0.0).length() - 0.8, point.y).length();
    let shapes: [(_, _, &dyn Fn(_) -> _); 3] = [
        ("sphere", meshes::sphere(0.8, 24), &|point: Vec3| point.length() - 0.8),
        ("torus", meshes::torus(0.8, 0.3, 24), &|point| to_ring(point) - 0.3),
        ("cup", meshes::cup(size, voxel), &|point| meshes::cup_distance(size, voxel, point)),
    ];
    for (name, mesh, exact) in shapes {
        let (bake, voxel) = baked(&gpu, &mesh, &coarse().with_voxel_size(voxel));
        let errors = worst_errors(&bake, voxel, exact);
        println!("{name}: {errors:.2?} voxels, at the samples and between them");
        assert!(errors.iter().all(|&error| error < 0.5), "{name}: {errors:?}");
    }
}

#[test]
fn a_wall_thinner_than_a_voxel_is_grown_to_one() {
    let (gpu, voxel) = (gpu(), 0.07);
    let slant = glam::Quat::from_scaled_axis(vec3(0.3, 0.2, 0.5));
    let disc = |heights: &[(f32, f32)]| {
        let outline: Vec<_> = heights.iter().map(|&(radius, y)| vec2(radius, y * voxel)).collect();
        let flat = meshes::lathe(&outline, 16);
        let positions = flat.positions().iter().map(|&it| (slant * Vec3::from(it)).into());
        Mesh::new(positions.collect(), flat.triangles().to_vec()).unwrap()
    };
    let plate = disc(&[(0.0, -0.15), (1.0, -0.15), (1.0, 0.15), (0.0, 0.15)]);
    let sheet = disc(&[(1.0, 0.0), (0.0, 0.0)]);
    for (mesh, is_hollow) in [(&plate, false), (&sheet, false), (&sheet, true)] {
        let (bake, _) = baked(&gpu, mesh, &coarse().with_voxel_size(voxel).with_hollow(is_hollow));
        for step in 0..200_u8 {
            let on_it = 0.004 * f32::from(step) * glam::Vec2::from_angle(step.into());
            let at =
                |y: f32| bake.distance(slant * vec3(on_it.x, y * voxel, on_it.y)).unwrap() / voxel;
            assert!(at(0.0) < 0.0, "a leak at {on_it}");
            [-1.0, 1.0].into_iter().for_each(|y| assert_near(at(y), 0.5, 0.2));
        }
    }
}

#[test]
fn a_mesh_with_holes_has_an_inside_and_a_room_that_faces_inward_has_none() {
    let gpu = gpu();
    let ball = meshes::sphere(1.0, 16);
    let with = |triangles| Mesh::new(ball.positions().to_vec(), triangles).unwrap();
    let tattered = with(ball.triangles().chunks(7).flat_map(|run| &run[1..]).copied().collect());
    let (bake, voxel) = baked(&gpu, &tattered, &coarse());
    let [error, _] = worst_errors(&bake, voxel, |point| point.length() - 1.0);
    assert!(error < 1.0, "{error}");

    // A dome gets a flat lid, which is felt from afar.
    let dome = with(ball.triangles()[ball.triangles().len() / 2..].to_vec());
    let (bake, voxel) = baked(&gpu, &dome, &coarse());
    for y in [-0.15, 0.0, 0.2, 0.4] {
        assert_near(bake.distance([0.1, y, 0.0]).unwrap(), -y, f64::from(0.5 * voxel));
    }

    let room = with(ball.triangles().iter().map(|&[a, b, c]| [a, c, b]).collect());
    let (bake, voxel) = baked(&gpu, &room, &coarse());
    assert_near(bake.distance([0.0, 0.3, 0.0]).unwrap(), 0.7, f64::from(voxel));
    assert!(bake.distance([0.6, 0.8, 0.0]).unwrap() < 0.0);
}

#[test]
fn a_pose_that_mirrors_or_morphs_keeps_the_inside() {
    let (gpu, ball) = (gpu(), meshes::sphere(1.0, 12));
    let swelling = ball.clone().with_morph_target(ball.positions(), None).unwrap();
    let mut solid = Solid::animated(gpu.context(), &swelling, &coarse()).unwrap();
    let turned =
        glam::Mat4::from_translation(5.0 * Vec3::X) * glam::Mat4::from_scale(vec3(-1.0, 1.0, 1.0));
    solid.set_pose(&Pose::new([turned.to_cols_array_2d()]).with_morph_weights([2.0]), 0.0).unwrap();
    let bake = gpu.read(|frame| solid.read_bake(frame)).unwrap();
    let errors = worst_errors(&bake, solid.voxel_size(), |it| it.distance(5.0 * Vec3::X) - 3.0);
    assert!(errors.iter().all(|&error| error < 0.5), "{errors:?}");
}

#[test]
fn faces_that_are_buried_in_other_parts_do_not_show() {
    let gpu = gpu();
    let centers = [-0.3 * Vec3::X, 0.3 * Vec3::X];
    let pair = meshes::joined(centers.map(|center| (meshes::sphere(1.0, 16), center)));
    let (bake, voxel) = baked(&gpu, &pair, &coarse());
    // Each ball's surface crosses the axis 0.6 deep in the other.
    for x in [-0.7_f32, -0.5, 0.7, 1.0] {
        assert_near(bake.distance(x * Vec3::X).unwrap(), x.abs() - 1.3, f64::from(0.5 * voxel));
    }
}

#[test]
fn hundreds_of_loose_parts_each_have_their_inside() {
    let gpu = gpu();
    let center = |index: u16| Vec3::from([index % 7, index / 7 % 7, index / 49].map(f32::from));
    let parts = meshes::joined((0..343).map(|index| (meshes::sphere(0.35, 4), center(index))));
    let (bake, _) = baked(&gpu, &parts, &coarse().with_resolution(48));
    for index in 0..343 {
        assert!(bake.distance(center(index)).unwrap() < -0.1);
        assert!(bake.distance(center(index) + 0.5).unwrap() > 0.3);
    }
}

#[test]
fn a_terrain_has_its_heights() {
    let gpu = gpu();
    let height = |x: f32, z: f32| 3.0 + 0.5 * x - 0.2 * z;
    let heights: Vec<f32> =
        (0..15).map(|at| height((at % 5) as f32, 3.0 * (at / 5) as f32)).collect();
    let ground = Solid::terrain(gpu.context(), &heights, [5, 3], [4.0, 6.0]).unwrap();
    let bake = gpu.read(|frame| ground.read_bake(frame)).unwrap();
    for point in [vec3(0.3, 9.0, 5.1), vec3(3.9, 2.0, 0.2)] {
        assert_near(bake.distance(point).unwrap(), point.y - height(point.x, point.z), 1e-5);
    }
    assert_eq!(bake.distance([4.1, 3.0, 1.0]), None);
    assert!(SolidBake::from_bytes(&bake.to_bytes()).unwrap() == bake);
}

#[test]
fn a_bake_is_saved_and_loaded_whole() {
    let gpu = gpu();
    let (bake, _) = baked(&gpu, &meshes::rock(1.0), &coarse().with_resolution(16));
    let loaded = Solid::load(gpu.context(), &SolidBake::from_bytes(&bake.to_bytes()).unwrap());
    assert!(gpu.read(|frame| loaded.unwrap().read_bake(frame)).unwrap() == bake);
}

#[test]
fn format_1_loads() {
    let floats = [1.0, 2.0, 3.0, 0.5, 0.5, 0.5, -1.0, 1.0, -1.0, 1.0, -1.0, 1.0, -1.0, 1.0];
    let words = [1, 0, 2, 2, 2].into_iter().chain(floats.map(f32::to_bits));
    let bytes: Vec<u8> =
        b"FFXSOLID".iter().copied().chain(words.flat_map(u32::to_le_bytes)).collect();
    let bytes = sealed(&bytes);
    let bake = SolidBake::from_bytes(&bytes).unwrap();
    assert_eq!(bake.bounds(), [[1.0, 2.0, 3.0], [1.5, 2.5, 3.5]]);
    assert_near(bake.distance([1.375, 2.2, 3.1]).unwrap(), 0.25, 1e-6);
    assert_eq!(bake.to_bytes(), bytes);
}

#[test]
fn format_1_loads_a_terrain() {
    // Three heights by two, in units of the grid's height of 4.
    let floats = [0.0, -1.0, 0.0, 0.5, 4.0, 2.0, 0.25, 0.5, 0.75, 0.25, 0.5, 1.0];
    let words = [1, 1, 3, 2, 2].into_iter().chain(floats.map(f32::to_bits));
    let body: Vec<u8> =
        b"FFXSOLID".iter().copied().chain(words.flat_map(u32::to_le_bytes)).collect();
    let bake = SolidBake::from_bytes(&sealed(&body)).unwrap();
    assert_eq!(bake.bounds(), [[0.0, -1.0, 0.0], [1.0, 3.0, 2.0]]);
    let over = |[x, z]: [f32; 2]| bake.distance([x, 5.0, z]);
    assert_eq!([[0.0, 0.0], [1.0, 0.0], [1.0, 2.0]].map(over), [5.0, 3.0, 2.0].map(Some));
    assert_eq!((over([1.1, 0.0]), bake.to_bytes()), (None, sealed(&body)));
}

#[test]
fn a_bake_whose_encoder_is_dropped_is_done_again_and_then_frees_its_scratch() {
    let gpu = gpu();
    let solid = Solid::from_mesh(gpu.context(), &meshes::sphere(1.0, 8), &coarse()).unwrap();
    let (mut dropped, while_baking) = (encoder(&gpu), solid.gpu_bytes());
    solid.bake(&mut gpu.context().frame(&mut dropped)).unwrap();
    let bake = gpu.read(|frame| solid.read_bake(frame)).unwrap();
    drop(dropped);
    assert_near(bake.distance([0.0, 0.5, 0.0]).unwrap(), -0.5, 0.05);
    gpu.run(|frame| solid.bake(frame)).unwrap();
    assert!(solid.gpu_bytes() < while_baking / 3 && solid.gpu_bytes() <= 4 * 32 * 32 * 32);
}
