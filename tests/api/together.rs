//! The host's geometry, glass, fog and a bubble in one frame. The camera looks down -Z, the fog
//! fills z from -2 to 2, and each thing gives off its own pure colour, so that a pixel tells how
//! much of each gets through.

use ferrofx::wgpu::CompareFunction;
use ferrofx::*;
use glam::{Mat4, Vec3};

use crate::fog::{even, fog};
use crate::support::*;

const EXTINCTION: f32 = 0.4;
const SIDE: u32 = 65;

/// What the middle pixel shows, with a red wall, green glass and a blue bubble whose fronts are at
/// these z. The fog is black.
fn middle(gpu: &Headless, samples: u32, fronts: [f32; 3]) -> Vec3 {
    middle_after(gpu, samples, fronts, ["glass", "fog", "bubble"])
}

/// The same, with the effects prepared in any order.
fn middle_after(
    gpu: &Headless,
    samples: u32,
    [wall_z, glass_z, bubble_z]: [f32; 3],
    order: [&str; 3],
) -> Vec3 {
    let mut canvas = Canvas::with(gpu, [SIDE; 2], HALF, CompareFunction::Less, samples);
    let clear =
        Material::glass().with_refractive_index(1.0).with_color([0.5; 3]).with_tint_distance(0.6);
    let mut glass = metaballs(gpu, &[Ball::new([0.0, 0.0, glass_z - 0.3], 0.3)]);
    glass
        .set_settings(
            &MetaballSettings::default().with_material(clear.with_emission([0.0, 1.0, 0.0])),
        )
        .unwrap();
    let mut fog = fog(gpu, &even().with_color([0.0; 3]), &[Some(1.0)]);
    let mut bubble =
        Bubbles::new(gpu.context(), &square(), &BubbleSettings::new(1).with_radius([0.05; 2]))
            .unwrap();
    bubble.set_style(&BubbleStyle::default().with_foam(1.0).with_color([0.0, 0.0, 1.0])).unwrap();
    let center = Vec3::from(gpu.read(|frame| bubble.read_bubbles(frame)).unwrap()[0].center);
    bubble
        .set_transform(
            Mat4::from_translation((bubble_z - 0.05) * Vec3::Z - center).to_cols_array_2d(),
        )
        .unwrap();

    canvas.draw(|pass, _| canvas.wall(pass, 1.0, (4.0 - wall_z) / 8.0, [1.0, 0.0, 0.0]));
    let input = canvas.input(front_camera()).with_lighting(dark().with_ambient([0.0, 0.0, 1.0]));
    canvas.prepare(
        &input.with_scene_color(&canvas.color).with_scene_depth(&canvas.depth),
        |frame, view| {
            order.into_iter().try_for_each(|effect| match effect {
                "glass" => glass.prepare(frame, view),
                "fog" => fog.prepare(frame, view),
                _ => bubble.prepare(frame, view),
            })
        },
    );
    let pixels = canvas.draw_more(|pass, view| {
        glass.draw(pass, view);
        fog.draw(pass, view);
        bubble.draw(pass, view);
    });
    Vec3::from_slice(&pixels[pixels.len() / 2])
}

#[test]
fn geometry_glass_fog_and_bubbles_hide_each_other() {
    let gpu = gpu();
    let through_fog = |z: f32| (-EXTINCTION * (2.0 - z)).exp();
    // OpenGL cannot read depth samples, and refuses them.
    let is_gl = is_opengl(&gpu);
    for samples in [1, if is_gl { 1 } else { 4 }] {
        let in_clear_air = middle(&gpu, samples, [-3.0, -3.5, 3.0]).z;
        assert!(in_clear_air > 0.8);
        for (fronts, expected) in [
            ([1.0, 0.0, -1.0], [through_fog(1.0), 0.0, 0.0]),
            // The glass is 0.6 thick, and has no fog in it.
            ([-1.5, 0.5, -1.7], [0.5 * through_fog(-1.5 + 0.6), through_fog(0.5), 0.0]),
            ([-1.5, 0.5, -1.0], [0.0, through_fog(0.5), 0.5 * in_clear_air * through_fog(0.5)]),
            ([-1.5, 0.0, 1.0], [0.0, 0.0, in_clear_air * through_fog(1.0)]),
            ([-1.5, -1.7, -1.0], [0.0, 0.0, in_clear_air * through_fog(-1.0)]),
        ] {
            let shown = middle(&gpu, samples, fronts);
            assert!(
                shown.abs_diff_eq(expected.into(), 0.025),
                "{samples} samples, {fronts:?}: {shown}, not {expected:?}"
            );
        }
    }
}

#[test]
fn an_effect_sees_only_those_that_were_prepared_before_it() {
    let gpu = gpu();
    // The fog goes on behind the glass, as far as the wall.
    let glass = middle_after(&gpu, 1, [-1.5, 0.5, -1.7], ["fog", "glass", "bubble"]).y;
    assert_near(glass, (-EXTINCTION * 3.5).exp(), 0.025);
    // The bubble is as bright as before the fog.
    let bubble = middle_after(&gpu, 1, [-1.5, -1.7, -1.0], ["glass", "bubble", "fog"]).z;
    assert_near(bubble, middle(&gpu, 1, [-3.0, -3.5, 3.0]).z, 0.025);
}

#[test]
fn glowing_fog_shows_through_glass_as_far_as_there_is_air_behind_it() {
    let gpu = gpu();
    let mut canvas = Canvas::new(&gpu, [SIDE; 2]);
    let clear =
        Material::glass().with_refractive_index(1.0).with_color([0.5; 3]).with_tint_distance(2.0);
    let mut glass = metaballs(&gpu, &[Ball::new([0.0, 0.0, 1.0], 1.0)]);
    glass.set_settings(&MetaballSettings::default().with_material(clear)).unwrap();
    for (downscale, temporal_frames) in [(1, 1), (2, 8)] {
        let look = even().with_color([0.0; 3]).with_emission([0.0, 1.0, 0.0]);
        let look = look.with_downscale(downscale).with_temporal_frames(temporal_frames);
        let look = look.with_extinction(0.5 * EXTINCTION);
        let mut halves = [(); 2].map(|()| fog(&gpu, &look, &[Some(1.0)]));
        // The glass reaches from the fog's front to its middle. The last wall is as a pond's bed.
        for wall_z in [-2.0_f32, -0.5, 0.0, 0.5] {
            canvas.draw(|pass, _| canvas.wall(pass, 1.0, (4.0 - wall_z) / 8.0, [0.0; 3]));
            let input = canvas.input(front_camera()).with_lighting(dark());
            let input = input.with_scene_color(&canvas.color).with_scene_depth(&canvas.depth);
            canvas.prepare(&input, |frame, view| {
                glass.prepare(frame, view)?;
                // Each half shows once, however often the host has the march recorded.
                [0, 1, 1].into_iter().try_for_each(|half| {
                    frame.encoder();
                    halves[half].prepare(frame, view)
                })
            });
            let pixels = canvas.draw_more(|pass, view| {
                glass.draw(pass, view);
                halves.iter().for_each(|half| half.draw(pass, view));
            });
            let glow = 1.0 - (EXTINCTION * wall_z.min(0.0)).exp();
            assert_near(pixels[pixels.len() / 2][1], 0.5 * glow, 0.01);
        }
    }
}

#[test]
fn lather_fades_into_fog_as_far_as_it_lies_in_it() {
    let gpu = gpu();
    let mut canvas = Canvas::new(&gpu, [SIDE; 2]);
    let mut fog = fog(&gpu, &even().with_color([0.0; 3]), &[Some(1.0)]);
    let mut blue = |bubbles: &mut Bubbles, z: f32| {
        bubbles.set_transform(Mat4::from_translation(z * Vec3::Z).to_cols_array_2d()).unwrap();
        let input = canvas.input(front_camera()).with_lighting(dark().with_ambient([1.0; 3]));
        canvas.prepare(&input, |frame, view| {
            fog.prepare(frame, view).and(bubbles.prepare(frame, view))
        });
        let pixels = canvas.draw(|pass, view| bubbles.draw(pass, view));
        pixels[pixels.len() / 2][2]
    };
    let [apart, merged] = [crate::host::foam, crate::host::lather].map(|make| {
        let mut bubbles = make(&gpu, 6000, 0.04);
        blue(&mut bubbles, -0.5) / blue(&mut bubbles, 3.0)
    });
    assert!(apart < 0.7, "{apart}");
    assert_near(merged, apart, 0.02);
}
