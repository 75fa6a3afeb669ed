//! Clear things behind clear things, in the order that the manual gives.

use super::*;

const BACKGROUND: [f32; 3] = [0.2, 0.4, 0.6];

/// A ball that bends no light, and so shows exactly what is behind it, times its tint.
fn unbending(gpu: &Headless, z: f32, radius: f32, tint: [f32; 3], downscale: u32) -> Metaballs {
    let mut blobs = metaballs(gpu, &[Ball::new([0.0, 0.0, z], radius)]);
    let glass = Material::glass().with_refractive_index(1.0).with_roughness(1.0).with_color(tint);
    let settings =
        MetaballSettings::default().with_material(glass.with_tint_distance(2.0 * radius));
    blobs.set_settings(&settings.with_downscale(downscale)).unwrap();
    blobs
}

/// Over a wall at z = -2. On the left, another stands at z = 0.5.
fn picture_of(canvas: &mut Canvas, effects: &mut [&mut dyn Effect]) -> Vec<[f32; 4]> {
    let flipped = canvas.clear_depth == 0.0;
    let depth = |z: f32| if flipped { (4.0 + z) / 8.0 } else { (4.0 - z) / 8.0 };
    canvas.draw(|pass, _| {
        canvas.wall(pass, 1.0, depth(-2.0), BACKGROUND);
        canvas.wall(pass, -0.375, depth(0.5), [1.0, 0.0, 0.0]);
    });
    let mut camera = front_camera();
    if flipped {
        camera.projection =
            directx::orthographic(-1.0, 1.0, -1.0, 1.0, 8.0, 0.0).to_cols_array_2d();
    }
    let input = (canvas.input(camera).with_lighting(head_on().with_ambient([0.2; 3])))
        .with_scene_depth(&canvas.depth)
        .with_scene_color(&canvas.color);
    canvas.prepare(&input, |frame, view| {
        effects.iter_mut().try_for_each(|it| it.prepare(frame, view))
    });
    canvas.draw_more(|pass, view| effects.iter().for_each(|it| it.draw(pass, view)))
}

/// The worst difference in the middle. Toward its rim, even such a ball mirrors its surroundings.
fn worst(a: &[[f32; 4]], b: &[[f32; 4]]) -> f32 {
    let middle = (0..a.len()).filter(|&at| on_wall(at, 32).length() < 0.65);
    middle.map(|at| difference(&[a[at]], &[b[at]])).fold(0.0, f32::max)
}

fn canvases(gpu: &Headless) -> Vec<Canvas> {
    use CompareFunction::{Greater, Less};
    let samples = if is_opengl(gpu) { 1 } else { 4 };
    [(Less, 1), (Greater, samples)]
        .map(|(test, count)| Canvas::with(gpu, [32; 2], HALF, test, count))
        .into()
}

#[test]
fn water_punches_no_holes_in_foam_and_tints_only_what_is_behind_it() {
    let gpu = gpu();
    let mut foam = foam(&gpu, 40, 0.2);
    foam.set_style(&foam.style().clone().with_foam(0.7)).unwrap();
    // What is seen through water has one sample a pixel, whatever the host has.
    let dry = picture_of(&mut canvases(&gpu)[0], &mut [&mut foam]);
    for (mut canvas, downscale) in canvases(&gpu).into_iter().zip([1, 2]) {
        assert!(difference(&dry, &picture_of(&mut canvas, &mut [])) > 0.05);
        let mut colorless = unbending(&gpu, 2.0, 0.9, [1.0; 3], 1);
        let wet = picture_of(&mut canvas, &mut [&mut colorless, &mut foam]);
        assert_near(worst(&wet, &dry), 0.0, 5e-3);

        let mut tinted = unbending(&gpu, 2.0, 0.9, [0.5, 1.0, 1.0], downscale);
        let wet = picture_of(&mut canvas, &mut [&mut tinted, &mut foam]);
        // Away from the nearer wall's edge, which fewer rays blur.
        for at in
            (0..dry.len()).filter(|&at| on_wall(at, 32).length() < 0.7 && on_wall(at, 32).x > -0.25)
        {
            let share = (1.0 - (on_wall(at, 32).length() / 0.9).powi(2)).sqrt();
            assert_near(wet[at][0], dry[at][0] * 0.5_f32.powf(share), 0.02);
        }
        // Thick foam in front of the water is as it was.
        let mut behind = unbending(&gpu, -1.2, 0.7, [0.5, 1.0, 1.0], downscale);
        let mut lather = super::foam(&gpu, 400, 0.25);
        let [dry, wet] = [
            picture_of(&mut canvas, &mut [&mut lather]),
            picture_of(&mut canvas, &mut [&mut behind, &mut lather]),
        ];
        assert_near(worst(&wet, &dry), 0.0, 5e-3);
    }
}

#[test]
fn lather_shows_through_water() {
    let gpu = gpu();
    let (mut lather, mut canvas) = (lather(&gpu, 40, 0.15), Canvas::new(&gpu, [32; 2]));
    lather.set_style(&lather.style().clone().with_large_share(0.1)).unwrap();
    let dry = picture_of(&mut canvas, &mut [&mut lather]);
    assert!(difference(&dry, &picture_of(&mut canvas, &mut [])) > 0.05);
    let mut colorless = unbending(&gpu, 2.0, 0.9, [1.0; 3], 1);
    let wet = picture_of(&mut canvas, &mut [&mut colorless, &mut lather]);
    assert_near(worst(&wet, &dry), 0.0, 5e-3);
}

#[test]
fn wine_and_a_cherry_show_in_their_glass() {
    let gpu = gpu();
    let mut cherry = matt(&gpu, &[Ball::new([0.2, 0.0, -0.5], 0.2)]);
    let mut wine = unbending(&gpu, 0.0, 0.6, [0.9, 0.1, 0.2], 1);
    let mut glass = unbending(&gpu, 0.0, 0.9, [1.0; 3], 1);
    for mut canvas in canvases(&gpu) {
        let [empty, full] =
            [picture_of(&mut canvas, &mut []), picture_of(&mut canvas, &mut [&mut wine])];
        assert_near(full[16 * 32 + 16][1], 0.1 * BACKGROUND[1], 0.005);
        let with_cherry = picture_of(&mut canvas, &mut [&mut cherry, &mut wine]);
        assert!(with_cherry[16 * 32 + 19][0] > 1.0 && empty[16 * 32 + 19][0] < 0.3);
        let in_glass = picture_of(&mut canvas, &mut [&mut cherry, &mut wine, &mut glass]);
        assert_near(worst(&in_glass, &with_cherry), 0.0, 5e-3);
    }
}

#[test]
fn foam_is_bent_and_tinted_as_a_picture_of_it_would_be_through_wine_and_its_glass() {
    let gpu = gpu();
    let mut canvas = Canvas::new(&gpu, [96; 2]);
    let mut foam = foam(&gpu, 60, 0.15);
    foam.set_transform(Mat4::from_translation(-1.9 * Vec3::Z).to_cols_array_2d()).unwrap();
    let lens = |z, radius, material: Material| {
        let mut blobs = metaballs(&gpu, &[Ball::new([0.2, 0.0, z], radius)]);
        blobs.set_settings(&MetaballSettings::default().with_material(material)).unwrap();
        blobs
    };
    let mut wine = lens(-0.5, 0.4, Material::water().with_color([0.9, 0.1, 0.2]));
    let mut glass = lens(-0.3, 0.7, Material::glass().with_refractive_index(1.1));
    let without_foam = picture_of(&mut canvas, &mut [&mut wine, &mut glass]);
    let simple = picture_of(&mut canvas, &mut [&mut wine, &mut glass, &mut foam]);
    // Preparing it again adds nothing.
    gpu.run(|frame| foam.prepare(frame, &canvas.view)).unwrap();
    let again = canvas.draw_more(|pass, view| wine.draw(pass, view));
    assert!(again == simple);

    // The long way round: the foam is in the host's picture before the others are prepared.
    picture_of(&mut canvas, &mut [&mut foam]);
    let prepare = |frame: &mut Frame<'_>| {
        wine.prepare(frame, &canvas.view).and(glass.prepare(frame, &canvas.view))
    };
    gpu.run(prepare).unwrap();
    let long = canvas.draw_more(|pass, view| [&wine, &glass].map(|it| it.draw(pass, view))[0]);
    let errors_within = |radius: f32| {
        let inside = |picture: &[[f32; 4]]| {
            let is_inside = |at: &usize| on_wall(*at, 96).distance(0.2 * Vec3::X) < radius;
            Vec::from_iter((0..picture.len()).filter(is_inside).map(|at| picture[at]))
        };
        [&simple, &without_foam].map(|it| difference(&inside(it), &inside(&long)))
    };
    // The rim is smoothed before the foam joins it one way, and after it the other.
    for (radius, share) in [(0.66, 0.01), (0.75, 0.1)] {
        let [error, at_stake] = errors_within(radius);
        assert!(at_stake > 0.1 && error < share * at_stake, "{error} of {at_stake}");
    }
}
