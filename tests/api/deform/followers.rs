//! One field for a whole asset.

use std::collections::HashMap;

use glam::Quat;

use super::*;

fn edit() -> [Emitter; 2] {
    [Emitter::new([2.0, 1.5, 3.0], 1.0, 0.4), Emitter::twist([2.0, 0.0, 1.0], [2.0, 3.0, 1.0], 0.4)]
}

/// The wall alone, and every third brick.
fn lower_levels() -> [Mesh; 2] {
    [usize::MAX, 3].map(|every| blocks(&bricks().into_iter().step_by(every).collect::<Vec<_>>()))
}

#[test]
fn levels_of_detail_a_collider_and_bare_points_agree_wherever_they_share_a_point() {
    let brick = Selection::Part([1.85, 1.4, 2.03]);
    for (attach, budget) in [(true, 0), (true, 900), (false, 900)] {
        let settings = DeformSettings::default()
            .with_rigid(brick.clone())
            .with_pin_base(true)
            .with_attach(attach);
        let rig = DeformRig::new(&bricked(), &settings).unwrap().cut_for(&edit(), budget).unwrap();
        let bent = rig.bake(&edit()).unwrap().mesh;
        assert!(rig.bend_points(&edit(), rig.mesh().positions()).unwrap() == bent.positions());
        let key = |position: &[f32; 3]| position.map(f32::to_bits);
        let places: HashMap<_, _> =
            rig.mesh().positions().iter().map(key).zip(bent.positions()).collect();
        for (mesh, more) in lower_levels().into_iter().zip([40, 0]) {
            let mut benders =
                Benders::of(rig.follower(&mesh).unwrap().cut_for(&edit(), more).unwrap());
            assert!(benders.rig.mesh().triangles().len() + 2 >= more as usize);
            let [_, on_cpu] = benders.bend(&edit());
            for (rest, bent) in mesh.positions().iter().zip(on_cpu) {
                assert_eq!(*places[&key(rest)], bent.position);
            }
        }
    }
}

#[test]
fn a_point_on_a_flat_wall_stays_on_it_and_one_far_off_follows_the_field() {
    let rig = DeformRig::new(&bricked(), &Default::default()).unwrap();
    let bent = rig.bake(&edit()).unwrap().mesh;
    let middle =
        |mesh: &Mesh| Vec3::from(mesh.positions()[0]).lerp(mesh.positions()[2].into(), 0.3);
    let sent = rig.bend_points(&edit(), &[middle(rig.mesh()).into()]).unwrap();
    assert!(middle(&bent).distance(sent[0].into()) < 1e-5);

    // Over the low wing, where the conforming lattice has no node.
    let rig = DeformRig::new(&cottage(), &DeformSettings::default().with_resolution(32)).unwrap();
    let draught = [Emitter::new([1000.0, 0.0, 0.0], 1e5, 0.5)];
    let sent = rig.bend_points(&draught, &[[4.5, 4.0, 2.3], [9.0, 9.0, 9.0]]).unwrap();
    assert_near(sent[0][0], 5.0, 1e-3);
    assert_near(sent[1][0], 9.5, 1e-3);
    assert_refused(rig.bend_points(&[], &[[f32::NAN; 3]]), &["points[0]"]);
    assert!(rig.bend_points(&draught, &[]).unwrap().is_empty());
}

#[test]
fn a_socket_moves_and_turns_and_keeps_its_scale() {
    let rig = DeformRig::new(&bricked(), &Default::default()).unwrap();
    let place = vec3(4.0, 1.5, 1.0);
    let socket = Mat4::from_scale_rotation_translation(
        vec3(-2.0, 3.0, 0.5),
        Quat::from_rotation_y(0.7),
        place,
    );
    let sent = |edit: &[Emitter]| {
        Mat4::from_cols_array_2d(
            &rig.bend_transforms(edit, &[socket.to_cols_array_2d()]).unwrap()[0],
        )
    };
    assert_eq!(sent(&[]), socket);
    // The whole mesh is beyond the end of this axis, and so turns as one.
    let turn = [Emitter::twist([0.0, -2.0, 0.0], [0.0, -1.0, 0.0], 1.0)];
    assert!(sent(&turn).abs_diff_eq(Mat4::from_rotation_y(1.0) * socket, 5e-3));
    let leaned = sent(&[Emitter::lean([0.0, -1.0, 0.0], [0.0, 9.0, 0.0], Vec3::X, 0.3)]);
    assert!(
        leaned.y_axis.truncate().distance(3.0 * vec3(0.3_f32.sin(), 0.3_f32.cos(), 0.0)) < 5e-3
    );
    assert_near(leaned.determinant(), -3.0, 1e-3);
    assert_refused(rig.bend_transforms(&[], &[[[1.0; 4]; 4]]), &["transforms[0]"]);
}

#[test]
fn a_collider_in_the_same_mesh_only_takes_its_share_of_the_budget_if_it_is_a_follower() {
    let ([collider, _], here) = (lower_levels(), Mat4::IDENTITY.to_cols_array_2d());
    let whole = Mesh::join([("House", &bricked(), here), ("UCX_House", &collider, here)]).unwrap();
    let settings = DeformSettings::default().with_follower(Selection::Node("UCX_*".into()));
    let [alone, together] = [(bricked(), DeformSettings::default(), 900), (whole, settings, 918)]
        .map(|(mesh, settings, budget)| {
            let rig = DeformRig::new(&mesh, &settings).unwrap().cut_for(&edit(), budget).unwrap();
            rig.bake(&edit()).unwrap().mesh
        });
    let own = bricked().positions().len();
    assert_eq!(together.triangles().len(), alone.triangles().len() + 18);
    assert!(together.positions()[..own] == alone.positions()[..own]);
    assert!(together.positions()[own..own + 20] == alone.positions()[..20]);
}

#[cfg(feature = "gltf")]
#[test]
#[ignore = "needs FERROFX_MODELS"]
fn in_real_buildings_no_socket_is_tipped_and_a_point_beside_a_vertex_goes_with_it() {
    for (file, ..) in buildings::BUILDINGS {
        let (model, mut random) = (Model::load(sample_path(file)).unwrap(), Random(9));
        let [low, high] = model.mesh().bounds();
        let rig =
            DeformRig::new(model.mesh(), &DeformSettings::default().with_pin_base(true)).unwrap();
        let edit = [Emitter::twist(Vec3::ZERO, high[1] * Vec3::Y, 0.35)];
        let socket = |_| {
            Mat4::from_translation(
                [0, 1, 2].map(|axis| random.between(low[axis], high[axis])).into(),
            )
        };
        let sockets: Vec<_> = (0..2000).map(socket).map(|own| own.to_cols_array_2d()).collect();
        let sent = rig.bend_transforms(&edit, &sockets).unwrap();
        let tilt =
            sent.iter().map(|own| own[1][1].min(1.0).acos().to_degrees()).fold(0.0, f32::max);
        let step = 1e-3 * rig.cell_size() * Vec3::ONE;
        let beside: Vec<_> =
            rig.mesh().positions().iter().map(|&own| (Vec3::from(own) + step).into()).collect();
        let (sent, bent) =
            (rig.bend_points(&edit, &beside).unwrap(), rig.bake(&edit).unwrap().mesh);
        let gaps =
            sent.iter().zip(bent.positions()).map(|(&a, &b)| Vec3::from(a).distance(b.into()));
        let gap = gaps.fold(0.0, f32::max) / rig.cell_size();
        println!("{file}: tilted by up to {tilt} degrees, and parted by {gap} cells");
        // The twist itself tilts an upright line at a corner by up to 25 degrees.
        assert!(tilt < 35.0 && gap < 0.05, "{file}");
    }
}
