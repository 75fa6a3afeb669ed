//! Rigid parts, and the ways to choose parts.

use super::*;

/// The most by which an edge of these triangles changes its length, as a share of it.
fn worst_stretch(rest: &Mesh, bent: &[DeformedVertex], parts: &Selection) -> f32 {
    let triangles =
        parts.triangles(rest).unwrap().into_iter().map(|own| rest.triangles()[own as usize]);
    let stretch = |[a, b]: [u32; 2]| {
        let length = |at: &dyn Fn(usize) -> [f32; 3]| {
            Vec3::from(at(a as usize)).distance(at(b as usize).into())
        };
        (length(&|own| bent[own].position) / length(&|own| rest.positions()[own]) - 1.0).abs()
    };
    triangles.flat_map(|[a, b, c]| [[a, b], [b, c], [c, a]]).map(stretch).fold(0.0, f32::max)
}

fn windowed() -> Mesh {
    blocks(&[
        ("Wall", [0.0; 3], [4.0, 3.0, 2.0]),
        ("Window Pane", [1.7, 1.2, 1.98], [2.3, 1.9, 2.03]),
        ("Window Sill", [1.6, 1.12, 1.98], [2.4, 1.2, 2.1]),
    ])
}

#[test]
fn a_rigid_window_keeps_its_shape_and_turns_with_its_wall() {
    let windows = Selection::Material("Window*".into());
    let edit = [
        Emitter::taper([2.0, 0.0, 1.0], [2.0, 3.0, 1.0], 0.3),
        Emitter::lean(Vec3::ZERO, 3.0 * Vec3::Y, Vec3::Z, 0.5),
    ];
    let soft = DeformRig::new(&windowed(), &Default::default()).unwrap().bake(&edit).unwrap();
    assert!(worst_stretch(&windowed(), &soft.vertices, &windows) > 0.1);
    let mut benders =
        Benders::new(&windowed(), &DeformSettings::default().with_rigid(windows.clone()));
    for bent in benders.bend(&edit) {
        assert!(worst_stretch(&windowed(), &bent, &windows) < 1e-4);
        // Each block has 20 vertices, of which four from the 12th on are its front.
        let at = |vertex: usize| Vec3::from(bent[vertex].position);
        let wall = (at(13) - at(12)).cross(at(14) - at(12)).normalize();
        assert!(wall.y < -0.3 && wall.angle_between(bent[32].normal.into()) < 0.02, "{wall}");
        (32..36).for_each(|corner| assert_near((at(corner) - at(12)).dot(wall), 0.03, 0.01));
        // The pane and the sill touch, and so are one body.
        let rest = |vertex: usize| Vec3::from(windowed().positions()[vertex]);
        assert_near(at(34).distance(at(52)), rest(34).distance(rest(52)), 1e-4);
    }
    for bent in benders.bend(&[]) {
        assert!(bent.iter().map(|vertex| &vertex.position).eq(windowed().positions()));
    }
}

#[cfg(feature = "gltf")]
#[test]
#[ignore = "needs FERROFX_MODELS"]
fn the_windows_of_real_buildings_keep_their_shape_where_soft_ones_would_be() {
    let pane = Selection::Within([[-0.4, 0.5, 0.3], [0.0, 0.8, 0.5]]);
    let [windows, glass] = ["Windows", "Glass"].map(|name| Selection::Material(name.into()));
    for ((file, ..), parts) in
        buildings::BUILDINGS.into_iter().zip([windows.clone(), windows, glass, pane])
    {
        let (model, mut random) = (Model::load(sample_path(file)).unwrap(), Random(6));
        let soft = DeformRig::new(model.mesh(), &Default::default()).unwrap();
        let rig =
            DeformRig::new(model.mesh(), &DeformSettings::default().with_rigid(parts.clone()))
                .unwrap();
        let mut edit = random_emitters(&rig, &mut random);
        edit.iter_mut().for_each(|emitter| emitter.strength *= 0.3);
        edit.push(Emitter::twist(Vec3::ZERO, rig.mesh().bounds()[1][1] * Vec3::Y, 0.4));
        let loose = soft.bake(&edit).unwrap().vertices;
        assert!(worst_stretch(soft.mesh(), &loose, &parts) > 0.02, "{file}");
        for budget in [0, rig.mesh().triangles().len() * 115 / 100] {
            let mut benders = Benders::of(rig.cut_for(&edit, budget as u32).unwrap());
            for bent in benders.bend(&edit) {
                let stretch = worst_stretch(benders.rig.mesh(), &bent, &parts);
                println!("{file}: stretched by {stretch:e}");
                assert!(stretch < 0.005);
                let triangles = parts.triangles(rig.mesh()).unwrap().into_iter();
                let corners: Vec<u32> =
                    triangles.flat_map(|own| rig.mesh().triangles()[own as usize]).collect();
                let [rigid, soft] = [&bent, &loose].map(|own| {
                    let sum: Vec3 =
                        corners.iter().map(|&at| Vec3::from(own[at as usize].position)).sum();
                    sum / corners.len() as f32
                });
                assert!(budget > 0 || rigid.distance(soft) < 0.1 * rig.cell_size(), "{file}");
            }
        }
    }
}

#[test]
fn parts_are_chosen_by_material_node_point_or_box() {
    let beside = Mat4::from_translation(10.0 * Vec3::X).to_cols_array_2d();
    let here = Mat4::IDENTITY.to_cols_array_2d();
    let inner = Mesh::join([("Front", &windowed(), here)]).unwrap();
    let mesh = Mesh::join([("Left", &windowed(), here), ("Right", &inner, beside)]).unwrap();
    assert_eq!(mesh.bounds(), [[0.0; 3], [14.0, 3.0, 2.1]]);
    assert_eq!((mesh.material_names().len(), mesh.parts().len()), (3, 6));
    for (selection, expected) in [
        (Selection::Material("*Sill".into()), (20..30).chain(50..60).collect::<Vec<u32>>()),
        (Selection::Node("R*".into()), (30..60).collect()),
        (Selection::Node("Front".into()), (30..60).collect()),
        (Selection::Part([12.0, 1.5, 2.1]), (40..50).collect()),
        (Selection::Within([[2.3, 1.9, 2.03], [1.7, 1.2, 2.03]]), (16..18).collect()),
    ] {
        assert_eq!(selection.triangles(&mesh).unwrap(), expected, "{selection}");
    }
    for part in mesh.parts() {
        assert_eq!(Selection::Part(part.point).triangles(&mesh).unwrap(), part.triangles);
    }
    assert_refused(Selection::Node("Back".into()).triangles(&mesh), &["node `Back`", "Right"]);
    assert_refused(Selection::Part([7.0; 3]).triangles(&mesh), &["no part near `[7.000", "14.000"]);
    assert_refused(Selection::Part([f32::NAN; 3]).triangles(&mesh), &["point"]);
    assert_refused(Mesh::join([("", &mesh, [[0.0; 4]; 4])]), &["transform"]);
}

#[test]
fn any_part_can_be_weighed_and_what_is_missing_can_be_reported() {
    let (chimney, gone) = (Selection::Part([2.2, 4.0, 0.7]), Selection::Node("Porch".into()));
    let settings =
        DeformSettings::default().with_weight("Stone*", 1.0).with_part_weight(chimney, 0.0);
    let mut benders = Benders::new(&cottage(), &settings);
    for bent in benders.bend(&[Emitter::new([3.0; 3], 3.0, 0.5)]) {
        let is_still = |vertex: usize| bent[vertex].position == cottage().positions()[vertex];
        assert!((60..80).all(is_still) && !(0..20).any(is_still));
    }
    let settings = settings.with_rigid(gone.clone()).with_weight("Thatch", 0.0);
    assert_refused(DeformRig::new(&cottage(), &settings), &["Thatch"]);
    let settings = settings.with_allow_unmatched(true);
    let rig = DeformRig::new(&cottage(), &settings).unwrap();
    assert_eq!(rig.unmatched(), [Selection::Material("Thatch".into()), gone]);
    assert_refused(DeformRig::new(&cottage(), &settings.with_weight("[", 0.0)), &["closed"]);
}
