//! Pictures whose pixels are as small as a game's, so that a tile's rays are traced together. Each
//! is a few tiles out of a full-size picture, held against the f64 field.

use ferrofx::Ball;
use ferrofx_kit::reference::Random;
use ferrofx_kit::reference::metaballs::{blob, check_ray, sample, spray, unproject};
use glam::{Mat4, vec3};

use super::*;

const SIDE: u32 = 40;

/// Checks every ray and normal, and returns the share that hit.
#[track_caller]
fn check_picture(gpu: &Headless, balls: &[Ball], camera: Camera) -> f32 {
    let mut canvas = reversed_canvas(gpu, SIDE);
    let (depths, normals) = canvas.trace(&mut metaballs(gpu, balls), camera);
    for (pixel, (depth, normal)) in depths.iter().zip(&normals).enumerate() {
        let [start, end] =
            [1.0, depth.max(1e-5)].map(|depth| unproject(&camera, canvas.size, pixel, depth));
        check_ray(balls, start, end, normal[3] > 0.0)
            .unwrap_or_else(|why| panic!("pixel {pixel}: {why}"));
        if normal[3] > 0.0 && *depth < 1.0 {
            let angle =
                sample(balls, end).normal.angle_between(Vec3::from_slice(normal).as_dvec3());
            assert!(angle.to_degrees() < 1.0, "pixel {pixel}: {} degrees", angle.to_degrees());
        }
    }
    coverage(&normals) / normals.len() as f32
}

#[test]
fn a_liquid_is_right_head_on_and_at_its_silhouette() {
    let (gpu, eye) = (gpu(), vec3(0.9, 1.1, -2.7));
    for balls in [blob(64), blob(4000), blob(30_000)] {
        assert_eq!(check_picture(&gpu, &balls, crop(eye, Vec3::ZERO, SIDE)), 1.0);
        let rim = check_picture(&gpu, &balls, crop(eye, silhouette(&balls, eye), SIDE));
        assert!((0.1..0.9).contains(&rim), "{rim}");
    }
}

#[test]
fn a_spray_is_right_all_the_way_through() {
    let gpu = gpu();
    for count in [2000, 30_000] {
        for eye in [vec3(0.0, 0.0, -3.0), vec3(2.0, 1.9, 2.1), vec3(0.1, 0.2, 0.3)] {
            let share = check_picture(&gpu, &spray(count), crop(eye, vec3(0.3, 0.1, 0.0), SIDE));
            assert!(share > 0.2, "{share}");
        }
    }
}

#[test]
fn mixed_sizes_far_clusters_and_parallel_rays_are_right() {
    let (gpu, mut random) = (gpu(), Random(5));
    let mut balls = vec![Ball::new([0.0; 3], 1.0).with_blend(0.3)];
    for _ in 0..6000 {
        let direction = Vec3::from([(); 3].map(|()| random.between(-1.0, 1.0))).normalize();
        let radius = 0.015 * 8_f32.powf(random.between(0.0, 1.0).powi(8));
        balls.push(Ball::new(direction * random.between(1.0, 1.25), radius));
    }
    assert_eq!(check_picture(&gpu, &balls, crop(vec3(0.5, 0.5, 3.0), Vec3::ZERO, SIDE)), 1.0);

    let far = vec3(-600.0, 200.0, 800.0);
    let moved = |ball: Ball| Ball { center: (Vec3::from(ball.center) + far).into(), ..ball };
    let balls: Vec<Ball> = blob(2000).into_iter().flat_map(|ball| [ball, moved(ball)]).collect();
    for place in [Vec3::ZERO, far] {
        assert_eq!(check_picture(&gpu, &balls, crop(place + 3.0 * Vec3::Z, place, SIDE)), 1.0);
    }

    let view = Mat4::from_translation(vec3(-1.2, 0.0, -3.0));
    let parallel = camera(view, directx::orthographic(-0.1, 0.1, -0.1, 0.1, 6.0, 0.0));
    let rim = check_picture(&gpu, &blob(4000), parallel);
    assert!(rim > 0.1, "{rim}");
}

#[test]
fn a_near_plane_that_cuts_a_liquid_shows_the_cut() {
    let gpu = gpu();
    assert_eq!(check_picture(&gpu, &blob(4000), crop(0.5 * Vec3::Z, Vec3::ZERO, SIDE)), 1.0);
}

#[test]
fn a_tile_with_more_balls_than_it_can_hold_is_still_right() {
    let (gpu, mut random) = (gpu(), Random(6));
    let mut ball = || Ball::new([(); 3].map(|()| random.between(-0.1, 0.1)), 0.2).with_blend(0.4);
    let pile: Vec<Ball> = (0..400).map(|_| ball()).collect();
    assert_eq!(check_picture(&gpu, &pile, crop(3.0 * Vec3::Z, Vec3::ZERO, SIDE)), 1.0);
}

#[test]
fn the_order_of_the_balls_changes_no_bit() {
    let (gpu, mut balls) = (gpu(), blob(4000));
    let eye = vec3(0.9, 1.1, -2.7);
    let (mut canvas, camera) =
        (reversed_canvas(&gpu, SIDE), crop(eye, silhouette(&balls, eye), SIDE));
    let first = canvas.trace(&mut metaballs(&gpu, &balls), camera);
    balls.reverse();
    assert!(canvas.trace(&mut metaballs(&gpu, &balls), camera) == first);
}
