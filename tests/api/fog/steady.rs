//! What the fog does from one frame to the next.

use ferrofx::wgpu::CompareFunction::Less;
use ferrofx::wgpu::TextureFormat::Rgba8UnormSrgb;
use ferrofx::*;
use glam::{Vec3, vec3};

use super::{area, averaged, lawn, show, top_down};
use crate::support::*;

#[test]
fn a_thin_layer_in_a_tall_box_is_as_steady_as_in_a_low_one() {
    let gpu = gpu();
    let mut canvas = Canvas::new(&gpu, [16; 2]);
    let input = canvas.input(Camera::look_at([0.0, 3.0, 6.0], Vec3::ZERO, 0.4, 1.0));
    let mut frames = Vec::new();
    for (height, density) in [(0.1, 1.0), (2.0, 0.05), (25.6, 1.0 / 256.0)] {
        let look = FogSettings::new(height).with_extinction(2.0 / density).with_detail(0.0);
        let mut fog = lawn(&gpu, &look.with_steps(4), 40.0, density);
        frames.extend([(); 2].map(|()| show(&mut canvas, &mut fog, &input)));
    }
    for frame in &frames {
        frame
            .iter()
            .zip(&frames[0])
            .for_each(|(own, first)| assert_near(own[3] / first[3], 1.0, 0.005));
    }
}

#[test]
fn thick_fog_under_a_lamp_has_little_grain_without_the_filter() {
    let gpu = gpu();
    let mut canvas = Canvas::new(&gpu, [32; 2]);
    let mut fog = lawn(&gpu, &FogSettings::new(2.0).with_extinction(8.0), 40.0, 1.0);
    let camera = Camera::look_at([0.0, 6.0, 8.0], [0.0, 1.2, 0.0], 0.15, 1.0);
    let lamp = Lamp::point([0.0, 2.6, 0.0], [3.0; 3]);
    let input = canvas.input(camera).with_lighting(dark().with_lamps([lamp]));
    let mean = averaged(&mut canvas, &mut fog, &input, 21);
    let pixels = show(&mut canvas, &mut fog, &input);
    let squares = pixels.iter().zip(&mean).map(|(own, mean)| (own[0] / mean[0] - 1.0).powi(2));
    let grain = (squares.sum::<f32>() / pixels.len() as f32).sqrt();
    println!("a pixel strays from its mean by {grain}");
    assert!(grain < 0.2, "{grain}");
}

/// At eye level, under the sun, with a flashlight and a lantern.
fn stroll(canvas: &Canvas, turn: f32) -> ViewInput {
    let eye = 1.7 * Vec3::Y;
    let lamps = [
        Lamp::spot([0.3, 1.4, 0.0], [8.0; 3], [0.0, -0.2, -1.0], [0.15, 0.3]),
        Lamp::point([2.0, 0.7, -5.0], [2.0; 3]),
    ];
    let camera =
        Camera::look_at(eye, eye + 8.0 * vec3(turn.sin(), -0.1, -turn.cos()), 0.9, 16.0 / 9.0);
    canvas.input(camera).with_lighting(Lighting::default().with_lamps(lamps))
}

#[test]
fn with_the_temporal_filter_a_still_scene_changes_by_at_most_3_of_255() {
    let gpu = gpu();
    let filtered = FogSettings::new(1.4).with_temporal_frames(16);
    for (look, size) in [(filtered, [96, 54]), (FogSettings::phone(1.4), [192, 108])] {
        let mut canvas = Canvas::with(&gpu, size, Rgba8UnormSrgb, Less, 1);
        let posts = |pass: &mut wgpu::RenderPass<'_>, canvas: &Canvas| {
            canvas.wall(pass, -0.6, 0.99, [0.1; 3]);
            canvas.triangle(
                pass,
                [[0.1, -1.0, 0.97], [0.3, 1.0, 0.97], [0.35, 1.0, 0.98]],
                [0.1; 3],
            );
        };
        canvas.draw(|pass, _| posts(pass, &canvas));
        let input = stroll(&canvas, 0.0).with_scene_depth(&canvas.depth);
        let mut most_change = |look: &FogSettings, settling| {
            let mut fog = lawn(&gpu, &look.clone().with_distant_density(1.0), 40.0, 1.0);
            let mut frame = |_| {
                canvas.prepare(&input, |frame, view| fog.prepare(frame, view));
                canvas.draw(|pass, view| {
                    posts(pass, &canvas);
                    fog.draw(pass, view);
                })
            };
            let frames: Vec<_> = (0..settling + 8).map(&mut frame).collect();
            let pairs = frames[settling..].windows(2);
            let changes =
                pairs.flat_map(|pair| pair[0].as_flattened().iter().zip(pair[1].as_flattened()));
            changes.map(|(a, b)| (255.0 * (a - b).abs()).round()).fold(0.0, f32::max)
        };
        let [with, without] =
            [most_change(&look, 30), most_change(&look.clone().with_temporal_frames(1), 0)];
        println!("it changes by {with}, and by {without} without the filter");
        assert!(with <= 3.0 && without > 12.0, "{with} {without}");
    }
}

#[test]
fn neither_a_turning_camera_nor_a_lamp_that_goes_out_leaves_a_trail() {
    let gpu = gpu();
    let mut canvas = Canvas::with(&gpu, [192, 108], Rgba8UnormSrgb, Less, 1);
    let look = FogSettings::phone(1.4);
    let mut fog = lawn(&gpu, &look, 40.0, 1.0);
    // The lantern crosses a third of the view.
    let turn = |frame: u8| 0.02 * (f32::from(frame) - 24.0);
    let frames = (0..=24).map(|frame| {
        let input = stroll(&canvas, turn(frame));
        show(&mut canvas, &mut fog, &input)
    });
    let turned = frames.last().unwrap();
    let mut still = |turn: f32| {
        let input = stroll(&canvas, turn);
        let mut fog = lawn(&gpu, &look, 40.0, 1.0);
        averaged(&mut canvas, &mut fog, &input, 24);
        show(&mut canvas, &mut fog, &input)
    };
    // A trail would make it more like a still picture from a quarter of a frame before.
    let [now, before, ahead] = [0.0, -0.005, 0.005].map(|turn| difference(&turned, &still(turn)));
    assert!(now < before.min(ahead), "{now} {before} {ahead}");

    let input = stroll(&canvas, 0.0).with_lighting(dark());
    assert!(show(&mut canvas, &mut fog, &input).iter().all(|pixel| pixel[0] == 0.0));
}

#[test]
fn the_filter_does_not_smear_billows_that_the_wind_carries() {
    let gpu = gpu();
    let mut canvas = Canvas::new(&gpu, [96; 2]);
    let wind = picture(&gpu, [1, 1], FLOW_FORMAT, &half_bytes([3.0, -2.0, 1.0, 1.0]));
    let input = canvas.input(top_down(12.0));
    let [plain, filtered] = [1, 24].map(|frames| {
        let look = FogSettings::new(1.0).with_detail_size(2.0).with_temporal_frames(frames);
        let mut fog = Fog::new(gpu.context(), &look).unwrap();
        fog.set_flow(&wind, area(16.0)).unwrap();
        let frame = |_| {
            gpu.run(|frame| fog.step(frame, 1.0 / 30.0)).unwrap();
            show(&mut canvas, &mut fog, &input)
        };
        Vec::from_iter((0..20).map(frame))
    });
    // It is more like the present frame than like the one before.
    let [now, before] = [19, 18].map(|frame| difference(&filtered[19], &plain[frame]));
    assert!(now < 0.9 * before, "{now} {before}");
}

#[test]
fn a_beam_that_swings_past_a_still_camera_leaves_no_trail() {
    let gpu = gpu();
    let mut canvas = Canvas::new(&gpu, [192, 108]);
    let mut fog = lawn(&gpu, &FogSettings::phone(3.0).with_extinction(0.2), 40.0, 1.0);
    let camera = Camera::look_at([0.0, 1.5, 6.0], [0.0, 1.5, 0.0], 0.9, 16.0 / 9.0);
    let mut beam_at = |x: f32| {
        let lamp = Lamp::spot([x, 4.0, 0.0], [40.0; 3], -Vec3::Y, [0.1, 0.2]);
        let input =
            canvas.input(camera).with_lighting(dark().with_ambient([0.1; 3]).with_lamps([lamp]));
        show(&mut canvas, &mut fog, &input)
    };
    let moved =
        Vec::from_iter((-40_i8..=0).map(|frame| beam_at(0.1 * f32::from(frame)))).remove(40);
    let settled = Vec::from_iter((0..60).map(|_| beam_at(0.0))).remove(59);
    let row =
        |pixels: &[[f32; 4]]| Vec::from_iter(pixels[54 * 192..][..192].iter().map(|it| it[0]));
    let [moved, settled] = [moved, settled].map(|pixels| row(&pixels));
    // The beam is 20 pixels wide, and moves by 2 in a frame.
    let behind = (40..76).map(|x| moved[x] / settled[x]).fold(0.0, f32::max);
    println!("{behind} times as bright behind it, and {} in it", moved[96] / settled[96]);
    assert!(behind < 1.1 && moved[96] > 0.75 * settled[96]);
}

#[test]
fn a_fires_wavering_lamp_leaves_the_fog_far_from_it_as_steady_as_a_still_one_does() {
    let gpu = gpu();
    let mut canvas = Canvas::new(&gpu, [64, 36]);
    let camera = Camera::look_at([0.0, 1.7, 6.0], [0.0, 0.5, 0.0], 0.5, 16.0 / 9.0);
    let mut change = |sway: f32, lamp_at: &dyn Fn(Vec3) -> Lamp| {
        let mut fog = lawn(&gpu, &FogSettings::phone(1.0), 40.0, 1.0);
        let frames = Vec::from_iter((0..20_u8).map(|frame| {
            let lamp = lamp_at(vec3(4.0 + sway * f32::from(frame % 2), 0.5, 0.0));
            let input = canvas.input(camera).with_lighting(Lighting::default().with_lamps([lamp]));
            show(&mut canvas, &mut fog, &input)
        }));
        difference(&frames[18], &frames[19])
    };
    let bare = |place| Lamp::point(place, [0.1; 3]);
    let shaded = |place| Lamp::spot(place, [0.1; 3], -Vec3::X, [1.2, 1.5]);
    for lamp_at in [&bare as &dyn Fn(Vec3) -> Lamp, &shaded] {
        let [still, wavering] = [0.0, 0.05].map(|sway| change(sway, lamp_at));
        assert!(still > 0.0 && wavering < 1.2 * still, "{wavering} against {still}");
    }
}
