use glam::Mat4;

use super::*;

fn pull() -> [Emitter; 1] {
    [Emitter::new([0.6, 0.6, 0.8], 1.0, 0.3)]
}

#[test]
fn with_no_force_the_output_is_the_input() {
    let mesh = cottage();
    let mut benders = Benders::new(&mesh, &DeformSettings::default().with_weight("Roof", 0.3));
    benders.bend(&pull());
    for emitters in [
        vec![],
        vec![
            Emitter::new([0.0; 3], 1.0, 0.0),
            Emitter::new([0.0; 3], 0.0, 1.0),
            Emitter::new([1e9; 3], 1.0, 1e9),
        ],
    ] {
        for bent in benders.bend(&emitters) {
            let (positions, normals, tangents): (Vec<_>, Vec<_>, Vec<_>) = bent
                .iter()
                .map(|vertex| (vertex.position, vertex.normal, vertex.tangent))
                .collect();
            assert!(
                positions == mesh.positions()
                    && normals == mesh.normals()
                    && tangents == mesh.tangents().unwrap()
            );
        }
    }
    assert!(benders.rig.mesh().triangles() == mesh.triangles());
}

#[test]
fn subdivision_keeps_the_surface_and_its_cap_and_opens_no_seam() {
    let mesh = blocks(&[("", [0.0; 3], [2.0, 1.0, 1.5])]);
    let uvs = mesh.positions().iter().map(|&[x, y, z]| [x + z, y]).collect();
    let mesh = mesh.with_uvs(uvs).unwrap();
    assert!(DeformRig::new(&mesh, &Default::default()).unwrap().has_stiff_edges());
    for (cap, expected) in [(0, 10..=10), (300, 150..=300), (100_000, 600..=1400)] {
        let rig = DeformRig::new(&mesh, &DeformSettings::default().with_subdivide(cap)).unwrap();
        let cut = rig.mesh();
        assert!(
            expected.contains(&cut.triangles().len()) && (cap < 1000 || !rig.has_stiff_edges()),
            "{}",
            cut.triangles().len()
        );
        assert!(
            cut.positions()
                .iter()
                .zip(cut.uvs().unwrap())
                .all(|(&[x, y, z], uv)| *uv == [x + z, y])
        );
        let (mut area, mut unmatched) = (0.0, std::collections::HashSet::new());
        for corners in cut
            .triangles()
            .iter()
            .map(|triangle| triangle.map(|vertex| cut.positions()[vertex as usize]))
        {
            let [a, b, c] = corners.map(Vec3::from);
            area += (b - a).cross(c - a).length() / 2.0;
            for [from, to] in
                [[0, 1], [1, 2], [2, 0]].map(|ends| ends.map(|end| corners[end].map(f32::to_bits)))
            {
                assert!(unmatched.remove(&[to, from]) || unmatched.insert([from, to]));
            }
        }
        assert_near(area, 10, 1e-3);
        assert!(unmatched.iter().flatten().all(|end| end[1] == 0), "only the floor's rim is open");
    }
}

#[test]
fn flat_single_skinned_and_scaled_meshes_bend_and_empty_ones_are_refused() {
    let triangle = Mesh::new(square().positions()[..3].to_vec(), vec![[0, 1, 2]]).unwrap();
    let skinned =
        square().with_skin(vec!["a".into(), "b".into()], &[[0, 1]; 4], &[[0.5; 2]; 4]).unwrap();
    for mesh in [square(), triangle, skinned] {
        for bent in Benders::new(&mesh, &Default::default()).bend(&pull()) {
            assert!(
                bent[2].position[2] > 0.15 && bent[0].position[2] < 0.01 && bent[2].normal[2] > 0.9,
                "{bent:?}"
            );
        }
    }
    let expected =
        DeformRig::new(&cottage(), &Default::default()).unwrap().bake(&pull()).unwrap().vertices;
    for scale in [1.0 / 4096.0, 4096.0] {
        let scaled = Mesh::new(
            cottage().positions().iter().map(|position| position.map(|at| scale * at)).collect(),
            cottage().triangles().to_vec(),
        );
        let pull = pull().map(|emitter| {
            Emitter::new(
                scale * Vec3::from(emitter.position),
                scale * emitter.radius,
                scale * emitter.strength,
            )
        });
        for bent in Benders::new(&scaled.unwrap(), &Default::default()).bend(&pull) {
            assert!(
                bent.iter()
                    .zip(&expected)
                    .all(|(a, b)| (Vec3::from(a.position) / scale).distance(b.position.into())
                        < 1e-5)
            );
        }
    }
    let new = |positions, triangles| {
        DeformRig::new(&Mesh::new(positions, triangles).unwrap(), &Default::default())
    };
    assert_refused(new(vec![], vec![]), &["number of triangles is 0"]);
    assert_refused(new(vec![[1.0; 3]; 3], vec![[0, 1, 2]]), &["longest side is 0"]);
    assert_refused(
        DeformRig::new(&square(), &DeformSettings::default().with_resolution(0)),
        &["resolution"],
    );
    assert_refused(
        DeformRig::new(&square(), &Default::default()).unwrap().bake(&[Emitter::new(
            Vec3::NAN,
            1.0,
            1.0,
        )]),
        &["emitters[0].position"],
    );
}

#[test]
fn the_overlay_shows_force_from_blue_to_red_and_a_sphere_at_its_radius() {
    for (gpu, mut deform) in
        Benders::new(&square(), &DeformSettings::default().with_resolution(4)).devices
    {
        let mut canvas = Canvas::with(
            &gpu,
            [200; 2],
            wgpu::TextureFormat::Rgba8UnormSrgb,
            wgpu::CompareFunction::Less,
            1,
        );
        deform.set_transform(Mat4::from_scale(Vec3::splat(0.5)).to_cols_array_2d()).unwrap();
        let mut show = |overlay: DeformStyle| {
            deform.set_style(&overlay).unwrap();
            canvas.prepare(&canvas.input(front_camera()), |frame, view| {
                deform.set_emitters(frame, &[Emitter::new([1.0, 0.0, 0.0], 0.6, 1e-3)])?;
                deform.prepare(frame, view)
            });
            canvas.draw(|pass, view| deform.draw(pass, view))
        };
        let lattice = show(DeformStyle::default().with_spheres(false));
        assert!(
            lattice[87 * 200 + 150][0] > lattice[87 * 200 + 150][2]
                && lattice[87 * 200 + 50][2] > 2.0 * lattice[87 * 200 + 50][0]
        );
        let sphere = show(DeformStyle::default().with_lattice(false));
        assert!(sphere[114 * 200 + 176][0] > 0.9 && sphere[112 * 200 + 162][3] == 0.0);
        assert_eq!(
            coverage(&show(DeformStyle::default().with_lattice(false).with_spheres(false))),
            0.0
        );
    }
}
