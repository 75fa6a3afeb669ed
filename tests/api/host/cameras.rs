//! A lake's reflection, and a headset's eyes.

use ferrofx::wgpu::CompareFunction::{Greater, Less};
use glam::{Vec4, vec3, vec4};

use super::*;

/// A camera at eye level, mirrored in the water at y = 0: as it is, and with its near plane bent
/// onto the water by Lengyel's method.
fn mirrored(pitch_degrees: f32, compare: CompareFunction) -> [Camera; 2] {
    let eye = vec3(0.3, 1.7, 8.0);
    let view = look_at_mat4(eye, eye + vec3(0.0, pitch_degrees.to_radians().tan(), -1.0), Vec3::Y)
        * Mat4::from_scale(vec3(1.0, -1.0, 1.0));
    let plain = directx::perspective(1.2, 1.0, 0.1, 1000.0);
    let water = view.inverse().transpose() * Vec4::Y;
    let corner = plain.inverse() * vec4(water.x.signum(), water.y.signum(), 1.0, 1.0);
    let mut rows = plain.transpose();
    rows.z_axis = water / water.dot(corner);
    let reverse = Mat4::from_translation(Vec3::Z) * Mat4::from_scale(vec3(1.0, 1.0, -1.0));
    let order = if compare == Greater { reverse } else { Mat4::IDENTITY };
    [plain, rows.transpose()].map(|projection| camera(view, order * projection))
}

/// One of each effect, within 2.6 of the origin each way.
fn every_effect(gpu: &Headless, height: f32) -> Result<Vec<(&'static str, Box<dyn Effect>)>> {
    let (context, lift) =
        (gpu.context(), Mat4::from_translation(height * Vec3::Y).to_cols_array_2d());
    let blob = |settings: MetaballSettings| -> Result<Box<Metaballs>> {
        let mut blobs =
            metaballs(gpu, &[Ball::new([0.0; 3], 1.0), Ball::new([1.5, 0.5, 0.0], 0.6)]);
        blobs.set_settings(&settings.with_jitter(0.0)).and(blobs.set_transform(lift))?;
        Ok(Box::new(blobs))
    };
    let glass = MetaballSettings::default().with_material(Material::water()).with_shadow(1.0);
    let mut shape = blob(Default::default())?;
    shape.set_shape(
        &ShaderHook::new("fn sdf(p: vec3f) -> f32 { return length(p) - 1.0; }"),
        [-2.0; 3],
        [2.0; 3],
    )?;
    let (mut bubbles, mut lather) = (foam(gpu, 60, 0.2), lather(gpu, 60, 0.2));
    lather.set_transform(lift)?;
    let [mut fog, mut coarse_fog] =
        [1, 2].map(|rays| fog(gpu, &even().with_jitter(0.0).with_downscale(rays), &[Some(1.0)]));
    let mut fluid = Fluid::new(context, &FluidSettings::new([16, 16]))?;
    gpu.run(|frame| {
        fluid.paint(frame, &[Brush::burst([0.5, 0.5, 0.0], 2.0).with_emit(50.0)], 0.1)
    })?;
    let mut deform = Deform::new(context, &DeformRig::new(&square(), &Default::default())?)?;
    deform.set_style(&DeformStyle::default().with_spheres(false))?;
    bubbles.set_transform(lift).and(fog.set_transform(lift)).and(coarse_fog.set_transform(lift))?;
    let enlarged = Mat4::from_cols_array_2d(&lift) * Mat4::from_scale(Vec3::splat(2.5));
    fluid.set_transform(enlarged.to_cols_array_2d()).and(deform.set_transform(lift))?;
    Ok(vec![
        ("metaballs", blob(Default::default())?),
        ("phone", blob(MetaballSettings::phone())?),
        ("glass", blob(glass.with_depth_culling(true))?),
        ("shape", shape),
        ("bubbles", Box::new(bubbles)),
        ("lather", Box::new(lather)),
        ("fog", Box::new(fog)),
        ("coarse fog", Box::new(coarse_fog)),
        ("fluid", Box::new(fluid)),
        ("deform", Box::new(deform)),
    ])
}

/// With the host's finished, empty picture.
fn seen(canvas: &mut Canvas, effect: &mut dyn Effect, camera: Camera) -> Vec<[f32; 4]> {
    canvas.draw(|_, _| {});
    let input =
        canvas.input(camera).with_scene_depth(&canvas.depth).with_scene_color(&canvas.color);
    shown(canvas, effect, &input)
}

#[test]
fn an_oblique_near_plane_shows_every_effect_above_the_water_and_none_below() -> Result<()> {
    let gpu = gpu();
    let (mut above, mut below) = (every_effect(&gpu, 2.7)?, every_effect(&gpu, -2.7)?);
    for (pitch, compare) in
        [(-20.0, Less), (-5.0, Greater), (0.0, Less), (5.0, Greater), (5.0, Less)]
    {
        let mut canvas = Canvas::with(&gpu, [96; 2], HALF, compare, 1);
        let [plain, oblique] = mirrored(pitch, compare);
        for (name, effect) in &mut above {
            let [expected, actual] =
                [plain, oblique].map(|it| seen(&mut canvas, &mut **effect, it));
            let error =
                difference(&actual, &expected) * expected.len() as f32 / coverage(&expected);
            assert!(coverage(&expected) > 20.0 && error < 0.01, "{name} at {pitch}: {error}");
        }
        for (name, effect) in &mut below {
            assert_eq!(
                coverage(&seen(&mut canvas, &mut **effect, oblique)),
                0.0,
                "{name} at {pitch}"
            );
        }
    }
    Ok(())
}

#[test]
fn an_oblique_near_plane_cuts_a_ball_at_the_water_and_gives_true_depths_and_rays() {
    let gpu = gpu();
    let (mut ball, mut canvas) =
        (metaballs(&gpu, &[Ball::new([0.0; 3], 2.0)]), Canvas::new(&gpu, [64; 2]));
    let [plain, oblique] = mirrored(0.0, Less);
    let (depths, normals) = canvas.trace(&mut ball, oblique);
    let hits = (0..depths.len()).filter(|&at| normals[at][3] > 0.0);
    let points = hits
        .map(|at| ferrofx_kit::reference::metaballs::unproject(&oblique, [64; 2], at, depths[at]));
    let (cut, round): (Vec<_>, Vec<_>) = points.partition(|point| point.y.abs() < 1e-4);
    assert!(cut.len() > 50 && cut.iter().all(|point| point.length() < 2.01));
    assert!(
        round.len() > 50 && round.iter().all(|it| it.y > 0.0 && (it.length() - 2.0).abs() < 0.01)
    );

    let rays = |canvas: &Canvas| [5.0, 60.0].map(|row| canvas.view.ray([20.0, row]).unwrap());
    let [away, toward] = rays(&canvas);
    assert!(toward.origin[1].abs() < 1e-4 && (away.origin[1] + 1.7).abs() < 1e-4);
    canvas.trace(&mut ball, plain);
    for (ray, expected) in [away, toward].iter().zip(rays(&canvas)) {
        assert!(Vec3::from(ray.direction).distance(expected.direction.into()) < 1e-5);
    }
}

#[test]
fn two_eyes_in_one_array_texture_each_get_their_own_depth_and_color() -> Result<()> {
    let gpu = gpu();
    let [colors, depths] = [HALF, DEPTH].map(|format| layered(&gpu, [8; 2], 2, format));
    let plain = ViewInput::new(front_camera(), [8; 2]);
    let eye = |layer| {
        plain.clone().with_scene_depth_layer(&depths, layer).with_scene_color_layer(&colors, layer)
    };
    assert_refused(
        update(&gpu, &plain.clone().with_scene_depth(&depths)),
        &["with_scene_depth_layer", "2"],
    );
    assert_refused(
        update(&gpu, &plain.clone().with_scene_color(&colors)),
        &["with_scene_color_layer", "2"],
    );
    let single = layered(&gpu, [8; 2], 1, DEPTH);
    assert_refused(
        update(&gpu, &plain.clone().with_scene_depth_layer(&single, 1)),
        &["layer of scene_depth is 1"],
    );
    if is_opengl(&gpu) {
        assert_refused(update(&gpu, &eye(1)), &["OpenGL", "copy"]);
        return Ok(());
    }
    assert_refused(update(&gpu, &eye(2)), &["layer of scene_color is 2", "0 to 1"]);

    // Walls at z = 1 and z = -1.
    let walls = [(Vec3::X, 3.0 / 8.0), (Vec3::Y, 5.0 / 8.0)];
    let mut encoder = encoder(&gpu);
    for (layer, wall) in (0..).zip(walls) {
        let [color, depth] = [&colors, &depths].map(|texture| layer_of(texture, layer));
        drop(begin_pass(&mut encoder, Some((&color, None)), Some(&depth), Some(wall)));
    }
    gpu.submit(encoder)?;
    let mut fog = fog(&gpu, &even(), &[Some(1.0)]);
    let mut glass =
        metaballs(&gpu, &[Ball::new([0.0, 0.0, 2.0], 0.5), Ball::new([0.9, 0.9, -0.5], 0.3)]);
    let clear = Material::glass().with_refractive_index(1.0);
    glass.set_settings(&MetaballSettings::default().with_material(clear))?;
    let mut eyes = [(); 2].map(|()| Canvas::new(&gpu, [8; 2]));
    gpu.run(|frame| {
        (0..).zip(&mut eyes).try_for_each(|(layer, canvas)| {
            canvas.view.update(frame, &eye(layer).with_lighting(dark()))?;
            fog.prepare(frame, &canvas.view).and(glass.prepare(frame, &canvas.view))
        })
    })?;
    for (canvas, (thickness, (color, _))) in eyes.iter().zip([1.0_f32, 3.0].into_iter().zip(walls))
    {
        assert_near(
            canvas.draw(|pass, view| fog.draw(pass, view))[0][3],
            1.0 - (-0.4 * thickness).exp(),
            0.005,
        );
        let through = canvas.draw(|pass, view| glass.draw(pass, view))[4 * 8 + 4];
        assert!(Vec3::from_slice(&through).distance(color) < 0.05, "{through:?}");
    }
    Ok(())
}
