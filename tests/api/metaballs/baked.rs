//! The baked surface, against the f64 field.

use ferrofx::{Ball, Material};
use ferrofx_kit::reference::Random;
use ferrofx_kit::reference::metaballs::{blob, sample, spray, unproject};
use glam::vec3;

use super::*;

fn baked() -> MetaballSettings {
    MetaballSettings::default().with_baked(true)
}

fn particle(center: Vec3, spacing: f32) -> Ball {
    Ball::new(center, 0.45 * spacing).with_blend(1.5 * spacing)
}

/// The values that half of some lie under, and 99 in 100.
fn median_and_high(mut values: Vec<f64>) -> [f64; 2] {
    values.sort_by(f64::total_cmp);
    [50, 99].map(|percent| values[values.len() * percent / 100])
}

#[test]
fn a_baked_liquid_lies_on_the_exact_one_however_far_its_strays_are() {
    let gpu = gpu();
    let mut canvas = reversed_canvas(&gpu, 64);
    for (place, stray) in [(Vec3::ZERO, None), (vec3(40.0, -9.0, 3.0), Some(vec3(0.0, -3e3, 7.0)))]
    {
        let moved = |ball: Ball| Ball { center: (Vec3::from(ball.center) + place).into(), ..ball };
        let mut balls: Vec<Ball> = blob(1000).into_iter().map(moved).collect();
        balls.extend(stray.map(|center| Ball { center: center.into(), ..balls[0] }));
        let camera = camera_at(place + vec3(0.9, 1.1, -3.2), place);
        let (depths, normals) = canvas.trace(&mut styled(&gpu, &balls, &baked()), camera);
        let (mut levels, mut degrees) = (Vec::new(), Vec::new());
        for pixel in (0..depths.len()).filter(|&pixel| normals[pixel][3] > 0.0) {
            let exact = sample(&balls, unproject(&camera, canvas.size, pixel, depths[pixel]));
            levels.push((exact.level - 1.0).abs());
            let normal = Vec3::from_slice(&normals[pixel]).as_dvec3();
            degrees.push(exact.normal.angle_between(normal).to_degrees());
        }
        let [levels, degrees] = [levels, degrees].map(median_and_high);
        println!("off by {levels:.4?} in level and {degrees:.2?} degrees");
        assert!(levels[0] > 1e-5, "this is the exact surface");
        // Plain trilinear levels and their differences are off by 4 degrees at the median.
        assert!(levels[0] < 0.003 && levels[1] < 0.01 && degrees[0] < 4.0 && degrees[1] < 12.0);
        let exact = coverage(&canvas.trace(&mut metaballs(&gpu, &balls), camera).1);
        assert_near(coverage(&normals), exact, 0.005 * f64::from(exact));
    }
}

#[test]
fn a_lone_drop_keeps_its_size_and_colour_as_it_moves_through_the_voxels() {
    let gpu = gpu();
    let mut canvas = Canvas::new(&gpu, [64; 2]);
    let input = canvas.input(front_camera()).with_lighting(dark().with_ambient([1.0; 3]));
    let matt = baked().with_material(Material::default().with_color([1.0; 3]).with_roughness(1.0));
    let mut radii = Vec::new();
    for step in 0..12 {
        let drop = particle(vec3(0.03, 0.025, 0.05) * step as f32, 1.0).with_color([0.8, 0.1, 0.4]);
        let pixels = canvas.show(&mut styled(&gpu, &[drop], &matt), &input);
        radii.push((coverage(&pixels) / std::f32::consts::PI).sqrt() / 32.0);
        let sums = pixels.iter().map(|pixel| Vec3::from_slice(pixel)).sum::<Vec3>();
        let color = sums / coverage(&pixels);
        assert!(color.abs_diff_eq(drop.color.into(), 0.04), "{color}");
    }
    println!("radii: {radii:.3?}");
    radii.into_iter().for_each(|radius| assert_near(radius, 0.45, 0.045));
}

#[test]
fn what_cannot_be_baked_is_traced_exactly() {
    let (gpu, mut random) = (gpu(), Random(4));
    let mut canvas = reversed_canvas(&gpu, 32);
    let camera = camera_at(3.0 * Vec3::Z, Vec3::ZERO);
    let sharp: Vec<_> =
        spray(40).into_iter().map(|ball| ball.with_blend(0.05 * ball.radius)).collect();
    let mut mixed = vec![Ball::new([0.0; 3], 0.8)];
    mixed.extend((0..300).map(|_| Ball::new([(); 3].map(|()| random.between(-1.0, 1.0)), 0.03)));
    let too_many_drops = spray(8000);
    let mut effect = metaballs(&gpu, &[]);
    for (balls, is_bakeable) in
        [(&sharp, true), (&mixed, false), (&blob(100), true), (&too_many_drops, false)]
    {
        gpu.run(|frame| effect.set_balls(frame, balls)).unwrap();
        assert_eq!(gpu.read(|frame| effect.read_bakeable(frame)).unwrap(), is_bakeable);
    }
    for balls in [sharp, mixed, too_many_drops] {
        let [exact, asked] = [MetaballSettings::default(), baked()]
            .map(|settings| canvas.trace(&mut styled(&gpu, &balls, &settings), camera));
        assert!(coverage(&exact.1) > 50.0 && exact == asked);
    }
}

#[test]
fn smoothing_flattens_a_pools_orange_peel_and_leaves_a_drop_round() {
    let (gpu, mut random) = (gpu(), Random(8));
    let mut canvas = Canvas::new(&gpu, [48; 2]);
    let mut pool = Vec::new();
    for index in 0..32 * 32 * 4 {
        let place = vec3(
            (index % 32) as f32 - 15.5,
            (index / 32 % 32) as f32 - 15.5,
            (index / 1024) as f32,
        );
        let jitter = Vec3::from([(); 3].map(|()| random.between(-0.2, 0.2)));
        pool.push(particle(0.1 * (place + jitter), 0.1));
    }
    let mut normals = |balls: &[Ball], smoothing: f32| {
        canvas.trace(&mut styled(&gpu, balls, &baked().with_smoothing(smoothing)), front_camera()).1
    };
    let [peel, smooth] = [0.0, 1.0].map(|smoothing| {
        let tilts = normals(&pool, smoothing).into_iter().map(|[x, y, ..]| x * x + y * y);
        (tilts.sum::<f32>() / (48.0 * 48.0)).sqrt().to_degrees()
    });
    println!("the normals tilt by {peel:.2} degrees, and smoothed by {smooth:.2}");
    assert!(peel > 2.0 && smooth < peel / 3.0);
    let drop = [particle(Vec3::ZERO, 2.0)];
    assert!(difference(&normals(&drop, 0.0), &normals(&drop, 1.0)) < 0.005);
    let round = [Ball::new([0.03, 0.07, 0.0], 0.9).with_blend(0.4)];
    for (pixel, normal) in normals(&round, 1.0).into_iter().enumerate() {
        let across = (front_position(48, pixel) - glam::vec2(0.03, 0.07)) / 0.9;
        let error = across.distance(glam::Vec2::from_slice(&normal));
        assert!(across.length() > 0.95 || error < 0.03, "{error} at {across}");
    }
}

/// A GPU hands out bricks and fills lists in a new order in each frame, which a software driver
/// does not. Here a hidden ball takes other bricks' places, and the rest come in reverse.
#[test]
fn no_bit_of_the_picture_depends_on_the_order_of_bricks_or_lists() {
    let gpu = gpu();
    let mut canvas = reversed_canvas(&gpu, 96);
    let input = canvas.input(camera_at(4.0 * Vec3::Z, Vec3::ZERO));
    let mut balls = blob(60);
    let hidden = |z: f32| Ball { center: [0.0, 0.0, z], ..blob(60)[0] };
    // It keeps the bounds the same.
    balls.push(hidden(-7.0));
    let others: Vec<Ball> = balls.iter().rev().copied().chain([hidden(-4.0)]).collect();
    for settings in [baked().with_smoothing(1.0), MetaballSettings::default()] {
        let glass = settings.with_material(Material::glass()).with_occlusion(1.0).with_jitter(0.0);
        let [first, second] =
            [&balls, &others].map(|balls| canvas.show(&mut styled(&gpu, balls, &glass), &input));
        let changed = first.iter().zip(&second).filter(|(first, second)| first != second).count();
        assert!(coverage(&first) > 2000.0);
        assert_eq!(changed, 0, "with {glass:?}");
    }
}
