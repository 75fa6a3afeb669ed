use super::*;

fn shove() -> [Emitter; 2] {
    [
        Emitter::new([4.0, 3.0, 3.0], 4.0, 0.8),
        Emitter::new([0.0, 0.5, 1.0], 1.0, -0.3).with_noise(EmitterNoise::new(0.8, 0.5)),
    ]
}

/// The most that any vertex of each material moves.
fn movements(settings: &DeformSettings) -> [f32; 5] {
    let mut benders = Benders::new(&cottage(), settings);
    let [on_gpu, on_cpu] = benders.bend(&shove()).map(|bent| {
        check_sound(&benders.rig, &bent);
        let (mesh, mut most) = (benders.rig.mesh(), [0_f32; 5]);
        for (material, triangles) in mesh.material_ranges() {
            let moved = mesh.triangles()[triangles].iter().flatten().map(|&at| {
                Vec3::from(mesh.positions()[at as usize])
                    .distance(bent[at as usize].position.into())
            });
            most[material as usize] = moved.fold(most[material as usize], f32::max);
        }
        most
    });
    assert_eq!(on_gpu.map(|most| most == 0.0), on_cpu.map(|most| most == 0.0));
    on_gpu
}

#[test]
fn the_first_matching_pattern_weighs_a_material_unless_the_mask_is_off() {
    let plain = DeformSettings::default().with_subdivide(20_000);
    let masked = plain.clone().with_weight("Stone C?imney", 0.5).with_weight("[RS]tone *", 0.0);
    let (free, held) = (movements(&plain), movements(&masked));
    assert!(free.iter().all(|&most| most > 0.3) && held[0] == 0.0 && held[1] > 0.1);
    assert_near(held[3] / free[3], 0.5, 0.01);
    assert_eq!(movements(&masked.with_masked(false)), free);
    assert_refused(
        DeformRig::new(&cottage(), &plain.clone().with_weight("Glass*", 0.0)),
        &["material `Glass*`", "Stone Base", "Roof"],
    );
    assert_refused(
        DeformRig::new(&cottage(), &plain.with_weight("Roof", 2.0)),
        &["weight of `Roof` is 2.0"],
    );
}

#[test]
fn a_pin_keeps_the_base_on_the_ground_whichever_way_is_up() {
    for (up, ground) in [(Vec3::Y, 0.0), (Vec3::NEG_X, -4.5)] {
        let mut benders = Benders::new(
            &cottage(),
            &DeformSettings::default().with_up(up).with_pin_base(true).with_subdivide(9000),
        );
        for bent in benders.bend(&shove()) {
            for (rest, bent) in benders.rig.mesh().positions().iter().zip(bent) {
                let height = up.dot((*rest).into()) - ground;
                assert!(
                    (height == 0.0) == (*rest == bent.position) || (0.01..0.5).contains(&height),
                    "{rest:?}"
                );
            }
        }
    }
}

/// Each probe is a tiny corner of three edges, whose bent lengths and directions give the Jacobian.
#[test]
fn normals_tangents_and_volumes_match_finite_differences_under_a_mask() {
    const SIZE: f32 = 0.01;
    let (walls, mut random) = (cottage(), Random(4));
    let first = walls.positions().len();
    let probes = (0..60).flat_map(|_| {
        let place =
            vec3(random.between(0.3, 2.7), random.between(1.1, 2.4), random.between(0.2, 1.8));
        [Vec3::ZERO, Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z]
            .map(|offset| (place + SIZE * offset).to_array())
    });
    let positions: Vec<[f32; 3]> = walls.positions().iter().copied().chain(probes).collect();
    let mesh = Mesh::new(positions.clone(), walls.triangles().to_vec())
        .and_then(|mesh| mesh.with_normals(vec![[0.0, 0.0, 1.0]; positions.len()]))
        .and_then(|mesh| mesh.with_tangents(vec![[1.0, 0.0, 0.0, -1.0]; positions.len()]))
        .and_then(|mesh| {
            mesh.with_materials(
                walls.material_names().to_vec(),
                walls.triangle_materials().to_vec(),
            )
        });
    // Attached, the probes would follow the nearest walls and not the field.
    let settings = DeformSettings::default().with_weight("Stone Base", 0.2).with_attach(false);
    for bent in Benders::new(&mesh.unwrap(), &settings).bend(&shove()) {
        for probe in bent[first..].chunks(7) {
            let [x, y, z] = [1, 3, 5].map(|at| {
                (Vec3::from(probe[at].position) - Vec3::from(probe[at + 1].position)) / (2.0 * SIZE)
            });
            assert!(
                x.cross(y).normalize().distance(probe[0].normal.into()) < 1e-3,
                "{:?}",
                probe[0]
            );
            assert!(x.normalize().extend(-1.0).distance(probe[0].tangent.into()) < 1e-3);
            assert_near(x.cross(y).dot(z), probe[0].volume_ratio, 5e-3);
        }
    }
}
