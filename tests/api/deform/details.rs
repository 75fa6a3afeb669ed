//! Details stay on their walls, and triangles go only where they are needed.

use ferrofx_kit::reference::burial::buried_share;

use super::*;

/// A pull and a push at each of four sides, by a tenth of the mesh's size.
fn edits(mesh: &Mesh) -> impl Iterator<Item = Emitter> {
    let [low, high] = mesh.bounds().map(Vec3::from);
    let size = (high - low).max_element();
    let places = [[0.0, 0.5, 0.5], [1.0, 0.4, 0.5], [0.5, 0.6, 1.0], [0.5, 0.85, 0.3]];
    places.into_iter().flat_map(move |place| {
        [0.1, -0.1].map(|strength| {
            Emitter::new(low + Vec3::from(place) * (high - low), 0.25 * size, strength * size)
        })
    })
}

/// With attaching off, with it on, and with 15% more triangles too: the worst share that is buried,
/// and the movement of the mesh's own vertices against the first.
fn burial(mesh: &Mesh) -> [[f32; 2]; 3] {
    let own = mesh.triangles().len();
    let figures = [(false, own), (true, own), (true, own * 115 / 100)].map(|(attach, budget)| {
        let rig = DeformRig::new(mesh, &DeformSettings::default().with_attach(attach)).unwrap();
        edits(mesh).fold([0.0_f32; 2], |[worst, moved], edit| {
            let cut = rig.cut_for(&[edit], budget as u32).unwrap();
            assert!((own..=budget).contains(&cut.mesh().triangles().len()));
            let bent = cut.bake(&[edit]).unwrap().mesh;
            let pairs = rig.mesh().positions().iter().zip(bent.positions());
            let distances = pairs.map(|(&rest, &bent)| Vec3::from(rest).distance(bent.into()));
            [worst.max(buried_share(cut.mesh(), &bent)), moved + distances.sum::<f32>()]
        })
    });
    figures.map(|[worst, moved]| [worst, moved / figures[0][1]])
}

#[cfg(feature = "gltf")]
#[test]
#[ignore = "needs FERROFX_MODELS"]
fn real_buildings_keep_their_details_and_their_movement() {
    for (file, ..) in buildings::BUILDINGS {
        let figures @ [_, attached, cut] = burial(Model::load(sample_path(file)).unwrap().mesh());
        println!("{file}: {:.1?}%", figures.map(|pair| pair.map(|share| 100.0 * share)));
        assert!(attached[0] <= 0.03 && cut[0] <= 0.01 && cut[1] >= 0.9, "{file}");
    }
}

#[test]
fn a_wall_of_two_triangles_keeps_its_bricks_and_moves_with_them() {
    let [loose, attached, cut] = burial(&bricked());
    println!("{loose:?} {attached:?} {cut:?}");
    assert!(loose[0] > 0.05 && attached[0] < 0.01 && cut[0] < 0.01);
    assert!(attached[1] > 0.5 && cut[1] > 0.9);
}

#[test]
fn details_are_attached_alike_on_the_gpu_at_any_resolution_and_wherever_the_model_stands() {
    for (resolution, shift) in [(16, 0.0), (40, 0.0), (16, 300.0)] {
        let place = Mat4::from_translation(Vec3::splat(shift)).to_cols_array_2d();
        let mesh = Mesh::join([("", &bricked(), place)]).unwrap();
        let mut benders =
            Benders::new(&mesh, &DeformSettings::default().with_resolution(resolution));
        for bent in benders.bend(&[Emitter::new(vec3(2.0, 1.5, 3.0) + shift, 1.0, -0.4)]) {
            check_sound(&benders.rig, &bent);
            let positions = bent.iter().map(|vertex| vertex.position).collect();
            let bent = Mesh::new(positions, mesh.triangles().to_vec()).unwrap();
            assert!(buried_share(&mesh, &bent) < 0.01);
        }
    }
}

#[test]
fn the_normals_of_attached_details_are_those_of_their_faces() {
    let mesh = bricked();
    let pull = [Emitter::new([2.0, 1.5, 3.0], 1.0, 0.4)];
    for bent in Benders::new(&mesh, &Default::default()).bend(&pull) {
        for triangle in Selection::Material("Brick".into()).triangles(&mesh).unwrap() {
            let corners = mesh.triangles()[triangle as usize].map(|own| bent[own as usize]);
            let [a, b, c] = corners.map(|corner| Vec3::from(corner.position));
            // A brick's front. The field alone would tilt it by 20 degrees.
            if corners[0].normal[2] > 0.7 {
                let angle = (b - a).cross(c - a).angle_between(corners[0].normal.into());
                assert!(angle < 5_f32.to_radians(), "{angle}");
            }
        }
    }
}

#[test]
fn triangles_are_added_only_where_an_edit_bends_and_never_past_the_budget() {
    let (mesh, dent) = (cottage(), [Emitter::push([1.0, 1.7, 2.0], 0.15, Vec3::NEG_Z, 0.1)]);
    let own = mesh.triangles().len();
    let count = |settings: &DeformSettings, edit: &[Emitter], budget: u32| {
        let rig = DeformRig::new(&mesh, settings).unwrap().cut_for(edit, budget).unwrap();
        rig.mesh().triangles().len()
    };
    let (plain, faint) =
        (DeformSettings::default(), DeformSettings::default().with_weight("Roof", 0.99));
    let lean = [Emitter::lean(Vec3::ZERO, 4.0 * Vec3::Y, Vec3::X, 0.3)];
    assert_eq!(
        [count(&plain, &[], 9000), count(&plain, &lean, 9000), count(&faint, &[], 9000)],
        [own; 3]
    );
    assert_eq!(count(&plain, &dent, 10), own);
    assert!((own + 18..=own + 21).contains(&count(&plain, &dent, own as u32 + 21)));
    let pull = [Emitter::new([2.0, 2.0, 2.0], 1.5, 0.6)];
    assert_near(count(&faint, &pull, 9000) as f32 / count(&plain, &pull, 9000) as f32, 1.0, 0.05);
    let [faint, plain] =
        [faint, plain].map(|settings| count(&settings.with_subdivide(1 << 20), &[], 0));
    assert_eq!(faint, plain);

    // The dent is within one triangle, and misses all its edges.
    let rig = DeformRig::new(&mesh, &Default::default()).unwrap().cut_for(&dent, 9000).unwrap();
    let (cut, bent) = (rig.mesh(), rig.bake(&dent).unwrap().mesh);
    let depth = cut.positions().iter().zip(bent.positions()).map(|(rest, bent)| rest[2] - bent[2]);
    assert_near(depth.fold(0.0, f32::max), 0.1, 0.005);
    assert!(cut.triangles().len() < 900, "{}", cut.triangles().len());
    for material in ["Stone Chimney", "Roof"].map(|name| Selection::Material(name.into())) {
        assert_eq!(material.triangles(cut).unwrap().len(), 10);
    }
    assert!(rig.cut_for(&[], 9000).unwrap().mesh().triangles() == mesh.triangles());
    assert_refused(rig.cut_for(&dent, u32::MAX), &["budget", "8388608"]);
    assert_refused(rig.cut_for(&dent, Budget::ExtraPercent(-1.0)), &["percent"]);
}

/// Courses of panels in one plane, whose joints are staggered so that all are T-junctions.
fn panels() -> Mesh {
    let courses: [&[f32]; 3] = [&[0.0, 6.0], &[0.0, 1.7, 3.9, 6.0], &[0.0, 0.9, 2.6, 5.1, 6.0]];
    let (mut positions, mut triangles) = (Vec::new(), Vec::new());
    for (low, joints) in [0.0, 2.0, 4.0].into_iter().zip(courses) {
        for ends in joints.windows(2) {
            let first = positions.len() as u32;
            positions.extend(
                [[0, 0], [1, 0], [1, 2], [0, 2]].map(|[x, y]| [ends[x], low + y as f32, 0.0]),
            );
            triangles.extend([[first, first + 1, first + 2], [first, first + 2, first + 3]]);
        }
    }
    let uvs = positions.iter().map(|&[x, y, _]| [x, 2.0 * y]).collect();
    Mesh::new(positions, triangles).unwrap().with_uvs(uvs).unwrap()
}

/// The furthest that a vertex has come off an edge that it lay on.
fn widest_crack(rest: &Mesh, bent: &[DeformedVertex]) -> f32 {
    let off = |[from, to, point]: [Vec3; 3]| {
        let share = (point - from).dot(to - from) / from.distance_squared(to);
        point.distance(from.lerp(to, share.clamp(0.0, 1.0)))
    };
    let edges = rest.triangles().iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
    let all =
        edges.flat_map(|[a, b]| (0..bent.len()).map(move |point| [a as usize, b as usize, point]));
    let touching = all.filter(|own| off(own.map(|at| rest.positions()[at].into())) < 1e-6);
    touching.map(|own| off(own.map(|at| bent[at].position.into()))).fold(0.0, f32::max)
}

#[test]
fn t_junctions_stay_closed_however_the_mesh_is_cut() {
    let pull = [Emitter::new([2.0, 3.0, 0.8], 1.2, 0.5)];
    let loose = DeformRig::new(&panels(), &DeformSettings::default().with_attach(false)).unwrap();
    assert!(widest_crack(loose.mesh(), &loose.bake(&pull).unwrap().vertices) > 0.1);
    for (subdivide, budget) in
        [(None, 0), (None, 21), (None, 60), (None, 600), (Some(19), 0), (Some(900), 0)]
    {
        let rig = DeformRig::new(&panels(), &DeformSettings::default().with_subdivide(subdivide));
        let mut benders = Benders::of(rig.unwrap().cut_for(&pull, budget).unwrap());
        let cut = benders.rig.mesh().clone();
        for bent in benders.bend(&pull) {
            let crack = widest_crack(&cut, &bent);
            assert!(crack < 1e-5, "{subdivide:?} {budget}: {crack}");
            // With triangles to spare, a seam is not closed by being held straight.
            let on_seam = cut.positions().iter().zip(&bent).filter(|(rest, _)| rest[1] == 4.0);
            let bulge = on_seam.map(|(_, bent)| bent.position[2]).fold(0.0, f32::max);
            assert!(cut.triangles().len() < 50 || bulge > 0.15, "{subdivide:?} {budget}: {bulge}");
        }
        let area = |&triangle: &[u32; 3]| {
            let [a, b, c] = triangle.map(|own| Vec3::from(cut.positions()[own as usize]));
            0.5 * (b - a).cross(c - a).z
        };
        assert!(cut.triangles().iter().all(|triangle| area(triangle) > 0.0));
        assert_near(cut.triangles().iter().map(area).sum::<f32>(), 36, 1e-3);
        for (&[x, y, _], &uv) in cut.positions().iter().zip(cut.uvs().unwrap()) {
            assert!(glam::vec2(x, 2.0 * y).distance(uv.into()) < 1e-5);
        }
    }
}
