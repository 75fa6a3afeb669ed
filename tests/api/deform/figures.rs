//! Values from an f64 prototype that shares no code with this.

use super::*;

/// By its reach.
fn emitter(position: impl Into<[f32; 3]>, reach: f32, strength: f32) -> Emitter {
    Emitter::new(position, reach / 2.0, strength)
}

fn cube() -> Mesh {
    blocks(&[("", [0.0; 3], [1.0; 3])])
}

#[test]
fn emitters_move_a_node_without_overshooting() {
    let mut benders = Benders::new(
        &cube(),
        &DeformSettings::default().with_lattice(Lattice::Box).with_damping(0.0).with_resolution(1),
    );
    let node = Vec3::from(benders.lattices(&[])[0][0].position);
    for (strengths, from, to) in [
        (&[0.2][..], 1.0, 0.85),
        (&[1.0], 0.5, 0.125),
        (&[1.0; 2], 0.5, 0.125),
        (&[1.0; 3], 0.5, 0.125),
        (&[-1.5], 0.0, 0.0),
        (&[-1.5], 0.001, 0.00237),
        (&[-1.5], 4.0 / 3.0, 1.88764),
        (&[-1.5], 2.0, 2.0),
        (&[1.0, -1.0], 0.7, 0.7),
    ] {
        let emitters: Vec<_> = strengths
            .iter()
            .map(|&strength| emitter(node - from * Vec3::X, 2.0, strength))
            .collect();
        for nodes in benders.lattices(&emitters) {
            assert!(
                Vec3::from(nodes[0].displacement).abs_diff_eq((to - from) * Vec3::X, 1e-4),
                "{strengths:?} {from}: {:?}",
                nodes[0]
            );
        }
    }
}

#[test]
fn the_whole_chain_moves_and_turns_a_cubes_corner() {
    let emitters = [emitter([1.2; 3], 0.8, 0.2), emitter([0.5, 0.4, 0.7], 0.6, -0.1)];
    let corner = cube()
        .positions()
        .iter()
        .zip(cube().normals())
        .position(|pair| pair == (&[1.0; 3], &[0.0, 0.0, 1.0]))
        .unwrap();
    for (lattice, nodes, position, normal) in [
        (Lattice::Box, 8000, 1.08634, [-0.1703, -0.1703, 0.9706]),
        (Lattice::Conforming, 5636, 1.08663, [-0.1157, -0.1157, 0.9865]),
    ] {
        let mut benders = Benders::new(&cube(), &DeformSettings::default().with_lattice(lattice));
        assert_eq!(benders.lattices(&emitters).map(|active| active.len()), [nodes; 2]);
        for bent in benders.bend(&emitters).into_iter().chain([benders
            .rig
            .bake(&emitters)
            .unwrap()
            .vertices])
        {
            let DeformedVertex { position: ours, normal: our_normal, .. } = bent[corner];
            assert!(
                Vec3::splat(position).abs_diff_eq(ours.into(), 1e-4)
                    && Vec3::from(normal).abs_diff_eq(our_normal.into(), 1e-4),
                "{:?}",
                bent[corner]
            );
        }
    }
}

#[test]
fn a_conforming_lattice_keeps_force_from_crossing_a_yard() {
    for (gap, damping, shell, expected) in [
        (4.0, 4.0, 1.2, [0.33, 0.0]),
        (4.0, 16.0, 1.2, [7.95, 0.0]),
        (3.2, 4.0, 1.2, [2.4, 2.2]),
        (3.2, 4.0, 0.0, [2.4, 0.0]),
        (2.0, 4.0, 1.2, [13.0, 10.0]),
    ] {
        let wing = (1.0 - gap / 16.0) / 2.0;
        let mesh = blocks(&[
            ("", [0.0; 3], [1.0, 0.4, 0.25]),
            ("", [0.0, 0.0, 0.25], [wing, 0.4, 1.0]),
            ("", [1.0 - wing, 0.0, 0.25], [1.0, 0.4, 1.0]),
        ]);
        for (lattice, expected) in [Lattice::Box, Lattice::Conforming].into_iter().zip(expected) {
            let settings = DeformSettings::default()
                .with_lattice(lattice)
                .with_damping(damping)
                .with_shell(shell)
                .with_subdivide(100_000);
            let mut benders = Benders::new(&mesh, &settings);
            for bent in benders.bend(&[emitter([wing - 0.2, 0.45, 0.9], 0.3, 0.075)]) {
                let [near, far] = [false, true].map(|is_far| {
                    let wing = benders
                        .rig
                        .mesh()
                        .positions()
                        .iter()
                        .zip(&bent)
                        .filter(|(rest, _)| rest[2] > 0.6 && (rest[0] > 0.5) == is_far);
                    wing.map(|(rest, bent)| Vec3::from(*rest).distance(bent.position.into()))
                        .fold(0.0, f32::max)
                });
                println!(
                    "gap {gap}, damping {damping}, shell {shell}, {lattice:?}: \
                     {:.3}% ({expected}%)",
                    100.0 * far / near
                );
                assert_near(100.0 * far / near, expected, 0.005 + 0.05 * expected);
            }
        }
    }
}

#[test]
fn a_roofless_yard_is_outside_whichever_way_is_up() {
    let walls = [
        ([0.0, 0.0], [1.0, 0.1]),
        ([0.0, 0.9], [1.0, 1.0]),
        ([0.0, 0.1], [0.1, 0.9]),
        ([0.9, 0.1], [1.0, 0.9]),
    ];
    let mut boxes = walls.map(|([x0, z0], [x1, z1])| ("", [x0, 0.0, z0], [x1, 0.5, z1])).to_vec();
    boxes.push(("", [0.0; 3], [1.0, 0.01, 1.0]));
    let upright = blocks(&boxes);
    let z_up = Mesh::new(
        upright.positions().iter().map(|&[x, y, z]| [z, x, y]).collect(),
        upright.triangles().to_vec(),
    )
    .unwrap();
    let nodes_in_yard = |mesh: &Mesh, up: Vec3, middle: Vec3| {
        let nodes = DeformRig::new(mesh, &DeformSettings::default().with_up(up))
            .unwrap()
            .bake(&[])
            .unwrap()
            .lattice;
        nodes.iter().filter(|node| middle.distance(node.position.into()) < 0.15).count()
    };
    let counts = [
        (&upright, Vec3::Y, vec3(0.5, 0.3, 0.5)),
        (&z_up, Vec3::Z, vec3(0.5, 0.5, 0.3)),
        (&upright, Vec3::NEG_Y, vec3(0.5, 0.3, 0.5)),
    ];
    assert_eq!(
        counts.map(|(mesh, up, middle)| nodes_in_yard(mesh, up, middle) > 0),
        [false, false, true]
    );
}

#[test]
fn three_hundred_wild_sets_of_emitters_fold_and_tear_nothing() {
    let settings = DeformSettings::default().with_subdivide(4000);
    let mut random = Random(11);
    for settings in [
        settings.clone(),
        settings.clone().with_lattice(Lattice::Box).with_damping(0.0),
        settings.with_weight("Stone*", 0.0).with_weight("Roof", 0.5).with_pin_base(true),
    ] {
        let mut benders = Benders::new(&cottage(), &settings);
        let (mut least, mut least_gain) = (1_f32, 1_f32);
        for _ in 0..100 {
            let emitters = random_emitters(&benders.rig, &mut random);
            least = benders
                .bend(&emitters)
                .iter()
                .map(|bent| check_sound(&benders.rig, bent))
                .fold(least, f32::min);
            let gains = benders.gains();
            assert_near(gains[0], gains[1], 1e-3);
            least_gain = least_gain.min(gains[0]);
        }
        println!("least volume ratio {least}, least gain {least_gain}");
        assert!(least > 0.0);
    }
}
