use ferrofx::wgpu::CompareFunction::{Always, Greater, Less};
use ferrofx::wgpu::TextureFormat::{Depth16Unorm, Depth24PlusStencil8, R32Float};
use ferrofx_demo::geometry::Prop;
use ferrofx_demo::host::{Host, Quality, Sun};
use ferrofx_demo::shot::Shot;
use ferrofx_kit::reference::half_texels;
use glam::vec3;

use super::*;

/// The demo host has a shader of its own, which picks cascades and filters them in another way.
#[test]
fn a_matt_ball_under_half_a_roof_matches_the_hosts_sphere() {
    const SIDE: u32 = 96;
    let gpu = gpu();
    let toward = vec3(0.1, 0.8, 0.6);
    let spot = Lamp::spot(6.0 * toward, [25.0; 3], -toward, [0.08, 0.3]).with_range(14.0);
    let sun = dark().with_sun_direction(toward).with_sun_color([1.0; 3]);
    for (name, lighting, shadow_size) in
        [("sun", sun, 128), ("spot", dark().with_lamps([spot]), 64)]
    {
        let (sun, lights) = (Sun::Cascades(3), 3 + lighting.lamps.len() as u32);
        let quality = Quality {
            lights,
            sun,
            sky_casts_shadows: false,
            shadow_size,
            samples: 1,
            temporal: false,
        };
        let mut host = Host::new(&Gpu::from(&gpu), quality).unwrap();
        let mut render = |ball: Option<&mut Metaballs>, has_roof: bool| {
            let roof = Prop::cuboid(vec3(-0.8, 2.0, 1.5), vec3(1.0, 0.02, 2.0), Vec3::ONE);
            let sphere = Prop::sphere(Vec3::ZERO, 1.0, Vec3::ONE);
            let props = [has_roof.then_some(roof), ball.is_none().then_some(sphere)];
            // The second cascade ends at a depth of 4.2, and the ball reaches from 3.6 to 4.6.
            let shot = Shot {
                eye: 4.6 * Vec3::Z,
                focus: Vec3::ZERO,
                radius: 4.0,
                vertical_fov_degrees: 26.0,
                lighting: lighting.clone(),
                backdrop: Vec3::ZERO,
                props: props.into_iter().flatten().collect(),
                effects: ball.into_iter().map(|ball| ball as _).collect(),
            };
            let mut encoder = encoder(&gpu);
            let color = host.render(&mut encoder, shot, [SIDE; 2]).unwrap();
            gpu.submit(encoder).unwrap();
            half_texels(&gpu.read(|frame| frame.read_texture(&color)).unwrap())
        };
        let (open, mesh) = (render(None, false), render(None, true));
        let ball = render(Some(&mut matt(&gpu, &[Ball::new([0.0; 3], 1.0)])), true);

        // Shade, penumbra and light: how many pixels, the sum of their errors, and the worst.
        let mut zones = [(0, 0.0, 0.0_f32); 3];
        for at in 0..mesh.len() {
            if on_wall(at, SIDE as usize).length() < 0.92 && open[at][0] > 0.1 {
                let share = mesh[at][0] / open[at][0];
                let (count, sum, worst) =
                    &mut zones[usize::from(share > 0.02) + usize::from(share > 0.98)];
                let error = (ball[at][0] - mesh[at][0]).abs();
                (*count, *sum, *worst) = (*count + 1, *sum + error, worst.max(error));
            }
        }
        println!(
            "{name}: {:?}",
            zones.map(|(count, sum, worst)| (count, sum / count as f32, worst))
        );
        for (count, sum, worst) in zones {
            // The host's meshes also have a highlight, of up to 0.06.
            assert!(count > 150 && sum < 0.01 * count as f32 && worst < 0.07, "{name}: {zones:?}");
        }
    }
}

#[test]
fn every_effect_is_dark_under_a_roof_in_every_kind_of_map() {
    for gpu in both_devices() {
        let view = |is_reversed, layer| [ShadowView::new(sun_camera(is_reversed), layer)];
        let new = |size, count, format| layered(&gpu, size, count, format);
        let tile = view(false, 0).map(|view| view.with_viewport([100, 20], [128, 96]));
        let maps = [
            ShadowMap::new(&new([128; 2], 1, DEPTH), Less, view(false, 0)),
            ShadowMap::new(&new([128; 2], 3, DEPTH), Greater, view(true, 2)),
            ShadowMap::new(&new([128; 2], 1, Depth16Unorm), Greater, view(true, 0)),
            ShadowMap::new(&new([128; 2], 6, DEPTH), Less, view(false, 3)),
            ShadowMap::new(&new([256, 128], 1, Depth24PlusStencil8), Less, tile),
        ];
        for map in &maps {
            // Under Wine, wgpu's late clearing of the unused layers would wipe the used one too.
            let mut empty = map.clone();
            let layers = 0..map.texture.depth_or_array_layers();
            empty.views = layers.map(|layer| ShadowView::new(map.views[0].camera, layer)).collect();
            cast(&gpu, &empty, &[], None);
            cast(&gpu, map, &ROOF, None);
        }
        let mut canvas = Canvas::new(&gpu, [32; 2]);
        for (name, mut effect) in receivers(&gpu) {
            let open = red_in(&mut canvas, &mut *effect, &head_on());
            assert!(open.iter().sum::<f32>() > 100.0, "{name}");
            for (index, map) in maps.iter().enumerate() {
                let lit =
                    red_in(&mut canvas, &mut *effect, &head_on().with_sun_shadow(map.clone()));
                for at in (0..open.len()).filter(|&at| on_wall(at, 32).x.abs() > 0.2) {
                    let expected = if on_wall(at, 32).x < 0.0 { 0.0 } else { open[at] };
                    assert!((lit[at] - expected).abs() < 2e-3, "{name}, map {index}, pixel {at}");
                }
            }
        }
    }
}

#[test]
fn a_penumbra_is_a_straight_ramp_as_wide_as_the_filter() {
    let gpu = gpu();
    let (mut wall, mut canvas, map) =
        (wall(&gpu), Canvas::new(&gpu, [64; 2]), roof_shadow(&gpu, 64));
    for radius in [0, 1, 2, 7] {
        let lighting = head_on().with_sun_shadow(map.clone().with_filter_radius(radius));
        let width = (2 * radius + 1) as f32 * 6.0 / 64.0;
        for (at, lit) in red_in(&mut canvas, &mut wall, &lighting).into_iter().enumerate() {
            // A sampler's weights have eight bits.
            assert_near(lit, (0.5 + on_wall(at, 64).x / width).clamp(0.0, 1.0), 0.01);
        }
    }
}

#[test]
fn a_point_lights_cube_shades_the_right_directions_and_has_no_seams() {
    let gpu = gpu();
    let axes = [Vec3::Y, Vec3::NEG_Z, Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Y];
    // The wall is near, so that five faces see it. They are in no usual order or turn.
    let place = vec3(0.1, -0.05, 0.4);
    let face = |(layer, axis): (u32, Vec3)| {
        let view = look_at_mat4(place, place + axis, axis.any_orthonormal_vector());
        let lens = directx::perspective_infinite_reverse(90_f32.to_radians(), 1.0, 0.01);
        ShadowView::new(camera(view, lens), layer)
    };
    let map =
        ShadowMap::new(&layered(&gpu, [256; 2], 6, DEPTH), Greater, (0..).zip(axes).map(face));
    let mut wall = wall(&gpu);
    // Halfway to the wall, over all that lies beyond a slanted line.
    let [slant, along] = [vec3(0.6, 0.8, 0.0), vec3(-0.8, 0.6, 0.0)];
    let edge = place + 0.05 * slant - 0.2 * Vec3::Z;
    cast(
        &gpu,
        &map,
        &[edge - 9.0 * along, edge + 9.0 * along, edge + 9.0 * slant],
        Some(&mut wall),
    );

    let mut canvas = Canvas::new(&gpu, [96; 2]);
    let lamp = Lamp::point(place, [0.1; 3]);
    let open = red_in(&mut canvas, &mut wall, &dark().with_lamps([lamp.clone()]));
    let lit = red_in(&mut canvas, &mut wall, &dark().with_lamps([lamp.with_shadow(map)]));
    for at in 0..lit.len() {
        let beyond = (on_wall(at, 96) - place).dot(slant) - 0.1;
        if beyond.abs() > 0.05 {
            assert_near(lit[at] / open[at], f32::from(beyond < 0.0), 0.01);
        }
    }
}

#[test]
fn what_casts_into_a_map_does_not_speckle_itself() {
    let gpu = gpu();
    let (mut ball, mut canvas) =
        (matt(&gpu, &[Ball::new([0.0; 3], 0.9)]), Canvas::new(&gpu, [64; 2]));
    let toward = vec3(0.8, 0.3, 0.5).normalize();
    let sun = dark().with_sun_direction(toward).with_sun_color([1.0; 3]);
    let open = red_in(&mut canvas, &mut ball, &sun);
    let view = look_at_mat4(3.0 * toward, Vec3::ZERO, Vec3::Y);
    let views =
        [ShadowView::new(camera(view, directx::orthographic(-1.0, 1.0, -1.0, 1.0, 0.0, 6.0)), 0)];
    for (side, radius) in [(32, 0), (32, 1), (256, 1), (128, 7)] {
        let map = ShadowMap::new(&layered(&gpu, [side; 2], 1, DEPTH), Less, views);
        cast(&gpu, &map, &[], Some(&mut ball));
        let lighting = sun.clone().with_sun_shadow(map.with_filter_radius(radius));
        for (lit, open) in red_in(&mut canvas, &mut ball, &lighting).into_iter().zip(&open) {
            assert_near(lit, *open, 0.01);
        }
    }
}

#[test]
fn a_point_takes_the_first_cascade_that_sees_it_and_is_lit_beyond_all() {
    let gpu = gpu();
    let (mut wall, mut canvas) = (wall(&gpu), Canvas::new(&gpu, [40; 2]));
    let cascade = |layer, half: f32| {
        let view = look_at_mat4(6.0 * Vec3::Z, Vec3::ZERO, Vec3::Y);
        ShadowView::new(
            camera(view, directx::orthographic(-half, half, -half, half, 0.0, 12.0)),
            layer,
        )
    };
    let views = [cascade(0, 0.4), cascade(1, 0.8)];
    // Only the second has a roof, over everything.
    let texture = layered(&gpu, [32; 2], 2, DEPTH);
    cast(&gpu, &ShadowMap::new(&texture, Less, [views[0]]), &[], None);
    cast(
        &gpu,
        &ShadowMap::new(&texture, Less, [views[1]]),
        &ROOF.map(|it| it + 5.0 * Vec3::X),
        None,
    );
    let mut lit = |views| {
        let map = ShadowMap::new(&texture, Less, views).with_cascade_blend(0.5);
        red_in(&mut canvas, &mut wall, &head_on().with_sun_shadow(map))
    };
    for (at, lit) in lit(views).into_iter().enumerate() {
        let out = on_wall(at, 40).abs().max_element();
        assert_near(lit, if out > 0.8 { 1.0 } else { (2.0 - out / 0.2).clamp(0.0, 1.0) }, 0.005);
    }
    // The wall is 4 from the camera.
    for (splits, expected) in
        [([9.0, 20.0], 1.0), ([5.0, 20.0], 0.4), ([3.0, 20.0], 0.0), ([1.0, 3.0], 1.0)]
    {
        let views = [0, 1].map(|index| views[index].with_split(splits[index]));
        assert_near(lit(views)[20 * 40 + 20], expected, 0.005);
    }
}

#[test]
fn bubbles_block_as_much_light_as_they_are_opaque_and_only_if_asked_to() {
    let gpu = gpu();
    let (mut wall, mut canvas) = (wall(&gpu), Canvas::new(&gpu, [64; 2]));
    let mut bubble = foam(&gpu, 1, 0.8);
    let center = Vec3::from(gpu.read(|frame| bubble.read_bubbles(frame)).unwrap()[0].center);
    bubble
        .set_transform(Mat4::from_translation(2.0 * Vec3::Z - center).to_cols_array_2d())
        .unwrap();
    let map = roof_shadow(&gpu, 512);
    let mut blocked = |bubble: &mut Bubbles, canvas: &mut Canvas| {
        cast(&gpu, &map, &[], Some(bubble));
        let lit = red_in(canvas, &mut wall, &head_on().with_sun_shadow(map.clone()));
        lit.iter().map(|lit| 1.0 - lit).sum::<f32>()
    };
    assert!(blocked(&mut bubble, &mut canvas) < 5.0);
    let area = std::f64::consts::PI * (0.8_f64 * 32.0).powi(2);
    for foam in [0.0, 0.25, 0.6, 1.0] {
        bubble.set_style(&bubble.style().clone().with_foam(foam).with_casts_shadows(true)).unwrap();
        let input = canvas.input(front_camera()).with_lighting(dark());
        let opaque = coverage(&shown(&mut canvas, &mut bubble, &input));
        assert_near(blocked(&mut bubble, &mut canvas), opaque, 0.03 * area);
    }
    // A bubble lets light into itself.
    let open = red_in(&mut canvas, &mut bubble, &head_on());
    assert_eq!(red_in(&mut canvas, &mut bubble, &head_on().with_sun_shadow(map)), open);
}

#[test]
fn what_is_within_reach_before_a_cascade_casts_and_what_is_in_it_keeps_its_depth() {
    let gpu = gpu();
    let (mut wall, mut canvas) = (wall(&gpu), Canvas::new(&gpu, [64; 2]));
    let disc = std::f64::consts::PI * (0.5_f64 * 32.0).powi(2);
    for (compare, [near, far]) in [(Less, [0.0, 8.0]), (Greater, [8.0, 0.0])] {
        let view = look_at_mat4(4.0 * Vec3::Z, Vec3::ZERO, Vec3::Y);
        let light = camera(view, directx::orthographic(-2.0, 2.0, -2.0, 2.0, near, far));
        let texture = layered(&gpu, [256; 2], 1, DEPTH);
        let map = ShadowMap::new(&texture, compare, [ShadowView::new(light, 0)]);
        // The wall is at 0 and the near plane at 4.
        for (z, reach, share) in [(30.0, 0.0, 0), (30.0, 40.0, 1), (1.0, 40.0, 1), (-1.0, 40.0, 0)]
        {
            let mut ball = matt(&gpu, &[Ball::new(z * Vec3::Z, 0.5)]);
            let mut bubble = foam(&gpu, 1, 0.5);
            let style = bubble.style().clone().with_foam(1.0).with_casts_shadows(true);
            bubble.set_style(&style).unwrap();
            let center = gpu.read(|frame| bubble.read_bubbles(frame)).unwrap()[0].center;
            let place = Mat4::from_translation(z * Vec3::Z - Vec3::from(center));
            bubble.set_transform(place.to_cols_array_2d()).unwrap();
            for effect in [&mut ball as &mut dyn Effect, &mut bubble] {
                cast_within(&gpu, &map, &[], Some(effect), reach);
                let lit = red_in(&mut canvas, &mut wall, &head_on().with_sun_shadow(map.clone()));
                let blocked = lit.iter().map(|lit| 1.0 - lit).sum::<f32>();
                assert_near(blocked, f64::from(share) * disc, 0.05 * disc);
            }
        }
    }
    let in_color = ViewInput::new(sun_camera(false), [8; 2]).with_caster_reach(1.0);
    assert!(update(&gpu, &in_color).unwrap_err().to_string().contains("caster_reach is 1"));
}

#[test]
fn a_bad_shadow_map_is_refused_by_its_cause() {
    let gpu = gpu();
    let view = ShadowView::new(sun_camera(false), 0);
    let of = |texture: &wgpu::Texture| ShadowMap::new(texture, Less, [view]);
    let good = of(&layered(&gpu, [16; 2], 2, DEPTH));
    let with_views = |views: &[ShadowView]| ShadowMap::new(&good.texture, Less, views.to_vec());
    let reversed = camera(Mat4::IDENTITY, directx::perspective_infinite_reverse(1.0, 1.0, 0.1));
    let usage = wgpu::TextureUsages::RENDER_ATTACHMENT;
    let unreadable = gpu.device().create_texture(&internals::texture_2d("", [4; 2], DEPTH, usage));
    // OpenGL cannot bind such a texture at all.
    let samples = ["sun_shadow.texture", if is_opengl(&gpu) { "usage" } else { "sample count" }];
    for (map, words) in [
        (of(&picture(&gpu, [1; 2], R32Float, &[0; 4])), ["sun_shadow.texture", "depth format"]),
        (of(&gpu.attachment([4; 2], DEPTH, 4).unwrap()), samples),
        (of(&unreadable), ["sun_shadow.texture", "TEXTURE_BINDING"]),
        (with_views(&[]), ["views", "at least 1"]),
        (with_views(&[view; 97]), ["shadow views", "96"]),
        (with_views(&[view, ShadowView::new(view.camera, 2)]), ["views[1].layer is 2", "0 to 1"]),
        (with_views(&[view.with_viewport([8, 0], [9, 4])]), ["viewport", "[16, 16]"]),
        (with_views(&[view.with_viewport([0, 0], [0, 4])]), ["viewport", "not zero"]),
        (with_views(&[view; 2]), ["layer and viewport of", "views[1]"]),
        (
            with_views(&[view.with_split(9.0), ShadowView::new(view.camera, 1).with_split(3.0)]),
            ["views[1].split", "from 9"],
        ),
        (with_views(&[view.with_split(-1.0)]), ["views[0].split", "-1"]),
        (with_views(&[ShadowView::new(reversed, 0)]), ["comparison", "GreaterEqual"]),
        (
            with_views(&[ShadowView::new(camera(Mat4::IDENTITY, Mat4::ZERO), 0)]),
            ["views[0].camera", "invertible"],
        ),
        (ShadowMap::new(&good.texture, Always, [view]), ["comparison", "Always"]),
        (good.clone().with_filter_radius(8), ["filter_radius", "0 to 7"]),
        (good.clone().with_depth_bias(f32::NAN), ["depth_bias", "NaN"]),
    ] {
        assert_refused(update_lit(&gpu, dark().with_sun_shadow(map)), &words);
    }
    let lamp = || Lamp::point([0.0; 3], [1.0; 3]).with_shadow(of(&layered(&gpu, [4; 2], 1, DEPTH)));
    let most = if is_opengl(&gpu) { 2 } else { 4 };
    let lamps = |count| dark().with_lamps(Vec::from_iter((0..count).map(|_| lamp())));
    update_lit(&gpu, lamps(most)).unwrap();
    assert_refused(update_lit(&gpu, lamps(most + 1)), &[&format!("lamps[{most}].shadow"), "share"]);
}
