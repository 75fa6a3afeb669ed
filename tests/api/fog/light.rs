//! Beams, shafts and glows, against integrals along the rays.

use ferrofx::wgpu::CompareFunction::Less;
use ferrofx::*;
use ferrofx_kit::reference::metaballs::unproject;
use glam::{DVec3, Vec3, vec3};

use super::{averaged, even, fog, lawn, show};
use crate::host::{head_on, on_wall, roof_shadow};
use crate::support::*;

const EXTINCTION: f64 = 0.15;
const ANISOTROPY: f64 = 0.5;

/// What a ray gathers in even fog by single scattering. A lamp's colour is what it makes of a white
/// wall, so the irradiance is pi times that.
fn single_scattering(lamp: &Lamp, start: DVec3, end: DVec3) -> f64 {
    const SAMPLES: u32 = 4000;
    let (position, range) = (Vec3::from(lamp.position).as_dvec3(), f64::from(lamp.range));
    let (step, direction) = (start.distance(end) / f64::from(SAMPLES), (end - start).normalize());
    let scattered = |index: u32| {
        let along = (f64::from(index) + 0.5) * step;
        let (toward, distance) = (position - start - along * direction).normalize_and_length();
        let cone = lamp.cone.map_or(1.0, |cone| {
            let [inner, outer] = [cone.inner_angle, cone.outer_angle].map(|it| f64::from(it).cos());
            let cosine = -toward.dot(Vec3::from(cone.direction).as_dvec3().normalize());
            ((cosine - outer) / (inner - outer)).clamp(0.0, 1.0)
        });
        let window = cone * (1.0 - (distance / range).powi(4)).max(0.0);
        let irradiance =
            std::f64::consts::PI * f64::from(lamp.color[0]) * (window / distance).powi(2);
        let lobe = 1.0 + ANISOTROPY.powi(2) - 2.0 * ANISOTROPY * toward.dot(direction);
        let phase = (1.0 - ANISOTROPY.powi(2)) / (4.0 * std::f64::consts::PI * lobe.powf(1.5));
        EXTINCTION * phase * irradiance * (-EXTINCTION * (along + distance)).exp() * step
    };
    (0..SAMPLES).map(scattered).sum()
}

#[test]
fn a_beam_in_even_fog_matches_the_single_scattering_integral() {
    let gpu = gpu();
    let mut canvas = Canvas::new(&gpu, [24; 2]);
    let (eye, focus) = (vec3(0.0, 10.0, 6.0), vec3(0.0, 10.0, 0.0));
    let camera = Camera::look_at(eye, focus, 0.9, 1.0);
    let lamps = [
        ("from the side", Lamp::spot([-3.0, 10.0, 0.0], [9.0; 3], [1.0, 0.1, 0.0], [0.1, 0.2])),
        ("in the hand", Lamp::spot(eye + vec3(0.3, -0.3, 0.0), [2.0; 3], -Vec3::Z, [0.15, 0.3])),
        ("head on", Lamp::spot([0.4, 10.3, -3.0], [9.0; 3], Vec3::Z, [0.2, 0.4])),
        ("a lantern", Lamp::point([0.6, 10.4, 1.0], [3.0; 3])),
    ];
    for (preset, look) in [("new", FogSettings::new(20.0)), ("phone", FogSettings::phone(20.0))] {
        let look = look.with_detail(0.0).with_softness(0.0).with_color([1.0; 3]).with_bounce(0.0);
        let look = look.with_extinction(EXTINCTION as f32).with_anisotropy(ANISOTROPY as f32);
        // With a ray for each pixel, so that the integral is of the same ray.
        let mut fog = lawn(&gpu, &look.with_downscale(1).with_temporal_frames(1), 100.0, 1.0);
        for (name, lamp) in &lamps {
            let lamp = lamp.clone().with_range(9.0);
            let input = canvas.input(camera).with_lighting(dark().with_lamps([lamp.clone()]));
            let pixels = averaged(&mut canvas, &mut fog, &input, 55);
            let expected: Vec<f64> = (0..pixels.len())
                .map(|at| {
                    let [start, on] =
                        [0.0, 0.9].map(|depth| unproject(&camera, canvas.size, at, depth));
                    single_scattering(&lamp, start, start + 20.0 * (on - start).normalize())
                })
                .collect();
            let peak = expected.iter().copied().fold(0.0, f64::max);
            let errors: Vec<f64> = (pixels.iter().zip(&expected))
                .filter(|(_, expected)| **expected > 0.02 * peak)
                .map(|(pixel, expected)| (f64::from(pixel[0]) / expected - 1.0).abs())
                .collect();
            let worst = errors.iter().copied().fold(0.0, f64::max);
            println!(
                "{preset}, {name}: {} pixels, at worst {:.1}% off",
                errors.len(),
                100.0 * worst
            );
            assert!(errors.len() > 30 && worst < 0.05, "{preset}, {name}: {worst}");
        }
    }
}

#[test]
fn fog_under_a_roof_gets_no_sun_and_its_shaft_is_as_sharp_as_the_map() {
    let gpu = gpu();
    let mut canvas = Canvas::with(&gpu, [64, 1], HALF, Less, 1);
    let mut fog = lawn(&gpu, &even().with_extinction(0.01), 400.0, 1.0);
    fog.set_transform(glam::Mat4::from_translation(-Vec3::Y).to_cols_array_2d()).unwrap();
    // The camera's near plane is just under the roof.
    let view = glam::Mat4::from_translation(-2.9 * Vec3::Z).to_cols_array_2d();
    let input = canvas.input(Camera::new(view, front_camera().projection));
    let open = show(&mut canvas, &mut fog, &input.clone().with_lighting(head_on()));
    let shaded = head_on().with_sun_shadow(roof_shadow(&gpu, 512));
    let pixels = show(&mut canvas, &mut fog, &input.with_lighting(shaded));
    for (at, (pixel, open)) in pixels.iter().zip(open).enumerate() {
        assert!(open[0] > 0.01);
        assert_near(pixel[0] / open[0], f32::from(on_wall(at, 64).x > 0.0), 1e-3);
    }
}

#[test]
fn a_lantern_glows_alike_in_any_width_of_fog_and_wherever_it_is_carried() {
    let gpu = gpu();
    let mut canvas = Canvas::new(&gpu, [24; 2]);
    let look = FogSettings::new(2.0).with_detail(0.0).with_extinction(0.3).with_jitter(0.0);
    let mut glow = |width: f32, place: Vec3| {
        let lamp = Lamp::point(place, [5.0; 3]).with_range(5.0);
        let camera = Camera::look_at(place + vec3(0.0, 4.0, 3.0), place, 0.8, 1.0);
        let input = canvas.input(camera).with_lighting(dark().with_lamps([lamp]));
        show(&mut canvas, &mut lawn(&gpu, &look, width, 1.0), &input)
    };
    let first = glow(20.0, Vec3::Y);
    assert!(first.iter().any(|pixel| pixel[0] > 1.0));
    for (width, x) in [(20.0, 0.3), (200.0, 0.0), (200.0, 0.4), (200.0, 50.7)] {
        let pixels = glow(width, vec3(x, 1.0, x));
        pixels
            .iter()
            .zip(&first)
            .for_each(|(own, first)| assert_near(own[0] / first[0], 1.0, 0.02));
    }
}

#[test]
fn lamps_that_take_turns_add_up_to_the_same() {
    let gpu = gpu();
    let (mut canvas, mut fog) = (Canvas::new(&gpu, [8; 2]), fog(&gpu, &even(), &[Some(1.0)]));
    let [one, many] = [1_u8, 128].map(|count| {
        let lamp = Lamp::point([0.0, 3.0, 0.0], [9.0 / f32::from(count); 3]);
        let lighting = dark().with_lamps(vec![lamp; count.into()]);
        let input = canvas.input(front_camera()).with_lighting(lighting);
        averaged(&mut canvas, &mut fog, &input, 8)
    });
    one.iter().zip(many).for_each(|(one, many)| assert_near(many[0] / one[0], 1.0, 0.01));
}

#[test]
fn a_dye_colours_it_and_glows_with_what_it_has_above_one() {
    let gpu = gpu();
    let mut canvas = Canvas::new(&gpu, [2, 1]);
    let mut fog = fog(&gpu, &even().with_color([1.0; 3]), &[Some(1.0)]);
    // White fog, and gas that is twice as dense.
    let row = (0..16).flat_map(|at| if at < 8 { [1.0; 4] } else { [0.5, 4.0, 0.0, 2.0] });
    fog.set_dye(Some(&picture(&gpu, [16, 1], HALF, &half_bytes(row)))).unwrap();
    let [thin, thick] = [1.6_f32, 3.2].map(|depth| 1.0 - (-depth).exp());
    let mut check = |fog: &mut Fog, ambient: f32, expected: [Vec3; 2]| {
        let input = canvas.input(front_camera()).with_lighting(dark().with_ambient([ambient; 3]));
        for (pixel, expected) in show(&mut canvas, fog, &input).iter().zip(expected) {
            assert!(Vec3::from_slice(pixel).abs_diff_eq(expected, 0.003), "{pixel:?} {expected}");
        }
    };
    check(&mut fog, 1.0, [Vec3::splat(thin), thick * vec3(0.25, 2.0, 0.0)]);
    check(&mut fog, 0.0, [Vec3::ZERO, thick * vec3(0.125, 1.0, 0.0)]);
    fog.set_dye(None).and(fog.set_settings(&even().with_emission([0.0, 0.5, 3.0]))).unwrap();
    check(&mut fog, 0.0, [thin * vec3(0.0, 0.5, 3.0); 2]);
    let wide = picture(&gpu, [1, 1], wgpu::TextureFormat::R32Float, &[0; 4]);
    assert_refused(fog.set_dye(Some(&wide)), &["the dye", "R32Float"]);
}
