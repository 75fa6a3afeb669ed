use super::*;

#[test]
fn an_empty_or_degenerate_mesh_and_a_field_past_the_limits_are_named() {
    let gpu = gpu();
    let ball = meshes::sphere(1.0, 4);
    let line = Mesh::new(vec![[0.0; 3], [0.1, 0.2, 0.3], [0.3, 0.6, 0.9]], vec![[0, 1, 2], [1; 3]]);
    for make in [Solid::from_mesh, Solid::animated] {
        let refuse = |mesh: &Mesh, settings: SolidSettings, words: &[&str]| {
            assert_refused(make(gpu.context(), mesh, &settings), words);
        };
        refuse(&Mesh::new(vec![], vec![]).unwrap(), coarse(), &["mesh", "empty"]);
        refuse(line.as_ref().unwrap(), coarse(), &["degenerate", "2 triangles"]);
        refuse(&ball, coarse().with_resolution(3), &["resolution", "8"]);
        refuse(&ball, coarse().with_voxel_size(f32::NAN), &["voxel_size"]);
        refuse(&ball, coarse().with_resolution(300), &["samples", "8388608", "larger voxels"]);
        refuse(&ball, coarse().with_voxel_size(1e-9), &["samples along one side", "8192"]);
    }
    let terrain =
        |heights: &[f32], counts| Solid::terrain(gpu.context(), heights, counts, [1.0; 2]);
    assert_refused(terrain(&[0.0; 4], [1, 4]), &["counts"]);
    assert_refused(terrain(&[0.0; 5], [2, 2]), &["heights", "5", "4"]);
    assert_refused(terrain(&[0.0, 0.0, f32::NAN, 0.0], [2, 2]), &["heights[2]"]);

    let mut rigid = Solid::from_mesh(gpu.context(), &ball, &coarse()).unwrap();
    assert_refused(rigid.set_pose(ball.rest_pose(), 0.1), &["rigid", "Solid::animated"]);
    let mut figure = Solid::animated(gpu.context(), &ball, &coarse()).unwrap();
    assert_refused(figure.set_pose(&Pose::new([]), 0.1), &["pose.joints"]);
    assert_refused(figure.set_pose(ball.rest_pose(), -1.0), &["dt"]);
    let [_, weak] = both_devices();
    assert_refused(Solid::from_mesh(weak.context(), &ball, &coarse()), &["Solid needs a device"]);
}

#[test]
fn a_stale_or_foreign_shape_is_named_wherever_it_goes() {
    let (gpu, other) = (gpu(), gpu());
    let ground =
        |gpu: &Headless| Solid::terrain(gpu.context(), &[0.0; 4], [2, 2], [1.0; 2]).unwrap();
    let (kept, foreign) = (ground(&gpu), ground(&other));
    let mut liquid = Ferrofluid::new(gpu.context(), &FerrofluidSettings::phone(0.1)).unwrap();
    let mut fluid = Fluid::new(gpu.context(), &FluidSettings::new([8, 8])).unwrap();
    let stale = ground(&gpu).shape();
    for shape in [stale, foreign.shape()] {
        let shapes = [kept.shape(), shape];
        let words = |list| [list, "stale", "dropped", "another `Context`"];
        assert_refused(liquid.set_colliders(&shapes.map(Collider::new)), &words("colliders[1]"));
        assert_refused(liquid.set_drains(&shapes), &words("drains[1]"));
        assert_refused(gpu.run(|frame| liquid.read_census(frame, &shapes)), &words("shapes[1]"));
        assert_refused(gpu.run(|frame| liquid.spawn(frame, &shape, [0.0; 3])), &words("shape"));
        let (obstacles, brushes) = (shapes.map(Obstacle::new), shapes.map(Brush::new));
        let placed = gpu.run(|frame| fluid.set_obstacles(frame, &obstacles));
        assert_refused(placed, &words("obstacles[1]"));
        assert_refused(gpu.run(|frame| fluid.paint(frame, &brushes, 1.0)), &words("brushes[1]"));
    }
    for scale in [[1.0, 0.0, 1.0], [f32::NAN; 3], [1.0, 1.0, 2e3]] {
        let flat = kept.instance([0.0; 3], [0.0, 0.0, 0.0, 1.0], scale);
        assert_refused(liquid.set_drains(&[flat]), &["drains[0].scale"]);
    }
}

#[test]
fn fields_that_do_not_fit_one_buffer_together_are_refused() {
    let gpu = gpu();
    let heights = vec![0.0; 2800 * 2800];
    let large =
        [(); 5].map(|()| Solid::terrain(gpu.context(), &heights, [2800; 2], [9.0; 2]).unwrap());
    let mut liquid = Ferrofluid::new(gpu.context(), &FerrofluidSettings::phone(0.1)).unwrap();
    let colliders = large.each_ref().map(|solid| Collider::new(solid.shape()));
    assert_refused(liquid.set_colliders(&colliders), &["fields", "134217728", "instances"]);
}

#[test]
fn damaged_or_newer_bytes_are_refused() {
    let (bake, _) = baked(&gpu(), &meshes::sphere(1.0, 4), &coarse().with_resolution(8));
    let bytes = bake.to_bytes();
    for at in 0..bytes.len() {
        let mut flipped = bytes.clone();
        flipped[at] ^= 4;
        assert!(SolidBake::from_bytes(&flipped).is_err(), "byte {at}");
    }
    let with = |at: usize, word: u32| SolidBake::from_bytes(&with_word(&bytes, at, word));
    assert_refused(with(0, 0), &["not a solid's bake"]);
    assert_refused(with(8, 2), &["version 2", "newer"]);
    assert_refused(with(16, u32::MAX), &["samples along one side"]);
    assert_refused(with(40, 0), &["voxels"]);
    assert_refused(with(60, f32::NAN.to_bits()), &["a sample"]);
    assert_refused(SolidBake::from_bytes(&[&bytes[..], &[0]].concat()), &["bytes added"]);
    for length in 8..bytes.len() {
        assert_refused(SolidBake::from_bytes(&bytes[..length]), &["cut short"]);
    }
}
