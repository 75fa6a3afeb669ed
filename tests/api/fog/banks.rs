//! Several fogs in one view, and the haze that they leave.

use ferrofx::wgpu::CompareFunction::Always;
use ferrofx::*;
use glam::{Mat4, Vec3, Vec4, vec3};

use super::{even, fog};
use crate::support::*;

/// A slab of this colour, from one z to another.
fn slab(gpu: &Headless, color: Vec3, [far, near]: [f32; 2], extinction: f32) -> Fog {
    let scale = (near - far) / 4.0;
    let mut fog =
        fog(gpu, &even().with_color(color).with_extinction(extinction * scale), &[Some(1.0)]);
    let place = Mat4::from_translation(0.5 * (far + near) * Vec3::Z);
    fog.set_transform((place * Mat4::from_scale(vec3(1.0, 1.0, scale))).to_cols_array_2d())
        .unwrap();
    fog
}

fn white_light(canvas: &Canvas) -> ViewInput {
    canvas.input(front_camera()).with_lighting(dark().with_ambient([1.0; 3]))
}

/// Premultiplied, for colours and optical depths from front to back.
fn layered(layers: &[(Vec3, f32)]) -> Vec4 {
    layers.iter().fold(Vec4::ZERO, |sum, (color, depth)| {
        sum + (1.0 - sum.w) * (1.0 - (-depth).exp()) * color.extend(1.0)
    })
}

fn assert_color(pixel: [f32; 4], expected: Vec4, tolerance: f32) {
    assert!(Vec4::from(pixel).abs_diff_eq(expected, tolerance), "{pixel:?}, not {expected}");
}

#[test]
fn banks_mix_where_they_overlap_in_any_order_and_in_one_march() {
    let gpu = gpu();
    let mut canvas = Canvas::new(&gpu, [2; 2]);
    let mut banks = [
        slab(&gpu, Vec3::X, [0.0, 2.0], 0.3),
        slab(&gpu, Vec3::Y, [-1.0, 1.0], 0.9),
        slab(&gpu, Vec3::Z, [-3.5, -2.5], 1.0),
    ];
    let expected =
        layered(&[(Vec3::X, 0.3), (vec3(0.25, 0.75, 0.0), 1.2), (Vec3::Y, 0.9), (Vec3::Z, 1.0)]);
    let mut groups = Vec::new();
    for order in [[0, 1, 2], [2, 1, 0], [1, 2, 0], [0, 2, 1], [2, 0, 1]] {
        canvas.prepare(&white_light(&canvas), |frame, view| {
            order.into_iter().try_for_each(|index| banks[index].prepare(frame, view))
        });
        let pixels = canvas.draw(|pass, view| banks.iter().for_each(|bank| bank.draw(pass, view)));
        assert_color(pixels[0], expected, 0.003);
        groups.push(internals::bind_groups_created(gpu.context()));
    }
    assert_eq!(groups[0], groups[4], "a change of order makes nothing anew");

    // A frame for each costs a march for each, and gives the same.
    canvas.prepare(&white_light(&canvas), |_, _| Ok(()));
    for bank in &mut banks {
        gpu.run(|frame| bank.prepare(frame, &canvas.view)).unwrap();
    }
    assert_color(canvas.draw(|pass, view| banks[1].draw(pass, view))[0], expected, 0.003);

    if gpu.context().set_timing(true).is_ok() {
        let timings = gpu.read(|frame| {
            canvas.view.update(frame, &ViewInput::new(front_camera(), [2; 2]))?;
            banks.iter_mut().try_for_each(|bank| bank.prepare(frame, &canvas.view))?;
            frame.read_timings()
        });
        let timings = timings.unwrap();
        let march = timings.iter().find(|timing| timing.name.contains("march")).unwrap();
        assert_eq!(march.dispatches, 1);
    }
}

#[test]
fn banks_that_cannot_share_a_march_are_each_drawn_once() {
    let gpu = gpu();
    let mut canvas = Canvas::new(&gpu, [2; 2]);
    let mut banks: Vec<Fog> = (0..20).map(|_| slab(&gpu, Vec3::ONE, [-2.0, 2.0], 0.02)).collect();
    let input = white_light(&canvas);
    for _ in 0..2 {
        // More than one march takes.
        canvas.prepare(&input, |frame, view| {
            banks.iter_mut().try_for_each(|it| it.prepare(frame, view))
        });
        let pixels = canvas.draw(|pass, view| banks.iter().for_each(|bank| bank.draw(pass, view)));
        assert_color(pixels[0], layered(&[(Vec3::ONE, 1.6)]), 0.003);
    }
    let [first, second, ..] = &mut banks[..] else { unreachable!() };
    let both = layered(&[(Vec3::ONE, 0.16)]);
    for _ in 0..2 {
        // The first is drawn before the second is prepared.
        canvas.prepare(&input, |frame, view| first.prepare(frame, view));
        canvas.draw(|pass, view| first.draw(pass, view));
        gpu.run(|frame| second.prepare(frame, &canvas.view)).unwrap();
        assert_color(canvas.draw_more(|pass, view| second.draw(pass, view))[0], both, 0.002);
        // The view is updated between them.
        canvas.prepare(&input, |frame, view| first.prepare(frame, view));
        canvas.prepare(&input, |frame, view| second.prepare(frame, view));
        let pixels =
            canvas.draw(|pass, view| [&first, &second].iter().for_each(|it| it.draw(pass, view)));
        assert_color(pixels[0], both, 0.002);
    }
}

/// What the host's own shader gets from the snippet at a position.
fn fog_before(gpu: &Headless, canvas: &Canvas, haze: &Haze, position: Vec3) -> [f32; 4] {
    let Vec3 { x, y, z } = position;
    let source = format!(
        "{HAZE_WGSL}
        @group(0) @binding(0) var haze: texture_2d<f32>;
        @group(0) @binding(1) var<uniform> haze_view: HazeView;
        @vertex fn vertex(@builtin(vertex_index) at: u32) -> @builtin(position) vec4f {{
            return vec4f(4.0 * vec2f(vec2(at == 1u, at == 2u)) - 1.0, 0.0, 1.0);
        }}
        @fragment fn fragment() -> @location(0) vec4f {{
            return fog_before(haze, haze_view, vec3f({x}, {y}, {z}));
        }}"
    );
    let (pipeline, texture) =
        (canvas.pipeline(&source, Always), haze.texture.create_view(&Default::default()));
    let resources =
        [wgpu::BindingResource::TextureView(&texture), haze.uniform.as_entire_binding()];
    let group = ferrofx_demo::gpu::Gpu::from(gpu).bind(&pipeline, 0, resources);
    canvas.draw(|pass, _| {
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &group, &[]);
        pass.draw(0..3, 0..1);
    })[0]
}

#[test]
fn the_snippet_gives_the_fog_before_any_position_among_two_banks() -> Result<()> {
    let gpu = gpu();
    let mut canvas = Canvas::new(&gpu, [64; 2]);
    let mut banks = [slab(&gpu, Vec3::Y, [-3.0, -1.0], 0.8), slab(&gpu, Vec3::X, [1.0, 2.0], 0.5)];
    let far_away = Camera::look_at([0.0, 0.0, 40.0], Vec3::ZERO, 0.05, 1.0);
    let close = Camera::look_at([0.0, 0.0, 2.5], Vec3::ZERO, 0.4, 1.0);
    let mut hazes = Vec::new();
    for camera in [front_camera(), far_away, close] {
        let lighting = dark().with_ambient([0.5; 3]).with_exposure(2.0);
        hazes.push(gpu.run(|frame| {
            canvas.view.update(frame, &ViewInput::new(camera, [64; 2]).with_lighting(lighting))?;
            banks.iter_mut().try_for_each(|bank| bank.prepare(frame, &canvas.view))?;
            canvas.view.haze(frame)
        })?);
        for z in [2.2_f32, 1.5, 0.0, -1.7, -3.5] {
            let lengths = [(2.0 - z).clamp(0.0, 1.0), (-1.0 - z).clamp(0.0, 2.0)];
            let expected = layered(&[(Vec3::X, 0.5 * lengths[0]), (Vec3::Y, 0.8 * lengths[1])]);
            assert_color(fog_before(&gpu, &canvas, &hazes[0], z * Vec3::Z), expected, 0.006);
        }
    }
    assert_eq!(hazes[0], hazes[2]);
    Ok(())
}

#[test]
fn the_haze_is_clear_without_fog_on_any_device() -> Result<()> {
    for gpu in both_devices() {
        let mut canvas = Canvas::new(&gpu, [8; 2]);
        assert!(matches!(gpu.run(|frame| canvas.view.haze(frame)), Err(Error::ViewNotUpdated)));
        if gpu.device().limits().max_compute_invocations_per_workgroup > 0 {
            let mut fog = slab(&gpu, Vec3::ONE, [-2.0, 2.0], 1.0);
            canvas.prepare(&white_light(&canvas), |frame, view| {
                fog.prepare(frame, view).and(view.haze(frame).map(drop))
            });
        }
        canvas.prepare(&white_light(&canvas), |_, _| Ok(()));
        let haze = gpu.run(|frame| canvas.view.haze(frame))?;
        assert_eq!(fog_before(&gpu, &canvas, &haze, Vec3::ZERO), [0.0; 4]);
    }
    Ok(())
}
