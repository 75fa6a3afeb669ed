//! What shows when a picture is enlarged: thin highlights, and the edges of what stands before glass.

use ferrofx::{Ball, Material};
use glam::vec3;

use super::*;

/// A glossy thread, four texels wide, that leans a little. Its highlight is far thinner than a
/// texel, and crosses several in the picture's height. With 64 times the columns, it is resolved.
#[test]
fn a_highlight_along_a_thread_has_about_its_true_light_in_every_row() {
    let gpu = gpu();
    let mut canvas = Canvas::new(&gpu, [64; 2]);
    let mut enlarged = Canvas::new(&gpu, [4096, 4]);
    // Bright from within 7 degrees of the eye's side.
    let strip =
        |index: usize| if index / 256 == 4 && (7..9).contains(&(index % 16)) { 9.0 } else { 0.0 };
    let texels = (0..6 * 256).flat_map(|index| [strip(index); 4]);
    let cubemap = layers(&gpu, [16; 2], 6, HALF, &half_bytes(texels));
    let sun = dark().with_sun_color([1.0; 3]).with_sun_direction([0.0, 0.0, 1.0]);
    for lighting in [sun, dark().with_cubemap(&cubemap)] {
        for (settings, radius) in
            [(MetaballSettings::default(), 0.04), (MetaballSettings::phone(), 0.08)]
        {
            let ball = |step: i16| {
                let along = f32::from(step) / 100.0;
                Ball::new(vec3(0.08 * along, along, 0.0), 0.0).with_blend(3.0 * radius)
            };
            let thread: Vec<Ball> = (-140..=140).map(ball).collect();
            let mut effect = styled(&gpu, &thread, &settings.with_material(Material::chrome()));
            let [shown, truth] = [&mut canvas, &mut enlarged].map(|canvas| {
                let input = canvas.input(front_camera()).with_lighting(lighting.clone());
                let (pixels, width) = (canvas.show(&mut effect, &input), canvas.size[0] as usize);
                let mean =
                    |row: &[[f32; 4]]| row.iter().map(|pixel| pixel[0]).sum::<f32>() / width as f32;
                pixels.chunks(width).map(mean).collect::<Vec<_>>()
            });
            let truth = truth.iter().sum::<f32>() / truth.len() as f32;
            let dimmest = shown.iter().copied().fold(f32::MAX, f32::min) / truth;
            let brightest = shown.iter().copied().fold(0.0, f32::max) / truth;
            println!("rows have from {dimmest:.2} to {brightest:.2} of the light");
            assert!(dimmest > 0.5 && brightest < 2.0);
        }
    }
}

#[test]
fn glass_takes_no_colour_from_what_stands_in_front_of_it() {
    let gpu = gpu();
    let mut canvas = Canvas::new(&gpu, [95; 2]);
    let input = canvas.input(front_camera()).with_lighting(dark());
    let input = input.with_scene_color(&canvas.color).with_scene_depth(&canvas.depth);
    let ball = [Ball::new([0.0; 3], 0.9)];
    // A red wall before the whole ball, and one that is only before its rim: the ball's front is
    // nearer than that.
    for (right, z) in [(-0.1, 2.0), (-0.13, 2.0), (-0.7, 0.6)] {
        for settings in [MetaballSettings::default(), MetaballSettings::phone()] {
            let scene = canvas.draw(|pass, _| {
                canvas.wall(pass, 1.0, 0.9, [0.0, 1.0, 0.0]);
                canvas.wall(pass, right, (4.0 - z) / 8.0, [1.0, 0.0, 0.0]);
            });
            let mut glass = styled(&gpu, &ball, &settings.with_material(Material::glass()));
            canvas.prepare(&input, |frame, view| glass.prepare(frame, view));
            let pixels = canvas.draw_more(|pass, view| glass.draw(pass, view));
            let beside = pixels.iter().zip(&scene).filter(|(_, scene)| scene[0] == 0.0);
            assert_eq!(beside.filter(|(pixel, _)| pixel[0] > 0.0).count(), 0, "at {right}");
            assert!(pixels[47 * 95 + 60][1] > 0.8);
        }
    }
}

/// The picture behind is a ramp, so what the ball shows of it changes smoothly along a row.
#[test]
fn a_post_in_front_of_glass_leaves_no_cut_out_in_it() {
    let gpu = gpu();
    let mut canvas = Canvas::new(&gpu, [128; 2]);
    let input = canvas.input(front_camera()).with_lighting(dark());
    let input = input.with_scene_color(&canvas.color).with_scene_depth(&canvas.depth);
    let water = MetaballSettings::default().with_material(Material::water().with_color([1.0; 3]));
    let mut ball = styled(&gpu, &[Ball::new([0.0; 3], 0.9)], &water);
    let [open, hidden] = [false, true].map(|has_post| {
        canvas.draw(|pass, _| {
            for stripe in 0..64 {
                let right = (stripe + 1) as f32 / 64.0;
                canvas.wall(pass, 2.0 * right - 1.0, 0.65, [0.0, right, 0.0]);
            }
            if has_post {
                let post = [[0.1, -9.0, 0.1], [0.5, -9.0, 0.1], [0.3, 9.0, 0.1]];
                canvas.triangle(pass, post, [1.0, 0.0, 0.0]);
            }
        });
        canvas.prepare(&input, |frame, view| ball.prepare(frame, view));
        canvas.draw_more(|pass, view| ball.draw(pass, view))
    });
    let beside = open.iter().zip(&hidden).filter(|(_, hidden)| hidden[0] == 0.0);
    let worst = beside.map(|(open, hidden)| (open[1] - hidden[1]).abs()).fold(0.0, f32::max);
    assert!(worst < 0.04, "{worst}");
}

#[test]
fn from_inside_a_black_ball_all_is_dark() {
    let gpu = gpu();
    let mut canvas = reversed_canvas(&gpu, 16);
    let input = canvas.input(camera_at(vec3(0.0, 0.0, -0.03), Vec3::NEG_Z));
    let black = MetaballSettings::default().with_material(Material::default().with_color([0.0; 3]));
    let input = input.with_lighting(dark().with_ambient([1.0; 3]));
    let pixels = canvas.show(&mut styled(&gpu, &[Ball::new([0.0; 3], 0.3)], &black), &input);
    // Head on, a refractive index of 1.5 reflects 4%.
    assert!(pixels.iter().all(|pixel| pixel[3] == 1.0 && pixel[1] < 0.05), "{:?}", pixels[0]);
}

/// Small balls behind each other put several silhouettes within a few texels.
#[test]
fn at_half_resolution_crowded_outlines_grow_no_spurs() {
    let gpu = gpu();
    let mut canvas = Canvas::new(&gpu, [192; 2]);
    let input = canvas.input(camera_at(3.5 * Vec3::Z, Vec3::ZERO));
    let balls = ferrofx_kit::reference::metaballs::spray(300);
    let [full, half] = [MetaballSettings::default(), MetaballSettings::phone()]
        .map(|settings| canvas.show(&mut styled(&gpu, &balls, &settings), &input));
    let is_spur = |(full, half): &(&[f32; 4], &[f32; 4])| full[3] == 0.0 && half[3] > 0.75;
    let spurs = full.iter().zip(&half).filter(is_spur).count();
    let outline = full.iter().filter(|pixel| pixel[3] > 0.0 && pixel[3] < 1.0).count();
    println!("{spurs} spurs along {outline} pixels of outline");
    assert!(outline > 2000 && spurs < outline / 100);
}
