use ferrofx::{Ball, Material, wgpu};
use ferrofx_kit::reference::floats;
use ferrofx_kit::reference::metaballs::{blob, sample};
use glam::{Vec2, vec3};

use super::*;

fn thicknesses(gpu: &Headless, metaballs: &mut Metaballs, side: u32) -> Vec<f32> {
    let mut canvas = Canvas::new(gpu, [side; 2]);
    canvas.trace(metaballs, front_camera());
    let texture = metaballs.surface(&canvas.view).unwrap().thickness.unwrap();
    floats(&gpu.read(|frame| frame.read_texture(texture)).unwrap())
}

fn made_of(material: Material) -> MetaballSettings {
    MetaballSettings::default().with_material(material)
}

#[test]
fn thickness_through_a_sphere_is_the_chord_of_the_refracted_ray() {
    let gpu = gpu();
    let mut worst: f32 = 0.0;
    for (index, blend) in [(1.0, 0.9), (1.5, 0.9), (1.333, 0.05)] {
        let glass = made_of(Material::glass().with_refractive_index(index));
        let mut ball = styled(&gpu, &[Ball::new([0.0; 3], 0.9).with_blend(blend)], &glass);
        for (pixel, thickness) in thicknesses(&gpu, &mut ball, 32).into_iter().enumerate() {
            let sine = front_position(32, pixel).length() / 0.9;
            if sine < 0.95 {
                worst = worst
                    .max((thickness / (1.8 * (1.0 - (sine / index).powi(2)).sqrt()) - 1.0).abs());
            } else if sine > 1.01 {
                assert_eq!(thickness, 0.0);
            }
        }
    }
    println!("worst: {worst:.1e} of the chord");
    assert!(worst < 0.02);
}

#[test]
fn thickness_through_a_liquid_ends_on_its_far_side() {
    let (gpu, balls) = (gpu(), blob(4000));
    let mut liquid = styled(&gpu, &balls, &made_of(Material::glass().with_refractive_index(1.0)));
    let (depths, _) = Canvas::new(&gpu, [12; 2]).trace(&mut liquid, front_camera());
    let thicknesses = thicknesses(&gpu, &mut liquid, 12);
    for pixel in (0..144).filter(|&pixel| front_position(12, pixel).length() < 0.9) {
        let exit = front_position(12, pixel).extend(4.0 - 8.0 * depths[pixel] - thicknesses[pixel]);
        assert!(exit.z < -0.3, "{exit}");
        assert_near(sample(&balls, exit.as_dvec3()).level, 1, 0.003);
    }
}

#[test]
fn glass_shows_the_scene_tinted_by_beer_and_lambert_and_turned_over() {
    let gpu = gpu();
    let mut canvas = Canvas::new(&gpu, [33; 2]);
    let mut through = |material: Material| {
        canvas.draw(|pass, _| {
            canvas.wall(pass, 1.0, 0.99, [1.0; 3]);
            canvas.wall(pass, -0.2, 0.98, [0.0; 3]);
        });
        let input = canvas.input(front_camera()).with_lighting(dark());
        let input = input.with_scene_color(&canvas.color).with_scene_depth(&canvas.depth);
        let mut ball = styled(&gpu, &[Ball::new([0.0; 3], 0.5)], &made_of(material));
        canvas.prepare(&input, |frame, view| ball.prepare(frame, view));
        canvas.draw_more(|pass, view| ball.draw(pass, view))[16 * 33..][..33].to_vec()
    };
    let tint = [0.9, 0.5, 0.2];
    let row = through(Material::glass().with_color(tint).with_tint_distance(0.5));
    for (shown, tint) in row[16].into_iter().zip(tint) {
        // Each of the two surfaces reflects 4%.
        assert_near(shown, 0.96 * 0.96 * tint * tint, 0.003);
    }
    let (straight, lens) =
        (through(Material::glass().with_refractive_index(1.0)), through(Material::glass()));
    assert!(straight[12][0] < 0.01 && straight[20][0] > 0.95);
    assert!(lens[12][0] > 0.8 && lens[20][0] < 0.05, "{lens:?}");
}

#[test]
fn what_stands_in_a_liquid_is_tinted_by_its_own_depth() {
    let gpu = gpu();
    let mut canvas = Canvas::new(&gpu, [1, 1]);
    canvas.draw(|pass, _| canvas.wall(pass, 1.0, (4.0 - 0.25) / 8.0, [1.0; 3]));
    let input = canvas.input(front_camera()).with_lighting(dark());
    let input = input.with_scene_color(&canvas.color).with_scene_depth(&canvas.depth);
    let grey = Material::glass().with_color([0.5; 3]).with_tint_distance(0.25);
    let mut ball = styled(&gpu, &[Ball::new([0.0; 3], 0.5)], &made_of(grey));
    canvas.prepare(&input, |frame, view| ball.prepare(frame, view));
    assert_near(canvas.draw_more(|pass, view| ball.draw(pass, view))[0][0], 0.96 * 0.5, 0.003);
}

fn cubemap(gpu: &Headless, faces: [[f32; 3]; 6]) -> wgpu::Texture {
    let texels = faces.into_iter().flat_map(|[red, green, blue]| [[red, green, blue, 1.0]; 256]);
    layers(gpu, [16; 2], 6, HALF, &half_bytes(texels.flatten()))
}

#[test]
fn a_mirror_ball_shows_each_face_of_the_hosts_cubemap() {
    let gpu = gpu();
    let mut canvas = Canvas::new(&gpu, [33; 2]);
    let faces = [
        [1.0, 0.0, 0.0],
        [0.0, 1.0, 1.0],
        [0.0, 2.0, 0.0],
        [1.0, 0.0, 1.0],
        [0.0, 0.0, 3.0],
        [1.0, 1.0, 0.0],
    ];
    let mut ball = styled(
        &gpu,
        &[Ball::new([0.0; 3], 1.0)],
        &made_of(Material::chrome().with_color([1.0; 3])),
    );
    let input =
        canvas.input(front_camera()).with_lighting(dark().with_cubemap(&cubemap(&gpu, faces)));
    let pixels = canvas.show(&mut ball, &input);
    // A ray turns by a right angle at 0.707 of the radius, which is 12 pixels.
    for ([x, y], face) in [[28, 16], [4, 16], [16, 4], [16, 28], [16, 16]].into_iter().zip(faces) {
        assert!(
            Vec3::from_slice(&pixels[33 * y + x]).abs_diff_eq(face.into(), 0.01),
            "{:?}",
            pixels[33 * y + x]
        );
    }
    let flat = gpu.attachment([16; 2], HALF, 1).unwrap();
    let input = input.with_lighting(dark().with_cubemap(&flat));
    assert_refused(gpu.run(|frame| canvas.view.update(frame, &input)), &["cubemap", "six layers"]);
}

#[test]
fn black_liquid_reflects_by_fresnels_law() {
    let gpu = gpu();
    let mut canvas = Canvas::new(&gpu, [201, 1]);
    let black = made_of(Material::ferrofluid().with_color([0.0; 3]).with_roughness(0.0))
        .with_antialiasing(false);
    let input = canvas.input(front_camera()).with_lighting(dark().with_ambient([1.0; 3]));
    let row = canvas.show(&mut styled(&gpu, &[Ball::new([0.0; 3], 1.0)], &black), &input);
    assert_near(row[100][0], (0.9_f64 / 2.9).powi(2), 0.001);
    assert!(row[100..].is_sorted_by(|a, b| a[0] <= b[0] + 1e-4) && row[200][0] > 0.5);
}

#[test]
fn a_ball_casts_a_soft_shadow_of_its_own_size_and_darkens_the_crease() {
    let gpu = gpu();
    let mut canvas = Canvas::new(&gpu, [96; 2]);
    let matt = made_of(Material::default().with_roughness(1.0));
    // The large one is nearly a wall at z = 0.
    let balls = |center: Vec3| {
        [
            Ball::new([0.0, 0.0, -40.0], 40.0).with_blend(0.4),
            Ball::new(center, 0.25).with_blend(0.05),
        ]
    };
    let mut shares = |center, settings: MetaballSettings, lighting| {
        let input = canvas.input(front_camera()).with_lighting(lighting);
        let [with, without] = [&settings, &matt]
            .map(|settings| canvas.show(&mut styled(&gpu, &balls(center), settings), &input));
        with.iter().zip(without).map(|(with, without)| with[0] / without[0]).collect::<Vec<_>>()
    };
    let sun = dark().with_sun_color([1.0; 3]).with_sun_direction([1.0, 0.0, 1.0]);
    let lit =
        shares(vec3(1.5, 0.0, 1.5), matt.clone().with_shadow(1.0).with_shadow_softness(0.05), sun);
    let area = lit.iter().map(|share| 1.0 - share).sum::<f32>() / (48.0 * 48.0);
    assert_near(area, std::f32::consts::PI * 0.25 * 0.25 * 2_f32.sqrt(), 0.015);
    assert!(
        lit[48 * 96 + 48] < 0.01
            && lit.iter().filter(|share| (0.2..0.8).contains(*share)).count() > 200
    );

    let occluded = matt.clone().with_occlusion(1.0).with_occlusion_radius(0.4);
    let open = shares(vec3(0.0, 0.0, 0.2), occluded, dark().with_ambient([1.0; 3]));
    for (pixel, share) in open.into_iter().enumerate() {
        match front_position(96, pixel).distance(Vec2::ZERO) {
            0.28..0.3 => assert!(share < 0.93, "{share}"),
            0.7.. => assert!(share > 0.99, "{share}"),
            _ => {}
        }
    }
}

#[test]
fn colours_blend_by_each_balls_share_of_the_field() {
    let gpu = gpu();
    let balls = [
        Ball::new([-0.4, 0.0, 0.0], 0.4).with_color([1.0, 0.0, 0.0]),
        Ball::new([0.4, 0.0, 0.0], 0.4).with_color([0.0, 0.0, 1.0]),
    ];
    let rays = [-0.75, 0.0, 0.75].map(|x| ferrofx::Ray::new([x, 0.0, 3.0], Vec3::NEG_Z));
    let mut metaballs = metaballs(&gpu, &balls);
    let hits = gpu.read(|frame| metaballs.read_hits(frame, &rays)).unwrap();
    for (hit, blue) in hits.into_iter().zip([0.0, 0.5, 1.0]) {
        assert!(Vec3::from(hit.unwrap().color).abs_diff_eq(vec3(1.0 - blue, 0.0, blue), 1e-3));
    }
}

/// On OpenGL, wgpu 31 binds a texture only in the one way that it was made for.
#[cfg(feature = "wgpu-31")]
#[test]
fn a_cubemap_that_was_made_as_an_array_is_refused_where_that_matters() {
    let gpu = gpu();
    let array = gpu.device().create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: 1, height: 1, depth_or_array_layers: 6 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: HALF,
        usage: wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
        texture_binding_view_dimension: None,
    });
    let (mut canvas, mut ball) =
        (Canvas::new(&gpu, [1, 1]), metaballs(&gpu, &[Ball::new([0.0; 3], 0.5)]));
    let input = canvas.input(front_camera()).with_lighting(dark().with_cubemap(&array));
    if is_opengl(&gpu) {
        assert_refused(
            gpu.run(|frame| canvas.view.update(frame, &input)),
            &["texture_binding_view_dimension", "Cube"],
        );
    } else {
        assert_eq!(canvas.show(&mut ball, &input)[0][3], 1.0);
    }
}
