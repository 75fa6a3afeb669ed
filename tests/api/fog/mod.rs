mod banks;
mod flow;
mod ground;
mod light;
mod steady;

use ferrofx::wgpu::CompareFunction::{Greater, Less};
use ferrofx::*;
use ferrofx_kit::reference::metaballs::unproject;
use glam::camera::rh::{proj::directx, view::look_at_mat4};
use glam::{Mat4, Vec3, vec3};

use crate::support::*;

/// Fog without billows, soft top or shadows, as high as the box from -2 to 2 that it stands in.
pub fn even() -> FogSettings {
    FogSettings::new(4.0)
        .with_extinction(0.4)
        .with_detail(0.0)
        .with_softness(0.0)
        .with_shadow(0.0)
        .with_color([1.0, 0.5, 0.25])
}

/// Each texel is a density, or a wall.
pub fn fog(gpu: &Headless, settings: &FogSettings, row: &[Option<f32>]) -> Fog {
    let texels =
        row.iter().flat_map(|texel| [0.0, 0.0, texel.unwrap_or(0.0), f32::from(texel.is_some())]);
    let bytes = half_bytes(texels);
    let mut fog = Fog::new(gpu.context(), settings).unwrap();
    fog.set_flow(
        &picture(gpu, [row.len() as u32, 1], FLOW_FORMAT, &bytes),
        FlowArea::new([-2.0; 3], [4.0, 0.0, 0.0], [0.0, 0.0, 4.0]),
    )
    .unwrap();
    fog
}

fn show(canvas: &mut Canvas, fog: &mut Fog, input: &ViewInput) -> Vec<[f32; 4]> {
    canvas.prepare(input, |frame, view| fog.prepare(frame, view));
    canvas.draw(|pass, view| fog.draw(pass, view))
}

/// The mean of so many frames.
fn averaged(canvas: &mut Canvas, fog: &mut Fog, input: &ViewInput, frames: u8) -> Vec<[f32; 4]> {
    let mut mean = vec![[0.0; 4]; (canvas.size[0] * canvas.size[1]) as usize];
    for _ in 0..frames {
        let pixels = show(canvas, fog, input);
        let pairs = mean.as_flattened_mut().iter_mut().zip(pixels.as_flattened());
        pairs.for_each(|(mean, own)| *mean += own / f32::from(frames));
    }
    mean
}

/// A square of the floor around the origin.
fn area(width: f32) -> FlowArea {
    FlowArea::new(-0.5 * vec3(width, 0.0, width), width * Vec3::X, width * Vec3::Z)
}

/// Still fog of even density over that square.
fn lawn(gpu: &Headless, settings: &FogSettings, width: f32, density: f32) -> Fog {
    let mut fog = Fog::new(gpu.context(), settings).unwrap();
    let flow = picture(gpu, [1, 1], FLOW_FORMAT, &half_bytes([0.0, 0.0, density, 1.0]));
    fog.set_flow(&flow, area(width)).unwrap();
    fog
}

/// Looks straight down on that square. Rows run along +Z.
fn top_down(width: f32) -> Camera {
    let (view, half) = (look_at_mat4(9.0 * Vec3::Y, Vec3::ZERO, -Vec3::Z), 0.5 * width);
    camera(view, directx::orthographic(-half, half, -half, half, 0.0, 10.0))
}

/// The optical depths straight down, at so many places along X.
fn from_above(gpu: &Headless, fog: &mut Fog, width: f32, places: u32) -> Vec<f32> {
    let mut canvas = Canvas::new(gpu, [places, 1]);
    let input = canvas.input(top_down(width));
    show(&mut canvas, fog, &input).iter().map(|pixel| -(1.0 - pixel[3]).ln()).collect()
}

#[test]
pub fn even_fog_follows_beer_and_lambert_from_outside_and_inside() {
    let gpu = gpu();
    let mut fog = fog(&gpu, &even(), &[Some(1.5)]);
    let scale = vec3(1.0, 0.5, 2.0);
    fog.set_transform(Mat4::from_scale(scale).to_cols_array_2d()).unwrap();
    let from = |eye: Vec3| look_at_mat4(eye, vec3(0.3, 0.1, 0.0), Vec3::Y);
    let mut worst: f64 = 0.0;
    for (camera, compare) in [
        (camera(from(vec3(3.0, 4.0, 6.0)), directx::perspective(0.8, 1.0, 0.1, 100.0)), Less),
        (
            camera(from(vec3(1.0, 0.5, 1.5)), directx::perspective_infinite_reverse(2.0, 1.0, 0.1)),
            Greater,
        ),
        (
            camera(
                from(vec3(3.0, 4.0, 6.0)),
                directx::orthographic(-3.0, 3.0, -3.0, 3.0, 0.0, 8.0),
            ),
            Less,
        ),
    ] {
        let mut canvas = Canvas::with(&gpu, [24; 2], HALF, compare, 1);
        let input = canvas.input(camera).with_lighting(dark().with_ambient([1.0; 3]));
        let pixels = show(&mut canvas, &mut fog, &input);
        assert!(coverage(&pixels) > 100.0);
        for (at, pixel) in pixels.iter().enumerate() {
            let depths = [1.0 - canvas.clear_depth, canvas.clear_depth.max(1e-4)];
            let [start, end] =
                depths.map(|depth| unproject(&camera, canvas.size, at, depth) / scale.as_dvec3());
            let [low, high] = [-2.0, 2.0].map(|face| (face - start) / (end - start));
            let inside = (low.max(high).min_element().min(1.0)
                - low.min(high).max_element().max(0.0))
            .max(0.0);
            let through = (-0.4 * 1.5 * inside * start.distance(end)).exp();
            worst = worst.max(
                ((1.0 - f64::from(pixel[3])) / through - 1.0).abs() * f64::from(through > 0.1),
            );
            (0..4).for_each(|channel| {
                assert_near(pixel[channel], (1.0 - through) * [1.0, 0.5, 0.25, 1.0][channel], 0.002)
            });
        }
    }
    println!("the worst transmittance is off by {worst:.1e} of itself");
    assert!(worst < 0.01);
}

#[test]
fn thin_fog_stands_lower() {
    let gpu = gpu();
    let mut canvas = Canvas::new(&gpu, [1, 20]);
    let input = canvas.input(front_camera());
    let pixels = show(&mut canvas, &mut fog(&gpu, &even(), &[Some(0.625)]), &input);
    assert!(pixels.iter().enumerate().all(|(row, pixel)| {
        (pixel[3] - f32::from(row >= 5) * (1.0 - (-1_f32).exp())).abs() < 0.002
    }));
}

#[test]
fn fog_stops_at_each_of_the_hosts_depth_samples_at_any_resolution() {
    let gpu = gpu();
    // A thin slanting blade just inside the fog, over a wall three quarters of the way through.
    let blade = [[-1.0, -0.9, 0.3], [0.9, 0.8, 0.3], [0.75, 0.9, 0.3]];
    let [near, far] = [0.4_f32, 3.0].map(|length| 1.0 - (-0.4 * length).exp());
    for (samples, downscale) in [(1, 1), (1, 2), (4, 1), (4, 2), (4, 3)] {
        let mut canvas = Canvas::with(&gpu, [41, 39], HALF, Less, samples);
        canvas.clear_depth = 5.0 / 8.0;
        let covered = canvas.draw(|pass, _| canvas.triangle(pass, blade, [0.0; 3]));
        let input = canvas.input(front_camera()).with_scene_depth(&canvas.depth);
        if samples > 1 && is_opengl(&gpu) {
            assert_refused(
                gpu.run(|frame| canvas.view.update(frame, &input)),
                &["several samples on OpenGL"],
            );
            continue;
        }
        let mut fog = fog(&gpu, &even().with_downscale(downscale), &[Some(1.0)]);
        canvas.prepare(&input.with_lighting(dark().with_ambient([1.0; 3])), |frame, view| {
            fog.prepare(frame, view)
        });
        let pixels = canvas.draw(|pass, view| {
            canvas.triangle(pass, blade, [0.0; 3]);
            fog.draw(pass, view);
        });
        assert!(coverage(&covered) > 50.0);
        for (pixel, blade) in pixels.iter().zip(covered) {
            assert_near(pixel[0], far + blade[3] * (near - far), 0.005);
        }
    }
}

#[test]
fn a_viewport_reads_its_own_part_of_the_depth() {
    let gpu = gpu();
    let depth = picture(
        &gpu,
        [3, 1],
        wgpu::TextureFormat::R32Float,
        bytemuck::cast_slice(&[0.0_f32, 0.5, 0.75]),
    );
    let mut canvas = Canvas::new(&gpu, [2, 1]);
    let input = canvas.input(front_camera()).with_scene_depth(&depth).with_corner([1, 0]);
    let pixels = show(&mut canvas, &mut fog(&gpu, &even(), &[Some(1.0)]), &input);
    assert_near(pixels[0][3], 1.0 - (-0.8_f32).exp(), 0.002);
    assert_near(pixels[1][3], 1.0 - (-1.6_f32).exp(), 0.002);
    assert_refused(
        gpu.run(|frame| canvas.view.update(frame, &input.with_corner([2, 0]))),
        &["scene_depth", "[3, 1]", "[2, 0]"],
    );
}

#[test]
fn fog_shades_itself_and_glows_against_the_sun() {
    let gpu = gpu();
    let mut canvas = Canvas::new(&gpu, [1, 16]);
    let mut column = |settings: FogSettings, sun: [f32; 3]| {
        let input = canvas
            .input(front_camera())
            .with_lighting(dark().with_sun_color([1.0; 3]).with_sun_direction(sun));
        show(&mut canvas, &mut fog(&gpu, &settings, &[Some(1.0)]), &input)
            .iter()
            .map(|pixel| pixel[0])
            .collect::<Vec<_>>()
    };
    let (lit, shaded) =
        (column(even(), [0.0, 1.0, 0.0]), column(even().with_shadow(1.0), [0.0, 1.0, 0.0]));
    for row in 0..16 {
        let depth = 0.4 * (1.0 + (row as f32 + 0.5) / 8.0);
        assert_near(
            shaded[row] / lit[row],
            0.7 * (-depth).exp() + 0.3 * (-depth / 4.0).exp(),
            0.01,
        );
    }
    assert!(column(even(), [0.0, 0.0, -1.0])[8] > 3.0 * column(even(), [0.0, 0.0, 1.0])[8]);
}

#[test]
fn a_lamp_lights_its_own_side_of_a_wall() {
    let gpu = gpu();
    let mut canvas = Canvas::new(&gpu, [16, 1]);
    let row: Vec<_> = (0..64).map(|at| (at != 32).then_some(1.0)).collect();
    let input = canvas
        .input(front_camera())
        .with_lighting(dark().with_point_lights([PointLight::new([-1.0, 0.0, 0.0], [1.0; 3])]));
    let [open, walled] = [0.0, 4.0].map(|height| {
        show(
            &mut canvas,
            &mut fog(&gpu, &even().with_jitter(0.0).with_wall_height(height), &row),
            &input,
        )
    });
    assert!(open.windows(2).take(6).all(|pair| pair[0][0] > pair[1][0]) && open[12][0] > 0.02);
    assert!(walled[..7] == open[..7] && walled[10..].iter().all(|pixel| pixel[0] == 0.0));
}

#[test]
fn billows_drift_with_time_and_jitter_averages_out() {
    let gpu = gpu();
    let mut canvas = Canvas::new(&gpu, [20; 2]);
    let input = canvas.input(front_camera());
    let billowy = FogSettings::new(3.0)
        .with_detail(1.0)
        .with_detail_size(1.0)
        .with_drift([0.5, 0.0, 0.0])
        .with_jitter(0.0)
        .with_steps(256);
    let mut fog = fog(&gpu, &billowy, &[Some(1.0)]);
    let before = show(&mut canvas, &mut fog, &input);
    let error = |pixels: &[[f32; 4]]| {
        pixels.iter().zip(&before).map(|(a, b)| (a[3] - b[3]).abs()).sum::<f32>()
    };

    fog.set_settings(&billowy.clone().with_steps(4)).unwrap();
    let banded = error(&show(&mut canvas, &mut fog, &input));
    fog.set_settings(&billowy.clone().with_steps(4).with_jitter(1.0)).unwrap();
    let frames: Vec<_> = (0..16).map(|_| show(&mut canvas, &mut fog, &input)).collect();
    let mean: Vec<_> = (0..400)
        .map(|at| [frames.iter().map(|frame| frame[at][3]).sum::<f32>() / 16.0; 4])
        .collect();
    assert!(error(&mean) < 0.6 * banded, "{} {banded}", error(&mean));

    fog.set_settings(&billowy).and(gpu.run(|frame| fog.step(frame, 1.0))).unwrap();
    let after = show(&mut canvas, &mut fog, &input);
    assert!(error(&after) > 5.0);
    (0..400)
        .filter(|at| at % 20 >= 5)
        .for_each(|at| assert_near(after[at][3], before[at - 5][3], 0.005));
}

#[test]
fn bad_input_is_refused_and_bad_texels_count_as_clear() {
    let gpu = gpu();
    assert_refused(Fog::new(gpu.context(), &even().with_downscale(0)), &["downscale is 0"]);
    assert_refused(Fog::new(gpu.context(), &FogSettings::new(0.0)), &["height is 0.0"]);
    let mut canvas = Canvas::new(&gpu, [8; 2]);
    let input = canvas.input(front_camera());
    assert_eq!(
        coverage(&show(&mut canvas, &mut Fog::new(gpu.context(), &even()).unwrap(), &input)),
        0.0
    );

    let mut fog = fog(&gpu, &even(), &[Some(f32::NAN), Some(f32::INFINITY), Some(-1.0)]);
    let area = FlowArea::new([0.0; 3], [1.0, 0.0, 0.0], [0.0, 0.0, 1.0]);
    let wide = picture(&gpu, [1, 1], wgpu::TextureFormat::R32Float, &[0; 4]);
    assert_refused(fog.set_flow(&wide, area), &["R32Float", "Rgba16Float"]);
    assert_refused(
        fog.set_flow(&gpu.attachment([1, 1], HALF, 4).unwrap(), area),
        &["the flow", "TEXTURE_BINDING"],
    );
    assert_refused(
        fog.set_flow(&gpu.attachment([1, 1], HALF, 1).unwrap(), FlowArea::default()),
        &["side of the area"],
    );
    assert_refused(gpu.run(|frame| fog.step(frame, f32::NAN)), &["dt"]);
    assert!(show(&mut canvas, &mut fog, &input).iter().all(|pixel| *pixel == [0.0; 4]));
}
