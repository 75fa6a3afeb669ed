//! What counts toward a clean pet.

use ferrofx_kit::meshes::{joined, sphere};

use super::*;

/// Swipes row by row over all that can be seen of a mesh from 26 sides, with a brush of 3% of its
/// size. The eye is so many sizes away.
fn scrub_from_all_sides(pet: &mut Pet, bounds: [Vec3; 2], distance: f32) {
    scrub_from(pet, 0..27, bounds, distance);
}

/// Sides are the cells around the middle of a cube of 27, from the bottom layer up.
fn scrub_from(pet: &mut Pet, sides: std::ops::Range<i32>, [low, high]: [Vec3; 2], distance: f32) {
    let (center, size) = (low.midpoint(high), low.distance(high));
    for side in sides.filter(|&side| side != 13) {
        let side = (glam::ivec3(side % 3, side / 9, side / 3 % 3) - 1).as_vec3().normalize();
        let (across, up) = side.any_orthonormal_pair();
        let ray = |x: f32, y: f32| {
            let direction = (x * across + y * up - distance * side).normalize();
            Ray::new(center + size * (x * across + y * up - direction), direction)
        };
        let row = |row: i8| {
            Swipe::new(
                ray(-0.5, f32::from(row) / 30.0),
                ray(0.5, f32::from(row) / 30.0),
                0.03 * size,
            )
        };
        pet.run(|bubbles, frame| (-15..=15).try_for_each(|at| bubbles.wipe(frame, &row(at))));
    }
}

#[test]
fn a_ball_inside_a_ball_does_not_count_and_goes_with_the_last_that_does() {
    let mesh = joined([(sphere(1.0, 4), Vec3::ZERO), (sphere(0.5, 4), Vec3::ZERO)]);
    // The inner has a fifth of the area, and so of the bubbles, give or take the one at the border.
    for (least_exposure, left) in [(0.25, 0..=0), (0.0, 99..=101)] {
        let settings = BubbleSettings::new(500).with_least_exposure(least_exposure);
        for mut pet in on_both_paths(&mesh, &settings) {
            scrub_from_all_sides(&mut pet, [-Vec3::ONE, Vec3::ONE], 1e3);
            let count = pet.radii_after(1.0).iter().filter(|&&radius| radius > 0.0).count();
            assert!(left.contains(&count) && pet.progress().clean == (500 - count) as f32 / 500.0);
        }
    }
}

/// A matt point under the middle of a disc of radius 1, h above it, sees h² / (1 + h²) of its sky.
#[test]
fn a_bubble_under_a_roof_counts_if_it_sees_enough_of_the_sky() {
    let counts = |sky: f32, pose: Option<Pose>| {
        let height = (sky / (1.0 - sky)).sqrt();
        let rim =
            (0..48).map(|at| glam::Vec2::from_angle(at as f32 * std::f32::consts::TAU / 48.0));
        let speck = |x: f32| [[x, 0.0, 0.0], [x + 1e-3, 0.0, 0.0], [x, 1e-3, 0.0]];
        let roof = rim.map(|point| point.extend(height).to_array());
        let corners: Vec<_> = speck(0.0).into_iter().chain(speck(9.0)).chain(roof).collect();
        let fan = (7..53).map(|at| [6, at, at + 1]);
        let joints: Vec<_> = (0..54).map(|at| [u16::from(at >= 6)]).collect();
        let mesh = Mesh::new(corners, [[0, 1, 2], [3, 4, 5]].into_iter().chain(fan).collect())
            .and_then(|mesh| {
                mesh.with_skin(vec!["floor".into(), "roof".into()], &joints, &[[1.0]; 54])
            })
            .unwrap();
        let settings = BubbleSettings::new(2).with_region(Region::Bones("floor".into()));
        let [mut pet, _] = on_both_paths(&mesh, &settings.with_pose(pose));
        pet.wipe(tap(9.0002, 0.0002, 0.1));
        pet.progress().clean == 0.5
    };
    assert_eq!([0.05, 0.18, 0.32, 0.9].map(|sky| counts(sky, None)), [false, false, true, true]);
    assert!(counts(0.05, Some(pose(&[Mat4::IDENTITY, Mat4::from_translation(Vec3::Z)]))));
}

/// A ball sees (1 + cos a) / 2 of the upper sky at an angle a from its top: under a quarter on the
/// lowest quarter of its area.
#[test]
fn seen_from_above_a_balls_underside_does_not_count() {
    let settings = BubbleSettings::new(2000)
        .with_lift(0.0)
        .with_radius([1e-4; 2])
        .with_seen_from([0.0, 3.0, 0.0]);
    for mut pet in on_both_paths(&sphere(1.0, 16), &settings) {
        let mut wipe_down_to = |height: f32| {
            let above = Scrub::shapes([Shape::plane(height * Vec3::Y, -Vec3::Y)]);
            pet.run(|bubbles, frame| bubbles.wipe_with(frame, &above));
            pet.progress().clean
        };
        assert_near(wipe_down_to(0.0), 0.5 / 0.75, 0.04);
        assert_eq!(wipe_down_to(-0.8), 1.0);
    }
}

#[test]
fn in_a_closed_room_all_count() {
    let ball = sphere(1.0, 4);
    let inward = ball.triangles().iter().map(|&[a, b, c]| [a, c, b]).collect();
    let room = Mesh::new(ball.positions().to_vec(), inward).unwrap();
    for mut pet in on_both_paths(&room, &BubbleSettings::new(1000)) {
        assert_eq!(pet.progress().clean, 0.0);
        let floor = Scrub::shapes([Shape::plane(Vec3::ZERO, Vec3::Y)]);
        pet.run(|bubbles, frame| bubbles.wipe_with(frame, &floor));
        assert_near(pet.progress().clean, 0.53, 0.03);
    }
}

fn body_and_hat() -> Mesh {
    let both = joined([(square(), Vec3::ZERO), (square(), 5.0 * Vec3::X)]);
    both.with_skin(
        vec!["body".into(), "hat".into()],
        &[0, 0, 0, 0, 1, 1, 1, 1].map(|at| [at]),
        &[[1.0]; 8],
    )
    .unwrap()
}

#[test]
fn bubbles_shrink_and_vanish_with_their_part_and_come_back_with_it() {
    let scaled = |scale: Vec3| {
        let middle = Mat4::from_translation(5.0 * Vec3::X);
        pose(&[Mat4::IDENTITY, middle * Mat4::from_scale(scale) * middle.inverse()])
    };
    for mut pet in on_both_paths(&body_and_hat(), &BubbleSettings::new(200)) {
        let whole = pet.radii_after(0.0);
        pet.wipe(tap(0.0, 0.0, 2.0));
        // A part that is only flat, or only small, is still there.
        let kept =
            [(vec3(1.0, 1.0, 0.0), 1.0), (vec3(1.0, 0.01, 1.0), 1.0), (Vec3::splat(0.3), 1.0)];
        let gone = [Vec3::ZERO, Vec3::splat(0.01), vec3(0.0, 1.0, 1.0)].map(|scale| (scale, 0.0));
        for (scale, size) in gone.into_iter().chain([(Vec3::splat(0.1375), 0.5)]).chain(kept) {
            pet.run(|bubbles, frame| bubbles.set_pose(frame, &scaled(scale)));
            for (radius, whole) in pet.radii_after(1.0).iter().zip(&whole).skip(100) {
                assert_near(radius / whole, size, if size == 0.5 { 0.01 } else { 0.0 });
            }
            assert_eq!(pet.progress().clean, if size == 0.0 { 1.0 } else { 0.5 }, "{scale}");
        }
        // A pet that is about to grow in from nothing is as clean as it was.
        pet.run(|bubbles, frame| {
            bubbles.set_pose(frame, &pose(&[Mat4::from_scale(Vec3::ZERO); 2]))
        });
        assert!(pet.radii_after(0.0) == [0.0; 200] && pet.progress().clean == 0.5);
    }
}

#[test]
fn a_pose_that_turns_centimetres_into_metres_keeps_radii_that_suit_it() {
    let settings = BubbleSettings::new(100).with_radius([0.002; 2]);
    let in_metres = pose(&[Mat4::from_scale(Vec3::splat(0.01)), Mat4::IDENTITY]);
    for bubble in placed(&gpu(), &body_and_hat(), &settings, &in_metres) {
        assert_near(bubble.radius, 0.002, 1e-7);
    }
}

#[cfg(feature = "gltf")]
#[test]
#[ignore = "needs FERROFX_MODELS"]
fn real_pets_get_exactly_clean_at_rest_and_in_a_stride() {
    let names = ["Quaternius_ShibaInu", "Fox", "Husky_painted_u8_mirrored", "Horse_quantized"];
    for (name, clip) in names.into_iter().flat_map(|name| [(name, None), (name, Some("Walk"))]) {
        let model = Model::load(sample_path(&format!("{name}.glb"))).unwrap();
        let stride = clip.map(|clip| model.pose(model.find_clip(clip).unwrap(), 0.3).unwrap());
        let settings = BubbleSettings::new(3000).with_region(Region::All);
        let gpu = gpu();
        let mut pet =
            Pet { bubbles: Bubbles::new(gpu.context(), model.mesh(), &settings).unwrap(), gpu };
        pet.run(|bubbles, frame| {
            bubbles.set_pose(frame, stride.as_ref().unwrap_or(model.mesh().rest_pose()))
        });
        let distance = if clip.is_some() { 2.0 } else { 1e3 };
        scrub_from_all_sides(&mut pet, model.mesh().bounds().map(Vec3::from), distance);
        assert_eq!(pet.progress().clean, 1.0, "{name} {clip:?}");
        assert!(pet.radii_after(1.0).iter().all(|&radius| radius == 0.0), "{name} {clip:?}");
    }
}

#[cfg(feature = "gltf")]
#[test]
#[ignore = "needs FERROFX_MODELS"]
fn real_pets_that_stand_or_lie_on_a_floor_get_clean_from_above_it() {
    let names = ["Quaternius_ShibaInu", "Husky_painted_u8_mirrored", "Horse_quantized"];
    for (name, clip) in names.into_iter().flat_map(|name| [(name, "Idle"), (name, "Death")]) {
        let model = Model::load(sample_path(&format!("{name}.glb"))).unwrap();
        let still = model.pose(model.find_clip(clip).unwrap(), 9.0).unwrap();
        let settings = BubbleSettings::new(3000).with_region(Region::All);
        let settings = settings.with_pose(still.clone()).with_seen_from([0.0, 1.0, 0.0]);
        let gpu = gpu();
        let mut pet =
            Pet { bubbles: Bubbles::new(gpu.context(), model.mesh(), &settings).unwrap(), gpu };
        pet.run(|bubbles, frame| bubbles.set_pose(frame, &still));
        let places =
            model.mesh().posed(&still).unwrap().into_iter().map(|own| Vec3::from(own.position));
        let bounds = [Vec3::min, Vec3::max].map(|pick| places.clone().reduce(pick).unwrap());
        scrub_from(&mut pet, 9..27, bounds, 1e3);
        assert_eq!(pet.progress().clean, 1.0, "{name} {clip}");
    }
}
