use ferrofx::wgpu::CompareFunction::{Greater, Less};
use ferrofx::{Ball, BubbleSettings, Bubbles, Camera, Lighting, PointLight, ViewInput};
use ferrofx_kit::reference::metaballs::{check_ray, unproject};
use glam::camera::{lh, rh};
use glam::{Mat4, Quat, Vec3, vec3};

use crate::support::*;

fn pair(center: Vec3) -> [Ball; 2] {
    [Ball::new(center - 0.4 * Vec3::X, 0.5), Ball::new(center + vec3(0.5, 0.25, 0.0), 0.3)]
}

/// Every kind of camera, on the origin, with its depth comparison.
fn cameras() -> Vec<(&'static str, Camera, ferrofx::wgpu::CompareFunction)> {
    use rh::proj::directx::{
        frustum, orthographic, perspective, perspective_infinite, perspective_infinite_reverse,
    };
    let eye = vec3(1.0, 1.5, 2.5);
    let view = rh::view::look_at_mat4(eye, Vec3::ZERO, Vec3::Y);
    let left_handed = lh::view::look_at_mat4(eye, Vec3::ZERO, Vec3::Z);
    vec![
        ("perspective", camera(view, perspective(0.7, 1.3, 0.5, 50.0)), Less),
        ("reverse Z", camera(view, perspective(0.7, 1.3, 50.0, 0.5)), Greater),
        ("infinite", camera(view, perspective_infinite(0.7, 1.3, 0.5)), Less),
        ("infinite reverse Z", camera(view, perspective_infinite_reverse(0.7, 1.3, 0.01)), Greater),
        ("off-centre", camera(view, frustum(-0.15, 0.3, -0.2, 0.12, 0.5, 50.0)), Less),
        ("orthographic", camera(view, orthographic(-1.3, 1.3, -1.0, 1.0, 0.0, 10.0)), Less),
        (
            "orthographic reverse Z",
            camera(view, orthographic(-1.3, 1.3, -1.0, 1.0, 10.0, -10.0)),
            Greater,
        ),
        (
            "left-handed, Z up",
            camera(left_handed, lh::proj::directx::perspective(0.7, 1.3, 0.5, 50.0)),
            Less,
        ),
    ]
}

#[test]
fn metaballs_are_right_through_every_kind_of_camera() {
    let gpu = gpu();
    let balls = pair(Vec3::ZERO);
    let mut metaballs = metaballs(&gpu, &balls);
    metaballs.set_settings(&ferrofx::MetaballSettings::default().with_antialiasing(false)).unwrap();
    for (name, camera, compare) in cameras() {
        let mut canvas = Canvas::with(&gpu, [39, 30], HALF, compare, 1);
        let (depths, normals) = canvas.trace(&mut metaballs, camera);
        let near = 1.0 - canvas.clear_depth;
        for (pixel, normal) in normals.iter().enumerate() {
            let hit = normal[3] > 0.0;
            let depth = if hit { depths[pixel] } else { depths[pixel].clamp(0.001, 0.999) };
            let [start, end] =
                [near, depth].map(|depth| unproject(&camera, canvas.size, pixel, depth));
            check_ray(&balls, start, end, hit)
                .unwrap_or_else(|why| panic!("{name}, pixel {pixel}: {why}"));
        }
        let drawn = canvas.draw(|pass, view| metaballs.draw(pass, view));
        assert!(coverage(&normals) > 100.0, "{name}");
        assert!(drawn.iter().zip(&normals).all(|(pixel, normal)| pixel[3] == normal[3]), "{name}");
    }
}

#[test]
fn a_bubble_covers_what_its_sphere_covers_through_every_kind_of_camera() {
    let gpu = gpu();
    let mut bubbles =
        Bubbles::new(gpu.context(), &square(), &BubbleSettings::new(1).with_radius([0.5; 2]))
            .unwrap();
    bubbles.set_style(&ferrofx::BubbleStyle::default().with_foam(1.0).with_wobble(0.0)).unwrap();
    let center = Vec3::from(gpu.read(|frame| bubbles.read_bubbles(frame)).unwrap()[0].center);
    bubbles
        .set_transform(
            (Mat4::from_scale(Vec3::splat(1.2)) * Mat4::from_translation(0.1 - center))
                .to_cols_array_2d(),
        )
        .unwrap();
    let mut sphere = metaballs(&gpu, &[Ball::new([0.12; 3], 0.6)]);
    for (name, camera, compare) in cameras() {
        let mut canvas = Canvas::with(&gpu, [78, 60], HALF, compare, 1);
        let expected = canvas.show(&mut sphere, &canvas.input(camera));
        canvas.prepare(&canvas.input(camera), |frame, view| bubbles.prepare(frame, view));
        let drawn = canvas.draw(|pass, view| bubbles.draw(pass, view));
        let differing = drawn
            .iter()
            .zip(&expected)
            .filter(|(drawn, expected)| (drawn[3] - expected[3]).abs() > 0.6)
            .count();
        assert!(coverage(&expected) > 500.0 && differing < 5, "{name}: {differing} pixels differ");
    }
}

#[test]
fn a_transform_equals_moving_the_balls() {
    let gpu = gpu();
    let mut canvas = Canvas::new(&gpu, [32; 2]);
    let input = canvas.input(front_camera());
    let transform = Mat4::from_scale_rotation_translation(
        vec3(-0.8, 0.8, 0.8),
        Quat::from_rotation_z(0.7),
        vec3(0.1, -0.2, 0.5),
    );
    let balls = pair(Vec3::ZERO);
    let moved = balls
        .map(|ball| Ball::new(transform.transform_point3(ball.center.into()), 0.8 * ball.radius));
    let expected = canvas.show(&mut metaballs(&gpu, &moved), &input);
    let mut placed = metaballs(&gpu, &balls);
    placed.set_transform(transform.to_cols_array_2d()).unwrap();
    assert!(coverage(&expected) > 100.0);
    for (actual, expected) in
        canvas.show(&mut placed, &input).as_flattened().iter().zip(expected.as_flattened())
    {
        assert_near(*actual, *expected, 0.01 + 0.03 * f64::from(*expected));
    }
}

#[test]
fn a_viewport_inside_a_larger_target_shows_the_same_picture() {
    let gpu = gpu();
    let mut balls = metaballs(&gpu, &pair(Vec3::ZERO));
    let input = ViewInput::new(front_camera(), [20, 14]);
    let alone = Canvas::new(&gpu, input.size).show(&mut balls, &input);
    let mut large = Canvas::new(&gpu, [50, 40]);
    large.prepare(&input, |frame, view| balls.prepare(frame, view));
    let pixels = large.draw(|pass, view| {
        pass.set_viewport(23.0, 7.0, 20.0, 14.0, 0.0, 1.0);
        balls.draw(pass, view);
    });
    let inside: Vec<_> =
        pixels.chunks(50).skip(7).take(14).flat_map(|row| &row[23..43]).copied().collect();
    assert!(inside == alone && coverage(&pixels) == coverage(&alone) && coverage(&alone) > 50.0);
}

#[test]
fn a_bad_camera_size_or_light_is_refused() {
    let gpu = gpu();
    let mut canvas = Canvas::new(&gpu, [8; 2]);
    let mut update = |input: ViewInput| gpu.run(|frame| canvas.view.update(frame, &input));
    let good = ViewInput::new(front_camera(), [8; 2]);
    let transposed = Mat4::from_translation(Vec3::ONE).transpose();
    assert_refused(
        update(ViewInput::new(camera(transposed, Mat4::IDENTITY), [8; 2])),
        &["camera.view", "transposed"],
    );
    assert_refused(
        update(ViewInput::new(camera(Mat4::IDENTITY, Mat4::ZERO), [8; 2])),
        &["camera.projection", "invertible"],
    );
    assert_refused(
        update(ViewInput::new(Camera::look_at([0.0; 3], [0.0; 3], 1.0, 1.0), [8; 2])),
        &["camera.view"],
    );
    assert_refused(update(ViewInput::new(front_camera(), [0, 8])), &["size", "[0, 8]"]);
    assert_refused(update(ViewInput::new(front_camera(), [8193, 8])), &["size", "8192"]);
    assert_refused(
        update(good.clone().with_lighting(Lighting::default().with_sun_direction([0.0; 3]))),
        &["sun_direction"],
    );
    let lamps = [PointLight::new([0.0; 3], [1.0; 3]); 129];
    assert_refused(
        update(good.with_lighting(Lighting::default().with_point_lights(lamps))),
        &["point lights", "129", "128"],
    );
}
