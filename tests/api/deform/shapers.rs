//! The emitters other than spheres, against their closed forms.

use glam::Quat;

use super::*;

const TOP: Vec3 = vec3(0.5, 3.0, 0.5);
const FOOT: Vec3 = vec3(0.5, 1.0, 0.5);

/// Its axis runs through the middle half of it.
fn tower() -> Benders {
    Benders::new(
        &blocks(&[("", [0.0; 3], [1.0, 4.0, 1.0])]),
        &DeformSettings::default().with_subdivide(2000),
    )
}

fn assert_follows(emitters: &[Emitter], expected: impl Fn(Vec3) -> Vec3) {
    let mut benders = tower();
    for bent in benders.bend(emitters) {
        let mesh = benders.rig.mesh();
        for ((&rest, &normal), bent) in mesh.positions().iter().zip(mesh.normals()).zip(bent) {
            let rest = Vec3::from(rest);
            assert!(expected(rest).distance(bent.position.into()) < 1e-4, "{rest} {bent:?}");
            // Away from the axis's ends, at which the slope jumps.
            if [FOOT.y, TOP.y].iter().all(|end| (rest.y - end).abs() > 0.2) {
                let (along, across) = Vec3::from(normal).any_orthonormal_pair();
                let slope =
                    |step: Vec3| expected(rest + 0.01 * step) - expected(rest - 0.01 * step);
                let normal = slope(along).cross(slope(across)).normalize();
                assert!(normal.distance(bent.normal.into()) < 0.02, "{rest} {normal} {bent:?}");
            }
        }
    }
}

/// How far along the axis a point is, from 0 to 1.
fn share(point: Vec3) -> f32 {
    ((point.y - FOOT.y) / 2.0).clamp(0.0, 1.0)
}

fn leaned(point: Vec3) -> Vec3 {
    point + 2.0 * share(point) * 0.4_f32.tan() * Vec3::Z
}

fn twisted(point: Vec3) -> Vec3 {
    FOOT + Quat::from_rotation_y(3.0 * share(point)) * (point - FOOT)
}

#[test]
fn a_lean_shears_and_a_half_turn_twists() {
    // Only the part of the direction that is across the axis counts.
    assert_follows(&[Emitter::lean(FOOT, TOP, [0.0, 5.0, 2.0], 0.4)], leaned);
    assert_follows(&[Emitter::twist(FOOT, TOP, 3.0)], twisted);
}

#[test]
fn emitters_act_in_the_order_of_the_list() {
    let (lean, twist) = (Emitter::lean(FOOT, TOP, Vec3::Z, 0.4), Emitter::twist(FOOT, TOP, 3.0));
    assert_follows(&[twist, lean], |point| leaned(twisted(point)));
}

#[test]
fn a_taper_narrows_and_a_bend_makes_an_arc() {
    assert_follows(&[Emitter::taper(FOOT, TOP, 0.6)], |point| {
        FOOT + (point - FOOT) * Vec3::splat(1.0 - 0.6 * share(point)).with_y(1.0)
    });
    for angle in [1.5, -0.3] {
        assert_follows(&[Emitter::bend(FOOT, TOP, Vec3::X, angle)], |point| {
            let center = FOOT + 2.0 / angle * Vec3::X;
            let unrolled = point - center - 2.0 * share(point) * Vec3::Y;
            center + Quat::from_rotation_z(-angle * share(point)) * unrolled
        });
    }
}

#[test]
fn a_falloff_is_whole_within_the_radius_and_nothing_beyond_the_reach() {
    let fade = |distance: f32| {
        let t = ((distance - 0.5) / 1.5).clamp(0.0, 1.0);
        1.0 - t * t * (3.0 - 2.0 * t)
    };
    let push = Emitter::push([0.0; 3], 0.5, [0.0, 0.0, 3.0], 0.3).with_range_multiplier(4.0);
    assert_follows(&[push], |point| point + 0.3 * fade(point.length()) * Vec3::Z);
    let twist = Emitter::twist(FOOT, TOP, 1.0).with_radius(0.5).with_range_multiplier(4.0);
    assert_follows(&[twist], |point| {
        let distance = point.distance(FOOT.lerp(TOP, share(point)));
        FOOT + Quat::from_rotation_y(share(point) * fade(distance)) * (point - FOOT)
    });
}

#[test]
fn a_lean_of_a_whole_building_is_exact_although_its_parts_are_attached() {
    let mesh = bricked();
    let lean = Emitter::lean([0.0, -1.0, 0.0], [0.0, 9.0, 0.0], Vec3::Z, 0.4);
    for bent in Benders::new(&mesh, &Default::default()).bend(&[lean]) {
        for (&rest, bent) in mesh.positions().iter().zip(bent) {
            let expected = Vec3::from(rest) + (rest[1] + 1.0) * 0.4_f32.tan() * Vec3::Z;
            assert!(expected.distance(bent.position.into()) < 1e-3, "{bent:?}");
        }
    }
}

#[test]
fn a_bend_that_would_fold_is_held_to_what_leaves_a_tenth() {
    let wide = blocks(&[("", [0.0; 3], [4.0, 4.0, 1.0])]);
    let mut benders = Benders::new(&wide, &DeformSettings::default().with_subdivide(2000));
    benders.bend(&[Emitter::bend([0.0, 1.0, 0.0], [0.0, 3.0, 0.0], Vec3::X, 2.0)]);
    // The inner side is 4 from the axis, and so is shortened by 4 times the curvature. The guard's
    // measure of a length s that is left is s / sqrt(1 + 2 s^2), against that of 1.
    let left = 0.1 / (3.0_f32 - 0.02).sqrt();
    benders.gains().into_iter().for_each(|gain| assert_near(gain, (1.0 - left) / 4.0, 2e-3));
}

#[test]
fn wild_emitters_of_every_kind_fold_nothing() {
    let (plain, mut random) = (DeformSettings::default().with_subdivide(1500), Random(8));
    for settings in
        [plain.clone().with_attach(false), plain.with_weight("Roof", 0.0).with_pin_base(true)]
    {
        let (mut benders, mut limited) = (Benders::new(&cottage(), &settings), 0);
        for _ in 0..30 {
            let mut emitters = random_emitters(&benders.rig, &mut random);
            for emitter in &mut emitters[1..] {
                let kinds = [
                    EmitterKind::Push,
                    EmitterKind::Lean,
                    EmitterKind::Twist,
                    EmitterKind::Taper,
                    EmitterKind::Bend,
                ];
                emitter.kind = kinds[random.below(5) as usize];
                [emitter.axis, emitter.direction] =
                    [(); 2].map(|()| [(); 3].map(|()| random.between(-3.0, 3.0)));
                let (least, most) = emitter.kind.strengths().into_inner();
                emitter.strength = random.between(least.max(-2.0), most.min(2.0));
            }
            assert!(
                benders.bend(&emitters).iter().all(|bent| check_sound(&benders.rig, bent) > 0.0)
            );
            let gains = benders.gains();
            assert_near(gains[0], gains[1], 1e-3);
            limited += u32::from(gains[0] < 1.0);
        }
        assert!(limited > 5, "only {limited} were wild enough");
    }
}

#[test]
fn a_pinned_base_is_as_high_as_it_is_told() {
    let settings = DeformSettings::default().with_pin_base(true).with_base_height(1.2);
    let mut benders = Benders::new(&bricked(), &settings);
    let edit =
        [Emitter::twist(Vec3::ZERO, 3.0 * Vec3::Y, 0.3), Emitter::new([2.0, 1.0, 3.0], 1.0, 0.3)];
    for bent in benders.bend(&edit) {
        for (rest, bent) in benders.rig.mesh().positions().iter().zip(bent) {
            assert!(rest[1] > 1.2 || *rest == bent.position, "{rest:?}");
            assert!(rest[1] < 2.0 || *rest != bent.position, "{rest:?}");
        }
    }
}

#[test]
fn mistakes_in_an_emitter_are_named() {
    let rig = tower().rig;
    for (emitter, words) in [
        (Emitter::twist(FOOT, TOP, 45.0), &["emitters[0].strength", "radians for a twist"][..]),
        (Emitter::taper(FOOT, TOP, 1.0), &["0.9 for a taper"]),
        (Emitter::twist(FOOT, FOOT, 1.0), &["emitters[0].axis"]),
        (Emitter::lean(FOOT, TOP, Vec3::Y, 0.1), &["emitters[0].direction", "along the axis"]),
        (Emitter::push(FOOT, 1.0, Vec3::ZERO, 0.1), &["emitters[0].direction"]),
    ] {
        assert_refused(rig.bake(&[emitter]), words);
    }
    assert_refused(rig.bake(&[Emitter::twist(FOOT, TOP, 0.01); 33]), &["other than spheres", "32"]);
}
