//! Work is skipped wherever nothing is seen, and that must never show.

use ferrofx::wgpu::CompareFunction::{Greater, Less};
use ferrofx::{Ball, Material, Target, View};
use ferrofx_kit::reference::half_texels;
use ferrofx_kit::reference::metaballs::{blob, unproject};
use glam::{Mat4, vec3};

use super::*;

/// Not a whole number of tiles, and several blocks each way.
const SIZE: [u32; 2] = [203, 139];

fn looks() -> [MetaballSettings; 4] {
    let still = MetaballSettings::default().with_jitter(0.0);
    [
        still.clone(),
        still.clone().with_antialiasing(false),
        still.with_material(Material::glass()).with_shadow(1.0).with_occlusion(1.0),
        MetaballSettings::phone().with_jitter(0.0),
    ]
}

#[test]
fn what_moves_or_leaves_the_view_leaves_nothing_behind() {
    let (gpu, balls) = (gpu(), blob(60));
    let mut canvas = Canvas::with(&gpu, SIZE, HALF, Greater, 1);
    let camera = camera_at(14.0 * Vec3::Z, Vec3::ZERO);
    let input = canvas.input(camera);
    // Across the picture, over its edge, behind the eye, beyond the far plane, and back.
    let places = [[-4.0, 3.0, 0.0], [-3.5, 2.0, 0.0], [6.5, -4.0, 0.0], [0.0, 0.0, 30.0]];
    let places = places.into_iter().chain([[0.0, 0.0, -30.0], [1.0, 0.0, 0.0]]);
    for settings in looks() {
        let (mut moving, mut shown) = (styled(&gpu, &balls, &settings), Vec::new());
        for place in places.clone() {
            let mut fresh = styled(&gpu, &balls, &settings);
            let [moved, new] = [&mut moving, &mut fresh].map(|effect| {
                let transform = Mat4::from_translation(place.into()).to_cols_array_2d();
                effect.set_transform(transform).unwrap();
                (canvas.show(effect, &input), canvas.trace(effect, camera))
            });
            assert!(moved == new, "at {place:?} with {settings:?}");
            shown.push(coverage(&moved.0) > 50.0);
        }
        assert_eq!(shown, [true, true, true, false, false, true]);
    }
}

#[test]
fn a_ball_beside_the_eye_is_drawn_out_to_the_edge_of_the_picture() {
    let gpu = gpu();
    let mut canvas = Canvas::with(&gpu, SIZE, HALF, Greater, 1);
    let camera = camera(Mat4::IDENTITY, directx::perspective(2.2, 1.0, 20.0, 0.05));
    for center in [vec3(1.2, 0.0, 0.0), vec3(-0.9, 0.8, 0.1), vec3(2.0, -2.0, -1.2)] {
        let balls = [Ball::new(center, 1.0).with_blend(0.02)];
        let (depths, normals) = canvas.trace(&mut metaballs(&gpu, &balls), camera);
        assert!(coverage(&normals) > 200.0, "{center}");
        for (pixel, depth) in depths.iter().enumerate().filter(|(_, depth)| **depth == 0.0) {
            let [start, end] = [1.0, *depth].map(|depth| unproject(&camera, SIZE, pixel, depth));
            check_ray(&balls, start, end, false).unwrap();
        }
    }
}

#[test]
fn depth_culling_changes_no_pixel_and_without_it_the_surface_is_whole() {
    let (gpu, balls) = (gpu(), blob(60));
    let view = look_at_mat4(4.0 * Vec3::Z, Vec3::ZERO, Vec3::Y);
    let depth_of = |projection: Mat4, z: f32| (projection * view).project_point3(z * Vec3::Z).z;
    for (compare, samples, projection) in [
        (Less, 1, directx::perspective(0.9, 1.0, 0.1, 50.0)),
        (Greater, 4, directx::perspective_infinite_reverse(0.9, 1.0, 0.1)),
        (Less, 1, directx::orthographic(-2.0, 2.0, -2.0, 2.0, 0.0, 8.0)),
    ] {
        // OpenGL cannot read a depth's samples.
        let is_gl = is_opengl(&gpu);
        let mut canvas = Canvas::with(&gpu, SIZE, HALF, compare, if is_gl { 1 } else { samples });
        let camera = camera(view, projection);
        let input = canvas.input(camera).with_scene_depth(&canvas.depth);
        // A glint of the sun would magnify the least rounding.
        let lighting = ferrofx::Lighting::default().with_sun_color([0.0; 3]);
        let input = input.with_scene_color(&canvas.color).with_lighting(lighting);
        for settings in looks() {
            let whole = canvas.trace(&mut styled(&gpu, &balls, &settings), camera).1;
            let [kept, culled] = [false, true].map(|culls| {
                let mut effect = styled(&gpu, &balls, &settings.clone().with_depth_culling(culls));
                // One wall stands before the left half, and another cuts through the rest.
                canvas.draw(|pass, _| {
                    canvas.wall(pass, 1.0, depth_of(projection, 0.7), [0.2; 3]);
                    canvas.wall(pass, 0.07, depth_of(projection, 3.5), [0.9, 0.1, 0.1]);
                });
                canvas.prepare(&input, |frame, view| effect.prepare(frame, view));
                let normals = effect.surface(&canvas.view).unwrap().normal;
                let normals = half_texels(&gpu.read(|frame| frame.read_texture(normals)).unwrap());
                (canvas.draw_more(|pass, view| effect.draw(pass, view)), coverage(&normals))
            });
            // Rays end sooner, so they may round differently.
            let gaps = kept.0.as_flattened().iter().zip(culled.0.as_flattened());
            let worst = gaps.map(|(kept, culled)| (kept - culled).abs()).fold(0.0, f32::max);
            assert!(worst < 0.01, "{worst} with {settings:?}");
            assert_eq!(kept.1, coverage(&whole));
            assert!(culled.1 < 0.95 * kept.1, "{} of {}", culled.1, kept.1);
        }
    }
}

#[test]
fn balls_that_the_first_views_miss_are_there_for_a_later_one_and_for_picks() {
    let (gpu, balls) = (gpu(), blob(60));
    let mut canvas = Canvas::with(&gpu, [40; 2], HALF, Greater, 1);
    let [toward, away] =
        [Vec3::ZERO, 9.0 * Vec3::Z].map(|target| canvas.input(camera_at(4.0 * Vec3::Z, target)));
    let mut other = View::new(gpu.context(), Target::new(HALF)).unwrap();
    for settings in looks() {
        let expected = canvas.show(&mut styled(&gpu, &balls, &settings), &toward);
        assert!(coverage(&expected) > 400.0);
        for misses in 0..7 {
            // What was seen before must not linger in the grid or the bake.
            let mut effect = styled(&gpu, &[Ball::new([0.5; 3], 0.6)], &settings);
            canvas.show(&mut effect, &toward);
            let missed = gpu.run(|frame| {
                effect.set_balls(frame, &balls)?;
                other.update(frame, &away)?;
                (0..misses).try_for_each(|_| effect.prepare(frame, &other))
            });
            missed.unwrap();
            // Nor does a frame that is dropped count as having built them.
            let mut dropped = encoder(&gpu);
            canvas.view.update(&mut gpu.context().frame(&mut dropped), &toward).unwrap();
            effect.prepare(&mut gpu.context().frame(&mut dropped), &canvas.view).unwrap();
            drop(dropped);
            assert!(canvas.show(&mut effect, &toward) == expected, "after {misses} misses");
        }
    }
    // A frame that bins for a pick is dropped, but only after the next has baked.
    let mut effect = styled(&gpu, &balls, &MetaballSettings::phone());
    let mut dropped = encoder(&gpu);
    drop(effect.read_report(&mut gpu.context().frame(&mut dropped)).unwrap());
    canvas.show(&mut effect, &toward);
    drop(dropped);
    let mut fresh = styled(&gpu, &balls, &MetaballSettings::phone());
    assert!(canvas.show(&mut effect, &toward) == canvas.show(&mut fresh, &toward));

    let mut effect = metaballs(&gpu, &balls);
    canvas.show(&mut effect, &away);
    let ray = [ferrofx::Ray::new(4.0 * Vec3::Z, Vec3::NEG_Z)];
    assert!(gpu.read(|frame| effect.read_hits(frame, &ray)).unwrap()[0].is_some());
}
