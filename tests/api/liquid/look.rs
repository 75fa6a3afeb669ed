//! Its surface and its foam, in pictures.

use glam::{Mat4, Quat};

use super::*;

fn surface_of(tank: &Tank, material: Material) -> Metaballs {
    let settings = MetaballSettings::default().with_material(material);
    let mut surface = Metaballs::new(tank.gpu.context(), &settings).unwrap();
    tank.gpu.run(|frame| surface.set_ball_buffer(frame, &tank.liquid.balls())).unwrap();
    surface
}

/// A narrow view from high above a point.
fn from_above(point: Vec3) -> Camera {
    Camera::look_at(point + vec3(0.0, 10.0, 0.5), point, 0.05, 1.0)
}

/// The root mean square of the normals' angles to a direction, in degrees.
fn roughness(normals: &[[f32; 4]], up: Vec3) -> f32 {
    assert!(normals.iter().all(|normal| normal[3] == 1.0), "the surface has a hole");
    let squares = normals.iter().map(|normal| Vec3::from_slice(normal).angle_between(up).powi(2));
    (squares.sum::<f32>() / normals.len() as f32).sqrt().to_degrees()
}

#[test]
fn a_pool_that_has_settled_is_a_mirror_in_any_body_and_does_not_boil() {
    let gpu = gpu();
    let mut tank = Tank::new(&gpu, &water([0.8; 3]));
    tank.spawn(between([0.1, 0.0, 0.1], [0.7, 0.6, 0.7]), Vec3::ZERO);
    let (mut canvas, middle) = (Canvas::new(&gpu, [32; 2]), vec3(0.4, 0.34, 0.4));
    let mut normals = |tank: &Tank| {
        canvas.trace(&mut surface_of(tank, Material::default()), from_above(middle)).1
    };
    let (first, next) = (normals(tank.run(16.0)), normals(tank.run(FRAME)));
    println!("{} degrees; {} a frame", roughness(&first, Vec3::Y), difference(&first, &next));
    assert!(roughness(&first, Vec3::Y) < 2.0 && difference(&first, &next) < 1e-3);

    // The same balls alone are lumpy.
    let mut surface = surface_of(&tank, Material::default());
    let bare = BallBuffer::new(&tank.liquid.balls().buffer).with_capacity(tank.all().count);
    gpu.run(|frame| surface.set_ball_buffer(frame, &bare)).unwrap();
    let lumpy = roughness(&canvas.trace(&mut surface, from_above(middle)).1, Vec3::Y);
    assert!(lumpy > 3.0 * roughness(&first, Vec3::Y), "{lumpy}");

    let turn = Quat::from_rotation_z(0.5);
    let place = Mat4::from_scale_rotation_translation(Vec3::splat(2.0), turn, Vec3::X);
    let (balls, far) = (tank.liquid.balls(), [Ball::new([9.0; 3], 0.1)]);
    let bodies =
        [Body::new(&far), Body::from_buffer(&balls).with_transform(place.to_cols_array_2d())];
    gpu.run(|frame| surface.set_bodies(frame, &bodies)).unwrap();
    let (_, turned) = canvas.trace(&mut surface, from_above(place.transform_point3(middle)));
    assert!(roughness(&turned, turn * Vec3::Y) < 2.0);
}

#[test]
fn a_sheet_one_particle_thick_is_whole_and_flat() {
    let gpu = gpu();
    for tilt in [vec3(0.3, 0.0, 0.0), vec3(0.55, 0.0, 0.0), vec3(0.4, 0.0, 0.5)] {
        let mut tank = Tank::new(&gpu, &water([1.4; 3]).with_gravity(Vec3::ZERO));
        let (turn, middle) = (Quat::from_scaled_axis(tilt), Vec3::splat(0.7));
        // A spawn would give the steps of its lattice.
        let place = |index: u32| {
            let across = vec3((index % 23) as f32 - 11.0, 0.0, (index / 23) as f32 - 11.0);
            Particle::new(middle + turn * (SIZE * across))
        };
        tank.add(&(0..23 * 23).map(place).collect::<Vec<_>>());
        let mut surface = surface_of(tank.run(0.1), Material::default());
        let (_, normals) = Canvas::new(&gpu, [32; 2]).trace(&mut surface, from_above(middle));
        let mean = normals.iter().map(|normal| Vec3::from_slice(normal)).sum::<Vec3>().normalize();
        let (bumps, lean) = (roughness(&normals, mean), mean.angle_between(turn * Vec3::Y));
        println!("{bumps} and {} degrees at {tilt}", lean.to_degrees());
        // The grid cannot resolve it, and turns its normal toward the nearest axis.
        assert!(bumps < 3.0 && lean.to_degrees() < 15.0);
    }
}

#[test]
fn a_pool_absorbs_by_its_depth_and_also_through_a_splash_above_it() {
    let gpu = gpu();
    let mut tank = Tank::filled(&gpu, &water([1.0, 1.2, 1.0]), [1.0, 0.4, 1.0]);
    let white = Lighting::default()
        .with_sun_color([0.0; 3])
        .with_sky(Sky::new([1.0; 3], [1.0; 3], [1.0; 3]));
    let mut canvas = Canvas::new(&gpu, [8; 2]);
    // Red is halved in a metre, and blue goes through.
    let mut depth_seen = |tank: &Tank| {
        let mut surface = surface_of(tank, Material::water().with_color([0.5, 1.0, 1.0]));
        let input = canvas.input(from_above(vec3(0.5, 0.4, 0.5))).with_lighting(white.clone());
        let [red, _, blue, _] = canvas.show(&mut surface, &input)[36];
        (blue / red).log2()
    };
    // What the surface mirrors is not tinted, and a drawn surface is within a particle of the true.
    assert_near(depth_seen(&tank), 0.4, f64::from(SIZE));
    tank.spawn(between([0.1, 0.9, 0.1], [0.9, 1.0, 0.9]), Vec3::ZERO);
    assert_near(depth_seen(&tank), 0.5, f64::from(2.0 * SIZE));
}

/// A box that a jet has been shot into, seen from the side.
fn churned(gpu: &Headless, foam: f32) -> (Tank, Canvas, ViewInput) {
    let settings =
        water([1.2, 1.2, 0.6]).with_foam(foam).with_foam_capacity(4096).with_foam_seconds(0.5);
    let mut canvas = Canvas::new(gpu, [48; 2]);
    let motion = MotionVectors::new(*canvas.view.target()).with_unit(MotionUnit::Pixels);
    canvas.view.set_motion_vectors(motion).unwrap();
    let input = canvas.input(Camera::look_at([0.6, 0.6, 20.3], [0.6, 0.6, 0.3], 0.06, 1.0));
    (Tank::filled(gpu, &settings, [1.2, 0.3, 0.6]), canvas, input)
}

#[test]
fn foam_is_born_where_it_churns_and_dies_away() {
    let gpu = gpu();
    for foam in [1.0, 0.0] {
        let (mut tank, mut canvas, input) = churned(&gpu, foam);
        let mut covered = |tank: &mut Tank| {
            canvas.prepare(&input, |frame, view| tank.liquid.prepare(frame, view));
            coverage(&canvas.draw(|pass, view| tank.liquid.draw(pass, view)))
        };
        assert_eq!(covered(tank.run(0.3)), 0.0, "still water has foam");
        tank.spawn(Shape::sphere([0.6, 0.8, 0.3], 0.2), -4.0 * Vec3::Y);
        let splash = covered(tank.run(0.4));
        assert!(if foam > 0.0 { splash > 10.0 } else { splash == 0.0 }, "{splash}");
        if foam > 0.0 {
            assert!(covered(tank.run(4.0)) < 0.05 * splash, "the foam stays");
            // While it sloshes, a fleck is born now and then. Thickening it ends that.
            let thick = tank.liquid.settings().clone().with_viscosity(300.0);
            tank.liquid.set_settings(&thick).unwrap();
            assert_eq!(covered(tank.run(1.5)), 0.0, "some foam never dies");
        }
    }
}

#[test]
fn the_surface_and_the_foam_have_the_motion_vectors_of_their_speed() {
    let gpu = gpu();
    let (mut tank, mut canvas, input) = churned(&gpu, 4.0);
    let weightless = tank.liquid.settings().clone().with_gravity(Vec3::ZERO);
    gpu.run(|frame| tank.liquid.reset(frame).and(tank.liquid.set_settings(&weightless))).unwrap();
    // A drop that is stirred a little within, and flies at 0.6 m/s: 0.4 pixels a frame.
    tank.spawn(Shape::sphere([0.4, 0.6, 0.3], 0.15), vec3(0.6, 0.0, 0.15));
    tank.spawn(Shape::sphere([0.4, 0.6, 0.3], 0.22), vec3(0.6, 0.0, -0.07));
    let mut surface = surface_of(&tank, Material::default());
    for dt in [FRAME; 20].into_iter().chain([0.0]) {
        canvas.prepare(&input, |frame, view| {
            tank.liquid.step(frame, dt)?;
            surface.set_ball_buffer(frame, &tank.liquid.balls())?;
            surface.prepare(frame, view).and(tank.liquid.prepare(frame, view))
        });
        if tank.all().center_of_mass[0] < 0.595 {
            continue;
        }
        let of_surface = canvas.draw(|pass, view| surface.draw_motion(pass, view));
        for vectors in [of_surface, canvas.draw(|pass, view| tank.liquid.draw_motion(pass, view))] {
            assert!(coverage(&vectors) > 5.0);
            let mean = vectors.iter().map(|it| it[0]).sum::<f32>() / coverage(&vectors);
            assert_near(mean, 24.0 * dt, 0.04);
        }
    }
}
