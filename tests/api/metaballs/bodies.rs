//! Several bodies in one effect.

use ferrofx::{Ball, BallBuffer, Body, Material, Ray};
use ferrofx_kit::plain;
use ferrofx_kit::reference::metaballs::blob;
use glam::{Mat4, Quat, vec3};

use super::*;

fn placed(scale: f32, turn: f32, place: Vec3) -> ferrofx::Matrix {
    let turn = Quat::from_axis_angle(vec3(0.6, 0.8, 0.0), turn);
    Mat4::from_scale_rotation_translation(Vec3::splat(scale), turn, place).to_cols_array_2d()
}

/// The mean of each quarter of a picture that is 160 pixels square.
fn quarters(pixels: &[[f32; 4]]) -> [[f32; 4]; 4] {
    let mut means = [glam::Vec4::ZERO; 4];
    for (index, &pixel) in pixels.iter().enumerate() {
        means[index % 160 / 80 + index / (160 * 80) * 2] += glam::Vec4::from(pixel) / 6400.0;
    }
    means.map(Into::into)
}

#[test]
fn bodies_look_like_an_effect_for_each_from_slices_and_buffers_alike() {
    let gpu = gpu();
    let tinted =
        |(index, ball): (usize, Ball)| ball.with_color([(index % 3) as f32 / 2.0, 0.7, 1.0]);
    let balls: Vec<Ball> = blob(40).into_iter().enumerate().map(tinted).collect();
    let buffer = BallBuffer::new(&plain::storage(&gpu, &balls));
    let each = [
        (placed(0.25, 0.0, vec3(-0.5, 0.5, 0.0)), Material::chrome()),
        (placed(0.2, 1.0, vec3(0.5, 0.5, 1.0)), Material::water().with_tint_distance(0.5)),
        (placed(-0.22, 2.0, vec3(0.5, -0.5, -1.0)), Material::ferrofluid()),
        (placed(0.24, 3.0, vec3(-0.5, -0.5, 0.0)), Material::default().with_emission([0.5; 3])),
    ];
    let mut canvas = Canvas::new(&gpu, [160; 2]);
    // A glint of the sun would outweigh all else.
    let lighting = ferrofx::Lighting::default().with_sun_color([0.0; 3]);
    let input = canvas.input(front_camera()).with_lighting(lighting);
    for settings in [MetaballSettings::default(), MetaballSettings::phone()] {
        let mut apart = each.map(|(transform, material)| {
            let mut effect = styled(&gpu, &balls, &settings.clone().with_material(material));
            effect.set_transform(transform).unwrap();
            effect
        });
        canvas.prepare(&input, |frame, view| {
            apart.iter_mut().try_for_each(|effect| effect.prepare(frame, view))
        });
        let expected = canvas.draw(|pass, view| apart.iter().for_each(|one| one.draw(pass, view)));
        assert!(coverage(&expected) > 5000.0);
        for from_buffer in [[false; 4], [true; 4], [true, false, true, false]] {
            let body = |index: usize| {
                let body =
                    if from_buffer[index] { Body::from_buffer(&buffer) } else { Body::new(&balls) };
                body.with_transform(each[index].0).with_material(each[index].1)
            };
            let mut together = styled(&gpu, &[], &settings);
            gpu.run(|frame| together.set_bodies(frame, &[0, 1, 2, 3].map(body))).unwrap();
            let pixels = canvas.show(&mut together, &input);
            // Baked bodies lie differently among the voxels, so only their means agree.
            assert!(settings.baked || difference(&pixels, &expected) < 5e-4, "{from_buffer:?}");
            assert!(difference(&quarters(&pixels), &quarters(&expected)) < 2e-3, "{from_buffer:?}");
        }
    }
}

#[test]
fn each_of_256_bodies_has_its_own_material_and_a_pick_names_it() {
    let gpu = gpu();
    let ball = [Ball::new([0.0; 3], 0.04).with_color([1.0, 0.25, 0.0]).with_blend(0.02)];
    let glow = |index: usize| index as f32 / 255.0;
    let body = |index: usize| {
        Body::new(&ball)
            .with_transform(placed(1.0, 0.0, front_position(16, index).extend(0.0)))
            .with_material(Material::default().with_emission([glow(index); 3]))
    };
    let mut bodies: Vec<_> = (0..256).map(body).collect();
    let mut effect = styled(&gpu, &[], &MetaballSettings::default().with_antialiasing(false));
    gpu.run(|frame| effect.set_bodies(frame, &bodies)).unwrap();
    let mut canvas = Canvas::new(&gpu, [16; 2]);
    let pixels = canvas.show(&mut effect, &canvas.input(front_camera()).with_lighting(dark()));
    let rays: Vec<_> = (0..256)
        .map(|index| Ray::new(front_position(16, index).extend(3.0), Vec3::NEG_Z))
        .collect();
    let hits = gpu.read(|frame| effect.read_hits(frame, &rays)).unwrap();
    for (index, (pixel, hit)) in pixels.into_iter().zip(hits).enumerate() {
        assert_near(pixel[0], glow(index), 1e-3);
        assert_eq!(hit.unwrap().body as usize, index);
        assert!(Vec3::from(hit.unwrap().color).abs_diff_eq(ball[0].color.into(), 1e-3));
    }
    bodies.push(body(0));
    assert_refused(gpu.run(|frame| effect.set_bodies(frame, &bodies)), &["bodies", "257", "256"]);
}

/// Equal balls count alike on the plane halfway between them.
#[test]
fn touching_bodies_change_material_at_a_clean_line() {
    let gpu = gpu();
    let center = vec3(0.41, 0.13, 0.0);
    let balls = [center, -center].map(|center| [Ball::new(center, 0.5)]);
    let glowing = Material::default().with_emission([1.0; 3]);
    let bodies = [Body::new(&balls[0]).with_material(glowing), Body::new(&balls[1])];
    let mut canvas = Canvas::new(&gpu, [64; 2]);
    for baked in [false, true] {
        let mut effect = styled(&gpu, &[], &MetaballSettings::default().with_baked(baked));
        gpu.run(|frame| effect.set_bodies(frame, &bodies)).unwrap();
        let pixels = canvas.show(&mut effect, &canvas.input(front_camera()).with_lighting(dark()));
        assert!(coverage(&pixels) > 1000.0);
        for (index, pixel) in pixels.into_iter().enumerate().filter(|(_, pixel)| pixel[3] == 1.0) {
            let side = front_position(64, index).dot(center.truncate().normalize());
            assert!(side.abs() < 0.01 || (pixel[0] > 0.5) == (side > 0.0), "{side}, {baked}");
        }
    }
}

#[test]
fn a_bad_body_is_named_and_the_last_good_ones_stay() {
    let gpu = gpu();
    let (good, bad) = ([Ball::new([0.0; 3], 0.5)], [Ball::new([0.0; 3], -0.5)]);
    let mut effect = metaballs(&gpu, &good);
    let mut canvas = Canvas::new(&gpu, [16; 2]);
    let input = canvas.input(front_camera());
    let before = canvas.show(&mut effect, &input);
    let stretched = Mat4::from_scale(vec3(1.0, 1.1, 1.0)).to_cols_array_2d();
    let short = BallBuffer::new(&plain::storage(&gpu, &good)).with_capacity(2);
    for (body, words) in [
        (Body::new(&bad), ["bodies[1].balls[0].radius", "-0.5"]),
        (Body::new(&good).with_transform(stretched), ["bodies[1].transform", "alike"]),
        (Body::new(&good).with_transform(placed(0.0, 0.0, Vec3::ZERO)), ["bodies[1]", "than 0"]),
        (
            Body::new(&[Ball::new([1e6; 3], 0.5)]).with_transform(placed(1e6, 0.0, Vec3::ZERO)),
            ["bodies[1].balls[0].center", "after its transform"],
        ),
        (
            Body::new(&good).with_material(Material::default().with_roughness(2.0)),
            ["bodies[1].material.roughness", "2.0"],
        ),
        (Body::from_buffer(&short), ["bodies[1].balls", "64"]),
    ] {
        assert_refused(gpu.run(|frame| effect.set_bodies(frame, &[Body::new(&[]), body])), &words);
    }
    assert!(coverage(&before) > 0.0 && canvas.show(&mut effect, &input) == before);
    gpu.run(|frame| effect.set_bodies(frame, &[])).unwrap();
    assert_eq!(coverage(&canvas.show(&mut effect, &input)), 0.0);
}
