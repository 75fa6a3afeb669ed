//! What the gas looks like.

use glam::{Mat3, Mat4};

use super::*;
use crate::host::roof_shadow;

const SIDE: u32 = 16;

/// A closed box from -1 to 1, which fills the front camera's picture.
fn cube(style: GasStyle) -> GasSettings {
    closed([16; 3]).with_box([-1.0; 3], [1.0; 3], 16).with_style(style.with_downscale(1))
}

fn even(gpu: &Headless, settings: &GasSettings, contents: [f32; 3]) -> Gas {
    filled(gpu, settings, still, |_| contents)
}

fn show(canvas: &mut Canvas, input: &ViewInput, gases: &mut [&mut Gas]) -> Vec<[f32; 4]> {
    canvas
        .prepare(input, |frame, view| gases.iter_mut().try_for_each(|it| it.prepare(frame, view)));
    canvas.draw(|pass, view| gases.iter().for_each(|gas| gas.draw(pass, view)))
}

fn from_front(gpu: &Headless, lighting: Lighting, gases: &mut [&mut Gas]) -> Vec<[f32; 4]> {
    let mut canvas = Canvas::new(gpu, [SIDE; 2]);
    let input = canvas.input(front_camera()).with_lighting(lighting);
    show(&mut canvas, &input, gases)
}

fn at(pixels: &[[f32; 4]], x: u32, y: u32) -> [f32; 4] {
    pixels[(x + SIDE * y) as usize]
}

fn sun_from(direction: [f32; 3]) -> Lighting {
    dark().with_sun_direction(direction).with_sun_color([1.0; 3])
}

#[test]
fn even_smoke_follows_beer_and_lambert_up_to_the_hosts_wall_at_any_step() {
    let gpu = gpu();
    let mut canvas = Canvas::new(&gpu, [SIDE; 2]);
    for (extinction, step, downscale) in
        [(0.02, 1.0, 1), (0.6, 1.0, 2), (0.6, 7.3, 1), (2.0, 0.25, 3)]
    {
        let style = GasStyle::default().with_extinction(extinction).with_step_voxels(step);
        let mut settings = cube(style);
        settings.style.downscale = downscale;
        let mut gas = even(&gpu, &settings, [0.75, 0.0, 0.0]);
        // The wall is at z = 0.2, over the left half.
        canvas.draw(|pass, _| canvas.wall(pass, 0.0, 3.8 / 8.0, [0.0; 3]));
        let input = canvas.input(front_camera()).with_scene_depth(&canvas.depth);
        let pixels = show(&mut canvas, &input, &mut [&mut gas]);
        for (x, length) in [(3, 0.8), (12, 2.0)] {
            let depth = -(1.0 - at(&pixels, x, 8)[3]).ln();
            assert_near(depth / (0.75 * extinction * length), 1, 0.01);
        }
    }
}

#[test]
fn skipping_clear_air_misses_no_speck_of_smoke_from_any_side() {
    let gpu = gpu();
    let specks =
        [[3, 30, 17], [20, 8, 39], [38, 21, 2], [16, 16, 24], [31, 32, 15]].map(UVec3::from);
    let style = GasStyle::default().with_extinction(0.5).with_step_voxels(0.25).with_downscale(1);
    let settings = closed([40; 3]).with_box([-0.5; 3], [0.5; 3], 40).with_style(style);
    let mut gas = filled(&gpu, &settings, still, |place| {
        [10.0 * f32::from(specks.contains(&place.as_uvec3())), 0.0, 0.0]
    });
    let mut canvas = Canvas::new(&gpu, [320; 2]);
    for angle in [0.0, 0.7, 2.5] {
        gas.set_transform(
            Mat4::from_axis_angle(Vec3::new(0.6, 0.8, 0.0), angle).to_cols_array_2d(),
        )
        .unwrap();
        let input = canvas.input(front_camera());
        let pixels = show(&mut canvas, &input, &mut [&mut gas]);
        let depth: f32 = pixels.iter().map(|pixel| -(1.0 - pixel[3]).ln()).sum();
        // Over all pixels, the optical depth adds up to the extinction times the smoke's volume.
        assert_near(depth / 160_f32.powi(2) / (0.5 * 50.0 / 40_f32.powi(3)), 1, 0.05);
    }
}

#[test]
fn a_flame_has_a_black_bodys_colour_and_a_share_of_its_rise_in_brightness() {
    let gpu = gpu();
    let xyz_from_srgb = Mat3::from_cols_array(&[
        0.4124, 0.2126, 0.0193, 0.3576, 0.7152, 0.1192, 0.1805, 0.0722, 0.9505,
    ]);
    let seen = |kelvin: f32| {
        let style = GasStyle::default().with_color([0.0; 3]).with_flame_contrast(0.25);
        let mut gas = even(&gpu, &cube(style), [1.0, kelvin - 293.0, 0.0]);
        xyz_from_srgb * Vec3::from_slice(&at(&from_front(&gpu, dark(), &mut [&mut gas]), 8, 8))
    };
    // The Planckian locus for the CIE's 1931 observer; 2,856 K is its illuminant A.
    for (kelvin, x, y) in [
        (2000.0, 0.5267, 0.4133),
        (2856.0, 0.4476, 0.4074),
        (4000.0, 0.3805, 0.3768),
        (6500.0, 0.3135, 0.3237),
    ] {
        let color = seen(kelvin);
        assert_near(color.x / color.element_sum(), x, 0.003);
        assert_near(color.y / color.element_sum(), y, 0.003);
    }
    assert_near(seen(1800.0).y, 2.0, 0.02);
    // By Planck's law at 580 nm, 2,400 K is 31.3 times as bright.
    assert_near((seen(2400.0).y / seen(1800.0).y).powi(4), 31.3, 1.0);
    assert_eq!(seen(600.0), Vec3::ZERO);
}

#[test]
fn smoke_shades_itself_as_deep_as_it_is_and_takes_the_hosts_shadow() {
    let gpu = gpu();
    let style = GasStyle::default().with_extinction(1.0).with_color([1.0; 3]).with_bounce(0.0);
    let mut gas = even(&gpu, &cube(style), [1.0, 0.0, 0.0]);
    let pixels = from_front(&gpu, sun_from([1.0, 0.0, 0.0]), &mut [&mut gas]);
    // These are one unit apart along the light.
    assert_near(at(&pixels, 4, 8)[0] / at(&pixels, 12, 8)[0], (-1_f32).exp(), 0.04);

    let lit = from_front(&gpu, sun_from([0.0, 1.0, 0.0]), &mut [&mut gas]);
    let roofed = sun_from([0.0, 1.0, 0.0]).with_sun_shadow(roof_shadow(&gpu, 32));
    let shaded = from_front(&gpu, roofed, &mut [&mut gas]);
    let shares = [2, 13].map(|x| at(&shaded, x, 8)[0] / at(&lit, x, 8)[0]);
    assert!(shares[0].min(shares[1]) < 0.01 && shares[0].max(shares[1]) > 0.99, "{shares:?}");
}

#[test]
fn a_fire_lights_its_smoke_as_the_lamp_that_stands_for_it_does() {
    let gpu = gpu();
    let style = GasStyle::default().with_extinction(0.05).with_color([0.9; 3]).with_anisotropy(0.0);
    let ember = |place: Vec3| {
        [1.0, 1700.0 * f32::from(place.distance(Vec3::new(2.0, 8.0, 8.0)) < 1.8), 0.0]
    };
    let style = style.with_flame_brightness(1000.0);
    let mut gas = filled(&gpu, &cube(style.clone()), still, ember);
    let by_itself = from_front(&gpu, dark(), &mut [&mut gas]);
    let lamp = gpu.read(|frame| gas.read_light(frame)).unwrap();
    gpu.run(|frame| gas.set_settings(frame, &cube(style.with_glow(0.0)))).unwrap();
    assert_eq!(at(&from_front(&gpu, dark(), &mut [&mut gas]), 12, 8)[0], 0.0);
    let by_lamp = from_front(&gpu, dark().with_lamps([Lamp::from(lamp)]), &mut [&mut gas]);
    let column = |pixels: &[[f32; 4]], x| (4..12).map(|y| at(pixels, x, y)[0]).sum::<f32>();
    for x in [9, 14] {
        assert_near(column(&by_itself, x) / column(&by_lamp, x), 1, 0.15);
    }
}

#[test]
fn gases_and_fog_mix_and_hide_each_other_in_any_order() {
    let gpu = gpu();
    let ambient = dark().with_ambient([1.0; 3]);
    let tinted = |color: [f32; 3], z: f32, cells: u32| {
        let style = GasStyle::default().with_extinction(0.5).with_color(color).with_shadow(0.0);
        let settings = cube(style).with_box([-1.0, -1.0, z], [1.0, 1.0, z + 2.0], cells);
        even(&gpu, &settings, [1.0, 0.0, 0.0])
    };
    let (mut near, mut far) = (tinted([1.0, 0.0, 0.0], 0.0, 8), tinted([0.0, 1.0, 0.0], -1.0, 13));
    let pixel = at(&from_front(&gpu, ambient.clone(), &mut [&mut near, &mut far]), 8, 8);
    assert_eq!(pixel, at(&from_front(&gpu, ambient.clone(), &mut [&mut far, &mut near]), 8, 8));
    // A unit of red, a unit of both, and a unit of green.
    let through = (-0.5_f32).exp();
    let shared = 0.5 * through * (1.0 - through.powi(2));
    assert_near(pixel[0], 1.0 - through + shared, 0.005);
    assert_near(pixel[1], shared + through.powi(3) * (1.0 - through), 0.005);

    let air = FluidSettings::new([1, 1]).with_origin([-1.0, -1.0, 0.5]).with_cell_size(2.0);
    let fluid = Fluid::new(gpu.context(), &air.with_ambient_density(1.0)).unwrap();
    let look = FogSettings::new(1.0).with_up(Vec3::Z).with_extinction(0.4).with_detail(0.0);
    let mut fog = Fog::new(gpu.context(), &look.with_temporal_frames(4)).unwrap();
    fog.set_flow(fluid.texture(), fluid.area()).unwrap();
    let mut canvas = Canvas::new(&gpu, [SIDE; 2]);
    let input = canvas.input(front_camera()).with_lighting(ambient);
    let [alone, fog_first, fog_last] =
        [[false; 2], [false, true], [true, false]].map(|[before, after]| {
            canvas.prepare(&input, |frame, view| {
                before.then(|| near.prepare(frame, view)).transpose()?;
                fog.prepare(frame, view)?;
                after.then(|| near.prepare(frame, view)).transpose().map(drop)
            });
            1.0 - at(&canvas.draw(|pass, view| fog.draw(pass, view)), 8, 8)[3]
        });
    assert!(alone < 0.8);
    assert_near(fog_first / alone, through.powi(2), 0.01);
    assert_near(fog_last / alone, through.powi(2), 0.01);
}

#[test]
fn smoke_has_its_emitters_colour_or_else_the_styles() {
    let gpu = gpu();
    let style = GasStyle::default().with_color([0.0, 0.0, 0.8]).with_shadow(0.0);
    let mut gas = Gas::new(gpu.context(), &cube(style).with_colored(true)).unwrap();
    let puff = |x: f32| GasEmitter::new(Shape::sphere([x, 0.0, 0.0], 0.4)).with_smoke(3.0);
    gas.set_emitters(&[puff(-0.5).with_color([0.9, 0.4, 0.0]), puff(0.5)]).unwrap();
    run(&gpu, &mut gas, 10);
    let pixels = from_front(&gpu, dark().with_ambient([1.0; 3]), &mut [&mut gas]);
    for (x, color) in [(4, [0.9, 0.4, 0.0]), (11, [0.0, 0.0, 0.8])] {
        assert!(
            Vec3::from_slice(&at(&pixels, x, 8)).abs_diff_eq(color.into(), 0.02),
            "{:?}",
            at(&pixels, x, 8)
        );
    }
}

#[test]
fn no_box_shows_at_open_sides() {
    let gpu = gpu();
    let mut gas =
        even(&gpu, &cube(GasStyle::default()).with_sides([GasSide::Open; 6]), [1.0, 0.0, 0.0]);
    let pixels = from_front(&gpu, dark(), &mut [&mut gas]);
    let opacity = |x, y| at(&pixels, x, y)[3];
    assert!(opacity(8, 8) > 0.99 && opacity(0, 8) < 0.1 && opacity(1, 1) < 0.01);
}

#[test]
fn between_steps_the_picture_moves_on_and_its_detail_rides_the_flow() {
    let gpu = gpu();
    let (wind, mut canvas) = (Vec3::X, Canvas::new(&gpu, [64; 2]));
    let input = canvas.input(front_camera());
    let shown = |detail: f32, canvas: &mut Canvas| {
        let style =
            GasStyle::default().with_extinction(0.5).with_detail(detail).with_detail_life(1.0);
        let settings =
            cube(style.with_detail_voxels(4.0).with_step_voxels(0.25)).with_time_step(0.25);
        let ball = |place: Vec3| [f32::from(place.distance(Vec3::splat(8.0)) < 3.0), 0.0, 0.0];
        let mut gas = filled(&gpu, &settings, |_| wind, ball);
        [0.0, 1.0 / 32.0].map(|dt| {
            gpu.run(|frame| gas.step(frame, dt)).unwrap();
            show(canvas, &input, &mut [&mut gas])
        })
    };
    let ([plain, _], [before, after]) = (shown(0.0, &mut canvas), shown(1.5, &mut canvas));
    // In that time the wind goes one pixel.
    let moved = difference(&before[..before.len() - 1], &after[1..]);
    let [detail, unmoved] = [&plain, &after].map(|other| difference(&before, other));
    assert!(moved < 0.4 * unmoved && moved < 0.4 * detail, "{moved} {unmoved} {detail}");
}

#[test]
fn a_thin_flame_keeps_its_brightness_under_tone_mapping() {
    let gpu = gpu();
    let style =
        GasStyle::default().with_color([0.0; 3]).with_extinction(0.01).with_flame_brightness(100.0);
    let mut gas = even(&gpu, &cube(style), [1.0, 1500.0, 0.0]);
    let pixel =
        at(&from_front(&gpu, dark().with_tone_mapping(ToneMapping::Filmic), &mut [&mut gas]), 8, 8);
    assert!(pixel[0] > 0.9 && pixel[2] < 0.1, "{pixel:?}");
}

#[test]
fn the_hosts_shader_reads_what_probes_do() {
    let gpu = gpu();
    let settings = cube(GasStyle::default()).with_voxel_scale(2);
    let mut gas =
        filled(&gpu, &settings, |place| 0.1 * place, |place| [place.x, 10.0 * place.y, 0.0]);
    gpu.run(|frame| gas.follow(frame, [0.25, 0.0, 0.0])).unwrap();
    let GasVolume { origin: [x, y, z], size: [width, height, depth], speed_unit, .. } =
        gas.volume();
    let source = format!(
        "{GAS_WGSL}
        @group(0) @binding(0) var contents: texture_3d<f32>;
        @group(0) @binding(1) var flow: texture_3d<f32>;
        @group(0) @binding(2) var blend: sampler;
        @vertex fn vertex(@builtin(vertex_index) at: u32) -> @builtin(position) vec4f {{
            return vec4f(4.0 * vec2f(vec2(at == 1u, at == 2u)) - 1.0, 0.0, 1.0);
        }}
        @fragment fn fragment() -> @location(0) vec4f {{
            let volume = GasVolume(vec3f({x}, {y}, {z}), {speed_unit:?}, vec3f({width}, {height}, {depth}));
            let point = vec3f(0.3, -0.2, 0.6);
            let held = sample_gas(contents, blend, volume, point);
            return vec4f(held.xy, sample_gas_flow(flow, blend, volume, point).xz);
        }}"
    );
    let canvas = Canvas::new(&gpu, [1, 1]);
    let pipeline = canvas.pipeline(&source, wgpu::CompareFunction::Always);
    let views = [gas.texture(), gas.flow_texture()].map(|it| it.create_view(&Default::default()));
    let linear = wgpu::FilterMode::Linear;
    let descriptor =
        wgpu::SamplerDescriptor { mag_filter: linear, min_filter: linear, ..Default::default() };
    let sampler = gpu.device().create_sampler(&descriptor);
    let resources = views.iter().map(wgpu::BindingResource::TextureView);
    let resources = (0..).zip(resources.chain([wgpu::BindingResource::Sampler(&sampler)]));
    let group = gpu.device().create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &pipeline.get_bind_group_layout(0),
        entries: &resources
            .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
            .collect::<Vec<_>>(),
    });
    let pixels = canvas.draw(|pass, _| {
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &group, &[]);
        pass.draw(0..3, 0..1);
    });
    // The point was in cell (10.4, 6.4, 12.8) before the grid moved.
    let found = probe(&gpu, &mut gas, [0.3, -0.2, 0.6]);
    for values in [pixels[0], [found.smoke, found.heat, found.velocity[0], found.velocity[2]]] {
        for (value, expected) in values.into_iter().zip([10.4, 64.0, 1.04, 1.28]) {
            assert_near(value / expected, 1, 3e-3);
        }
    }
}
