//! Other people's files. `FERROFX_MODELS` names their folder.

use super::*;

/// With the active nodes, and the triangles at a limit of two cells, that an f64 prototype found.
pub const BUILDINGS: [(&str, f64, f64); 4] = [
    ("Quaternius_House_1.glb", 1513.0, 10630.0),
    ("Quaternius_Inn.glb", 2062.0, 14880.0),
    ("Quaternius_2Story_Sidehouse_Mat.glb", 2197.0, 10490.0),
    ("Kenney_building-small-a/building-small-a.glb", 4444.0, 4500.0),
];

#[test]
#[ignore = "needs FERROFX_MODELS"]
fn real_buildings_bind_as_the_prototypes_did_and_never_fold() {
    let mut random = Random(1);
    for (file, nodes, triangles) in BUILDINGS {
        let mut benders = Benders::new(
            Model::load(sample_path(file)).unwrap().mesh(),
            &DeformSettings::default().with_attach(false).with_subdivide(1 << 20),
        );
        assert_near(benders.lattices(&[])[0].len() as f64, nodes, 0.02 * nodes);
        assert_near(benders.rig.mesh().triangles().len() as f64, triangles, 0.02 * triangles);
        let mut least = 1_f32;
        for _ in 0..75 {
            let emitters = random_emitters(&benders.rig, &mut random);
            least = benders
                .bend(&emitters)
                .iter()
                .map(|bent| check_sound(&benders.rig, bent))
                .fold(least, f32::min);
        }
        println!("{file}: the least volume ratio is {least}");
        assert!(least > 0.0);
    }
}

#[test]
#[ignore = "needs FERROFX_MODELS"]
fn an_export_loads_as_the_bent_mesh_with_all_else_kept() {
    let others = [
        "NegativeScaleTest.glb",
        "MeshPrimitiveModes.gltf",
        "BoxVertexColors.glb",
        "BoxInterleaved.glb",
        "InterpolationTest.glb",
        "SimpleSparseAccessor.gltf",
        "Box With Spaces/Box With Spaces.gltf",
    ];
    let mut random = Random(2);
    for (file, subdivide, budget) in BUILDINGS
        .map(|(file, ..)| file)
        .into_iter()
        .chain(others)
        .flat_map(|file| [(file, None, 0), (file, Some(30_000), 0), (file, None, 9000)])
    {
        let model = Model::load(sample_path(file)).unwrap();
        let rig =
            DeformRig::new(model.mesh(), &DeformSettings::default().with_subdivide(subdivide))
                .unwrap();
        let emitters = random_emitters(&rig, &mut random);
        let rig = rig.cut_for(&emitters, budget).unwrap();
        let (bent, export) = (
            rig.bake(&emitters).unwrap().mesh,
            Model::from_bytes(&rig.to_glb(&model, &emitters).unwrap()).unwrap(),
        );
        let loaded = DeformRig::new(export.mesh(), &Default::default()).unwrap().mesh().clone();
        assert!(
            export.materials() == model.materials() && export.clips().len() == model.clips().len(),
            "{file}"
        );
        assert!(
            export.mesh().joint_names() == model.mesh().joint_names()
                && loaded.material_names() == bent.material_names(),
            "{file}"
        );
        assert!(
            loaded.triangle_materials() == bent.triangle_materials()
                && bent.positions() != rig.mesh().positions(),
            "{file}"
        );
        for (&ours, &theirs) in
            bent.triangles().iter().flatten().zip(loaded.triangles().iter().flatten())
        {
            let [ours, theirs] =
                [(&bent, ours as usize), (&loaded, theirs as usize)].map(|(mesh, at)| {
                    (
                        Vec3::from(mesh.positions()[at]),
                        Vec3::from(mesh.normals()[at]),
                        mesh.uvs().map(|uvs| uvs[at]),
                        mesh.paint(0).map(|colors| colors[at]),
                    )
                });
            assert!(
                ours.0.distance(theirs.0) < 1e-4 * rig.cell_size()
                    && (ours.2, ours.3) == (theirs.2, theirs.3),
                "{file}: {ours:?} {theirs:?}"
            );
            // Those two have no normals to keep.
            assert!(
                file.starts_with("MeshP")
                    || file.starts_with("Simple")
                    || ours.1.distance(theirs.1) < 1e-4,
                "{file}: {ours:?} {theirs:?}"
            );
        }
    }
}

#[test]
#[ignore = "needs FERROFX_MODELS"]
fn an_export_refuses_a_skin_another_mesh_and_its_own_file() {
    let fox = Model::load(sample_path("Fox.glb")).unwrap();
    let rig = DeformRig::new(fox.mesh(), &Default::default()).unwrap();
    assert_refused(rig.to_glb(&fox, &[]), &["`fox`", "skinned"]);
    let bytes = std::fs::read(sample_path("BoxInterleaved.glb")).unwrap();
    let path = scratch_file("own.glb", &bytes);
    let model = Model::load(&path).unwrap();
    assert_refused(rig.to_glb(&model, &[]), &["another mesh"]);
    let roundabout = path.parent().unwrap().join(".").join(path.file_name().unwrap());
    assert_refused(
        DeformRig::new(model.mesh(), &Default::default()).unwrap().save_glb(
            &model,
            &[],
            roundabout,
        ),
        &["own file"],
    );
    assert!(std::fs::read(path).unwrap() == bytes);
}

#[test]
fn a_mesh_of_ones_own_can_be_exported() {
    let model = Model::from_mesh(&cottage()).unwrap();
    let (ours, loaded) = (cottage(), model.mesh());
    assert!(
        loaded.positions() == ours.positions()
            && loaded.triangles() == ours.triangles()
            && loaded.tangents() == ours.tangents()
    );
    assert!(
        loaded.material_names().starts_with(ours.material_names())
            && loaded.triangle_materials() == ours.triangle_materials()
    );
    let settings = DeformSettings::default().with_weight("Stone*", 0.0).with_weight("*", 0.5);
    assert_eq!(["Stone Base", "Roof"].map(|material| settings.weight_of(material)), [0.0, 0.5]);
    let (rig, pull) =
        (DeformRig::new(loaded, &settings).unwrap(), [Emitter::new([3.0; 3], 2.0, 0.5)]);
    let export = Model::from_bytes(&rig.to_glb(&model, &pull).unwrap()).unwrap();
    assert!(
        export.mesh().positions() == rig.bake(&pull).unwrap().mesh.positions()
            && export.mesh().positions() != ours.positions()
    );
    assert!(
        Model::from_mesh(&Mesh::new(vec![], vec![]).unwrap())
            .unwrap()
            .mesh()
            .triangles()
            .is_empty()
    );
}
